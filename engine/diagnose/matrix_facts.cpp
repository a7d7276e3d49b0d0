#include "engine/diagnose/matrix_facts.hpp"

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/host_pages.hpp"
#include "kernels/sparse/pairs.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <tuple>

namespace residua {
namespace {

struct RowFacts {
    double diagonal = 0;
    double largest = 0;
    double scaledSquares = 0; ///< of the entries over `largest`, which cannot overflow
    Index entries = 0;
    Index reach = 0;
    bool dominant = false, weaklyDominant = false;
    bool nearlySumsToZero = false;
};

RowFacts examineRow(const Matrix& matrix, Index row) {
    double sum = 0, magnitude = 0, squares = 0, largest = 0, diagonal = 0;
    Index entries = 0, reach = 0;
    matrix.forEachInRow(row, [&](Index column, double value) {
        ++entries;
        reach = std::max(reach, std::abs(column - row));
        sum += value;
        magnitude += std::abs(value);
        squares += value * value;
        largest = std::max(largest, std::abs(value));
        diagonal = column == row ? value : diagonal;
    });
    RowFacts facts{diagonal, largest, 0, entries, reach};
    if (largest > 1e-140 && largest < 1e140)
        facts.scaledSquares = squares / (largest * largest);
    else
        matrix.forEachInRow(row,
                            [&](Index, double value) { facts.scaledSquares += value / largest * (value / largest); });
    facts.dominant = 2 * std::abs(facts.diagonal) > magnitude * (1 + 1e-12);
    facts.weaklyDominant = 2 * std::abs(facts.diagonal) >= magnitude * (1 - 1e-12);
    facts.nearlySumsToZero = std::abs(sum) < 0.02 * magnitude;
    return facts;
}

constexpr double asymmetry = 1e-12;

/// Each pair is judged by its own rows: a penalty of 1e30 elsewhere must not hide a difference.
bool differ(double value, double mirror, const RowFacts& row, const RowFacts& column) {
    return std::abs(value - mirror) > asymmetry * std::min(row.largest, column.largest);
}

/// Finds the mirror images of a sparse matrix's entries above the diagonal. Row by row, each is the next in its own
/// row, so there is seldom a search. Threads may spoil each other's guesses, but not the result.
class Mirrors {
public:
    explicit Mirrors(const Matrix& matrix) : matrix_(matrix), guess_(matrix.rowStart) {}

    void prefetch(Index column) {
        const Index k = std::atomic_ref(guess_[column]).load(std::memory_order_relaxed);
        __builtin_prefetch(matrix_.columns.data() + k);
        __builtin_prefetch(matrix_.values.data() + k);
    }

    double of(Index row, Index column) {
        const std::atomic_ref guess(guess_[column]);
        const Index* columns = matrix_.columns.data();
        const Index end = matrix_.rowStart[column + 1];
        Index k = guess.load(std::memory_order_relaxed);
        if (k == end || columns[k] != row)
            k = static_cast<Index>(std::lower_bound(columns + matrix_.rowStart[column], columns + end, row) - columns);
        const bool isStored = k != end && columns[k] == row;
        guess.store(isStored ? k + 1 : k, std::memory_order_relaxed);
        return isStored ? matrix_.values[k] : 0;
    }

private:
    const Matrix& matrix_;
    std::vector<Index> guess_;
};

/// Compares the entries of some rows that lie above the diagonal with their mirrors. If none differs, returns how many
/// entries that matter these rows have below it, less how many such mirrors they have found.
__attribute__((flatten)) std::optional<std::int64_t> compareRows(const Matrix& matrix, const double* tolerances,
                                                                 Mirrors& mirrors, Index first, Index end) {
    constexpr Index ahead = 16;
    const Index* columns = matrix.columns.data();
    const double* values = matrix.values.data();
    const Index last = matrix.rowStart.back() - 1;
    std::int64_t unpaired = 0, differing = 0;
    for (Index row = first; row < end && differing == 0; ++row) {
        const double own = tolerances[row];
        const Index rowEnd = matrix.rowStart[row + 1];
        Index k = matrix.rowStart[row];
        for (; k < rowEnd && columns[k] < row; ++k)
            unpaired += static_cast<int>(std::abs(values[k]) > std::min(own, tolerances[columns[k]]));
        for (k += k < rowEnd && columns[k] == row ? 1 : 0; k < rowEnd; ++k) {
            mirrors.prefetch(columns[k + std::min(ahead, last - k)]);
            const double mirror = mirrors.of(row, columns[k]), tolerance = std::min(own, tolerances[columns[k]]);
            differing += static_cast<int>(std::abs(values[k] - mirror) > tolerance);
            unpaired -= static_cast<int>(std::abs(mirror) > tolerance);
        }
    }
    return differing == 0 ? std::optional(unpaired) : std::nullopt;
}

bool isSymmetric(const Matrix& matrix, const std::vector<RowFacts>& rows) {
    std::atomic<bool> symmetric = true;
    if (matrix.isDense()) {
        pairs::forEachRow(matrix, [&](Index row) {
            for (Index column = 0; column < row && symmetric.load(std::memory_order_relaxed); ++column)
                if (differ(matrix.at(row, column), matrix.at(column, row), rows[row], rows[column]))
                    symmetric = false;
        });
        return symmetric;
    }
    UnsetVector<double> tolerances(rows.size());
    std::ranges::transform(rows, tolerances.begin(), [](const RowFacts& row) { return asymmetry * row.largest; });
    std::atomic<std::int64_t> unpaired = 0;
    Mirrors mirrors(matrix);
    host::inRuns(matrix.rows, 1024, matrix.storedEntries(), [&](std::int64_t first, std::int64_t end) {
        if (!symmetric)
            return;
        if (const auto count =
                compareRows(matrix, tolerances.data(), mirrors, static_cast<Index>(first), static_cast<Index>(end)))
            unpaired += *count;
        else
            symmetric = false;
    });
    return symmetric && unpaired == 0;
}

/// From some thousand rows, which is enough to choose a method by.
double sampleSkew(const Matrix& matrix) {
    double difference = 0, size = 0;
    for (Index row = 0; row < matrix.rows; row += std::min(matrix.rows - row, 1 + matrix.rows / 1009))
        matrix.forEachInRow(row, [&](Index column, double value) {
            difference += std::abs(value - matrix.at(column, row));
            size += column != row ? std::abs(value) : 0;
        });
    return size > 0 ? difference / size : 0;
}

/// The rows for which `measure` passes a limit.
template <class Measure>
Excess rowsPast(double limit, const Matrix& matrix, const Measure& measure) {
    std::vector<double> values(matrix.rows);
    pairs::forEachRow(matrix, [&](Index row) { values[row] = measure(row); });
    Excess excess;
    for (Index row = 0; row < matrix.rows; ++row)
        if (values[row] > limit) {
            excess.rows.push_back(row);
            if (values[row] > excess.worst)
                std::tie(excess.worstRow, excess.worst) = std::pair(row, values[row]);
        }
    return excess;
}

/// `sizes` are of rows or of columns, and zero for an empty one. The ratio is given even if it is small.
Excess findOutsized(const std::vector<double>& sizes) {
    Index smallest = 0, largest = 0;
    double least = HUGE_VAL, greatest = 0;
    for (Index k = 0; k < std::ssize(sizes); ++k) {
        if (sizes[k] > greatest)
            std::tie(largest, greatest) = std::pair(k, sizes[k]);
        if (sizes[k] < least && sizes[k] > 0)
            std::tie(smallest, least) = std::pair(k, sizes[k]);
    }
    if (greatest == 0)
        return {};
    const double ratio = std::min(sizes[largest] / sizes[smallest], std::numeric_limits<double>::max());
    if (ratio < farApart)
        return {{}, largest, ratio};
    const double middle = std::sqrt(sizes[smallest]) * std::sqrt(sizes[largest]);
    Excess light{{}, smallest, ratio}, heavy{{}, largest, ratio};
    for (Index k = 0; k < std::ssize(sizes); ++k)
        if (sizes[k] > 0)
            (sizes[k] < middle ? light : heavy).rows.push_back(k);
    return light.rows.size() < heavy.rows.size() ? light : heavy;
}

std::vector<double> largestInColumns(const Matrix& matrix) {
    std::vector<double> largest(matrix.cols);
    for (Index row = 0; row < matrix.rows; ++row) {
        checkCancelAt(row);
        matrix.forEachInRow(
            row, [&](Index column, double value) { largest[column] = std::max(largest[column], std::abs(value)); });
    }
    return largest;
}

/// Where a coefficient jumps, a stiff row that sums to nearly zero is coupled to a soft one at the soft one's scale,
/// both ways. Rows or unknowns in other units are not, and nor is a penalty.
double contrastAt(const Matrix& matrix, const std::vector<RowFacts>& rows, Index row) {
    double contrast = 0;
    if (rows[row].nearlySumsToZero)
        matrix.forEachInRow(row, [&](Index column, double value) {
            const double soft = std::abs(rows[column].diagonal), ratio = std::abs(rows[row].diagonal) / soft;
            const auto isSoft = [&](double entry) {
                return std::abs(entry) > soft / 100 && std::abs(entry) < 2 * soft;
            };
            if (ratio > contrast && isSoft(value) && isSoft(matrix.at(column, row)))
                contrast = ratio;
        });
    return contrast;
}

/// Zero unless the row looks like diffusion with a flow: it and its column have one pattern and each sum to nearly
/// zero, its symmetric part balances its diagonal, and its neighbours are of its size.
double convectionAt(const Matrix& matrix, const std::vector<RowFacts>& rows, Index row) {
    const RowFacts& own = rows[row];
    // A flow makes the couplings upstream unlike those downstream, which shows without a search for their mirrors.
    double least = std::numeric_limits<double>::infinity(), greatest = 0;
    matrix.forEachInRow(row, [&](Index column, double value) {
        if (const double coupling = own.diagonal > 0 ? -value : value; column != row) {
            least = std::min(least, coupling);
            greatest = std::max(greatest, coupling);
        }
    });
    if (!own.nearlySumsToZero || greatest < 3 * least)
        return 0;
    bool transport = true;
    double skew = 0, symmetric = 0, columnSum = 0;
    matrix.forEachInRow(row, [&](Index column, double value) {
        const double mirror = matrix.at(column, row), ratio = rows[column].diagonal / own.diagonal;
        transport = transport && mirror != 0 && ratio > 0.25 && ratio < 4;
        columnSum += mirror;
        skew += std::abs(value - mirror) / 2;
        symmetric += column != row ? std::abs(value + mirror) / 2 : 0;
    });
    transport = transport && std::abs(columnSum) < 0.2 * (skew + symmetric) && std::abs(own.diagonal) > symmetric / 4;
    return transport ? skew / std::max(symmetric, 1e-16 * skew) : 0;
}

/// Above 1 if the row has the lesser diagonal entry of a 2 × 2 principal minor that is negative.
double minorAt(const Matrix& matrix, const std::vector<RowFacts>& rows, Index row) {
    const double own = std::abs(rows[row].diagonal);
    double worst = 0;
    if (rows[row].largest > own)
        matrix.forEachInRow(row, [&](Index column, double value) {
            if (const double other = std::abs(rows[column].diagonal); other >= own)
                worst = std::max(worst, value / own * (value / other));
        });
    return worst;
}

/// Each search is left out where the rows alone show that it would find nothing.
void examineCouplings(const Matrix& matrix, const std::vector<RowFacts>& rows, MatrixFacts& facts) {
    constexpr double tiny = 1e8, jump = 1e6, strongFlow = 2.0 / 3, beyondRounding = 1 + 1e-5;
    std::vector<double> sizes(rows.size());
    std::ranges::transform(rows, sizes.begin(), &RowFacts::largest);
    facts.rowSpread = findOutsized(sizes).worst;
    const auto withoutFixedValues = [&](std::vector<double> all) {
        for (std::size_t row = 0; row < rows.size(); ++row)
            if (rows[row].entries == 1 && rows[row].diagonal != 0)
                all[row] = 0;
        return all;
    };
    facts.outsizedRows = findOutsized(withoutFixedValues(sizes));
    if (facts.outsizedRows.worst > jump)
        facts.contrast = rowsPast(jump, matrix, [&](Index row) { return contrastAt(matrix, rows, row); });
    if (!facts.symmetric)
        facts.convection = rowsPast(strongFlow, matrix, [&](Index row) { return convectionAt(matrix, rows, row); });
    if (facts.weaklyDominant && facts.zeroDiagonals.empty())
        return;

    if (facts.symmetric)
        facts.negativeMinors =
            rowsPast(beyondRounding, matrix, [&](Index row) { return minorAt(matrix, rows, row); }).rows;
    else
        facts.outsizedColumns = findOutsized(withoutFixedValues(sizes = largestInColumns(matrix)));
    // In a definite matrix a tiny diagonal entry is only a matter of units.
    if (!facts.symmetric || !facts.negativeMinors.empty())
        facts.tinyDiagonals = rowsPast(tiny, matrix, [&](Index row) {
            return rows[row].diagonal != 0 ? std::min(rows[row].largest, sizes[row]) / std::abs(rows[row].diagonal) : 0;
        });
}

std::vector<Index> findEmptyColumns(const Matrix& matrix) {
    const std::vector<double> largest = largestInColumns(matrix);
    std::vector<Index> empty;
    for (Index column = 0; column < matrix.cols; ++column)
        if (largest[column] == 0)
            empty.push_back(column);
    return empty;
}

} // namespace

std::optional<Matrix::Entry> firstAsymmetry(const Matrix& matrix) {
    std::optional<Matrix::Entry> found;
    for (Index row = 0; row < matrix.rows && !found; ++row)
        matrix.forEachInRow(row, [&](Index column, double value) {
            if (const double mirror = matrix.at(column, row);
                !found && differ(value, mirror, {.largest = std::abs(value)}, {.largest = std::abs(mirror)}) &&
                differ(value, mirror, examineRow(matrix, row), examineRow(matrix, column)))
                found = {row, column, value};
        });
    return found;
}

MatrixFacts examineMatrix(const Matrix& matrix) {
    std::vector<RowFacts> rows;
    growTo(rows, matrix.rows);
    pairs::forEachRow(matrix, [&](Index row) { rows[row] = examineRow(matrix, row); });

    double largest = 0, squares = 0;
    for (const RowFacts& row : rows)
        largest = std::max(largest, row.largest);
    MatrixFacts facts;
    for (Index row = 0; row < matrix.rows; ++row) {
        checkCancelAt(row);
        const RowFacts& of = rows[row];
        facts.nonZeros += of.entries;
        facts.bandwidth = std::max(facts.bandwidth, of.reach);
        if (of.entries == 0)
            facts.emptyRows.push_back(row);
        else
            squares += of.scaledSquares * (of.largest / largest) * (of.largest / largest);
        if (of.diagonal == 0 && row < matrix.cols)
            facts.zeroDiagonals.push_back(row);
        if (of.diagonal < 0)
            facts.negativeDiagonals.push_back(row);
    }
    facts.frobenius = largest * std::sqrt(squares);
    if (!matrix.isSquare() || !facts.zeroDiagonals.empty())
        facts.emptyColumns = findEmptyColumns(matrix);
    if (matrix.isSquare()) {
        static_cast<Structure&>(facts) = findStructure(matrix, isSymmetric(matrix, rows));
        facts.skew = facts.symmetric ? 0 : sampleSkew(matrix);
        facts.weaklyDominant = std::ranges::all_of(rows, &RowFacts::weaklyDominant);
        facts.diagonallyDominant = std::ranges::all_of(rows, &RowFacts::dominant);
        examineCouplings(matrix, rows, facts);
    }
    return facts;
}

} // namespace residua
