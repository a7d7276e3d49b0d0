#pragma once

#include "app/shell/workspace.hpp"

#include <QElapsedTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QSlider;
class QToolButton;

namespace residua {

/// A slider over the steps of which there is a picture, with replay and the choice of pace.
class Timeline : public QWidget {
    Q_OBJECT

public:
    /// `unit` names a step, such as "iteration".
    Timeline(Workspace& workspace, QString unit);

    /// `stops` ascend. The slider goes to the last one up to `position`, or to the very last if that is unset.
    void showStops(std::vector<std::int64_t> stops, std::optional<std::int64_t> position);
    /// Moves to the stop nearest to a step, as if the user had.
    void moveNear(double step);

    /// Steps a second for work that has done so many, for Worker::setPace(). The automatic pace starts slowly and
    /// gathers speed, and never holds back large work.
    double pace(std::int64_t done, bool large) const;

signals:
    /// Unset at the last stop, to follow the work from there.
    void moved(std::optional<std::int64_t> position);

private:
    void moveTo(int stop);
    void setReplaying(bool replaying);
    void replay();

    QString unit_;
    std::vector<std::int64_t> stops_;
    QSlider* slider_;
    QLabel* reading_;
    QComboBox* pace_;
    QToolButton* play_;
    std::optional<double> replayedTo_;
    QElapsedTimer replayClock_;
};

} // namespace residua
