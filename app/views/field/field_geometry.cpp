#include "app/views/field/field_geometry.hpp"

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

std::shared_ptr<const Surface> shared(Surface surface) {
    return std::make_shared<const Surface>(std::move(surface));
}

Cut largestMiddleCut(const Mesh& solid, const Bounds& box) {
    Cut best = Cut::across(1);
    double largest = 0;
    for (const int axis : {1, 0, 2}) {
        const Surface section = sectionOf(solid, Cut::across(axis), box);
        double area = 0;
        for (Index piece = 0; piece < section.size(); ++piece)
            area += std::abs(areaOf(section, piece)[axis]);
        if (area > 1.05 * largest) {
            largest = area;
            best = Cut::across(axis);
        }
    }
    return best;
}

/// Room for unknowns that have no place, row by row.
GridShape squareFor(Index unknowns) {
    const Index side = std::max(2, static_cast<Index>(std::ceil(std::sqrt(unknowns))));
    return {side, std::max(2, (unknowns + side - 1) / side), 1};
}

void cutGrid(CutBody& shape) {
    const Body& body = *shape.body;
    const Cutting& cutting = shape.cutting;
    const GridSampling sampling{*body.grid, body.detail, cutting.focus};
    if (cutting.cut && cutting.slices)
        shape.section = shared(sectionOf(sampling, *cutting.cut));
    else
        shape.skin = shared(facesOf(sampling, cutting.cut ? &*cutting.cut : nullptr));
}

void cutSolid(CutBody& shape) {
    const Body& body = *shape.body;
    const std::optional<Cut>& cut = shape.cutting.cut;
    if (cut)
        shape.section = shared(sectionOf(*body.problem->mesh, *cut, body.box));
    if (cut && shape.cutting.slices) {
        shape.removed = {shape.body, &body.skin};
        return;
    }
    const NodeMap& map = body.problem->nodeMap;
    const auto isHeld = [&](Index piece) {
        return std::ranges::all_of(body.skin[piece], [&](Index point) {
            const std::size_t first = static_cast<std::size_t>(body.skin.corners[point].from) * map.components;
            for (std::size_t k = first; k < first + map.components; ++k)
                if (map.unknownOf[k] != NodeMap::noUnknown ||
                    (shape.cutting.showsHeldValues && map.fixedValues[k] != 0))
                    return false;
            return true;
        });
    };
    const auto kept = [&](Surface part) { return shared(cut ? clip(part, *cut, body.box) : std::move(part)); };
    shape.held = kept(partOf(body.skin, isHeld));
    shape.skin = kept(partOf(body.skin, std::not_fn(isHeld)));
    if (cut)
        shape.removed = shared(clip(body.skin, {cut->axis, cut->share, !cut->keepsLower}, body.box));
}

void simplify(CutBody& shape) {
    const Body& body = *shape.body;
    const std::optional<Index> node = shape.cutting.focus;
    const double grain = body.diameter() / body.detail;
    for (std::shared_ptr<const Surface>* surface : {&shape.skin, &shape.section, &shape.held, &shape.removed})
        if (*surface)
            *surface = shared(simplified(**surface, grain, node ? std::optional(body.positionOf(*node)) : std::nullopt,
                                         body.diameter() / 25));
}

} // namespace

double Body::diameter() const {
    return std::hypot(box.extent(0), box.extent(1), box.extent(2));
}

std::shared_ptr<const Body> makeBody(std::shared_ptr<const Problem> problem, Index detail) {
    auto body = std::make_shared<Body>();
    body->detail = detail;
    const Mesh* mesh = problem->mesh.get();
    if (mesh == nullptr)
        body->grid = problem->input->grid.value_or(squareFor(problem->system->matrix->rows));
    body->skin = mesh != nullptr ? skinOf(*mesh) : facesOf({*body->grid, detail}, nullptr);
    body->box = boxOf(body->skin.points);
    body->solid = mesh != nullptr ? mesh->dim == 3 : body->grid->nz > 1;
    for (int axis = 0; axis < 3; ++axis)
        if (!body->solid && body->box.extent(axis) <= 1e-9 * body->diameter())
            body->flatAcross = axis;
    if (body->solid) {
        body->creases = shared(creasesOf(body->skin));
        body->bestCut = mesh != nullptr ? largestMiddleCut(*mesh, body->box) : Cut::across(1);
    }
    body->problem = std::move(problem);
    return body;
}

CutBody cutBody(const std::shared_ptr<const Body>& body, const Cutting& cutting) {
    CutBody shape{body, cutting, nullptr, nullptr, nullptr, nullptr};
    if (body->grid && (cutting.cut || cutting.focus))
        cutGrid(shape);
    else if (body->solid && !body->grid)
        cutSolid(shape);
    else
        shape.skin = {body, &body->skin};
    if (cutting.simplifies && body->diameter() > 0)
        simplify(shape);
    return shape;
}

} // namespace residua
