#include "app/lessons/drawing/curves.hpp"

#include "app/ui/wording.hpp"
#include "engine/lessons/numerics/model_problem.hpp"

#include <cmath>

namespace residua {

MethodStyle lookOf(const std::string& method) {
    return stylesOf(std::span(&method, 1)).front();
}

Plot residualAxes(const QString& along, double top) {
    const double tolerance = SolveSettings().tolerance;
    return {.x = {.title = along, .counts = true, .from = 0},
            .y = {.title = "Relative residual", .logarithmic = true, .from = tolerance / 30, .to = top},
            .levels = {{tolerance, "tolerance"}},
            .cutsCurves = true};
}

Plot::Curve historyCurve(std::span<const double> history, const QString& label, MethodStyle style) {
    return {thinned(history, false), label, style.colour, style.dash};
}

QString progressText(std::span<const double> history) {
    if (const double end = firstBelow(history); !std::isnan(end))
        return "takes " + countText(std::llround(end), "iteration", "iterations");
    return "is at " + numberText(history.back(), 2) + " after " +
           countText(std::ssize(history) - 1, "iteration", "iterations");
}

QString percentText(double share) {
    return share > 0 && share < 1e-5 ? "under 0.001%" : numberText(100 * share, share < 0.995 ? 2 : 3) + "%";
}

Plot::Curve dotAt(QPointF point, int colour, const QString& label) {
    return {.points = {point}, .label = label, .colour = colour, .style = Plot::Style::marks, .width = 13};
}

Plot::Curve labelAt(QPointF point, int colour, const QString& label) {
    return {.points = {point}, .label = label, .colour = colour, .width = 1};
}

} // namespace residua
