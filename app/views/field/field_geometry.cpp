#include "app/views/field/field_geometry.hpp"

#include "app/views/field/first_cut.hpp"
#include "engine/mesh/point_cloud.hpp"

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

std::shared_ptr<const Surface> shared(Surface surface) {
    return std::make_shared<const Surface>(std::move(surface));
}

/// Room for unknowns that have no place, row by row.
GridShape squareFor(Index unknowns) {
    const Index side = std::max(2, static_cast<Index>(std::ceil(std::sqrt(unknowns))));
    return {side, std::max(2, (unknowns + side - 1) / side), 1};
}

void cutGrid(CutGeometry& shape) {
    const FieldGeometry& geometry = *shape.geometry;
    const CutOptions& cutting = shape.cutting;
    const GridSampling sampling{*geometry.grid, geometry.detail, cutting.focus};
    if (cutting.cut && cutting.slices)
        shape.section = shared(sectionOf(sampling, *cutting.cut));
    else
        shape.skin = shared(facesOf(sampling, cutting.cut ? &*cutting.cut : nullptr));
}

/// A slice of dots is the layer that lies nearest to the plane.
void cutDots(CutGeometry& shape) {
    const FieldGeometry& geometry = *shape.geometry;
    const Cut& cut = *shape.cutting.cut;
    if (!shape.cutting.slices) {
        shape.skin = shared(clip(geometry.skin, cut, geometry.box));
        return;
    }
    const double plane = geometry.box.low[cut.axis] + cut.share * geometry.box.extent(cut.axis);
    shape.skin = shared(partOf(geometry.skin, [&](Index dot) {
        return std::abs(geometry.skin.points[geometry.skin[dot][0]][cut.axis] - plane) <= 0.7 * geometry.spacing;
    }));
}

void cutSolid(CutGeometry& shape) {
    const FieldGeometry& geometry = *shape.geometry;
    const std::optional<Cut>& cut = shape.cutting.cut;
    if (cut)
        shape.section = shared(sectionOf(*geometry.mesh, *cut, geometry.box));
    if (cut && shape.cutting.slices) {
        shape.removed = {shape.geometry, &geometry.skin};
        return;
    }
    const NodeMap& map = geometry.problem->dofs.fields[shape.cutting.field].nodes;
    const auto isHeld = [&](Index piece) {
        if (shape.cutting.showsHeldPart)
            return false;
        return std::ranges::all_of(geometry.skin[piece], [&](Index point) {
            const std::size_t first = static_cast<std::size_t>(geometry.skin.corners[point].from) * map.components;
            for (std::size_t k = first; k < first + map.components; ++k)
                if (map.unknownOf[k] != NodeMap::noUnknown ||
                    (shape.cutting.showsHeldValues && map.fixedValues[k] != 0))
                    return false;
            return true;
        });
    };
    const auto kept = [&](Surface part) { return shared(cut ? clip(part, *cut, geometry.box) : std::move(part)); };
    shape.held = kept(partOf(geometry.skin, isHeld));
    shape.skin = kept(partOf(geometry.skin, std::not_fn(isHeld)));
    if (cut)
        shape.removed = shared(clip(geometry.skin, {cut->axis, cut->share, !cut->keepsLower}, geometry.box));
}

void simplify(CutGeometry& shape) {
    const FieldGeometry& geometry = *shape.geometry;
    const std::optional<Index> node = shape.cutting.focus;
    const double grain = geometry.diameter() / geometry.detail;
    for (std::shared_ptr<const Surface>* surface : {&shape.skin, &shape.section, &shape.held, &shape.removed})
        if (*surface)
            *surface =
                shared(simplified(**surface, grain, node ? std::optional(geometry.positionOf(*node)) : std::nullopt,
                                  geometry.diameter() / 25));
}

} // namespace

double FieldGeometry::diameter() const {
    return std::hypot(box.extent(0), box.extent(1), box.extent(2));
}

std::shared_ptr<const FieldGeometry> makeFieldGeometry(std::shared_ptr<const Problem> problem, Index detail,
                                                       std::optional<std::size_t> field) {
    auto geometry = std::make_shared<FieldGeometry>();
    geometry->detail = detail;
    geometry->mesh = field ? meshOfField(*problem, *field) : problem->mesh;
    // All fields have the bounds, the outline and the cut of the problem's mesh, so that the view stays still.
    const Mesh* mesh = problem->mesh.get();
    if (mesh == nullptr)
        geometry->grid = problem->input->grid ? *problem->input->grid : squareFor(problem->system->matrix->rows);
    geometry->skin = mesh != nullptr ? skinOf(*geometry->mesh) : facesOf({*geometry->grid, detail}, nullptr);
    geometry->box = boxOf(mesh != nullptr ? mesh->points : geometry->skin.points);
    for (int axis = 0; axis < 3; ++axis)
        if (geometry->box.extent(axis) <= 1e-9 * geometry->diameter())
            geometry->flatAcross = axis;
    const bool hasCells = problem->dofs.places != DofMap::Places::coordinates;
    geometry->solid = mesh == nullptr ? geometry->grid->nz > 1 : hasCells ? mesh->dim == 3 : !geometry->flatAcross;
    if (geometry->solid) {
        geometry->flatAcross.reset();
        geometry->bestCut =
            mesh != nullptr && hasCells ? firstCutOf(*mesh, geometry->skin, geometry->box) : Cut::across(1);
    }
    if (geometry->skin.isDots()) {
        geometry->spacing = fem::spacingOf(geometry->skin.points);
        if (mesh != nullptr && mesh->dim > 1)
            geometry->creases = shared(creasesOf(skinOf(*mesh)));
    } else if (geometry->solid) {
        geometry->creases = shared(creasesOf(geometry->skin));
    }
    geometry->problem = std::move(problem);
    return geometry;
}

std::shared_ptr<const FieldGeometry> geometryOfField(std::shared_ptr<const FieldGeometry> known,
                                                     const std::shared_ptr<const Problem>& problem, std::size_t field,
                                                     Index detail) {
    if (known && known->problem == problem && known->mesh == meshOfField(*problem, field))
        return known;
    return makeFieldGeometry(problem, detail, field);
}

CutGeometry cutGeometry(const std::shared_ptr<const FieldGeometry>& geometry, const CutOptions& cutting) {
    CutGeometry shape{geometry, cutting, nullptr, nullptr, nullptr, nullptr};
    if (geometry->grid && (cutting.cut || cutting.focus))
        cutGrid(shape);
    else if (geometry->skin.isDots() && cutting.cut)
        cutDots(shape);
    else if (geometry->solid && !geometry->grid && !geometry->skin.isDots())
        cutSolid(shape);
    else
        shape.skin = {geometry, &geometry->skin};
    if (cutting.simplifies && geometry->diameter() > 0)
        simplify(shape);
    return shape;
}

} // namespace residua
