#include "engine/problem/vectors.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/io/load.hpp"
#include "engine/io/matrices/entries.hpp"
#include "kernels/sparse/real_equivalent.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

/// The values at the unknowns of an assembled problem, from a whole nodal field.
std::vector<double> atUnknowns(const std::vector<double>& field, const std::vector<Index>& unknownOf, Index count) {
    std::vector<double> free(count);
    for (std::size_t k = 0; k < field.size(); ++k)
        if (unknownOf[k] != NodeMap::noUnknown)
            free[unknownOf[k]] = field[k];
    return free;
}

/// Reads vectors with a value for each of `count` rows or columns, which may have `labels`. For an assembled problem a
/// whole nodal field will do too.
Vectors loadUnknowns(Problem& problem, const std::string& path, Index count, std::string_view what,
                     const std::vector<std::string>& labels, TaskControl& control) {
    Vectors vectors = loadVectors(path, {labels, problem.system->matrix->isComplex}, control);
    for (const std::string& note : vectors.notes)
        problem.findings.push_back({"input-note", Severity::note, validUtf8(baseName(path)) + ": " + note, "", {}});
    if (vectors.isComplex && (problem.input->mesh || problem.input->grid))
        throw InputError(path, "it is complex, but the equations of a mesh or a grid are real; give its real and "
                               "imaginary parts as two columns of an .npy or .mtx file");
    const std::int64_t length = std::ssize(vectors.columns.front()) / (vectors.isComplex ? 2 : 1);
    if (length == count)
        return vectors;
    const std::string held = vectors.columns.size() == 1
                                 ? counted(length, "value")
                                 : fmt::format("{} columns of {}", vectors.columns.size(), counted(length, "value"));
    if (!problem.input->mesh)
        throw InputError(path, fmt::format("it holds {}, but the matrix has {}", held, counted(count, what)));

    const std::vector<Index>& unknownOf = problem.dofs.fields[0].nodes.unknownOf;
    if (length != std::ssize(unknownOf))
        throw InputError(path, fmt::format("it holds {}, but the problem has {} ({} nodal values with "
                                           "the fixed ones)",
                                           held, counted(count, "unknown"), unknownOf.size()));
    for (std::vector<double>& column : vectors.columns)
        column = atUnknowns(column, unknownOf, count);
    return vectors;
}

void makeComplex(Vectors& vectors) {
    if (!vectors.isComplex)
        for (std::vector<double>& column : vectors.columns)
            column = withImaginaryZeros(column);
}

} // namespace

void takeVectors(Problem& problem, TaskControl& control) {
    const ProblemSetup& setup = problem.setup;
    const Input& input = *problem.input;
    LinearSystem& system = *problem.system;
    const bool isComplex = system.matrix->isComplex;
    const Index parts = partsOf(*system.matrix), rows = system.matrix->rows / parts, cols = system.matrix->cols / parts;

    Vectors rhs, start;
    if (setup.rhs == "ones" || (setup.rhs.empty() && isComplex && input.rhs.empty())) {
        rhs.columns.emplace_back(rows, 1.0);
    } else if (!setup.rhs.empty()) {
        rhs = loadUnknowns(problem, setup.rhs, rows, "row", input.labels.rows, control);
    } else if (std::ssize(system.rhs) == system.matrix->rows) {
        rhs.columns.push_back(std::move(system.rhs));
        rhs.isComplex = isComplex;
    } else {
        throw InputError(input.source,
                         fmt::format("its right-hand side holds {}, but the matrix has {}",
                                     counted(std::ssize(system.rhs) / parts, "value"), counted(rows, "row")));
    }
    if (!setup.start.empty())
        start = loadUnknowns(problem, setup.start, cols, "column", input.labels.columns, control);
    if (start.columns.size() > 1)
        throw InputError(setup.start, fmt::format("a start is one column or one row of numbers, but this file has {}",
                                                  counted(std::ssize(start.columns), "column")));

    if (isComplex || rhs.isComplex || start.isComplex) {
        if (!isComplex)
            system.matrix = std::make_shared<const Matrix>(asComplex(*system.matrix, control));
        makeComplex(rhs);
        makeComplex(start);
    }
    system.rhs = std::move(rhs.columns.front());
    rhs.columns.erase(rhs.columns.begin());
    problem.furtherRhs = std::move(rhs.columns);
    if (!start.columns.empty())
        system.start = std::move(start.columns.front());
}

} // namespace residua
