#include "engine/io/matrix_market_writer.hpp"

#include "engine/model/complex_entries.hpp"

#include <fmt/ostream.h>

namespace residua {
namespace {

void writeBanner(std::ostream& out, std::string_view form, bool isComplex) {
    fmt::print(out, "%%MatrixMarket matrix {} {} general\n", form, isComplex ? "complex" : "real");
}

void writeDense(std::ostream& out, const Matrix& matrix) {
    const Index parts = matrix.isComplex ? 2 : 1;
    writeBanner(out, "array", matrix.isComplex);
    fmt::print(out, "{} {}\n", matrix.rows / parts, matrix.cols / parts);
    for (Index column = 0; column < matrix.cols; column += parts)
        for (Index row = 0; row < matrix.rows; row += parts)
            if (matrix.isComplex)
                fmt::print(out, "{} {}\n", matrix.at(row, column), matrix.at(row + 1, column));
            else
                fmt::print(out, "{}\n", matrix.at(row, column));
}

} // namespace

void writeMatrixMarket(std::ostream& out, const Matrix& matrix) {
    if (matrix.isDense()) {
        writeDense(out, matrix);
        return;
    }
    writeBanner(out, "coordinate", matrix.isComplex);
    if (matrix.isComplex) {
        fmt::print(out, "{} {} {}\n", matrix.rows / 2, matrix.cols / 2, complexEntryCount(matrix));
        forEachComplexEntry(matrix, [&](Index row, Index column) {
            const std::complex<double> value = complexEntry(matrix, row, column);
            fmt::print(out, "{} {} {} {}\n", row + 1, column + 1, value.real(), value.imag());
        });
        return;
    }
    fmt::print(out, "{} {} {}\n", matrix.rows, matrix.cols, matrix.storedEntries());
    for (Index row = 0; row < matrix.rows; ++row)
        for (Index k = matrix.rowStart[row]; k < matrix.rowStart[row + 1]; ++k)
            fmt::print(out, "{} {} {}\n", row + 1, matrix.columns[k] + 1, matrix.values[k]);
}

void writeMatrixMarket(std::ostream& out, std::span<const std::vector<double>> columns, bool isComplex) {
    const std::size_t parts = isComplex ? 2 : 1;
    writeBanner(out, "array", isComplex);
    fmt::print(out, "{} {}\n", columns.empty() ? 0 : columns.front().size() / parts, columns.size());
    for (const std::vector<double>& column : columns)
        for (std::size_t k = 0; k < column.size(); k += parts)
            if (isComplex)
                fmt::print(out, "{} {}\n", column[k], column[k + 1]);
            else
                fmt::print(out, "{}\n", column[k]);
}

} // namespace residua
