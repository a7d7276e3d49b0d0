#include "app/render/scene/colour_scale.hpp"

#include "app/render/charts/ticks.hpp"
#include "engine/base/input_error.hpp"

#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace residua {
namespace {

// Evenly spaced samples: viridis and inferno are van der Walt and Smith's, the third is after Moreland, and the last
// after Matplotlib's twilight.
constexpr std::array<std::array<QRgb, 11>, 5> samples{{
    {0x440154, 0x482475, 0x414487, 0x355f8d, 0x2a788e, 0x21918c, 0x22a884, 0x44bf70, 0x7ad151, 0xbddf26, 0xfde725},
    {0x000004, 0x160b39, 0x420a68, 0x6a176e, 0x932667, 0xbc3754, 0xdd513a, 0xf37819, 0xfca50a, 0xf6d746, 0xfcffa4},
    {0x3b4cc0, 0x5977e3, 0x7b9ff9, 0x9ebeff, 0xc6d8f7, 0xeeedec, 0xf5cdb9, 0xf7ac8e, 0xee8468, 0xd65244, 0xb40426},
    {0x303030, 0x434343, 0x565656, 0x696969, 0x7c7c7c, 0x8f8f8f, 0xa2a2a2, 0xb5b5b5, 0xc8c8c8, 0xdbdbdb, 0xeeeeee},
    {0xe2d9e2, 0xa6bfca, 0x6d90c0, 0x5f58b0, 0x531e7c, 0x2f1436, 0x64194b, 0x9f3c50, 0xc0755e, 0xd0b39e, 0xe2d9e2},
}};

/// Four to six of them.
std::vector<Tick> ticksOf(const ColourScale& scale) {
    const double span = scale.to - scale.from;
    if (scale.map == ColourMap::twilight)
        return {{scale.from, "−π"}, {scale.from / 2, "−π/2"}, {0, "0"}, {scale.to / 2, "π/2"}, {scale.to, "π"}};
    if (scale.logarithmic) {
        const std::vector<Tick> decades = decadeTicks(scale.from, scale.to, decadeStep(span, 5));
        return decades.size() > 1 ? decades : subdecadeTicks(scale.from, scale.to);
    }
    const double step = roundStep(span, 6);
    if (scale.counts)
        return linearTicks(scale.from, scale.to, std::ceil(step));
    std::vector<Tick> ticks = linearTicks(scale.from, scale.to, step);
    if (ticks.size() > 6)
        return linearTicks(scale.from, scale.to, 1.5 * step);
    return ticks.size() < 4 ? linearTicks(scale.from, scale.to, step / 2) : ticks;
}

} // namespace

QColor colourAt(ColourMap map, double shade) {
    const auto& colours = samples[static_cast<std::size_t>(map)];
    const double start = map == ColourMap::inferno ? 1.2 : 0; // its black would hide a solid's shape
    const double place = std::lerp(start, colours.size() - 1.0, shade);
    const std::size_t below = std::min(static_cast<std::size_t>(place), colours.size() - 2);
    const auto blend = [&](int (*channel)(QRgb)) {
        return static_cast<int>(
            std::lround(std::lerp(channel(colours[below]), channel(colours[below + 1]), place - below)));
    };
    return {blend(qRed), blend(qGreen), blend(qBlue)};
}

float ColourScale::shadeOf(double value) const {
    const double shade = ((logarithmic ? std::log10(std::abs(value)) : value) - from) / (to - from);
    return std::isnan(shade) ? 1 : static_cast<float>(std::clamp(shade, 0.0, 1.0));
}

std::vector<float> ColourScale::contourShades() const {
    const double span = to - from, step = logarithmic && span < 6 ? 0.5 : roundStep(span, 12);
    std::vector<float> shades;
    for (const Tick& tick : linearTicks(from, to, step))
        if (const double shade = (tick.at - from) / span; shade > 1e-3 && shade < 1 - 1e-3)
            shades.push_back(static_cast<float>(shade));
    return shades;
}

ColourScale ColourChoice::appliedTo(ColourScale scale) const {
    if (scale.map == ColourMap::twilight) // angles go round, as no other map does
        return scale;
    if (scale.logarithmic && std::min(from.value_or(1), to.value_or(1)) <= 0)
        scale = {scale.map, false, 0, std::pow(10, scale.to)};
    const auto placed = [&](double value) { return scale.logarithmic ? std::log10(value) : value; };
    scale.map = map.value_or(scale.map);
    scale.from = from ? placed(*from) : scale.from;
    scale.to = to ? placed(*to) : scale.to;
    if ((from || to) && !(scale.from < scale.to))
        throw InputError("colour-range", "its one end lies beyond the values; give both, as FROM:TO");
    return scale;
}

void paintHatching(QPainter& painter, const QPainterPath& area) {
    const QRectF box = area.boundingRect();
    painter.save();
    painter.setClipPath(area, Qt::IntersectClip);
    painter.setPen(QPen(QColor::fromRgbF(0, 0, 0, hatchOpacity), hatchWidth / std::numbers::sqrt2));
    for (int line = 0; line * hatchSpacing < box.width() + box.height(); ++line) {
        const double x = box.left() + line * hatchSpacing;
        painter.drawLine(QPointF(x - box.height(), box.bottom()), QPointF(x, box.top()));
    }
    painter.restore();
}

QRectF paintColourBar(QPainter& painter, QSizeF size, const ColourScale& scale, const QString& title,
                      const Theme& theme) {
    const double height = std::clamp(size.height() * 0.5, 90.0, 420.0);
    const QRectF bar(size.width() - colourBarWidth + 10, (size.height() - height) / 2, 12, height);
    QLinearGradient gradient(bar.bottomLeft(), bar.topLeft());
    for (int k = 0; k <= 10; ++k)
        gradient.setColorAt(k / 10.0, colourAt(scale.map, k / 10.0));
    painter.setPen(QPen(theme.border, 1));
    painter.setBrush(gradient);
    painter.drawRoundedRect(bar, 3, 3);
    if (scale.hatched) {
        QPainterPath negative;
        negative.addRect(bar.adjusted(0.5, height * (1 - scale.shadeOf(0)), -0.5, -0.5));
        paintHatching(painter, negative);
    }

    painter.setFont(themeFont(12));
    for (const Tick& tick : ticksOf(scale)) {
        const double y = bar.bottom() - height * (tick.at - scale.from) / (scale.to - scale.from);
        painter.setPen(theme.faint);
        painter.drawLine(QPointF(bar.right() + 1, y), QPointF(bar.right() + 4, y));
        painter.setPen(theme.text);
        painter.drawText(QRectF(bar.right() + 8, y - 10, colourBarWidth, 20), Qt::AlignVCenter, tick.label);
    }
    painter.setFont(themeFont(12, QFont::Medium));
    painter.drawText(QRectF(bar.left(), bar.top() - 94, colourBarWidth - 12, 80), Qt::AlignBottom | Qt::TextWordWrap,
                     title);
    return bar;
}

} // namespace residua
