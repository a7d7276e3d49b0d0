#include "engine/diagnose/constraints.hpp"

#include "engine/diagnose/findings.hpp"
#include "kernels/exec/cancel_scope.hpp"
#include "kernels/sparse/real_equivalent.hpp"
#include "kernels/sparse/structure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

struct DiagonalSigns {
    Index rows = 0, positive = 0, negative = 0;

    /// Of nine rows in ten, since a few may have been replaced to fix a value. Nothing if they differ.
    std::optional<int> common() const {
        const auto isMost = [&](Index count) { return rows > 0 && count >= 0.9 * rows; };
        if (isMost(positive) || isMost(negative))
            return positive > negative ? 1 : -1;
        return isMost(rows - positive - negative) ? std::optional(0) : std::nullopt;
    }
};

/// A penalty is at least this many times the entries beside it.
constexpr double leastPenalty = 1e4;

/// The diagonal entry over that of a neighbour to which the row is coupled, both ways, at that neighbour's scale. Other
/// units would have changed one of the couplings too.
double penaltyAt(const Matrix& matrix, const RowSums& sums, Index row) {
    double ratio = 0;
    matrix.forEachInRow(row, [&](Index column, double value) {
        const double ordinary = std::abs(sums.diagonal[column]);
        const auto isOrdinary = [&](double entry) {
            return std::abs(entry) > ordinary / 100 && std::abs(entry) < 10 * ordinary;
        };
        if (column != row && isOrdinary(value) && isOrdinary(matrix.at(column, row)))
            ratio = std::max(ratio, std::abs(sums.diagonal[row]) / ordinary);
    });
    return ratio;
}

} // namespace

std::optional<SaddlePoint> findSaddlePoint(const Subject& subject) {
    const LinearSystem& system = *subject.problem.system;
    const Matrix& matrix = subject.matrix();
    const MatrixFacts& facts = subject.facts();
    if (system.fieldOf.empty())
        return std::nullopt;
    const auto fieldOf = [&](Index row) { return system.fieldOf[std::int64_t{row} * partsOf(*system.matrix)]; };
    std::array<DiagonalSigns, 256> fields{};
    for (Index row = 0; row < matrix.rows; ++row)
        ++fields[fieldOf(row)].rows;
    for (DiagonalSigns& field : fields)
        field.positive = field.rows;
    for (const Index row : facts.zeroDiagonals)
        --fields[fieldOf(row)].positive;
    for (const Index row : facts.negativeDiagonals) {
        --fields[fieldOf(row)].positive;
        ++fields[fieldOf(row)].negative;
    }
    const auto* primal =
        std::ranges::find_if(fields, [](const auto& field) { return field.common().value_or(0) != 0; });
    if (primal == fields.end())
        return std::nullopt;
    std::array<bool, 256> areMultipliers{};
    std::ranges::transform(fields, areMultipliers.begin(), [&](const DiagonalSigns& field) {
        return field.common() && field.common() != primal->common();
    });
    const auto isMultiplier = [&](Index row) { return areMultipliers[fieldOf(row)]; };
    std::vector<Index> rows;
    for (Index row = 0; row < matrix.rows; ++row)
        if (isMultiplier(row))
            rows.push_back(row);
    if (rows.empty())
        return std::nullopt;
    const bool isStabilised = 2 * facts.zeroDiagonals.size() < rows.size();
    return SaddlePoint{
        subject.at(rows, "saddle-point", Severity::warning,
                   fmt::format("The matrix is a saddle point's: {} the other {}, as a pressure's or a Lagrange "
                               "multiplier's do, {}. The diagonal {} there.",
                               counted(rows.size(), "row constrains", "rows constrain"), matrix.rows - std::ssize(rows),
                               subject.first(rows), isStabilised ? "has the other sign" : "is zero"),
                   "CG, multigrid and the stationary methods do not apply to the whole. Precondition the two blocks "
                   "apart, with a Schur complement."),
        std::ranges::all_of(facts.zeroDiagonals, isMultiplier),
        std::ranges::all_of(facts.tinyDiagonals.rows, isMultiplier)};
}

std::optional<Penalties> findPenalties(const Subject& subject) {
    const Matrix& matrix = subject.matrix();
    if (subject.facts().outsizedRows.worst < leastPenalty)
        return std::nullopt;
    const RowSums sums(matrix);
    const auto hasCouplings = [&](Index row) { return matrix.rowBegin(row + 1) - matrix.rowBegin(row) > 1; };
    const auto isSwamped = [&](Index row) { return hasCouplings(row) && sums.weight(row) < 1 + 1 / leastPenalty; };
    Excess proved;
    double least = HUGE_VAL;
    for (Index row = 0; row < matrix.rows; ++row) {
        checkCancelAt(row);
        if (const double ratio = isSwamped(row) ? penaltyAt(matrix, sums, row) : 0; ratio >= leastPenalty) {
            least = std::min(least, std::abs(sums.diagonal[row]));
            if (ratio > proved.worst)
                proved = {{}, row, ratio};
        }
    }
    if (proved.worst == 0)
        return std::nullopt;
    // A row in a corner may have no ordinary neighbour.
    double smallest = HUGE_VAL, largest = 0;
    for (Index row = 0; row < matrix.rows; ++row)
        if (isSwamped(row) && std::abs(sums.diagonal[row]) > least / 100) {
            proved.rows.push_back(row);
        } else if (hasCouplings(row)) {
            smallest = std::min(smallest, sums.magnitude[row]);
            largest = std::max(largest, sums.magnitude[row]);
        }
    return Penalties{
        subject.at(proved.rows, "penalty-rows", Severity::warning,
                   fmt::format("{} a value by a penalty: at {} the diagonal is {:.1e} times that of a neighbour.",
                               counted(proved.rows.size(), "row fixes", "rows fix"),
                               placeOf(subject.problem, proved.worstRow), proved.worst),
                   "The residual sees only these rows, so other programs may stop at a wrong answer. Scale the system, "
                   "or eliminate the fixed values instead."),
        largest / smallest};
}

} // namespace residua
