// CG's residual polynomial over a spectrum that can be dragged.

#include "app/lessons/drawing/curves.hpp"
#include "app/lessons/drawing/plane.hpp"
#include "app/lessons/exhibits/of_each_lesson.hpp"
#include "app/lessons/own_curve.hpp"
#include "app/ui/wording.hpp"
#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/lessons/numerics/krylov_polynomial.hpp"
#include "engine/lessons/numerics/model_problem.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace residua {
namespace {

constexpr double leastEigenvalue = 0.05, greatestEigenvalue = 10;
constexpr int mostClusters = 24, mostInCluster = 200, chebyshevColour = 3;
constexpr double rugHeight = 20; ///< of the strip in which the spectrum is dragged

Plane polynomialPlane(QSizeF size) {
    return {size, QRectF(QPointF(0, -1.3), QPointF(greatestEigenvalue + 0.3, 1.15))};
}

/// The setting "spectrum" has an eigenvalue, or FROM:TO:COUNT for a cluster, between commas.
std::vector<Cluster> clustersIn(const ExhibitSettings& settings) {
    std::vector<Cluster> clusters;
    for (const std::string_view item : split(settings.text("spectrum"), ',')) {
        const std::vector<std::string_view> parts = split(item, ':');
        const bool isMany = parts.size() == 3;
        const double from = toReal(isMany ? parts[0] : item).value_or(0),
                     to = isMany ? toReal(parts[1]).value_or(0) : from;
        const std::int64_t count = isMany ? toInteger(parts[2]).value_or(0) : 1;
        const bool isInRange = from >= leastEigenvalue && to >= from && to <= greatestEigenvalue;
        if (!isInRange || count < 1 || count > mostInCluster)
            clusters.resize(mostClusters);
        clusters.push_back({(from + to) / 2, (to - from) / 2, static_cast<int>(count)});
    }
    if (clusters.empty() || clusters.size() > mostClusters)
        throw InputError(fmt::format("The setting spectrum must be such as 0.5,2:3:40: up to {} eigenvalues from {} to "
                                     "{}, or clusters FROM:TO:COUNT of up to {}.",
                                     mostClusters, leastEigenvalue, greatestEigenvalue, mostInCluster));
    return clusters;
}

std::string spectrumText(std::span<const Cluster> clusters) {
    std::string text;
    for (const auto& [centre, halfWidth, count] : clusters)
        text += (text.empty() ? "" : ",") +
                (count == 1 ? fmt::format("{:.4g}", centre)
                            : fmt::format("{:.4g}:{:.4g}:{}", centre - halfWidth, centre + halfWidth, count));
    return text;
}

std::vector<Cluster> narrowed(std::vector<Cluster> clusters, const ExhibitSettings& settings) {
    for (Cluster& cluster : clusters)
        cluster.halfWidth *= settings.number("width");
    return clusters;
}

struct PolynomialPicture {
    std::vector<Cluster> clusters;
    std::vector<QPointF> curve, chebyshev, atEigenvalues;
};

void paintGraph(QPainter& painter, const Plane& plane, std::span<const QPointF> points, const QPen& pen) {
    constexpr double far = 50;
    painter.setPen(pen);
    QPolygonF piece;
    for (const QPointF point : points) {
        piece << plane.placeOf({point.x(), std::clamp(point.y(), -far, far)});
        if (std::abs(point.y()) >= far) { // a stretch far outside would only take time
            painter.drawPolyline(piece);
            piece = {piece.back()};
        }
    }
    painter.drawPolyline(piece);
}

void paintRug(QPainter& painter, const Plane& plane, const PolynomialPicture& picture, const Theme& theme) {
    const double middle = plane.area().bottom() - rugHeight / 2;
    painter.fillRect(QRectF(plane.area().left(), middle - rugHeight / 2, plane.area().width(), rugHeight),
                     theme.window);
    for (const auto& [centre, halfWidth, count] : picture.clusters) {
        const double left = plane.placeOf({centre - halfWidth, 0}).x(),
                     right = plane.placeOf({centre + halfWidth, 0}).x();
        painter.setPen(QPen(theme.accent, 1.6));
        painter.setBrush(theme.selection);
        painter.drawRoundedRect(QRectF(left - 6, middle - 7, right - left + 12, 14), 6, 6);
        if (count > 1 && right - left < 60)
            paintLabel(painter, {(left + right) / 2, middle - rugHeight / 2}, Qt::AlignHCenter | Qt::AlignBottom,
                       QString::number(count), theme.muted, themeFont(11));
    }
    painter.setPen(QPen(theme.text, 1));
    for (const QPointF point : picture.atEigenvalues)
        painter.drawLine(QLineF(0, -4, 0, 4).translated(plane.placeOf(point).x(), middle));
}

void paintPolynomial(QPainter& painter, QSizeF size, const PolynomialPicture& picture, const Theme& theme) {
    const Plane plane = polynomialPlane(size);
    const QColor own = theme.series(lookOf("cg").colour), ofResidual = theme.series(1);
    painter.save();
    painter.setClipRect(plane.area().adjusted(0, 0, 0, -rugHeight), Qt::IntersectClip);
    painter.setPen(QPen(theme.faint, 1));
    painter.drawLine(plane.placeOf({0, 0}), plane.placeOf({2 * greatestEigenvalue, 0}));
    paintGraph(painter, plane, picture.chebyshev, QPen(theme.series(chebyshevColour), 1.6, Qt::DashLine));
    paintGraph(painter, plane, picture.curve, QPen(own, 2));
    const double radius = picture.atEigenvalues.size() > 20 ? 2.2 : 4;
    for (const QPointF point : picture.atEigenvalues) {
        painter.setPen(QPen(ofResidual, radius / 2.2));
        painter.drawLine(plane.placeOf({point.x(), 0}), plane.placeOf(point));
        paintNode(painter, plane.placeOf(point), radius, ofResidual, Qt::NoPen);
    }
    painter.restore();
    paintRug(painter, plane, picture, theme);
    plane.paintAxes(painter, "Eigenvalue $\\lambda$", "$p(\\lambda)$", theme);
    paintNode(painter, plane.placeOf({0, 1}), 4, theme.panel, QPen(own, 2));
}

/// Close together within each cluster too, where the polynomial has its roots.
std::vector<double> placesAlong(std::vector<Cluster> clusters) {
    std::erase_if(clusters, [](const Cluster& cluster) { return cluster.halfWidth == 0 && cluster.count > 1; });
    for (Cluster& cluster : clusters)
        cluster.count = cluster.count > 1 ? 100 : 1;
    clusters.push_back({greatestEigenvalue / 2 + 0.155, greatestEigenvalue / 2 + 0.145, 500});
    return eigenvaluesOf(clusters);
}

/// The largest factor by which the greatest eigenvalue's part of the residual grows over any stretch of the run.
double regrowthOfGreatest(const ResidualPolynomials& found) {
    double least = HUGE_VAL, regrowth = 1;
    for (const std::vector<double>& values : found.atEigenvalues) {
        least = std::min(least, std::abs(values.back()));
        regrowth = std::max(regrowth, std::abs(values.back()) / least);
    }
    return regrowth;
}

ExhibitOutput showPolynomial(const ExhibitSettings& settings, TaskControl& control) {
    PolynomialPicture picture{narrowed(clustersIn(settings), settings), {{0, 1}}, {}, {}};
    const std::vector<double> eigenvalues = eigenvaluesOf(picture.clusters), places = placesAlong(picture.clusters);
    const ResidualPolynomials found = polynomialsOfCg(eigenvalues, places, control);
    const int last = static_cast<int>(found.history.size()) - 1, k = std::min(settings.whole("k"), last);
    const double least = eigenvalues.front(), greatest = eigenvalues.back();
    const auto boundAt = [&](int degree) { return chebyshevResidual(degree, least, greatest, least); };

    for (std::size_t place = 0; place < places.size(); ++place) {
        picture.curve.emplace_back(places[place], found.atPlaces[k][place]);
        if (settings.isOn("chebyshev"))
            picture.chebyshev.emplace_back(places[place], chebyshevResidual(k, least, greatest, places[place]));
    }
    for (std::size_t place = 0; place < eigenvalues.size(); ++place)
        picture.atEigenvalues.emplace_back(eigenvalues[place], found.atEigenvalues[k][place]);
    std::vector<double> bound{1};
    while (std::isnan(firstBelow(bound)))
        bound.push_back(boundAt(static_cast<int>(bound.size())));

    Plot plot = residualAxes("Iteration k");
    plot.x.to = std::max(10.0, std::ceil(last / 10.0 + 0.2) * 10);
    plot.cursor = k;
    plot.curves.push_back(historyCurve(found.history, "CG", lookOf("cg")));
    if (settings.isOn("chebyshev"))
        plot.curves.push_back(historyCurve(std::span(bound).first(std::min<std::size_t>(bound.size(), *plot.x.to + 1)),
                                           "Chebyshev", {chebyshevColour, Qt::DashLine}));
    const Painting painting = [picture](QPainter& painter, QSizeF size, const Theme& theme) {
        paintPolynomial(painter, size, picture, theme);
    };
    const QString caption = QString("%1, κ = %2. CG %3.")
                                .arg(countText(std::ssize(eigenvalues), "eigenvalue", "eigenvalues"),
                                     numberText(greatest / least), progressText(found.history));
    return {{.subtitle = caption,
             .panes = {{painting, QString("The polynomial of degree %1, and the residual's parts").arg(k), 1.6},
                       {plot, "The run"}}},
            {{"last", 1.0 * last},
             {"iterations", firstBelow(found.history)},
             {"bound_iterations", firstBelow(bound)},
             {"unknowns", 1.0 * eigenvalues.size()},
             {"distinct", 1.0 * std::set(eigenvalues.begin(), eigenvalues.end()).size()},
             {"kappa", greatest / least},
             {"residual", found.history[k]},
             {"bound", boundAt(k)},
             {"near_zero", found.atPlaces[k].front()},
             {"greatest_regrows", regrowthOfGreatest(found)},
             {"at_least", found.atEigenvalues[k].front()},
             {"at_greatest", found.atEigenvalues[k].back()}},
            found.system};
}

/// Which part of a cluster the mouse holds.
enum Grip { lowerEnd, wholeCluster, upperEnd, gripsOfCluster };

/// Takes hold of the nearest cluster, or adds an eigenvalue. The right button removes one.
int gripAt(const Pointer& pointer, std::vector<Cluster>& clusters, const ExhibitSettings& settings) {
    const Plane plane = polynomialPlane(pointer.size);
    const double at = plane.pointAt(pointer.at).x(), slack = 10 / plane.unit();
    const std::vector<Cluster> drawn = narrowed(clusters, settings);
    const auto gapOf = [&](const Cluster& cluster) {
        return std::max(std::abs(at - cluster.centre) - cluster.halfWidth, cluster.count > 1 ? slack / 2 : 0);
    };
    const auto nearest = std::ranges::min_element(drawn, {}, gapOf);
    const auto index = static_cast<int>(nearest - drawn.begin());
    const bool hits = gapOf(*nearest) <= slack;
    if (pointer.secondary) {
        if (hits && clusters.size() > 1)
            clusters.erase(clusters.begin() + index);
        return -1;
    }
    if (!hits && (clusters.size() == mostClusters || !plane.area().contains(pointer.at)))
        return -1;
    if (!hits) {
        clusters.push_back({std::clamp(at, leastEigenvalue, greatestEigenvalue)});
        return static_cast<int>(drawn.size()) * gripsOfCluster + wholeCluster;
    }
    const bool atEnd = settings.number("width") == 1 && nearest->halfWidth > 2 * slack &&
                       std::abs(at - nearest->centre) > nearest->halfWidth - slack;
    return index * gripsOfCluster + (!atEnd ? wholeCluster : at < nearest->centre ? lowerEnd : upperEnd);
}

void dragSpectrum(const Pointer& pointer, ExhibitSettings& settings) {
    if (pointer.pane != 0)
        return;
    std::vector<Cluster> clusters = clustersIn(settings);
    const int grip =
        pointer.phase == Pointer::Phase::press ? gripAt(pointer, clusters, settings) : settings.whole("held");
    if (grip >= 0 && grip / gripsOfCluster < std::ssize(clusters)) {
        const Plane plane = polynomialPlane(pointer.size);
        const auto within = [&](QPointF at) {
            return std::clamp(plane.pointAt(at).x(), -0.5, greatestEigenvalue + 0.5);
        };
        Cluster& cluster = clusters[grip / gripsOfCluster];
        double from = cluster.centre - cluster.halfWidth, to = cluster.centre + cluster.halfWidth;
        const int part = grip % gripsOfCluster;
        const double move = std::clamp(within(pointer.at) - within(pointer.previous),
                                       part == upperEnd ? from - to : std::min(leastEigenvalue - from, 0.0),
                                       part == lowerEnd ? to - from : std::max(greatestEigenvalue - to, 0.0));
        from += part == upperEnd ? 0 : move;
        to += part == lowerEnd ? 0 : move;
        cluster = {(from + to) / 2, std::abs(to - from) / 2, cluster.count};
    }
    settings.set("spectrum", spectrumText(clusters));
    settings.set("held", pointer.phase == Pointer::Phase::release ? -1 : grip);
}

} // namespace

std::vector<Exhibit> krylovSpacesExhibits() {
    return {openToOwnMethod(
        {.name = "polynomial",
         .defaults =
             {{{"spectrum", "1,2.5,4,6,7.5,9.5"}, {"width", "1"}, {"k", "2"}, {"chebyshev", "off"}, {"held", "-1"}}},
         .controls = {{"k", "Iteration", "Steps through CG's iterations", Control::Playback{"last", 2}},
                      {"width", "Clusters' width", "As a share of the width that they were given",
                       Control::Slider{.stops = {0, 0.001, 0.01, 0.03, 0.1, 0.3, 1}}},
                      {"chebyshev", "Chebyshev", "The best polynomial for all that lies between the spectrum's ends",
                       Control::Switch{}}},
         .show = showPolynomial,
         .point = dragSpectrum})};
}

} // namespace residua
