#include "app/render/charts/styled_plot.hpp"

#include "app/render/charts/convergence.hpp"
#include "app/render/charts/markers.hpp"
#include "app/ui/wording.hpp"
#include "engine/base/input_error.hpp"

#include <algorithm>
#include <ranges>

namespace residua {
namespace {

/// `name` is x or y. Returns whether the axis has kept its scale and both of its ends.
bool restyleAxis(Plot::Axis& axis, const std::string& name, const FigureStyle& style) {
    if (const auto label = style.text(name + "-label"))
        axis.title = toQt(*label);
    if (!axis.names.empty())
        return true;
    axis.ticks = style.ticks(name + "-ticks");
    const auto [from, to] = style.range(name + "-range");
    const bool reachesZero = std::min(from.value_or(1), to.value_or(1)) <= 0;
    const auto scale = style.choice(name + "-scale");
    const bool logarithmic = scale ? scale == 1 : axis.logarithmic && !reachesZero;
    if (logarithmic && reachesZero)
        throw InputError(name + "-range", "the ends of a logarithmic axis must be above zero");
    const bool isRescaled = std::exchange(axis.logarithmic, logarithmic) != logarithmic;
    if (isRescaled || (from && axis.to && *from >= *axis.to) || (to && axis.from && *to <= *axis.from))
        axis.from = axis.to = std::nullopt;
    axis.from = from ? from : axis.from;
    axis.to = to ? to : axis.to;
    return !isRescaled && axis.from && axis.to;
}

/// The settings of one series, under any of its names. A later name counts more.
class SeriesStyle {
public:
    SeriesStyle(const FigureStyle& style, std::vector<std::string> names) : style_(style), names_(std::move(names)) {}

    template <class Value>
    std::optional<Value> get(std::optional<Value> (FigureStyle::*read)(std::string_view) const, const char* key) const {
        for (const std::string& name : names_ | std::views::reverse)
            if (auto value = (style_.*read)(StyleAddress{"", &styleKeyNamed(key), StyleAddress::itemName(name)}.text()))
                return value;
        return std::nullopt;
    }
    bool isHidden() const { return get(&FigureStyle::isOn, "curve.shown") == false; }
    QString nameOr(const QString& usual) const {
        return toQt(get(&FigureStyle::text, "curve.name").value_or(usual.toStdString()));
    }

    /// `name` is the curve's key or its kind. The dash and the marker are only for a curve that `isItself` the series.
    void applyTo(Plot::Curve& curve, QString& name, bool isItself) const {
        if (const auto colour = get(&FigureStyle::colour, "curve.colour"))
            curve.ink = QColor(*colour);
        if (const auto dash = get(&FigureStyle::choice, "curve.dash"); dash && isItself)
            curve.dash = static_cast<Qt::PenStyle>(Qt::SolidLine + *dash);
        if (const auto marker = get(&FigureStyle::choice, "curve.marker"); marker && isItself)
            curve.marker = static_cast<Plot::Marker>(static_cast<std::size_t>(Plot::Marker::none) + *marker);
        const QString given = nameOr(name);
        curve.label = given.isEmpty() ? QString() : curve.label.replace(name, given);
        name = given.isEmpty() ? name : given;
    }

private:
    const FigureStyle& style_;
    std::vector<std::string> names_;
};

void restyleCurves(Plot& plot, const FigureStyle& style, const SeriesAliases& aliases) {
    const QStringList keys = settleKeys(plot);
    const auto styleOf = [&](const QString& label) { return SeriesStyle(style, {label.toStdString()}); };
    std::vector<Plot::Curve> kept;
    for (Plot::Curve& curve : plot.curves) {
        if (style.choice("palette") == 1)
            curve.ink = Qt::black;
        if (style.isOn("rings") == false && !plot.rings.isEmpty() && curve.style == Plot::Style::marks)
            curve.points.clear();
        if (!curve.key.isEmpty()) {
            std::vector<std::string> names = aliases(curve.key);
            names.insert(names.end(), {curve.key.toStdString(), std::to_string(keys.indexOf(curve.key) + 1)});
            const SeriesStyle series(style, names);
            if (series.isHidden())
                continue;
            series.applyTo(curve, curve.key, isMainCurve(curve));
        }
        if (curve.kind.isEmpty() || !styleOf(curve.kind).isHidden())
            kept.push_back(std::move(curve));
    }
    plot.curves = std::move(kept);
    dropUnusedErrorAim(plot);
    for (Plot::Curve& curve : plot.curves)
        if (!curve.kind.isEmpty())
            styleOf(curve.kind).applyTo(curve, curve.kind, true);

    std::erase_if(plot.levels,
                  [&](const Plot::Level& level) { return styleOf(level.label.section(' ', 0, 0)).isHidden(); });
    for (Plot::Level& level : plot.levels)
        level.label = styleOf(level.label.section(' ', 0, 0)).nameOr(level.label);
    if (!plot.rings.isEmpty())
        plot.rings = styleOf("rings").nameOr(plot.rings);
}

/// Whether its labels say no more than the names of its series.
bool canShareLegend(const Plot* plot) {
    const auto isKeyed = [](const Plot::Curve& curve) { return !curve.key.isEmpty(); };
    return (plot->naming == Plot::Naming::automatic || plot->naming == Plot::Naming::below) &&
           std::ranges::any_of(plot->curves, isKeyed) &&
           std::ranges::all_of(plot->curves | std::views::filter(isKeyed), [](const auto& curve) {
               return curve.label.isEmpty() || curve.label == curve.key || !curve.kind.isEmpty();
           });
}

} // namespace

QStringList settleKeys(Plot& plot) {
    QStringList keys;
    for (Plot::Curve& curve : plot.curves) {
        if (isMainCurve(curve) && curve.key.isEmpty())
            curve.key = curve.label;
        if (isMainCurve(curve) && !curve.key.isEmpty() && !keys.contains(curve.key))
            keys << curve.key;
    }
    return keys;
}

void restyle(Plot& plot, const FigureStyle& style, const SeriesAliases& aliases) {
    restyleCurves(plot, style, aliases);
    restyleAxis(plot.x, "x", style);
    plot.cutsCurves = restyleAxis(plot.y, "y", style) && plot.cutsCurves;
    plot.hasGrid = style.isOn("grid").value_or(true);
    plot.framed = style.isOn("frame").value_or(false);
    if (const auto legend = style.choice("legend"))
        plot.naming = static_cast<Plot::Naming>(static_cast<std::size_t>(Plot::Naming::ends) + *legend);
}

void harmonise(std::span<Plot* const> plots, bool prefersSharing) {
    constexpr std::size_t mostLabelled = 3;
    std::vector<Plot*> sharing;
    std::ranges::copy_if(plots, std::back_inserter(sharing), canShareLegend);
    std::map<QString, const Plot::Curve*> firsts;
    for (Plot* plot : sharing) {
        for (const Plot::Curve& curve : plot->curves)
            if (isMainCurve(curve) && !curve.key.isEmpty() && !curve.points.empty())
                firsts.emplace(curve.key, &curve);
        for (Plot::Curve& curve : plot->curves)
            if (const auto first = firsts.find(curve.key); first != firsts.end())
                curve.colour = first->second->colour;
    }
    assignMarkers(plots, Chart::Medium::paper);

    // One legend serves only if each series looks the same everywhere.
    const auto isAsFirst = [&](const Plot::Curve& curve) {
        const auto first = firsts.find(curve.key);
        return first == firsts.end() || !isMainCurve(curve) || curve.points.empty() ||
               std::tie(curve.ink, curve.dash, curve.marker) ==
                   std::tie(first->second->ink, first->second->dash, first->second->marker);
    };
    std::erase_if(sharing, [&](const Plot* plot) { return !std::ranges::all_of(plot->curves, isAsFirst); });
    if (sharing.size() > 1 &&
        (prefersSharing || firsts.size() > mostLabelled || sharing.front()->naming == Plot::Naming::below))
        for (Plot* plot : sharing)
            plot->naming = Plot::Naming::shared;
}

} // namespace residua
