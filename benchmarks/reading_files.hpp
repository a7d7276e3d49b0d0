#pragma once

// The Matrix Market files that the benchmarks make for themselves, and a way to tell that one was read right.

#include "kernels/exec/loops_host.hpp"
#include "kernels/sparse/matrix.hpp"

#include <fmt/compile.h>
#include <fmt/os.h>

#include <unistd.h>

#include <bit>
#include <filesystem>
#include <map>
#include <numeric>

namespace residua::benchmark {

/// An entry's part in a checksum, which is their sum in any order.
inline std::uint64_t checksumOf(std::uint64_t row, std::uint64_t column, double value) {
    return (row + 1) * (3 * column + 1) * std::bit_cast<std::uint64_t>(value);
}

enum class Listing {
    general,   ///< column by column, as most files are
    symmetric, ///< likewise, the lower triangle only
    scattered, ///< the unknowns renumbered, so that the entries come in no order
};

inline const std::map<std::string, Listing> listings{
    {"general", Listing::general}, {"scattered", Listing::scattered}, {"symmetric", Listing::symmetric}};

/// A positive definite 7-point matrix on a cube, with values of 17 digits. The file goes with the object.
class CubeFile {
public:
    CubeFile(Index side, Listing listing)
        : side_(side), rows_(side * side * side), listing_(listing),
          path_(std::filesystem::temp_directory_path() / fmt::format("residua-reading-{}.mtx", getpid())) {
        while (listing == Listing::scattered && (stride_ < rows_ / 3 || std::gcd(stride_, rows_) != 1))
            ++stride_;
        write();
    }
    ~CubeFile() { std::remove(path_.c_str()); }
    CubeFile(const CubeFile&) = delete;
    CubeFile& operator=(const CubeFile&) = delete;

    const std::string& path() const { return path_; }
    std::uint64_t checksum() const { return checksum_; }

private:
    /// Returns the checksum of the whole column.
    std::uint64_t writeColumn(Index column, fmt::memory_buffer& text) const {
        std::uint64_t checksum = 0;
        const auto add = [&](Index row) {
            const double noise = hashToUnit(std::uint64_t{1} * std::min(row, column) << 32 | std::max(row, column));
            const double value = row == column ? 6 + noise : -noise;
            const std::int64_t i = row * stride_ % rows_, j = column * stride_ % rows_;
            checksum += checksumOf(i, j, value);
            if (listing_ != Listing::symmetric || row >= column)
                fmt::format_to(fmt::appender(text), FMT_COMPILE("{} {} {}\n"), i + 1, j + 1, value);
        };
        for (const Index step : {side_ * side_, side_, 1})
            if (column / step % side_ > 0)
                add(column - step);
        add(column);
        for (const Index step : {1, side_, side_ * side_})
            if (column / step % side_ + 1 < side_)
                add(column + step);
        return checksum;
    }

    void write() {
        const bool isSymmetric = listing_ == Listing::symmetric;
        const std::int64_t pairs = std::int64_t{3} * side_ * side_ * (side_ - 1);
        fmt::file file(path_, fmt::file::WRONLY | fmt::file::CREATE | fmt::file::TRUNC);
        const auto put = [&](std::string_view bytes) {
            while (!bytes.empty())
                bytes.remove_prefix(file.write(bytes.data(), bytes.size()));
        };
        put(fmt::format("%%MatrixMarket matrix coordinate real {}\n{} {} {}\n", isSymmetric ? "symmetric" : "general",
                        rows_, rows_, rows_ + (isSymmetric ? 1 : 2) * pairs));
        std::vector<fmt::memory_buffer> texts(side_);
        std::vector<std::uint64_t> checksums(side_);
        for (Index plane = 0; plane < side_; ++plane) {
            host::forChunks(side_, 100 * side_ * side_, [&](std::int64_t line) {
                texts[line].clear();
                std::uint64_t checksum = 0;
                for (Index k = 0; k < side_; ++k)
                    checksum += writeColumn((plane * side_ + static_cast<Index>(line)) * side_ + k, texts[line]);
                checksums[line] += checksum;
            });
            for (const fmt::memory_buffer& text : texts)
                put({text.data(), text.size()});
        }
        checksum_ = std::reduce(checksums.begin(), checksums.end());
    }

    Index side_, rows_;
    Listing listing_;
    std::string path_;
    std::int64_t stride_ = 1;
    std::uint64_t checksum_ = 0;
};

} // namespace residua::benchmark
