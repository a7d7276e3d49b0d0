#include "engine/io/formats.hpp"

#include "engine/base/text.hpp"
#include "engine/io/matrices/petsc.hpp"
#include "engine/io/readers.hpp"

#include <algorithm>

namespace residua {

std::span<const FormatInfo> formats() {
    using enum InputKind;
    // clang-format off
    static const std::vector<FormatInfo> table = {
        {"mtx", "Matrix Market", {".mtx", ".mm"}, matrix, isMatrixMarket, readMatrixMarket},
        {"hb", "Harwell-Boeing, Rutherford-Boeing",
         {".hb", ".rb", ".rua", ".rsa", ".rra", ".rza", ".pua", ".psa", ".cua", ".csa", ".cha"},
         matrix, isHarwellBoeing, readHarwellBoeing},
        {"petsc", "PETSc binary", {".petsc"}, matrix, isPetsc, readPetsc},
        {"petsc-symmetric", "PETSc binary, symmetric", {}, matrix, nullptr, readPetscSymmetric},
        {"petsc-general", "PETSc binary, as listed", {}, matrix, nullptr, readPetscGeneral},
        {"petsc-complex", "PETSc binary, complex", {}, matrix, nullptr, readPetscComplex},
        {"petsc-complex-symmetric", "PETSc binary, complex symmetric", {}, matrix, nullptr, readPetscComplexSymmetric},
        {"petsc-hermitian", "PETSc binary, Hermitian", {}, matrix, nullptr, readPetscHermitian},
        {"npz", "SciPy sparse matrix", {".npz"}, matrix, nullptr, readNpz},
        {"npy", "NumPy array", {".npy"}, matrix, isNpy, readNpy},
        {"triplets", "Row, column, value", {".csv", ".tsv", ".txt", ".dat", ".coo"}, matrix, nullptr, readTriplets},
        {"dense", "Dense text", {".csv", ".tsv", ".txt", ".dat"}, matrix, nullptr, readDenseText},

        {"gmsh", "Gmsh", {".msh"}, mesh, isGmsh, readGmsh},
        {"vtk", "VTK legacy", {".vtk"}, mesh, isLegacyVtk, readLegacyVtk},
        {"vtu", "VTK XML", {".vtu", ".vtp", ".vts", ".vtr", ".vti"}, mesh, isXmlVtk, readXmlVtk},
        {"exodus", "Exodus II", {".e", ".exo", ".ex2", ".g", ".gen"}, mesh, isExodus, readExodus},
        {"medit", "Medit", {".mesh"}, mesh, isMedit, readMedit},
        {"abaqus", "Abaqus", {".inp"}, mesh, isAbaqus, readAbaqus},
        {"stl", "STL", {".stl"}, mesh, isStl, readStl},
        {"obj", "Wavefront OBJ", {".obj"}, mesh, nullptr, readObj},
        {"ply", "PLY", {".ply"}, mesh, isPly, readPly},

        {"edges", "Edge list", {".csv", ".tsv", ".txt", ".edges", ".edgelist", ".el"}, graph, nullptr, readEdgeList},
        {"adjacency-list", "Adjacency list", {".csv", ".tsv", ".txt", ".adjlist"}, graph, nullptr, readAdjacencyList},
        {"adjacency-matrix", "Adjacency matrix", {".csv", ".tsv", ".txt"}, graph, nullptr, readAdjacencyMatrix},
        {"graphml", "GraphML", {".graphml"}, graph, isGraphMl, readGraphMl},
        {"gml", "GML", {".gml"}, graph, isGml, readGml},
        {"pajek", "Pajek", {".net", ".paj"}, graph, isPajek, readPajek},
        {"dot", "Graphviz DOT", {".dot", ".gv"}, graph, isDot, readDot},
        {"dimacs", "DIMACS", {".dimacs", ".gr", ".col", ".max"}, graph, isDimacs, readDimacs},
        {"aut", "Aldebaran", {".aut"}, graph, isAldebaran, readAldebaran},
    };
    // clang-format on
    return table;
}

const FormatInfo* identifyFormat(std::string_view name, std::string_view bytes) {
    for (const FormatInfo& format : formats())
        if (format.recognises != nullptr && format.recognises(bytes))
            return &format;
    std::string lower = lowercase(name);
    for (const std::string_view ending : archiveExtensions())
        if (lower.ends_with(ending))
            lower.resize(lower.size() - ending.size());
    const auto hasEnding = [&](const FormatInfo& format) {
        return std::ranges::any_of(format.extensions, [&](std::string_view ending) { return lower.ends_with(ending); });
    };
    return std::ranges::count_if(formats(), hasEnding) == 1 ? &*std::ranges::find_if(formats(), hasEnding) : nullptr;
}

std::span<const std::string_view> archiveExtensions() {
    static constexpr std::string_view extensions[] = {".gz", ".bz2", ".xz", ".zst", ".zip", ".tar", ".tgz"};
    return extensions;
}

} // namespace residua
