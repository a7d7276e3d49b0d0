#include "engine/problem/block_pattern.hpp"

#include <algorithm>
#include <array>

namespace residua {
namespace {

constexpr int largestFoundBlock = 8;

/// How many blocks of `size` columns are touched, if the first block lacks `shift` of them.
std::int64_t blocksAmong(std::vector<Index> columns, int size, int shift) {
    for (Index& column : columns)
        column = static_cast<Index>((std::int64_t{column} + shift) / size);
    if (!std::ranges::is_sorted(columns))
        std::ranges::sort(columns);
    return std::ranges::unique(columns).begin() - columns.begin();
}

} // namespace

std::vector<std::uint8_t> findMultipliers(const Matrix& matrix, const MatrixFacts& facts) {
    const auto zeros = std::ssize(facts.zeroDiagonals), negatives = std::ssize(facts.negativeDiagonals);
    const auto positives = matrix.rows - zeros - negatives;
    const auto count = zeros + (facts.symmetric ? std::min(negatives, positives) : 0);
    if (count == 0 || 2 * count > matrix.rows)
        return {};

    constexpr std::uint8_t primal = 0, ofOtherSign = 1, ofZeroDiagonal = 2;
    const bool positivesAreRarer = facts.symmetric && positives < negatives;
    std::vector<std::uint8_t> kinds(matrix.rows, positivesAreRarer ? ofOtherSign : primal);
    for (const Index row : facts.negativeDiagonals)
        kinds[row] = facts.symmetric && !positivesAreRarer ? ofOtherSign : primal;
    for (const Index row : facts.zeroDiagonals)
        kinds[row] = ofZeroDiagonal;

    std::int64_t constraining = 0;
    for (Index row = 0; row < matrix.rows; ++row) {
        if (kinds[row] == primal)
            continue;
        std::array<bool, 3> reaches{};
        matrix.forEachInRow(row, [&](Index column, double) { reaches[kinds[column]] = true; });
        if (kinds[row] == ofZeroDiagonal && reaches[ofZeroDiagonal])
            return {};
        constraining += int{reaches[primal]};
    }
    // A lone multiplier, as for a mean value, has a long row. One like any other row is more likely a slip.
    const auto isOrdinary = [&](Index row) {
        const std::int64_t length = matrix.rowBegin(row + 1) - matrix.rowBegin(row);
        return 2 * length < matrix.rows && length * matrix.rows < 2 * facts.nonZeros;
    };
    const auto first = std::ranges::find_if(kinds, [](std::uint8_t kind) { return kind != primal; });
    if (2 * constraining <= count || (count == 1 && isOrdinary(static_cast<Index>(first - kinds.begin()))))
        return {};
    std::ranges::replace(kinds, ofZeroDiagonal, ofOtherSign);
    return kinds;
}

/// Sums over the sampled nodes.
struct FieldBlock::Tally {
    double entries = 0;
    double likeEntries = 0;   ///< those on the diagonal of a block
    double rarestEntries = 0; ///< those at the place in a block that has the fewest
    double blocks = 0;
    double rowsInBlocks = 0;  ///< the rows of blocks that are not empty
    double shiftedBlocks = 0; ///< if all nodes began one unknown later

    bool keepsComponentsApart() const { return entries > 0 && likeEntries == entries; }
};

FieldBlock::FieldBlock(const LinearSystem& system, int field) : matrix_(*system.matrix), size_(matrix_.rows) {
    const std::vector<std::uint8_t>& fieldOf = system.fieldOf;
    if (fieldOf.empty())
        return;
    size_ = static_cast<Index>(std::ranges::count(fieldOf, field));
    first_ = static_cast<Index>(std::ranges::find(fieldOf, field) - fieldOf.begin());
    if (std::ranges::count(std::span(fieldOf).subspan(first_, size_), field) == size_)
        return;
    placeOf_.assign(matrix_.rows, -1);
    for (Index row = 0; row < matrix_.rows; ++row)
        if (fieldOf[row] == field) {
            placeOf_[row] = static_cast<Index>(rows_.size());
            rows_.push_back(row);
        }
}

void FieldBlock::addColumns(Index unknown, std::vector<Index>& columns) const {
    matrix_.forEachInRow(rows_.empty() ? first_ + unknown : rows_[unknown], [&](Index column, double) {
        if (const Index place = rows_.empty() ? column - first_ : placeOf_[column]; place >= 0 && place < size_)
            columns.push_back(place);
    });
}

FieldBlock::Tally FieldBlock::tally(int blockSize) const {
    constexpr Index samples = 96;
    constexpr double enoughEntries = 12'000;
    const Index nodes = size_ / blockSize - 1; // the last has no unknown after it
    Tally sums;
    std::vector<double> atPlace(static_cast<std::size_t>(blockSize) * blockSize);
    std::vector<Index> columns;
    for (Index sample = 0; sample < samples && nodes > 0 && sums.entries < enoughEntries; ++sample) {
        // Scattered, since even steps may keep pace with a grid's lines.
        const auto node = static_cast<Index>(hash64(sample + 1) % nodes);
        columns.clear();
        std::ptrdiff_t inFirstRow = 0;
        std::int64_t rowsInBlocks = 0;
        std::vector<std::size_t> places;
        for (int k = 0; k < blockSize; ++k) {
            const std::ptrdiff_t before = std::ssize(columns);
            addColumns(node * blockSize + k, columns);
            rowsInBlocks += blocksAmong({columns.begin() + before, columns.end()}, blockSize, 0);
            while (places.size() < columns.size())
                places.push_back(k * blockSize + columns[places.size()] % blockSize);
            if (k == 0)
                inFirstRow = std::ssize(columns);
        }
        const std::int64_t blocks = blocksAmong(columns, blockSize, 0);
        if (blocks < 2) // a fixed node, which tells nothing
            continue;
        for (const std::size_t place : places)
            ++atPlace[place];
        sums.entries += static_cast<double>(columns.size());
        sums.rowsInBlocks += static_cast<double>(rowsInBlocks);
        sums.blocks += static_cast<double>(blocks);
        columns.erase(columns.begin(), columns.begin() + inFirstRow);
        addColumns((node + 1) * blockSize, columns);
        sums.shiftedBlocks += static_cast<double>(blocksAmong(columns, blockSize, blockSize - 1));
    }
    for (int k = 0; k < blockSize; ++k)
        sums.likeEntries += atPlace[k * blockSize + k];
    sums.rarestEntries = std::ranges::min(atPlace);
    return sums;
}

int FieldBlock::findBlockSize() const {
    constexpr Index fewestNodes = 16;
    // On a regular mesh a third of the entries of elasticity cancel. A scalar stencil can fill as much of its blocks,
    // but it fills them as well wherever they begin, or leaves rows of them empty, or a corner of each.
    constexpr double leastFill = 0.55, leastFillOfEachPlace = 0.2, leastFillOfRows = 0.82, leastGainOverShift = 1.4;
    int best = 1;
    double bestFill = 0;
    for (int size = 2; size <= largestFoundBlock && size_ / size >= fewestNodes && !matrix_.isDense(); ++size) {
        if (size_ % size != 0)
            continue;
        const Tally sums = tally(size);
        if (sums.blocks == 0 || sums.shiftedBlocks < leastGainOverShift * sums.blocks ||
            sums.rowsInBlocks < leastFillOfRows * size * sums.blocks)
            continue;
        const bool apart = sums.keepsComponentsApart();
        const double fill = sums.entries / sums.blocks / (apart ? size : size * size);
        const bool fits = apart || (fill >= leastFill && sums.rarestEntries >= leastFillOfEachPlace * sums.blocks);
        // A multiple of the true size has a worse fill, and a divisor the same.
        if (fits && fill >= 0.95 * bestFill) {
            best = size;
            bestFill = fill;
        }
    }
    return best;
}

bool FieldBlock::keepsComponentsApart(int blockSize) const {
    return tally(blockSize).keepsComponentsApart();
}

} // namespace residua
