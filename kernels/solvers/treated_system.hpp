#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/solvers/settings.hpp"
#include "kernels/solvers/system.hpp"

namespace residua {

/// The system that a method sees after the treatments, and the way back. Rows and columns are only moved and
/// multiplied by powers of two, so its residual is the original's, row by row, times a known factor.
class TreatedSystem {
public:
    /// `original` is square and must outlive this. Throws Unsuitable if no permutation fills the diagonal, or
    /// Cancelled.
    TreatedSystem(const LinearSystem& original, bool symmetric, Treatments treatments,
                  TaskControl& control = TaskControl::none());

    /// The original itself if there is no treatment.
    const LinearSystem& system() const { return treated_ ? *treated_ : original_; }
    bool symmetric() const { return symmetric_; }
    /// What each treatment did, in sentences.
    const std::vector<std::string>& notes() const { return notes_; }

    /// With these factors for its rows, this system's |b - Ax| / |b| is the original's. Empty if they are all 1.
    std::span<const double> residualWeights() const { return weights_; }

    /// Turns a value for each of the original's unknowns into one for each of this system's.
    std::vector<Index> carryLabels(std::vector<Index> labels) const;
    /// Turns sets of the original's unknowns into sets of this system's.
    std::vector<std::vector<Index>> carrySets(std::span<const std::vector<Index>> sets) const;
    /// With these factors, and one for them all, this system's unknowns are the original's. Empty if they are all 1.
    std::vector<double> unknownFactors() const;

    /// Turns a vector of this system's unknowns into the original's. False if that leaves the range of doubles.
    bool restoreSolution(std::vector<double>& x) const;
    /// Likewise for (b - Ax) / |b|.
    void restoreResidual(std::vector<double>& r) const;
    /// Likewise for the diagonal of the inverse, which an exchange of rows loses.
    void restoreInverse(std::vector<double>& diagonal) const;

private:
    void exchangeRows(TaskControl& control);
    void scale(Matrix& matrix, TaskControl& control);
    void applyExponents(Matrix& matrix, TaskControl& control) const;
    void reorder(Matrix& matrix, TaskControl& control);
    void carryRightSide(LinearSystem& treated);
    NearNullSpace carryModes(const Matrix& treated) const;

    const LinearSystem& original_;
    bool symmetric_;
    std::optional<LinearSystem> treated_;
    std::vector<Index> rowAt_, columnAt_;             ///< the original's at each position
    std::vector<int> rowExponents_, columnExponents_; ///< by the original's numbers
    int rhsExponent_ = 0;                             ///< that b and x are also scaled by
    std::vector<double> weights_;
    std::vector<std::string> notes_;
};

} // namespace residua
