#pragma once

#include "app/render/charts/chart.hpp"

#include <cmath>

namespace residua {

struct Tick {
    double at;
    QString label;
};

/// The least of 1, 2 and 5 times a power of ten that cuts `span` into at most so many parts.
double roundStep(double span, int parts);
/// The least round number of decades that cuts `decades` into at most so many parts.
int decadeStep(double decades, int parts);

/// The multiples of `step` within a range.
std::vector<Tick> linearTicks(double from, double to, double step, bool counts = false);
/// The same for a range of exponents, labelled as powers of ten.
std::vector<Tick> decadeTicks(double from, double to, int step, bool counts = false);
/// For a short range of exponents: 1, 2 and 5 times each power of ten, or round numbers if those are too few.
std::vector<Tick> subdecadeTicks(double from, double to, bool counts = false);

/// An axis with its range settled. Qt Charts sees a logarithmic one as a linear axis of exponents.
struct AxisScale {
    bool logarithmic = false;
    double from = 0, to = 1;
    std::vector<Tick> ticks;
    bool downwards = false;

    double place(double value) const { return logarithmic ? std::log10(value) : downwards ? -value : value; }
    double share(double placed) const { return (placed - from) / (to - from); }
};

/// The range that holds `values`, with ticks that cut it into at most so many parts.
AxisScale fitScale(const Plot::Axis& axis, const std::vector<double>& values, int parts);

/// For a plot with named rows, how many lines of text stand one above another: a row may have several labelled bands.
double linesOf(const Plot& plot);

} // namespace residua
