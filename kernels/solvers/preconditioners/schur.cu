// A block preconditioner for [A Bᵀ; B C], with an approximation of the Schur complement S = B A⁻¹ Bᵀ - C (Elman,
// Silvester and Wathen, Finite Elements and Fast Iterative Solvers, 2014). With D the diagonal of A, let
// L = B D⁻¹ Bᵀ - C.
//
//   product     S⁻¹ ≈ L⁻¹                          where A is like a mass matrix, as in Darcy flow
//   diagonal    S⁻¹ ≈ diag(L)⁻¹                    where A is a diffusion, as in Stokes and Oseen flow
//   commutator  S⁻¹ ≈ L⁻¹ B D⁻¹ A D⁻¹ Bᵀ L⁻¹       where convection is strong
//   augmented   S⁻¹ ≈ diag(L)⁻¹, and A + Bᵀ diag(L)⁻¹ B in place of A, which may be singular by itself
//               (Greif and Schötzau, 2006)         where B is a few constraints; D is then 4 times that diagonal

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/solvers/preconditioners/blocks.hpp"
#include "kernels/solvers/preconditioners/child_matrix.hpp"
#include "kernels/solvers/steps.cuh"

#include <optional>

namespace residua {
namespace {

template <class Real>
struct PlaceBlock {
    const Index* unknowns;
    Real factor;
    const Real* from;
    Real* to;
    RESIDUA_HD void operator()(Index i) const { to[unknowns[i]] = factor * from[i]; }
};

template <class Real>
struct StoreScaled {
    const Real* factors;
    Real* y;
    RESIDUA_HD void operator()(Index i, Real product) const { y[i] = factors[i] * product; }
};

/// L, from the blocks.
Matrix complementOf(Executor& exec, const Buffer<double>& diagonal, const DeviceCsr& upper, const DeviceCsr& lower,
                    const Matrix& corner) {
    const DeviceCsr scaled{lower.rows, lower.cols, lower.start.borrow(), lower.columns.borrow(), lower.values.clone()};
    const CsrView s = scaled.view();
    const double* d = diagonal.data();
    forEach(exec, lower.entries(), [=] RESIDUA_HD(Index k) { s.values[k] /= d[s.columns[k]]; });
    const DeviceCsr product = multiply(exec, scaled, upper);
    std::vector<Matrix::Entry> less;
    for (Index row = 0; row < corner.rows; ++row)
        corner.forEachInRow(row, [&](Index column, double value) { less.push_back({row, column, -value}); });
    return downloadSquare(product, std::move(less));
}

template <class Real>
class Schur final : public LinearOperator<Real> {
public:
    explicit Schur(Setup<Real>& setup) : exec_(setup.exec), isDiagonal_(setup.mustBeDefinite) {
        const CancelScope scope(setup.control, "Splitting the matrix");
        const BlockSplit split = splitInTwo(setup.system);
        if (split[0].empty() || split[1].empty())
            throw Unsuitable(Reason::noBlocks);
        auto blocks = takeBlocks(setup.matrix.host(), split);
        NearNullSpace modes = restrictModes(setup.system.nearNullSpace, split[0]);
        const bool diffuses = looksLikeDiffusion(blocks[0][0], modes), symmetric = looksSymmetric(blocks[0][0]);
        const bool isConstraint = 50 * split[1].size() < split[0].size();
        const SolverSpec::Values asked = setup.spec.values("approximation");
        std::string approximation = !asked.empty() ? asked.front()
                                    : !diffuses    ? "product"
                                    : isConstraint ? "augmented"
                                                   : "diagonal";
        if (approximation == "augmented" && !canAugment(blocks))
            approximation = "commutator";
        setup.record.notes.emplace_back(approximation == "product"     ? Reason::schurByProduct
                                        : approximation == "diagonal"  ? Reason::schurByDiagonal
                                        : approximation == "augmented" ? Reason::schurByAugmenting
                                                                       : Reason::schurByCommutator,
                                        split[0].size(), split[1].size());

        std::optional<Buffer<double>> given; // D, if it is not the first block's diagonal
        if (approximation == "augmented") {
            constexpr double firmness = 4; // more brings the complement closer, and makes the first block harder
            std::vector<double> stiffness(split[0].size());
            for (Index row = 0; row < blocks[0][0].rows; ++row)
                stiffness[row] = firmness * blocks[0][0].at(row, row);
            given.emplace(exec_, stiffness);
            blocks[0][0] = downloadSquare(DeviceCsr::mirror(exec_, blocks[0][0]), augmentation(blocks, stiffness));
        }
        first_.emplace(exec_, std::move(blocks[0][0]), symmetric, std::move(modes));
        upperRows_ = std::move(blocks[0][1]);
        lowerRows_ = std::move(blocks[1][0]);
        const auto upper = std::make_shared<const DeviceCsr>(DeviceCsr::mirror(exec_, upperRows_));
        const auto lower = std::make_shared<const DeviceCsr>(DeviceCsr::mirror(exec_, lowerRows_));
        const Buffer<double> diagonal = given ? *std::move(given) : first_->forms().diagonal();
        Matrix complement = complementOf(exec_, diagonal, *upper, *lower, blocks[1][1]);
        const bool isEven = looksSymmetric(complement);
        second_.emplace(exec_, std::move(complement), isEven, restrictModes(setup.system.nearNullSpace, split[1]));

        const auto childOr = [&](const char* slot, bool needsMultigrid) {
            const SolverSpec* child = setup.spec.child(slot);
            return child != nullptr ? *child : SolverSpec(*preconditioners().find(needsMultigrid ? "amg" : "jacobi"));
        };
        invertFirst_ = first_->build<Real>(setup, childOr("primal", diffuses));
        invertSecond_ = second_->build<Real>(
            setup, childOr("complement", approximation == "product" || approximation == "commutator"));
        upper_.emplace(exec_, upper);
        isAugmented_ = approximation == "augmented";
        if (approximation == "commutator") {
            lower_.emplace(exec_, lower);
            a_ = first_->forms().template product<Real>();
            inverseDiagonal_ = reciprocals<Real>(exec_, diagonal);
        }
        for (const int part : {0, 1}) {
            parts_[part] = {Buffer<Index>(exec_, split[part]), Buffer<Real>(exec_, split[part].size()),
                            Buffer<Real>(exec_, split[part].size())};
            (part == 0 ? first_ : second_)->forms().endSetup();
        }
        entries_ = static_cast<double>(setup.matrix.host().storedEntries());
    }

    /// The inverse of [A Bᵀ; 0 -S], or of the definite [A 0; 0 S].
    void apply(const Real* r, Real* z) override {
        const auto& [first, second] = parts_;
        second.take(exec_, r);
        if (a_) { // it borrows the first part's vectors
            invertSecond_->apply(second.r.data(), second.z.data());
            multiply(*upper_, second.z.data(), StoreScaled<Real>{inverseDiagonal_.data(), first.r.data()});
            multiply(*a_, first.r.data(), StoreScaled<Real>{inverseDiagonal_.data(), first.z.data()});
            multiply(*lower_, first.z.data(), StoreIn<Real>{second.r.data()});
        }
        invertSecond_->apply(second.r.data(), second.z.data());
        first.take(exec_, r);
        // To augment the system is to add Bᵀ diag(L)⁻¹ times its second row to its first, which is the same term again.
        for (int term = 0; !isDiagonal_ && term < (isAugmented_ ? 2 : 1); ++term)
            multiply(*upper_, second.z.data(), AddProduct<Real>{first.r.data()});
        invertFirst_->apply(first.r.data(), first.z.data());
        first.give(exec_, 1, z);
        second.give(exec_, isDiagonal_ ? 1 : -1, z);
    }

    IterationCost cost() const override {
        const double bytes =
            invertFirst_->cost().bytes + (a_ ? 2 : 1) * (invertSecond_->cost().bytes + upper_->bytes()) +
            (a_ ? a_->bytes() + lower_->bytes() : 0) + 8.0 * (parts_[0].r.bytes() + parts_[1].r.bytes());
        return {bytes / (entries_ * (sizeof(Real) + sizeof(Index))), bytes};
    }

private:
    /// One block's unknowns, and its pieces of r and of z.
    struct Part {
        Buffer<Index> unknowns;
        Buffer<Real> r, z;

        void take(Executor& exec, const Real* whole) const {
            forEach(exec, static_cast<Index>(r.size()), Gather<Real>{unknowns.data(), whole, r.data()});
        }
        void give(Executor& exec, Real factor, Real* whole) const {
            forEach(exec, static_cast<Index>(r.size()), PlaceBlock<Real>{unknowns.data(), factor, z.data(), whole});
        }
    };

    Executor& exec_;
    bool isDiagonal_, isAugmented_ = false;
    double entries_ = 0;
    Matrix upperRows_, lowerRows_;
    std::optional<ChildMatrix> first_, second_;
    std::unique_ptr<LinearOperator<Real>> invertFirst_, invertSecond_;
    std::optional<Operator<Real>> upper_, lower_;
    std::shared_ptr<const Operator<Real>> a_; ///< null but for the commutator
    Buffer<Real> inverseDiagonal_;
    std::array<Part, 2> parts_;
};

} // namespace

Factory schurFactory() {
    return factoryOf<Schur>();
}

} // namespace residua
