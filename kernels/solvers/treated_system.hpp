#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/solvers/error_estimator.hpp"
#include "kernels/solvers/reason.hpp"
#include "kernels/solvers/settings.hpp"
#include "kernels/solvers/system.hpp"

namespace residua {

/// The system that a method sees, and the way back. It has had the user's treatments, and extreme sizes are brought
/// near 1 so that no sum of squares overflows or underflows. Rows and columns are only moved and multiplied by powers
/// of two, so its residual is the original's, row by row, times a known factor.
class TreatedSystem {
public:
    /// `original` is square and must outlive this. Throws Unsuitable if no permutation fills the diagonal, or
    /// Cancelled.
    TreatedSystem(const LinearSystem& original, bool symmetric, Treatments treatments,
                  TaskControl& control = TaskControl::none());

    /// The original itself if nothing had to change.
    const LinearSystem& system() const { return treated_ ? *treated_ : original_; }
    bool isOriginal() const { return !treated_; }
    bool symmetric() const { return symmetric_; }
    double rhsNorm() const { return rhsNorm_; }
    /// The whole matrix has been multiplied by 2 to this power, to bring it into range.
    int matrixExponent() const { return matrixExponent_; }
    /// What each treatment did.
    const std::vector<Remark>& notes() const { return notes_; }

    /// With these factors for its rows, this system's |b - Ax| / |b| is the original's. Empty if they are all 1.
    std::span<const double> residualWeights() const { return weights_; }

    /// What an ErrorEstimator needs for this system, from the original's structure. Nothing if that is even.
    std::optional<Units> units(const Structure& given) const;
    /// Turns sets of the original's unknowns into sets of this system's.
    std::vector<std::vector<Index>> carrySets(std::span<const std::vector<Index>> sets) const;
    /// With these factors, and one for them all, this system's unknowns are the original's. Empty if they are all 1.
    std::vector<double> unknownFactors() const;

    /// Turns a vector of this system's unknowns into the original's. False if that leaves the range of doubles.
    bool restoreSolution(std::vector<double>& x) const;
    /// Turns this system's b - Ax into the original's (b - Ax) / |b|.
    void restoreResidual(std::vector<double>& r) const;
    /// Turns the diagonal of this system's inverse into the original's, which an exchange of rows loses.
    void restoreInverse(std::vector<double>& diagonal) const;

private:
    void beginUnchanged();
    void treat(Treatments treatments, TaskControl& control);
    void bringIntoRange();
    void exchangeRows(TaskControl& control);
    void scale(Matrix& matrix, TaskControl& control);
    void reorder(Matrix& matrix, TaskControl& control);
    void carryRightSide(LinearSystem& treated);
    NearNullSpace carryModes(const Matrix& treated) const;

    const LinearSystem& original_;
    bool symmetric_;
    std::optional<LinearSystem> treated_;
    std::vector<Index> rowAt_, columnAt_;             ///< the original's at each position
    std::vector<int> rowExponents_, columnExponents_; ///< by the original's numbers
    int matrixExponent_ = 0, rhsExponent_ = 0;        ///< that all of A and all of b are also scaled by
    double rhsNorm_ = 0;
    std::vector<double> weights_;
    std::vector<Remark> notes_;
};

} // namespace residua
