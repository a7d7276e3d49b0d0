#include "app/lessons/handout.hpp"

#include "app/export/figures/figure_files.hpp"
#include "app/lessons/placeholders.hpp"
#include "app/lessons/step.hpp"
#include "engine/base/input_error.hpp"
#include "engine/report/export_job.hpp"
#include "engine/report/output_file.hpp"

#include <ostream>

namespace residua {
namespace {

Report::Section sectionOf(const LessonStep& step, int number, const Study& study, TaskControl& control) {
    Report::Block picture;
    Measures values;
    try {
        ExhibitOutput shown = showStep(step, study, control);
        if (!step.exhibit.empty())
            values = valuesOf(settingsFor(exhibitNamed(step.exhibit), step.settings), shown.measures);
        picture = Report::Picture{.caption = shown.figure.subtitle.toStdString(),
                                  .figure = std::make_shared<const Figure>(std::move(shown.figure))};
    } catch (const NothingToExport& lack) {
        picture = Report::Paragraph{std::string("(") + lack.what() + ")", {}, Report::Tone::muted};
    } catch (const InputError& error) {
        throw InputError("step " + std::to_string(number), error.what());
    }
    const auto paragraph = [&](const std::string& text, const char* lead, Report::Tone tone) {
        return Report::Paragraph{fillIn(text, values).toStdString(), lead, tone, true};
    };
    Report::Section section{std::to_string(number) + ".  " + step.title,
                            {paragraph(step.text, "", Report::Tone::plain), picture}};
    if (!step.tryThis.empty())
        section.blocks.emplace_back(paragraph(step.tryThis, "Try", Report::Tone::accent));
    if (!step.notice.empty())
        section.blocks.emplace_back(paragraph(step.notice, "Notice", Report::Tone::good));
    return section;
}

} // namespace

void writeHandout(const Lesson& lesson, const Study& study, const std::string& path, TaskControl& control) {
    ensureApplication();
    Report report{lesson.title, lesson.summary, {}};
    for (int number = 1; const LessonStep& step : lesson.steps)
        report.sections.push_back(sectionOf(step, number++, study, control));
    const std::string bytes = pagedPdf(report, study, control);
    replaceByStream(path, [&](std::ostream& out) { out << bytes; });
}

} // namespace residua
