// How soon a recorded iteration is painted on the chart, and how long a study of 10,000 solves takes to open.

#include "app/render/scene/scene_view.hpp"
#include "app/window/main_window.hpp"
#include "app/window/window_parts.hpp"
#include "engine/recorder/residua.h"
#include "engine/report/output_file.hpp"
#include "engine/study/origin.hpp"
#include "engine/study/systems.hpp"
#include "engine/watch/watch.hpp"
#include "kernels/base/stopwatch.hpp"

#include <QApplication>

#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <numeric>

namespace residua {
namespace {

/// Runs the event loop until the chart has been painted while something holds.
class ChartWatcher final : public QObject {
public:
    ChartWatcher() { qApp->installEventFilter(this); }

    double secondsUntil(std::function<bool()> holds) {
        const Stopwatch watch;
        for (holds_ = std::move(holds); holds_;)
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        return watch.seconds();
    }

private:
    bool eventFilter(QObject* watched, QEvent* event) override {
        for (auto* widget = qobject_cast<QWidget*>(watched); event->type() == QEvent::Paint && widget != nullptr;
             widget = widget->parentWidget())
            if (widget->accessibleName() == "Convergence chart" && holds_ && holds_())
                holds_ = nullptr;
        return false;
    }

    std::function<bool()> holds_;
};

void measure() {
    constexpr int unknowns = 1000, iterations = 30, solves = 10'000, timedSolves = 3;
    const DraftFolder folder(std::filesystem::temp_directory_path());
    const std::string end = folder.path() / "end", study = folder.path() / "a.residua";
    MainWindow window;
    window.show();
    const Study& shown = window.workspace().study();
    Watch watch({{"sh", "-c", R"(until [ -e "$0" ]; do sleep 0.2; done)", end}, study, {.layOutMatrix = true}});
    watch.start();
    followWatch(watch, window.workspace(), window);

    ChartWatcher chart;
    std::vector<int> indices(unknowns + 1);
    std::iota(indices.begin(), indices.end(), 0);
    const std::vector<double> ones(unknowns, 1.0);
    std::vector<double> delays;
    Residua* r = residuaOpen((folder.path() / "a.recording").c_str());
    for (std::size_t solve = 0; solve < solves + timedSolves; ++solve) {
        const bool isTimed = solve >= solves;
        residuaBegin(r, static_cast<std::int64_t>(solve / 4 + 1), static_cast<std::int64_t>(solve % 4 + 1));
        residuaSolver(r, "Benchmark", "halving", "", "", 1e-8, 0);
        residuaLoad(r, ones.data(), 0, unknowns);
        residuaMatrix(r, unknowns, sizeof(int), indices.data(), indices.data(), ones.data(), nullptr, 0);
        for (int k = 0; k <= iterations; ++k) {
            residuaIteration(r, k, std::ldexp(30, -k), ones.data(), nullptr);
            if (isTimed)
                delays.push_back(chart.secondsUntil(
                    [&] { return selectedSystem(shown) == solve && shown.runs[0]->iterations == k; }));
        }
        residuaEnd(r, iterations, residuaConverged, "done", ones.data(), ones.data());
    }
    residuaClose(r);
    std::ofstream(end).flush();
    watch.result().wait();
    delays.erase(delays.begin()); // it waited for all the earlier solves
    std::ranges::sort(delays);
    fmt::print("From an iteration to the chart, after {} solves: median {:.3f} s, at most {:.3f} s\n", solves,
               delays[delays.size() / 2], delays.back());

    window.workspace().open(study);
    fmt::print("Opening their study: {:.2f} s\n", chart.secondsUntil([&] { return !shown.origin->studyFile.empty(); }));
}

} // namespace
} // namespace residua

int main(int argc, char** argv) {
    residua::SceneView::chooseSurfaceFormat();
    const QApplication application(argc, argv);
    residua::setUpApplication();
    residua::measure();
}
