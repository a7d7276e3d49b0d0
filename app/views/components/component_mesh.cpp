#include "app/views/components/component_mesh.hpp"

#include "app/render/scene/shapes.hpp"
#include "app/views/components/choices.hpp"

#include <set>

namespace residua {
namespace {

/// The outlines of the stretches of one colour. Lines have none.
Surface bordersOf(const Surface& skin, std::span<const QRgb> colours) {
    Surface borders;
    if (skin.isLines() || skin.isDots())
        return borders;
    for (const QRgb colour : std::set(colours.begin(), colours.end())) {
        const Surface outline = creasesOf(partOf(skin, [&](Index piece) { return colours[piece] == colour; }));
        for (Index line = 0; line < outline.size(); ++line) {
            for (const Index point : outline[line]) {
                borders.members.push_back(static_cast<Index>(borders.points.size()));
                borders.points.push_back(outline.points[point]);
                borders.corners.push_back(outline.corners[point]);
            }
            borders.start.push_back(static_cast<Index>(borders.members.size()));
            borders.cells.push_back(outline.cells[line]);
        }
    }
    return borders;
}

} // namespace

void ComponentMesh::setFieldGeometry(const std::shared_ptr<const FieldGeometry>& geometry) {
    FieldPicture bare;
    bare.shape.geometry = geometry;
    scene_->show(std::make_shared<const FieldPicture>(std::move(bare)));
    if (!geometry) {
        painted_.setSurface(nullptr);
        return;
    }
    scene_->lookAtBody();
    painted_.setSurface({geometry, &geometry->skin});
    painted_.paintPlain(lightTheme().neutral);
    painted_.setLit(!scene_->isFlat());
}

std::vector<QRgb> componentColours(const Surface& skin, const Study& study, std::optional<Index> selected,
                                   const Theme& theme, QColor single) {
    const Components& components = *study.decomposition->components;
    std::vector<QRgb> votes;
    const auto vote = [&](Index node) {
        if (const std::optional<Index> vertex = vertexAtNode(study, node, selected)) {
            const Index c = components.of[*vertex];
            const bool pale = selected && components.of[*selected] != c;
            const QColor own = components.sizeOf(c) == 1 ? single : QColor(components.colours[c]);
            votes.push_back(blend(theme.neutral, own, pale ? 0.35 : 1).rgb());
        }
    };
    std::vector<QRgb> colours(skin.size(), theme.neutral.rgb());
    for (Index piece = 0; piece < skin.size(); ++piece) {
        votes.clear();
        // A fixed node is no vertex, and a solid's whole skin may be fixed: a cell's free nodes give its colour.
        if (const Mesh* mesh = study.problem->mesh.get())
            std::ranges::for_each(mesh->cells[skin.cells[piece]], vote);
        else
            std::ranges::for_each(skin[piece], vote, [&](Index point) { return skin.corners[point].nearestNode(); });
        if (!votes.empty())
            colours[piece] =
                std::ranges::max(votes, {}, [&](QRgb colour) { return std::ranges::count(votes, colour); });
    }
    return colours;
}

void ComponentMesh::print(const Study& study, std::optional<Index> selected, const Theme& theme) {
    const std::vector<QRgb> colours = componentColours(*skin(), study, selected, theme, theme.neutral);
    painted_.paintPieces(colours);
    FieldPicture outlined = scene_->shown();
    outlined.skinContours = std::make_shared<const Surface>(bordersOf(*skin(), colours));
    scene_->show(std::make_shared<const FieldPicture>(std::move(outlined)));
}

std::optional<Index> ComponentMesh::nodeAt(QPoint at) const {
    const auto pick = painted_.pick(at);
    return pick ? std::optional(pick->nearestNode) : std::nullopt;
}

} // namespace residua
