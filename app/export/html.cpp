#include "app/export/report.hpp"

#include "engine/base/escape.hpp"
#include "engine/report/export_job.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

constexpr std::string_view styleSheet = R"(
body { counter-reset: figure; max-width: 52rem; margin: 3rem auto 5rem; padding: 0 1.25rem; background: #fff; color: #1d232a;
       font: 16px/1.5 system-ui, "Segoe UI", Helvetica, Arial, sans-serif; overflow-wrap: break-word }
h1 { font-size: 1.9rem; line-height: 1.2; margin: 0 }
h2 { font-size: 1.2rem; margin: 2.4rem 0 .8rem; padding-bottom: .3rem; border-bottom: 1px solid #d8dde3 }
h1, p, dd, pre { white-space: pre-wrap }
p { margin: .5rem 0 }
p:has(b) { margin-top: 1rem }
nav { display: flex; flex-wrap: wrap; gap: .1rem .9rem; margin-top: 1rem; font-size: .85rem }
a { color: #0072b2; text-decoration: none }
.muted, dt, figcaption, th { color: #59636e }
.good b { color: #007a59 } .warning b { color: #9a6200 } .bad b { color: #c23b22 }
dl { display: grid; grid-template-columns: 10rem minmax(0, 1fr); gap: .2rem 1rem; margin: .5rem 0 1.3rem }
dd { margin: 0 }
.table { overflow-x: auto; margin: .8rem 0 }
table { border-collapse: collapse; width: 100%; font-size: .93rem; font-variant-numeric: tabular-nums }
th, td { padding: .35rem .6rem; border-bottom: 1px solid #e6e9ed; text-align: left }
th { vertical-align: bottom; font-weight: 600; font-size: .9rem; border-color: #b6bec7 }
th:first-child, td:first-child { padding-left: 0 }
td + td:has(+ .r) { white-space: nowrap }
.r { text-align: right } td.r { white-space: nowrap }
figure { margin: 1.5rem 0 2.2rem; counter-increment: figure }
figcaption::before { content: "Figure " counter(figure) ". "; font-weight: 600 }
img { display: block; width: 100%; height: auto }
figcaption { font-size: .9rem; margin-top: .4rem }
pre { padding: .7rem .9rem; border-radius: 6px; background: #f3f5f7; font-size: .88rem }
@media print { body { margin: 0 auto; font-size: 10.5pt } nav { display: none }
               figure, tr, pre, dl { break-inside: avoid } h2 { break-after: avoid } }
)";

struct BlockWriter {
    const std::function<std::string(const std::string&)>& svgOf;

    std::string operator()(const Report::Paragraph& paragraph) const {
        constexpr std::string_view tones[] = {"plain", "muted", "good", "warning", "bad", "plain"};
        return fmt::format("<p class=\"{}\">{}{}</p>\n", tones[static_cast<int>(paragraph.tone)],
                           paragraph.lead.empty() ? "" : "<b>" + xmlText(paragraph.lead) + "</b> ",
                           xmlText(paragraph.text));
    }

    std::string operator()(const Report::Facts& facts) const {
        std::string html = "<dl>\n";
        for (const auto& [name, value] : facts.rows)
            html += fmt::format("<dt>{}</dt><dd>{}</dd>\n", xmlText(name), xmlText(value));
        return html + "</dl>\n";
    }

    std::string operator()(const Report::Table& table) const {
        std::string html = "<div class=\"table\"><table>\n";
        for (const auto& row : table.rows) {
            html += "<tr>";
            for (std::size_t k = 0; k < row.size(); ++k)
                html += fmt::format("<{0}{1}>{2}</{0}>", &row == &table.rows.front() ? "th" : "td",
                                    table.alignments[k] == 'r' ? " class=\"r\"" : "", xmlText(row[k]));
            html += "</tr>\n";
        }
        return html + "</table></div>\n";
    }

    /// As an image, because the identifiers of several inline drawings would clash.
    std::string operator()(const Report::Picture& picture) const {
        std::string shown;
        try {
            shown = fmt::format("<img alt=\"{}\" src=\"data:image/svg+xml;base64,{}\">", xmlText(picture.caption),
                                base64(svgOf(picture.view)));
        } catch (const NothingToExport& missing) { // as without OpenGL
            shown = "<p>(" + xmlText(missing.what()) + ")</p>";
        }
        return fmt::format("<figure>{}\n<figcaption>{}</figcaption></figure>\n", shown, xmlText(picture.caption));
    }

    std::string operator()(const Report::Code& code) const { return "<pre>" + xmlText(code.text) + "</pre>\n"; }
};

} // namespace

std::string htmlOf(const Report& report, const std::function<std::string(const std::string& view)>& svgOf) {
    std::string contents, sections;
    for (int number = 1; const Report::Section& section : report.sections) {
        contents += fmt::format("<a href=\"#s{}\">{}</a>\n", number, xmlText(section.heading));
        sections += fmt::format("<h2 id=\"s{}\">{}</h2>\n", number++, xmlText(section.heading));
        for (const Report::Block& block : section.blocks)
            sections += std::visit(BlockWriter{svgOf}, block);
    }
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<h1>{0}</h1>
<p class="muted">{2}</p>
<nav>
{3}</nav>
{4}</body>
</html>
)",
                       xmlText(report.title), styleSheet, xmlText(report.subtitle), contents, sections);
}

} // namespace residua
