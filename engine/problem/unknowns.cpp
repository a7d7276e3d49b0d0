#include "engine/problem/unknowns.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/diagnose/subject.hpp"
#include "engine/mesh/measure.hpp"
#include "engine/model/nodes.hpp"
#include "engine/problem/attach_mesh.hpp"
#include "engine/problem/block_pattern.hpp"
#include "engine/problem/coordinates.hpp"
#include "engine/problem/matrix_layout.hpp"
#include "engine/problem/node_maps.hpp"
#include "engine/problem/unknown_files.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace residua {
namespace {

void noteUnknowns(Problem& problem, const std::string& message, const std::string& remedy) {
    problem.findings.push_back({"unknowns", Severity::note, message, remedy, {}});
}

/// Whether each block of so many rows has the same fields in the same order.
bool repeatsEvery(std::span<const std::uint8_t> fieldOf, std::size_t rows) {
    return !fieldOf.empty() && fieldOf.size() % rows == 0 &&
           std::equal(fieldOf.begin() + static_cast<std::ptrdiff_t>(rows), fieldOf.end(), fieldOf.begin());
}

/// A complex matrix goes by its moduli, since an imaginary diagonal entry is a zero in its real equivalent.
std::vector<std::uint8_t> multipliersOf(const Problem& problem) {
    const Matrix& matrix = *problem.system->matrix;
    if (!matrix.isComplex)
        return findMultipliers(matrix, problem.facts);
    std::vector<std::uint8_t> ofParts;
    if (!problem.facts.zeroDiagonals.empty()) {
        const Subject moduli(problem);
        for (const std::uint8_t kind : findMultipliers(moduli.matrix(), moduli.facts()))
            ofParts.insert(ofParts.end(), 2, kind);
    }
    return ofParts;
}

void splitSaddlePoint(Problem& problem) {
    std::vector<std::uint8_t> fieldOf = multipliersOf(problem);
    const int each = rowsPerUnknown(problem);
    const auto multipliers = std::ranges::count(fieldOf, std::uint8_t{1});
    // What the user says of the nodes comes before what is only found.
    if (const int size = each * std::max(1, problem.setup.blockSize);
        multipliers == 0 || ((std::ssize(fieldOf) - multipliers) % size != 0 && !repeatsEvery(fieldOf, size)))
        return;
    noteUnknowns(problem,
                 fmt::format("The unknowns are split as those of a saddle point: {} primal, and {}.",
                             (std::ssize(fieldOf) - multipliers) / each, counted(multipliers / each, "multiplier")),
                 "If that is wrong, give each unknown's field with --fields.");
    problem.system->fieldOf = std::move(fieldOf);
    problem.dofs.fields = {{.name = "primal"}, {.name = "multiplier"}};
}

/// A block holds some rows of each field if they alternate that way, and is otherwise the first field's.
/// Returns the fields whose components it has set.
std::vector<bool> takeBlockSize(Problem& problem) {
    std::vector<DofField>& fields = problem.dofs.fields;
    const std::span<const std::uint8_t> fieldOf = problem.system->fieldOf;
    const int given = problem.setup.blockSize, each = rowsPerUnknown(problem);
    std::vector<bool> isSized(fields.size());
    if (given == 0)
        return isSized;
    if (given < 0 || given > mostComponents)
        throw InputError(fmt::format("--block-size {}", given), fmt::format("it must be from 1 to {}", mostComponents));
    const int rows = given * each;
    if (repeatsEvery(fieldOf, rows)) {
        for (std::size_t field = 0; field < fields.size(); ++field)
            fields[field].nodes.components = static_cast<int>(std::ranges::count(fieldOf.first(rows), field));
        isSized.flip();
        return isSized;
    }
    if (const Index size = fieldSizes(problem)[0]; size % rows != 0)
        throw InputError(fmt::format("--block-size {}", given),
                         fmt::format("{} has {}, which is no multiple of it",
                                     fields.size() > 1 ? fields[0].name : "the matrix", counted(size / each, "row")));
    fields[0].nodes.components = rows;
    isSized[0] = true;
    return isSized;
}

void findBlockSizes(Problem& problem, const std::vector<bool>& isSized) {
    const LinearSystem& system = *problem.system;
    for (int k = 0; k < std::ssize(isSized); ++k) {
        DofField& field = problem.dofs.fields[k];
        if (isSized[k] || problem.input->grid)
            continue;
        field.nodes.components = system.matrix->isComplex ? 2 : FieldBlock(system, k).findBlockSize();
        if (field.nodes.components > rowsPerUnknown(problem))
            noteUnknowns(problem,
                         fmt::format("The pattern shows {} unknowns at each node{}.", field.nodes.components,
                                     field.name.empty() ? "" : " (" + field.name + ")"),
                         "If that is wrong, give their number with --block-size.");
    }
}

/// Returns the node of each row, and sets the dimension of their places.
std::vector<Index> placeUnknowns(Problem& problem, const std::vector<bool>& isSized, int& dim, TaskControl& control) {
    std::optional<Sites> sites;
    dim = 3;
    if (!problem.setup.coordinates.empty()) {
        const Coordinates coordinates = loadCoordinates(problem, control);
        dim = coordinates.dim;
        sites = gatherSites(problem, coordinates.points, isSized, control);
    }
    if (problem.setup.mesh.empty())
        placeAsPoints(problem, *sites);
    std::vector<Index> nodeOfRow =
        problem.setup.mesh.empty() ? std::move(sites->ofRow) : fem::attachMesh(problem, sites, isSized, control);
    dim = std::min(dim, spaceDimOf(*problem.mesh));
    return nodeOfRow;
}

} // namespace

void describeUnknowns(Problem& problem, TaskControl& control) {
    const ProblemSetup& setup = problem.setup;
    LinearSystem& system = *problem.system;
    if (!system.matrix->isSquare() || system.matrix->rows == 0)
        return;
    if (!setup.fields.empty())
        takeFieldNumbers(problem, control);
    else
        splitSaddlePoint(problem);
    const std::vector<bool> isSized = takeBlockSize(problem);
    NearNullSpace given = setup.modes.empty() ? NearNullSpace() : loadModes(problem, control);

    const std::vector<DofField>& fields = problem.dofs.fields;
    const auto hasComponents = [](const DofField& field) { return field.nodes.components > 1; };
    std::vector<Index> nodeOfRow;
    int dim = 0;
    if (!setup.mesh.empty() || !setup.coordinates.empty()) {
        nodeOfRow = placeUnknowns(problem, isSized, dim, control);
    } else {
        findBlockSizes(problem, isSized);
        if (given.modes > 0 || std::ranges::any_of(fields, hasComponents))
            nodeOfRow = nodesInTurn(problem);
        if (setup.layOutMatrix && (!problem.input->grid || fields.size() > 1 || hasComponents(fields[0])))
            fem::layOutMatrix(problem, control);
    }
    system.nearNullSpace = nearNullSpaceOf(problem, nodeOfRow, dim, std::move(given));
    if (system.nearNullSpace.modes == 0 && dim > 1 && fields[0].nodes.components == dim)
        problem.findings.push_back({"mesh-mapping",
                                    Severity::note,
                                    "Multigrid cannot use the rigid-body motions with this order of the unknowns.",
                                    "For elasticity, number all the unknowns of each node one after another.",
                                    {}});
}

} // namespace residua
