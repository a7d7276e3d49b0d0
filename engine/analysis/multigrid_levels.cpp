#include "engine/analysis/multigrid_levels.hpp"

#include "engine/run/treatments.hpp"
#include "kernels/base/vectors.hpp"
#include "kernels/solvers/lanczos.hpp"
#include "kernels/solvers/setup.hpp"
#include "kernels/solvers/treated_system.hpp"
#include "kernels/sparse/ordering.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace residua {
namespace {

Treatments treatmentsOf(const Run& run) {
    Treatments treatments = run.request.settings.treatments;
    treatments.scale = treatments.scale || run.scaledUnasked;
    return treatments;
}

std::string hierarchyKey(const Run& run) {
    return run.solver.preconditioner()->text() + flagsOf(treatmentsOf(run));
}

Hierarchy buildHierarchy(const Problem& problem, const Run& run, TaskControl& control) {
    const TreatedSystem treated(*problem.system, problem.facts.symmetric, treatmentsOf(run), control);
    const LinearSystem& system = treated.system();
    const Index n = system.matrix->rows;
    Executor exec(Device::cpu());
    DeviceMatrix matrix(exec, *system.matrix, Packing::best);
    Hierarchy hierarchy;
    SolveRecord record;
    record.levels = &hierarchy.levels;
    const auto cycle = makeOperator<double>({*run.solver.preconditioner(), matrix, system, treated.symmetric(), exec,
                                             run.request.settings, nullptr, record, control});
    const auto a = matrix.product<double>();

    constexpr int cycles = 8;
    const std::vector<Index> positionOf = treated.carrySets(std::vector<std::vector<Index>>{naturalOrder(n)}).front();
    const auto inOwnOrder = [&]<class Value>(const std::vector<Value>& values) {
        std::vector<Value> own(values.size());
        std::ranges::transform(std::span(positionOf).first(own.size()), own.begin(),
                               [&](Index at) { return values[at]; });
        return own;
    };
    std::vector<double> error(n), residual(n), correction(n);
    for (Index i = 0; i < n; ++i)
        error[i] = 2 * hashToUnit(i) - 1;
    // The residual's norm does not see a null vector, which no cycle removes.
    double before = 0;
    for (int done = 0; done <= cycles; ++done) {
        control.report("Running multigrid cycles", static_cast<double>(done) / cycles);
        productWith (*a)(error.data(), residual.data());
        const double size = normOf(residual);
        if (done == 1 || (done > 1 && before > 1e-10 * std::abs(system.matrix->at(0, 0))))
            hierarchy.rate = before > 0 ? size / before : 0;
        before = size;
        cycle->apply(residual.data(), correction.data());
        std::ranges::transform(error, correction, error.begin(), std::minus());
        if (done == 0)
            hierarchy.cycleError = inOwnOrder(error);
    }
    hierarchy.levels.front().coarseOf = inOwnOrder(hierarchy.levels.front().coarseOf);
    return hierarchy;
}

} // namespace

std::vector<double> Hierarchy::marksOf(std::size_t level) const {
    std::vector<double> marks(levels.front().unknowns);
    for (Index unknown = 0; unknown < std::ssize(marks); ++unknown) {
        Index coarse = unknown;
        for (std::size_t finer = 0; finer < level && coarse >= 0; ++finer)
            coarse = levels[finer].coarseOf[coarse];
        marks[unknown] = coarse < 0 ? 0 : levels.front().isAggregated ? 0.1 + 0.9 * hashToUnit(coarse) : 1;
    }
    return marks;
}

double Hierarchy::shareOf(std::size_t level) const {
    return levels[level].bytes / std::transform_reduce(levels.begin(), levels.end(), 0.0, std::plus(),
                                                       [](const MultigridLevel& each) { return each.bytes; });
}

const Hierarchy* MultigridLevels::find(const Run& run) const {
    const auto found = hasHierarchy(run) ? built.find(hierarchyKey(run)) : built.end();
    return found != built.end() ? &found->second : nullptr;
}

void MultigridLevels::build(const Problem& problem, const Run& run, TaskControl& control) {
    try {
        built[hierarchyKey(run)] = problem.lacksMatrix ? Hierarchy() : buildHierarchy(problem, run, control);
    } catch (const Unsuitable&) {
        built[hierarchyKey(run)] = {};
    }
}

bool hasHierarchy(const Run& run) {
    const SolverSpec* preconditioner = run.solver.preconditioner();
    return run.iterations > 0 && preconditioner != nullptr && preconditioner->traits().readsModes;
}

} // namespace residua
