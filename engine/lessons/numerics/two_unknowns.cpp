#include "engine/lessons/numerics/two_unknowns.hpp"

#include "engine/lessons/numerics/model_problem.hpp"
#include "kernels/solvers/methods.hpp"

#include <cmath>

namespace residua {
namespace {

LinearSystem systemOf(const TwoByTwo& small, Pair start) {
    const Matrix::Entry entries[] = {{0, 0, small.a11}, {0, 1, small.a12}, {1, 0, small.a12}, {1, 1, small.a22}};
    LinearSystem system;
    system.matrix = std::make_shared<const Matrix>(Matrix::fromEntries(2, 2, entries));
    system.rhs = {small.b[0], small.b[1]};
    system.start = {start[0], start[1]};
    return system;
}

double residualNorm(const LinearSystem& system, Pair x) {
    const std::vector<double> r = residualOf(system, x);
    return std::hypot(r[0], r[1]);
}

void descendSteeply(SolverPath& path, const TwoByTwo& small, TaskControl& control) {
    const double first = residualNorm(systemOf(small, path.points[0]), path.points[0]);
    while (path.verdict == Verdict::limit && path.steps() < SolverPath::mostSteps) {
        const LinearSystem system = systemOf(small, path.points.back());
        const Iterates step = iteratesOf(system, "cg", {}, 1, control);
        if (step.x.size() < 2) {
            path.verdict = Verdict::breakdown;
            return;
        }
        const double left = residualNorm(system, path.points.emplace_back(Pair{step.x[1][0], step.x[1][1]})) / first;
        if (left <= SolverPath::tolerance || left > 1e12)
            path.verdict = left < 1 ? Verdict::converged : Verdict::diverged;
    }
}

} // namespace

double TwoByTwo::energy(Pair x) const {
    return (a11 * x[0] * x[0] + a22 * x[1] * x[1]) / 2 + a12 * x[0] * x[1] - b[0] * x[0] - b[1] * x[1];
}

double TwoByTwo::determinant() const {
    const double value = a11 * a22 - a12 * a12;
    return std::abs(value) > 1e-12 * a12 * a12 ? value : 0;
}

Pair TwoByTwo::eigenvalues() const {
    const double mean = (a11 + a22) / 2, far = mean + std::copysign(std::hypot(a11 - mean, a12), mean);
    const double near = determinant() != 0 ? determinant() / far : 0;
    return {std::min(near, far), std::max(near, far)};
}

std::optional<Pair> TwoByTwo::solution() const {
    if (determinant() == 0)
        return std::nullopt;
    return Pair{(a22 * b[0] - a12 * b[1]) / determinant(), (a11 * b[1] - a12 * b[0]) / determinant()};
}

SolverPath pathOf(const TwoByTwo& small, Pair start, std::string_view method, double omega, TaskControl& control) {
    const LinearSystem system = systemOf(small, start);
    const double first = residualNorm(system, start);
    SolverPath path{{start}, {}};
    if (first < 1e-9) { // nothing but rounding is left to remove
        path.residuals = {0};
        path.verdict = Verdict::converged;
        return path;
    }
    if (method == steepestDescent) {
        descendSteeply(path, small, control);
    } else if (Method::parse(method).traits().needsDiagonal && small.a11 * small.a22 == 0) {
        path.verdict = Verdict::unsuitable;
    } else {
        SolveSettings settings{
            .tolerance = SolverPath::tolerance, .maxIterations = SolverPath::mostSteps, .force = true};
        settings.omega = method == "rb-sor" ? std::optional(omega) : std::nullopt;
        const Iterates iterates = iteratesOf(system, std::string(method), settings, SolverPath::mostSteps, control);
        path.verdict = iterates.record.outcome.verdict;
        for (const std::vector<double>& x : std::span(iterates.x).subspan(1))
            if (std::isfinite(x[0] + x[1]))
                path.points.push_back({x[0], x[1]});
    }
    for (const Pair point : path.points)
        path.residuals.push_back(residualNorm(system, point) / first);
    return path;
}

} // namespace residua
