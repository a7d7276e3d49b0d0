#include "app/cli/flags.hpp"
#include "engine/fem/setup_text.hpp"
#include "engine/problem/node_maps.hpp"

#include <fmt/ranges.h>

#include <span>

namespace residua::cli {
namespace {

template <class Choice>
Flag choiceFlag(const char* name, std::span<const std::string_view> choices, const char* help, Choice& target) {
    return {name, fmt::format("{}", fmt::join(choices, "|")), help, [=, &target](const std::string& text) {
                target = static_cast<Choice>(readChoice(name, text, {choices.begin(), choices.end()}));
            }};
}

Flag physicsFlag(ProblemSetup& setup) {
    Flag flag = choiceFlag("--physics", physicsNames, "The equation on a mesh. Default: a deck's step, or poisson",
                           setup.physics);
    flag.take = [&setup, choose = flag.take](const std::string& text) {
        choose(text);
        setup.ignoresStep = setup.physics == Physics::poisson;
    };
    return flag;
}

} // namespace

std::vector<Flag> problemFlags(ProblemSetup& setup) {
    const auto store = [](std::string& target) { return [&target](const std::string& text) { target = text; }; };
    const auto addTo = [](std::vector<Assignment>& list) {
        return [&list](const std::string& text) { list.push_back(parseAssignment(text)); };
    };
    return {
        {"--rhs", "ones|FILE", "The right-hand side. Default: the input's own, or all ones", store(setup.rhs)},
        {"--x0", "FILE", "The starting guess. Default: zero", store(setup.start)},
        {"--fix-cells", "BOX=VALUE", "Holds the cells X0:X1,Y0:Y1[,Z0:Z1] of a built-in grid at a value",
         [&setup](const std::string& text) { setup.fixedCells.push_back(text); }},

        physicsFlag(setup),
        {"--source", "[REGION=]VALUE",
         "The source, or the body force FX,FY[,FZ]. Any VALUE may be a formula in x, y, z", addTo(setup.sources)},
        {"--coefficient", "[REGION=]VALUE", "The conductivity or diffusivity. Default: 1", addTo(setup.coefficients)},
        {"--velocity", "[REGION=]VX,VY[,VZ]", "The flow, for convection-diffusion", addTo(setup.velocities)},
        {"--material", "[REGION=]E,NU",
         "Young's modulus and Poisson's ratio, or steel, aluminium, concrete or rubber. Default: 1,0.3",
         addTo(setup.materials)},
        {"--plane-stress", "",
         "Takes a flat elastic mesh as a thin plate. Default: by a deck's elements, or plane strain",
         [&setup](const std::string&) { setup.planeStress = true; }},
        {"--axisymmetric", "", "Takes a flat mesh as a body of revolution, with the radius x and the axis y",
         [&setup](const std::string&) { setup.axisymmetric = true; }},
        {"--thickness", "[REGION=]VALUE", "Of a surface. Default: 1", addTo(setup.thicknesses)},
        {"--fix", "[NAME[:x|y|z]=]VALUE",
         "Holds a boundary at a value and frees the rest. NAME is its name or number, or @X,Y,Z for the face there",
         addTo(setup.fixes)},
        {"--flux", "[NAME[:x|y|z|n]=]VALUE",
         "The inflow through a boundary, or the force on a unit of its area; n is along its outward normal",
         addTo(setup.fluxes)},
        {"--robin", "[NAME=]H,U", "A convective boundary, whose inflow is H (U - u). It frees the rest",
         addTo(setup.films)},
        {"--load", "NODES[:x|y|z]=VALUE", "The force or the heat at each node of a node set, or at the node @X,Y,Z",
         addTo(setup.loads)},
        {"--degree", "1|2", "The order of the elements. Default: the mesh's own",
         [&setup](const std::string& text) { setup.degree = static_cast<int>(readCount("--degree", text, 1, 2)); }},
        {"--no-incompatible-modes", "", "Lets first-order quadrilaterals and hexahedra lock in elasticity",
         [&setup](const std::string&) { setup.lacksIncompatibleModes = true; }},
        {"--refine", "N", "Halves every edge of the mesh N times",
         [&setup](const std::string& text) {
             setup.refinements = static_cast<int>(readCount("--refine", text, 0, 30));
         }},

        {"--mesh", "FILE", "The mesh that a matrix came from, to show its vectors on", store(setup.mesh)},
        choiceFlag("--node-order", unknownOrderNames,
                   "With --mesh, how several unknowns of a node are numbered. Default: interleaved",
                   setup.unknownOrder),
        {"--node-index", "FILE", "With --mesh, the number of the node of each row", store(setup.nodeIndex)},
        {"--coordinates", "FILE", "The place of each unknown of a matrix. It matches the rows to --mesh in any order",
         store(setup.coordinates)},
        {"--fields", "FILE", "The number of each unknown's field. Default: one field, or the two of a saddle point",
         store(setup.fields)},
        {"--modes", "FILE", "The near-null space for multigrid, with a column for each mode", store(setup.modes)},
        {"--block-size", "N", "How many unknowns in a row belong to a node. Default: what the pattern shows",
         [&setup](const std::string& text) {
             setup.blockSize = static_cast<int>(readCount("--block-size", text, 1, mostComponents));
         }},
    };
}

} // namespace residua::cli
