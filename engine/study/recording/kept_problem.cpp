#include "engine/study/recording/kept_problem.hpp"

#include "engine/base/input_error.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace residua::recording {
namespace {

Input tableOf(std::vector<double> values, Index rows) {
    const auto columns = static_cast<Index>(values.size() / rows);
    return {.matrix = std::make_shared<const Matrix>(Matrix::dense(rows, columns, std::move(values)))};
}

/// The real parts of vectors, row by row.
std::vector<double> sideBySide(const std::vector<std::vector<double>>& vectors, Index rows) {
    std::vector<double> values;
    values.reserve(vectors.size() * rows);
    for (Index row = 0; row < rows; ++row)
        for (const std::vector<double>& vector : vectors)
            values.push_back(vector[row * (vector.size() / rows)]);
    return values;
}

/// Adds the arrays to the origin's saved files, and returns the set-up that names them.
ProblemSetup holdArrays(Origin& origin, KeptArrays& arrays, ProblemSetup setup) {
    const auto hold = [&](std::string ProblemSetup::* member, const std::string& name, Input input) {
        if (!(setup.*member).empty())
            return;
        input.source = input.name = origin.savedSetup.*member = setup.*member = name;
        origin.savedFiles.push_back({.name = name, .readings = {std::make_shared<const Input>(std::move(input))}});
    };
    const Index rows = arrays.matrix.rows / (arrays.matrix.isComplex ? 2 : 1);
    if (!arrays.fields.empty())
        hold(&ProblemSetup::fields, "its fields", tableOf(arrays.fields, rows));
    if (!arrays.modes.empty())
        hold(&ProblemSetup::modes, "its near-null space", tableOf(sideBySide(arrays.modes, rows), rows));
    if (!arrays.places.empty() && setup.nodeIndex.empty())
        hold(&ProblemSetup::coordinates, "its coordinates", tableOf(std::move(arrays.places), rows));
    if (arrays.mesh)
        hold(&ProblemSetup::mesh, "its mesh", {.mesh = arrays.mesh, .isKnownToFit = true});
    setup.blockSize = setup.blockSize != 0 ? setup.blockSize : arrays.blockSize;
    return setup;
}

/// Leaves out the likeliest cause of a misfit. Returns false if the set-up names nothing more.
bool simplify(ProblemSetup& setup) {
    const ProblemSetup before = setup;
    setup.mesh = setup.nodeIndex = {};
    setup.unknownOrder = UnknownOrder::interleaved;
    if (setup == before)
        setup = {.layOutMatrix = before.layOutMatrix};
    return setup != before;
}

} // namespace

StudySystem systemOf(KeptArrays arrays, std::vector<double> start, const std::string& name, const ProblemSetup& given,
                     bool forgives, TaskControl& control) {
    auto origin = std::make_shared<Origin>();
    ProblemSetup setup = arrays.matrix.rows > 0 ? holdArrays(*origin, arrays, given) : given;
    const auto input =
        std::make_shared<const Input>(Input{.source = name,
                                            .name = name,
                                            .matrix = std::make_shared<const Matrix>(std::move(arrays.matrix)),
                                            .rhs = std::move(arrays.rhs)});
    std::vector<Finding> warnings;
    if (arrays.isOnlyPreconditioner)
        warnings.push_back({"matrix-free", Severity::warning,
                            "The program's operator has no entries, so this is its preconditioner's matrix.",
                            "The program's run shows its own residual. Other runs solve with this matrix."});
    std::shared_ptr<Problem> problem;
    while (!problem) {
        try { // it is new, and nobody else has it yet
            problem = std::const_pointer_cast<Problem>(problemOf(input, setup, *origin, control));
        } catch (const InputError& misfit) {
            if (!forgives || !simplify(setup))
                throw;
            warnings.push_back({"mesh-mismatch", Severity::warning, fmt::format("Left out {}.", misfit.what())});
        }
    }
    problem->findings.insert(problem->findings.begin(), warnings.begin(), warnings.end());
    if (std::ranges::any_of(start, [](double value) { return value != 0; }))
        problem->system->start = std::move(start);
    std::vector<DofField>& fields = problem->dofs.fields;
    if (!setup.fields.empty() && setup.fields == origin->savedSetup.fields && fields.size() > 1 &&
        fields.size() == arrays.fieldNames.size())
        for (std::size_t k = 0; k < fields.size(); ++k)
            fields[k].name = arrays.fieldNames[k];
    return {.problem = std::move(problem), .origin = std::move(origin)};
}

} // namespace residua::recording
