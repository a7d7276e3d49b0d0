#include "engine/study/recording/driven_solve.hpp"

#include "engine/base/text.hpp"
#include "engine/model/thinning.hpp"
#include "engine/run/entrant.hpp"
#include "engine/study/recording/driver_faults.hpp"
#include "engine/study/recording/measure_error.hpp"
#include "engine/study/recording/recording.hpp"
#include "engine/study/recording/verdict.hpp"
#include "kernels/solvers/error_criterion.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace residua::recording {
namespace {

constexpr const char* otherOptions = "Use other options, or let Residua find better ones.";

} // namespace

Run plannedRun(const RunRequest& request, const std::string& name, const std::string& options) {
    Run run;
    run.request = request;
    run.solver = SolverSpec(foreignSolver());
    run.method = name;
    run.producer = {.name = "PETSc", .title = "PETSc " + name, .ranks = std::max(1, request.petsc->ranks)};
    run.parallel = std::make_shared<const ParallelFigures>(ParallelFigures{withoutFolders(options)});
    return run;
}

DrivenSolve::DrivenSolve(const Problem& problem, std::string stem, Run planned)
    : problem_(problem), stem_(std::move(stem)), run_(std::move(planned)), figures_{run_.parallel->options} {
    run_.outcome = {};
}

void DrivenSolve::takeCheck(const Record& record, const RecordFile& file) {
    const std::vector<double>& numbers = record.numbers;
    file.require(numbers.size() >= 2, "a record is too short");
    checkedAt_ = file.whole(record, 0, 0x1p28);
    const auto note = [&](std::vector<TrueResidual>& history, double residual) {
        std::erase_if(history, [&](const TrueResidual& known) { return known.iteration >= checkedAt_; });
        history.push_back({checkedAt_, residual});
    };
    note(run_.trueResiduals, numbers[1]);
    run_.fields.resize(numbers.size() - 2);
    for (std::size_t k = 0; k < run_.fields.size(); ++k) {
        run_.fields[k].name = fmt::format("field {}", k);
        note(run_.fields[k].history, std::sqrt(numbers[k + 2]));
    }
}

void DrivenSolve::takeRank(const Record& record, const RecordFile& file) {
    constexpr std::size_t mostWorst = 10;
    const std::vector<double>& numbers = record.numbers;
    file.require(numbers.size() >= 2, "a record is too short");
    figures_.rankResiduals.push_back(numbers[0]);
    figures_.rankPeakBytes.push_back(numbers[1]);
    for (std::size_t k = 2; k + 1 < numbers.size(); k += 2)
        if (numbers[k + 1] > 0)
            worst_.emplace_back(-numbers[k + 1], file.whole(record, k));
    std::ranges::sort(worst_);
    worst_.resize(std::min(worst_.size(), mostWorst));
    figures_.worstRows.clear();
    figures_.worstResiduals.clear();
    for (const auto& [residual, row] : worst_) {
        figures_.worstRows.push_back(row);
        figures_.worstResiduals.push_back(-residual);
    }
}

void DrivenSolve::take(const Record& record, const RecordFile& file) {
    const std::string& name = record.name;
    const std::vector<double>& numbers = record.numbers;
    const auto expect = [&](std::size_t count) { file.require(numbers.size() == count, "a record has another size"); };
    const std::int64_t pictured = std::ssize(problem_.system->rhs);
    hasParallelChanged_ = hasParallelChanged_ || isOneOf(name, "starts version rank solution");
    if (name == "times") {
        expect(2);
        run_.setupSeconds = numbers[0];
        run_.solveSeconds = numbers[1];
    } else if (name == "stands") {
        standsAt_ = file.whole(record, 0);
    } else if (name == "starts") {
        for (std::size_t k = 0; k < numbers.size(); ++k)
            figures_.rankStarts.push_back(file.whole(record, k));
        file.require(numbers.size() > 1 &&
                         figures_.rankStarts.back() == (problem_.thinning ? problem_.thinning->unknowns() : pictured),
                     "it is of another system");
    } else if (name == "check") {
        takeCheck(record, file);
    } else if (name == "picture") {
        expect(2 * static_cast<std::size_t>(pictured));
        const auto middle = numbers.begin() + pictured;
        frames_.store(run_, {checkedAt_, {middle, numbers.end()}, {numbers.begin(), middle}});
    } else if (name == "rank") {
        takeRank(record, file);
    } else if (name == "solution" || name == "accuracy") {
        expect(3);
        (name == "solution" ? figures_.solution : accuracy_) = numbers;
    } else if (name == "held_back") {
        expect(2);
        run_.heldBackBy.push_back({file.whole(record, 0), numbers[1]});
    } else if (name == "version") {
        figures_.version = validUtf8(record.text);
    } else if (name == "solved") {
        isSolved_ = true;
    } else if (name == "unused" && !record.text.starts_with("residua_")) {
        run_.notes.push_back(fmt::format("PETSc did not use the option -{}. Check its spelling and its prefix.",
                                         validUtf8(record.text)));
    }
}

bool DrivenSolve::read(TaskControl& control) {
    const std::string folder = stem_ + std::string(recordingExtension);
    if (const auto tokens = log_ ? std::set<std::string>() : stemsIn(folder, ".log"); !tokens.empty())
        log_.emplace(fmt::format("{}/{}.log", folder, *tokens.begin()), *tokens.begin());
    if (!log_)
        return false;
    const std::size_t changed =
        log_->read([this](const Record& record, const RecordFile& file) { take(record, file); });
    if (log_->solves().empty())
        return false;
    bool hasNews = changed == 0;
    if (!parts_)
        parts_.emplace(folder + "/" + log_->solves().front().key);
    for (const bool isThere = hasBegun() && !problem_.thinning && parts_->read(control);
         isThere && parts_->hasIterate(); hasNews = true) {
        KeptIterate iterate = parts_->takeIterate();
        if (iterate.x.size() == problem_.system->rhs.size())
            frames_.store(run_, checkedFrame(run_, problem_, std::move(iterate)));
    }
    if (hasNews)
        update(false);
    return hasNews;
}

void DrivenSolve::update(bool isOver) {
    if (std::exchange(hasParallelChanged_, false))
        run_.parallel = std::make_shared<const ParallelFigures>(figures_);
    if (!log_ || log_->solves().empty())
        return;
    LoggedSolve solve = log_->solves().front();
    solve.residual = accuracy_.empty() ? solve.residual : accuracy_[0];
    const Run logged = runOf(solve, nullptr, isOver);
    run_.history = logged.history;
    run_.iterations = std::max(logged.iterations, run_.frames.empty() ? 0 : run_.frames.back()->iteration);
    if (!run_.history.empty())
        run_.history.resize(run_.iterations + 1, run_.history.back());
    run_.residual = logged.residual;
    if (!solve.method.empty()) {
        run_.method = logged.method;
        run_.producer = logged.producer;
    }
    if (hasBegun())
        run_.producer.ranks = static_cast<int>(figures_.rankStarts.size()) - 1;
    if (isOver)
        run_.outcome = {logged.outcome.verdict, logged.outcome.reason, otherOptions};
}

/// The driver has measured the error. Where that could miss some, `auto` gives a second opinion.
Outcome DrivenSolve::judgeAnswer(TaskControl& control) {
    const double tolerance = run_.request.settings.tolerance;
    Accuracy accuracy{accuracy_[0], accuracy_[1], {.error = accuracy_[2]}};
    if (isRightEnough(accuracy, tolerance) && !problem_.thinning && !run_.frames.empty() &&
        (problem_.facts.mayHideError() || hasManySmallValues(problem_, run_.frames.back()->solution))) {
        const double seconds = std::max(2.0, run_.setupSeconds + run_.solveSeconds);
        const double measured =
            measureError(problem_, run_.frames.back()->solution, {}, tolerance, seconds, control).ofSmallValues;
        accuracy.estimate.error = measured > 0 ? measured : accuracy.estimate.error;
    }
    const double error = run_.errorEstimate = accuracy.estimate.error;
    if (isRightEnough(accuracy, tolerance))
        return outcomeOf(successEnding(accuracy, tolerance, error), run_.solver);
    if (error <= errorLimit(tolerance))
        return {Verdict::stagnated,
                fmt::format("PETSc says {}, but the true residual is {:.1e}, above the tolerance of {:.0e}.",
                            run_.producer.reason, accuracy.residual, tolerance),
                otherOptions};
    return {Verdict::stagnated,
            fmt::format("PETSc says {}, but the answer is wrong by an estimated {:.1e}, at a true residual of {:.1e}.",
                        run_.producer.reason, error, accuracy.residual),
            otherOptions};
}

void DrivenSolve::end(std::optional<int> exitCode, const std::optional<Outcome>& stopped, TaskControl& control) {
    read(TaskControl::none());
    figures_.output = tailOf(stem_ + ".out");
    hasParallelChanged_ = true;
    update(true);
    const bool isWhole = !accuracy_.empty() && log_->solves().front().claim;
    const Claim claim = isWhole ? *log_->solves().front().claim : Claim::unsaid;
    if (isWhole)
        run_.backwardError = Accuracy{accuracy_[0], accuracy_[1]}.backwardError();
    if (stopped) {
        run_.outcome = *stopped;
    } else if (const auto fault = faultOf(stem_, exitCode, hasBegun(), isWhole)) {
        run_.outcome = *fault;
    } else if (claim == Claim::converged && std::isfinite(accuracy_[0])) {
        run_.outcome = {};
        run_.outcome = judgeAnswer(control);
    } else if (claim == Claim::converged) {
        run_.outcome = {Verdict::breakdown,
                        fmt::format("PETSc says {}, but its answer holds NaN or infinity.", run_.producer.reason),
                        otherOptions};
    } else if (claim == Claim::atLimit && run_.producer.reason.starts_with("CONVERGED")) {
        run_.outcome = {Verdict::limit,
                        fmt::format("The iterations ran out at a true residual of {:.1e}.", run_.residual),
                        "Allow more iterations."};
    }
    if (!problem_.thinning && isWhole && !run_.history.empty())
        returnStartIfBetter(run_, problem_);
}

} // namespace residua::recording
