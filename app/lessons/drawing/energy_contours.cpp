#include "app/lessons/drawing/plane.hpp"

#include "app/render/scene/shapes.hpp"

#include <cmath>

namespace residua {
namespace {

constexpr int samples = 101, levels = 14;

/// From 0 to 1, row by row. They are signed roots of the energy above its stationary value, so that equal steps give
/// evenly spaced contours. Empty if the energy is constant.
std::vector<double> heightsOf(const Plane& plane, const TwoByTwo& system) {
    const QRectF area = plane.area();
    std::vector<double> heights;
    for (int row = 0; row < samples; ++row) {
        for (int column = 0; column < samples; ++column) {
            const QPointF x =
                plane.pointAt(area.topLeft() + QPointF(column * area.width(), row * area.height()) / (samples - 1));
            heights.push_back(system.energy({x.x(), x.y()}));
        }
    }
    const auto [least, most] = std::ranges::minmax(heights);
    if (!(most > least))
        return {};
    const double stationary = system.solution() ? std::clamp(system.energy(*system.solution()), least, most) : least;
    const double below = std::sqrt(stationary - least), span = below + std::sqrt(most - stationary);
    for (double& height : heights)
        height = (below + std::copysign(std::sqrt(std::abs(height - stationary)), height - stationary)) / span;
    return heights;
}

/// A corner of a triangle over which the height is taken to be linear.
struct Corner {
    QPointF place;
    double level;
};

void addCrossings(std::vector<QLineF>& pieces, std::array<Corner, 3> corners) {
    std::ranges::sort(corners, {}, &Corner::level);
    const auto& [low, middle, high] = corners;
    for (int level = static_cast<int>(std::floor(low.level)) + 1; level < high.level; ++level) {
        const auto between = [&](const Corner& from, const Corner& to) {
            return from.place + (to.place - from.place) * ((level - from.level) / (to.level - from.level));
        };
        pieces.emplace_back(between(low, high), level < middle.level ? between(low, middle) : between(middle, high));
    }
}

} // namespace

void paintEnergy(QPainter& painter, const Plane& plane, const TwoByTwo& system, const Theme& theme) {
    const std::vector<double> heights = heightsOf(plane, system);
    if (heights.empty())
        return;
    const QRectF area = plane.area();
    const auto corner = [&](int column, int row) {
        return Corner{area.topLeft() + QPointF(column * area.width(), row * area.height()) / (samples - 1),
                      levels * heights[row * samples + column] - 0.8};
    };
    QImage shades(samples, samples, QImage::Format_RGB32);
    std::vector<QLineF> pieces;
    for (int row = 0; row < samples; ++row) {
        for (int column = 0; column < samples; ++column) {
            const double depth = std::pow(1 - heights[row * samples + column], 2);
            shades.setPixel(column, row, blend(theme.panel, theme.neutral, (theme.dark ? 0.25 : 0.65) * depth).rgb());
            if (row == 0 || column == 0)
                continue;
            addCrossings(pieces, {corner(column - 1, row - 1), corner(column, row - 1), corner(column, row)});
            addCrossings(pieces, {corner(column - 1, row - 1), corner(column - 1, row), corner(column, row)});
        }
    }
    painter.save();
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(area, shades);
    painter.setPen(QPen(theme.faint, 0.8));
    painter.drawLines(pieces.data(), static_cast<int>(pieces.size()));
    painter.restore();
}

} // namespace residua
