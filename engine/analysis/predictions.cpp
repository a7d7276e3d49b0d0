// The rates are those of Saad, Iterative Methods for Sparse Linear Systems, 2003, sections 4.2 and 6.11.

#include "engine/analysis/predictions.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace residua {
namespace {

double jacobiRate(const Spectrum& spectrum, double omega) {
    double rate = 0;
    for (const std::complex<double> value : spectrum.eigenvalues)
        rate = std::max(rate, std::abs(1.0 - omega * value));
    return rate;
}

/// Young's formula, which is exact for a consistently ordered matrix, whose spectrum is symmetric about 1. For other
/// definite matrices it is a fair guide without over-relaxation, and none with it.
std::optional<Prediction> sorPrediction(const Spectrum& spectrum, double omega) {
    if (omega > 1 && std::abs(spectrum.eigenvalues.front() + spectrum.eigenvalues.back() - 2.0) > 0.05)
        return std::nullopt;
    const double jacobi = 1 - spectrum.eigenvalues.front().real();
    const double discriminant = std::pow(omega * jacobi, 2) - 4 * (omega - 1);
    return Prediction{discriminant > 0 ? std::pow((omega * jacobi + std::sqrt(discriminant)) / 2, 2) : omega - 1};
}

/// Of the best polynomial on the interval of the eigenvalues, for each product.
double chebyshevRate(double condition) {
    return (std::sqrt(condition) - 1) / (std::sqrt(condition) + 1);
}

/// The error's energy norm falls at least as 2 rateᵏ, and the residual's norm is within √κ(A) of that.
Prediction cgPrediction(const Spectrum& preconditioned, const Spectrum* plain, const Run& run) {
    constexpr double margin = 1.02; // for the estimates' own error
    if (plain == nullptr || !plain->definite || !plain->conditionSettled ||
        run.request.settings.precision != Precision::float64)
        return {chebyshevRate(preconditioned.condition)};
    return {chebyshevRate(margin * preconditioned.condition), 2 * std::sqrt(margin * plain->condition), true};
}

/// Another release may have built another under the same name, and a saved run that breaks today's bound shows that it
/// did.
bool hadOtherPreconditioner(const Run& run, const Prediction& prediction) {
    if (!prediction.isBound || !run.madeOn)
        return false;
    const double tolerance = run.request.settings.tolerance;
    const auto reached = std::ranges::find_if(run.history, [&](double residual) { return residual <= tolerance; });
    return static_cast<double>(reached - run.history.begin()) >
           prediction.iterationsToFall(tolerance / run.history.front());
}

} // namespace

Preconditioning preconditioningOf(const Run& run) {
    const SolverSpec solver = run.solver;
    Preconditioning of{.treatments = run.request.settings.treatments};
    if (solver.preconditioner() != nullptr)
        of.name = solver.preconditioner()->text();
    else if (solver.traits().needsDiagonal)
        of.name = "jacobi";
    return of;
}

std::vector<Preconditioning> preconditioningsOf(const Runs& runs) {
    std::vector<Preconditioning> all(1);
    for (const auto& run : runs)
        if (const Preconditioning of = preconditioningOf(*run);
            !run->history.empty() && std::ranges::count(all, of) == 0)
            all.push_back(of);
    return all;
}

double Prediction::iterationsToFall(double share) const {
    return rate < 1 ? std::max(1.0, std::ceil(std::log(share / factor) / std::log(rate)))
                    : std::numeric_limits<double>::infinity();
}

std::optional<Prediction> predict(const Spectra& spectra, const Run& run) {
    const Spectrum* spectrum = spectra.find(preconditioningOf(run));
    if (spectrum == nullptr || !spectrum->eigenvaluesSettled || std::isinf(spectrum->condition) || run.history.empty())
        return std::nullopt;
    const std::string_view name = run.solver.type().name;
    if (name == "jacobi")
        return Prediction{jacobiRate(*spectrum, run.omega.value_or(1))};
    if (!spectrum->definite)
        return std::nullopt;
    if (name == "rb-sor" || name == "gauss-seidel")
        return sorPrediction(*spectrum, name == "rb-sor" ? run.omega.value_or(1) : 1);
    if (name == "cg") {
        const Prediction prediction = cgPrediction(*spectrum, spectra.find(), run);
        return hadOtherPreconditioner(run, prediction) ? std::nullopt : std::optional(prediction);
    }
    if (name == "bicgstab" || name == "qmrcgstab")
        return Prediction{std::pow(chebyshevRate(spectrum->condition), 2)};
    return std::nullopt;
}

std::optional<double> errorBound(const Spectra& spectra, const Run& run) {
    const Spectrum* plain = spectra.find();
    if (plain == nullptr || !plain->conditionSettled || !std::isfinite(plain->condition * run.residual))
        return std::nullopt;
    return plain->condition * run.residual;
}

std::optional<Remainder> remainderOf(const Run& run) {
    const std::span<const double> history = run.history;
    const std::size_t stretch = history.size() / 4;
    if (stretch < 2 || run.iterations == 0)
        return std::nullopt;
    // The best of several, since a Krylov curve is jagged; but of few for the present, since a restart can undo a dip.
    const double now = std::ranges::min(history.last(std::min<std::size_t>(stretch, 5)));
    const double before = std::ranges::min(history.last(2 * stretch).first(stretch));
    const double tolerance = run.request.settings.tolerance, fall = std::log(before / now);
    const bool onItsWay = fall > 0 && std::isfinite(fall) && now > tolerance;
    if (!onItsWay)
        return std::nullopt;
    const double iterations = std::ceil(static_cast<double>(stretch) * std::log(now / tolerance) / fall);
    return Remainder{iterations, iterations * run.solveSeconds / static_cast<double>(run.iterations)};
}

} // namespace residua
