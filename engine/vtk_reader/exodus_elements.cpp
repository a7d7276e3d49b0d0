#include "engine/vtk_reader/exodus_elements.hpp"

#include "engine/io/meshes/sides.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

namespace residua::vtk {
namespace {

using enum CellType;

/// Only its nodes tell a shell's shape. In the plane it is a line.
CellType shellType(std::size_t nodes, std::size_t spaceDim) {
    if (nodes == 2 || (nodes == 3 && spaceDim == 2))
        return line;
    return nodes == 3 || nodes == 6 || nodes == 7 ? triangle : quad;
}

} // namespace

std::optional<ExodusElement> exodusElement(std::string name, std::size_t nodes, std::size_t spaceDim) {
    name.resize(3);
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::toupper(letter); });
    const ExodusElement noCell, bar{line, true};
    const std::map<std::string, ExodusElement> families{{"CIR", noCell},  {"SPH", noCell},
                                                        {"SUP", noCell},  {"BAR", bar},
                                                        {"BEA", bar},     {"EDG", bar},
                                                        {"ROD", bar},     {"STR", bar},
                                                        {"TRU", bar},     {"TRI", {triangle, spaceDim == 3}},
                                                        {"QUA", {quad}},  {"SHE", {shellType(nodes, spaceDim), true}},
                                                        {"TET", {tetra}}, {"PYR", {pyramid}},
                                                        {"WED", {prism}}, {"HEX", {hexahedron}}};
    const auto found = families.find(name);
    if (found == families.end() || std::cmp_less(nodes, found->second.type ? shapeOf(*found->second.type).corners : 1))
        return std::nullopt;
    return found->second;
}

const Cells& exodusSides(CellType type) {
    static const std::map<CellType, Cells> table{
        {line, {}},
        {triangle, sidesOf({{0, 1}, {1, 2}, {2, 0}})},
        {quad, sidesOf({{0, 1}, {1, 2}, {2, 3}, {3, 0}})},
        {tetra, sidesOf({{0, 1, 3}, {1, 2, 3}, {0, 3, 2}, {0, 2, 1}})},
        {pyramid, sidesOf({{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}, {0, 3, 2, 1}})},
        {prism, sidesOf({{0, 1, 4, 3}, {1, 2, 5, 4}, {0, 3, 5, 2}, {0, 2, 1}, {3, 4, 5}})},
        {hexahedron, sidesOf({{0, 1, 5, 4}, {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}, {0, 3, 2, 1}, {4, 5, 6, 7}})}};
    return table.at(type);
}

} // namespace residua::vtk
