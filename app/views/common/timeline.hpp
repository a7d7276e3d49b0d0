#pragma once

#include "app/session/workspace.hpp"

#include <QElapsedTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QSlider;
class QToolButton;

namespace residua {

/// The playback bar: a slider over the steps that can be shown, a play button and the choice of pace.
class Timeline : public QWidget {
    Q_OBJECT

public:
    /// `unit` names a step, such as "iteration".
    Timeline(Workspace& workspace, QString unit);

    /// `stops` ascend. The slider goes to the last one up to `position`, or to the very last if that is unset.
    void showStops(std::vector<std::int64_t> stops, std::optional<std::int64_t> position);
    /// The same with a stop at every step from 0 to `last`.
    void showSteps(std::int64_t last, std::optional<std::int64_t> position);
    /// A remark for the reading, such as why steps are missing; or nothing.
    void setRemark(const QString& remark, const QString& tip);
    /// Moves to the stop nearest to a step, as if the user had.
    void moveNear(double step);
    void moveBy(int stops);

    /// The steps a second for Worker::setPace(), after `done` steps. The automatic pace starts slowly and speeds up,
    /// and never slows `large` work.
    double pace(std::int64_t done, bool large) const;
    /// The combo box that chooses the pace.
    QComboBox* paceChoice() const { return pace_; }

signals:
    /// The user has moved the slider. The position is unset at the last stop, which means following the live work.
    void moved(std::optional<std::int64_t> position);

private:
    std::int64_t stepAt(int stop) const { return stops_.empty() ? stop : stops_[stop]; }
    int stopUpTo(double step) const;
    void showPosition(int lastStop, std::optional<std::int64_t> position);
    void moveTo(int stop);
    void setReplaying(bool replaying);
    void replay();

    QString unit_;
    std::vector<std::int64_t> stops_; ///< empty if every step is one
    QSlider* slider_;
    QLabel *remark_, *reading_;
    QComboBox* pace_;
    QToolButton* play_;
    std::optional<double> replayedTo_;
    QElapsedTimer replayClock_;
};

} // namespace residua
