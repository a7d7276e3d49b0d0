#include "app/charts/convergence.hpp"

#include "app/shell/wording.hpp"
#include "kernels/solvers/methods.hpp"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

constexpr int ink = Theme::seriesCount - 1;

MethodLook ownLook(std::string_view name) {
    static constexpr std::pair<std::string_view, MethodLook> methodLooks[] = {{"cg", {0}},
                                                                              {"qmrcgstab", {1}},
                                                                              {"jacobi", {2}},
                                                                              {"rb-sor", {3}},
                                                                              {"gabp", {4}},
                                                                              {"bicgstab", {5}},
                                                                              {"gmres", {ink}},
                                                                              {"gauss-seidel", {3, Qt::DashLine}},
                                                                              {"gabp-sync", {4, Qt::DashLine}}};
    static constexpr std::pair<std::string_view, Qt::PenStyle> dashes[] = {
        {"+amg", Qt::DashLine}, {"+ilu", Qt::DashDotLine}, {"+ssor", Qt::DotLine}, {"+gabp", Qt::DashDotDotLine}};
    MethodLook look{ink, Qt::DotLine};
    for (const auto& [method, known] : methodLooks)
        if (name.substr(0, name.find('+')) == method)
            look = known;
    for (const auto& [ending, dash] : dashes)
        if (name.ends_with(ending))
            look.dash = dash;
    return look;
}

const std::string& methodOf(const Run& run) {
    return run.method.empty() ? run.request.method : run.method;
}

bool oneDwarfsAnother(const Runs& runs) {
    std::int64_t shortest = std::numeric_limits<std::int64_t>::max(), longest = 0;
    for (const auto& run : runs) {
        longest = std::max(longest, run->iterations);
        if (run->iterations > 0)
            shortest = std::min(shortest, run->iterations);
    }
    return longest > 100 && longest / 12 > shortest;
}

/// Whether the eye can tell a run's traced true residuals from its own estimates.
bool partsFromTruth(const Run& run) {
    constexpr double visibleFactor = 1.5;
    return run.request.settings.traceTrueResidual &&
           std::ranges::any_of(run.trueResiduals, [&](const TrueResidual& known) {
               return known.iteration < std::ssize(run.history) &&
                      std::abs(std::log(run.history[known.iteration] / known.residual)) > std::log(visibleFactor);
           });
}

/// Adds a run's true residuals after its curve: as a thin line where they were traced, else as marks.
void addTrueResiduals(Plot& plot, const Run& run, int colour) {
    constexpr std::size_t mostMarks = 24, mostPoints = 800;
    const std::vector<TrueResidual>& known = run.trueResiduals;
    const bool traced = run.request.settings.traceTrueResidual;
    Plot::Curve& curve = plot.curves.emplace_back();
    curve.colour = colour;
    curve.style = traced ? Plot::Style::line : Plot::Style::marks;
    curve.width = 0.9;
    curve.label = partsFromTruth(run) ? "true" : "";
    const std::size_t stride = 1 + known.size() / (traced ? mostPoints : mostMarks);
    for (std::size_t k = 0; k < known.size(); ++k)
        if ((k % stride == 0 || k + 1 == known.size()) && (traced || known[k].iteration > 0))
            curve.points.emplace_back(known[k].iteration, known[k].residual);
    // A run that has converged ends at its last ring, which may lie well below its estimate.
    if (!traced && isSuccess(run.outcome.verdict) && !curve.points.empty() && curve.points.back().y() > 0)
        std::swap(curve.label, plot.curves[plot.curves.size() - 2].label);
}

/// Sets the range of the residuals. A curve that blows up, or drops to nothing, leaves the chart rather than flatten
/// the others.
void limitRange(Plot& plot, const Runs& runs, double tolerance) {
    double most = 1, least = tolerance;
    for (const auto& run : runs) {
        const std::vector<double>& history = run->history;
        if (history.empty() || !std::isfinite(history.front()))
            continue;
        const double ceiling =
            std::max(1.0, history.front()) * (run->outcome.verdict == Verdict::diverged ? 1e3 : 1e16);
        for (const double residual : history) {
            most = residual > most ? std::min(residual, std::max(most, ceiling)) : most;
            least = residual > 0 && residual < least ? residual : least;
        }
    }
    const double top = std::min(std::log10(most), 280.0),
                 bottom = std::max(std::log10(least), std::log10(tolerance) - 9);
    const double roomForLabels = 0.18 * (top - std::log10(tolerance));
    plot.y.to = std::pow(10, top + 0.5);
    plot.y.from = std::pow(10, std::min(bottom - 0.5, std::log10(tolerance) - roomForLabels));

    const auto isAbove = [&](QPointF point) { return !(point.y() <= *plot.y.to); };
    for (Plot::Curve& curve : plot.curves) {
        std::vector<QPointF>& points = curve.points;
        while (points.size() > 1 && isAbove(points.back()) && isAbove(points[points.size() - 2]))
            points.pop_back();
        for (QPointF& point : points)
            point.setY(std::clamp(point.y(), *plot.y.from / 1e6, *plot.y.to * 1e6));
    }
}

} // namespace

std::vector<MethodLook> looksOf(std::span<const std::string> methods) {
    std::vector<MethodLook> looks(methods.size());
    std::ranges::transform(methods, looks.begin(), ownLook);
    for (auto look = looks.begin(); look != looks.end(); ++look) {
        if (std::find(looks.begin(), look, *look) == look)
            continue;
        for (const int colour : {5, 3, 4, ink, 2, 1, 0}) {
            if (std::ranges::count(looks, colour, &MethodLook::colour) == 0) {
                look->colour = colour;
                break;
            }
        }
    }
    return looks;
}

std::vector<MethodLook> looksOf(const Runs& runs) {
    std::vector<std::string> names;
    for (const auto& run : runs)
        names.push_back(run->request.method == "auto" ? "auto" : methodOf(*run));
    return looksOf(names);
}

QIcon swatchOf(MethodLook look) {
    constexpr int size = 16, sharpness = 4;
    QPixmap picture(size * sharpness, size * sharpness);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(sharpness, sharpness);
    QPen pen(theme().series(look.colour), 3, look.dash, Qt::FlatCap);
    if (QList<qreal> dashes = pen.dashPattern(); !dashes.empty()) {
        for (qreal& length : dashes)
            length = length > 2 ? 2 : 0.67;
        pen.setDashPattern(dashes);
    }
    painter.setPen(pen);
    painter.drawLine(QPointF(0, size / 2.0 + 0.5), QPointF(size, size / 2.0 + 0.5));
    painter.end();
    QIcon icon(picture);
    icon.addPixmap(picture, QIcon::Selected);
    return icon;
}

QString titleOf(const Run& run) {
    const Method method = Method::parse(methodOf(run));
    const auto& omega = run.request.settings.omega;
    const bool omegaWasGiven = omega && (method.info->traits.omega || run.omega);
    const QString title = toQt(method.title()) + (omegaWasGiven ? " ω " + numberText(*omega, 4) : "");
    return run.request.method == "auto" && methodOf(run) != "auto" ? "Auto: " + title : title;
}

Plot convergencePlot(const Runs& runs, IterationAxis axis, std::optional<std::size_t> emphasised) {
    Plot plot;
    plot.x.logarithmic = axis == IterationAxis::automatic ? oneDwarfsAnother(runs) : axis == IterationAxis::logarithmic;
    plot.x.title = plot.x.logarithmic ? "Iteration (logarithmic)" : "Iteration";
    plot.x.counts = true;
    plot.x.from = plot.x.logarithmic ? 1 : 0;
    plot.y.title = "Relative residual";
    plot.y.logarithmic = true;

    const std::vector<MethodLook> looks = looksOf(runs);
    std::int64_t longest = 0;
    for (std::size_t k = 0; k < runs.size(); ++k) {
        const Run& run = *runs[k];
        const MethodInfo& method = *Method::parse(methodOf(run)).info;
        const bool twoCurves = method.traits.krylov && partsFromTruth(run);
        const QString label = titleOf(run) + (!twoCurves ? "" : method.name == "qmrcgstab" ? " bound" : " recurrence");
        plot.curves.push_back({thinned(run.history, plot.x.logarithmic), label, looks[k].colour, looks[k].dash,
                               Plot::Style::line, k == emphasised ? 2.6 : 1.8});
        if (method.traits.krylov || !run.request.settings.traceTrueResidual)
            addTrueResiduals(plot, run, looks[k].colour);
        longest = std::max(longest, run.iterations);
    }
    if (longest < 10)
        plot.x.to = 10;
    const double tolerance = (runs.empty() ? SolveSettings() : runs.front()->request.settings).tolerance;
    plot.levels.push_back({tolerance, "tolerance"});
    limitRange(plot, runs, tolerance);
    return plot;
}

} // namespace residua
