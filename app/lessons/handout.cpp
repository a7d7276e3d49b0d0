#include "app/lessons/handout.hpp"

#include "app/export/figures/figure_files.hpp"
#include "app/lessons/placeholders.hpp"
#include "app/lessons/reply.hpp"
#include "app/lessons/step.hpp"
#include "engine/base/input_error.hpp"
#include "engine/lessons/question.hpp"
#include "engine/report/export_job.hpp"
#include "engine/report/output_file.hpp"

#include <ostream>

namespace residua {
namespace {

std::string questionWithChoices(const Question& question) {
    std::string text = question.text;
    for (std::size_t index = 0; const std::string& choice : choicesOf(question))
        text += "\n(" + letterOfChoice(index++) + ") " + choice;
    return text;
}

Report::Section sectionOf(const LessonStep& step, int number, const Study& study, Answers answers, bool givesAway,
                          TaskControl& control) {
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
                            {paragraph(step.text, "", Report::Tone::plain)}};
    if (asks(step)) {
        section.blocks.emplace_back(paragraph(questionWithChoices(step.question), "Predict", Report::Tone::warning));
        if (answers == Answers::hidden) {
            const std::string rule = "\n" + std::string(96, '_');
            section.blocks.emplace_back(
                paragraph("Your prediction, and why:" + rule + rule, "Answer", Report::Tone::muted));
            return section;
        }
        section.blocks.emplace_back(
            paragraph(answerOf(step.question, values).toStdString(), "Answer", Report::Tone::warning));
    }
    if (givesAway)
        return section;
    section.blocks.push_back(picture);
    if (!step.tryThis.empty())
        section.blocks.emplace_back(paragraph(step.tryThis, "Try", Report::Tone::accent));
    if (!step.notice.empty())
        section.blocks.emplace_back(paragraph(step.notice, "Notice", Report::Tone::good));
    return section;
}

} // namespace

void writeHandout(const Lesson& lesson, const Study& study, Answers answers, const std::string& path,
                  TaskControl& control) {
    ensureApplication();
    Report report{lesson.title, lesson.summary, {}};
    for (int k = 0; k < std::ssize(lesson.steps); ++k) {
        // The step after a question often shows its answer, if it has the same exhibit.
        const bool givesAway = answers == Answers::hidden && k > 0 && asks(lesson.steps[k - 1]) &&
                               lesson.steps[k].exhibit == lesson.steps[k - 1].exhibit;
        report.sections.push_back(sectionOf(lesson.steps[k], k + 1, study, answers, givesAway, control));
    }
    const std::string bytes = pagedPdf(report, study, control);
    replaceByStream(path, [&](std::ostream& out) { out << bytes; });
}

} // namespace residua
