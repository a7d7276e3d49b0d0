#include "engine/problem/vectors.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/io/load.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

/// Reads a value for each of `count` rows or columns, which may have `labels`. For an assembled problem a whole nodal
/// field will do too.
std::vector<double> loadUnknowns(Problem& problem, const std::string& path, Index count, std::string_view what,
                                 const std::vector<std::string>& labels, TaskControl& control) {
    std::vector<std::string> notes;
    std::vector<double> values = loadVectorInOrder(path, labels, control, &notes);
    for (const std::string& note : notes)
        problem.findings.push_back({"input-note", Severity::note, validUtf8(baseName(path)) + ": " + note, "", {}});
    if (std::ssize(values) == count)
        return values;
    const std::string held = counted(std::ssize(values), "value");
    if (!problem.input->mesh)
        throw InputError(path, fmt::format("it holds {}, but the matrix has {}", held, counted(count, what)));

    const std::vector<Index>& unknownOf = problem.dofs.fields[0].nodes.unknownOf;
    if (values.size() != unknownOf.size())
        throw InputError(path, fmt::format("it holds {}, but the problem has {} ({} nodal values with "
                                           "the fixed ones)",
                                           held, counted(count, "unknown"), unknownOf.size()));
    std::vector<double> free(count);
    for (std::size_t k = 0; k < values.size(); ++k)
        if (unknownOf[k] != NodeMap::noUnknown)
            free[unknownOf[k]] = values[k];
    return free;
}

} // namespace

void takeVectors(Problem& problem, TaskControl& control) {
    const ProblemSetup& setup = problem.setup;
    LinearSystem& system = *problem.system;
    const Matrix& matrix = *system.matrix;
    if (setup.rhs == "ones")
        system.rhs.assign(matrix.rows, 1.0);
    else if (!setup.rhs.empty())
        system.rhs = loadUnknowns(problem, setup.rhs, matrix.rows, "row", problem.input->labels.rows, control);
    else if (std::ssize(system.rhs) != matrix.rows)
        throw InputError(problem.input->source,
                         fmt::format("its right-hand side holds {}, but the matrix has {}",
                                     counted(std::ssize(system.rhs), "value"), counted(matrix.rows, "row")));
    if (!setup.start.empty())
        system.start =
            loadUnknowns(problem, setup.start, matrix.cols, "column", problem.input->labels.columns, control);
}

} // namespace residua
