#pragma once

// Lists of entries or edges to compressed rows, on all cores and under a TaskControl. The result does not depend on the
// number of threads.

#include "kernels/base/task_control.hpp"
#include "kernels/sparse/digraph.hpp"
#include "kernels/sparse/matrix.hpp"

namespace residua {

/// Unless general, each entry off the diagonal stands for its mirror image too, negated if skew.
enum class Symmetry { general, symmetric, skew };

/// As Matrix::fromEntries(). Throws Cancelled, and std::length_error if an Index cannot count the entries.
Matrix compressEntries(Index rows, Index cols, std::span<const Matrix::Entry> entries, Symmetry symmetry,
                       TaskControl& control);

/// The entries of a dense matrix that are not zero, of which there are `nonzeros`.
Matrix compressDense(const Matrix& dense, Index nonzeros);

/// As Digraph::fromEdges(), and throws likewise.
Digraph compressEdges(Index vertices, std::span<const Digraph::Edge> edges, TaskControl& control);

} // namespace residua
