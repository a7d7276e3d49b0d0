#include "app/views/field/probe.hpp"

#include "app/render/charts/convergence.hpp"
#include "app/ui/wording.hpp"
#include "engine/run/rerun.hpp"

#include <cmath>

namespace residua {
namespace {

std::vector<double> valuesAt(const Problem& problem, Index node, const std::vector<double>& unknowns, bool withFixed) {
    if (!problem.mesh)
        return {unknowns[node]};
    const NodeMap& map = problem.dofs.fields[0].nodes;
    std::vector<double> values(map.components);
    for (std::size_t k = 0, at = node * values.size(); k < values.size(); ++k, ++at)
        values[k] = map.unknownOf[at] != NodeMap::noUnknown ? unknowns[map.unknownOf[at]]
                    : withFixed                             ? map.fixedValues[at]
                                                            : 0;
    return values;
}

Frame frameOfNode(const Problem& problem, Index node, const Frame& whole) {
    return {whole.iteration, valuesAt(problem, node, whole.solution, true),
            valuesAt(problem, node, whole.residual, false)};
}

/// Of `values` less `origin`, which may be empty for zero.
double distance(const std::vector<double>& values, const std::vector<double>& origin = {}) {
    double size = 0;
    for (std::size_t k = 0; k < values.size(); ++k)
        size = std::hypot(size, values[k] - (origin.empty() ? 0 : origin[k]));
    return size;
}

double solutionOf(const Frame& ofNode) {
    return ofNode.solution.size() == 1 ? ofNode.solution[0] : distance(ofNode.solution);
}

} // namespace

Field plottedField(const Study& study, const FieldOptions& look) {
    const Field field = look.request.field;
    return field > Field::update || (field == Field::error && !study.reference) ? Field::solution : field;
}

QString nodeFacts(const Study& study, Index node) {
    const Problem& problem = *study.problem;
    const std::optional<Index> row = rowOfNode(problem, node);
    QStringList lines, coordinates;
    if (problem.input->mesh || !problem.setup.mesh.empty()) {
        for (const double along : problem.mesh->points[node])
            coordinates << numberText(along);
        if (problem.mesh->dim == 2 && problem.mesh->points[node][2] == 0)
            coordinates.removeLast();
        lines << "At " + coordinates.join(", ")
              << (row ? "Row " + QString::number(*row + 1) : "Held, so it has no row");
    } else if (const auto& grid = problem.input->grid) {
        for (int axis = 0; axis < (grid->nz > 1 ? 3 : 2); ++axis)
            coordinates << QString::number(qRound(positionIn(*grid, node)[axis]) + 1);
        lines << "Cell " + coordinates.join(", ");
    }
    if (const auto whole = shownFrame(study)) {
        const Frame frame = frameOfNode(problem, node, *whole);
        lines << "Solution " + numberText(solutionOf(frame), 5) << "Residual " + numberText(distance(frame.residual));
        if (const auto& settled = study.runs[study.view.selection.run]->settled; settled && row)
            lines << "Settled at " +
                         countText(std::llround(std::ranges::max(valuesAt(problem, node, *settled, false))));
    }
    return lines.join('\n');
}

std::vector<NodeHistory> historiesOf(const Study& study, const FieldOptions& look, bool again, TaskControl& control) {
    std::vector<NodeHistory> histories;
    for (const std::size_t index : look.request.runs) {
        const Run& run = *study.runs[index];
        NodeHistory& history = histories.emplace_back(index);
        const auto add = [&](const Frame& frame) {
            history.frames.push_back(frameOfNode(*study.problem, *look.node, frame));
            if (plottedField(study, look) == Field::error)
                history.errors.push_back(
                    distance(valuesAt(*study.problem, *look.node, errorOf(study, frame.solution), false)));
        };
        if (again && run.outcome.verdict != Verdict::running && whyNotReplayed(study, index).empty()) {
            try {
                visitFrames(*study.problem, run, add, control);
                continue;
            } catch (const Unrepeatable&) {
                history = {index};
            }
        }
        for (const auto& frame : run.frames)
            add(*frame);
    }
    return histories;
}

Plot probePlot(const Study& study, const FieldOptions& look, std::span<const NodeHistory> histories) {
    const Field field = plottedField(study, look);
    const std::vector<MethodStyle> styles = stylesOf(study.runs);
    Plot plot;
    plot.x = {"Iteration", false, true, 0};
    plot.y = {toQt(allFields()[static_cast<std::size_t>(field)].title), field != Field::solution};
    for (const auto& [run, frames, errors] : histories) {
        Plot::Curve& curve = plot.curves.emplace_back();
        curve.label = titleOf(*study.runs[run]);
        curve.colour = styles[run].colour;
        curve.dash = styles[run].dash;
        for (std::size_t k = field == Field::update ? 1 : 0;
             k < (field == Field::error ? errors.size() : frames.size()); ++k) {
            const Frame& frame = frames[k];
            double value = field == Field::solution   ? solutionOf(frame)
                           : field == Field::residual ? distance(frame.residual)
                           : field == Field::error    ? errors[k]
                                                      : distance(frame.solution, frames[k - 1].solution);
            if (field == Field::update) // the mean, where iterations lie between the two
                value /= static_cast<double>(frame.iteration - frames[k - 1].iteration);
            curve.points.emplace_back(frame.iteration, value);
        }
    }
    return plot;
}

} // namespace residua
