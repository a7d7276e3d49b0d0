#include "engine/study/replayer.hpp"

#include "engine/analysis/multigrid_levels.hpp"
#include "engine/run/rerun.hpp"

namespace residua {
namespace {

bool isStored(const Run& run, std::int64_t iteration) {
    return std::ranges::binary_search(run.frames, iteration, {}, &Frame::iteration);
}

/// Ascending. A run that is followed as it goes is shown by its own frames.
std::vector<std::int64_t> missingIterations(const Run& run, const FrameRequest& request) {
    if (run.frames.empty() || (!request.iteration && run.outcome.verdict == Verdict::running))
        return {};
    const std::int64_t last = lastIteration(run);
    const std::int64_t shown = std::clamp<std::int64_t>(request.iteration.value_or(last), 0, last);
    std::vector<std::int64_t> missing{shown};
    if (request.field == Field::update && shown > 0)
        missing.insert(missing.begin(), shown - 1);
    std::erase_if(missing, [&](std::int64_t iteration) { return isStored(run, iteration); });
    return missing;
}

bool lacksSettling(const Study& study, std::size_t index) {
    const Run& run = *study.runs[index];
    return !run.settled && !run.frames.empty() && run.outcome.verdict != Verdict::running &&
           whyNotReplayed(study, index).empty();
}

bool lacksHierarchy(const Study& study, const Run& run) {
    return hasHierarchy(run) && (!study.multigrid || study.multigrid->find(run) == nullptr);
}

} // namespace

/// One run's rerun, and the frames that it has made.
class Replayer::Track {
public:
    Track(const Problem& problem, const Run& run) : method_(run.method), device_(run.device), rerun_(problem) {}

    /// Not if `auto` has since fallen back on something else.
    bool follows(const Run& run) const { return run.method == method_ && run.device == device_; }

    std::shared_ptr<const Frame> frameAt(const Run& run, std::int64_t iteration, TaskControl& control) {
        constexpr std::int64_t longestLeadIn = 48;
        if (!frames.contains(iteration)) {
            const std::int64_t leadIn = rerun_.isPast(iteration) ? std::min({longestLeadIn, room_ - 2, iteration}) : 0;
            for (std::int64_t k = iteration - leadIn; k <= iteration; ++k) {
                if (frames.contains(k) || isStored(run, k))
                    continue;
                keepNearest(iteration, room_ - 1);
                auto frame = std::make_shared<const Frame>(rerun_.frameAt(run, k, control));
                frames[k] = std::move(frame);
            }
        }
        return frames.at(iteration);
    }

    /// There is always room for the two frames of an update.
    void setBudget(const Run& run, std::size_t budgetBytes, std::int64_t around) {
        room_ = std::max<std::int64_t>(2, budgetBytes / bytesOf(*run.frames.back()));
        keepNearest(around, room_);
    }

    std::map<std::int64_t, std::shared_ptr<const Frame>> frames;

private:
    void keepNearest(std::int64_t iteration, std::int64_t count) {
        while (std::ssize(frames) > count) {
            const auto last = std::prev(frames.end());
            frames.erase(iteration - frames.begin()->first > last->first - iteration ? frames.begin() : last);
        }
    }

    std::string method_;
    Device device_;
    Rerun rerun_;
    std::int64_t room_ = 2;
};

Replayer::Replayer(std::size_t budgetBytes) : budgetBytes_(budgetBytes) {}

Replayer::~Replayer() = default;

std::shared_ptr<const Replayed> Replayer::replay(const Study& study, const FrameRequest& request,
                                                 TaskControl& control) {
    std::erase_if(tracks_, [&](const auto& track) {
        return std::ranges::count(request.runs, track.first) == 0 || !track.second->follows(*study.runs[track.first]) ||
               study.runs[track.first]->frames.empty();
    });
    problem_ = study.problem;
    auto replayed = std::make_shared<Replayed>();
    for (const std::size_t index : request.runs) {
        const Run& run = *study.runs[index];
        if (run.frames.empty() || whyNot_.contains(index))
            continue;
        try {
            requireRepeatable(run);
            std::unique_ptr<Track>& track = tracks_[index];
            if (!track)
                track = std::make_unique<Track>(*problem_, run);
            track->setBudget(run, budgetBytes_ / request.runs.size(), request.iteration.value_or(run.iterations));
            for (const std::int64_t iteration : missingIterations(run, request))
                replayed->frames.emplace(index, track->frameAt(run, iteration, control));
        } catch (const Unrepeatable& why) {
            whyNot_[index] = why.what();
            tracks_.erase(index);
            replayed->frames.erase(index);
        }
    }
    replayed->whyNot = whyNot_;
    return replayed;
}

std::size_t Replayer::bytes() const {
    std::size_t total = 0;
    for (const auto& track : tracks_)
        for (const auto& frame : track.second->frames)
            total += bytesOf(*frame.second);
    return total;
}

bool lacksFrames(const Study& study, const FrameRequest& request) {
    for (const std::size_t run : request.runs)
        for (const std::int64_t iteration : missingIterations(*study.runs[run], request))
            if (frameAt(study, run, iteration)->iteration != iteration && whyNotReplayed(study, run).empty())
                return true;
    return false;
}

bool lacksField(const Study& study, const FrameRequest& request) {
    if (request.field >= Field::level)
        return std::ranges::any_of(request.runs,
                                   [&](std::size_t run) { return lacksHierarchy(study, *study.runs[run]); });
    if (request.field == Field::error)
        return !study.reference &&
               std::ranges::any_of(request.runs, [&](std::size_t run) { return !study.runs[run]->frames.empty(); });
    return request.field == Field::settled &&
           std::ranges::any_of(request.runs, [&](std::size_t run) { return lacksSettling(study, run); });
}

void completeField(Study& study, const FrameRequest& request, TaskControl& control) {
    if (!lacksField(study, request))
        return;
    if (request.field == Field::error) {
        study.reference = std::make_shared<const std::vector<double>>(solveForReference(*study.problem, control));
        return;
    }
    if (request.field >= Field::level) {
        auto levels = std::make_shared<MultigridLevels>(study.multigrid ? *study.multigrid : MultigridLevels());
        for (const std::size_t index : request.runs)
            if (lacksHierarchy(study, *study.runs[index]))
                levels->build(*study.problem, *study.runs[index], control);
        study.multigrid = levels;
        return;
    }
    for (const std::size_t index : request.runs) {
        if (!lacksSettling(study, index))
            continue;
        Run run = *study.runs[index];
        try {
            run.settled = std::make_shared<const std::vector<double>>(findSettling(*study.problem, run, control));
            study.runs[index] = std::make_shared<const Run>(std::move(run));
        } catch (const Unrepeatable& why) {
            Replayed replayed = study.replayed ? *study.replayed : Replayed();
            replayed.whyNot[index] = why.what();
            study.replayed = std::make_shared<const Replayed>(std::move(replayed));
        }
    }
}

} // namespace residua
