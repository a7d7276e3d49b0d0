// The text over a drawing: as many names as there is room for, and the labels along a path.

#include "app/views/components/drawing_scene.hpp"

#include "app/ui/wording.hpp"
#include "app/views/components/label_placer.hpp"
#include "engine/report/component_text.hpp"

#include <QPainter>

namespace residua {

void DrawingScene::paintOverlay(QPainter& painter, QSizeF size, const Theme& theme) const {
    if (!drawing_)
        return;
    paintNames(painter, size, theme);
    paintLegend(painter, size, theme);
    if (!colouring_.title.isEmpty())
        paintColourKey(painter, size, theme);
    if (caption_.isEmpty())
        return;
    painter.fillRect(QRectF(0, 0, size.width(), captionHeight), theme.canvas);
    painter.setFont(themeFont(12));
    painter.setPen(theme.text);
    painter.drawText(QRectF(8, 4, size.width() - 16, captionHeight), Qt::TextWordWrap | Qt::TextDontClip, caption_);
}

std::string DrawingScene::nameOf(Index node) const {
    const Graph& graph = *decomposition_->graph;
    const ShortNames names(graph, drawing_->prefix);
    const Index vertex = drawing_->nodes[node].vertex, component = componentOf(drawing_->nodes[node]);
    if (emphasis_.isRun && node == drawing_->nodeOf[emphasis_.trip.there.back()]) {
        const Index entry = emphasis_.trip.there.back();
        return names(entry) + ": " + trapTitle(components(), {entry, 0, graph.adjacency.successors(entry).empty()});
    }
    if (vertex == Drawing::none)
        return names(components().members(component)[0]) + " +" + std::to_string(components().sizeOf(component) - 1);
    return names(vertex) + (emphasis_.isRun && vertex == graph.initial ? ": initial state" : "");
}

/// Where a node's name goes best: into its room, away from the link of a winding path, or out of its group.
QPointF DrawingScene::wayOfName(Index index) const {
    const Drawing::Node& node = drawing_->nodes[index];
    if (node.room > 0)
        return {1, 0};
    if (drawing_->inRows) {
        const auto next = std::ranges::equal_range(drawing_->links, index, {}, &Drawing::Link::from);
        return {0, !next.empty() && drawing_->nodes[next.front().to].at.imag() < node.at.imag() ? -1.0 : 1.0};
    }
    constexpr std::size_t crowd = 60; // of groups, from which on a column's marks are too close for names between them
    if (drawing_->layered && drawing_->groups[node.group].nodes == 1 && drawing_->groups.size() > crowd)
        return {-1, 0};
    const Spot outward = node.at - drawing_->groups[node.group].centre;
    return drawing_->layered ? QPointF(outward.real() / 3, -outward.imag()) : QPointF();
}

/// Folded components first, and then by their number of links.
std::vector<Index> DrawingScene::nodesInView(const ViewTransform& transform, QSizeF size) const {
    std::vector<Index> visible, degree(drawing_->nodes.size());
    for (Index node = 0; node < std::ssize(drawing_->nodes); ++node)
        if (QRectF({}, size).contains(transform.pixelOf(drawing_->nodes[node].at)))
            visible.push_back(node);
    for (const Drawing::Link& link : drawing_->links) {
        ++degree[link.from];
        ++degree[link.to];
    }
    std::ranges::stable_sort(visible, std::greater{},
                             [&](Index node) { return std::pair(radiusOf(drawing_->nodes[node]), degree[node]); });
    return visible;
}

/// Those that are named first, and even over other marks: the selection's neighbours, sources and
/// sinks, and in a crowd the hubs. Only a few of each kind are.
std::vector<Index> DrawingScene::nodesOfInterest(const std::vector<Index>& visible) const {
    constexpr std::size_t mostOfAKind = 40, mostEnds = 16, lettersOfHubs = 48;
    std::vector<Index> neighbours, ends, all;
    const Index selected = emphasis_.vertex ? drawing_->nodeOf[*emphasis_.vertex] : Drawing::none;
    for (const Drawing::Link& link : drawing_->links)
        if (link.from == selected || link.to == selected)
            neighbours.push_back(link.from == selected ? link.to : link.from);
    for (const Index node : visible)
        if (const Index c = componentOf(drawing_->nodes[node]);
            drawing_->groups[drawing_->nodes[node].group].nodes == 1 &&
            components().isSource(c) != components().isSink(c))
            ends.push_back(node);
    for (const std::vector<Index>* kind : {&neighbours, &ends})
        if (kind->size() <= (kind == &ends ? mostEnds : mostOfAKind))
            all.insert(all.end(), kind->begin(), kind->end());
    if (decomposition_->graph->names.empty() || visible.size() <= 2 * mostOfAKind || all.size() >= mostEnds)
        return all;
    for (std::size_t k = 0, letters = 0; k < visible.size() && letters < lettersOfHubs; ++k)
        letters += nameOf(all.emplace_back(visible[k])).size();
    return all;
}

void DrawingScene::paintPathLabels(LabelPlacer& placer, const ViewTransform& transform, const Theme& theme) const {
    for (const std::vector<Index>* path : {&emphasis_.trip.there, &emphasis_.trip.back})
        for (const auto& [link, edge] : linksAlong(*path)) {
            const QPointF at = transform.pixelOf(drawing_->pointOn(link, 0.5));
            const Spot way = drawing_->nodes[link.to].at - drawing_->nodes[link.from].at;
            if (std::abs(way) * transform.scale > 24)
                placer.place({toQt(pathValues_->label(edge)), themeFont(12, QFont::Medium), theme.series(0), at, 3,
                              std::abs(way.real()) > std::abs(way.imag()) ? QPointF(0, -1) : QPointF(1, 0), true});
        }
}

void DrawingScene::paintNames(QPainter& painter, QSizeF size, const Theme& theme) const {
    // Past these the search for room is slow, and mere numbers are noise.
    constexpr std::size_t mostTried = 1200, mostNumbers = 260, mostOfAPath = 60, mostOfACut = 24;
    const ViewTransform transform(*this, size);
    LabelPlacer placer(painter,
                       QRectF({}, size).adjusted(2, caption_.isEmpty() ? 2 : captionHeight,
                                                 colouring_.title.isEmpty() ? -2 : -colourBarWidth, 2 - legendHeight),
                       theme);
    const std::vector<Index> visible = nodesInView(transform, size);
    for (const Index node : visible)
        placer.keepClear(transform.pixelOf(drawing_->nodes[node].at),
                         radiusOf(drawing_->nodes[node]) * transform.scale);
    for (const Badge& badge : badges())
        placer.keepClear(transform.pixelOf(badge.at), nodeRadius_ * transform.scale);

    const int pixels = transform.scale > 45                       ? 13
                       : transform.scale > 24                     ? 12
                       : drawing_->inRows && transform.scale < 17 ? 10
                                                                  : 11;
    const QFont plain = themeFont(pixels), bold = themeFont(pixels, QFont::DemiBold);
    std::vector<bool> named(drawing_->nodes.size());
    const auto name = [&](Index index, const QFont& font, bool coversMarks) {
        if (index == Drawing::none || named[index])
            return;
        const Drawing::Node& node = drawing_->nodes[index];
        named[index] = placer.place({toQt(nameOf(index)), font, theme.text, transform.pixelOf(node.at),
                                     radiusOf(node) * transform.scale, wayOfName(index), coversMarks});
    };
    for (const std::optional<Index>& vertex : {emphasis_.vertex, hovered_})
        if (vertex)
            name(drawing_->nodeOf[*vertex], bold, true);
    if (emphasis_.isRun)
        for (const Index end : {emphasis_.trip.there.front(), emphasis_.trip.there.back()})
            name(drawing_->nodeOf[end], bold, true);
    paintPathLabels(placer, transform, theme);
    for (const std::vector<Index>* path : {&emphasis_.trip.there, &emphasis_.trip.back})
        for (std::size_t k = 0; k < path->size() && path->size() <= mostOfAPath; ++k)
            name(drawing_->nodeOf[(*path)[k]], emphasis_.isRun ? plain : bold, true);
    std::vector<Index> ofCut;
    for (const Drawing::Link& link : drawing_->links)
        if (isCut(link))
            ofCut.insert(ofCut.end(), {link.from, link.to});
    for (std::size_t k = 0; k < ofCut.size() && ofCut.size() <= mostOfACut; ++k)
        name(ofCut[k], emphasis_.trip.there.empty() ? bold : plain, true);
    for (const Index node : nodesOfInterest(visible))
        name(node, plain, true);
    for (const Drawing::Group& group : drawing_->groups)
        if (visible.size() > mostNumbers && drawing_->layered && group.nodes > 1 && group.radius * transform.scale > 30)
            placer.place({countText(group.nodes) + " vertices",
                          themeFont(12, QFont::Medium),
                          theme.muted,
                          transform.pixelOf(group.centre),
                          group.radius * transform.scale + 2,
                          {0, -1}});
    if (!decomposition_->graph->names.empty() || visible.size() <= mostNumbers)
        for (std::size_t k = 0; k < std::min(visible.size(), mostTried); ++k)
            name(visible[k], plain, false);
}

} // namespace residua
