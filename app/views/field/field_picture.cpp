#include "app/views/field/field_picture.hpp"

#include "app/render/charts/convergence.hpp"
#include "app/render/scene/colour_setting.hpp"
#include "app/ui/wording.hpp"
#include "app/views/field/level_text.hpp"
#include "app/views/field/surface_actor.hpp"
#include "app/views/field/warp.hpp"
#include "engine/model/thinning.hpp"

#include <algorithm>
#include <ranges>

namespace residua {
namespace {

/// A held node has no residual. Its points take the shade around them, in place of a ragged rim of zeros.
void blendHeldPoints(const Surface& surface, const NodalValues& values, std::vector<float>& shades) {
    const auto isHeld = [&](Index point) {
        constexpr float atNode = 1e-3F; // where a cut goes through one
        const auto& [from, to, share] = surface.corners[point];
        return (share > 1 - atNode || values.isHeld(from)) && (share < atNode || values.isHeld(to));
    };
    std::vector<float> sums(shades.size()), counts(shades.size());
    for (Index piece = 0; piece < surface.size(); ++piece) {
        for (const Index held : surface[piece] | std::views::filter(isHeld)) {
            for (const Index free : surface[piece] | std::views::filter(std::not_fn(isHeld))) {
                sums[held] += shades[free];
                ++counts[held];
            }
        }
    }
    for (std::size_t point = 0; point < shades.size(); ++point)
        if (counts[point] > 0)
            shades[point] = sums[point] / counts[point];
}

CutOptions cuttingFor(const FieldGeometry& geometry, const FieldOptions& look) {
    CutOptions cutting;
    cutting.field = look.part.field;
    if (geometry.solid && look.cuts) {
        cutting.cut = look.plane.value_or(geometry.bestCut);
        // A solid has no room for a relief, but a slice of it has.
        cutting.slices = look.slices || (look.warp > 0 && !isVectorField(*geometry.problem, look));
    }
    cutting.showsHeldValues = geometry.solid && !geometry.grid && look.request.field == Field::solution;
    cutting.showsHeldPart = isDerived(look.request.field);
    cutting.simplifies = geometry.isTooFine() && (!look.edges || geometry.skin.isLines());
    if (geometry.grid || cutting.simplifies)
        cutting.focus = look.node || look.place.empty() ? look.node : look.place.front();
    return cutting;
}

QString whyNoValues(const Run& run, const Frame* frame, Field field) {
    const bool running = run.outcome.verdict == Verdict::running;
    if (frame == nullptr && field < Field::mode)
        return running ? "Starting" : "It has no field to show";
    switch (field) {
    case Field::error:
        return "There is no reference solution yet";
    case Field::update:
        return frame->iteration == 0 ? "Nothing has been updated yet" : "The iteration before it is not stored";
    case Field::settled:
        return running ? "Known once the run has ended" : "Its iterations are not stored";
    case Field::variance:
        return "Only GaBP estimates the variance";
    case Field::rank:
        return "Only a run in PETSc has ranks";
    case Field::mode:
        return "The Spectrum tab estimates the slowest mode";
    case Field::nullVector:
        return "None has been found";
    case Field::level:
    case Field::cycleError:
        return hasHierarchy(run) ? "Building the levels" : "This run has no multigrid";
    default:
        return {};
    }
}

/// What the caption leaves unsaid about where the values come from.
QString noteOn(const Study& study, const FrameRequest& request, std::size_t index, const Frame& frame) {
    const Run& run = *study.runs[index];
    if (request.field == Field::nullVector)
        return "Any multiple of it can be added to a solution";
    if (request.field >= Field::level) {
        const Hierarchy& hierarchy = *hierarchyOf(study, index);
        const std::size_t level = shownLevel(study, hierarchy);
        return request.field == Field::cycleError
                   ? "Of a random error · later cycles multiply it by " + numberText(hierarchy.rate, 2)
                   : (hierarchy.levels.front().isAggregated ? "Aggregates · " : "Coarse points · ") +
                         levelText(hierarchy, level);
    }
    if (request.field == Field::discretisation)
        return "Estimated in energy, beside the solution's mean";
    if (request.field == Field::variance)
        return "Its estimate of the diagonal of A⁻¹";
    if (request.field == Field::mode)
        return run.history.empty() ? "Of the matrix itself, since the run has not begun" : "";
    if (request.field == Field::settled)
        return "Within " + numberText(100 * settledShare) + "% of the end" + (run.settled ? "" : ", by stored frames");
    if (const auto before = request.field == Field::update ? frameBefore(study, index, frame) : nullptr;
        before && before->iteration + 1 < frame.iteration)
        return "The change since iteration " + countText(before->iteration);
    if (request.iteration && frame.iteration != std::min(*request.iteration, lastIteration(run)))
        return "The nearest frame at hand";
    const Problem& problem = *study.problem;
    if (problem.thinning)
        return problem.thinning->shape[1] > 1 ? "Thinned" : "Thinned rows, line by line";
    if (problem.dofs.places == DofMap::Places::layout)
        return "On the graph of the matrix";
    return problem.mesh || problem.input->grid ? "" : "The unknowns, row by row";
}

void addNote(FieldPicture& picture, const QString& note) {
    picture.note += picture.note.isEmpty() ? note : " · " + note;
}

void addColours(FieldPicture& picture, const NodalValues& values, const FieldOptions& look) {
    const Field field = look.request.field;
    const bool zeroIsAValue = !picture.scale->logarithmic && field != Field::settled && field != Field::variance &&
                              field != Field::level && field != Field::rank;
    const auto shade = [&](const std::shared_ptr<const Surface>& surface) {
        if (!surface)
            return std::vector<float>();
        std::vector<float> shades = shadesOf(*surface, *picture.scale, std::cref(values));
        if (!picture.shape.geometry->grid && !zeroIsAValue)
            blendHeldPoints(*surface, values, shades);
        return shades;
    };
    picture.skinShades = shade(picture.shape.skin);
    picture.sectionShades = shade(picture.shape.section);
}

void addContours(FieldPicture& picture) {
    const CutGeometry& drawn = picture.warped ? *picture.warped : picture.shape;
    const std::vector<float> levels = picture.scale->contourShades();
    if (drawn.skin)
        picture.skinContours = std::make_shared<const Surface>(contoursOf(*drawn.skin, picture.skinShades, levels));
    if (drawn.section)
        picture.sectionContours =
            std::make_shared<const Surface>(contoursOf(*drawn.section, picture.sectionShades, levels));
}

/// A second-order cell is drawn in pieces, whose own edges would hide its shape.
void addCellEdges(FieldPicture& picture) {
    const CutGeometry& drawn = picture.warped ? *picture.warped : picture.shape;
    Surface edges;
    for (const auto& surface : {drawn.skin, drawn.section, drawn.held})
        if (surface)
            addCellOutlines(*surface, edges);
    picture.cellEdges = std::make_shared<const Surface>(std::move(edges));
}

void addMarks(FieldPicture& picture, const FieldOptions& look, const std::function<Point(Index)>& positionOf) {
    picture.place = {{}, toQt(look.placeName).replace('-', ' ')};
    for (const Index node : look.place)
        picture.place.points.push_back(positionOf(node));
    if (look.node)
        picture.selected = {{positionOf(*look.node)}, nodeName(*picture.shape.geometry->problem, *look.node)};
}

void addWarp(FieldPicture& picture, const NodalValues& values, const Warp& warp, const FieldOptions& look) {
    CutGeometry& warped = picture.warped.emplace(picture.shape);
    warped.skin = warp(warped.skin, values, picture.skinShades);
    warped.section = warp(warped.section, values, picture.sectionShades);
    warped.held = warp(warped.held, values, {});
    warped.removed = warp(warped.removed, values, {});
    addMarks(picture, look, [&](Index node) { return warp.positionOf(node, values); });
    if (!picture.hasRelief)
        addNote(picture, "Warp × " + numberText(warp.exaggeration(), 2));
}

/// Of the vectors that are warped furthest. A solution's magnitude keeps the run's, so that it is seen to grow.
double largestOf(const ColourScale& scale, const FieldOptions& look, std::span<const NodalValues> shown) {
    if (!scale.logarithmic && !isDerived(look.request.field) && look.part.kind == FieldPart::Kind::whole)
        return scale.to;
    double largest = 0;
    for (const NodalValues& values : shown)
        largest = std::max(largest, values.longestVector());
    return largest;
}

void addValues(std::span<FieldPicture* const> pictures, std::span<const NodalValues> shown, const Study& study,
               const FieldOptions& look) {
    const ColourScale scale = colourChoiceOf(study.view).appliedTo(scaleFor(study, look, shown));
    const CutGeometry& shape = pictures.front()->shape;
    const bool vectors = isVectorField(*study.problem, look);
    std::optional<Warp> warp;
    if (look.warp > 0 && (vectors || !shape.geometry->solid || shape.cutting.cut))
        warp.emplace(shape, scale, vectors, vectors ? largestOf(scale, look, shown) : 1, look.warp);
    for (std::size_t k = 0; k < pictures.size(); ++k) {
        FieldPicture& picture = *pictures[k];
        picture.scale = scale;
        picture.title = legendTitle(*study.problem, look, scale.logarithmic);
        addColours(picture, shown[k], look);
        if (warp) {
            picture.room = warp->box();
            addWarp(picture, shown[k], *warp, look);
        }
        if (look.contours)
            addContours(picture);
    }
}

} // namespace

std::vector<FieldPicture> makeFieldPictures(const std::shared_ptr<const FieldGeometry>& known, const Study& study,
                                            const CutGeometry& earlier) {
    const FieldOptions look(study);
    const FrameRequest& request = look.request;
    const auto geometry = geometryOfField(known, study.problem, look.part.field, known->detail);
    const CutOptions cutting = cuttingFor(*geometry, look);
    FieldPicture bare;
    bare.shape = earlier.geometry == geometry && earlier.cutting == cutting ? earlier : cutGeometry(geometry, cutting);
    bare.room = geometry->box;
    bare.hasRelief = look.warp > 0 && !isVectorField(*study.problem, look);
    bare.edges = look.edges;
    addMarks(bare, look, [&](Index node) { return geometry->positionOf(node); });
    std::vector<FieldPicture> pictures(std::max<std::size_t>(1, request.runs.size()), bare);

    const std::vector<MethodStyle> styles = stylesOf(study.runs);
    std::vector<std::vector<double>> values(request.runs.size());
    std::vector<NodalValues> shown;
    std::vector<std::shared_ptr<const Frame>> frames; // which those look into
    std::vector<FieldPicture*> coloured;
    for (std::size_t k = 0; k < request.runs.size(); ++k) {
        FieldPicture& picture = pictures[k];
        const Run& run = *study.runs[picture.run = request.runs[k]];
        const auto frame = frameAt(study, picture.run, request.iteration);
        picture.caption = request.field == Field::nullVector ? "The matrix is singular" : titleOf(run);
        if (pictures.size() > 1)
            picture.series = styles[picture.run].colour;
        if (frame && (request.field <= Field::update || isDerived(request.field)))
            picture.caption += " · iteration " + countText(frame->iteration);
        const Frame blank, &source = frame ? *frame : blank;
        if (frame || request.field >= Field::mode) // which a refused run has too
            values[k] = fieldValues(study, picture.run, source, request.field);
        if (values[k].empty()) {
            picture.note = whyNoValues(run, frame.get(), request.field);
            continue;
        }
        picture.note = noteOn(study, request, picture.run, source);
        if (cutting.simplifies)
            addNote(picture, "Simplified, for want of a graphics card");
        shown.emplace_back(*study.problem, values[k], request.field, look.part, source.solution);
        frames.push_back(frame);
        coloured.push_back(&picture);
    }
    if (!coloured.empty())
        addValues(coloured, shown, study, look);
    for (FieldPicture& picture : pictures) {
        picture.room = coloured.empty() ? picture.room : coloured.front()->room;
        if (look.edges && geometry->mesh && geometry->mesh->degree() > 1)
            addCellEdges(picture);
    }
    return pictures;
}

QString nodeName(const Problem& problem, Index node) {
    if (problem.dofs.places == DofMap::Places::mesh && node < problem.mesh->nodes())
        return "node " + QString::number(problem.mesh->nodeIds[node]);
    const QString rows = rowsText(problem, node);
    return rows.isEmpty() ? "a held node" : rows;
}

QString rowsText(const Problem& problem, Index node) {
    constexpr int mostStretches = 2;
    const std::vector<std::int64_t> numbers = rowNumbers(problem, rowsAtNodes(problem, {&node, 1}));
    QStringList stretches;
    for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
        while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1)
            ++last;
        stretches << QString::number(numbers[first]) + (last > first ? "–" + QString::number(numbers[last]) : "");
    }
    if (stretches.size() > mostStretches)
        stretches = stretches.first(mostStretches) << "…";
    return (numbers.empty() ? "" : numbers.size() == 1 ? "row " : "rows ") + stretches.join(", ");
}

} // namespace residua
