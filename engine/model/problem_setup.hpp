#pragma once

#include <array>
#include <string>
#include <vector>

namespace residua {

enum class Physics { poisson, convectionDiffusion, elasticity };

/// How several unknowns of a node are numbered: x1 y1 x2 y2 ..., or x1 x2 ... y1 y2 ....
enum class UnknownOrder { interleaved, blocks };

/// A value on a part of a mesh, written "[PLACE[:COMPONENT]=]VALUE".
struct Assignment {
    enum Component { all = -1, x, y, z, normal };

    /// A region's or a boundary's name or number, or "@X,Y,Z" for the face at a point. Empty for everywhere.
    std::string place;
    Component component = all;
    std::string value; ///< formulas in x, y and z, with commas between them

    bool operator==(const Assignment&) const = default;
};

/// All that the user chooses to turn an input into a linear system. Every member but the last has a flag on the
/// command line.
struct ProblemSetup {
    std::string rhs;   ///< empty for the input's own, "ones", or a file
    std::string start; ///< empty for zero, or a file
    /// Boxes of a grid's cells that are held at a value, each as "X0:X1,Y0:Y1[,Z0:Z1]=VALUE".
    std::vector<std::string> fixedCells;

    // For a mesh. Where places overlap, one that is named wins over "everywhere", and then the later one.
    Physics physics = Physics::poisson;
    bool ignoresStep = false; ///< of a deck, though nothing else here sets up physics
    std::vector<Assignment> sources, coefficients, velocities, materials, thicknesses; ///< by region
    std::vector<Assignment> fixes, fluxes, films;                                      ///< by boundary
    std::vector<Assignment> loads;                                                     ///< on single nodes

    // The elements.
    int degree = 0; ///< 0 for the mesh's own
    int refinements = 0;
    bool planeStress = false, axisymmetric = false; ///< in place of the mesh's own idealisation
    bool lacksIncompatibleModes = false; ///< which keep first-order quadrilaterals and hexahedra from locking

    // For a matrix.
    std::string mesh;      ///< the file of the mesh that it came from, or empty
    std::string nodeIndex; ///< a file with the node of each row, or empty if the rows follow the nodes
    UnknownOrder unknownOrder = UnknownOrder::interleaved;
    /// Files with a row for each unknown: its field's number, its place, and the near-null space. Any may be empty.
    std::string fields, coordinates, modes;
    int blockSize = 0; ///< the unknowns of a node; 0 to find that from the pattern
    /// Gives a matrix with no mesh and no grid a mesh of lines, laid out from its graph, for those who will draw it.
    bool layOutMatrix = false;

    bool operator==(const ProblemSetup&) const = default;
};

/// A list of assignments in a ProblemSetup, with its flag and its key in a study.
struct AssignmentList {
    std::vector<Assignment> ProblemSetup::* member;
    const char *flag, *key;
};
inline constexpr std::array<AssignmentList, 9> assignmentLists{{
    {&ProblemSetup::sources, "--source", "sources"},
    {&ProblemSetup::coefficients, "--coefficient", "coefficients"},
    {&ProblemSetup::velocities, "--velocity", "velocities"},
    {&ProblemSetup::materials, "--material", "materials"},
    {&ProblemSetup::thicknesses, "--thickness", "thicknesses"},
    {&ProblemSetup::fixes, "--fix", "fixes"},
    {&ProblemSetup::fluxes, "--flux", "fluxes"},
    {&ProblemSetup::films, "--robin", "films"},
    {&ProblemSetup::loads, "--load", "loads"},
}};

/// The members of a ProblemSetup that name files.
inline constexpr std::array setupFileMembers{
    &ProblemSetup::rhs,    &ProblemSetup::start,       &ProblemSetup::mesh, &ProblemSetup::nodeIndex,
    &ProblemSetup::fields, &ProblemSetup::coordinates, &ProblemSetup::modes};

} // namespace residua
