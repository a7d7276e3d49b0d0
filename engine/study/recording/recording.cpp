#include "engine/study/recording/recording.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/study/origin.hpp"
#include "engine/study/recording/verdict.hpp"
#include "engine/study/systems.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <mutex>

namespace residua {
namespace {

namespace fs = std::filesystem;
using namespace recording;

fs::path withoutLastSlash(const fs::path& folder) {
    return folder.has_filename() ? folder : folder.parent_path();
}

std::string titleOf(const LoggedSolve& solve, std::size_t index) {
    return fmt::format("Solve {}{}{}", index + 1, solve.step > 0 ? fmt::format(", step {}", solve.step) : "",
                       solve.newton > 0 ? fmt::format(", Newton {}", solve.newton) : "");
}

} // namespace

class Recording::State {
public:
    State(std::string folder, std::string program, ProblemSetup setup)
        : folder_(std::move(folder)), program_(std::move(program)), setup_(std::move(setup)),
          notKept_(problemNotKept(program_)) {}

    void readLogs(bool isLast) {
        const std::lock_guard lock(mutex_);
        const std::size_t known = entries_.size();
        for (const std::string& token : stemsIn(folder_, ".log")) {
            auto log = logs_.find(token);
            if (log == logs_.end())
                log = logs_.emplace(token, SolveLog(fmt::format("{}/{}.log", folder_, token), token)).first;
            const std::size_t before = log->second.solves().size();
            for (std::size_t k = log->second.read(); k < log->second.solves().size(); ++k)
                if (k >= before)
                    entries_.push_back({&log->second, k});
                else
                    changed_.insert(places_.at(log->second.solves()[k].key));
        }
        std::stable_sort(entries_.begin() + static_cast<std::ptrdiff_t>(known), entries_.end(),
                         [](const Entry& a, const Entry& b) { return a.solve().begunAt < b.solve().begunAt; });
        isOver_ = isOver_ || isLast;
        for (std::size_t k = isLast ? 0 : known; k < entries_.size(); ++k) {
            places_[entries_[k].solve().key] = k;
            if (k >= known || !entries_[k].solve().claim)
                changed_.insert(k);
        }
    }

    void readKept(TaskControl& control) {
        const std::set<std::string> keys = stemsIn(folder_, ".0.part");
        std::erase_if(kept_, [&](const auto& each) {
            if (!keys.contains(each.first))
                publish(each.first, nullptr);
            return !keys.contains(each.first);
        });
        for (const bool examines : {false, true}) { // so that all can be seen before any is measured
            for (const std::string& key : keys) {
                std::unique_lock lock(mutex_);
                if (!places_.contains(key))
                    continue;
                const LoggedSolve solve = entries_[places_.at(key)].solve();
                const bool isOver = isOver_;
                lock.unlock();
                KeptSolve& kept = kept_.try_emplace(key, folder_ + "/" + key, program_, setup_).first->second;
                if (examines ? kept.examine(solve, control) : kept.read(solve, isOver, control))
                    publish(key, std::make_shared<const Kept>(kept.kept()));
            }
        }
    }

    std::map<std::size_t, StudySystem> takeChanges() {
        const std::lock_guard lock(mutex_);
        std::map<std::size_t, StudySystem> systems;
        for (const std::size_t index : std::exchange(changed_, {}))
            systems[index] = systemAt(index);
        return systems;
    }

    Study study() const {
        const std::lock_guard lock(mutex_);
        Study study;
        for (std::size_t index = 0; index < entries_.size(); ++index)
            addSystem(study, systemAt(index));
        if (study.problem)
            selectSystem(study, mostTellingSolve(study));
        return study;
    }

private:
    struct Entry {
        const SolveLog* log;
        std::size_t place; ///< in that log
        std::shared_ptr<const Kept> kept = {};

        const LoggedSolve& solve() const { return log->solves()[place]; }
    };

    void publish(const std::string& key, std::shared_ptr<const Kept> kept) {
        const std::lock_guard lock(mutex_);
        entries_[places_.at(key)].kept = std::move(kept);
        changed_.insert(places_.at(key));
    }

    StudySystem systemAt(std::size_t index) const {
        const Entry& entry = entries_[index];
        const LoggedSolve& solve = entry.solve();
        StudySystem system = entry.kept && entry.kept->system.problem
                                 ? entry.kept->system
                                 : StudySystem{.problem = notKept_, .origin = noOrigin_};
        system.name = titleOf(solve, index);
        system.runs = {std::make_shared<const Run>(runOf(solve, entry.kept.get(), isOver_))};
        auto recorded = std::make_shared<RecordedSolve>(static_cast<const RecordedSolve&>(solve));
        system.recorded = recorded;
        recorded->isDisputed = solve.claim == Claim::converged && hasFailed(system);
        return system;
    }

    const std::string folder_, program_;
    const ProblemSetup setup_;
    const std::shared_ptr<const Problem> notKept_;
    const std::shared_ptr<const Origin> noOrigin_ = std::make_shared<const Origin>();
    std::map<std::string, KeptSolve> kept_; ///< only readKept() has them

    mutable std::mutex mutex_; ///< for the rest
    std::map<std::string, SolveLog> logs_;
    std::vector<Entry> entries_;
    std::map<std::string, std::size_t> places_; ///< among the entries, by LoggedSolve::key
    std::set<std::size_t> changed_;
    bool isOver_ = false;
};

Recording::Recording(std::string folder, std::string program, ProblemSetup setup)
    : state_(std::make_unique<State>(std::move(folder), std::move(program), std::move(setup))) {}

Recording::~Recording() = default;

void Recording::readLogs() {
    state_->readLogs(false);
}

void Recording::readKept(TaskControl& control) {
    state_->readKept(control);
}

void Recording::end() {
    state_->readLogs(true);
}

std::map<std::size_t, StudySystem> Recording::takeChanges() {
    return state_->takeChanges();
}

Study Recording::study() const {
    return state_->study();
}

std::set<std::string> stemsIn(const std::string& folder, std::string_view ending) {
    std::set<std::string> stems;
    std::error_code gone;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, gone))
        if (const std::string name = entry.path().filename(); name.ends_with(ending))
            stems.insert(name.substr(0, name.size() - ending.size()));
    return stems;
}

bool isRecording(const std::string& path) {
    std::error_code absent;
    return withoutLastSlash(path).extension() == recordingExtension && fs::is_directory(path, absent);
}

Study readRecording(const std::string& folder, const ProblemSetup& setup, TaskControl& control) {
    Recording recording(folder, validUtf8(withoutLastSlash(folder).stem().string()), setup);
    recording.end();
    recording.readKept(control);
    Study study = recording.study();
    if (!study.problem)
        throw InputError(folder, "the recording holds no solve");
    return study;
}

} // namespace residua
