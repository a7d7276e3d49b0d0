// From a slider's move to its picture on the screen, for every slider of every lesson, in a window of 1280 × 720.
//
//     window_sliders_benchmark [LESSON]      it needs a display

#include "app/lessons/central_stack.hpp"
#include "app/lessons/exhibit_view.hpp"
#include "app/render/scene/scene_view.hpp"
#include "app/window/main_window.hpp"
#include "kernels/base/stopwatch.hpp"

#include <QApplication>
#include <QSlider>
#include <QTemporaryDir>

#include <fmt/format.h>

#include <algorithm>

namespace residua {
namespace {

constexpr double targetMilliseconds = 100;

void awaitPicture(ExhibitView& exhibitView) {
    QApplication::processEvents();
    while (!exhibitView.isCurrent())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    exhibitView.repaint();
}

/// Ascending milliseconds, for up to nine places from one end to the other.
std::vector<double> timeSlider(QSlider& slider, ExhibitView& exhibitView) {
    constexpr int moves = 8;
    std::vector<double> times;
    for (int move = 0; move <= moves; ++move) {
        const int place = slider.maximum() * move / moves;
        if (place == slider.value())
            continue;
        const Stopwatch watch;
        slider.setValue(place);
        awaitPicture(exhibitView);
        times.push_back(1000 * watch.seconds());
    }
    std::ranges::sort(times);
    return times;
}

void timeLessons(std::string_view only) {
    MainWindow window;
    window.resize(1280, 720);
    window.show();
    CentralStack& centralStack = window.centralStack();
    ExhibitView& exhibitView = *window.findChild<ExhibitView*>();
    int sliders = 0, late = 0;
    fmt::print("| Lesson | Step | Slider | Median, ms | Longest, ms |\n|---|---|---|---|---|\n");
    for (const Lesson& lesson : centralStack.builtIn()) {
        if (!only.empty() && lesson.name != only)
            continue;
        centralStack.open(lesson.name);
        for (int step = 0; step < std::ssize(lesson.steps); ++step) {
            centralStack.goTo(step);
            for (int index = 0; index < exhibitView.parentWidget()->findChildren<QSlider*>().size(); ++index) {
                centralStack.reset();
                awaitPicture(exhibitView);
                QSlider& slider = *exhibitView.parentWidget()->findChildren<QSlider*>()[index];
                const std::vector<double> times = timeSlider(slider, exhibitView);
                if (times.empty())
                    continue;
                const bool timesMachine = exhibitView.exhibit()->timesMachine;
                fmt::print("| {} | {} | {}{} | {:.0f} | {:.0f} |\n", lesson.name, step + 1,
                           slider.accessibleName().toStdString(), timesMachine ? " (times the machine)" : "",
                           times[times.size() / 2], times.back());
                ++sliders;
                late += times.back() > targetMilliseconds ? 1 : 0;
            }
        }
    }
    fmt::print("\n{} of {} sliders took more than {} ms at some place.\n", late, sliders, targetMilliseconds);
}

} // namespace
} // namespace residua

int main(int count, char** arguments) {
    const QTemporaryDir settings;
    qputenv("XDG_CONFIG_HOME", settings.path().toUtf8());
    residua::SceneView::chooseSurfaceFormat();
    const QApplication application(count, arguments);
    residua::setUpApplication();
    residua::timeLessons(count > 1 ? arguments[1] : "");
}
