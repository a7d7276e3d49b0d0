#include "engine/lessons/numerics/sketch.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <sstream>

namespace residua {
namespace {

using Spot = Sketch::Spot;
constexpr Spot middle(Sketch::width / 2, 0.5);

Spot onOval(double turns, double size) {
    const Spot unit = std::polar(size, 2 * std::numbers::pi * turns);
    return middle + Spot(0.8 * unit.real(), 0.42 * unit.imag());
}

/// One cycle, in which a search finds one vertex at each step.
Sketch ring() {
    constexpr Index vertices = 14;
    Sketch sketch;
    for (Index v = 0; v < vertices; ++v) {
        sketch.places.push_back(onOval(0.5 + 1.0 * v / vertices, 1));
        sketch.edges.push_back({v, (v + 1) % vertices});
    }
    return sketch;
}

/// Pairs, each of which leads to the next.
Sketch necklace() {
    constexpr Index pairs = 8;
    Sketch sketch;
    for (Index k = 0; k < pairs; ++k) {
        const double x = 0.1 + 1.6 * k / (pairs - 1);
        sketch.places.insert(sketch.places.end(), {{x, 0.3}, {x, 0.7}});
        sketch.edges.insert(sketch.edges.end(), {{2 * k, 2 * k + 1}, {2 * k + 1, 2 * k}});
        if (k > 0)
            sketch.edges.push_back({2 * k - 2, 2 * k});
    }
    return sketch;
}

/// Triangles that share a vertex: one component, which a search covers in two levels.
Sketch star() {
    constexpr Index rim = 16;
    Sketch sketch{{middle}, {}};
    for (Index v = 1; v <= rim; ++v) {
        sketch.places.push_back(onOval((v - 0.5) / rim, 1));
        if (v % 2 == 0)
            sketch.edges.insert(sketch.edges.end(), {{0, v - 1}, {v - 1, v}, {v, 0}});
    }
    return sketch;
}

constexpr std::string_view mixed = "8,20;32,10;52,28;28,42;80,14;108,26;84,46;112,56;138,12;168,22;146,42;"
                                   "20,72;48,88;74,76;104,88;136,76;168,66;168,92"
                                   "/ABBCCDDBCEEFFGGEFHHGCGFIIJJKKILMMLDLMNGNGONOOPPQQRRPKQ";

} // namespace

Sketch Sketch::parse(const std::string& text) {
    if (text == "ring" || text == "necklace" || text == "star")
        return text == "ring" ? ring() : text == "star" ? star() : necklace();
    const auto refusal = [&] { return InputError(excerpt(text) + " is not a graph of 1 to 26 vertices."); };
    std::istringstream words(text == "mixed" ? std::string(mixed) : text);
    words.imbue(std::locale::classic());
    Sketch sketch;
    for (char after = ';'; after != '/';) {
        int x = 0, y = 0;
        char comma = 0;
        words >> x >> comma >> y >> after;
        if (!words || comma != ',' || (after != ';' && after != '/') || std::ssize(sketch.places) == mostVertices)
            throw refusal();
        sketch.places.emplace_back(std::clamp(x / 100.0, 0.0, width), std::clamp(y / 100.0, 0.0, 1.0));
    }
    for (char from = 0, to = 0; words >> from;) {
        if (!(words >> to) || std::min(from, to) < 'A' || std::max(from, to) - 'A' >= std::ssize(sketch.places) ||
            from == to)
            throw refusal();
        sketch.edges.push_back({from - 'A', to - 'A'});
    }
    return sketch;
}

std::string Sketch::text() const {
    std::string written;
    for (const Spot place : places)
        written += fmt::format("{:.0f},{:.0f};", 100 * place.real(), 100 * place.imag());
    written.back() = '/';
    for (const auto [from, to] : edges)
        written += {static_cast<char>('A' + from), static_cast<char>('A' + to)};
    return written;
}

void Sketch::toggle(Digraph::Edge edge) {
    const auto same = [&](Digraph::Edge other) { return other.source == edge.source && other.target == edge.target; };
    if (std::erase_if(edges, same) == 0)
        edges.push_back(edge);
}

void Sketch::remove(Index vertex) {
    places.erase(places.begin() + vertex);
    std::erase_if(edges, [&](Digraph::Edge edge) { return edge.source == vertex || edge.target == vertex; });
    for (auto& [from, to] : edges) {
        from -= from > vertex ? 1 : 0;
        to -= to > vertex ? 1 : 0;
    }
}

Graph Sketch::graph() const {
    Graph made{Digraph::fromEdges(static_cast<Index>(places.size()), edges)};
    for (std::size_t v = 0; v < places.size(); ++v)
        made.names.emplace_back(1, static_cast<char>('A' + v));
    return made;
}

} // namespace residua
