// The real window at work on a large problem: how long its thread is held at a stretch, how soon Cancel takes effect,
// what watching adds to the solve, and how quickly it turns, scrubs, exports and splits. It needs a display.

#include "app/export/exports.hpp"
#include "app/session/background_task.hpp"
#include "app/ui/wording.hpp"
#include "app/views/common/timeline.hpp"
#include "app/views/field/field_viewport.hpp"
#include "app/window/main_window.hpp"
#include "engine/run/race.hpp"
#include "kernels/base/stopwatch.hpp"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QCommandLineParser>
#include <QDir>
#include <QLineEdit>
#include <QMouseEvent>
#include <QTemporaryDir>
#include <QTimer>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>

namespace residua {
namespace {

double cpuSeconds(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// Time on the wall, and of the processor, which a busy machine does not stretch.
struct Times {
    double wall = 0, cpu = 0;
};

Times medianOf(std::vector<Times> samples) {
    const auto middle = [&](double Times::* member) {
        std::ranges::sort(samples, {}, member);
        return samples[samples.size() / 2].*member;
    };
    return {middle(&Times::wall), middle(&Times::cpu)};
}

/// The processor's time is that of all threads.
Times timeOf(const std::function<void()>& work) {
    const Stopwatch watch;
    const double cpu = cpuSeconds(CLOCK_PROCESS_CPUTIME_ID);
    work();
    return {watch.seconds(), cpuSeconds(CLOCK_PROCESS_CPUTIME_ID) - cpu};
}

void print(std::string_view name, Times times, double factor = 1e3, std::string_view unit = "ms") {
    fmt::print("{:<38}{:>10.1f}{:>10.1f}  {}\n", name, factor * times.wall, factor * times.cpu, unit);
    std::fflush(stdout);
}

void printSpread(std::string_view name, const std::vector<Times>& samples) {
    print(fmt::format("{}, median of {}", name, samples.size()), medianOf(samples));
    print(fmt::format("{}, slowest", name), std::ranges::max(samples, {}, &Times::wall));
}

/// The longest wait of a timer that asks for the window's thread every 5 ms.
class Heartbeat {
public:
    Heartbeat() {
        timer_.setTimerType(Qt::PreciseTimer);
        timer_.callOnTimeout([this] {
            const double cpu = cpuSeconds(CLOCK_THREAD_CPUTIME_ID);
            longest_ = {std::max(longest_.wall, std::exchange(since_, {}).seconds()),
                        std::max(longest_.cpu, cpu - std::exchange(cpuAtLast_, cpu))};
        });
        timer_.start(5);
    }
    Times longest() const { return longest_; }

private:
    QTimer timer_;
    Stopwatch since_;
    double cpuAtLast_ = cpuSeconds(CLOCK_THREAD_CPUTIME_ID);
    Times longest_;
};

struct Options {
    std::string source, graph;
    int iterations = 0, refinements = 0;
    QString folder; ///< for what is exported
    bool takesPictures = false;
};

class Sitting {
public:
    explicit Sitting(Options options) : options_(std::move(options)) {
        window_.resize(1280, 720);
        window_.show();
        limitIterations(1);
        workspace().open(options_.source, {}, {.refinements = options_.refinements});
        waitUntil([&] { return !runs().empty() && isOver(); });
        auto& pace = control<QComboBox>("Pace");
        pace.setCurrentText("Full speed");
        emit pace.activated(pace.currentIndex());
        view_ = viewport().findChild<SceneView*>();
        QObject::connect(view_, &SceneView::drawn, view_, [this] { ++pictures_; });
        rest(2);

        const Problem& problem = *workspace().study().problem;
        fmt::print("{} unknowns{}; OpenGL on the {}; {}, {} threads\n", problem.system->matrix->rows,
                   problem.input->mesh ? fmt::format(", {} cells", problem.mesh->cells.size()) : "",
                   SceneView::drawsInSoftware() ? "CPU" : "GPU", cpuName(), hostThreads());
        fmt::print("{:<38}{:>10}{:>10}\n", "", "wall", "CPU");
    }

    /// From Run to the last verdict, against the same race with nobody looking.
    void watch() {
        std::vector<Times> watched, unwatched, stalls;
        for (int round = 0; round < 3; ++round) {
            {
                const Heartbeat heartbeat;
                watched.push_back(solve());
                rest(1);
                stalls.push_back(heartbeat.longest());
            }
            unwatched.push_back(solveUnwatched());
        }
        for (const auto& run : runs())
            fmt::print("  {} on {}: {} iterations, {} frames\n", run->method, run->device.name(), run->iterations,
                       run->frames.size());
        const Times with = medianOf(watched), without = medianOf(unwatched);
        print("Race, longest stall of the window", std::ranges::max(stalls, {}, &Times::wall));
        print("Race, watched, median of 3", with);
        print("Race, unwatched, median of 3", without);
        print("Cost of watching", {with.wall / without.wall - 1, with.cpu / without.cpu - 1}, 100, "%");
        photograph("solved");
    }

    /// From Cancel until the window has every run's verdict.
    void cancel() {
        std::vector<Times> cancels;
        limitIterations(1'000'000);
        for (const double seconds : {0.8, 1.1, 1.4, 1.7, 2.0}) {
            trigger("&Run");
            rest(seconds);
            if (!isIdle())
                cancels.push_back(timeOf([&] { stop(); }));
            rest(0.5);
        }
        cancels.empty() ? fmt::print("The race is too short to cancel.\n") : printSpread("Cancel", cancels);
    }

    /// Drags to and fro for four seconds, at a mouse's rate. A race that ends meanwhile is started again.
    void turn() {
        limitIterations(1'000'000);
        trigger("&Run");
        rest(1);
        const Heartbeat heartbeat;
        const Stopwatch watch;
        const auto send = [&](QEvent::Type type) {
            const QPointF middle = view_->rect().center();
            const QPointF at = middle + QPointF(100 * std::sin(2 * watch.seconds()), 0);
            QMouseEvent event(type, at, view_->mapToGlobal(at), Qt::LeftButton, Qt::LeftButton, {});
            QApplication::sendEvent(view_->childAt(middle), &event);
        };
        QTimer mouse;
        mouse.setTimerType(Qt::PreciseTimer);
        mouse.callOnTimeout([&] { isIdle() ? trigger("&Run") : send(QEvent::MouseMove); });
        const int before = pictures_;
        send(QEvent::MouseButtonPress);
        mouse.start(8);
        rest(4);
        mouse.stop();
        fmt::print("{:<38}{:>10.1f}{:>10}  frames a second\n", "Turning while it solves",
                   (pictures_ - before) / watch.seconds(), "");
        print("Turning, longest stall", heartbeat.longest());
        photograph("turned");
        stop();
        workspace().setView(field_setting::camera, "");
    }

    /// From a move of the timeline until that iteration is on show.
    void scrub() {
        solve();
        rest(0.3);
        const std::int64_t last = lastShownIteration(workspace().study());
        const Heartbeat heartbeat;
        const auto timeMoves = [&](std::string_view name, int first, int step) {
            std::vector<Times> moves;
            for (int tenth = first; tenth > 0 && tenth < 10; tenth += step)
                moves.push_back(timeOf([&] { showIteration(last * tenth / 10); }));
            printSpread(name, moves);
        };
        timeMoves("Scrub forward", 1, 1);
        timeMoves("Scrub back", 8, -1);
        print("Scrub, longest stall", heartbeat.longest());
        photograph("scrubbed");
    }

    void compareDevices() {
        workspace().setView(pageSetting, page_key::speed);
        auto& measure = control<QAbstractButton>("Measure");
        waitUntil([&] { return measure.isEnabled(); });
        print("Measure in the Speed tab", timeOf([&] {
                  measure.click();
                  waitUntil([&] { return workspace().study().speed && isIdle(); });
              }));
        photograph("speed");
        workspace().setView(pageSetting, page_key::field);
    }

    /// In the background, as the export dialog does.
    void exportFiles() {
        const Heartbeat heartbeat;
        BackgroundTask<> task;
        for (const std::string name : {"figure.png", "figure.pdf", "report.html"}) {
            const Worker::Task write = [study = workspace().study(),
                                        path = options_.folder.toStdString() + "/" + name](TaskControl& control) {
                exportStudy(study, Subject::solve, path, {}, control);
            };
            print("Export " + name, timeOf([&] {
                      task.run(write);
                      waitUntil([&] { return task.take(workspace()) || !task.isPending(); });
                  }));
        }
        print("Export, longest stall", heartbeat.longest());
    }

    void split() {
        const Study& study = workspace().study();
        const Heartbeat heartbeat;
        print("Open " + options_.graph, timeOf([&] {
                  workspace().open(options_.graph);
                  waitUntil([&] { return !study.problem->system; });
              }));
        print(fmt::format("Split its {} edges", study.problem->input->graph->adjacency.edges()), timeOf([&] {
                  waitUntil([&] { return study.decomposition && study.decomposition->components && isIdle(); });
              }));
        rest(2);
        print("Split, longest stall", heartbeat.longest());
        photograph("components");
    }

private:
    Workspace& workspace() { return window_.workspace(); }
    FieldViewport& viewport() { return *window_.findChild<FieldViewport*>(); }
    const Runs& runs() { return workspace().study().runs; }
    bool isIdle() { return workspace().engine().status().state == Worker::State::idle; }
    bool isOver() {
        return std::ranges::none_of(runs(), [](const auto& run) { return run->outcome.verdict == Verdict::running; });
    }

    Times solve() {
        limitIterations(options_.iterations);
        return timeOf([&] {
            trigger("&Run");
            waitUntil([&] { return isIdle(); });
        });
    }

    /// The last race again. It takes the engine, so the window holds its estimates as for any race.
    Times solveUnwatched() {
        std::vector<RunRequest> requests;
        for (const auto& run : runs())
            requests.push_back(run->request);
        return timeOf([&] {
            workspace().engine().start(
                [requests, problem = workspace().study().problem](TaskControl&) { race(*problem, requests); });
            waitUntil([&] { return isIdle(); });
        });
    }

    void stop() {
        trigger("&Cancel");
        waitUntil([&] { return isOver(); });
    }

    void showIteration(std::int64_t iteration) {
        const auto isShown = [&] {
            const Study& study = workspace().study();
            const std::int64_t chosen = study.view.selection.iteration.value_or(lastShownIteration(study));
            return viewport().scene().shown().caption.endsWith("iteration " + countText(chosen));
        };
        for (Timeline* timeline : window_.findChildren<Timeline*>())
            if (timeline->isVisible())
                timeline->moveNear(static_cast<double>(iteration));
        if (isShown())
            return;
        waitUntil(isShown);
        waitUntil([&, before = pictures_] { return pictures_ > before; });
    }

    void photograph(const QString& name) {
        if (!options_.takesPictures)
            return;
        rest(0.5);
        if (const QString path = options_.folder + "/" + name + ".png"; !window_.grab().save(path))
            throw std::runtime_error("cannot write " + path.toStdString());
    }

    void waitUntil(const std::function<bool()>& holds) {
        while (!holds()) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
            if (!workspace().error().isEmpty())
                throw std::runtime_error(workspace().error().toStdString());
        }
    }
    void rest(double seconds) {
        waitUntil([seconds, watch = Stopwatch()] { return watch.seconds() >= seconds; });
    }

    template <class Control>
    Control& control(const QString& name) {
        for (Control* each : window_.findChildren<Control*>())
            if (each->accessibleName() == name)
                return *each;
        throw std::runtime_error("no control is called " + name.toStdString());
    }
    void trigger(const QString& text) {
        for (QAction* action : window_.findChildren<QAction*>())
            if (action->text() == text && !action->shortcut().isEmpty())
                action->trigger();
    }
    void limitIterations(int iterations) { control<QLineEdit>("Iteration limit").setText(QString::number(iterations)); }

    Options options_;
    int pictures_ = 0; ///< that the field view has shown
    MainWindow window_;
    SceneView* view_ = nullptr;
};

/// The graph takes the problem's place, so it comes last.
constexpr std::pair<const char*, void (Sitting::*)()> parts[] = {
    {"watch", &Sitting::watch}, {"cancel", &Sitting::cancel},        {"turn", &Sitting::turn},
    {"scrub", &Sitting::scrub}, {"speed", &Sitting::compareDevices}, {"export", &Sitting::exportFiles},
    {"split", &Sitting::split}};

void measure(const QString& scratchFolder) {
    QStringList known;
    for (const auto& [name, part] : parts)
        known << name;
    QCommandLineParser parser;
    parser.addHelpOption();
    parser.addPositionalArgument("INPUT", "Default: poisson2d:1000");
    parser.addPositionalArgument("ITERATIONS", "The most of each run. Default: 600");
    parser.addPositionalArgument("REFINEMENTS", "Of a mesh. Default: 0");
    parser.addOptions({{"parts", "Some of " + known.join(',') + ". Default: all", "LIST", known.join(',')},
                       {"graph", "What is split. Default: rmat:20", "INPUT", "rmat:20"},
                       {"pictures", "Keeps screenshots and the exports here", "FOLDER"}});
    parser.process(*qApp);
    const QStringList words = parser.positionalArguments(), wanted = parser.value("parts").split(',');
    for (const QString& name : wanted)
        if (!known.contains(name))
            throw std::runtime_error("there is no part " + name.toStdString());
    const QString folder = parser.isSet("pictures") ? parser.value("pictures") : scratchFolder;
    QDir().mkpath(folder);

    Sitting sitting({words.value(0, "poisson2d:1000").toStdString(), parser.value("graph").toStdString(),
                     std::stoi(words.value(1, "600").toStdString()), std::stoi(words.value(2, "0").toStdString()),
                     folder, parser.isSet("pictures")});
    for (const auto& [name, part] : parts)
        if (wanted.contains(name))
            (sitting.*part)();
}

} // namespace
} // namespace residua

int main(int count, char** arguments) try {
    const QTemporaryDir settings; // the user's own are neither read nor changed
    qputenv("XDG_CONFIG_HOME", settings.path().toLocal8Bit());
    qputenv("XDG_DATA_HOME", settings.path().toLocal8Bit());
    residua::SceneView::chooseSurfaceFormat();
    const QApplication application(count, arguments);
    residua::setUpApplication();
    residua::measure(settings.path());
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "window_benchmark: {}\n", error.what());
    return 2;
}
