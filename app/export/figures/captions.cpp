#include "app/export/figures/captions.hpp"

#include "app/views/analysis/plots.hpp"
#include "app/views/analysis/spectrum_words.hpp"
#include "app/views/field/field_picture.hpp"
#include "app/views/matrix/matrix_choices.hpp"
#include "engine/analysis/run_sweep.hpp"
#include "engine/base/text.hpp"
#include "engine/report/command_text.hpp"
#include "engine/report/comparison.hpp"
#include "engine/report/matrix_summary.hpp"
#include "engine/report/run_style.hpp"
#include "engine/report/run_text.hpp"
#include "engine/study/imported_runs.hpp"

#include <fmt/ranges.h>

namespace residua {
namespace {

const std::string& inputName(const Study& study) {
    return study.problem->input->name;
}

std::string convergenceCaption(const Study& study) {
    constexpr const char* measures[] = {"the iteration", "products with the matrix", "the bytes moved", "time"};
    std::string text =
        fmt::format("The relative residual against {} for {} on {}, with a tolerance of {}.",
                    measures[static_cast<int>(viewSetting(study, measureSetting))],
                    counted(std::ssize(study.runs), "run"), inputName(study), formatNumber(toleranceOf(study.runs)));
    if (std::ranges::any_of(study.runs, [](const auto& run) { return !run->trueResiduals.empty(); }))
        text += " Lines are each method's own estimate; rings are |b − Ax| / |b|, computed afresh.";
    const Run* fewest = nullptr;
    std::vector<std::string> failures;
    for (const auto& run : study.runs) {
        if (isSuccess(run->outcome.verdict) && (fewest == nullptr || run->iterations < fewest->iterations))
            fewest = run.get();
        if (const std::string remark = failureRemark(*run); !remark.empty())
            failures.push_back(fmt::format("{} ({})", runTitle(*run), remark));
    }
    if (fewest != nullptr)
        text += fmt::format(" {} takes {}{}.", runTitle(*fewest),
                            formatCount(fewest->iterations, "iteration", "iterations"),
                            study.runs.size() - failures.size() > 1 ? ", the fewest" : "");
    return failures.empty() ? text : fmt::format("{} Without a solution: {}.", text, fmt::join(failures, ", "));
}

std::string fieldCaption(const Study& original) {
    Study study = original;
    study.view.selection.run = runWithField(study.runs, study.view.selection.run).value_or(study.view.selection.run);
    const FrameRequest request = frameRequestOf(study);
    std::vector<std::string> runs;
    for (const std::size_t index : request.runs) {
        const Run& run = *study.runs[index];
        runs.push_back(fmt::format("{} at iteration {}", runTitle(run),
                                   formatCount(std::min(request.iteration.value_or(run.iterations), run.iterations))));
    }
    const Problem& problem = *study.problem;
    return fmt::format("{} of {}, on the {} of {}. The bar gives the value of each colour.",
                       allFields()[static_cast<std::size_t>(request.field)].title, fmt::join(runs, " and "),
                       problem.dofs.places == DofMap::Places::layout ? "graph of the matrix"
                       : problem.mesh                                ? "mesh"
                       : problem.input->grid                         ? "grid"
                                                                     : "unknowns",
                       inputName(study));
}

std::string probeCaption(const Study& study) {
    return fmt::format("The value at {} of {} against the iteration.",
                       nodeName(*study.problem, *selectedNode(study)).toStdString(), inputName(study));
}

std::string matrixCaption(const Study& study) {
    const MatrixChoices choices(study);
    const MatrixSummary matrix = matrixSummaryOf(*study.problem);
    const std::string order = matrixOrderTitles[static_cast<std::size_t>(choices.order)];
    return fmt::format("The pattern of the {} × {} matrix and its {}, in {}, coloured by {}.{}",
                       formatCount(matrix.rows), formatCount(matrix.cols),
                       formatCount(matrix.nonZeros, "non-zero", "non-zeros"),
                       order.starts_with("RCM") ? order : lowercase(order), choices.byDensity ? "density" : "magnitude",
                       shownFrame(study) ? " The strip beside it is the residual in each row." : "");
}

std::string raceCaption(const Study& study) {
    const Run* winner = winnerOf(study.runs);
    return fmt::format("The same runs by their work ({}) and by time, where a faint bar is the set-up.{}",
                       viewSetting(study, measureSetting) == RaceMeasure::bytes
                           ? "the bytes that must be moved"
                           : "products with the matrix, the preconditioner's included",
                       winner == nullptr ? ""
                                         : fmt::format(" {} is done first, after {}.", runTitle(*winner),
                                                       formatSeconds(winner->setupSeconds + winner->solveSeconds)));
}

std::string spectrumCaption(const Study& study) {
    std::string text =
        "Where the eigenvalues lie, from the least in size to the greatest; the lines between are Ritz values.";
    for (const Spectrum* spectrum : shownSpectra(study))
        if (const QString condition = conditionText(*spectrum); !condition.isEmpty())
            text += fmt::format(" {}: {}.", titleOf(spectrum->of).toStdString(), condition.toStdString());
    return text;
}

std::string sweepCaption(const Study& study) {
    const Sweep& sweep = *study.sweep;
    const bool sizes = sweep.parameter == SweepParameter::size;
    std::string text =
        fmt::format("The iterations on {} against {}. A cross is a run that did not converge.", inputName(study),
                    sizes                                      ? "the number of unknowns"
                    : sweep.parameter == SweepParameter::omega ? "ω"
                                                               : "the damping");
    for (const SweepSeries& series : sweep.series) {
        if (const auto growth = sizes ? growthOf(series) : std::nullopt)
            text += fmt::format(" For {} they grow with the power {}.", requestTitle(series.request),
                                formatNumber(*growth, 2));
        else if (const SweepPoint* best = bestOf(series); best != nullptr && !sizes)
            text += fmt::format(" {} is best at {}.", requestTitle(series.request), formatNumber(best->value, 4));
    }
    return text;
}

std::string profileCaption(const Study& study, const char* cost) {
    return fmt::format("The performance profile over {}: the share that each method solves within a factor of the {} "
                       "on each. At the left it is the share that the method wins, and at the right the share that it "
                       "solves at all.",
                       counted(std::ssize(comparisonOf(study).rows), "problem"), cost);
}

constexpr std::pair<std::string_view, std::string (*)(const Study&)> madeCaptions[] = {
    {"convergence", convergenceCaption},
    {"field", fieldCaption},
    {"probe", probeCaption},
    {"matrix", matrixCaption},
    {"race", raceCaption},
    {"spectrum", spectrumCaption},
    {"sweep", sweepCaption},
    {"profile", [](const Study& study) { return profileCaption(study, "least time"); }},
    {"iteration-profile", [](const Study& study) { return profileCaption(study, "fewest iterations"); }}};

constexpr std::pair<std::string_view, std::string_view> fixedCaptions[] = {
    {"iterations-by-size", "Each method's iterations against the number of unknowns, where it converged. A level line "
                           "is a method whose iterations do not grow with the problem."},
    {"time-by-size", "Each method's time, with its set-up, against the number of unknowns, where it converged. A slope "
                     "of one is time in proportion to the size."},
    {"drawing", "The graph, with each strongly connected component of several vertices outlined in its own colour."},
    {"blocks",
     "The adjacency matrix with its vertices ordered by component. Each block on the diagonal is a component, "
     "and no edge leads back from one block to another."},
    {"component-mesh", "The strongly connected components on the mesh, each outlined. Single vertices are pale."},
    {"sizes", "How many strongly connected components there are of each size."},
    {"rounds", "The vertices that each algorithm has still to assign to a component after each of its rounds."},
    {"bow-tie", "The largest component, with the vertices that lead into it, those that it leads to, and the rest."}};

} // namespace

std::string captionOf(const ViewInfo& view, const Study& study) {
    for (const auto& [name, make] : madeCaptions)
        if (name == view.name)
            return validUtf8(make(study));
    for (const auto& [name, text] : fixedCaptions)
        if (name == view.name)
            return std::string(text);
    return std::string(view.title);
}

} // namespace residua
