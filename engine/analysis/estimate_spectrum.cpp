// A definite matrix takes Lanczos's method. Any other takes it on BᵀB for the singular values of B = AM⁻¹, and
// Arnoldi's for the eigenvalues. Where the small end does not settle and A is cheap to factorise, the same methods
// find the large end of the inverse.

#include "engine/analysis/estimate_spectrum.hpp"

#include "engine/analysis/arnoldi.hpp"
#include "engine/analysis/preconditioned_matrix.hpp"

#include "engine/run/outcome.hpp"
#include "kernels/solvers/direct/factors.hpp"
#include "kernels/solvers/treated_system.hpp"

#include <fmt/format.h>

#include <cmath>

namespace residua {
namespace {

constexpr double none = std::numeric_limits<double>::quiet_NaN(), infinite = std::numeric_limits<double>::infinity();
/// An estimate has settled when an eigenvalue lies within this share of it.
constexpr double settledWithin = 0.01;
/// Lanczos's method cannot tell an eigenvalue below this share of the greatest from zero.
constexpr double resolution = 1e-13;
/// Past this condition not even elimination can.
constexpr double singularCondition = 1e15;

/// The product of two matrices.
LinearMap chain(LinearMap outer, LinearMap inner, Index size) {
    return [outer = std::move(outer), inner = std::move(inner),
            between = std::vector<double>(size)](const double* x, double* y) mutable {
        inner(x, between.data());
        outer(between.data(), y);
    };
}

/// What Lanczos's method found of the ends of a spectrum.
struct Ends : Interval {
    Tridiagonal projection = {};
    bool leastSettled = false, greatestSettled = false, brokeDown = false;

    bool reachesZero() const { return least < resolution * greatest; }
    bool positive() const { return !brokeDown && greatest > 0 && least > -resolution * greatest; }
};

void addRemark(Spectrum& spectrum, const std::string& sentence) {
    spectrum.remark += (spectrum.remark.empty() ? "" : " ") + sentence;
}

enum class Wanted { bothEnds, greatest };

class Estimator {
public:
    Estimator(const Problem& problem, const TreatedSystem& treated, const Preconditioning& of, Effort effort,
              TaskControl& control)
        : treated_(treated), b_(treated.system(), treated.symmetric(), of, control), n_(b_.matrix().rows),
          start_(b_.start()), thorough_(effort == Effort::thorough), control_(control), result_{of} {
        const double entries = static_cast<double>(b_.matrix().storedEntries());
        const double bandWork = n_ * std::pow(problem.facts.bandwidth + 1.0, 2);
        const bool small = thorough_ ? bandWork < 2e10 || (n_ <= 20'000 && entries <= 500'000) : bandWork < 2e8;
        mayFactorise_ = b_.m() && small;
        const double workOfStep = (b_.m() ? 1 : 5) * entries + 10.0 * n_;
        mostSteps_ = static_cast<int>(std::clamp(budget() / workOfStep, 30.0, mayFactorise_ ? 500.0 : 20'000.0));
    }

    Spectrum estimate() && {
        result_.condition = none;
        if (!treated_.symmetric() || !estimateAsDefinite()) {
            estimateSingularValues();
            if (thorough_)
                estimateEigenvalues();
        }
        // A preconditioner cancels the matrix's scale.
        const double unit = std::ldexp(b_.unit(), result_.of.name.empty() ? -treated_.matrixExponent() : 0);
        for (std::complex<double>& value : result_.eigenvalues)
            value *= unit;
        return std::move(result_);
    }

private:
    /// In entries of the matrix and of vectors that are worked on.
    double budget() const { return thorough_ ? 4e10 : 4e7; }

    Lanczos begin(const LinearMap& a, const LinearMap& inverseM) const {
        return {b_.executor(), a, inverseM, Buffer<double>(b_.executor(), start_)};
    }

    Ends findEnds(const LinearMap& a, const LinearMap& inverseM, Wanted wanted, int mostSteps) const {
        Lanczos lanczos = begin(a, inverseM);
        const Tridiagonal& projection = lanczos.projection();
        const auto hasSettled = [&](double value, bool greatest) {
            const double residual = projection.offDiagonal.back() * projection.extremeEigenvector(greatest).back();
            return std::abs(residual) <= settledWithin * std::abs(value);
        };
        Ends ends{};
        for (int done = 0, steps = 30;; steps = std::min(mostSteps - done, std::max(10, done / 8))) {
            control_.report("Estimating the spectrum", -1);
            static_cast<Interval&>(ends) = lanczos.advance(steps);
            done += steps;
            ends.brokeDown = lanczos.brokeDown();
            ends.greatestSettled = ends.greatestSettled || hasSettled(ends.greatest, true);
            ends.leastSettled = !ends.reachesZero() && hasSettled(ends.least, false);
            const bool enough = ends.greatestSettled && (wanted == Wanted::greatest || ends.leastSettled);
            if (enough || lanczos.exact() || done >= mostSteps || (wanted == Wanted::bothEnds && ends.reachesZero()))
                break;
        }
        ends.projection = projection;
        return ends;
    }

    std::vector<double> ritzVector(const LinearMap& a, const LinearMap& inverseM, const Ends& ends,
                                   bool greatest) const {
        std::vector<double> vector(n_);
        Lanczos lanczos = begin(a, inverseM);
        for (const double weight : ends.projection.extremeEigenvector(greatest)) {
            lanczos.addBasisVector(weight, vector.data());
            lanczos.step();
        }
        return vector;
    }

    /// Null if A is too large to factorise, or singular.
    LinearMap inverseA(bool transposed = false) {
        if (std::exchange(mayFactorise_, false)) {
            factors_ = factorise(b_.matrix(), {.mayBeDefinite = treated_.symmetric()}, control_);
            metZeroPivot_ = !factors_;
        }
        if (!factors_)
            return nullptr;
        return [this, transposed](const double* x, double* y) {
            control_.awaitTurn(1);
            factors_->solve(x, y, transposed);
        };
    }

    /// False if the matrix or the preconditioner proves not to be definite.
    bool estimateAsDefinite() {
        const Ends ends = findEnds(b_.a(), b_.inverseM(), Wanted::bothEnds, mostSteps_);
        if (!ends.positive())
            return false;
        double least = ends.reachesZero() ? 0 : ends.least;
        bool settled = ends.leastSettled || ends.reachesZero();
        if (const LinearMap inverse = ends.leastSettled ? nullptr : inverseA()) {
            const Ends inverted = findEnds(b_.m(), inverse, Wanted::greatest, inverseSteps());
            // Rounding gives a singular matrix's least eigenvalue either sign.
            if (inverted.brokeDown && !ends.reachesZero())
                return false;
            if (!inverted.brokeDown) {
                least = 1 / inverted.greatest;
                settled = inverted.greatestSettled;
                if (thorough_)
                    keepMode(ritzVector(b_.m(), inverse, inverted, true));
            }
        }
        if (metZeroPivot_) {
            least = 0;
            settled = true;
        }
        if (thorough_ && !result_.slowestMode)
            keepMode(ritzVector(b_.a(), b_.inverseM(), ends, false));

        result_.eigenvalues = {least};
        for (std::size_t rank = 1; rank + 1 < ends.projection.size(); rank += 1 + rank / 6)
            if (const double value = ends.projection.eigenvalue(rank); value > resolution * ends.greatest)
                result_.eigenvalues.emplace_back(value);
        result_.eigenvalues.emplace_back(ends.greatest);
        result_.definite = least > 0;
        result_.condition = least > 0 ? ends.greatest / least : infinite;
        result_.eigenvaluesSettled = result_.conditionSettled = settled && ends.greatestSettled;
        if (!result_.conditionSettled)
            remark(fmt::format("The estimate has not settled after {} steps: the least eigenvalue is smaller, and the "
                               "condition larger, perhaps by far.",
                               ends.projection.size()));
        return true;
    }

    void estimateSingularValues() {
        const LinearMap transposedM = b_.inverseMTransposed();
        if (!transposedM) {
            remark("This preconditioner has no transpose at hand, so the condition is only bounded from below, by "
                   "the ratio of the eigenvalues.");
            return;
        }
        const LinearMap identity = [this](const double* x, double* y) { std::copy_n(x, n_, y); };
        const LinearMap normal = chain(chain(transposedM, b_.aTransposed(), n_), product(), n_);
        const Ends ends = findEnds(normal, identity, Wanted::bothEnds, std::max(30, mostSteps_ / 2));
        if (ends.brokeDown) {
            remark("The products overflow, so there is no estimate of the condition.");
            return;
        }
        double least = std::max(ends.least, resolution * ends.greatest);
        bool settled = ends.leastSettled;
        if (const LinearMap inverse = settled ? nullptr : inverseA()) {
            const LinearMap inverseNormal = chain(chain(inverseA(true), b_.m(), n_), chain(b_.m(), inverse, n_), n_);
            const Ends inverted = findEnds(inverseNormal, identity, Wanted::greatest, inverseSteps());
            least = inverted.brokeDown ? 0 : 1 / inverted.greatest;
            settled = inverted.greatestSettled;
        }
        result_.condition = least > 0 && !metZeroPivot_ ? std::sqrt(ends.greatest / least) : infinite;
        result_.conditionSettled = settled && ends.greatestSettled;
        if (!result_.conditionSettled && result_.condition <= singularCondition)
            remark(fmt::format("The condition has not settled after {} steps: it is larger, perhaps by far.",
                               ends.projection.size()));
    }

    void estimateEigenvalues() {
        constexpr double mostBasisBytes = 512 << 20;
        const int steps = static_cast<int>(
            std::clamp(std::min(mostBasisBytes / sizeof(double) / n_, std::sqrt(budget() / 8 / n_)), 10.0, 200.0));
        const auto isGood = [](double error) { return error <= settledWithin; };
        const bool invertible = mayFactorise_ || factors_;
        RitzValues ritz = arnoldi(product(), start_, steps, [&](const RitzValues& found) {
            return isGood(found.greatestError) && (isGood(found.leastError) || invertible);
        });
        if (ritz.values.empty())
            return;
        if (const LinearMap inverse = isGood(ritz.leastError) ? nullptr : inverseA()) {
            RitzValues inverted = arnoldi(chain(b_.m(), inverse, n_), start_, std::min(steps, inverseSteps()),
                                          [&](const RitzValues& found) { return isGood(found.greatestError); });
            if (!inverted.values.empty()) {
                const std::complex<double> least = 1.0 / inverted.values.back(), greatest = ritz.values.back();
                ritz.values.pop_back();
                std::erase_if(ritz.values, [&](auto value) { return std::abs(value) <= std::abs(least); });
                ritz.values.insert(ritz.values.begin(), least);
                ritz.values.push_back(greatest);
                ritz.leastError = inverted.greatestError;
                ritz.leastVector = std::move(inverted.greatestVector);
            }
        }
        std::vector<double> mode(n_);
        b_.inverseM()(ritz.leastVector.data(), mode.data());
        keepMode(std::move(mode));
        result_.eigenvaluesSettled = isGood(ritz.leastError) && isGood(ritz.greatestError);
        if (std::isnan(result_.condition))
            result_.condition = std::abs(ritz.values.back() / ritz.values.front());
        result_.eigenvalues = std::move(ritz.values);
        if (!result_.eigenvaluesSettled)
            remark(treated_.symmetric() ? "The extreme eigenvalues have not settled."
                                        : "The extreme eigenvalues have not settled. Those of a matrix that is far "
                                          "from symmetric may never do so, and then say little about convergence.");
    }

    LinearMap product() const { return chain(b_.a(), b_.inverseM(), n_); }
    int inverseSteps() const { return thorough_ ? 100 : 30; }

    void keepMode(std::vector<double> mode) {
        treated_.restoreSolution(mode);
        const double largest = std::ranges::max(mode, {}, [](double value) { return std::abs(value); });
        for (double& value : mode)
            value /= largest;
        if (std::ranges::all_of(mode, [](double value) { return std::isfinite(value); }))
            result_.slowestMode = std::make_shared<const std::vector<double>>(std::move(mode));
    }

    void remark(const std::string& sentence) { addRemark(result_, sentence); }

    const TreatedSystem& treated_;
    PreconditionedMatrix b_;
    Index n_;
    std::vector<double> start_;
    bool thorough_;
    TaskControl& control_;
    Spectrum result_;
    int mostSteps_;
    bool mayFactorise_, metZeroPivot_ = false;
    std::unique_ptr<Factors> factors_;
};

Spectrum estimateOnce(const Problem& problem, const Preconditioning& of, Effort effort, TaskControl& control) {
    const TreatedSystem treated(*problem.system, problem.facts.symmetric, of.treatments, control);
    return Estimator(problem, treated, of, effort, control).estimate();
}

/// A condition past what doubles resolve may be no more than a matter of units, which scaling the matrix takes away.
void explainHugeCondition(Spectrum& spectrum, const Problem& problem, Effort effort, TaskControl& control) {
    Preconditioning scaled = spectrum.of;
    const bool mayBeRegular = !std::exchange(scaled.treatments.scale, true) && problem.facts.floatingParts.empty();
    const Spectrum ofScaled = mayBeRegular ? estimateOnce(problem, scaled, effort, control) : spectrum;
    if (!(ofScaled.condition <= singularCondition)) {
        spectrum.condition = infinite;
        spectrum.conditionSettled = true;
        spectrum.definite = false;
        addRemark(spectrum, "The matrix is singular as far as double precision can tell.");
        return;
    }
    if (std::isinf(spectrum.condition)) {
        spectrum.condition = 1 / resolution;
        spectrum.conditionSettled = spectrum.eigenvaluesSettled = false;
    }
    addRemark(spectrum,
              fmt::format("The condition is a matter of scale: with the rows and columns scaled it is {} {:.1e}.",
                          ofScaled.conditionSettled ? "about" : "above", ofScaled.condition));
}

} // namespace

bool hasSpectrum(const Problem& problem) {
    return problem.system && !problem.lacksMatrix && problem.system->matrix->isSquare() &&
           problem.system->matrix->rows > 0;
}

bool hasQuickSpectrum(const Problem& problem) {
    return hasSpectrum(problem) && problem.system->matrix->storedEntries() <= 150'000;
}

Spectrum estimateSpectrum(const Problem& problem, const Preconditioning& of, Effort effort, TaskControl& control) {
    Spectrum failed{.of = of, .condition = none};
    try {
        Spectrum spectrum = estimateOnce(problem, of, effort, control);
        if (spectrum.condition > singularCondition)
            explainHugeCondition(spectrum, problem, effort, control);
        return spectrum;
    } catch (const std::bad_alloc&) {
        failed.remark = "There is not enough memory for an estimate.";
    } catch (const Unsuitable& refusal) {
        failed.remark = sentenceOf(refusal.why);
    } catch (const std::runtime_error& refusal) {
        failed.remark = refusal.what();
    } catch (const std::length_error& limit) {
        failed.remark = limit.what();
    }
    return failed;
}

} // namespace residua
