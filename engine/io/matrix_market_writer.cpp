#include "engine/io/matrix_market_writer.hpp"

#include <fmt/ostream.h>

namespace residua {
namespace {

void writeArrayHeader(std::ostream& out, std::int64_t rows, std::int64_t cols) {
    fmt::print(out, "%%MatrixMarket matrix array real general\n{} {}\n", rows, cols);
}

} // namespace

void writeMatrixMarket(std::ostream& out, const Matrix& matrix) {
    if (matrix.isDense()) {
        writeArrayHeader(out, matrix.rows, matrix.cols);
        for (Index column = 0; column < matrix.cols; ++column)
            for (Index row = 0; row < matrix.rows; ++row)
                fmt::print(out, "{}\n", matrix.at(row, column));
        return;
    }
    fmt::print(out, "%%MatrixMarket matrix coordinate real general\n{} {} {}\n", matrix.rows, matrix.cols,
               matrix.storedEntries());
    for (Index row = 0; row < matrix.rows; ++row)
        for (Index k = matrix.rowStart[row]; k < matrix.rowStart[row + 1]; ++k)
            fmt::print(out, "{} {} {}\n", row + 1, matrix.columns[k] + 1, matrix.values[k]);
}

void writeMatrixMarket(std::ostream& out, std::span<const double> vector) {
    writeArrayHeader(out, std::ssize(vector), 1);
    for (const double value : vector)
        fmt::print(out, "{}\n", value);
}

} // namespace residua
