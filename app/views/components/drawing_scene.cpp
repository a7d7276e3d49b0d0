#include "app/views/components/drawing_scene.hpp"

#include "app/render/scene/tokens.hpp"
#include "engine/components/cuts/cut.hpp"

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
                              std::shared_ptr<const Drawing> drawing, std::string_view colour) {
    decomposition_ = std::move(decomposition);
    drawing_ = std::move(drawing);
    hovered_.reset();
    colouring_ = drawing_ ? colouringOf(*decomposition_->graph, *drawing_, colour) : AttributeColours();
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
    for (Shapes* shapes : {&discs_, &links_, &cut_, &nodes_})
        shapes->clear();
    if (drawing_) {
        drawGroups();
        drawPatches();
        drawLinks();
        drawCut();
        emphasis_.moment ? drawMoment() : drawNodes();
    }
    discs_.show();
    links_.show(pixelRatio * (drawing_ && drawing_->nodes.size() <= fewNodes && !drawing_->inRows ? 1.3 : 1));
    cut_.show(pixelRatio * (drawing_ && drawing_->nodes.size() <= fewNodes ? 2 : 1));
    nodes_.show();
    drawEmphasis();
}

QMarginsF DrawingScene::margins() const {
    const bool inRows = drawing_ && drawing_->inRows;
    return {inRows ? 8.0 : 30, caption_.isEmpty() ? (inRows ? 4 : 22) : captionHeight + 12,
            !colouring_.title.isEmpty() ? colourBarWidth
            : inRows                    ? 8
                                        : 30,
            inRows ? legendHeight + 2 : 46};
}

bool DrawingScene::paintsFlat() const {
    constexpr std::size_t mostVectors = 10'000; // more would make a file that is slow to open
    return !drawing_ || drawing_->nodes.size() + drawing_->links.size() <= mostVectors;
}

void DrawingScene::paintFlat(QPainter& painter, QSizeF size) const {
    for (const Shapes* shapes : {&discs_, &links_, &lit_, &cut_, &path_, &rings_, &nodes_})
        shapes->paint(painter, ViewTransform(*this, size), size);
}

double DrawingScene::radiusOf(const Drawing::Node& node) const {
    return node.vertex == Drawing::none ? drawing_->groups[node.group].radius : nodeRadius_;
}

bool DrawingScene::isKnown(const Drawing::Node& node) const {
    return !emphasis_.moment || emphasis_.moment->vertices[components().members(componentOf(node))[0]].done;
}

bool DrawingScene::isCut(const Drawing::Link& link) const {
    const auto edge = edgeOf(*drawing_, link);
    return decomposition_->cut && !emphasis_.moment && edge && decomposition_->cut->has(*edge);
}

std::vector<std::pair<Drawing::Link, Digraph::Edge>> DrawingScene::linksAlong(const std::vector<Index>& path) const {
    const auto endsOf = [](const Drawing::Link& link) { return std::pair{link.from, link.to}; };
    std::vector<std::pair<Drawing::Link, Digraph::Edge>> links;
    for (const Digraph::Edge edge : edgesAlong(path))
        for (const Drawing::Link& link : std::ranges::equal_range(
                 drawing_->links, std::pair{drawing_->nodeOf[edge.source], drawing_->nodeOf[edge.target]}, {}, endsOf))
            links.emplace_back(link, edge);
    return links;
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
    const Spot reach = Spot(1, 1) * (drawing_->layered || drawing_->inRows ? 0.8 : 1.26);
    for (const auto part : {+[](const Drawing::Node& node) { return node.at.real(); },
                            +[](const Drawing::Node& node) { return node.at.imag(); }})
        if (!drawing_->nodes.empty()) {
            discs_.include(std::ranges::min(drawing_->nodes, {}, part).at - reach);
            discs_.include(std::ranges::max(drawing_->nodes, {}, part).at + reach);
        }
    for (const Drawing::Node& node : drawing_->nodes)
        if (drawing_->inRows) { // a winding path has its labels on either side
            discs_.include(node.at + (node.room > 0 ? node.room - 0.5 : 2.4));
            discs_.include(node.at - (node.room > 0 ? 0 : Spot(2.4, 1.6)));
            discs_.include(node.at + Spot(0, node.room > 0 ? 0 : 1.1));
        }
    // A handful of vertices would otherwise be blown up to fill the view.
    discs_.include(middle - Spot(4.5, 3));
    discs_.include(middle + Spot(4.5, 3));
}

void DrawingScene::drawPatches() {
    // At the file's own coordinates a component has no disc, but a patch behind each of its vertices.
    for (const Drawing::Group& group : drawing_->groups) {
        const auto nodes = std::span(drawing_->nodes).subspan(group.firstNode, group.nodes);
        if (drawing_->layered || drawing_->inRows || group.nodes == 1 || !isKnown(nodes.front()))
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
    const int pieces = link.bend == 0 ? 1 : drawing_->nodes.size() > fewNodes && !drawing_->inRows ? 4 : 16;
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
    const double opacityBetween = std::clamp(150 / std::max(between, 1.0), 0.025, 0.55);
    // Where many overlap they add up to this, which must stay behind the vertices. Light on dark stands out more.
    const QColor grey = blend(theme_.canvas, theme_.muted, drawing_->links.size() < 150 ? 1 : theme_.dark ? 0.42 : 0.7);
    for (const bool inside : {false, true})
        for (const Drawing::Link& link : drawing_->links) {
            const Drawing::Node &from = drawing_->nodes[link.from], &to = drawing_->nodes[link.to];
            if ((from.group == to.group) != inside || isCut(link))
                continue;
            if (const std::size_t k = &link - drawing_->links.data();
                k < colouring_.ofLinks.size() && colouring_.ofLinks[k].isValid()) {
                QColor own = colouring_.ofLinks[k];
                own.setAlphaF(static_cast<float>(std::max(opacity, 0.3)));
                addArrow(link, own, links_, 0.32);
                continue;
            }
            const bool isColoured = inside && isKnown(from) && !drawing_->inRows && colouring_.title.isEmpty();
            QColor colour =
                isColoured ? blend(theme_.canvas, QColor(components().colours[componentOf(from)]), 0.5 + opacity / 2)
                           : grey;
            const double faded = emphasis_.moment && (isKnown(from) || isKnown(to)) ? 0.35 : 1;
            colour.setAlphaF(static_cast<float>(faded * (drawing_->inRows ? 0.5 * opacity
                                                         : inside         ? opacity
                                                                          : opacityBetween)));
            addArrow(link, colour, links_, few && !inside ? 0.46 : 0.32);
        }
}

void DrawingScene::drawCut() {
    const auto count = static_cast<double>(
        std::ranges::count_if(drawing_->links, [&](const Drawing::Link& link) { return isCut(link); }));
    QColor red = theme_.bad;
    red.setAlphaF(static_cast<float>(std::clamp(60 / std::max(count, 1.0), 0.06, 1.0)));
    for (const Drawing::Link& link : drawing_->links)
        if (isCut(link))
            addArrow(link, red, cut_, 0.55);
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
        QColor colour(alone && source != sink ? theme_.muted : QColor(components().colours[c]));
        if (!colouring_.ofNodes.empty())
            colour = colouring_.ofNodes[&node - drawing_->nodes.data()];
        if (!colour.isValid())
            colour = theme_.faint;
        if (alone && source != sink) {
            addMark(node.at, source, colour);
            continue;
        }
        nodes_.addRegular(node.at, radiusOf(node), node.vertex == Drawing::none ? 48 : corners, colour);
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
        if (components().sizeOf(group.component) > 1 && components().count() > 1 && !emphasis_.moment &&
            !drawing_->inRows) {
            const double reach = group.radius + nodeRadius_ * (group.nodes == 1 ? 1.2 : 0.6);
            if (components().isSource(group.component))
                found.push_back({group.centre - reach, true});
            if (components().isSink(group.component))
                found.push_back({group.centre + reach, false});
        }
    return found;
}

/// Those of the cut stay red.
void DrawingScene::drawEdgesOf(Index node) {
    const auto isLit = [&](const Drawing::Link& link) {
        return (link.from == node || link.to == node) && !isCut(link);
    };
    const auto count = static_cast<double>(std::ranges::count_if(drawing_->links, isLit));
    for (const Drawing::Link& link : drawing_->links)
        if (isLit(link)) {
            QColor colour = link.from == node ? theme_.text : theme_.warning;
            colour.setAlphaF(static_cast<float>(std::clamp(60 / count, 0.35, 1.0)));
            addArrow(link, colour, lit_, 0.46);
        }
}

void DrawingScene::drawEmphasis() {
    lit_.clear();
    pathValues_.reset();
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
    std::vector<Digraph::Edge> traced;
    const auto trace = [&](const std::vector<Index>& path, const QColor& colour) {
        for (const auto& [link, edge] : linksAlong(path)) {
            addArrow(link, isCut(link) ? theme_.bad : colour, path_, 2 * nodeRadius_);
            traced.push_back(edge);
        }
    };
    if (drawing_) {
        trace(emphasis_.trip.there, theme_.text);
        trace(emphasis_.trip.back, decomposition_->cut ? theme_.text : theme_.bad);
        pathValues_.emplace(*decomposition_->graph, traced);
        if (emphasis_.vertex && traced.empty() && !emphasis_.moment)
            drawEdgesOf(drawing_->nodeOf[*emphasis_.vertex]);
        if (emphasis_.moment)
            for (const Index vertex : emphasis_.moment->active)
                ring(vertex, theme_.text, 0.06);
        if (emphasis_.vertex)
            ring(*emphasis_.vertex, theme_.accent, 0.12);
    }
    lit_.show(1.6 * pixelRatio_);
    path_.show((emphasis_.isRun ? 2 : 3) * pixelRatio_);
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
