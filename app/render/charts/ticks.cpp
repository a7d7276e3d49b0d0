#include "app/render/charts/ticks.hpp"

#include "app/ui/wording.hpp"

#include <QLocale>

#include <algorithm>
#include <cmath>

namespace residua {

double roundStep(double span, int parts) {
    const double least = span / parts, power = std::pow(10.0, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5})
        if (factor * power >= least * (1 - 1e-9))
            return factor * power;
    return 10 * power;
}

int decadeStep(double decades, int parts) {
    return decades <= 4 * parts ? std::max(1, static_cast<int>(std::ceil(decades / parts)))
                                : static_cast<int>(std::lround(roundStep(decades, parts)));
}

std::vector<Tick> linearTicks(double from, double to, double step, bool counts) {
    constexpr double slack = 1e-6;
    constexpr int mostTicks = 50;
    const double first = std::ceil(from / step - slack), last = std::floor(to / step + slack);
    const double largest = std::max({std::abs(first), std::abs(last), 1.0});
    const int digits = static_cast<int>(std::min(3 + std::log10(largest), 15.0));
    // One notation for all: small ticks are spelt out if the largest is.
    const bool spelt = largest * step >= 1e-3 && largest * step < 1 && step >= 1e-4;
    const auto labelOf = [&](double at) {
        return spelt ? QString::number(QString::number(at, 'g', digits).toDouble(), 'f', QLocale::FloatingPointShortest)
                           .replace('-', u'−')
                     : numberText(at, digits);
    };
    std::vector<Tick> ticks;
    for (int k = 0; k < mostTicks && first + k <= last; ++k) {
        const double at = (first + k) * step;
        ticks.push_back({at, counts ? countText(std::llround(at)) : labelOf(at)});
    }
    return ticks;
}

std::vector<Tick> decadeTicks(double from, double to, int step, bool counts) {
    std::vector<Tick> ticks = linearTicks(from, to, step);
    while (ticks.size() < 2 && step > 1) // one tick gives no scale
        ticks = linearTicks(from, to, --step);
    const bool spelt = counts && from >= 0 && to < 5;
    for (Tick& tick : ticks)
        tick.label = spelt ? countText(std::llround(std::pow(10, tick.at))) : powerOfTenText(std::lround(tick.at));
    return ticks;
}

std::vector<Tick> subdecadeTicks(double from, double to, bool counts) {
    constexpr double slack = 1e-6;
    std::vector<Tick> ticks;
    for (int decade = static_cast<int>(std::floor(from)); decade <= to + slack; ++decade) {
        for (const double factor : {1, 2, 5}) {
            const double value = factor * std::pow(10, decade), at = std::log10(value);
            if (at >= from - slack && at <= to + slack && (!counts || decade >= 0))
                ticks.push_back({at, counts ? countText(std::llround(value)) : numberText(value)});
        }
    }
    if (ticks.size() >= 2)
        return ticks;
    const double least = std::pow(10, from), most = std::pow(10, to);
    ticks = linearTicks(least, most, std::max(roundStep(most - least, 5), counts ? 1.0 : 0.0), counts);
    std::erase_if(ticks, [](const Tick& tick) { return tick.at <= 0; });
    for (Tick& tick : ticks)
        tick.at = std::log10(tick.at);
    return ticks;
}

/// Those that lie on the axis. Qt Charts takes each label only once.
static std::vector<Tick> givenTicks(const std::vector<double>& values, const AxisScale& scale, bool counts) {
    constexpr double slack = 1e-9;
    std::vector<Tick> ticks;
    for (const double value : values) {
        const double at = scale.place(value);
        const QString label = counts && value == std::round(value) && std::abs(value) < 1e15
                                  ? countText(std::llround(value))
                              : scale.logarithmic && std::abs(at - std::round(at)) < slack
                                  ? powerOfTenText(static_cast<int>(std::lround(at)))
                                  : numberText(value, 6);
        if (scale.share(at) >= -slack && scale.share(at) <= 1 + slack && (ticks.empty() || ticks.back().label != label))
            ticks.push_back({at, label});
    }
    return ticks;
}

AxisScale fitScale(const Plot::Axis& axis, const std::vector<double>& values, int parts) {
    if (!axis.names.empty())
        return {.from = 0.5 - static_cast<double>(axis.names.size()), .to = 0.5, .downwards = true};
    AxisScale scale;
    scale.logarithmic = axis.logarithmic;
    double least = HUGE_VAL, most = -HUGE_VAL;
    for (const double value : values) {
        if (const double placed = scale.place(value); std::isfinite(placed)) {
            least = std::min(least, placed);
            most = std::max(most, placed);
        }
    }
    if (least > most)
        least = most = 0;
    least = axis.from ? scale.place(*axis.from) : least;
    most = axis.to ? scale.place(*axis.to) : most;
    if (most <= least && axis.to && !axis.from)
        least = most - 1;
    else if (most <= least)
        most = least + std::max(1.0, std::abs(least) * 1e-9);

    // The ends are rounded more finely than the ticks, so that little room is wasted.
    const double step = std::max(roundStep(most - least, parts), axis.counts ? 1.0 : 0.0);
    const double grain = axis.logarithmic ? (axis.counts ? 0.25 : 1) : step / 2;
    scale.from = axis.from ? least : std::floor(least / grain) * grain;
    scale.to = axis.to ? most : std::ceil(most / grain) * grain;
    scale.ticks = axis.logarithmic && scale.to - scale.from < 2 ? subdecadeTicks(scale.from, scale.to, axis.counts)
                  : axis.logarithmic
                      ? decadeTicks(scale.from, scale.to, decadeStep(scale.to - scale.from, parts), axis.counts)
                      : linearTicks(scale.from, scale.to, step, axis.counts);
    if (axis.ticks)
        scale.ticks = givenTicks(*axis.ticks, scale, axis.counts);
    return scale;
}

double linesOf(const Plot& plot) {
    const auto labelled = std::ranges::count_if(plot.curves, [](const auto& curve) { return !curve.label.isEmpty(); });
    return static_cast<double>(std::max<std::int64_t>(plot.y.names.size(), labelled));
}

} // namespace residua
