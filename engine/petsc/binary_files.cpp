#include "engine/petsc/binary_files.hpp"

#include <boost/endian/conversion.hpp>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <fstream>
#include <numeric>

namespace residua::petsc {
namespace {

constexpr std::int32_t sparseTag = 1211216, vectorTag = 1211214;

/// Reads here and there in a file. Numbers past its end are zero, and a pipe is left unread.
class Sampler {
public:
    explicit Sampler(const std::string& path) {
        if (std::error_code absent; std::filesystem::is_regular_file(path, absent))
            in_.open(path, std::ios::binary);
        indexBytes_ = indices(0, 1)[0] == 0 ? 8 : 4; // the tag is as wide as an index
    }

    std::vector<std::int64_t> indices(std::int64_t first, std::int64_t count) {
        return words(first * indexBytes_, count, indexBytes_);
    }
    double value(std::int64_t indicesBefore, std::int64_t valuesBefore) {
        return std::bit_cast<double>(words(indicesBefore * indexBytes_ + 8 * valuesBefore, 1, 8)[0]);
    }

private:
    std::vector<std::int64_t> words(std::int64_t offset, std::int64_t count, std::int64_t width) {
        std::vector<unsigned char> bytes(count * width);
        in_.clear();
        in_.seekg(offset).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
        std::vector<std::int64_t> numbers(count);
        for (std::int64_t k = 0; k < count; ++k)
            numbers[k] =
                width == 8 ? boost::endian::load_big_s64(&bytes[8 * k]) : boost::endian::load_big_s32(&bytes[4 * k]);
        return numbers;
    }

    std::ifstream in_;
    std::int64_t indexBytes_ = 4;
};

/// Writes valueAt(0), valueAt(1) and so on, which are Words.
template <class Word, class ValueAt>
void writeBigEndian(std::ostream& out, std::int64_t count, ValueAt valueAt) {
    std::vector<Word> block(1 << 13);
    for (std::int64_t done = 0; done < count; done += std::ssize(block)) {
        block.resize(std::min(std::ssize(block), count - done));
        for (std::int64_t k = 0; k < std::ssize(block); ++k)
            block[k] = boost::endian::native_to_big(std::bit_cast<Word>(valueAt(done + k)));
        out.write(reinterpret_cast<const char*>(block.data()), std::ssize(block) * std::streamsize{sizeof(Word)});
    }
}

void writeIndices(std::ostream& out, std::initializer_list<std::int64_t> indices) {
    writeBigEndian<std::int32_t>(out, std::ssize(indices),
                                 [&](std::int64_t k) { return static_cast<std::int32_t>(indices.begin()[k]); });
}

void writeValues(std::ostream& out, std::span<const double> values) {
    writeBigEndian<std::uint64_t>(out, std::ssize(values), [&](std::int64_t k) { return values[k]; });
}

} // namespace

std::optional<SparseHeading> sparseHeadingOf(const std::string& path) {
    constexpr std::int64_t mostRows = 10'000'000'000'000, mostEntries = 1000 * mostRows;
    const std::vector<std::int64_t> heading = Sampler(path).indices(0, 4);
    const std::int64_t rows = heading[1], entries = heading[3];
    if (heading[0] != sparseTag || rows != heading[2] || rows < 1 || rows > mostRows || entries < 0 ||
        entries > mostEntries)
        return std::nullopt;
    return SparseHeading{rows, entries};
}

bool hasZeroDiagonalAtAnEnd(const std::string& path) {
    constexpr std::int64_t sampled = 200, longestRow = 100'000;
    const auto [rows, entries] = sparseHeadingOf(path).value_or(SparseHeading{0, 0});
    const std::int64_t count = std::min(rows, sampled);
    Sampler file(path);
    for (const std::int64_t first : {std::int64_t{0}, rows - count}) {
        const std::vector<std::int64_t> lengths = file.indices(4 + first, count);
        if (std::ranges::any_of(lengths, [&](std::int64_t length) { return length < 0 || length > longestRow; }))
            continue;
        std::int64_t entry = first == 0 ? 0 : entries - std::reduce(lengths.begin(), lengths.end());
        for (std::int64_t k = 0; k < count; entry += lengths[k++]) {
            const std::vector<std::int64_t> columns = file.indices(4 + rows + entry, lengths[k]);
            const auto diagonal = std::ranges::find(columns, first + k);
            if (diagonal == columns.end() || file.value(4 + rows + entries, entry + (diagonal - columns.begin())) == 0)
                return true;
        }
    }
    return false;
}

bool isBinaryVector(const std::string& path) {
    return Sampler(path).indices(0, 1)[0] == vectorTag;
}

void writeBinary(std::ostream& out, const Matrix& matrix) {
    writeIndices(out, {sparseTag, matrix.rows, matrix.cols, matrix.storedEntries()});
    writeBigEndian<std::int32_t>(out, matrix.rows, [&](std::int64_t k) {
        const auto row = static_cast<Index>(k);
        return static_cast<std::int32_t>(matrix.rowBegin(row + 1) - matrix.rowBegin(row));
    });
    writeBigEndian<std::int32_t>(out, matrix.storedEntries(), [&](std::int64_t k) {
        return matrix.isDense() ? static_cast<Index>(k % matrix.cols) : matrix.columns[k];
    });
    writeValues(out, matrix.values);
}

void writeBinary(std::ostream& out, std::span<const double> vector) {
    writeIndices(out, {vectorTag, std::ssize(vector)});
    writeValues(out, vector);
}

} // namespace residua::petsc
