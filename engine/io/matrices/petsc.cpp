// PETSc's big-endian binary files: a matrix, a vector, or a matrix followed by its right-hand side.

#include "engine/io/matrices/petsc.hpp"

#include "engine/io/ambiguous_input.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/matrices/complex_singles.hpp"
#include "engine/io/matrices/entries.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"

#include <fmt/format.h>

#include <cmath>

namespace residua {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view matrixTag = "\x00\x12\x7b\x50"sv, vectorTag = "\x00\x12\x7b\x4e"sv;
/// Between these lie the tags of all that PETSc saves: index sets, null spaces, grids and so on.
constexpr std::string_view lowestTag = "\x00\x12\x7b\x4b"sv, highestTag = "\x00\x12\x7b\x59"sv;

/// In a build with 64-bit indices the tags are 64 bits wide too.
std::size_t indexBytesOf(std::string_view file) {
    return file.starts_with("\0\0\0\0"sv) ? 8 : 4;
}

/// The tag that starts an object; empty if none does.
std::string_view tagAt(std::string_view bytes, std::size_t indexBytes) {
    if (bytes.size() < indexBytes || indexBytesOf(bytes) != indexBytes)
        return {};
    const std::string_view tag = bytes.substr(indexBytes - 4, 4);
    return tag >= lowestTag && tag <= highestTag ? tag : std::string_view();
}

/// Whether a symmetric type could have written these entries, and would have meant more by them. It stores full square
/// blocks, and none below the diagonal.
bool isUpperTriangle(const Entries& entries, std::int64_t rows, std::int64_t cols) {
    std::int64_t blockSize = 1;
    for (const Matrix::Entry& entry : entries)
        blockSize = std::max<std::int64_t>(blockSize, entry.row - entry.column + 1);
    const auto isBelow = [&](const Matrix::Entry& entry) { return entry.column / blockSize < entry.row / blockSize; };
    const auto isAbove = [&](const Matrix::Entry& entry) {
        return entry.column / blockSize > entry.row / blockSize && entry.value != 0;
    };
    return rows == cols && rows % blockSize == 0 && std::ssize(entries) % (blockSize * blockSize) == 0 &&
           std::ranges::none_of(entries, isBelow) && std::ranges::any_of(entries, isAbove);
}

class PetscReader {
public:
    /// `symmetry` settles what an upper triangle stands for.
    PetscReader(const Source& source, std::optional<Symmetry> symmetry)
        : source_(source), in_(source), symmetry_(symmetry), indexBytes_(indexBytesOf(source.bytes)) {
        in_.startBinary(std::endian::big);
    }

    Input read() {
        const bool isMatrix = isAt(matrixTag);
        if (!isMatrix && !isAt(vectorTag))
            source_.fail("this is not a PETSc matrix or vector");
        Input input = isMatrix ? readMatrix() : readColumn();
        if (isMatrix && isAt(vectorTag)) {
            const Input rhs = readColumn();
            if (rhs.matrix->rows != input.matrix->rows)
                in_.fail(fmt::format("the matrix has {}, but the vector after it has {}",
                                     counted(input.matrix->rows, "row"), rhs.matrix->rows));
            input.rhs = firstColumn(*rhs.matrix);
        }
        if (!in_.rest().empty())
            input.notes.emplace_back("The file holds further objects, which are not used.");
        if (valueBytes_ == sizeof(float))
            input.notes.emplace_back("By the file's length, its values are in single precision.");
        return input;
    }

private:
    bool isAt(std::string_view tag) const { return tagAt(in_.rest(), indexBytes_) == tag; }

    std::int64_t index(std::string_view what) {
        return indexBytes_ == 8 ? in_.binary<std::int64_t>(what) : in_.binary<std::int32_t>(what);
    }

    double value() {
        const double number =
            valueBytes_ == sizeof(float) ? in_.binary<float>("a value") : in_.binary<double>("a value");
        if (!std::isfinite(number))
            in_.fail(fmt::format("a value is {}, which is not a finite number", number));
        return number;
    }

    /// The file does not state the type of its values; the place of the next object, or of its end, does.
    void findValueSize(std::int64_t count) {
        const auto fits = [&](std::int64_t bytesEach) {
            if (count > std::ssize(in_.rest()) / bytesEach)
                return false;
            const std::string_view after = in_.rest().substr(count * bytesEach);
            return after.empty() || !tagAt(after, indexBytes_).empty();
        };
        // The narrowest first, since a wider type may just reach a later object.
        constexpr std::array<std::size_t, 4> widths{4, 8, 16, 32};
        const auto* width =
            source_.isReadAsFirstRelease && fits(sizeof(double)) ? &widths[1] : std::ranges::find_if(widths, fits);
        if (width == widths.end())
            in_.fail(fmt::format("the header announces {}, but is followed by {}; the file may be cut short",
                                 counted(count, "value"), counted(std::ssize(in_.rest()), "byte")));
        if (*width > sizeof(double))
            source_.fail("by the file's length, the values are complex or of quadruple precision; Residua solves real "
                         "systems in double precision");
        if (*width == sizeof(double) && !source_.isReadAsFirstRelease)
            checkForComplexSingles(count);
        // Any width fits no values.
        if (count > 0)
            valueBytes_ = *width;
    }

    /// A matrix in doubt is asked about. A vector has no --as to answer with, and comes from its matrix's build.
    void checkForComplexSingles(std::int64_t count) const {
        const ComplexSingles verdict = areComplexSingles(in_, count);
        if (verdict == ComplexSingles::certain)
            source_.fail(
                "by their bits, the values are complex, in single precision; Residua solves real systems only");
        if (verdict == ComplexSingles::likely && !symmetry_ && isInMatrix_)
            throw AmbiguousInput(source_.name,
                                 "looks as if its values were complex, in single precision, and Residua solves real "
                                 "systems only. If they are real doubles, it can be read",
                                 {{"petsc-general", "A real matrix, with the entries that are listed", false},
                                  {"petsc-symmetric", "A real symmetric matrix, saved as its upper triangle", false}});
    }

    Input readDense(std::int64_t rows, std::int64_t cols) {
        if (std::min(rows, cols) < 1 || std::max(rows, cols) > limits::items)
            in_.fail(fmt::format("a size of {} × {} is out of range", rows, cols));
        findValueSize(rows * cols);
        requireMemory(static_cast<double>(rows * cols) * sizeof(double));
        std::vector<double> values(rows * cols);
        std::ranges::generate(values, [&] { return value(); });
        return denseInput(source_, static_cast<Index>(rows), static_cast<Index>(cols), std::move(values),
                          EntryLayout::byRows);
    }

    Input readColumn() {
        isInMatrix_ = false;
        index("a tag");
        return readDense(index("the length of a vector"), 1);
    }

    Input readMatrix() {
        index("a tag");
        const std::int64_t rows = index("the number of rows"), cols = index("the number of columns");
        const std::int64_t listed = index("the number of entries");
        constexpr std::int64_t denseMark = -1;
        if (listed == denseMark)
            return readDense(rows, cols);
        in_.checkCount(rows, "rows", indexBytes_);
        in_.checkCount(listed, "entries", indexBytes_ + std::int64_t{sizeof(float)});
        checkMatrixSize(source_, nullptr, rows, cols, listed);

        Entries entries;
        entries.reserve(listed);
        for (Index row = 0; row < rows; ++row) {
            const std::int64_t length = index("the length of a row"), left = listed - std::ssize(entries);
            if (length < 0 || length > left || (row + 1 == rows && length != left))
                in_.fail(
                    fmt::format("the lengths of the rows do not add up to the {} announced", counted(listed, "entry")));
            entries.resize(entries.size() + length, {row, 0, 0});
        }
        for (Matrix::Entry& entry : entries) {
            const std::int64_t column = index("a column number");
            if (column < 0 || column >= cols)
                in_.fail(fmt::format("column {} lies outside the {} × {} matrix", column, rows, cols));
            entry.column = static_cast<Index>(column);
        }
        findValueSize(listed);
        for (Matrix::Entry& entry : entries)
            entry.value = value();
        return sparseMatrix(entries, static_cast<Index>(rows), static_cast<Index>(cols));
    }

    Input sparseMatrix(Entries& entries, Index rows, Index cols) const {
        if (symmetry_ == Symmetry::general || !isUpperTriangle(entries, rows, cols))
            return sparseInput(source_, rows, cols, entries);
        if (!symmetry_)
            throw AmbiguousInput(source_.name, "holds only an upper triangle",
                                 {{"petsc-symmetric", "A symmetric matrix, saved as its upper triangle (SBAIJ)", false},
                                  {"petsc-general", "A triangular matrix, with nothing below its diagonal", false}});
        // The blocks on the diagonal are stored whole.
        std::erase_if(entries, [](const Matrix::Entry& entry) { return entry.row > entry.column; });
        return sparseInput(source_, rows, cols, entries, Symmetry::symmetric);
    }

    const Source& source_;
    Scanner in_;
    std::optional<Symmetry> symmetry_;
    std::int64_t indexBytes_;
    std::size_t valueBytes_ = 0;
    bool isInMatrix_ = true;
};

} // namespace

bool isPetsc(std::string_view bytes) {
    return !tagAt(bytes, indexBytesOf(bytes)).empty();
}

Input readPetsc(const Source& source) {
    return PetscReader(source, std::nullopt).read();
}

Input readPetscSymmetric(const Source& source) {
    return PetscReader(source, Symmetry::symmetric).read();
}

Input readPetscGeneral(const Source& source) {
    return PetscReader(source, Symmetry::general).read();
}

} // namespace residua
