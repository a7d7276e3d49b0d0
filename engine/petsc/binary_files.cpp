#include "engine/petsc/binary_files.hpp"

#include <boost/endian/conversion.hpp>

#include <bit>
#include <filesystem>
#include <fstream>

namespace residua::petsc {
namespace {

constexpr std::int32_t sparseTag = 1211216, vectorTag = 1211214;

/// A file's first four indices, which are zero past its end. A pipe is left unread.
std::array<std::int64_t, 4> firstIndices(const std::string& path) {
    std::array<unsigned char, 32> bytes{};
    if (std::error_code absent; std::filesystem::is_regular_file(path, absent))
        std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), bytes.size());
    const bool isWide = boost::endian::load_big_s32(bytes.data()) == 0;
    std::array<std::int64_t, 4> indices{};
    for (std::size_t k = 0; k < indices.size(); ++k)
        indices[k] = isWide ? boost::endian::load_big_s64(&bytes[8 * k]) : boost::endian::load_big_s32(&bytes[4 * k]);
    return indices;
}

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
    constexpr std::int64_t mostRows = 10'000'000'000'000;
    const auto [tag, rows, columns, entries] = firstIndices(path);
    if (tag != sparseTag || rows != columns || rows < 1 || rows > mostRows || entries < 0)
        return std::nullopt;
    return SparseHeading{rows, entries};
}

bool isBinaryVector(const std::string& path) {
    return firstIndices(path)[0] == vectorTag;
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
