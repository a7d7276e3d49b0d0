#include "engine/analysis/run_sweep.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/subtask_control.hpp"
#include "engine/builtin/builtins.hpp"
#include "engine/io/load.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/run/race.hpp"

#include <fmt/format.h>

#include <cmath>

namespace residua {
namespace {

/// A built-in problem's name around its N, as "convdiff2d:", 64 and ":1".
struct SizedName {
    std::string before, after;
    double size;
};

std::optional<SizedName> sizedNameOf(const Input& input) {
    const std::string& source = input.source;
    const std::size_t colon = source.find(':'), next = std::min(source.find(':', colon + 1), source.size());
    if (colon == std::string::npos || std::ranges::count(builtins(), source.substr(0, colon), &BuiltinInfo::name) == 0)
        return std::nullopt;
    return SizedName{source.substr(0, colon + 1), source.substr(next),
                     std::strtod(source.c_str() + colon + 1, nullptr)};
}

std::vector<double> valuesOf(const Problem& problem, SweepParameter parameter, SweepRange range) {
    const bool sizes = parameter == SweepParameter::size, geometric = sizes && !problem.input->mesh;
    if (range.values < 2 || range.values > SweepRange::mostValues)
        throw InputError(fmt::format("A sweep takes from 2 to {} values.", SweepRange::mostValues));
    if (!(range.from < range.to))
        throw InputError("A sweep must go from a smaller value to a larger one.");
    if (const std::string reason = sizes ? whyNotResizable(problem) : ""; !reason.empty())
        throw InputError(reason);
    if (sizes && !(geometric ? range.from >= 1 && range.to <= 100'000 : range.from >= 0 && range.to <= 12))
        throw InputError(geometric ? "N must be from 1 to 100,000." : "A mesh can be refined from 0 to 12 times.");

    std::vector<double> values;
    for (int k = 0; k < range.values; ++k) {
        const double share = 1.0 * k / (range.values - 1);
        const double value =
            geometric ? range.from * std::pow(range.to / range.from, share) : std::lerp(range.from, range.to, share);
        // A value that the user will see and copy is 1.7, not 1.7000000000000002.
        values.push_back(sizes ? std::round(value) : std::round(value * 1e6) / 1e6);
    }
    values.erase(std::ranges::unique(values).begin(), values.end());
    return values;
}

std::shared_ptr<const Problem> resized(const Problem& problem, double size, TaskControl& control) {
    ProblemSetup setup = problem.setup;
    setup.layOutMatrix = false;
    if (const auto name = sizedNameOf(*problem.input))
        return makeProblem(loadInput(fmt::format("{}{:.0f}{}", name->before, size, name->after), {}, control), setup,
                           control);
    setup.refinements = static_cast<int>(size);
    return makeProblem(problem.input, setup, control);
}

} // namespace

bool dependsOn(const RunRequest& request, SweepParameter parameter) {
    return parameter == SweepParameter::size ||
           (!request.solver.traits().automatic && request.solver.takes(nameOf(parameter)));
}

std::string whyNotResizable(const Problem& problem) {
    const ProblemSetup& setup = problem.setup;
    if (!problem.input->mesh && !sizedNameOf(*problem.input))
        return "A matrix from a file has only one size. Open a mesh or a built-in problem to sweep over sizes.";
    if ((!setup.rhs.empty() && setup.rhs != "ones") || !setup.start.empty() || !setup.fixedCells.empty() ||
        !setup.mesh.empty() || !setup.fields.empty() || !setup.coordinates.empty() || !setup.modes.empty() ||
        setup.blockSize != 0)
        return "Held cells, and vectors or a mesh from other files, fit only one size. Remove them to sweep over "
               "sizes.";
    return {};
}

SweepRange suggestedRange(const Problem& problem, SweepParameter parameter, std::span<const RunRequest> requests) {
    if (parameter == SweepParameter::damping)
        return {0, 0.8, 9};
    if (parameter == SweepParameter::omega) {
        const auto nameOfSolver = [](const RunRequest& request) { return request.solver.name(); };
        const bool weighted = std::ranges::count(requests, "jacobi", nameOfSolver) > 0;
        if (std::ranges::count(requests, "rb-sor", nameOfSolver) > 0)
            return weighted ? SweepRange{0.5, 1.98, 38} : SweepRange{1, 1.98, 50};
        return weighted && requests.size() == 1 ? SweepRange{0.5, 1.2, 15} : SweepRange{0.6, 1.8, 25};
    }
    if (const auto name = sizedNameOf(*problem.input))
        return {std::max(2.0, std::round(name->size / 8)), std::max(16.0, name->size), 7};
    // Each refinement multiplies the unknowns by 4 or by 8.
    const bool allKrylov =
        std::ranges::all_of(requests, [](const RunRequest& request) { return request.solver.traits().krylov; });
    const double mostUnknowns = allKrylov ? 500'000 : 30'000;
    const double room = mostUnknowns / std::max<Index>(1, problem.system->matrix->rows);
    const int more = static_cast<int>(std::log2(room) / (problem.input->mesh ? problem.input->mesh->dim : 3));
    const int last = std::max(1, problem.setup.refinements + std::clamp(more, 0, 3));
    return {0, static_cast<double>(last), last + 1};
}

RunRequest withValue(RunRequest request, SweepParameter parameter, std::optional<double> value) {
    request.solver = request.solver.with(nameOf(parameter), value);
    return request;
}

void checkSweep(const Problem& problem, SweepParameter parameter, SweepRange range,
                std::span<const RunRequest> requests) {
    const std::vector<double> values = valuesOf(problem, parameter, range);
    for (const RunRequest& request : requests)
        validateRequests(
            std::array{withValue(request, parameter, values.front()), withValue(request, parameter, values.back())});
}

Sweep runSweep(const Problem& problem, SweepParameter parameter, SweepRange range, std::span<const RunRequest> requests,
               const std::function<void(const Sweep&)>& publish, TaskControl& control) {
    checkSweep(problem, parameter, range, requests);
    const std::vector<double> values = valuesOf(problem, parameter, range);
    Sweep sweep{parameter, {}};
    for (RunRequest request : requests) {
        request.settings.traceTrueResidual = false;
        sweep.series.push_back({request, {}});
    }
    if (publish)
        publish(sweep);

    const std::size_t solves = values.size() * requests.size();
    for (std::size_t done = 0; const double value : values) {
        SubtaskControl making(control, "Sweeping", done, solves);
        const auto other = parameter == SweepParameter::size ? resized(problem, value, making) : nullptr;
        const Problem& solved = other ? *other : problem;
        for (SweepSeries& series : sweep.series) {
            SubtaskControl solving(control, "Sweeping", done++, solves);
            const RunRequest request = withValue(series.request, parameter, value);
            const std::shared_ptr<const Run> run = race(solved, {&request, 1}, {}, solving).front();
            if (run->outcome.verdict == Verdict::cancelled)
                throw Cancelled();
            series.points.push_back({other ? other->system->matrix->rows : value, run->outcome.verdict, run->iterations,
                                     run->setupSeconds + run->solveSeconds});
            if (publish)
                publish(sweep);
        }
    }
    return sweep;
}

const SweepPoint* bestOf(const SweepSeries& series) {
    const SweepPoint* best = nullptr;
    for (const SweepPoint& point : series.points)
        if (isSuccess(point.verdict) && (best == nullptr || point.iterations < best->iterations))
            best = &point;
    return best;
}

std::optional<double> growthOf(const SweepSeries& series) {
    std::vector<SweepPoint> points = series.points;
    std::erase_if(points, [](const SweepPoint& point) { return !isSuccess(point.verdict) || point.iterations == 0; });
    if (points.size() < 2)
        return std::nullopt;
    const SweepPoint &small = points[points.size() - 2], &large = points.back();
    return std::log(static_cast<double>(large.iterations) / static_cast<double>(small.iterations)) /
           std::log(large.value / small.value);
}

} // namespace residua
