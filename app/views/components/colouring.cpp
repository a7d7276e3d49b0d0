#include "app/views/components/colouring.hpp"

#include "app/ui/wording.hpp"
#include "engine/base/text.hpp"
#include "engine/components/attributes.hpp"

#include <map>
#include <set>

namespace residua {
namespace {

using DrawnValues = std::vector<std::string_view>;
constexpr std::size_t mostKinds = 8;

/// A few small whole numbers are more likely kinds than amounts.
bool areAmounts(const DrawnValues& values) {
    std::set<std::string_view> distinct;
    for (const std::string_view value : values) {
        if (!value.empty() && !std::isfinite(toReal(value).value_or(NAN)))
            return false;
        if (!value.empty() && distinct.size() <= mostKinds)
            distinct.insert(value);
    }
    return distinct.size() > mostKinds;
}

std::vector<QColor> coloursOfAmounts(const DrawnValues& values, AttributeColours& colouring) {
    double least = INFINITY, most = -INFINITY;
    for (const std::string_view value : values)
        if (const auto number = toReal(value)) {
            least = std::min(least, *number);
            most = std::max(most, *number);
        }
    const ColourScale& scale = colouring.scale.emplace(
        least > 0 && most > 300 * least
            ? ColourScale{ColourMap::viridis, true, std::floor(std::log10(least)), std::ceil(std::log10(most))}
            : ColourScale{ColourMap::viridis, false, least, most > least ? most : least + 1});
    std::vector<QColor> colours;
    for (const std::string_view value : values)
        colours.push_back(value.empty() ? QColor() : colourAt(scale.map, scale.shadeOf(*toReal(value))));
    return colours;
}

std::vector<QColor> coloursOfKinds(const DrawnValues& values, AttributeColours& colouring) {
    std::map<std::string_view, Index> counts;
    for (const std::string_view value : values)
        ++counts[value];
    counts.erase("");
    std::vector<std::pair<std::string_view, Index>> kinds(counts.begin(), counts.end());
    std::ranges::stable_sort(kinds, std::greater{}, [](const auto& kind) { return kind.second; });
    std::map<std::string_view, QColor> colourOf{{"", {}}};
    for (std::size_t k = 0; k < kinds.size(); ++k) {
        colourOf[kinds[k].first] = QColor(k < mostKinds ? groupColour(static_cast<Index>(k)) : singletonColour);
        if (k <= mostKinds)
            colouring.legend.emplace_back(k < mostKinds ? toQt(kinds[k].first).simplified() : "others",
                                          colourOf[kinds[k].first]);
    }
    std::vector<QColor> colours;
    for (const std::string_view value : values)
        colours.push_back(colourOf[value]);
    return colours;
}

/// Of an edge that is listed several times, the first value.
DrawnValues valuesOfLinks(const Graph& graph, const Drawing& drawing, const GraphAttribute& attribute) {
    std::vector<Digraph::Edge> edges;
    for (const Drawing::Link& link : drawing.links)
        if (const auto edge = edgeOf(drawing, link))
            edges.push_back(*edge);
    const EdgeValues lookUp(graph, edges);
    DrawnValues values;
    for (const Drawing::Link& link : drawing.links) {
        const auto edge = edgeOf(drawing, link);
        const DrawnValues all = edge ? lookUp.all(*edge, attribute) : DrawnValues();
        values.push_back(all.empty() ? "" : all.front());
    }
    return values;
}

} // namespace

AttributeColours colouringOf(const Graph& graph, const Drawing& drawing, std::string_view setting) {
    const bool ofEdges = setting.starts_with("edge ");
    const GraphAttribute* attribute =
        findAttribute(ofEdges ? graph.edgeAttributes : graph.vertexAttributes, setting.substr(setting.find(' ') + 1));
    if (setting.empty() || attribute == nullptr)
        return {};
    DrawnValues values;
    if (ofEdges)
        values = valuesOfLinks(graph, drawing, *attribute);
    else
        for (const Drawing::Node& node : drawing.nodes)
            values.push_back(attribute->valueOf(node.vertex));
    AttributeColours colouring{.title = toQt(attribute->name)};
    (ofEdges ? colouring.ofLinks : colouring.ofNodes) =
        (areAmounts(values) ? coloursOfAmounts : coloursOfKinds)(values, colouring);
    return colouring;
}

} // namespace residua
