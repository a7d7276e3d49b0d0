#include "app/lessons/drawing/curves.hpp"

namespace residua {

MethodStyle lookOf(const std::string& method) {
    return stylesOf(std::span(&method, 1)).front();
}

Plot residualAxes(const QString& along, double top) {
    const double tolerance = SolveSettings().tolerance;
    return {.x = {.title = along, .counts = true, .from = 0},
            .y = {.title = "Relative residual", .logarithmic = true, .from = tolerance / 30, .to = top},
            .levels = {{tolerance, "tolerance"}}};
}

Plot::Curve historyCurve(std::span<const double> history, const QString& label, MethodStyle style) {
    return {thinned(history, false), label, style.colour, style.dash};
}

Plot::Curve dotAt(QPointF point, int colour, const QString& label) {
    return {.points = {point}, .label = label, .colour = colour, .style = Plot::Style::marks, .width = 13};
}

Plot::Curve labelAt(QPointF point, int colour, const QString& label) {
    return {.points = {point}, .label = label, .colour = colour, .width = 1};
}

} // namespace residua
