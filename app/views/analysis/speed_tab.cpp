#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/analysis/tab_parts.hpp"
#include "app/views/analysis/tabs.hpp"
#include "engine/analysis/measure_speed.hpp"
#include "engine/report/analysis_requests.hpp"
#include "kernels/solvers/solver_spec.hpp"

#include <QBoxLayout>
#include <QDialog>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QToolButton>

namespace residua {
namespace {

constexpr SwitchSetting everyKernelSetting{"speed.every"};

using Speeds = std::vector<DeviceSpeed>;

QStringList remarksOn(const Speeds& devices) {
    QStringList remarks;
    bool pastCopy = false;
    for (const DeviceSpeed& device : devices) {
        for (const KernelTiming& timing : device.timings) {
            if (!timing.failure.empty())
                remarks << QString("%1 on the %2: %3")
                               .arg(titleOf(timing), device.device.isGpu() ? "GPU" : "CPU", typeset(timing.failure));
            pastCopy = pastCopy || timing.bytesPerSecond() > device.copyBytesPerSecond;
        }
    }
    if (!devices.empty())
        remarks.prepend("CPU: " + toQt(devices.front().name) + "." +
                        (devices.size() == 1 ? " There is no GPU to compare it with." : "") +
                        (pastCopy ? " Above 100%, the caches serve part of the traffic." : ""));
    return remarks;
}

class SpeedTab final : public AnalysisTab {
public:
    explicit SpeedTab(Workspace& workspace) : AnalysisTab(workspace, page_key::speed, "Speed"), task_(workspace) {
        const auto store = [](Study& study, const auto& speeds) { storeSpeeds(study, &SpeedReport::race, *speeds); };
        storeResults(task_, workspace, this, store, [this] { touch(); });
        QPushButton* benchmark = makeButton("Benchmark…", "Measure this machine on a large built-in problem");
        bindToggle(workspace, every_, everyKernelSetting);
        addControls({every_, nullptr, benchmark, measure_});
        connect(measure_, &QPushButton::clicked, this, &SpeedTab::measure);
        connect(benchmark, &QPushButton::clicked, this, [this, &workspace] { showBenchmark(workspace, this); });
    }

private:
    std::vector<RunRequest> requests() const { return timedRequests(study().runs, every_->isChecked()); }

    void measure() {
        prepareEngine(workspace());
        task_.stream([problem = study().problem, asked = requests()](const auto& publish, TaskControl& control) {
            measureSpeed(*problem, asked, publish, control);
        });
        touch();
    }

    void showStudy() override {
        const Speeds speeds = study().speed ? study().speed->race : Speeds();
        const bool ready = study().problem && !requests().empty();
        board().showPlots(speedPlots(speeds, study().runs),
                          task_.isPending() ? "Measuring…"
                          : ready
                              ? "Measure times the raced methods on the CPU and on each GPU, with nothing watching, "
                                "and sets them against the speed of a plain copy."
                              : "Race some iterative methods first.");
        showTable({}, remarksOn(speeds));
        measure_->setEnabled(ready && !task_.isPending());
    }

    BackgroundTask<Speeds> task_;
    QToolButton* every_ = makeToggle("Every kernel", "Time each of the kernels that a method offers");
    QPushButton* measure_ = makeButton("Measure", "Time the raced methods on each device");
};

class BenchmarkDialog final : public QDialog {
public:
    BenchmarkDialog(Workspace& workspace, QWidget* parent) : QDialog(parent), workspace_(workspace), task_(workspace) {
        const auto store = [this](Study& study, const auto& speeds) {
            speeds_ = *speeds;
            storeSpeeds(study, &SpeedReport::benchmark, speeds_);
            showSpeeds();
        };
        storeResults(task_, workspace, this, store, [this] { showSpeeds(); });
        setWindowTitle("Benchmark");
        setAttribute(Qt::WA_DeleteOnClose);
        describe(progress_, "Benchmark done", "How far the benchmark has come");
        progress_->setTextVisible(false);
        progress_->setFixedWidth(120);
        QPushButton* close = makeButton("Close", "Close this dialog, and stop measuring");
        QFrame* footer = makeFrame("footer");
        auto* row = new QHBoxLayout(footer);
        row->setContentsMargins(14, 8, 10, 8);
        row->addWidget(remarks_, 1);
        for (QWidget* control : std::initializer_list<QWidget*>{progress_, again_, close})
            row->addWidget(control);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->setSpacing(0);
        column->addWidget(board_, 1);
        column->addWidget(footer);
        resize(QSize(1200, 580).boundedTo(parent->window()->size() * 0.95));

        connect(close, &QPushButton::clicked, this, &QDialog::close);
        connect(again_, &QPushButton::clicked, this, [this] { task_.isPending() ? stop() : measure(); });
        connect(this, &QDialog::finished, this, &BenchmarkDialog::stop);
        connect(&workspace, &Workspace::ticked, this,
                [this] { progress_->setValue(qRound(100 * std::max(0.0, workspace_.engine().status().fraction))); });
        kept().empty() ? measure() : showSpeeds();
    }

private:
    /// The study's, which may be another machine's.
    Speeds kept() const { return workspace_.study().speed ? workspace_.study().speed->benchmark : Speeds(); }

    void measure() {
        speeds_.clear();
        prepareEngine(workspace_);
        task_.stream([problem = problem_](const auto& publish, TaskControl& control) {
            benchmarkMachine(problem, publish, control);
        });
        showSpeeds();
    }

    void stop() {
        if (task_.isPending())
            workspace_.engine().cancel();
    }

    void showSpeeds() {
        const bool running = task_.isPending();
        const Speeds shown = speeds_.empty() && !running ? kept() : speeds_;
        board_->showPlots(speedPlots(shown), running ? "Measuring a plain copy, then the methods on " + toQt(problem_) +
                                                           ". Leave the machine alone for about half a minute."
                                             : workspace_.error().isEmpty() ? "Nothing was measured."
                                                                            : workspace_.error());
        remarks_->setText(shown.empty() ? "" : "On " + toQt(shown.front().problem) + ". " + remarksOn(shown).join(' '));
        progress_->setVisible(running);
        again_->setText(running ? "Stop" : "Measure again");
    }

    Workspace& workspace_;
    BackgroundTask<Speeds> task_;
    std::string problem_ = benchmarkProblem();
    Speeds speeds_;
    PlotBoard* board_ = new PlotBoard("Benchmark chart", Qt::Horizontal);
    QLabel* remarks_ = makeLabel({}, "muted");
    QProgressBar* progress_ = new QProgressBar;
    QPushButton* again_ = makeButton("Stop or measure again", "Stop and keep what was measured, or start afresh");
};

} // namespace

Page* makeSpeedTab(Workspace& workspace) {
    return new SpeedTab(workspace);
}

void showBenchmark(Workspace& workspace, QWidget* parent) {
    (new BenchmarkDialog(workspace, parent))->open();
}

} // namespace residua
