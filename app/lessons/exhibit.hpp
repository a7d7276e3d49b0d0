#pragma once

// An exhibit is the interactive figure of a lesson's step. It is a pure function of its settings.

#include "app/render/figure.hpp"
#include "engine/study/lesson_settings.hpp"

namespace residua {

struct LinearSystem;

/// A widget that edits the setting of the same name. Exhibit::show sees only values within its range or choices.
struct Control {
    struct Slider {
        double from = 0, to = 1, step = 0.01;
        std::vector<double> stops = {}; ///< if there are any, these are its only values
        QString unit = {};
    };
    struct Choice {
        std::vector<std::pair<std::string, QString>> options; ///< each value with its label
    };
    /// Its setting is "on" or "off".
    struct Switch {};
    /// It has no setting of its own.
    struct Button {
        std::function<void(ExhibitSettings&)> press;
    };
    /// Play and step buttons, and a slider from 0 to the measure named `last`. The setting may exceed that measure, so
    /// Exhibit::show must take the smaller of the two.
    struct Playback {
        std::string last;
        double stepsPerSecond = 4;
    };

    std::string name;
    QString label, tip;
    std::variant<Slider, Choice, Switch, Button, Playback> kind;
};

/// A button that applies these settings.
Control presetButton(std::string name, QString label, QString tip, const ExhibitSettings& preset);
/// An exhibit's own controls, and then those that it shares with others.
std::vector<Control> joined(std::vector<Control> own, const std::vector<Control>& shared);
/// The values that a slider can take, ascending.
std::vector<double> stopsOf(const Control::Slider& slider);

/// A mouse event while a button is down, in the coordinates of the pane in which it was pressed.
struct Pointer {
    enum class Phase { press, drag, release };

    Phase phase = Phase::press;
    std::size_t pane = 0;
    QSizeF size;             ///< as that pane's painting was given
    QPointF at;              ///< while dragging, it may lie outside
    QPointF previous, start; ///< of the last event, and of the press
    bool secondary = false;  ///< the right button, or Shift
};

/// The figure and the named numbers that an exhibit computes from its settings.
struct ExhibitOutput {
    /// Its subtitle is a caption of one or two lines below the panes. Its title is not used.
    Figure figure;
    Measures measures;
    /// The system whose residuals the figure's last Plot shows, so that a student's method can join them. May be null.
    std::shared_ptr<const LinearSystem> raced = {};
};

struct Exhibit {
    std::string name;
    ExhibitSettings defaults; ///< of every control, and of whatever else show() or point() reads
    std::vector<Control> controls;
    /// Computes the output. Runs on any thread, also on several at once. Throws Cancelled, and InputError for settings
    /// that make no sense.
    std::function<ExhibitOutput(const ExhibitSettings& settings, TaskControl& control)> show;
    /// Handles the mouse; null if it does nothing. It runs on the GUI thread, so it should only change settings.
    std::function<void(const Pointer& pointer, ExhibitSettings& settings)> point = nullptr;
    /// Whether it runs a benchmark, so that it may take seconds and its measures differ from run to run.
    bool timesMachine = false;
};

/// The exhibit of that name. Throws InputError, which lists the names.
const Exhibit& exhibitNamed(std::string_view name);

/// Throws InputError unless the exhibit has controls of all these names.
void checkControls(const Exhibit& exhibit, const std::vector<std::string>& names);

/// The exhibit's defaults, overridden by `wanted`. Throws InputError for an unknown setting, or a value that its
/// control does not allow: the step's text would describe another picture.
ExhibitSettings settingsFor(const Exhibit& exhibit, const ExhibitSettings& wanted);

/// The index of a setting's value in `values`. Throws InputError.
int indexOfSetting(const ExhibitSettings& settings, std::string_view name,
                   std::initializer_list<std::string_view> values);

} // namespace residua
