#include "engine/report/matrix_summary.hpp"

#include "engine/model/complex_entries.hpp"
#include "engine/model/thinning.hpp"

#include <numbers>

namespace residua {

MatrixSummary matrixSummaryOf(const Problem& problem) {
    const Matrix& matrix = *problem.system->matrix;
    const MatrixFacts& facts = problem.facts;
    if (const auto& whole = problem.thinning)
        return {whole->unknowns(), whole->unknowns(), whole->entries};
    if (!matrix.isComplex)
        return {matrix.rows,     matrix.cols,    facts.nonZeros, std::ssize(facts.zeroDiagonals),
                facts.frobenius, facts.symmetric};
    MatrixSummary summary{.rows = matrix.rows / 2,
                          .cols = matrix.cols / 2,
                          .zeroDiagonals = std::min(matrix.rows, matrix.cols) / 2,
                          .frobenius = facts.frobenius / std::numbers::sqrt2,
                          .symmetric = matrix.isSquare(),
                          .hermitian = facts.symmetric};
    forEachComplexEntry(matrix, [&](Index row, Index column) {
        ++summary.nonZeros;
        summary.zeroDiagonals -= row == column ? 1 : 0;
        if (summary.symmetric) {
            const std::complex<double> value = complexEntry(matrix, row, column);
            summary.symmetric = std::abs(value - complexEntry(matrix, column, row)) <= 1e-12 * std::abs(value);
        }
    });
    return summary;
}

std::int64_t unknownCount(const Problem& problem) {
    if (problem.thinning)
        return problem.thinning->unknowns();
    const Matrix& matrix = *problem.system->matrix;
    return matrix.isComplex ? matrix.cols / 2 : matrix.cols;
}

} // namespace residua
