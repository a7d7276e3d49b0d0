#include "engine/diagnose/solvability.hpp"

#include <algorithm>
#include <cmath>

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

/// The work of a load along a vector.
struct Work {
    Work(std::span<const double> along, std::span<const double> load) {
        for (std::size_t k = 0; k < along.size(); ++k) {
            const long double weight = along[k], force = load[k];
            net += weight * force;
            gross += std::abs(weight * force);
            alongSquares += weight * weight;
            loadSquares += force * force;
        }
    }

    /// To within the error of a computed vector.
    bool cancels() const { return std::abs(net) <= 1e-7 * gross; }

    long double net = 0, gross = 0, alongSquares = 0, loadSquares = 0;
};

} // namespace

bool isUnbalanced(std::span<const double> left, std::span<const double> load, double tolerance) {
    const Work work(left, load);
    return !work.cancels() &&
           std::abs(work.net) > std::max(tolerance, 1e-10) * std::sqrt(work.alongSquares * work.loadSquares);
}

bool cancelsAlong(std::span<const double> left, std::span<const double> load) {
    return Work(left, load).cancels();
}

const Finding* unbalancedNullVector(const Problem& problem, double tolerance) {
    const auto singular = std::ranges::find(problem.findings, "singular", &Finding::code);
    if (singular == problem.findings.end())
        return nullptr;
    // Only of a symmetric matrix is the left null vector kept. Otherwise the verdict is this finding's or the part's.
    const auto isVerdict = [](const Finding& finding) {
        return finding.severity == Severity::error && (finding.code == "singular" || finding.code == "floating-part");
    };
    const bool isSo = problem.facts.symmetric ? isUnbalanced(singular->nullVector, problem.system->rhs, tolerance)
                                              : std::ranges::any_of(problem.findings, isVerdict);
    return isSo ? &*singular : nullptr;
}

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
    return problem.system->nearNullSpace.modes > 1 &&
           std::ranges::count(problem.findings, "floating-part", &Finding::code) > 0 &&
           unbalancedNullVector(problem, tolerance) != nullptr;
}

} // namespace residua
