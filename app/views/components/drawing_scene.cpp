#include "app/views/components/drawing_scene.hpp"

#include "app/render/scene/tokens.hpp"

#include <numbers>

namespace residua {
namespace {

constexpr double pi = std::numbers::pi;
/// Up to so many nodes, a drawing is read vertex by vertex; past it, as a whole.
constexpr std::size_t fewNodes = 200;

/// Dark enough to part a component from its neighbours in greyscale.
QColor rimOf(const QColor& colour, const Theme& theme) {
    return blend(theme.canvas, colour, theme.dark ? 0.55 : 0.85);
}

} // namespace

void DrawingScene::setDrawing(std::shared_ptr<const Decomposition> decomposition,
                              std::shared_ptr<const Drawing> drawing) {
    decomposition_ = std::move(decomposition);
    drawing_ = std::move(drawing);
    hovered_.reset();
    if (!drawing_)
        emphasis_ = {};
    nodeRadius_ = drawing_ && drawing_->nodes.size() > fewNodes ? 0.33 : 0.26;
    restyle(theme_, pixelRatio_);
}

void DrawingScene::setEmphasis(Emphasis emphasis) {
    const bool recolours = emphasis.moment || emphasis_.moment;
    emphasis_ = std::move(emphasis);
    if (recolours)
        restyle(theme_, pixelRatio_);
    else
        drawEmphasis();
}

void DrawingScene::restyle(const Theme& theme, double pixelRatio) {
    Scene::restyle(theme, pixelRatio);
    theme_ = theme;
    pixelRatio_ = pixelRatio;
    for (Shapes* shapes : {&discs_, &links_, &nodes_})
        shapes->clear();
    if (drawing_) {
        drawGroups();
        drawPatches();
        drawLinks();
        emphasis_.moment ? drawMoment() : drawNodes();
    }
    discs_.show();
    links_.show(pixelRatio * (drawing_ && drawing_->nodes.size() <= fewNodes ? 1.3 : 1));
    nodes_.show();
    drawEmphasis();
}

bool DrawingScene::paintsFlat() const {
    constexpr std::size_t mostVectors = 10'000; // more would make a file that is slow to open
    return !drawing_ || drawing_->nodes.size() + drawing_->links.size() <= mostVectors;
}

void DrawingScene::paintFlat(QPainter& painter, QSizeF size) const {
    for (const Shapes* shapes : {&discs_, &links_, &path_, &rings_, &nodes_})
        shapes->paint(painter, ViewTransform(*this, size), size);
}

double DrawingScene::radiusOf(const Drawing::Node& node) const {
    return node.vertex == Drawing::none ? drawing_->groups[node.group].radius : nodeRadius_;
}

bool DrawingScene::isKnown(const Drawing::Node& node) const {
    return !emphasis_.moment || emphasis_.moment->vertices[components().members(componentOf(node))[0]].done;
}

void DrawingScene::drawGroups() {
    Spot middle;
    for (const Drawing::Group& group : drawing_->groups) {
        middle += group.centre / static_cast<double>(drawing_->groups.size());
        if (group.nodes == 1 || !drawing_->layered)
            continue;
        const QColor colour(components().colours[group.component]);
        const bool known = isKnown(drawing_->nodes[group.firstNode]);
        const int corners = group.nodes > 20 ? 128 : 56;
        discs_.addRegular(group.centre, group.radius + 0.05, corners, known ? rimOf(colour, theme_) : theme_.canvas);
        discs_.addRegular(group.centre, group.radius, corners, blend(theme_.canvas, colour, known ? 0.13 : 0));
    }
    // Room for the patches and rings that come and go, so that the framing is the same at every step.
    const Spot reach = Spot(1, 1) * (drawing_->layered ? 0.8 : 1.26);
    for (const auto part : {+[](const Drawing::Node& node) { return node.at.real(); },
                            +[](const Drawing::Node& node) { return node.at.imag(); }})
        if (!drawing_->nodes.empty()) {
            discs_.include(std::ranges::min(drawing_->nodes, {}, part).at - reach);
            discs_.include(std::ranges::max(drawing_->nodes, {}, part).at + reach);
        }
    // A handful of vertices would otherwise be blown up to fill the view.
    discs_.include(middle - Spot(4.5, 3));
    discs_.include(middle + Spot(4.5, 3));
}

void DrawingScene::drawPatches() {
    // At the file's own coordinates a component has no disc, but a patch behind each of its vertices.
    for (const Drawing::Group& group : drawing_->groups) {
        const auto nodes = std::span(drawing_->nodes).subspan(group.firstNode, group.nodes);
        if (drawing_->layered || group.nodes == 1 || !isKnown(nodes.front()))
            continue;
        const QColor colour(components().colours[group.component]);
        for (const auto& [radius, fill] :
             {std::pair{1.26, rimOf(colour, theme_)}, {1.17, blend(theme_.canvas, colour, 0.22)}})
            for (const Drawing::Node& node : nodes)
                discs_.addRegular(node.at, radius, 20, fill);
    }
    if (!emphasis_.moment)
        return;
    const std::map<Index, Token> patches = patchesOf(*emphasis_.moment, theme_);
    for (const Drawing::Node& node : drawing_->nodes) {
        if (node.vertex == Drawing::none || emphasis_.moment->vertices[node.vertex].group < 0)
            continue;
        const Token& patch = patches.at(emphasis_.moment->vertices[node.vertex].group);
        discs_.addRegular(node.at, 0.66 * patch.size, patch.corners, patch.colour, patch.angle);
    }
}

void DrawingScene::addArrow(const Drawing::Link& link, const QColor& colour, Shapes& lines, double headLength) {
    const Drawing::Node &from = drawing_->nodes[link.from], &to = drawing_->nodes[link.to];
    std::vector<Spot> points;
    if (link.from == link.to) {
        for (int k = 0; k <= 16; ++k)
            points.push_back(to.at + nodeRadius_ * (Spot(0, 1.2) + std::polar(0.8, 2 * pi * k / 16)));
        lines.addLine(points, colour);
        return;
    }
    const double length = std::abs(to.at - from.at), tip = 1 - 1.1 * radiusOf(to) / length;
    if (!(tip > 0))
        return;
    const double neck = std::max(0.0, tip - headLength / length);
    const int pieces = link.bend == 0 ? 1 : drawing_->nodes.size() > fewNodes ? 4 : 16;
    for (int k = 0; k <= pieces; ++k)
        points.push_back(drawing_->pointOn(link, neck * k / pieces));
    lines.addLine(points, colour);
    const Spot head = drawing_->pointOn(link, tip), side = (head - points.back()) * Spot(0, 0.36);
    lines.addPolygon(std::array{head, points.back() + side, points.back() - side}, colour);
}

/// The more links there are, the fainter each is, so that a dense graph shows where they gather. Those within a
/// component lie on top, and are paler than its vertices.
void DrawingScene::drawLinks() {
    const bool few = drawing_->nodes.size() <= fewNodes;
    const double crowd =
        static_cast<double>(drawing_->links.size()) / std::sqrt(static_cast<double>(drawing_->nodes.size()));
    const double opacity = std::clamp(24 / std::max(crowd, 1.0), 0.04, 1.0);
    const double between = static_cast<double>(std::ranges::count_if(drawing_->links, [&](const Drawing::Link& link) {
        return drawing_->nodes[link.from].group != drawing_->nodes[link.to].group;
    }));
    const double opacityBetween = std::clamp(220 / std::max(between, 1.0), 0.025, 0.55);
    for (const bool inside : {false, true})
        for (const Drawing::Link& link : drawing_->links) {
            const Drawing::Node &from = drawing_->nodes[link.from], &to = drawing_->nodes[link.to];
            if ((from.group == to.group) != inside)
                continue;
            QColor colour =
                inside && isKnown(from)
                    ? blend(theme_.canvas, QColor(components().colours[componentOf(from)]), 0.5 + opacity / 2)
                    : theme_.muted;
            const double faded = emphasis_.moment && (isKnown(from) || isKnown(to)) ? 0.35 : 1;
            colour.setAlphaF(static_cast<float>(faded * (inside ? opacity : opacityBetween)));
            addArrow(link, colour, links_, few && !inside ? 0.46 : 0.32);
        }
}

/// A source is a triangle and a sink a square: the vertex itself if it is alone, else a badge on its component.
void DrawingScene::drawNodes() {
    const int corners = drawing_->nodes.size() > fewNodes ? 14 : 28;
    const auto addMark = [&](Spot at, bool source, const QColor& colour) {
        nodes_.addRegular(at, nodeRadius_ * (source ? 1.4 : 1.3), source ? 3 : 4, colour, source ? 0 : pi / 4);
    };
    for (const Drawing::Node& node : drawing_->nodes) {
        const Index c = componentOf(node);
        const bool source = components().isSource(c), sink = components().isSink(c),
                   alone = components().sizeOf(c) == 1;
        if (alone && source != sink) {
            addMark(node.at, source, theme_.muted);
            continue;
        }
        nodes_.addRegular(node.at, radiusOf(node), node.vertex == Drawing::none ? 48 : corners,
                          QColor(components().colours[c]));
        if (alone && source)
            nodes_.addRegular(node.at, 0.6 * nodeRadius_, corners, theme_.canvas);
    }
    for (const Badge& badge : badges())
        addMark(badge.at, badge.source, theme_.muted);
}

/// In place of the nodes as they are in the end.
void DrawingScene::drawMoment() {
    for (const Drawing::Node& node : drawing_->nodes) {
        const bool isOpen = node.vertex != Drawing::none && !isKnown(node);
        Token token = tokenOf(isOpen ? emphasis_.moment->vertices[node.vertex] : Moment::Vertex{}, theme_);
        if (isKnown(node))
            token.colour = blend(theme_.canvas, QColor(components().colours[componentOf(node)]), 0.4);
        nodes_.addRegular(node.at, token.size * radiusOf(node), token.corners, token.colour, token.angle);
    }
}

std::vector<DrawingScene::Badge> DrawingScene::badges() const {
    std::vector<Badge> found;
    for (const Drawing::Group& group : drawing_->groups)
        if (components().sizeOf(group.component) > 1 && components().count() > 1 && !emphasis_.moment) {
            const double reach = group.radius + nodeRadius_ * (group.nodes == 1 ? 1.2 : 0.6);
            if (components().isSource(group.component))
                found.push_back({group.centre - reach, true});
            if (components().isSink(group.component))
                found.push_back({group.centre + reach, false});
        }
    return found;
}

void DrawingScene::drawEmphasis() {
    path_.clear();
    rings_.clear();
    const double gap = emphasis_.moment ? 0.6 * nodeRadius_ : 0.1; // clear of a triangle's corners
    const auto ring = [&](Index vertex, const QColor& colour, double width) {
        if (const Index node = drawing_->nodeOf[vertex]; node != Drawing::none) {
            const Drawing::Node& ringed = drawing_->nodes[node];
            rings_.addRegular(ringed.at, radiusOf(ringed) + gap + width, 28, colour);
            rings_.addRegular(ringed.at, radiusOf(ringed) + gap, 28, theme_.canvas);
        }
    };
    const auto trace = [&](const std::vector<Index>& path, const QColor& colour) {
        for (std::size_t k = 0; k + 1 < path.size(); ++k) {
            const std::pair ends{drawing_->nodeOf[path[k]], drawing_->nodeOf[path[k + 1]]};
            const auto endsOf = [](const Drawing::Link& link) { return std::pair{link.from, link.to}; };
            for (const Drawing::Link& link : std::ranges::equal_range(drawing_->links, ends, {}, endsOf))
                addArrow(link, colour, path_, 2 * nodeRadius_);
        }
    };
    if (drawing_) {
        trace(emphasis_.trip.there, theme_.text);
        trace(emphasis_.trip.back, theme_.bad);
        if (emphasis_.moment)
            for (const Index vertex : emphasis_.moment->active)
                ring(vertex, theme_.text, 0.06);
        if (emphasis_.vertex)
            ring(*emphasis_.vertex, theme_.accent, 0.12);
    }
    path_.show(3 * pixelRatio_);
    rings_.show();
}

std::optional<Index> DrawingScene::vertexAt(QPointF pixel, QSizeF size) const {
    if (!drawing_ || drawing_->nodes.empty())
        return std::nullopt;
    const ViewTransform transform(*this, size);
    const Spot spot = transform.spotAt(pixel);
    const auto distance = [&](const Drawing::Node& node) { return std::abs(node.at - spot) - radiusOf(node); };
    const Drawing::Node& nearest = *std::ranges::min_element(drawing_->nodes, {}, distance);
    const Drawing::Group& group = drawing_->groups[nearest.group];
    if (distance(nearest) * transform.scale > 6 && std::abs(group.centre - spot) > group.radius)
        return std::nullopt;
    return nearest.vertex == Drawing::none ? components().members(group.component)[0] : nearest.vertex;
}

} // namespace residua
