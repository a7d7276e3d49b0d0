#pragma once

#include "app/session/workspace.hpp"
#include "engine/base/latest.hpp"
#include "engine/study/replayer.hpp"

#include <QElapsedTimer>

namespace residua {

/// Works out in the background what the study's FieldLook wants and the study lacks: frames that were not stored, the
/// reference solution, and when the unknowns settled. It goes on while the field is hidden, for the other views.
class FieldSupply : public QObject {
public:
    explicit FieldSupply(Workspace& workspace);

    /// Call it when the study's runs give way to others.
    void forget();
    /// Lets go of runs off the window's thread, since freeing their frames takes time.
    void discard(Runs runs);
    /// Whether frames are on their way that have taken so little time yet that a view should wait for them.
    bool isAboutToDeliver() const;
    /// What has been going on for long enough to be mentioned, with its progress; or nothing.
    QString activity() const;
    /// Ends that, by turning the view to what is at hand.
    void cancel();

private:
    struct Wish {
        FrameRequest request;
        bool lacksFrames = false;
        std::vector<Verdict> verdicts;

        bool operator==(const Wish&) const = default;
    };

    void poll();
    void askForFrames(const Wish& wish);
    void askForField(Wish wish);
    void takeField(const Study& completed);
    void publish(Replayed replayed);

    Workspace& workspace_;
    std::shared_ptr<Replayer> replayer_;
    std::shared_ptr<Latest<Replayed>> frames_;
    std::shared_ptr<Latest<Study>> fields_;
    std::optional<Wish> askedFrames_, askedField_;
    QElapsedTimer lackingFrames_, lackingField_; ///< invalid while nothing is being made
    Worker frameMaker_, fieldMaker_, sweeper_;
};

} // namespace residua
