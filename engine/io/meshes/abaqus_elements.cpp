#include "engine/io/meshes/abaqus_elements.hpp"

#include "engine/base/text.hpp"
#include "engine/io/meshes/sides.hpp"

#include <algorithm>
#include <charconv>
#include <map>

namespace residua {
namespace {

using enum CellType;

/// A family's name is followed by the number of nodes, and then by letters that do not change the shape.
constexpr std::string_view solids = "c3d dc3d dcc3d ac3d coh3d gk3d q3d qec3d ec3d emc3d f3d fc3d sc css";
constexpr std::string_view flats = "cps cpe cpeg cax cgax dc2d dcax dcc2d dccax ac2d acax emc2d coh2d cohax warp2d m3d "
                                   "r3d sfm3d s ds stri";
constexpr std::string_view lines = "t2d t3d dc1d r2d";

/// The beginnings of the names of elements that fill no part of a body.
constexpr std::string_view fittings =
    // Points, and links between points
    "mass rotaryi heatcap spring dashpot conn2d conn3d joint gap dgap dcoup itt itsuni itscyl drag2d drag3d pc3d pd3d "
    "gk2d2 gkax2 gk3d2 gk3d4l gk3d6l "
    // Lines that bound no flat cell
    "b23 b33 pipe elbow frame rb2d rb3d rax sax dsax max mgax sfmax sfmgax ac1d dcc1d dccax2 fp2d fp3d fpc2d fpc3d "
    "isl psi ls3s ls6 "
    // What lies outside the body: infinite elements, acoustic interfaces and the walls of cavities
    "cin acin asi f2d fax f3d3 flink";

/// The types whose name does not tell the number of their nodes.
std::optional<AbaqusElement> irregularElement(std::string_view name) {
    static constexpr std::pair<std::string_view, AbaqusElement> table[] = {
        {"stri65", {triangle, 6}},
        // A beam's second digit is its order.
        {"b21", {line, 2}},
        {"b22", {line, 3}},
        {"b31", {line, 2, 1}},
        {"b32", {line, 3, 1}},
        {"c3d15v", {prism, 15, 3}},
        {"c3d27", {hexahedron, 21, 6}},
        // Cohesive elements with pore pressure may list a layer of nodes between their two faces.
        {"coh2d4p", {quad, 4, 2}},
        {"cohax4p", {quad, 4, 2}},
        {"coh3d6p", {prism, 6, 3}},
        {"coh3d8p", {hexahedron, 8, 4}}};
    for (const auto& [start, element] : table)
        if (name.starts_with(start))
            return element;
    return std::nullopt;
}

std::optional<AbaqusElement> withNodes(int nodes, std::initializer_list<AbaqusElement> choices) {
    for (const AbaqusElement& choice : choices)
        if (choice.nodes == nodes)
            return choice;
    return std::nullopt;
}

} // namespace

std::optional<AbaqusElement> abaqusElement(std::string_view name) {
    if (isAbaqusFitting(name))
        return std::nullopt;
    if (const auto element = irregularElement(name))
        return element;
    for (std::size_t length = 1; length < name.size(); ++length) {
        int nodes = 0;
        std::from_chars(name.data() + length, name.data() + name.size(), nodes);
        const std::string_view family = name.substr(0, length);
        if (nodes > 0 && isOneOf(family, solids))
            return withNodes(nodes, {{tetra, 4},
                                     {tetra, 10},
                                     {pyramid, 5},
                                     {pyramid, 13},
                                     {prism, 6},
                                     {prism, 15},
                                     {hexahedron, 8},
                                     {hexahedron, 20}});
        if (nodes > 0 && isOneOf(family, flats)) {
            auto flat = withNodes(nodes, {{triangle, 3}, {triangle, 6}, {quad, 4}, {quad, 8}, {quad, 9}});
            if (flat)
                flat->isShell = family == "s";
            return flat;
        }
        if (nodes > 0 && isOneOf(family, lines))
            return withNodes(nodes, {{line, 2}, {line, 3}});
    }
    return std::nullopt;
}

bool isAbaqusFitting(std::string_view name) {
    static const std::vector<std::string_view> starts = split(fittings, ' ');
    // D is a pipe of CalculiX's networks.
    return name == "d" || std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

const Cells& abaqusSides(CellType type) {
    static const std::map<CellType, Cells> table{
        {line, {}},
        {triangle, sidesOf({{0, 1}, {1, 2}, {2, 0}})},
        {quad, sidesOf({{0, 1}, {1, 2}, {2, 3}, {3, 0}})},
        {tetra, sidesOf({{0, 1, 2}, {0, 3, 1}, {1, 3, 2}, {2, 3, 0}})},
        {pyramid, sidesOf({{0, 1, 2, 3}, {0, 4, 1}, {1, 4, 2}, {2, 4, 3}, {3, 4, 0}})},
        {prism, sidesOf({{0, 1, 2}, {3, 5, 4}, {0, 3, 4, 1}, {1, 4, 5, 2}, {2, 5, 3, 0}})},
        {hexahedron, sidesOf({{0, 1, 2, 3}, {4, 7, 6, 5}, {0, 4, 5, 1}, {1, 5, 6, 2}, {2, 6, 7, 3}, {3, 7, 4, 0}})}};
    return table.at(type);
}

} // namespace residua
