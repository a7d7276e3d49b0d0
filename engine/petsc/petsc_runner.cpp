#include "engine/petsc/petsc_runner.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/petsc/installation.hpp"
#include "engine/petsc/job.hpp"
#include "engine/petsc/settings.hpp"
#include "engine/report/output_file.hpp"
#include "engine/report/run_text.hpp"
#include "engine/run/suitability.hpp"
#include "engine/study/recording/driven_solve.hpp"
#include "engine/study/recording/driver_faults.hpp"
#include "kernels/base/stopwatch.hpp"

#include <fmt/format.h>

#include <fstream>
#include <thread>

namespace residua::petsc {
namespace {

constexpr std::int64_t openGate = std::numeric_limits<std::int64_t>::max(), cancellingGate = -1;

/// The driver runs up to the iteration that a file, its gate, allows. For a live audience that is a batch at a time, so
/// that it pauses and steps like any run, and takes no core from the others.
class PetscRunner final : public Entrant {
public:
    PetscRunner(const Problem& problem, const RunRequest& request, Audience audience)
        : problem_(problem), request_(request), audience_(audience),
          run_(recording::plannedRun(request, firstName(request), request.petsc->options)) {
        if (problem.thinning)
            return;
        std::optional<Outcome> refusal = whyUnsolvable(problem, request.settings.tolerance);
        if (!refusal && !request.settings.force)
            refusal = whyUnsuitable(problem, request.solver);
        if (!refusal && problem.system->rhs.empty())
            refusal = Outcome{Verdict::unsuitable, "The system has no unknowns."};
        run_.outcome = refusal.value_or(Outcome());
    }

    const Run& run() const override { return solve_ ? solve_->run() : run_; }
    bool isSetUp() const override { return solve_.has_value(); }

    std::shared_ptr<const Run> snapshot() override {
        if (!snapshot_)
            snapshot_ = std::make_shared<const Run>(run());
        return snapshot_;
    }

    void prepare(TaskControl& control) override {
        while (!solve_ && !ended()) {
            guarded([&] {
                launch(control);
                if (audience_ == Audience::live)
                    follow(0, control);
            });
        }
    }

    std::int64_t batch() const override { return batch_; }

    std::int64_t advance(std::int64_t iterations, TaskControl& control) override {
        guarded([&] {
            if (audience_ == Audience::live)
                runBatch(iterations, control);
            else if (!poll(control))
                std::this_thread::sleep_for(std::chrono::milliseconds(atWork_ && atWork_->seconds() > 1 ? 16 : 4));
        });
        return iterations;
    }

    void cancel() override {
        if (!ended())
            guarded([&] { stop({Verdict::cancelled, "The run was cancelled.", "Run it again."}); });
    }

    // The driver times itself, and takes frames as the gate asks.
    void retime(TaskControl& /*control*/) override {}
    std::int64_t iterationsToNextFrame() const override { return openGate; }
    void storeFrame() override {}

    void setFrameBudget(std::size_t bytes) override {
        snapshot_.reset();
        frameBudget_ = bytes;
        if (solve_)
            solve_->setFrameBudget(bytes);
        else
            thinFrames(run_, bytes);
    }

private:
    static std::string firstName(const RunRequest& request) {
        const std::string_view first = split(trim(request.petsc->options), ' ').front();
        return std::ranges::count(presets(), first, &Preset::name) > 0 ? std::string(first)
               : request.solver.traits().foreign                       ? "options"
                                                                       : request.solver.name();
    }

    /// Turns what can go wrong in `work` into the verdict, and keeps the history so far.
    void guarded(const std::function<void()>& work) {
        const auto fail = [&](Verdict verdict, const std::exception& fault, std::string_view remedy) {
            leave();
            run_.outcome = {verdict, recording::withoutFolders(fault.what()), std::string(remedy)};
            folder_.reset();
        };
        try {
            work();
        } catch (const Unavailable& fault) {
            fail(Verdict::failed, fault, howToInstall);
        } catch (const InputError& fault) {
            fail(settings_.empty() ? Verdict::unsuitable : Verdict::failed, fault, "");
        } catch (const std::runtime_error& fault) {
            fail(Verdict::failed, fault, "");
        }
    }

    std::vector<std::string> launcher() const {
        const PetscRequest& petsc = *request_.petsc;
        if (petsc.ranks == 1 && trim(petsc.launcher).empty())
            return {};
        std::vector<std::string> words = launcherFor(petsc, installation_.launcher);
        if (findProgram(words.front(), installation_.environment).empty())
            throw InputError(fmt::format("There is no launcher {}. Load or install the MPI that PETSc was built with, "
                                         "or name its launcher. One rank needs none.",
                                         excerpt(baseName(words.front()))));
        return words;
    }

    void launch(TaskControl& control) {
        namespace fs = std::filesystem;
        if (settings_.empty()) {
            installation_ = prepareDriver(control);
            settings_ = settingsFor(problem_, request_, installation_.packages);
            control.report("Writing the system for PETSc", -1);
            // Another launcher's ranks may be on other nodes, which have a /tmp of their own.
            folder_.emplace(request_.petsc->launcher.empty() ? fs::temp_directory_path() : fs::current_path());
            fs::permissions(folder_->path(), fs::perms::owner_all);
            system_ = writeSystem(problem_, fs::absolute(folder_->path()));
        }
        const Setting& setting = settings_[attempt_];
        const std::string stem = fs::absolute(folder_->path()) / fmt::format("attempt-{}", attempt_);
        Run planned = recording::plannedRun(request_, setting.name, setting.options);
        planned.request.settings.tolerance = toleranceOf(request_, setting.options);
        planned.choice = tried_;
        if (const SolverTraits& traits = request_.solver.traits();
            !traits.automatic && !traits.foreign && !setting.advice.empty())
            planned.notes.push_back(setting.advice); // where PETSc's counterpart does otherwise
        const SolveSettings& settings = request_.settings;
        if (settings.treatments != Treatments() || settings.precision != Precision::float64)
            planned.notes.emplace_back("PETSc solves the system as it is, and in double precision.");

        std::vector<std::string> command = launcher();
        command.push_back(installation_.driver);
        std::ranges::move(driverArguments(request_, setting.options, system_, stem, audience_ != Audience::none),
                          std::back_inserter(command));
        command.insert(command.end(), {"-residua_gate", gate_ = stem + ".gate", "-residua_owner", stem + ".owner"});
        lifeSign_.emplace(stem + ".owner");
        setGate(audience_ == Audience::live ? 0 : openGate, true);
        child_.emplace(std::move(command), installation_.environment, stem);
        solve_.emplace(problem_, stem, std::move(planned));
        solve_->setFrameBudget(frameBudget_);
        atWork_.reset();
        snapshot_.reset();
    }

    void setGate(std::int64_t iteration, bool wantsFrame) const {
        const std::array<std::int64_t, 2> words{iteration, wantsFrame ? 1 : 0};
        writeStream(gate_ + ".next",
                    [&](std::ostream& out) { out.write(reinterpret_cast<const char*>(words.data()), sizeof words); });
        std::filesystem::rename(gate_ + ".next", gate_);
    }

    void runBatch(std::int64_t iterations, TaskControl& control) {
        constexpr double batchSeconds = 0.02, mostFrameBytes = 1e9, secondsEachByte = 5e-8;
        const double frameBytes = 16.0 * static_cast<double>(problem_.system->rhs.size());
        const double spacing = problem_.thinning ? 2 : secondsEachByte * frameBytes;
        const bool wantsFrame =
            sinceFrame_.seconds() > spacing && askedBytes_ < mostFrameBytes; // they stay on the disk
        if (wantsFrame) {
            askedBytes_ += frameBytes;
            sinceFrame_ = {};
        }
        const Stopwatch watch;
        const std::int64_t until = std::max<std::int64_t>(0, solve_->standsAt()) + iterations;
        setGate(until, wantsFrame);
        follow(until, control);
        const double fitting = static_cast<double>(iterations) * batchSeconds / std::max(watch.seconds(), 1e-6);
        batch_ = static_cast<std::int64_t>(std::clamp(fitting, 1.0, 2.0 * static_cast<double>(batch_)));
    }

    /// Until it stands at that iteration, or has ended.
    void follow(std::int64_t until, TaskControl& control) {
        for (const Stopwatch watch; !poll(control) && solve_->standsAt() < until;) {
            if (watch.seconds() > 0.05)
                control.report(solve_->standsAt() < 0 ? "Setting up in PETSc"
                               : solve_->isSolved()   ? "Checking PETSc's answer"
                                                      : "PETSc is at work",
                               -1);
            std::this_thread::sleep_for(std::chrono::microseconds(watch.seconds() > 0.05 ? 4000 : 500));
        }
        if (solve_ && solve_->read(control)) // the frame at which it stands
            snapshot_.reset();
    }

    /// Returns whether the attempt is over.
    bool poll(TaskControl& control) {
        const std::optional<int> exitCode = child_->poll();
        if (solve_->read(control))
            snapshot_.reset();
        if (solve_->hasBegun() && !atWork_)
            atWork_.emplace();
        if (const double most = request_.petsc->mostSeconds;
            !exitCode && atWork_ && !solve_->isSolved() && atWork_->seconds() > most) {
            stop({Verdict::limit, fmt::format("It was stopped after {}.", formatSeconds(most))});
            run_.solveSeconds = std::max(run_.solveSeconds, most - run_.setupSeconds);
            return true;
        }
        if (!exitCode)
            return false;
        solve_->end(exitCode, std::nullopt, control);
        leave();
        conclude();
        return true;
    }

    /// A driver that iterates leaves its iterate. One that does not soon is ended.
    void stop(const Outcome& outcome) {
        if (solve_) {
            setGate(cancellingGate, false);
            const Run& sofar = solve_->run();
            const double each = sofar.solveSeconds / static_cast<double>(std::max<std::int64_t>(1, sofar.iterations));
            child_->wait(sofar.iterations > 0 ? std::min(0.5 + 10 * each, 5.0) : 0);
            child_->terminate();
            solve_->end(std::nullopt, outcome, TaskControl::none());
        }
        leave();
        run_.outcome = outcome;
        folder_.reset();
    }

    /// Takes the run over from the attempt.
    void leave() {
        child_.reset();
        lifeSign_.reset();
        if (solve_)
            run_ = solve_->run();
        solve_.reset();
        snapshot_.reset();
        run_.setupSeconds += earlierSeconds_;
        earlierSeconds_ = 0;
    }

    /// Keeps an ended attempt as the result, or clears the way for `auto`'s next.
    void conclude() {
        const Verdict verdict = run_.outcome.verdict;
        if (isSuccess(verdict) || verdict == Verdict::failed || ++attempt_ == settings_.size()) {
            folder_.reset();
            return;
        }
        tried_ += fmt::format("{}{} ended as {} after {}, so {} took over.", tried_.empty() ? "" : " ", run_.method,
                              verdictName(verdict), counted(run_.iterations, "iteration"), settings_[attempt_].name);
        earlierSeconds_ = run_.setupSeconds + run_.solveSeconds;
        run_ = recording::plannedRun(request_, settings_[attempt_].name, settings_[attempt_].options);
    }

    const Problem& problem_;
    const RunRequest request_;
    const Audience audience_;
    Run run_; ///< while no attempt is under way
    std::shared_ptr<const Run> snapshot_;

    Installation installation_;
    std::vector<Setting> settings_;
    std::size_t attempt_ = 0;
    std::string tried_;
    double earlierSeconds_ = 0;

    std::optional<DraftFolder> folder_;
    SystemArguments system_;
    std::string gate_;
    std::optional<LifeSign> lifeSign_;
    std::optional<recording::DrivenSolve> solve_;
    std::optional<Child> child_; ///< after the folder, so that it ends before that goes
    std::optional<Stopwatch> atWork_;

    std::int64_t batch_ = 1;
    std::size_t frameBudget_ = storedBudget;
    Stopwatch sinceFrame_;
    double askedBytes_ = 0;
};

} // namespace

std::unique_ptr<Entrant> makeRunner(const Problem& problem, const RunRequest& request, Audience audience) {
    return std::make_unique<PetscRunner>(problem, request, audience);
}

} // namespace residua::petsc
