// What can be asked of the rows of schema.cpp.

#include "kernels/solvers/schema.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

template <class Row>
const Row* rowNamed(const std::vector<Row>& rows, std::string_view name) {
    const auto row = std::ranges::find(rows, name, &Row::name);
    return row != rows.end() ? &*row : nullptr;
}

} // namespace

bool SolverParameter::allows(double number) const {
    if (kind == count)
        return number >= least && number <= most && number == std::floor(number);
    return (includesLeast ? number >= least : number > least) && number < most;
}

std::string SolverParameter::range() const {
    return fmt::format(fmt::runtime(kind == count   ? "a whole number from {} to {}"
                                    : includesLeast ? "at least {} and below {}"
                                                    : "between {} and {}"),
                       least, most);
}

const ParameterChoice* SolverParameter::choice(std::string_view named) const {
    return rowNamed(choices, named);
}

const SolverParameter* SolverType::parameter(std::string_view named) const {
    return rowNamed(parameters, named);
}

const SolverType* SolverFamily::find(std::string_view name) const {
    return rowNamed(types, name);
}

} // namespace residua
