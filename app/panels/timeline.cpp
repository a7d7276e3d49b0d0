#include "app/panels/timeline.hpp"

#include "app/shell/controls.hpp"
#include "app/shell/wording.hpp"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QSlider>
#include <QToolButton>

#include <algorithm>

namespace residua {
namespace {

constexpr double automaticPace = -1, fullSpeed = 0;

int stopUpTo(const std::vector<std::int64_t>& stops, double step) {
    return std::max(0, static_cast<int>(std::ranges::upper_bound(stops, step) - stops.begin()) - 1);
}

} // namespace

Timeline::Timeline(Workspace& workspace, QString unit)
    : unit_(std::move(unit)), slider_(new QSlider(Qt::Horizontal)), reading_(makeLabel()),
      pace_(makeChoice("Pace", "How fast the work is shown. The times reported leave out the waiting.", "flat")),
      play_(makeIconButton("run", "Replay", "Play the stored pictures again")) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 6, 10, 6);
    row->setSpacing(4);
    const auto addButton = [&](const char* icon, const QString& name, Qt::Key key, auto act) {
        QToolButton* button = makeIconButton(icon, name, name + " (" + QKeySequence(key).toString() + ")");
        button->setShortcut(key);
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
    reading_->setWordWrap(false);
    reading_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    reading_->setMinimumWidth(fontMetrics().horizontalAdvance(unit_ + " 100,000 of 100,000"));
    pace_->addItem("Automatic pace", automaticPace);
    for (const int steps : {1, 3, 10, 30, 100, 1000})
        pace_->addItem(countText(steps) + " a second", steps);
    pace_->addItem("Full speed", fullSpeed);
    row->addSpacing(8);
    row->addWidget(slider_, 1);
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
    const int last = std::max(0, static_cast<int>(stops_.size()) - 1);
    const int stop = position ? stopUpTo(stops_, *position) : last;
    slider_->setRange(0, last);
    slider_->setValue(stop);
    slider_->setEnabled(last > 0);
    play_->setEnabled(last > 0);
    if (last == 0)
        setReplaying(false);
    reading_->setText(stops_.empty() ? "" : unit_ + " " + countText(stops_[stop]) + " of " + countText(stops_.back()));
}

void Timeline::moveNear(double step) {
    setReplaying(false);
    const int before = stopUpTo(stops_, step);
    const bool nextIsNearer = before < slider_->maximum() && stops_[before + 1] - step < step - stops_[before];
    moveTo(before + (nextIsNearer ? 1 : 0));
}

double Timeline::pace(std::int64_t done, bool large) const {
    if (const double chosen = pace_->currentData().toDouble(); chosen != automaticPace)
        return chosen;
    constexpr double slowest = 12, secondsToGrow = 2.5, watchedSteps = 1000;
    return large || done > watchedSteps ? fullSpeed : std::max(slowest, done / secondsToGrow);
}

void Timeline::moveTo(int stop) {
    emit moved(stop >= slider_->maximum() ? std::nullopt : std::optional(stops_[std::max(stop, 0)]));
}

void Timeline::setReplaying(bool replaying) {
    if (replaying == replayedTo_.has_value())
        return;
    replayedTo_.reset();
    if (replaying)
        replayedTo_ = stops_[slider_->value() == slider_->maximum() ? 0 : slider_->value()];
    replayClock_.start();
    play_->setIcon(themeIcon(replaying ? "pause" : "run", &Theme::muted));
}

void Timeline::replay() {
    if (!replayedTo_)
        return;
    const double steps = pace(static_cast<std::int64_t>(*replayedTo_), false);
    const int nextStop = std::min(stopUpTo(stops_, *replayedTo_) + 1, slider_->maximum());
    replayedTo_ = steps == fullSpeed ? stops_[nextStop] : *replayedTo_ + steps * replayClock_.restart() / 1000;
    const int stop = stopUpTo(stops_, *replayedTo_);
    if (stop == slider_->maximum())
        setReplaying(false);
    moveTo(stop);
}

} // namespace residua
