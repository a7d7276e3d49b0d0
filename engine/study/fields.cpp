#include "engine/study/fields.hpp"

#include "engine/analysis/multigrid_levels.hpp"
#include "engine/analysis/predictions.hpp"
#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/model/thinning.hpp"
#include "engine/problem/model_results.hpp"
#include "engine/run/parallel_figures.hpp"
#include "engine/run/race.hpp"
#include "engine/run/rerun.hpp"
#include "engine/study/view.hpp"

#include <cmath>
#include <numeric>

namespace residua {
namespace {

constexpr std::array<FieldInfo, 15> fieldTable{{{Field::residual, "residual", "Residual"},
                                                {Field::solution, "solution", "Solution"},
                                                {Field::error, "error", "Error"},
                                                {Field::update, "update", "Last update"},
                                                {Field::settled, "settled", "Settled at"},
                                                {Field::variance, "variance", "Variance"},
                                                {Field::rank, "rank", "Rank"},
                                                {Field::stress, "stress", "Stress"},
                                                {Field::heatFlux, "heat_flux", "Heat flux"},
                                                {Field::reaction, "reaction", "Reaction"},
                                                {Field::discretisation, "discretisation_error", "Discretisation error"},
                                                {Field::mode, "mode", "Slowest mode"},
                                                {Field::nullVector, "null", "Null vector"},
                                                {Field::level, "level", "Multigrid level"},
                                                {Field::cycleError, "cycle", "Error after a cycle"}}};

std::vector<double> difference(const std::vector<double>& from, const std::vector<double>& less) {
    std::vector<double> values(from.size());
    std::ranges::transform(from, less, values.begin(), std::minus());
    return values;
}

/// Sees a run's frames in order, up to its last.
class Settling {
public:
    explicit Settling(const Frame& last) : last_(last), since_(last.solution.size(), unsettled) {
        for (const double value : last.solution)
            if (std::isfinite(value))
                nearness_ = std::max(nearness_, settledShare * std::abs(value));
    }

    void see(const Frame& frame) {
        for (std::size_t k = 0; k < since_.size(); ++k) {
            const bool near = std::abs(frame.solution[k] - last_.solution[k]) <= nearness_ || &frame == &last_;
            since_[k] = near ? std::min(since_[k], static_cast<double>(frame.iteration)) : unsettled;
        }
    }
    std::vector<double> finish() { return std::move(since_); }

private:
    static constexpr double unsettled = std::numeric_limits<double>::infinity();

    const Frame& last_;
    std::vector<double> since_;
    double nearness_ = 0;
};

std::vector<double> settlingAmongStored(const Run& run) {
    Settling settling(*run.frames.back());
    for (const auto& frame : run.frames)
        settling.see(*frame);
    return settling.finish();
}

/// Empty unless the run was made in PETSc.
std::vector<double> ranksOfUnknowns(const Problem& problem, const Run& run) {
    if (!run.parallel || run.parallel->rankStarts.empty())
        return {};
    const std::vector<std::int64_t>& starts = run.parallel->rankStarts;
    std::vector<double> ranks(problem.system->rhs.size());
    for (std::int64_t k = 0; k < std::ssize(ranks); ++k)
        ranks[k] = static_cast<double>(
            std::ranges::upper_bound(starts, problem.thinning ? problem.thinning->rowOf(k) : k) - starts.begin() - 1);
    return ranks;
}

} // namespace

std::span<const FieldInfo> allFields() {
    return fieldTable;
}

int derivedComponents(const Problem& problem, Field field) {
    if (!problem.input->mesh || !problem.system)
        return 0;
    const int components = problem.dofs.fields[0].nodes.components;
    if (field == Field::stress || field == Field::heatFlux)
        return (field == Field::stress) != (components > 1) ? 0 : components > 1 ? 6 : 3;
    return field == Field::discretisation ? 1 : field == Field::reaction && problem.setup.rhs.empty() ? components : 0;
}

std::shared_ptr<const Frame> frameAt(const Study& study, std::size_t run, std::optional<std::int64_t> iteration) {
    if (run >= study.runs.size() || study.runs[run]->frames.empty())
        return nullptr;
    const auto& stored = study.runs[run]->frames;
    const std::int64_t upTo = iteration.value_or(study.runs[run]->iterations);
    const auto after = std::ranges::upper_bound(stored, upTo, {}, &Frame::iteration);
    std::shared_ptr<const Frame> best = *(after == stored.begin() ? after : after - 1);
    if (study.replayed)
        for (const auto& [of, frame] : study.replayed->frames)
            if (of == run && frame->iteration <= upTo && (frame->iteration > best->iteration || best->iteration > upTo))
                best = frame;
    return best;
}

std::shared_ptr<const Frame> shownFrame(const Study& study) {
    return frameAt(study, study.view.selection.run, study.view.selection.iteration);
}

std::shared_ptr<const Frame> frameBefore(const Study& study, std::size_t run, const Frame& frame) {
    auto before = frameAt(study, run, frame.iteration - 1);
    return before && before->iteration < frame.iteration ? before : nullptr;
}

std::string whyNotReplayed(const Study& study, std::size_t run) {
    return study.replayed && study.replayed->whyNot.contains(run) ? study.replayed->whyNot.at(run) : std::string();
}

std::int64_t lastIteration(const Run& run) {
    if (run.frames.empty())
        return 0;
    return run.outcome.verdict == Verdict::running ? run.frames.back()->iteration : run.iterations;
}

std::shared_ptr<const Frame> resultOf(const Problem& problem, const Run& run) {
    if (!run.returnsStart)
        return run.frames.back();
    const LinearSystem& system = *problem.system;
    Frame start{0, system.start, system.rhs};
    start.solution.resize(system.rhs.size());
    const double load = std::accumulate(system.rhs.begin(), system.rhs.end(), 0.0,
                                        [](double norm, double value) { return std::hypot(norm, value); });
    for (Index row = 0; double& residual : start.residual) {
        system.matrix->forEachInRow(row++,
                                    [&](Index column, double value) { residual -= value * start.solution[column]; });
        residual /= load;
    }
    return std::make_shared<const Frame>(std::move(start));
}

std::shared_ptr<const Frame> exportedFrame(const Study& study, std::size_t run) {
    const auto frame = frameAt(study, run, study.view.selection.iteration);
    return !frame || study.view.selection.iteration ? frame : resultOf(*study.problem, *study.runs[run]);
}

std::vector<double> errorOf(const Study& study, const std::vector<double>& x) {
    std::vector<double> error = difference(x, *study.reference);
    for (const std::vector<Index>& part : study.problem->facts.floatingParts) {
        double sum = 0;
        for (const Index unknown : part)
            sum += error[unknown];
        for (const Index unknown : part)
            error[unknown] -= sum / static_cast<double>(part.size());
    }
    return error;
}

const std::vector<double>* slowestModeFor(const Study& study, std::size_t run) {
    if (!study.spectra)
        return nullptr;
    const bool began = run < study.runs.size() && !study.runs[run]->history.empty();
    const Spectrum* spectrum = study.spectra->find(began ? preconditioningOf(*study.runs[run]) : Preconditioning{});
    return spectrum != nullptr ? spectrum->slowestMode.get() : nullptr;
}

const std::vector<double>* nullVectorOf(const Problem& problem) {
    const auto found =
        std::ranges::find_if(problem.findings, [](const Finding& finding) { return !finding.nullVector.empty(); });
    return found != problem.findings.end() ? &found->nullVector : nullptr;
}

const Hierarchy* hierarchyOf(const Study& study, std::size_t run) {
    const Hierarchy* hierarchy = study.multigrid ? study.multigrid->find(*study.runs[run]) : nullptr;
    return hierarchy != nullptr && !hierarchy->levels.empty() ? hierarchy : nullptr;
}

std::size_t shownLevel(const Study& study, const Hierarchy& hierarchy) {
    const std::int64_t asked = toInteger(viewSetting(study, levelSettingName)).value_or(1);
    return std::min<std::size_t>(std::max<std::int64_t>(asked, 1), hierarchy.levels.size() - 1);
}

std::vector<double> fieldValues(const Study& study, std::size_t run, const Frame& frame, Field field) {
    const Run& of = *study.runs.at(run);
    if (isDerived(field) && derivedComponents(*study.problem, field) == 0)
        return {};
    switch (field) {
    case Field::residual:
        return frame.residual;
    case Field::solution:
        return frame.solution;
    case Field::error:
        return study.reference ? errorOf(study, frame.solution) : std::vector<double>();
    case Field::update: {
        const auto before = frameBefore(study, run, frame);
        return before ? difference(frame.solution, before->solution) : std::vector<double>();
    }
    case Field::settled:
        if (of.settled)
            return *of.settled;
        return of.outcome.verdict != Verdict::running && of.frames.size() > 1 ? settlingAmongStored(of)
                                                                              : std::vector<double>();
    case Field::variance:
        return of.variance ? *of.variance : std::vector<double>();
    case Field::rank:
        return ranksOfUnknowns(*study.problem, of);
    case Field::stress:
    case Field::heatFlux:
        return deriveFields(*study.problem, frame.solution).flux;
    case Field::reaction:
        return nodalReactions(*study.problem, frame.solution);
    case Field::discretisation:
        return deriveFields(*study.problem, frame.solution).error;
    case Field::mode:
        if (const std::vector<double>* mode = slowestModeFor(study, run))
            return *mode;
        break;
    case Field::nullVector:
        if (const std::vector<double>* vector = nullVectorOf(*study.problem))
            return *vector;
        break;
    case Field::level:
    case Field::cycleError:
        if (const Hierarchy* hierarchy = hierarchyOf(study, run))
            return field == Field::level ? hierarchy->marksOf(shownLevel(study, *hierarchy)) : hierarchy->cycleError;
        break;
    }
    return {};
}

std::vector<double> nodalField(const Study& study, std::size_t run, const Frame& frame, Field field,
                               std::size_t dofField) {
    std::vector<double> values = fieldValues(study, run, frame, field);
    const Problem& problem = *study.problem;
    if (!problem.mesh || isDerived(field) || values.size() != frame.solution.size())
        return values;
    const NodeMap& map = problem.dofs.fields[dofField].nodes;
    return field == Field::solution ? map.solutionAtNodes(values) : map.differenceAtNodes(values);
}

std::optional<Index> worstNode(const Problem& problem, const Frame& frame, std::size_t dofField) {
    const NodeMap& map = problem.dofs.fields[dofField].nodes;
    const Index nodes = problem.mesh ? meshOfField(problem, dofField)->nodes() : nodeCount(problem);
    std::optional<Index> worst;
    double largest = -1;
    for (Index node = 0; node < nodes; ++node) {
        double size = -1;
        for (int k = 0; k < (problem.mesh ? map.components : 1); ++k) {
            const Index row = problem.mesh ? map.unknownOf[std::int64_t{node} * map.components + k] : node;
            if (row != NodeMap::noUnknown)
                size = size < 0 ? std::abs(frame.residual[row]) : std::hypot(size, frame.residual[row]);
        }
        if (std::isnan(size))
            return node;
        if (size > largest) {
            largest = size;
            worst = node;
        }
    }
    return worst;
}

std::vector<double> findSettling(const Problem& problem, const Run& run, TaskControl& control) {
    Settling settling(*run.frames.back());
    visitFrames(problem, run, [&](const Frame& frame) { settling.see(frame); }, control);
    return settling.finish();
}

std::vector<double> solveForReference(const Problem& problem, TaskControl& control) {
    RunRequest request;
    request.settings.tolerance = 1e-14;
    const auto run = race(problem, {&request, 1}, {}, control).front();
    if (run->outcome.verdict == Verdict::cancelled)
        throw Cancelled();
    // It may stall just short of a tolerance that is so near the rounding.
    if (!isSuccess(run->outcome.verdict) && !(run->errorEstimate < 1e-9))
        throw InputError("The error needs a reference solution, and auto found none. " + run->outcome.reason);
    return run->frames.back()->solution;
}

} // namespace residua
