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
std::string describeSymmetryClash(const Matrix::Entry& entry);

/// Sums repeated entries.
Input sparseInput(const Source& source, Index rows, Index cols, const Entries& entries,
                  Symmetry symmetry = Symmetry::general);

enum class EntryLayout { byRows, byColumns };
/// The matrix is dense if no value is zero. The values must be finite.
Input denseInput(const Source& source, Index rows, Index cols, std::vector<double> values, EntryLayout layout);

/// Takes the first of `count` right-hand sides, with a note if there are more.
void attachRhs(Input& input, std::vector<double> first, std::int64_t count);

std::vector<double> firstColumn(const Matrix& matrix);
std::vector<double> firstRow(const Matrix& matrix);

} // namespace residua
