#pragma once

#include "app/session/workspace.hpp"
#include "engine/base/latest.hpp"
#include "engine/study/replayer.hpp"

#include <QElapsedTimer>

namespace residua {

/// Computes in the background the data that the FieldOptions ask for and the study lacks: frames that were not stored,
/// the reference solution, and the iteration at which each unknown settled. It also runs while the field is hidden, for
/// the other views.
class FieldProvider : public QObject {
public:
    explicit FieldProvider(Workspace& workspace);

    /// Drops all work and caches. Call it when the study's runs are replaced.
    void forget();
    /// Frees runs off the GUI thread, since freeing their frames takes time.
    void discard(Runs runs);
    /// Whether missing frames were requested so recently that a view should wait for them rather than draw without.
    bool isAboutToDeliver() const;
    /// The progress text of work that has lasted long enough to mention; otherwise empty.
    QString activity() const;
    /// Stops that work, by switching the view to data that is already there.
    void cancel();

private:
    struct Job {
        FrameRequest request;
        bool lacksFrames = false;
        std::vector<Verdict> verdicts;

        bool operator==(const Job&) const = default;
    };

    void poll();
    void askForFrames(const Job& job);
    void askForField(Job job);
    void takeField(const Study& completed);
    void publish(Replayed replayed);

    Workspace& workspace_;
    std::shared_ptr<Replayer> replayer_;
    std::shared_ptr<Latest<Replayed>> frames_;
    std::shared_ptr<Latest<Study>> fields_;
    std::optional<Job> askedFrames_, askedField_;
    QElapsedTimer lackingFrames_, lackingField_; ///< invalid while nothing is being made
    Worker frameMaker_, fieldMaker_, sweeper_;
};

} // namespace residua
