#include "app/views/common/timeline.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QShortcut>
#include <QSlider>
#include <QToolButton>

#include <algorithm>

namespace residua {
namespace {

constexpr double automaticPace = -1, fullSpeed = 0;

} // namespace

Timeline::Timeline(Workspace& workspace, QString unit)
    : unit_(std::move(unit)), slider_(makeSlider()), remark_(makeLabel({}, "muted")), reading_(makeLabel()),
      pace_(makeChoice("Pace", "How fast the work is shown. The times reported leave out the waiting.", "flat")),
      play_(makeIconButton("run", "Replay", "Play it again")) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 6, 10, 6);
    row->setSpacing(4);
    const auto addButton = [&](const char* icon, const QString& name, Qt::Key key, auto act) {
        QToolButton* button = makeIconButton(icon, name, name + " (" + QKeySequence(key).toString() + ")");
        // A button's own shortcut waits for an animation, and so loses the presses of a key that is held.
        new QShortcut(key, button, button, &QToolButton::click);
        connect(button, &QToolButton::clicked, this, [this, act] {
            setReplaying(false);
            act();
        });
        row->addWidget(button);
    };
    addButton("first", "First " + unit_, Qt::Key_Home, [this] { moveTo(0); });
    addButton("left", "Previous " + unit_, Qt::Key_Left, [this] { moveTo(slider_->value() - 1); });
    row->addWidget(play_);
    addButton("right", "Next " + unit_, Qt::Key_Right, [this, &workspace] {
        if (slider_->value() == slider_->maximum() && workspace.engine().status().state == Worker::State::paused)
            workspace.engine().step();
        moveTo(slider_->value() + 1);
    });
    addButton("last", "Last " + unit_, Qt::Key_End, [this] { moveTo(slider_->maximum()); });

    describe(slider_, "Timeline", "Drag to see an earlier " + unit_);
    remark_->setWordWrap(false);
    remark_->setIndent(10);
    remark_->hide();
    reading_->setWordWrap(false);
    reading_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    reading_->setMinimumWidth(fontMetrics().horizontalAdvance(unit_ + " 100,000 of 100,000"));
    pace_->addItem("Automatic pace", automaticPace);
    for (const int steps : {1, 3, 10, 30, 100, 1000})
        pace_->addItem(countText(steps) + " a second", steps);
    pace_->addItem("Full speed", fullSpeed);
    row->addSpacing(8);
    row->addWidget(slider_, 1);
    row->addWidget(remark_);
    row->addWidget(reading_);
    row->addSpacing(12);
    row->addWidget(pace_);

    connect(slider_, &QSlider::actionTriggered, this, [this] {
        setReplaying(false);
        moveTo(slider_->sliderPosition());
    });
    connect(play_, &QToolButton::clicked, this, [this] { setReplaying(!replayedTo_); });
    connect(&workspace, &Workspace::ticked, this, &Timeline::replay);
    showStops({}, {});
}

void Timeline::showStops(std::vector<std::int64_t> stops, std::optional<std::int64_t> position) {
    stops_ = std::move(stops);
    showPosition(static_cast<int>(stops_.size()) - 1, position);
}

void Timeline::showSteps(std::int64_t last, std::optional<std::int64_t> position) {
    stops_.clear();
    showPosition(static_cast<int>(last), position);
}

void Timeline::showPosition(int lastStop, std::optional<std::int64_t> position) {
    slider_->setRange(0, std::max(lastStop, 0));
    slider_->setPageStep(std::max(1, lastStop / 20));
    const int stop = position ? stopUpTo(*position) : slider_->maximum();
    slider_->setValue(stop);
    slider_->setEnabled(lastStop > 0);
    play_->setEnabled(lastStop > 0);
    if (lastStop <= 0)
        setReplaying(false);
    reading_->setText(lastStop < 0 ? "" : unit_ + " " + countText(stepAt(stop)) + " of " + countText(stepAt(lastStop)));
}

void Timeline::setRemark(const QString& remark, const QString& tip) {
    remark_->setText(remark);
    remark_->setToolTip(asTyped(tip));
    remark_->setVisible(!remark.isEmpty());
}

int Timeline::stopUpTo(double step) const {
    const double stop = stops_.empty() ? step : std::ranges::upper_bound(stops_, step) - stops_.begin() - 1;
    return static_cast<int>(std::clamp<double>(stop, 0, slider_->maximum()));
}

void Timeline::moveNear(double step) {
    setReplaying(false);
    const int before = stopUpTo(step);
    const bool nextIsNearer = before < slider_->maximum() && stepAt(before + 1) - step < step - stepAt(before);
    moveTo(before + (nextIsNearer ? 1 : 0));
}

void Timeline::moveBy(int stops) {
    setReplaying(false);
    moveTo(slider_->value() + stops);
}

double Timeline::pace(std::int64_t done, bool large) const {
    if (const double chosen = pace_->currentData().toDouble(); chosen != automaticPace)
        return chosen;
    constexpr double slowest = 12, secondsToGrow = 2.5, watchedSteps = 1000;
    return large || done > watchedSteps ? fullSpeed : std::max(slowest, done / secondsToGrow);
}

void Timeline::moveTo(int stop) {
    emit moved(stop >= slider_->maximum() ? std::nullopt : std::optional(stepAt(std::max(stop, 0))));
}

void Timeline::setReplaying(bool replaying) {
    if (replaying == replayedTo_.has_value())
        return;
    replayedTo_.reset();
    if (replaying)
        replayedTo_ = stepAt(slider_->value() == slider_->maximum() ? 0 : slider_->value());
    replayClock_.start();
    play_->setIcon(themeIcon(replaying ? "pause" : "run", &Theme::muted));
}

void Timeline::replay() {
    if (!replayedTo_)
        return;
    const double steps = pace(static_cast<std::int64_t>(*replayedTo_), false);
    const int nextStop = std::min(stopUpTo(*replayedTo_) + 1 + slider_->maximum() / 300, slider_->maximum());
    replayedTo_ = steps == fullSpeed ? stepAt(nextStop) : *replayedTo_ + steps * replayClock_.restart() / 1000;
    const int stop = stopUpTo(*replayedTo_);
    if (stop == slider_->maximum())
        setReplaying(false);
    moveTo(stop);
}

} // namespace residua
