#include "app/views/components/matrix_scene.hpp"

#include "app/ui/wording.hpp"
#include "app/views/components/bow_tie.hpp"
#include "app/views/components/label_placer.hpp"
#include "engine/components/cuts/cut.hpp"

#include <QPainter>
#include <QPainterPath>

#include <fmt/format.h>

#include <set>
#include <utility>

namespace residua {
namespace {

bool showsEntries(const DensityImage& image) {
    return image.side == image.window.span;
}

ColourScale scaleOf(const DensityImage& image) {
    return {ColourMap::viridis, true, 0, std::max(1.0, std::ceil(std::log10(std::ranges::max(image.counts) + 0.0)))};
}

} // namespace

void MatrixScene::setDecomposition(std::shared_ptr<const Decomposition> decomposition) {
    const bool empty = !decomposition || decomposition->graph->adjacency.vertices() == 0;
    decomposition_ = empty ? nullptr : std::move(decomposition);
    whole_ = detail_ = nullptr;
    selected_.reset();
    names_ = decomposition_ ? std::optional<ShortNames>(*decomposition_->graph) : std::nullopt;
    blocks_.clear();
    if (decomposition_)
        drawBlocks();
    restyle(theme_, pixelRatio_);
}

void MatrixScene::setImage(std::shared_ptr<const DensityImage> image) {
    if (image->window.span == vertices()) {
        whole_ = std::exchange(image, nullptr);
        drawImage(whole_.get(), wholePicture_);
    }
    detail_ = std::move(image);
    drawImage(detail_.get(), detailPicture_);
}

void MatrixScene::restyle(const Theme& theme, double pixelRatio) {
    Scene::restyle(theme, pixelRatio);
    theme_ = theme;
    pixelRatio_ = pixelRatio;
    drawImage(whole_.get(), wholePicture_);
    drawImage(detail_.get(), detailPicture_);
    blocks_.show(2 * pixelRatio);
}

/// Single entries take their component's colour, and cells that hold many the colour of their number.
void MatrixScene::drawImage(const DensityImage* image, Shapes& shapes) const {
    shapes.clear();
    if (image != nullptr) {
        const MatrixWindow window = image->window;
        const ColourScale scale = scaleOf(*image);
        const auto componentsFrom = [&](Index first) {
            std::vector<Index> along(image->side);
            for (std::int64_t cell = 0; cell < image->side; ++cell)
                along[cell] =
                    components().of[components().order[first + (2 * cell + 1) * window.span / (2 * image->side)]];
            return along;
        };
        const std::vector<Index> ofRows = componentsFrom(window.firstRow),
                                 ofColumns = componentsFrom(window.firstColumn);
        std::array<QRgb, 256> shades{};
        for (int k = 0; QRgb& shade : shades)
            shade = colourAt(scale.map, k++ / 255.0).rgb();
        QImage picture(image->side, image->side, QImage::Format_RGB32);
        for (int row = 0; row < image->side; ++row) {
            const Index c = ofRows[row];
            const QColor own(components().colours[c]);
            const QRgb wash = blend(theme_.panel, own, 0.13).rgb(), ground = theme_.panel.rgb();
            for (int column = 0; column < image->side; ++column) {
                const Index count = image->counts[row * image->side + column];
                const bool inBlock = c == ofColumns[column] && components().sizeOf(c) > 1;
                // A coarse cell on the diagonal has edges of both kinds.
                const std::int64_t below = std::int64_t{window.firstRow - window.firstColumn} * image->side +
                                           std::int64_t{row - column} * window.span;
                const bool isCut = decomposition_->cut && below >= (showsEntries(*image) ? 0 : window.span);
                picture.setPixel(column, row,
                                 count == 0             ? (inBlock ? wash : ground)
                                 : isCut                ? theme_.bad.rgb()
                                 : showsEntries(*image) ? (inBlock ? own : theme_.muted).rgb()
                                                        : shades[qRound(255 * scale.shadeOf(count))]);
            }
        }
        shapes.setPicture(picture, spotOf(window.firstRow, window.firstColumn),
                          spotOf(window.firstRow + window.span, window.firstColumn + window.span));
    }
    shapes.show();
}

void MatrixScene::drawBlocks() {
    constexpr Index mostFrames = 100'000;
    blocks_.include(spotOf(0, 0));
    blocks_.include(spotOf(vertices(), vertices()));
    const Components& all = components();
    const Index unframed = std::max(1, vertices() / mostFrames);
    for (Index c = 0, count = all.count(); c < count; ++c)
        if (all.sizeOf(c) > unframed) {
            const double first = all.start[c], end = all.start[c + 1];
            blocks_.addLine(std::array{spotOf(first, first), spotOf(first, end), spotOf(end, end), spotOf(end, first),
                                       spotOf(first, first)},
                            QColor(all.colours[c]));
        }
}

MatrixTransform MatrixScene::transformFor(QSizeF size) const {
    const ViewTransform transform(*this, size);
    return {{vertices(), vertices()},
            {transform.pixelOf(spotOf(0, 0)), transform.pixelOf(spotOf(vertices(), vertices()))},
            QRectF({}, size).marginsRemoved(margins())};
}

QMarginsF MatrixScene::margins() const {
    constexpr double roomForNames = 118;
    return hasNames() ? QMarginsF(roomForNames, 36, roomForNames, 34) : QMarginsF(44, 40, colourBarWidth + 4, 34);
}

std::string MatrixScene::viewpointOn(std::optional<Index> vertex) const {
    if (!decomposition_ || !decomposition_->cut || !vertex)
        return {};
    const Index c = components().of[*vertex];
    const double span = std::max(components().sizeOf(c), 8);
    const double middle =
        std::clamp(components().start[c] + components().sizeOf(c) / 2.0, std::min(span, 1.0 * vertices()) / 2,
                   std::max(vertices() - span / 2, vertices() / 2.0));
    const Spot focus = spotOf(middle, middle);
    return fmt::format("0 0 1 0 1 0 {} {} 0 {}", focus.real(), focus.imag(), std::max(1.0, vertices() / span));
}

MatrixWindow MatrixScene::visibleWindow(QSizeF size) const {
    const MatrixTransform transform = transformFor(size);
    const QRectF room = QRectF({}, size).marginsRemoved(margins());
    const double n = vertices(),
                 span = std::clamp(std::ceil(std::max(room.width(), room.height()) / transform.scale()) + 1, 1.0, n);
    const QPointF corner = transform.positionAt(room.topLeft());
    return {static_cast<Index>(std::clamp(corner.y(), 0.0, n - span)),
            static_cast<Index>(std::clamp(corner.x(), 0.0, n - span)), static_cast<Index>(span)};
}

std::optional<Index> MatrixScene::vertexAt(QPointF pixel, QSizeF size) const {
    if (!decomposition_)
        return std::nullopt;
    const QPointF at = transformFor(size).positionAt(pixel);
    if (at.x() < 0 || at.x() > vertices() || at.y() < 0 || at.y() >= vertices())
        return std::nullopt;
    return blockOrderOf(*decomposition_).order[static_cast<Index>(at.y())];
}

void MatrixScene::paintOverlay(QPainter& painter, QSizeF size, const Theme& theme) const {
    if (!decomposition_)
        return;
    const MatrixTransform transform = transformFor(size);
    const QRectF frame = transform.frame();
    QPainterPath outside;
    outside.addRect(QRectF({}, size));
    outside.addRect(frame.adjusted(-1, -1, 1, 1));
    painter.fillPath(outside, theme.canvas);
    transform.paintDiagonal(painter, theme);
    transform.paintGuides(
        painter, selected_ ? std::optional(blockOrderOf(*decomposition_).position[*selected_]) : std::nullopt, theme);
    paintParts(painter, transform, theme);

    const DensityImage* image = detail_ ? detail_.get() : whole_.get();
    if (image == nullptr) {
        painter.setPen(theme.muted);
        painter.drawText(frame, Qt::AlignCenter, "Counting the edges…");
        return;
    }
    if (!showsEntries(*image))
        paintColourBar(painter, size, scaleOf(*image), "edges", theme);
    paintNames(painter, transform, size, showsEntries(*image), theme);
    if (showsEntries(*image) && decomposition_->cut)
        paintCutTargets(painter, transform, theme);
    const QString side = countText(divideUp(image->window.span, image->side));
    painter.setFont(themeFont(12));
    painter.setPen(theme.muted);
    const QString first = "An edge leads from its row to its column.";
    const QString second = !showsEntries(*image) ? "A cell is " + side + " × " + side + " vertices."
                           : decomposition_->cut ? "The red ones are the cut."
                                                 : "Frames are components.";
    const auto widthOf = [&](const QString& text) { return painter.fontMetrics().horizontalAdvance(text) + 4; };
    const bool fits = widthOf(first + " " + second) < size.width() - frame.left();
    const double left = std::max(2.0, std::min(frame.left(), size.width() - widthOf(first)));
    painter.drawText(QRectF(left, frame.bottom() + (fits ? 8 : 4), size.width(), 30), Qt::TextDontClip,
                     first + (fits ? " " : "\n") + second);
}

/// Beside their rows, on either side, as many as fit: first the selected one, and those that the cut leaves from.
void MatrixScene::paintNames(QPainter& painter, const MatrixTransform& transform, QSizeF size, bool onRight,
                             const Theme& theme) const {
    constexpr double leastScale = 1.2;
    const QRectF& frame = transform.frame();
    const BlockOrder blocks = blockOrderOf(*decomposition_);
    const double scale = transform.scale();
    const auto rowAt = [&](double y) {
        return static_cast<Index>(std::clamp(std::round(transform.positionAt({0, y}).y()), 0.0, 1.0 * vertices()));
    };
    const Index first = rowAt(frame.top()), end = rowAt(frame.bottom());
    const auto isCutFrom = [&](Index v) {
        return decomposition_->cut &&
               std::ranges::any_of(decomposition_->graph->adjacency.successors(v),
                                   [&](Index next) { return decomposition_->cut->has({v, next}); });
    };
    std::vector<Index> named;
    if (scale >= (hasNames() ? leastScale : 5 * leastScale))
        named.assign(blocks.order.begin() + first, blocks.order.begin() + end);
    // In two rows' turns on the two sides all fit; otherwise the order decides who is left out.
    const int pixels = scale >= 14 ? 12 : scale >= 6.5 ? 11 : 10;
    const double pitch = pixels - 0.5;
    if (scale * (onRight && hasNames() ? 2 : 1) < pitch)
        std::ranges::stable_partition(named, isCutFrom);
    if (selected_ && blocks.position[*selected_] >= first && blocks.position[*selected_] < end)
        named.insert(named.begin(), *selected_);
    std::array<std::set<double>, 2> taken;
    for (std::set<Index> done; const Index v : named) {
        const double y = transform.pixelOf(blocks.position[v] + 0.5, 0).y();
        const auto isFree = [&](int side) {
            const auto next = taken[side].upper_bound(y - pitch);
            return (side == 0 ? hasNames() : onRight) && (next == taken[side].end() || *next >= y + pitch);
        };
        const int side = isFree(0) ? 0 : 1;
        if (!isFree(side) || !done.insert(v).second)
            continue;
        taken[side].insert(y);
        const double edge = side == 0 ? frame.left() - 1 : frame.right() + 1, tick = side == 0 ? -4 : 4;
        const QRectF room =
            side == 0 ? QRectF(2, y - 10, edge - 8, 20) : QRectF(edge + 6, y - 10, size.width() - edge - 8, 20);
        painter.setPen(theme.faint);
        painter.drawLine(QPointF(edge, y), QPointF(edge + tick, y));
        painter.setFont(themeFont(pixels, v == selected_ ? QFont::DemiBold : QFont::Normal));
        painter.setPen(isCutFrom(v) ? theme.bad : theme.text);
        painter.drawText(
            room, Qt::AlignVCenter | (side == 0 ? Qt::AlignRight : Qt::AlignLeft),
            QFontMetricsF(painter.font()).elidedText(toQt((*names_)(v)).simplified(), Qt::ElideLeft, room.width()));
    }
}

/// Columns have no names, so each entry of a small cut says where it leads.
void MatrixScene::paintCutTargets(QPainter& painter, const MatrixTransform& transform, const Theme& theme) const {
    constexpr std::size_t mostNamed = 40;
    const EdgeCut& cut = *decomposition_->cut;
    if (cut.entries.size() > mostNamed)
        return;
    const auto pixelOf = [&](Digraph::Edge edge) {
        return transform.pixelOf(cut.position[edge.source] + 0.5, cut.position[edge.target] + 0.5);
    };
    LabelPlacer placer(painter, transform.frame(), theme);
    for (const EdgeCut::Entry& entry : cut.entries)
        placer.keepClear(pixelOf(entry.edge), transform.scale() / 2);
    for (const EdgeCut::Entry& entry : cut.entries)
        if (transform.frame().contains(pixelOf(entry.edge)))
            placer.place({"to " + toQt((*names_)(entry.edge.target)),
                          themeFont(11),
                          theme.bad,
                          pixelOf(entry.edge),
                          transform.scale() / 2,
                          {-0.1, -1}});
}

/// Along the top, and mirrored down the left side if that has no names.
void MatrixScene::paintParts(QPainter& painter, const MatrixTransform& transform, const Theme& theme) const {
    const QRectF& frame = transform.frame();
    painter.setFont(themeFont(12));
    for (int index = 0; index < bowTieParts; ++index) {
        const auto part = static_cast<BowTiePart>(index);
        const double first = components().start[components().partStart[index]],
                     end = first + components().verticesIn(part);
        const QRectF block(transform.pixelOf(first, first), transform.pixelOf(end, end));
        for (const bool top : {true, false}) {
            const double from = top ? std::max(block.left(), frame.left()) : -std::min(block.bottom(), frame.bottom());
            const double to = top ? std::min(block.right(), frame.right()) : -std::max(block.top(), frame.top());
            if (to - from < 2 || (!top && hasNames()))
                continue;
            painter.save();
            painter.rotate(top ? 0 : -90);
            const double edge = top ? frame.top() : frame.left();
            painter.fillRect(QRectF(from + 0.5, edge - 9, to - from - 1, 5), partColour(part, components(), theme));
            const auto fits = [&](const QString& text) {
                return painter.fontMetrics().horizontalAdvance(text) < to - from - 4;
            };
            const QString name = partName(part), full = name + "  " + countText(components().verticesIn(part));
            painter.setPen(theme.text);
            painter.drawText(QRectF(from, edge - 29, to - from, 18), Qt::AlignCenter,
                             top && fits(full) ? full
                             : fits(name)      ? name
                                               : "");
            painter.restore();
        }
    }
}

} // namespace residua
