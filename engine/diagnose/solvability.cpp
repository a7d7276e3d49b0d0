#include "engine/diagnose/solvability.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace residua {
namespace {

/// Whether the part's equations add up to 0 = (the sum of its right-hand side).
bool columnsSumToZero(const Matrix& matrix, const std::vector<Index>& part, std::vector<double>& sums) {
    double largest = 0;
    for (const Index row : part)
        matrix.forEachInRow(row, [&](Index column, double value) {
            sums[column] += value;
            largest = std::max(largest, std::abs(value));
        });
    return std::ranges::all_of(part, [&](Index column) { return std::abs(sums[column]) <= 1e-13 * largest; });
}

using Vector = std::vector<double>;

double dot(const Vector& a, const Vector& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void subtract(Vector& from, double factor, const Vector& other) {
    for (std::size_t i = 0; i < from.size(); ++i)
        from[i] -= factor * other[i];
}

/// A motion, and the forces that it takes.
struct Motion {
    Vector shape, force;
    double forceScale = 0; ///< the square of what the forces would be if nothing cancelled
};

Motion rigidMotion(const LinearSystem& system, int mode) {
    const Index rows = system.matrix->rows;
    Motion motion{Vector(rows), Vector(rows)};
    for (Index row = 0; row < rows; ++row)
        motion.shape[row] = system.nearNullSpace.values[std::int64_t{row} * system.nearNullSpace.modes + mode];
    for (Index row = 0; row < rows; ++row)
        system.matrix->forEachInRow(row, [&](Index column, double a) {
            motion.force[row] += a * motion.shape[column];
            motion.forceScale += a * motion.shape[column] * a * motion.shape[column];
        });
    return motion;
}

} // namespace

const std::vector<Index>* unbalancedPart(const Problem& problem, double tolerance) {
    if (problem.facts.floatingParts.empty())
        return nullptr;
    const LinearSystem& system = *problem.system;
    double norm = 0;
    for (const double b : system.rhs)
        norm = std::hypot(norm, b);
    std::vector<double> columnSums(system.rhs.size());
    for (const auto& part : problem.facts.floatingParts) {
        double net = 0;
        for (const Index row : part)
            net += system.rhs[row];
        const double leastResidual = std::abs(net) / std::sqrt(static_cast<double>(part.size()));
        if (leastResidual > std::max(tolerance, 1e-13) * norm && columnsSumToZero(*system.matrix, part, columnSums))
            return &part;
    }
    return nullptr;
}

bool loadDrivesRigidMotion(const Problem& problem, double tolerance) {
    if (!problem.facts.symmetric || std::ranges::count(problem.findings, "floating-part", &Finding::code) == 0)
        return false;
    const LinearSystem& system = *problem.system;
    std::vector<Motion> resisted;
    for (int mode = 0; mode < system.nearNullSpace.modes; ++mode) {
        // Mix in the earlier motions so as to need the least force.
        Motion motion = rigidMotion(system, mode);
        const double size = dot(motion.shape, motion.shape);
        for (const Motion& earlier : resisted) {
            const double share = dot(earlier.force, motion.force) / dot(earlier.force, earlier.force);
            subtract(motion.force, share, earlier.force);
            subtract(motion.shape, share, earlier.shape);
        }
        const double left = dot(motion.shape, motion.shape), work = dot(system.rhs, motion.shape);
        if (dot(motion.force, motion.force) > 1e-24 * motion.forceScale)
            resisted.push_back(std::move(motion));
        else if (left > 1e-12 * size &&
                 std::abs(work) > std::max(tolerance, 1e-10) * std::sqrt(left * dot(system.rhs, system.rhs)))
            return true;
    }
    return false;
}

} // namespace residua
