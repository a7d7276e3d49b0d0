#include "engine/study/recording/measure_error.hpp"

#include "engine/base/deadline.hpp"
#include "engine/run/race.hpp"
#include "engine/study/fields.hpp"
#include "kernels/solvers/accuracy.hpp"

#include <cmath>
#include <numeric>

namespace residua::recording {
namespace {

void removeAlong(const std::vector<double>& direction, std::vector<double>& vector) {
    const double square = std::inner_product(direction.begin(), direction.end(), direction.begin(), 0.0);
    const double share = std::inner_product(direction.begin(), direction.end(), vector.begin(), 0.0) / square;
    for (std::size_t k = 0; square > 0 && k < vector.size(); ++k)
        vector[k] -= share * direction[k];
}

/// A field that adds next to nothing to the equations is zero but for noise, and counts only in the whole.
double worstShare(const Problem& problem, const std::vector<double>& error, const std::vector<double>& x) {
    struct Squares {
        double error = 0, size = 0, effect = 0;
    };
    const LinearSystem& system = *problem.system;
    const auto fieldOf = [&](Index row) { return system.fieldOf.empty() ? 0 : system.fieldOf[row]; };
    std::vector<Squares> fields(problem.dofs.fields.size());
    for (Index row = 0; row < system.matrix->rows; ++row) {
        fields[fieldOf(row)].error += error[row] * error[row];
        fields[fieldOf(row)].size += x[row] * x[row];
        if (fields.size() > 1)
            system.matrix->forEachInRow(row, [&](Index column, double value) {
                fields[fieldOf(column)].effect += std::pow(value * x[column], 2);
            });
    }
    Squares whole;
    for (const Squares& field : fields)
        whole = {whole.error + field.error, whole.size + field.size, whole.effect + field.effect};
    double worst = whole.error == 0 ? 0 : whole.error / whole.size;
    for (const Squares& field : fields)
        if (field.effect > 1e-8 * whole.effect)
            worst = std::max(worst, field.error / field.size);
    return std::sqrt(worst);
}

} // namespace

double allowedError(double tolerance) {
    return errorLimit(tolerance);
}

double measureError(const Problem& problem, const std::vector<double>& x, std::vector<std::vector<double>> nullVectors,
                    double tolerance, double seconds, TaskControl& control) {
    constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
    if (!std::ranges::all_of(x, [](double value) { return std::isfinite(value); }))
        return unknown;
    auto fromX = std::make_shared<Problem>(problem);
    fromX->system->start = x;
    RunRequest request{.device = Device::cpu()};
    request.settings.tolerance = std::min(1e-4 * allowedError(tolerance), 1e-6);
    Deadline deadline(control, "Measuring a solve's error", seconds);
    const auto run = race(*fromX, {&request, 1}, {}, deadline).front();
    control.report("Measuring a solve's error", 1); // the race has taken a cancel for its verdict
    if (!isSuccess(run->outcome.verdict) || run->frames.empty())
        return unknown;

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
    return worstShare(problem, error, solution);
}

} // namespace residua::recording
