#include "app/session/live_race.hpp"

#include "engine/base/latest.hpp"
#include "engine/petsc/petsc_runner.hpp"
#include "engine/run/race.hpp"
#include "engine/run/run.hpp"
#include "engine/study/imported_runs.hpp"
#include "engine/study/recording/recorded_solve.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

namespace residua {

/// What the two threads share.
struct LiveRace::Link {
    void publish(Runs runs) {
        const bool ended = std::ranges::none_of(runs, [](const auto& run) {
            return run->outcome.verdict == Verdict::running && !isAnotherProgramsRun(*run);
        });
        snapshots.publish(std::move(runs));
        hasVerdicts = ended;
    }
    std::vector<RunRequest> takeWaiting() {
        const std::lock_guard lock(mutex);
        return std::exchange(waiting, {});
    }

    Latest<Runs> snapshots;
    std::atomic<bool> hasVerdicts = false; ///< of every run, in the newest snapshot
    std::mutex mutex;
    std::vector<RunRequest> waiting;
};

void LiveRace::start(std::vector<RunRequest> requests, bool paused) {
    replaces_ = true;
    coming_ = requests;
    launch(std::move(requests), recordedRuns(workspace_.study()), paused);
}

void LiveRace::add(const std::vector<RunRequest>& requests) {
    if (!link_)
        link_ = std::make_shared<Link>();
    workspace_.engine().resume();
    const std::lock_guard lock(link_->mutex);
    for (const RunRequest& request : requests) {
        if (runFor(request) ||
            std::ranges::any_of(coming_, [&](const auto& other) { return isSameRequest(other, request); }))
            continue;
        coming_.push_back(request);
        link_->waiting.push_back(request);
    }
}

std::optional<std::size_t> LiveRace::runFor(const RunRequest& request) const {
    const Runs& runs = workspace_.study().runs;
    for (std::size_t k = 0; k < runs.size() && !replaces_; ++k)
        if (const Verdict verdict = runs[k]->outcome.verdict;
            verdict != Verdict::cancelled && verdict != Verdict::failed && isSameRequest(runs[k]->request, request))
            return k;
    return std::nullopt;
}

void LiveRace::drop() {
    link_ = nullptr;
    task_.reset();
    coming_.clear();
    replaces_ = false;
}

void LiveRace::launch(std::vector<RunRequest> requests, Runs earlier, bool paused) {
    link_ = std::make_shared<Link>();
    taken_.clear();
    const auto token = std::make_shared<const bool>();
    task_ = token;
    Worker& engine = workspace_.engine();
    engine.start(
        [token, requests = std::move(requests), earlier = std::move(earlier), problem = workspace_.study().problem,
         link = link_, &engine, &workspace = workspace_](TaskControl& control) mutable {
            const auto publish = [&](Runs runs) {
                link->publish(std::move(runs));
                if (link->hasVerdicts) // whoever has cancelled is waiting for them
                    QMetaObject::invokeMethod(&workspace, &Workspace::ticked, Qt::QueuedConnection);
            };
            race(*problem, requests,
                 {.watched = true,
                  .publish = publish,
                  .earlier = std::move(earlier),
                  .joining = [&] { return link->takeWaiting(); },
                  .isPaused = [&] { return engine.status().state == Worker::State::paused; },
                  .onPetsc = petsc::makeRunner},
                 control);
        },
        paused);
}

void LiveRace::launchWaiting() {
    replaces_ = false;
    coming_ = link_->waiting; // no task shares the link any longer
    // To start now would cancel another's task, such as a sweep.
    if (!coming_.empty() && workspace_.engine().status().state == Worker::State::idle)
        launch(coming_, withoutImported(workspace_.study().runs), false);
}

std::optional<LiveRace::Update> LiveRace::take(int milliseconds) {
    if (!link_ || (isGoing() && !replaces_ && !link_->hasVerdicts && !nextUpdate_.hasExpired() &&
                   workspace_.engine().status().state == Worker::State::running))
        return std::nullopt;
    const bool hasEnded = !isGoing();
    const Runs& present = workspace_.study().runs;
    const auto snapshot = link_->snapshots.take();
    if (!snapshot) {
        if (hasEnded)
            launchWaiting();
        return std::nullopt;
    }
    nextUpdate_.setRemainingTime(milliseconds);
    Update update{*snapshot, std::exchange(replaces_, false)};
    for (std::size_t k = 0; k < std::min({taken_.size(), present.size(), update.runs.size()}); ++k)
        if (taken_[k].lock() == update.runs[k])
            update.runs[k] = present[k];
    std::ranges::copy(recordedRuns(workspace_.study()), update.runs.begin()); // it may have gone on meanwhile
    std::ranges::copy(importedRuns(present), std::back_inserter(update.runs));
    taken_.assign(snapshot->begin(), snapshot->end());
    return update;
}

} // namespace residua
