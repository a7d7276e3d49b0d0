#include "app/lessons/exhibit_controls.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QShortcut>
#include <QSlider>
#include <QTimer>
#include <QToolButton>

namespace residua {
namespace {

/// One control with its caption.
class Cell : public QWidget {
public:
    Cell(ExhibitView& exhibitView, const Control& control)
        : exhibitView_(exhibitView), control_(control), row_(new QHBoxLayout(this)) {
        row_->setContentsMargins({});
        row_->setSpacing(8);
        std::visit([this](const auto& kind) { add(kind); }, control.kind);
    }

private:
    void set(const auto& value) {
        exhibitView_.change([&](ExhibitSettings& settings) { settings.set(control_.name, value); });
    }
    const std::string& setting() const { return exhibitView_.settings().text(control_.name); }
    double number() const { return toQt(setting()).toDouble(); }

    /// Calls `show` now, and whenever the settings or the measures change.
    void follow(const std::function<void()>& show) {
        connect(&exhibitView_, &ExhibitView::settingsChanged, this, show);
        connect(&exhibitView_, &ExhibitView::pictured, this, show);
        show();
    }

    QLabel* addWords(const QString& text, const char* role) {
        QLabel* label = makeLabel(text, role);
        label->setWordWrap(false);
        label->setMinimumWidth(0);
        row_->addWidget(label);
        return label;
    }

    QSlider* addSlider() {
        QSlider* slider = makeSlider();
        describe(slider, control_.label, control_.tip);
        slider->setFocusPolicy(Qt::TabFocus);
        slider->setMinimumWidth(110);
        row_->addWidget(slider, 1);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        return slider;
    }

    void add(const Control::Slider& range) {
        const std::vector<double> stops = stopsOf(range);
        const auto textOf = [unit = range.unit](double value) { return (numberText(value, 4) + " " + unit).trimmed(); };
        addWords(control_.label, "muted");
        QSlider* slider = addSlider();
        slider->setMaximum(static_cast<int>(stops.size()) - 1);
        QLabel* reading = addWords({}, "heading");
        int widest = 0;
        for (const double stop : stops)
            widest = std::max(widest, fontMetrics().horizontalAdvance(textOf(stop)));
        reading->setFixedWidth(widest + 8);
        connect(slider, &QSlider::valueChanged, this, [this, stops](int stop) { set(stops[stop]); });
        follow([=, this] {
            const QSignalBlocker quiet(slider);
            const auto nearest =
                std::ranges::min_element(stops, {}, [at = number()](double stop) { return std::abs(stop - at); });
            slider->setValue(static_cast<int>(nearest - stops.begin()));
            reading->setText(textOf(number()));
        });
    }

    /// A few options stand side by side, where a class can see them all.
    void add(const Control::Choice& choice) {
        addWords(control_.label, "muted");
        int width = 0;
        for (const auto& option : choice.options)
            width += fontMetrics().horizontalAdvance(option.second) + 26;
        width > 440 ? addList(choice) : addToggles(choice);
    }

    void addList(const Control::Choice& choice) {
        QComboBox* list = makeChoice(control_.label, control_.tip);
        list->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        for (const auto& [value, label] : choice.options)
            list->addItem(label, toQt(value));
        row_->addWidget(list);
        connect(list, &QComboBox::activated, this, [this, list] { set(list->currentData().toString().toStdString()); });
        follow([this, list] { list->setCurrentIndex(list->findData(toQt(setting()))); });
    }

    void addToggles(const Control::Choice& choice) {
        auto* group = new QButtonGroup(this);
        auto* toggles = new QHBoxLayout;
        toggles->setSpacing(3);
        row_->addLayout(toggles);
        for (const auto& [value, label] : choice.options) {
            QToolButton* toggle = makeToggle(label, control_.tip);
            toggle->setProperty("role", "option");
            group->addButton(toggle);
            toggles->addWidget(toggle);
            connect(toggle, &QToolButton::clicked, this, [this, value] { set(value); });
            follow([this, toggle, value] { toggle->setChecked(setting() == value); });
        }
    }

    void add(const Control::Switch& /*kind*/) {
        auto* box = new QCheckBox(control_.label);
        describe(box, control_.label, control_.tip);
        row_->addWidget(box);
        connect(box, &QCheckBox::clicked, this, [this](bool on) { set(on ? "on" : "off"); });
        follow([this, box] { box->setChecked(setting() == "on"); });
    }

    void add(const Control::Button& kind) {
        auto* button = new QPushButton(control_.label);
        describe(button, control_.label, control_.tip);
        row_->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, &kind] { exhibitView_.change(kind.press); });
    }

    QToolButton* addKey(const char* icon, const QString& name, Qt::Key key) {
        QToolButton* button = makeIconButton(icon, name, name + " (" + QKeySequence(key).toString() + ")");
        new QShortcut(key, button, button, &QToolButton::click);
        row_->addWidget(button);
        return button;
    }

    void add(const Control::Playback& playback) {
        auto* clock = new QTimer(this);
        // Steps that come faster than pictures are taken several at once.
        const int stride = static_cast<int>(std::ceil(playback.stepsPerSecond / 25));
        clock->setInterval(qRound(1000 * stride / playback.stepsPerSecond));
        row_->setSpacing(4);
        const QToolButton *first = addKey("first", "To the start", Qt::Key_Home),
                          *back = addKey("left", "One back", Qt::Key_Left);
        QToolButton* play = addKey("run", "Play", Qt::Key_Space);
        const QToolButton *on = addKey("right", "One on", Qt::Key_Right),
                          *last = addKey("last", "To the end", Qt::Key_End);
        row_->addSpacing(6);
        QSlider* slider = addSlider();
        slider->setMaximum(0);
        QLabel* reading = addWords({}, "");
        reading->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        reading->setMinimumWidth(fontMetrics().horizontalAdvance(control_.label + "  1,000 of 1,000"));

        const auto setPlaying = [clock, play](bool playing) {
            playing ? clock->start() : clock->stop();
            play->setIcon(themeIcon(playing ? "pause" : "run", &Theme::accent));
        };
        setPlaying(false);
        constexpr int far = 1'000'000'000;
        for (const auto& [button, steps] : {std::pair(first, -far), {back, -1}, {on, 1}, {last, far}})
            connect(button, &QToolButton::clicked, this, [=] {
                setPlaying(false);
                slider->setValue(slider->value() + steps);
            });
        connect(play, &QToolButton::clicked, this, [=] {
            if (!clock->isActive() && slider->value() == slider->maximum())
                slider->setValue(0);
            setPlaying(!clock->isActive());
        });
        connect(clock, &QTimer::timeout, this, [=, this] {
            if (exhibitView_.isCurrent())
                slider->setValue(slider->value() + stride);
            if (slider->value() == slider->maximum() || !isVisible())
                setPlaying(false);
        });
        connect(slider, &QSlider::sliderPressed, this, [=] { setPlaying(false); });
        connect(slider, &QSlider::valueChanged, this, [this](int step) { set(1.0 * step); });
        follow([=, this, &playback] {
            const QSignalBlocker quiet(slider);
            if (const auto found = exhibitView_.values().find(playback.last); found != exhibitView_.values().end())
                slider->setMaximum(static_cast<int>(std::clamp<double>(std::get<double>(found->second), 0, far)));
            slider->setValue(static_cast<int>(std::min<double>(number(), far)));
            reading->setText(control_.label + " " + countText(slider->value()) + " of " + countText(slider->maximum()));
        });
        setProperty("fillsRow", true);
    }

    ExhibitView& exhibitView_;
    const Control& control_;
    QHBoxLayout* row_;
};

} // namespace

ExhibitControls::ExhibitControls(ExhibitView& exhibitView) : exhibitView_(exhibitView) {}

void ExhibitControls::offer(const std::vector<std::string>& names) {
    qDeleteAll(std::exchange(cells_, {}));
    if (const Exhibit* exhibit = exhibitView_.exhibit()) {
        const auto placeOf = [&](const Control* control) { return std::ranges::find(names, control->name); };
        std::vector<const Control*> offered;
        for (const Control& control : exhibit->controls)
            if (names.empty() || placeOf(&control) != names.end())
                offered.push_back(&control);
        std::ranges::stable_sort(offered, {}, placeOf);
        for (const Control* control : offered)
            cells_.push_back(new Cell(exhibitView_, *control));
        std::ranges::stable_partition(cells_, [](const QWidget* cell) { return !cell->property("fillsRow").toBool(); });
    }
    for (QWidget* cell : cells_) {
        cell->setParent(this);
        cell->show();
    }
    wrap();
}

void ExhibitControls::wrap() {
    constexpr int margin = 16, gap = 22, rowHeight = 34, padding = 6;
    const int room = width() - 2 * margin;
    const auto stretches = [](const QWidget* cell) {
        return cell->sizePolicy().horizontalPolicy() == QSizePolicy::Expanding;
    };
    int top = padding;
    for (auto first = cells_.begin(); first != cells_.end(); top += rowHeight) {
        const auto wanted = [&](const QWidget* cell) {
            return cell->property("fillsRow").toBool() ? room : cell->sizeHint().width();
        };
        auto end = first + 1;
        int used = wanted(*first);
        for (; end != cells_.end() && used + gap + wanted(*end) <= room; ++end)
            used += gap + wanted(*end);
        const auto stretching = static_cast<int>(std::count_if(first, end, stretches));
        for (int left = margin; first != end; ++first) {
            const int cellWidth = wanted(*first) + (stretches(*first) ? (room - used) / stretching : 0);
            (*first)->setGeometry(left, top, cellWidth, rowHeight);
            left += cellWidth + gap;
        }
    }
    setFixedHeight(cells_.empty() ? 0 : top + padding);
}

} // namespace residua
