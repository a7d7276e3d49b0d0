// PETSc's big-endian binary files: a matrix, a vector, or a sequence of matrices that may each be followed by a
// right-hand side.

#include "engine/io/matrices/petsc.hpp"

#include "engine/io/ambiguous_input.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/matrices/binary_array.hpp"
#include "engine/io/matrices/complex_singles.hpp"
#include "engine/io/matrices/entries.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"
#include "kernels/sparse/real_equivalent.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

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
bool isUpperTriangle(const Matrix& listed) {
    // A block of this size has at least so many entries in each row, so the shortest row bounds it.
    Index blockSize = 1, shortest = listed.cols;
    for (Index row = 0; row < listed.rows; ++row)
        for (Index k = listed.rowStart[row]; k < listed.rowStart[row + 1]; ++k) {
            blockSize = std::max(blockSize, row - listed.columns[k] + 1);
            shortest = std::min(shortest, listed.rowStart[row + 1] - listed.rowStart[row]);
            if (blockSize > shortest)
                return false;
        }
    bool hasUpper = false;
    for (Index row = 0; row < listed.rows; ++row)
        for (Index k = listed.rowStart[row]; k < listed.rowStart[row + 1]; ++k) {
            if (listed.columns[k] / blockSize < row / blockSize)
                return false;
            hasUpper = hasUpper || (listed.columns[k] / blockSize > row / blockSize && listed.values[k] != 0);
        }
    return listed.isSquare() && listed.rows % blockSize == 0 && hasUpper &&
           listed.storedEntries() % (std::int64_t{blockSize} * blockSize) == 0;
}

/// What the user has said of all that the file leaves open.
struct Answers {
    std::optional<Symmetry> symmetry = {}; ///< what an upper triangle stands for
    bool isHermitian = false;
    /// From this verdict on, values of eight bytes are complex.
    ComplexSingles complexFrom = ComplexSingles::certain;
};

using Choices = std::vector<AmbiguousInput::Choice>;

Choices realChoices(bool isTriangle) {
    if (!isTriangle)
        return {{"petsc-general", "A real matrix", false}};
    return {{"petsc-symmetric", "A symmetric matrix, saved as its upper triangle (SBAIJ)", false},
            {"petsc-general", "A triangular matrix, with nothing below its diagonal", false}};
}

Choices complexChoices(bool isTriangle) {
    if (!isTriangle)
        return {{"petsc-complex", "A complex matrix", false}};
    return {{"petsc-complex-symmetric", "A complex symmetric matrix, saved as its upper triangle (SBAIJ)", false},
            {"petsc-hermitian", "A Hermitian matrix, saved as its upper triangle (SBAIJ)", false},
            {"petsc-complex", "A complex triangular matrix, with nothing below its diagonal", false}};
}

class PetscReader {
public:
    PetscReader(const Source& source, Answers answers)
        : source_(source), in_(source), answers_(answers), indexBytes_(indexBytesOf(source.bytes)) {
        in_.startBinary(std::endian::big);
    }

    Input read() {
        const bool isMatrix = isAt(matrixTag);
        if (!isMatrix && !isAt(vectorTag))
            source_.fail("this is not a PETSc matrix or vector");
        Input input = isMatrix ? readSystem() : readColumn();
        bool hasUnused = false;
        while (isMatrix && source_.rules.readsSequences) {
            const bool hasMoreMatrices = in_.rest().find(matrixTag) != std::string_view::npos;
            if (isAt(matrixTag))
                input.laterSystems.push_back(std::make_shared<const Input>(readSystem()));
            else if (isAt(vectorTag) && hasMoreMatrices)
                hasUnused = readColumn().matrix != nullptr; // such as a solution
            else
                break;
        }
        if (hasUnused || !in_.rest().empty())
            input.notes.emplace_back("The file holds further objects, which are not used.");
        if (isSingle_)
            input.notes.emplace_back(isComplex_ ? "The values are read as complex, in single precision."
                                                : "By the file's length, its values are in single precision.");
        return input;
    }

private:
    Input readSystem() {
        Input input = readMatrix();
        if (!isAt(vectorTag))
            return input;
        const Input rhs = readColumn();
        const Index rows = input.matrix->rows / partsOf(*input.matrix),
                    values = rhs.matrix->rows / partsOf(*rhs.matrix);
        if (values != rows)
            in_.fail(fmt::format("the matrix has {}, but the vector after it has {}", counted(rows, "row"), values));
        attachRhs(input, *rhs.matrix, 1, source_.control);
        return input;
    }

    bool isAt(std::string_view tag) const { return tagAt(in_.rest(), indexBytes_) == tag; }

    std::int64_t indexFrom(Scanner& in, std::string_view what) const {
        return indexBytes_ == 8 ? in.binary<std::int64_t>(what) : in.binary<std::int32_t>(what);
    }
    std::int64_t index(std::string_view what) { return indexFrom(in_, what); }

    /// Blames the byte after a number.
    [[noreturn]] void failBefore(const char* end, const std::string& cause) const {
        Scanner there(source_, std::string_view(end, end));
        there.startBinary(std::endian::big);
        there.fail(cause);
    }

    std::vector<double> partOf(const BinaryArray& values, bool imaginary) const {
        return values.reals(source_, imaginary, [&](std::int64_t, const char* end, double number) {
            failBefore(end, fmt::format("a value is {}, which is not a finite number", number));
        });
    }

    /// The file does not state the type of its values; the place of the next object, or of its end, gives their size.
    std::int64_t findValueSize(std::int64_t count) const {
        const auto fits = [&](std::int64_t bytesEach) {
            if (count > std::ssize(in_.rest()) / bytesEach)
                return false;
            const std::string_view after = in_.rest().substr(count * bytesEach);
            return after.empty() || !tagAt(after, indexBytes_).empty();
        };
        // The narrowest first, since a wider type may just reach a later object.
        constexpr std::array<std::int64_t, 4> widths{4, 8, 16, 32};
        const auto* width =
            !source_.rules.tellsScalarTypes && fits(sizeof(double)) ? &widths[1] : std::ranges::find_if(widths, fits);
        if (width == widths.end())
            in_.fail(fmt::format("the header announces {}, but is followed by {}; the file may be cut short",
                                 counted(count, "value"), counted(std::ssize(in_.rest()), "byte")));
        if (*width == 32 || (*width == 16 && areQuadruple(count)))
            source_.fail("by the file's length, the values are of quadruple precision; save them in double precision");
        return *width;
    }

    /// The lower halves of such values are noise, which as imaginary parts would be of any size.
    bool areQuadruple(std::int64_t count) const {
        constexpr std::int64_t sample = 1000;
        Scanner ahead = in_;
        for (std::int64_t k = 0; k < std::min(count, sample); ++k) {
            const auto upper = ahead.binary<double>("a value"), lower = ahead.binary<double>("a value");
            if (std::abs(upper) < 1e3 && std::abs(lower) > 1e100)
                return true;
        }
        return false;
    }

    /// Of `count` values of eight bytes. All objects of a file come from one build, so a vector speaks for its matrix.
    ComplexSingles weighValues(std::int64_t count) const {
        if (!source_.rules.tellsScalarTypes)
            return ComplexSingles::unlikely;
        Scanner ahead(source_, in_.rest());
        ahead.startBinary(std::endian::big);
        const ComplexSingles own = areComplexSingles(ahead, count);
        ahead.take(count * sizeof(double), "a value");
        if (tagAt(ahead.rest(), indexBytes_) != vectorTag || std::ssize(ahead.rest()) < 2 * indexBytes_)
            return own;
        ahead.take(indexBytes_, "a tag");
        const std::int64_t length =
            std::clamp<std::int64_t>(indexFrom(ahead, "a length"), 0, std::ssize(ahead.rest()) / 8);
        return areComplexSingles(ahead, length) == ComplexSingles::certain ? ComplexSingles::certain : own;
    }

    BinaryArray takeValues(std::int64_t count) {
        const std::int64_t width = findValueSize(count);
        // Any width fits no values.
        if (count > 0 && width != width_) {
            const ComplexSingles verdict = width == 8 ? weighValues(count) : ComplexSingles::unlikely;
            if (width == 4 && answers_.complexFrom == ComplexSingles::unlikely)
                source_.fail("by the file's length, the values are real, in single precision; leave out --as");
            isComplex_ = width == 16 || (width == 8 && verdict >= answers_.complexFrom);
            isInDoubt_ = !isComplex_ && verdict == ComplexSingles::likely;
            isSingle_ = width == (isComplex_ ? 8 : 4);
            width_ = width;
        }
        return {in_.take(count * width, "a value"), {'f', isSingle_ ? 4 : 8}, std::endian::big, isComplex_};
    }

    /// Of a system's matrix. Right-hand sides have no --as to answer with.
    void askIfInDoubt(bool isTriangle) const {
        if (answers_.symmetry || (!isInDoubt_ && !isTriangle))
            return;
        Choices choices = isComplex_ || isInDoubt_ ? complexChoices(isTriangle) : Choices();
        if (!isComplex_)
            std::ranges::move(realChoices(isTriangle), std::back_inserter(choices));
        throw AmbiguousInput(source_.name,
                             isInDoubt_
                                 ? "may hold complex values in single precision, or real ones in double precision"
                                 : "holds only an upper triangle",
                             std::move(choices));
    }

    Input readDense(std::int64_t rows, std::int64_t cols) {
        if (std::min(rows, cols) < 1 || std::max(rows, cols) > limits::items)
            in_.fail(fmt::format("a size of {} × {} is out of range", rows, cols));
        const BinaryArray values = takeValues(rows * cols);
        if (rows == cols && rows > 1)
            askIfInDoubt(false);
        return readParts(source_, isComplex_, [&](bool imaginary) {
            return denseInput(source_, static_cast<Index>(rows), static_cast<Index>(cols), partOf(values, imaginary),
                              EntryLayout::byRows);
        });
    }

    Input readColumn() {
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

        Matrix real{static_cast<Index>(rows), static_cast<Index>(cols), {0}, {}, {}};
        real.rowStart.reserve(rows + 1);
        for (Index row = 0; row < rows; ++row) {
            const std::int64_t length = index("the length of a row"), left = listed - real.rowStart.back();
            if (length < 0 || length > left || (row + 1 == rows && length != left))
                in_.fail(
                    fmt::format("the lengths of the rows do not add up to the {} announced", counted(listed, "entry")));
            real.rowStart.push_back(real.rowStart.back() + static_cast<Index>(length));
        }
        const BinaryArray columns{
            in_.take(listed * indexBytes_, "a column number"), {'i', static_cast<int>(indexBytes_)}, std::endian::big};
        real.columns = columns.indices(source_, cols, [&](std::int64_t, const char* end, double column) {
            failBefore(end, fmt::format("column {} lies outside the {} × {} matrix", column, rows, cols));
        });
        const BinaryArray values = takeValues(listed);
        Matrix imaginary = isComplex_ ? real : Matrix();
        real.values = partOf(values, false);
        if (isComplex_)
            imaginary.values = partOf(values, true);

        const bool isTriangle = answers_.symmetry != Symmetry::general &&
                                (isUpperTriangle(real) || (isComplex_ && isUpperTriangle(imaginary)));
        askIfInDoubt(isTriangle);
        return readParts(source_, isComplex_, [&](bool isImaginary) {
            Matrix& part = isImaginary ? imaginary : real;
            return isTriangle ? mirrored(std::move(part), isImaginary) : compressedInput(source_, std::move(part));
        });
    }

    Input mirrored(Matrix upper, bool imaginary) const {
        const Index size = upper.rows;
        Entries entries = entriesOf(std::exchange(upper, {}));
        // The blocks on the diagonal are stored whole.
        std::erase_if(entries, [](const Matrix::Entry& entry) { return entry.row > entry.column; });
        const Symmetry symmetry = symmetryOfPart(Symmetry::symmetric, answers_.isHermitian, imaginary);
        if (const auto clash = findSymmetryClash(size, entries, symmetry))
            source_.fail(describeSymmetryClash(entries[*clash], answers_.isHermitian));
        return sparseInput(source_, size, size, entries, symmetry);
    }

    const Source& source_;
    Scanner in_;
    Answers answers_;
    std::int64_t indexBytes_;
    std::int64_t width_ = 0; ///< of a value
    bool isComplex_ = false, isSingle_ = false, isInDoubt_ = false;
};

} // namespace

bool isPetsc(std::string_view bytes) {
    return !tagAt(bytes, indexBytesOf(bytes)).empty();
}

Input readPetsc(const Source& source) {
    return PetscReader(source, {}).read();
}

Input readPetscSymmetric(const Source& source) {
    return PetscReader(source, {Symmetry::symmetric}).read();
}

Input readPetscGeneral(const Source& source) {
    return PetscReader(source, {Symmetry::general}).read();
}

Input readPetscComplex(const Source& source) {
    return PetscReader(source, {Symmetry::general, false, ComplexSingles::unlikely}).read();
}

Input readPetscComplexSymmetric(const Source& source) {
    return PetscReader(source, {Symmetry::symmetric, false, ComplexSingles::unlikely}).read();
}

Input readPetscHermitian(const Source& source) {
    return PetscReader(source, {Symmetry::symmetric, true, ComplexSingles::unlikely}).read();
}

Input readPetscBesideComplex(const Source& source) {
    return PetscReader(source, {Symmetry::general, false, ComplexSingles::possible}).read();
}

} // namespace residua
