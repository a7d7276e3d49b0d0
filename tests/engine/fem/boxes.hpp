#pragma once

#include "engine/fem/setup_text.hpp"
#include "engine/mesh/geometry.hpp"
#include "engine/mesh/topology.hpp"
#include "engine/problem/make_problem.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

namespace residua::test {

/// What fills the squares or cubes of each slice of a box, from left to right; the last goes on to the end.
/// Pyramids before tetrahedra are cut to meet them.
using Filling = std::vector<CellType>;

inline void fillCube(Mesh& mesh, CellType type, bool meetsTetrahedra, const std::array<Index, 8>& at) {
    using enum CellType;
    const auto add = [&](CellType cell, std::vector<Index> corners) {
        for (Index& corner : corners)
            corner = corner < 8 ? at[corner] : mesh.nodes() - 1;
        mesh.cells.add(cell, corners);
    };
    if (type == quad || type == hexahedron)
        add(type, type == quad ? std::vector{0, 1, 2, 3} : std::vector{0, 1, 2, 3, 4, 5, 6, 7});
    for (Index k = 1; k <= 2 && (type == triangle || type == prism); ++k)
        add(type, type == triangle ? std::vector{0, k, k + 1} : std::vector{0, k, k + 1, 4, k + 4, k + 5});
    constexpr std::array ring{1, 2, 3, 7, 4, 5, 1};
    for (std::size_t k = 0; k < 6 && type == tetra; ++k)
        add(tetra, {0, ring[k], ring[k + 1], 6});
    if (type != pyramid)
        return;
    mesh.points.push_back(fem::centreOf(mesh.points, at));
    for (Index side = 0; side < 6; ++side) {
        const auto base = fem::facetsOf(hexahedron)[side];
        if (meetsTetrahedra && base[0] == 1) {
            add(tetra, {1, 2, 6, 8});
            add(tetra, {1, 6, 5, 8});
        } else {
            add(pyramid, {base[0], base[1], base[2], base[3], 8});
        }
    }
}

/// The unit square or cube in n slices each way, with its inner nodes moved by up to `jitter` of a slice.
/// Its boundaries are left (1), right (2) and sides (3), and its regions west (x < 1/2) and east.
inline Mesh boxMesh(const Filling& filling, Index n, double jitter = 0) {
    Mesh mesh;
    mesh.dim = shapeOf(filling.front()).dim;
    const Index side = n + 1, nz = mesh.dim == 3 ? n : 0;
    for (Index node = 0; node < side * side * (nz + 1); ++node) {
        const std::array at{node % side, node / side % side, node / side / side};
        const bool inner = std::all_of(at.begin(), at.begin() + mesh.dim, [&](Index k) { return k % n != 0; });
        Point& point = mesh.points.emplace_back();
        for (int axis = 0; axis < mesh.dim; ++axis)
            point[axis] = (at[axis] + (inner ? jitter * std::sin(node * (axis + 1.7)) : 0)) / n;
    }
    mesh.regions = {{"west", 1, {}}, {"east", 2, {}}};
    for (Index cube = 0; cube < n * n * std::max(nz, 1); ++cube) {
        const Index i = cube % n, a = i + side * (cube / n % n + side * (cube / n / n)), b = a + side * side;
        const auto typeAt = [&](std::size_t slice) { return filling[std::min(slice, filling.size() - 1)]; };
        Index cell = mesh.cells.size();
        fillCube(mesh, typeAt(i), typeAt(i + 1) == CellType::tetra,
                 {a, a + 1, a + side + 1, a + side, b, b + 1, b + side + 1, b + side});
        while (cell < mesh.cells.size())
            mesh.regions[2 * i / n].cells.push_back(cell++);
    }
    mesh.boundaries = {{"left", 1, {}}, {"right", 2, {}}, {"sides", 3, {}}};
    const Cells outer = fem::outerFacets(mesh);
    for (Index facet = 0; facet < outer.size(); ++facet) {
        const double x = fem::centreOf(mesh.points, outer[facet])[0];
        mesh.boundaries[x < 1e-9 ? 0 : x > 1 - 1e-9 ? 1 : 2].facets.add(outer.types[facet], outer[facet]);
    }
    mesh.nodeIds.resize(mesh.nodes());
    std::iota(mesh.nodeIds.begin(), mesh.nodeIds.end(), 1);
    return mesh;
}

inline const std::vector<Filling>& allFillings() {
    using enum CellType;
    static const std::vector<Filling> fillings{
        {triangle}, {quad},  {triangle, quad}, {tetra},
        {pyramid},  {prism}, {hexahedron},     {hexahedron, prism, pyramid, tetra}};
    return fillings;
}

inline std::string nameOf(const Filling& filling) {
    std::string name;
    for (const CellType type : filling)
        name += std::string(shapeOf(type).name) + " ";
    return name;
}

/// The text of a Gmsh file, with each boundary's facets too.
inline std::string gmshOf(const Mesh& mesh) {
    std::string nodes, elements;
    for (Index node = 0; node < mesh.nodes(); ++node)
        nodes += fmt::format("{} {}\n", node + 1, fmt::join(mesh.points[node], " "));
    int count = 0;
    const auto list = [&](const Cells& cells, int group) {
        constexpr std::array numbers{1, 2, 3, 4, 7, 6, 5};
        for (Index cell = 0; cell < cells.size(); ++cell) {
            elements += fmt::format("{} {} 1 {}", ++count, numbers[static_cast<int>(cells.types[cell])], group);
            for (const Index node : cells[cell])
                elements += fmt::format(" {}", node + 1);
            elements += '\n';
        }
    };
    list(mesh.cells, 0);
    for (const Boundary& boundary : mesh.boundaries)
        list(boundary.facets, boundary.number);
    return fmt::format("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n{}\n{}$EndNodes\n$Elements\n{}\n{}$EndElements\n",
                       mesh.nodes(), nodes, count, elements);
}

/// A set-up from its flags without their dashes, such as "fix left=0".
inline ProblemSetup setupOf(const std::vector<std::string>& flags, Physics physics = Physics::poisson) {
    ProblemSetup setup;
    setup.physics = physics;
    for (const std::string& flag : flags) {
        const std::string name = flag.substr(0, flag.find(' '));
        auto& list = name == "source"        ? setup.sources
                     : name == "coefficient" ? setup.coefficients
                     : name == "velocity"    ? setup.velocities
                     : name == "material"    ? setup.materials
                     : name == "fix"         ? setup.fixes
                     : name == "robin"       ? setup.films
                     : name == "load"        ? setup.loads
                     : name == "thickness"   ? setup.thicknesses
                                             : setup.fluxes;
        list.push_back(parseAssignment(flag.substr(name.size())));
    }
    return setup;
}

inline std::shared_ptr<const Problem> problemOn(Mesh mesh, const ProblemSetup& setup = {},
                                                TaskControl& control = TaskControl::none()) {
    auto input = std::make_shared<Input>();
    input->source = "box";
    input->mesh = std::make_shared<const Mesh>(std::move(mesh));
    return makeProblem(input, setup, control);
}

} // namespace residua::test
