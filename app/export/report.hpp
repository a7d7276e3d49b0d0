#pragma once

#include "engine/report/export_job.hpp"
#include "engine/study/study.hpp"

#include <functional>
#include <variant>

namespace residua {

struct Figure;

/// The content of a report, in reading order and with no layout. All text is plain UTF-8, never markup.
struct Report {
    enum class Tone { plain, muted, good, warning, bad, accent };

    /// Line breaks in `text` are kept.
    struct Paragraph {
        std::string text;
        std::string lead = {}; ///< a few words in bold before the text, in the tone's colour
        Tone tone = Tone::plain;
        bool hasFormulas = false; ///< between dollar signs, which a PDF typesets
    };
    /// Names with their values beside them.
    struct Facts {
        std::vector<std::pair<std::string, std::string>> rows;
    };
    struct Table {
        std::vector<std::vector<std::string>> rows; ///< the first holds the headings
        std::string alignments;                     ///< an 'l' or an 'r' for each column
    };
    /// A view of the study, by its name in the table of views.
    struct Picture {
        std::string view = {};
        std::string caption;
        std::shared_ptr<const Figure> figure = {}; ///< in place of the view, in a PDF
    };
    /// In a fixed-width font, wrapped if need be.
    struct Code {
        std::string text;
    };
    using Block = std::variant<Paragraph, Facts, Table, Picture, Code>;

    struct Section {
        std::string heading;
        std::vector<Block> blocks;
    };

    std::string title, subtitle;
    std::vector<Section> sections;
};

Report reportOf(const Study& study);

// The table of results, with a row for each run of each system, in four forms.
// All throw NothingToExport if the subject has no runs.

Report::Table resultsTable(const Study& study, Subject subject);
/// CSV in full precision. Each row repeats the problem's name and the settings, so that files can be concatenated.
std::string resultsCsv(const Study& study, Subject subject);
std::string resultsMarkdown(const Study& study, Subject subject);
std::string resultsLatex(const Study& study, Subject subject);

/// Any table under a title. For LaTeX its cells must be escaped already.
std::string markdownOf(const Report::Table& table, const std::string& title);
std::string latexOf(const Report::Table& table, const std::string& title);

/// The report as one HTML page that needs no other file, no script and no network. `svgOf` draws a view.
std::string htmlOf(const Report& report, const std::function<std::string(const std::string& view)>& svgOf);

} // namespace residua
