#pragma once

#include "engine/run/frame_keeper.hpp"
#include "engine/study/fields.hpp"

namespace residua {

/// What a view wants to show of a study.
struct FrameRequest {
    std::vector<std::size_t> runs;
    std::optional<std::int64_t> iteration; ///< unset: each run's last
    Field field = Field::residual;

    bool operator==(const FrameRequest&) const = default;
};

/// Makes the frames that a view wants and the runs have not stored. It serves one problem and one race, from one thread
/// at a time. Moving forward costs the iterations in between. Moving back starts the run again, and keeps the frames
/// just before the wanted one for the next steps back.
class Replayer {
public:
    explicit Replayer(std::size_t budgetBytes = replayBudget);
    ~Replayer();

    /// For Study::replayed. Throws Cancelled, and then loses no progress.
    std::shared_ptr<const Replayed> replay(const Study& study, const FrameRequest& request, TaskControl& control);
    /// Of the frames that it holds.
    std::size_t bytes() const;

private:
    class Track;

    std::size_t budgetBytes_;
    std::shared_ptr<const Problem> problem_;
    std::map<std::size_t, std::unique_ptr<Track>> tracks_;
    std::map<std::size_t, std::string> whyNot_;
};

/// Whether the study lacks frames that a Replayer may be able to make.
bool lacksFrames(const Study& study, const FrameRequest& request);
/// Whether completeField() has anything to do.
bool lacksField(const Study& study, const FrameRequest& request);
/// Adds what the field needs beside frames: Study::reference, Study::multigrid, or Run::settled for the runs that have
/// ended and repeat here. Throws Cancelled, or InputError if there is no reference solution.
void completeField(Study& study, const FrameRequest& request, TaskControl& control);

} // namespace residua
