#pragma once

#include "kernels/sparse/device_csr.hpp"
#include "kernels/sparse/matrix.hpp"

#include <cmath>
#include <optional>

namespace residua {

/// Rows whose entries lie side by side, and rows that may be sorted among themselves.
constexpr int sliceRows = 32, windowRows = 256;
/// Neighbouring entries of a row that can share one column index, as a node's unknowns do in a solid.
constexpr int longRun = 3;
/// In a slice; a GPU keeps one in each lane of a warp.
constexpr int mostDiagonals = 32;

/// A term of A x, or of |A| |x|.
template <bool Absolute, class Real>
RESIDUA_HD Real term(Real entry, Real element) {
    return Absolute ? std::fabs(entry * element) : entry * element;
}

enum class Layout {
    /// Compressed rows; dense rows if there is no `start`.
    rows,
    /// Sliced ELLPACK (Kreutzer and others, 2014): run k of a slice's rows lies side by side, and rows are padded with
    /// zeros to the slice's longest. `start` counts such groups. Columns are `offsets` from the row's place if all fit
    /// in 16 bits.
    sliced,
    /// Each slice lists the `width` diagonals that cross it, so that no entry needs an index of its own.
    diagonals,
    /// Likewise, and a diagonal's entries are all equal, so there are no `values`.
    constantDiagonals,
    /// Compressed rows that the host has no memory to pack. A product takes them slice by slice, so that it rounds as a
    /// packed one does and a run does not depend on the memory that is free.
    slicedInPlace,
};

/// The way by which a GPU loads the vector in a product.
enum class Loads { texture, ordinary };

/// A slice's entries that lie `offset` to the right of the main diagonal.
template <class Real>
struct alignas(16) Diagonal {
    Index offset;
    std::uint32_t rows; ///< a bit for each row of the slice that has one
    Real value;         ///< of them all, if the diagonals are constant
};

/// A matrix as the product kernels see it.
template <class Real>
struct OperatorView {
    Index rows = 0;
    Index cols = 0;
    Layout layout = Layout::rows;
    int lanes = 1; ///< GPU threads that share a row that is not sliced
    std::int64_t rowCost = 1;
    const Index* start = nullptr;
    const Index* columns = nullptr;
    const std::int16_t* offsets = nullptr;
    const Real* values = nullptr;
    int run = 1;                         ///< sliced: entries for each column index
    const std::uint8_t* order = nullptr; ///< sliced: which row of its window is at each place; null if its own
    int width = 0;
    const Diagonal<Real>* diagonals = nullptr;
    /// For a view that holds only some rows and gets only part of the vector: where those begin.
    Index firstEntry = 0, firstColumn = 0;

    RESIDUA_HD Index rowAt(Index place) const {
        return order != nullptr ? place / windowRows * windowRows + order[place] : place;
    }
    RESIDUA_HD std::int64_t rowBegin(Index row) const {
        return start != nullptr ? start[row] - firstEntry : std::int64_t{row} * cols;
    }
};

enum class Packing {
    best,  ///< the layout that moves the fewest bytes, if the host has memory for it
    rows,  ///< compressed rows, each shared by as many GPU threads as suits their length
    plain, ///< compressed rows, a thread each: what packing is measured against
};

/// A matrix stored for fast products; product.cuh has those.
template <class Real>
class Operator {
public:
    /// Takes the given rows, or all. It keeps `matrix` if products read that in place.
    Operator(Executor& exec, std::shared_ptr<const DeviceCsr> matrix, Packing packing = Packing::best,
             std::optional<RowRange> range = {});
    /// On the CPU, `dense` must outlive it.
    Operator(Executor& exec, const Matrix& dense);

    Executor& executor() const { return *exec_; }
    const OperatorView<Real>& view() const { return view_; }
    Index rows() const { return view_.rows; }
    /// What a product must read of the matrix.
    double bytes() const { return bytes_; }

private:
    /// These two choose their layout if it suits the rows, and then pack them unless the host lacks the memory.
    bool tryDiagonals(const CsrView& rows, Index entries);
    bool trySlicing(const CsrView& rows, Index entries);
    /// Takes `layout`, or Layout::slicedInPlace if a copy of so many bytes does not fit. False in that case.
    bool chooseIfItFits(Layout layout, std::size_t bytes);
    void readRows(const CsrView& rows, Index firstEntry, Index entries, bool copies);

    Executor* exec_;
    OperatorView<Real> view_;
    double bytes_ = 0;
    std::shared_ptr<const DeviceCsr> source_;
    Buffer<Index> start_, columns_;
    Buffer<std::int16_t> offsets_;
    Buffer<std::uint8_t> order_;
    Buffer<Diagonal<Real>> diagonals_;
    Buffer<Real> values_;
};

namespace host {

/// Writes rows `begin` up to `end` of A x, or of |A| |x|, to `out`. Both are the last row or multiples of a slice,
/// or of a window if the rows are sorted. `out` has room up to a multiple of a slice.
void multiplyRows(const OperatorView<double>& a, const double* x, Index begin, Index end, bool absolute, double* out);
void multiplyRows(const OperatorView<float>& a, const float* x, Index begin, Index end, bool absolute, float* out);

} // namespace host
} // namespace residua
