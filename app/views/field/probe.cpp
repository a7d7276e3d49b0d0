#include "app/views/field/probe.hpp"

#include "app/render/charts/convergence.hpp"
#include "app/ui/wording.hpp"
#include "app/views/field/field_picture.hpp"
#include "app/views/field/grid_surface.hpp"
#include "engine/mesh/geometry.hpp"
#include "engine/run/rerun.hpp"

#include <cmath>

namespace residua {
namespace {

/// Where one field is probed.
struct ProbeSite {
    std::size_t field;
    Index node;
};

/// The node itself, or else the nearest that the field has.
ProbeSite siteNear(const Problem& problem, std::size_t field, Index node) {
    using namespace fem; // for the arithmetic of points
    ProbeSite site{field, node};
    if (hasNode(problem, field, node))
        return site;
    const std::vector<Point>& points = meshOfNodes(problem).points;
    double least = HUGE_VAL;
    for (Index other = 0; other < std::ssize(points); ++other)
        if (const Point offset = points[other] - points[node];
            dot(offset, offset) < least && hasNode(problem, field, other)) {
            least = dot(offset, offset);
            site.node = other;
        }
    return site;
}

std::vector<double> valuesAt(const Problem& problem, ProbeSite site, const std::vector<double>& unknowns,
                             bool withFixed) {
    if (!problem.mesh)
        return {unknowns[site.node]};
    const NodeMap& map = problem.dofs.fields[site.field].nodes;
    std::vector<double> values(map.components);
    for (std::size_t k = 0, at = site.node * values.size(); k < values.size(); ++k, ++at)
        values[k] = map.unknownOf[at] != NodeMap::noUnknown ? unknowns[map.unknownOf[at]]
                    : withFixed                             ? map.fixedValues[at]
                                                            : 0;
    return values;
}

Frame frameOfNode(const Problem& problem, ProbeSite site, const Frame& whole) {
    return {whole.iteration, valuesAt(problem, site, whole.solution, true),
            valuesAt(problem, site, whole.residual, false)};
}

/// Of a part of `values` less `origin`, which may be empty for zero. A phase stands for its whole number.
double distance(const FieldPart& part, std::vector<double> values, const std::vector<double>& origin = {}) {
    for (std::size_t k = 0; k < origin.size(); ++k)
        values[k] -= origin[k];
    return std::abs(valueOf(part.kind == FieldPart::Kind::phase ? FieldPart() : part, values));
}

/// The parts of a derived field are not those of the solution.
FieldPart probedPart(const FieldOptions& look) {
    return isDerived(look.request.field) ? FieldPart() : look.part;
}

QString capitalised(const QString& text) {
    return text.left(1).toUpper() + text.mid(1);
}

QStringList placeLines(const Problem& problem, Index node) {
    QStringList coordinates;
    if (const DofMap::Places places = problem.dofs.places;
        places == DofMap::Places::mesh || places == DofMap::Places::coordinates) {
        const Point& point = meshOfNodes(problem).points[node];
        for (int axis = 0; axis < (problem.mesh->dim < 3 && point[2] == 0 ? 2 : 3); ++axis)
            coordinates << numberText(point[axis]);
        QStringList lines{"At " + coordinates.join(", ")};
        if (const QString rows = rowsText(problem, node); rows != nodeName(problem, node))
            lines << (rows.isEmpty() ? "Held, so it has no row" : capitalised(rows));
        return lines;
    }
    const std::optional<GridShape>& grid = problem.input->grid;
    if (!grid || problem.mesh)
        return {};
    for (int axis = 0; axis < (grid->nz > 1 ? 3 : 2); ++axis)
        coordinates << QString::number(qRound(positionIn(*grid, node)[axis]) + 1);
    return {"Cell " + coordinates.join(", ")};
}

/// Of a scalar, the value; of a complex one, both parts; and of a vector, the `shown` part if it is of this field.
QString solutionLine(const Problem& problem, std::size_t field, Index node, const FieldPart& shown,
                     const Frame& whole) {
    const ProbeSite site = siteNear(problem, field, node);
    const std::vector<double> values = valuesAt(problem, site, whole.solution, true);
    const std::string& name = problem.dofs.fields[field].name;
    const QString title = name.empty() || !problem.mesh ? "Solution" : capitalised(toQt(name));
    const QString relation = site.node != node ? " ≈ " : name.empty() ? " " : ": ";
    if (problem.system->matrix->isComplex && values.size() == 2)
        return title + relation + numberText(values[0]) + (values[1] < 0 ? " − " : " + ") +
               numberText(std::abs(values[1])) + "i";
    const FieldPart part = shown.field == field && shown.kind != FieldPart::Kind::whole ? shown : FieldPart();
    return title + (part.name.empty() ? "" : ", " + toQt(part.name)) + relation +
           numberText(valueOf(part, values), site.node == node ? 5 : 3);
}

} // namespace

Field plottedField(const Study& study, const FieldOptions& look) {
    const Field field = look.request.field;
    return field > Field::update || (field == Field::error && !study.reference) ? Field::solution : field;
}

QString nodeFacts(const Study& study, Index node) {
    const Problem& problem = *study.problem;
    QStringList lines = placeLines(problem, node);
    if (const auto whole = shownFrame(study)) {
        const FieldPart part = probedPart(FieldOptions(study));
        for (std::size_t field = 0; field < (problem.mesh ? problem.dofs.fields.size() : 1); ++field)
            lines << solutionLine(problem, field, node, part, *whole);
        const ProbeSite site = siteNear(problem, part.field, node);
        lines << "Residual " + numberText(distance(part, valuesAt(problem, site, whole->residual, false)));
        if (const auto& settled = study.runs[study.view.selection.run]->settled;
            settled && rowOfNode(problem, site.node))
            lines << "Settled at " +
                         countText(std::llround(std::ranges::max(valuesAt(problem, site, *settled, false))));
    }
    return lines.join('\n');
}

std::vector<NodeHistory> historiesOf(const Study& study, const FieldOptions& look, bool again, TaskControl& control) {
    const ProbeSite site = siteNear(*study.problem, look.part.field, *look.node);
    std::vector<NodeHistory> histories;
    for (const std::size_t index : look.request.runs) {
        const Run& run = *study.runs[index];
        NodeHistory& history = histories.emplace_back(index);
        const auto add = [&](const Frame& frame) {
            history.frames.push_back(frameOfNode(*study.problem, site, frame));
            if (plottedField(study, look) == Field::error)
                history.errors.push_back(
                    distance(look.part, valuesAt(*study.problem, site, errorOf(study, frame.solution), false)));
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
            double value = field == Field::solution   ? valueOf(probedPart(look), frame.solution)
                           : field == Field::residual ? distance(look.part, frame.residual)
                           : field == Field::error    ? errors[k]
                                                      : distance(look.part, frame.solution, frames[k - 1].solution);
            if (field == Field::update) // the mean, where iterations lie between the two
                value /= static_cast<double>(frame.iteration - frames[k - 1].iteration);
            curve.points.emplace_back(frame.iteration, value);
        }
    }
    return plot;
}

} // namespace residua
