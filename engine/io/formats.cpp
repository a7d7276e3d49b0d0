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
        {"mat", "MATLAB", {".mat"}, matrix, isMatlab, readMatlab},
        {"petsc-matlab", "PETSc text for MATLAB", {".m"}, matrix, isPetscMatlab, readPetscMatlab},
        {"hypre", "hypre IJ", {".00000"}, matrix, isHypre, readHypre},
        {"abaqus-matrix", "Abaqus matrix", {}, matrix, nullptr, readAbaqusMatrix},
        {"triplets", "Row, column, value", {".csv", ".tsv", ".txt", ".dat", ".coo", ".xlsx"}, matrix, nullptr, readTriplets},
        {"dense", "Dense text", {".csv", ".tsv", ".txt", ".dat", ".xlsx"}, matrix, nullptr, readDenseText},

        {"gmsh", "Gmsh", {".msh"}, mesh, isGmsh, readGmsh},
        {"vtk", "VTK legacy", {".vtk"}, mesh, isLegacyVtk, readLegacyVtk},
        {"pvd", "ParaView collection", {".pvd"}, mesh, isVtkCollection, readVtkCollection},
        {"vtu", "VTK XML", {".vtu", ".vtp", ".vts", ".vtr", ".vti", ".pvtu"}, mesh, isXmlVtk, readXmlVtk},
        {"exodus", "Exodus II", {".e", ".exo", ".ex2", ".g", ".gen"}, mesh, isExodus, readExodus},
        {"xdmf", "XDMF", {".xdmf", ".xmf"}, mesh, isXdmf, readXdmf},
        {"mfem", "MFEM", {}, mesh, isMfem, readMfem},
        {"medit", "Medit", {".mesh"}, mesh, isMedit, readMedit},
        {"abaqus", "Abaqus", {".inp"}, mesh, isAbaqus, readAbaqus},
        {"nastran", "Nastran bulk data", {".bdf", ".nas", ".nastran"}, mesh, isNastran, readNastran},
        {"stl", "STL", {".stl"}, mesh, isStl, readStl},
        {"obj", "Wavefront OBJ", {".obj"}, mesh, nullptr, readObj},
        {"ply", "PLY", {".ply"}, mesh, isPly, readPly},

        {"edges", "Edge list", {".csv", ".tsv", ".txt", ".edges", ".edgelist", ".el", ".xlsx"}, graph, nullptr, readEdgeList},
        {"adjacency-list", "Adjacency list", {".csv", ".tsv", ".txt", ".adjlist", ".xlsx"}, graph, nullptr, readAdjacencyList},
        {"adjacency-matrix", "Adjacency matrix", {".csv", ".tsv", ".txt", ".xlsx"}, graph, nullptr, readAdjacencyMatrix},
        {"graphml", "GraphML", {".graphml"}, graph, isGraphMl, readGraphMl},
        {"gexf", "GEXF", {".gexf"}, graph, isGexf, readGexf},
        {"gml", "GML", {".gml"}, graph, isGml, readGml},
        {"pajek", "Pajek", {".net", ".paj"}, graph, isPajek, readPajek},
        {"dot", "Graphviz DOT", {".dot", ".gv"}, graph, isDot, readDot},
        {"dimacs", "DIMACS", {".dimacs", ".gr", ".col", ".max"}, graph, isDimacs, readDimacs},
        {"aut", "Aldebaran", {".aut"}, graph, isAldebaran, readAldebaran},
    };
    // clang-format on
    return table;
}

std::string withoutArchiveEnding(std::string_view name) {
    std::string lower = lowercase(name);
    for (const std::string_view ending : archiveExtensions())
        if (lower.ends_with(ending))
            lower.resize(lower.size() - ending.size());
    return lower;
}

const FormatInfo* identifyFormat(std::string_view name, std::string_view bytes) {
    for (const FormatInfo& format : formats())
        if (format.recognises != nullptr && format.recognises(bytes))
            return &format;
    const std::string lower = withoutArchiveEnding(name);
    // These look like tables but for their names.
    if (isAbaqusMatrix(lower, bytes))
        return &*std::ranges::find(formats(), &readAbaqusMatrix, &FormatInfo::read);
    if (isHyprePart(lower, bytes))
        return &*std::ranges::find(formats(), &readHypre, &FormatInfo::read);
    // People give these endings to tables too.
    const std::string_view start = bytes.substr(0, 1 << 20);
    if ((lower.ends_with(".mat") || lower.ends_with(".m") || lower.ends_with(".00000")) &&
        start.find('\0') == std::string_view::npos && start.find('\n') != std::string_view::npos &&
        start.find("= [") == std::string_view::npos)
        return nullptr;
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
