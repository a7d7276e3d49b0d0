#include "engine/problem/unknown_files.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/io/load.hpp"
#include "engine/model/nodes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

/// An array that has a row for each unknown, or had a column for each.
struct UnknownTable {
    int width = 0;
    std::vector<double> values; ///< row by row
    bool isComplex = false;     ///< it is a real equivalent, twice as long and as wide as its file
};

UnknownTable loadUnknownTable(const Problem& problem, const std::string& path, std::string_view flag, int widest,
                              bool mayBeComplex, TaskControl& control) {
    const std::shared_ptr<const Matrix> array = loadArray(path, control).matrix;
    if (array->isComplex && !mayBeComplex)
        throw InputError(path, fmt::format("the values are complex, and {} needs real ones here", flag));
    const int each = array->isComplex ? 2 : 1;
    const Index unknowns = problem.system->matrix->rows / rowsPerUnknown(problem);
    const bool isTurned = array->rows != unknowns * each && array->cols == unknowns * each;
    if (array->rows != unknowns * each && !isTurned)
        throw InputError(path, fmt::format("it has {} of {}, but {} needs a row for each of the matrix's {}",
                                           counted(array->rows / each, "row"), counted(array->cols / each, "number"),
                                           flag, counted(unknowns, "unknown")));
    UnknownTable table{isTurned ? array->rows : array->cols, {}, array->isComplex};
    if (table.width == 0 || table.width > widest * each)
        throw InputError(path,
                         fmt::format("it has {} for each unknown, and {} takes {}{}",
                                     counted(table.width / each, "number"), flag, widest > 1 ? "1 to " : "", widest));
    table.values.resize(static_cast<std::size_t>(array->rows) * array->cols);
    for (Index row = 0; row < array->rows; ++row)
        array->forEachInRow(row, [&](Index column, double value) {
            const auto [unknown, k] = isTurned ? std::pair(column, row) : std::pair(row, column);
            // The transpose of a real equivalent is that of the conjugate transpose.
            const bool isFlipped = isTurned && array->isComplex && row % 2 != column % 2;
            table.values[std::int64_t{unknown} * table.width + k] = isFlipped ? -value : value;
        });
    return table;
}

} // namespace

void takeFieldNumbers(Problem& problem, TaskControl& control) {
    const std::string& path = problem.setup.fields;
    const std::vector<double> given = loadUnknownTable(problem, path, "--fields", 1, false, control).values;
    std::vector<double> numbers;
    for (std::size_t k = 0; k < given.size(); ++k) {
        if (std::ranges::find(numbers, given[k]) != numbers.end())
            continue;
        if (given[k] != std::floor(given[k]))
            throw InputError(path, fmt::format("entry {} is {}, and a field's number is whole", k + 1, given[k]));
        if (numbers.size() == mostFields)
            throw InputError(path, fmt::format("it numbers more than {} fields, which is the limit", mostFields));
        numbers.push_back(given[k]);
    }
    if (numbers.size() < 2)
        return;
    std::ranges::sort(numbers);
    problem.dofs.fields.clear();
    for (const double number : numbers)
        problem.dofs.fields.emplace_back().name = fmt::format("field {}", number);
    std::vector<std::uint8_t>& fieldOf = problem.system->fieldOf;
    fieldOf.resize(problem.system->matrix->rows);
    for (std::size_t row = 0, each = rowsPerUnknown(problem); row < fieldOf.size(); ++row)
        fieldOf[row] = static_cast<std::uint8_t>(std::ranges::find(numbers, given[row / each]) - numbers.begin());
}

Coordinates loadCoordinates(const Problem& problem, TaskControl& control) {
    constexpr double farthest = 1e150; // whose square is still a number
    const std::string& path = problem.setup.coordinates;
    const UnknownTable table = loadUnknownTable(problem, path, "--coordinates", 3, false, control);
    if (!std::ranges::all_of(table.values, [](double value) { return std::abs(value) <= farthest; }))
        throw InputError(path, fmt::format("it holds a coordinate beyond {}", farthest));
    Coordinates coordinates{table.width, std::vector<Point>(problem.system->matrix->rows)};
    for (std::size_t row = 0, each = rowsPerUnknown(problem); row < coordinates.points.size(); ++row)
        std::copy_n(&table.values[row / each * table.width], table.width, coordinates.points[row].begin());
    return coordinates;
}

NearNullSpace loadModes(const Problem& problem, TaskControl& control) {
    const std::string& path = problem.setup.modes;
    const bool isComplex = problem.system->matrix->isComplex;
    UnknownTable table = loadUnknownTable(problem, path, "--modes", mostModes, isComplex, control);
    if (std::ranges::all_of(table.values, [](double value) { return value == 0; }))
        throw InputError(path, "all its values are zero, so it holds no mode");
    if (table.isComplex || !isComplex)
        return {table.width, std::move(table.values), {}};
    NearNullSpace space{2 * table.width, std::vector<double>(4 * table.values.size()), {}};
    for (std::size_t k = 0; k < table.values.size(); ++k)
        for (std::size_t part = 0; part < 2; ++part)
            space.values[(2 * (k / table.width) + part) * space.modes + 2 * (k % table.width) + part] = table.values[k];
    return space;
}

} // namespace residua
