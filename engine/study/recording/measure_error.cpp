#include "engine/study/recording/measure_error.hpp"

#include "engine/base/deadline.hpp"
#include "engine/problem/node_maps.hpp"
#include "engine/run/race.hpp"
#include "engine/study/fields.hpp"
#include "kernels/base/vectors.hpp"
#include "kernels/solvers/accuracy.hpp"

#include <cmath>
#include <functional>
#include <numeric>

namespace residua::recording {
namespace {

void removeAlong(const std::vector<double>& direction, std::vector<double>& vector) {
    const double square = dotOf(direction, direction);
    const double share = dotOf(direction, vector) / square;
    for (std::size_t k = 0; square > 0 && k < vector.size(); ++k)
        vector[k] -= share * direction[k];
}

/// Over some of the unknowns: the squares of their errors, of their values, and of their terms in the equations.
struct Squares {
    double count = 0, error = 0, size = 0, effect = 0;

    Squares operator+(const Squares& other) const {
        return {count + other.count, error + other.error, size + other.size, effect + other.effect};
    }
    double share() const { return error == 0 ? 0 : std::sqrt(error / size); }
};

std::vector<Squares> squaresOfFields(const Problem& problem, const std::vector<double>& error,
                                     const std::vector<double>& x) {
    const LinearSystem& system = *problem.system;
    std::vector<Squares> fields(problem.dofs.fields.size());
    for (Index row = 0; row < system.matrix->rows; ++row) {
        Squares& own = fields[fieldOfRow(system, row)];
        own = own + Squares{1, error[row] * error[row], x[row] * x[row]};
        if (fields.size() > 1)
            system.matrix->forEachInRow(row, [&](Index column, double value) {
                fields[fieldOfRow(system, column)].effect += std::pow(value * x[column], 2);
            });
    }
    return fields;
}

/// A velocity beside other fields, or a displacement that has rotations. A block size alone may as well count species.
bool isVector(const Problem& problem, std::size_t field) {
    const int components = problem.dofs.fields[field].nodes.components;
    return components > 1 && (problem.dofs.fields.size() > 1 || problem.system->nearNullSpace.modes > components);
}

/// Of each field's values that are coupled to one of its large ones, and a hundred times smaller. They are many
/// where two quantities alternate, and few where a solution dies away.
std::vector<Squares> squaresOfSmallValues(const Problem& problem, const std::vector<Squares>& fields,
                                          const std::vector<double>& error, const std::vector<double>& x) {
    const LinearSystem& system = *problem.system;
    std::vector<Squares> small(fields.size());
    for (Index row = 0; row < system.matrix->rows; ++row) {
        const std::size_t field = fieldOfRow(system, row);
        if (isVector(problem, field))
            continue;
        double largest = 0;
        system.matrix->forEachInRow(row, [&](Index column, double value) {
            if (value != 0 && fieldOfRow(system, column) == field)
                largest = std::max(largest, x[column] * x[column]);
        });
        if (1e-4 * largest > x[row] * x[row] && largest > 1e-4 * fields[field].size / fields[field].count)
            small[field] = small[field] + Squares{1, error[row] * error[row], x[row] * x[row]};
    }
    return small;
}

bool areAField(const Squares& small, const Squares& among) {
    return small.count > 0.15 * among.count;
}

/// What is 10⁷ times smaller than the rest is taken for zero.
MeasuredError worstShares(const Problem& problem, const std::vector<double>& error, const std::vector<double>& x) {
    const std::vector<Squares> fields = squaresOfFields(problem, error, x),
                               small = squaresOfSmallValues(problem, fields, error, x);
    const Squares whole = std::accumulate(fields.begin(), fields.end(), Squares());
    double ofFields = whole.share(), ofSmallValues = 0;
    for (std::size_t k = 0; k < fields.size(); ++k) {
        if (fields[k].effect > 1e-8 * whole.effect)
            ofFields = std::max(ofFields, fields[k].share());
        if (fields[k].effect > 1e-14 * whole.effect)
            ofSmallValues = std::max(ofSmallValues, fields[k].share());
        if (fields[k].effect >= 1e-14 * whole.effect && areAField(small[k], fields[k]) &&
            small[k].size > 1e-14 * fields[k].size)
            ofSmallValues = std::max(ofSmallValues, small[k].share());
    }
    return {ofFields, std::max(ofFields, ofSmallValues)};
}

} // namespace

double allowedError(double tolerance) {
    return errorLimit(tolerance);
}

bool hasManySmallValues(const Problem& problem, const std::vector<double>& x) {
    const std::vector<Squares> fields = squaresOfFields(problem, x, x);
    return !std::ranges::equal(squaresOfSmallValues(problem, fields, x, x), fields, std::not_fn(areAField));
}

MeasuredError measureError(const Problem& problem, const std::vector<double>& x,
                           std::vector<std::vector<double>> nullVectors, double tolerance, double seconds,
                           TaskControl& control) {
    if (!std::ranges::all_of(x, [](double value) { return std::isfinite(value); }))
        return {};
    auto fromX = std::make_shared<Problem>(problem);
    fromX->system->start = x;
    RunRequest request{.device = Device::cpu()};
    request.settings.tolerance = std::min(1e-4 * allowedError(tolerance), 1e-6);
    Deadline deadline(control, "Measuring a solve's error", seconds);
    const auto run = race(*fromX, {&request, 1}, {}, deadline).front();
    control.report("Measuring a solve's error", 1); // the race has taken a cancel for its verdict
    if (!isSuccess(run->outcome.verdict) || run->frames.empty())
        return {};

    Study study;
    study.problem = fromX;
    study.reference = std::make_shared<const std::vector<double>>(run->frames.back()->solution);
    std::vector<double> error = errorOf(study, x), solution = *study.reference;
    if (const std::vector<double>* found = nullVectorOf(problem); found != nullptr && nullVectors.empty())
        nullVectors.push_back(*found);
    for (const std::vector<double>& direction : nullVectors) { // PETSc's are orthogonal
        removeAlong(direction, error);
        removeAlong(direction, solution);
    }
    return worstShares(problem, error, solution);
}

} // namespace residua::recording
