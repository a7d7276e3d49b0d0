// A report is cut into strips, such as a line of text or a figure, and pages break only between strips.

#include "app/export/figures/figure_files.hpp"

#include "app/export/figures/pdf_file.hpp"
#include "app/export/figures/views.hpp"
#include "app/render/figure_renderer.hpp"
#include "app/render/typeset/prose.hpp"
#include "app/ui/wording.hpp"

#include <QPainterStateGuard>
#include <QTextLayout>

#include <numeric>

namespace residua {
namespace {

// In the units of a figure with type of 8 points. The text is as wide as a figure for two columns.
constexpr double unitsAnInch = 108, unitsAMillimetre = unitsAnInch / millimetresAnInch;
constexpr QSizeF page = QSizeF(210, 297) * unitsAMillimetre;
constexpr QRectF body(17.5 * unitsAMillimetre, 18 * unitsAMillimetre, 175 * unitsAMillimetre, 256 * unitsAMillimetre);
constexpr double blockGap = 10, columnGap = 14, exhibitHeight = 300, exhibitFontSize = 7;
constexpr int bodyPixels = 14, smallPixels = 13;

struct Strip {
    double height = 0;
    std::function<void(QPainter&)> paint = {}; ///< from (0, 0); none for a gap
    bool keepsNext = false;                    ///< on its page
    std::span<const Strip> heading = {};       ///< of its table, to repeat if it starts a page
    double give = 0;                           ///< the share by which it may shrink, if that lets more fit on its page
};

/// Plain text, broken into lines.
class Text {
public:
    Text(QString text, const QFont& font, const QColor& colour, double width, Qt::Alignment alignment = Qt::AlignLeft,
         const QList<QTextLayout::FormatRange>& formats = {})
        : layout_(std::make_shared<QTextLayout>(text.remove('\r').replace('\n', QChar::LineSeparator), font)),
          colour_(colour), leading_(std::round(1.4 * font.pixelSize())) {
        QTextOption option(alignment);
        option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        option.setUseDesignMetrics(true);
        layout_->setTextOption(option);
        layout_->setFormats(formats);
        layout_->beginLayout();
        for (QTextLine line = layout_->createLine(); line.isValid(); line = layout_->createLine())
            line.setLineWidth(width);
        layout_->endLayout();
    }

    int lines() const { return layout_->lineCount(); }
    double leading() const { return leading_; }
    void paintLine(QPainter& painter, int index, double left) const {
        if (index >= lines())
            return;
        const QTextLine line = layout_->lineAt(index);
        painter.setPen(colour_);
        line.draw(&painter, {left, 0.75 * leading_ - line.ascent()});
    }

private:
    std::shared_ptr<QTextLayout> layout_;
    QColor colour_;
    double leading_;
};

QColor colourOf(Report::Tone tone) {
    const Theme& paper = paperTheme();
    return std::array{paper.text, paper.muted, paper.good, paper.warning, paper.bad, paper.accent}.at(
        static_cast<int>(tone));
}

double widthOf(const QString& text, const QFont& font) {
    return std::ceil(QFontMetricsF(font).size(0, text).width()) + 1;
}

/// Columns take what their cells want. If that is too much the widest give way, and wrap.
std::vector<double> columnWidths(const std::vector<std::vector<std::string>>& rows, bool headed) {
    std::vector<double> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        const bool heads = headed && &row == &rows.front();
        for (std::size_t k = 0; k < row.size(); ++k)
            widths[k] = std::max(widths[k], widthOf(toQt(row[k]).replace(' ', heads ? '\n' : ' '),
                                                    themeFont(smallPixels, heads ? QFont::Medium : QFont::Normal)));
    }
    std::vector<double> ascending = widths;
    std::ranges::sort(ascending);
    double room = body.width() - columnGap * (std::ssize(widths) - 1), widest = HUGE_VAL;
    for (std::size_t k = 0; k < ascending.size(); ++k) {
        widest =
            std::min(widest, ascending[k] * (ascending.size() - k) > room ? room / (ascending.size() - k) : widest);
        room -= std::min(ascending[k], widest);
    }
    for (double& width : widths)
        width = std::min(width, widest) + (headed ? room / widths.size() : 0);
    return widths;
}

class Galley {
public:
    Galley(const Study& study, TaskControl& control) : study_(study), control_(control), renderer_(control) {}

    std::span<const Strip> strips() const { return strips_; }

    void addTitle(const Report& report) {
        addLines({toQt(report.title), themeFont(28, QFont::Medium), paperTheme().text, body.width()});
        addLines({toQt(report.subtitle), themeFont(bodyPixels), paperTheme().muted, body.width()});
    }

    void addSection(const Report::Section& section) {
        strips_.push_back({18});
        addLines({toQt(section.heading), themeFont(19, QFont::Medium), paperTheme().text, body.width()});
        strips_.back().keepsNext = true;
        strips_.push_back({6, [](QPainter&) {}, !section.blocks.empty()});
        for (const Report::Block& block : section.blocks) {
            std::visit([this](const auto& each) { add(each); }, block);
            strips_.push_back({blockGap, {}, strips_.back().keepsNext});
        }
    }

private:
    /// No line stands alone at the foot or the head of a page.
    void addLines(const Text& text, double inset = 0, const QColor& ground = Qt::transparent) {
        for (int line = 0; line < text.lines(); ++line) {
            const auto paint = [=](QPainter& painter) {
                if (ground.alpha() > 0)
                    painter.fillRect(QRectF(0, 0, body.width(), text.leading() + 1), ground);
                text.paintLine(painter, line, inset);
            };
            strips_.push_back(
                {text.leading(), paint, line + 1 < text.lines() && (line == 0 || line + 2 == text.lines())});
        }
    }

    void addParagraph(const QString& lead, const QString& text, int pixels, Report::Tone tone) {
        QTextCharFormat bold;
        bold.setFontWeight(QFont::Medium);
        bold.setForeground(colourOf(tone));
        addLines({lead.isEmpty() ? text : lead + " " + text,
                  themeFont(pixels),
                  colourOf(tone == Report::Tone::muted ? tone : Report::Tone::plain),
                  body.width(),
                  Qt::AlignLeft,
                  {{0, static_cast<int>(lead.size()), bold}}});
    }

    void add(const Report::Paragraph& paragraph) {
        if (paragraph.hasFormulas)
            addProse(paragraph);
        else
            addParagraph(toQt(paragraph.lead), toQt(paragraph.text), bodyPixels, paragraph.tone);
    }

    /// Its lead stands in the margin, beside a rule, and such a paragraph stays with what it remarks on.
    void addProse(const Report::Paragraph& paragraph) {
        const double inset = paragraph.lead.empty() ? 0 : 68;
        if (inset > 0 && strips_.size() > 1)
            strips_.end()[-1].keepsNext = strips_.end()[-2].keepsNext = true;
        const Prose prose(toQt(paragraph.text), bodyPixels, body.width() - inset);
        for (const Box& line : prose.lines()) {
            const bool isFirst = &line == &prose.lines().front();
            const auto paint = [line, inset, lead = isFirst ? toQt(paragraph.lead) : QString(),
                                colour = colourOf(paragraph.tone)](QPainter& painter) {
                if (inset > 0)
                    painter.fillRect(QRectF(0, 0, 2.5, line.ascent + line.descent + 0.3), colour);
                painter.setPen(colour);
                Box::of(lead, Face::bold, bodyPixels).paint(painter, {11, line.ascent});
                painter.setPen(paperTheme().text);
                line.paint(painter, {inset, line.ascent});
            };
            strips_.push_back({line.ascent + line.descent, paint, true});
        }
        // Text with no lead introduces the figure that follows.
        if (inset > 0)
            strips_.back().keepsNext = false;
    }

    void add(const Report::Code& code) {
        constexpr double inset = 8;
        QFont font = themeFont(12);
        font.setFamilies({"DejaVu Sans Mono", "monospace"});
        const auto pad = [](QPainter& painter) {
            painter.fillRect(QRectF(0, 0, body.width(), inset), paperTheme().window);
        };
        strips_.push_back({inset - 1, pad, true});
        addLines({toQt(code.text), font, paperTheme().text, body.width() - 2 * inset}, inset, paperTheme().window);
        strips_.back().keepsNext = true;
        strips_.push_back({inset, pad});
    }

    void add(const Report::Facts& facts) {
        std::vector<std::vector<std::string>> rows;
        rows.reserve(facts.rows.size());
        for (const auto& [name, value] : facts.rows)
            rows.push_back({name, value});
        std::vector<double> widths = columnWidths(rows, false);
        if (rows.empty())
            return;
        widths[0] = std::max(widths[0], body.width() / 5); // so that lists line up with each other
        widths[1] = body.width() - columnGap - widths[0];
        for (const auto& row : rows) {
            const std::vector<Text> cells{{toQt(row[0]), themeFont(smallPixels), paperTheme().muted, widths[0]},
                                          {toQt(row[1]), themeFont(smallPixels), paperTheme().text, widths[1]}};
            std::ranges::move(rowOf(cells, widths, 1, Qt::transparent), std::back_inserter(strips_));
            strips_.back().keepsNext = &row == &rows.front() && rows.size() > 1;
        }
    }

    void add(const Report::Table& table) {
        const std::vector<double> widths = columnWidths(table.rows, true);
        for (std::size_t index = 0; index < table.rows.size(); ++index) {
            const bool heads = index == 0;
            std::vector<Text> cells;
            for (const std::string& cell : table.rows[index]) {
                const bool right = cells.size() < table.alignments.size() && table.alignments[cells.size()] == 'r';
                cells.emplace_back(toQt(cell), themeFont(smallPixels, heads ? QFont::Medium : QFont::Normal),
                                   paperTheme().text, widths[cells.size()], right ? Qt::AlignRight : Qt::AlignLeft);
            }
            std::vector<Strip> row = rowOf(cells, widths, 3, heads ? paperTheme().border : paperTheme().grid);
            row.back().keepsNext = heads && table.rows.size() > 1;
            if (heads)
                headings_.push_back(row);
            for (Strip& strip : row) {
                strip.heading = heads ? std::span<const Strip>() : headings_.back();
                strips_.push_back(std::move(strip));
            }
        }
    }

    /// A strip for each line, kept together, over a rule.
    static std::vector<Strip> rowOf(const std::vector<Text>& cells, const std::vector<double>& widths, double padding,
                                    const QColor& rule) {
        std::vector<Strip> row{{padding, [](QPainter&) {}, true}};
        for (int line = 0; std::ranges::any_of(cells, [&](const Text& cell) { return line < cell.lines(); }); ++line) {
            const auto paint = [=](QPainter& painter) {
                double left = 0;
                for (std::size_t k = 0; k < cells.size(); left += widths[k++] + columnGap)
                    cells[k].paintLine(painter, line, left);
            };
            row.push_back({cells.front().leading(), paint, true});
        }
        row.push_back({padding, [=](QPainter& painter) {
                           if (rule.alpha() > 0)
                               painter.fillRect(QRectF(0, padding - 0.4, body.width(), 0.8), rule);
                       }});
        return row;
    }

    void add(const Report::Picture& picture) {
        try {
            const Figure figure = renderer_.drawable(
                picture.figure ? *picture.figure
                               : drawFigure(withReportStyle(study_), Subject::solve, picture.view, control_));
            // A lesson's figure is made for the window's shape, however many panes it has. Two go on a page.
            const Paper paper =
                picture.figure ? Paper{QSizeF(body.width(), exhibitHeight) / unitsAnInch, 300, exhibitFontSize, false}
                               : paperFor({.size = "two-columns", .titled = false}, figure);
            const double scale = unitsAnInch / paper.unitsAnInch();
            const auto paint = [=, this](QPainter& painter) {
                const QPainterStateGuard restore(&painter);
                painter.scale(scale, scale);
                renderer_.paint(painter, figure, paper);
            };
            strips_.push_back({scale * paper.units().height(), paint, true, {}, picture.figure ? 0.25 : 0});
        } catch (const NothingToExport& missing) {
            add(Report::Paragraph{std::string("(") + missing.what() + ")", {}, Report::Tone::muted});
        }
        const std::size_t first = strips_.size();
        addParagraph(QString("Figure %1.").arg(++pictures_), toQt(picture.caption), smallPixels, Report::Tone::muted);
        for (std::size_t k = first; k + 1 < strips_.size(); ++k)
            strips_[k].keepsNext = true;
    }

    const Study& study_;
    TaskControl& control_;
    FigureRenderer renderer_;
    std::vector<Strip> strips_;
    std::vector<std::vector<Strip>> headings_;
    int pictures_ = 0;
};

/// With each shrunk by this share of what it can give.
double heightOf(std::span<const Strip> strips, double squeeze = 1) {
    return std::accumulate(strips.begin(), strips.end(), 0.0, [squeeze](double sum, const Strip& strip) {
        return sum + strip.height * (1 - squeeze * strip.give);
    });
}

void paintStrips(QPainter& painter, std::span<const Strip> strips) {
    const double loose = heightOf(strips, 0), slack = loose - heightOf(strips);
    const double squeeze = slack > 0 ? std::clamp((loose - body.height()) / slack, 0.0, 1.0) : 0;
    const QTransform renderer = painter.transform();
    for (double top = body.top(); const Strip& strip : strips) {
        const double scale = 1 - squeeze * strip.give;
        painter.setTransform(QTransform(scale, 0, 0, scale, body.center().x() - scale * body.width() / 2, top) *
                             renderer);
        if (strip.paint)
            strip.paint(painter);
        top += scale * strip.height;
    }
    painter.setTransform(renderer);
}

/// Strips that keep together are parted only if they fill more than a page.
std::vector<std::vector<Strip>> paginate(std::span<const Strip> strips) {
    std::vector<std::vector<Strip>> pages(1);
    while (!strips.empty()) {
        std::size_t kept = 1;
        while (kept < strips.size() && strips[kept - 1].keepsNext)
            ++kept;
        const Strip& first = strips.front();
        if (heightOf(first.heading) + heightOf(strips.first(kept)) > body.height())
            kept = 1;
        const std::span group = strips.first(kept);
        if (first.paint && heightOf(pages.back()) + heightOf(group) > body.height()) {
            const bool repeats = heightOf(first.heading) < body.height() / 4;
            pages.emplace_back(first.heading.begin(), repeats ? first.heading.end() : first.heading.begin());
        }
        pages.back().insert(pages.back().end(), group.begin(), group.end());
        strips = strips.subspan(kept);
    }
    return pages;
}

void paintFoot(QPainter& painter, const QString& title, std::size_t number, std::size_t pages) {
    const QRectF foot(body.left(), body.bottom() + 24, body.width(), 20);
    painter.setFont(themeFont(12));
    painter.setPen(paperTheme().muted);
    painter.drawText(foot, Qt::TextSingleLine,
                     QFontMetricsF(painter.font()).elidedText(title, Qt::ElideMiddle, 0.8 * foot.width()));
    painter.drawText(foot, Qt::AlignRight, QString("Page %1 of %2").arg(number).arg(pages));
}

} // namespace

std::string pagedPdf(const Report& report, const Study& study, TaskControl& control) {
    ensureApplication();
    Galley galley(study, control);
    galley.addTitle(report);
    for (const Report::Section& section : report.sections)
        galley.addSection(section);
    const std::vector<std::vector<Strip>> pages = paginate(galley.strips());

    PdfFile file(toQt(report.title), page / unitsAnInch, unitsAnInch);
    QPainter& painter = file.painter();
    for (std::size_t index = 0; index < pages.size(); ++index) {
        control.report("Setting the pages", static_cast<double>(index) / pages.size());
        if (index > 0)
            file.newPage();
        paintStrips(painter, pages[index]);
        paintFoot(painter, toQt(report.title), index + 1, pages.size());
    }
    return file.finish();
}

} // namespace residua
