#pragma once

// What a lesson's step shows and lets the user change. An exhibit keeps no state: all of it is in its settings.

#include "app/render/figure.hpp"
#include "engine/study/lesson_settings.hpp"

namespace residua {

/// Works the setting of its name. show() sees only settings within a control's range or choices.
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
    /// Play, back and on, and a slider over the whole numbers from 0 to the measure named `last`. The setting may be
    /// larger than that, and then stands for the last: show() must take the smaller.
    struct Playback {
        std::string last;
        double stepsPerSecond = 4;
    };

    std::string name;
    QString label, tip;
    std::variant<Slider, Choice, Switch, Button, Playback> kind;
};

/// A button that puts these settings in place.
Control presetButton(std::string name, QString label, QString tip, const ExhibitSettings& preset);
/// An exhibit's own controls, and then those that it shares with others.
std::vector<Control> joined(std::vector<Control> own, const std::vector<Control>& shared);
/// The values that a slider can take, ascending.
std::vector<double> stopsOf(const Control::Slider& slider);

/// The mouse, while a button is down. Places are in the units of the painting in which it was pressed.
struct Pointer {
    enum class Phase { press, drag, release };

    Phase phase = Phase::press;
    std::size_t pane = 0;
    QSizeF size;             ///< as that pane's painting was given
    QPointF at;              ///< while dragging, it may lie outside
    QPointF previous, start; ///< of the last event, and of the press
    bool secondary = false;  ///< the right button, or Shift
};

struct Shown {
    /// Its subtitle is a caption of one or two lines below the panes. Its title is not used.
    Figure figure;
    Measures measures;
};

struct Exhibit {
    std::string name;
    ExhibitSettings defaults; ///< of every control, and of whatever else show() or point() reads
    std::vector<Control> controls;
    /// Runs on any thread, also on several at once. Throws Cancelled, and InputError for settings that make no sense.
    std::function<Shown(const ExhibitSettings& settings, TaskControl& control)> show;
    /// Null if the mouse does nothing. It runs on the window's thread, so it only changes settings.
    std::function<void(const Pointer& pointer, ExhibitSettings& settings)> point = nullptr;
    /// It times this machine, so it may take seconds, and its measures differ from run to run.
    bool timesMachine = false;
};

/// Throws InputError, with the names that there are.
const Exhibit& exhibitNamed(std::string_view name);

/// Throws InputError unless the exhibit has them all.
void checkControls(const Exhibit& exhibit, const std::vector<std::string>& names);

/// The exhibit's defaults with these settings in their place. Throws InputError for one that it does not have, or that
/// its control does not allow: the text would describe another picture.
ExhibitSettings settingsFor(const Exhibit& exhibit, const ExhibitSettings& wanted);

/// The place of a setting's value among those that it may have. Throws InputError.
int indexOfSetting(const ExhibitSettings& settings, std::string_view name,
                   std::initializer_list<std::string_view> values);

} // namespace residua
