#pragma once

#include "engine/io/source.hpp"
#include "kernels/exec/host_pages.hpp"
#include "kernels/sparse/compress.hpp"

/// The steps from a file's numbers to a Matrix, which all readers of matrices share.
namespace residua {

using Entries = UnsetVector<Matrix::Entry>;

constexpr std::string_view patternNote = "The file gives only the positions of the entries; each counts as 1.";

/// Refuses a size past the limits, blaming the line of `where` unless that is null, and checks that memory suffices.
void checkMatrixSize(const Source& source, const char* where, std::int64_t rows, std::int64_t cols,
                     std::int64_t entries);

/// The position of an entry that a symmetric or skew-symmetric file must not have: one whose mirror image is listed
/// too, or one on a skew-symmetric diagonal.
std::optional<std::size_t> findSymmetryClash(Index size, const Entries& entries, Symmetry symmetry);
std::string describeSymmetryClash(const Matrix::Entry& entry, bool isHermitian);
/// The real part of a Hermitian matrix is symmetric, and its imaginary part skew.
constexpr Symmetry symmetryOfPart(Symmetry ofRealPart, bool isHermitian, bool imaginary) {
    return isHermitian && imaginary ? Symmetry::skew : ofRealPart;
}

/// Sums repeated entries.
Input sparseInput(const Source& source, Index rows, Index cols, const Entries& entries,
                  Symmetry symmetry = Symmetry::general);

/// From compressed rows whose columns lie within the matrix and whose values are finite. They may be in any order,
/// repeated or zero; if they are not, the arrays are taken as they are.
Input compressedInput(const Source& source, Matrix rows);
Entries entriesOf(const Matrix& compressed);

enum class EntryLayout { byRows, byColumns };
/// The matrix is dense if no value is zero. The values must be finite.
Input denseInput(const Source& source, Index rows, Index cols, std::vector<double> values, EntryLayout layout);

/// Joins the two parts of a complex matrix, and keeps the real part's notes and labels. With no imaginary part the
/// matrix is real.
Input complexInput(const Source& source, Input real, const Input& imaginary);
/// Calls read(imaginary) for the real part and, if there is one, for the imaginary part.
Input readParts(const Source& source, bool isComplex, const std::function<Input(bool)>& read);

/// The real or the imaginary parts of items that have both in turn.
template <class Items>
Items partOf(const Items& both, bool imaginary) {
    Items part(both.size() / 2);
    for (std::size_t k = 0; k < part.size(); ++k)
        part[k] = both[2 * k + (imaginary ? 1 : 0)];
    return part;
}

/// A real matrix as a complex one. Throws InputError or OutOfMemory if that is too large.
Matrix asComplex(const Matrix& real, TaskControl& control);

/// Takes the first column as the first of `count` right-hand sides, with a note if there are more. If either it or the
/// matrix is complex, the other becomes so.
void attachRhs(Input& input, const Matrix& columns, std::int64_t count, TaskControl& control);

/// A column or the first row. That of a complex matrix is counted as the user counts it, and has both parts in turn.
std::vector<double> columnOf(const Matrix& matrix, Index column);
std::vector<double> firstRow(const Matrix& matrix);

} // namespace residua
