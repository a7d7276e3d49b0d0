#include "app/lessons/exhibit_view.hpp"
#include "app/ui/theme.hpp"
#include "engine/base/interrupt.hpp"
#include "engine/lessons/lesson_file.hpp"
#include "engine/study/study_file.hpp"
#include "kernels/exec/buffer.hpp"
#include "kernels/exec/gpu_faults.hpp"
#include "tests/app/window/driver.hpp"
#include "tests/support/own_process.hpp"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDirIterator>
#include <QProcess>

#include <sys/resource.h>

#include <csignal>

namespace residua::test {
namespace {

class Faults : public Window {
protected:
    void SetUp() override {
        if (isOwnProcess())
            Window::SetUp();
    }

    const Study& study() { return workspace().study(); }
    bool isUnderWay() { return !runs().empty() && runs().back()->iterations > 2 && engineIs(Worker::State::running); }
    bool hasComponents(Index count) {
        return study().decomposition && study().decomposition->components &&
               study().decomposition->components->count() == count && engineIs(Worker::State::idle);
    }
    bool reports(const char* words) {
        return eventually([&] { return workspace().error().contains(words); });
    }
    void chooseGpu() { choose("Device", "Simulated GPU · 1.00 GiB"); }

    /// Sends Ctrl+C, and returns the study that is left.
    Study interrupt() {
        std::raise(SIGINT);
        EXPECT_EQ(QApplication::exec(), 130);
        window = nullptr;
        QDirIterator copies(QDir::homePath() + "/.local", {"unsaved.residua"}, QDir::Files,
                            QDirIterator::Subdirectories);
        return readStudy(copies.next().toStdString()).study;
    }
};

TEST_F(Faults, AfterAGpuFaultTheWindowSaysSoAndGoesOnWithTheCpu) {
    IN_OWN_PROCESS(withSimulatedGpu);
    chooseGpu();
    open("poisson2d:60");
    ASSERT_TRUE(eventually([&] { return isUnderWay(); }));
    reportGpuLoss("a simulated fault");
    ASSERT_TRUE(reports("from now on the CPU does the work"));
    ASSERT_TRUE(eventually([&] { return runs().back()->outcome.verdict == Verdict::failed; }));
    EXPECT_GT(runs().back()->history.size(), 3);
    EXPECT_FALSE(runs().back()->frames.empty());
    EXPECT_TRUE(dynamic_cast<QComboBox&>(control("Device")).currentText().endsWith("the GPU has failed"));
    press("Home"); // which must not try to replay on the GPU
    press("Right");

    click("Run");
    ASSERT_TRUE(eventually([&] { return runs().front()->device == Device::cpu(); }));
    finishRace();
    EXPECT_EQ(runs().front()->outcome.verdict, Verdict::converged);
    open("chain:3:4");
    EXPECT_TRUE(eventually([&] { return hasComponents(9); }));
}

TEST_F(Faults, AGpuFaultInMidSplitStillGivesTheComponents) {
    IN_OWN_PROCESS("RESIDUA_SIMULATED_GPU='1073741824 10'");
    chooseGpu();
    workspace().open("chain:12:5");
    EXPECT_TRUE(reports("The GPU has failed"));
    EXPECT_TRUE(eventually([&] { return hasComponents(144) && shows("ran on the CPU instead"); }));
}

TEST_F(Faults, AFullGpuIsSaidBesideTheRun) {
    IN_OWN_PROCESS(withSimulatedGpu);
    chooseGpu();
    Executor other(Device::cuda());
    const Buffer<char> hog(other, other.availableBytes() - 1000);
    open("poisson2d:30");
    EXPECT_TRUE(eventually([&] { return shows("Not enough GPU memory"); }));
    open("chain:12:5");
    EXPECT_TRUE(eventually([&] { return hasComponents(144) && shows("Not enough GPU memory"); }));
}

TEST_F(Faults, AFullDiskIsSaidAndTheStudyCanBeSavedLater) {
    IN_OWN_PROCESS("");
    std::signal(SIGXFSZ, SIG_IGN);
    rlimit roomy{};
    getrlimit(RLIMIT_FSIZE, &roomy);
    const rlimit full{8000, roomy.rlim_max};
    for (const bool solves : {true, false}) {
        const std::string path = folder.path(solves ? "solve.residua" : "split.residua");
        open(solves ? "poisson2d:20" : "path:20000");
        if (solves)
            finishRace();
        ASSERT_TRUE(eventually([&] { return solves || hasComponents(20000); }));
        setrlimit(RLIMIT_FSIZE, &full);
        trigger("Save");
        chooseFile(path);
        const bool said = reports("the disk is full");
        setrlimit(RLIMIT_FSIZE, &roomy);
        ASSERT_TRUE(said);
        EXPECT_FALSE(QFile::exists(path.c_str()));

        trigger("Save");
        chooseFile(path);
        ASSERT_TRUE(eventually([&] { return QFile::exists(path.c_str()); }));
        const Study saved = readStudy(path).study;
        EXPECT_TRUE(solves ? saved.runs.size() == 3 : saved.decomposition->components->count() == 20000);
    }
}

TEST_F(Faults, CtrlCInMidRunLeavesTheRunsSoFar) {
    IN_OWN_PROCESS("");
    catchInterrupts();
    window->guardAgainstCrashes();
    open("poisson2d:200");
    ASSERT_TRUE(eventually([&] { return isUnderWay(); }));
    const std::int64_t seen = runs().back()->iterations;
    const Study left = interrupt();
    ASSERT_EQ(left.runs.size(), 3);
    EXPECT_EQ(left.runs.back()->outcome.verdict, Verdict::cancelled);
    EXPECT_GE(left.runs.back()->frames.back()->iteration, seen);
}

TEST_F(Faults, CtrlCLeavesTheComponents) {
    IN_OWN_PROCESS("");
    catchInterrupts();
    window->guardAgainstCrashes();
    open("chain:3:4");
    ASSERT_TRUE(eventually([&] { return hasComponents(9); }));
    EXPECT_EQ(interrupt().decomposition->components->count(), 9);
}

TEST_F(Faults, CtrlCEndsTheProgramWithAMessage) {
    QProcess program;
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    variables.insert("XDG_STATE_HOME", folder.path("").c_str());
    program.setProcessEnvironment(variables);
    program.start(QApplication::applicationDirPath() + "/residua", {"poisson2d:200"});
    ASSERT_TRUE(eventually([&] { return QFile::exists(folder.path("residua/recovery").c_str()); }));
    kill(static_cast<pid_t>(program.processId()), SIGINT);
    ASSERT_TRUE(program.waitForFinished(60'000));
    EXPECT_EQ(program.exitCode(), 130);
    EXPECT_TRUE(program.readAllStandardError().contains("residua: Interrupted."));
}

TEST_F(Faults, WithoutOpenGlAllButThe3dViewsWork) {
    // A display without GLX, and no driver for EGL either.
    IN_OWN_PROCESS("__EGL_VENDOR_LIBRARY_FILENAMES=/nowhere xvfb-run -a -s '-screen 0 1280x720x24 -extension GLX'");
    open("poisson2d:20");
    finishRace();
    EXPECT_TRUE(shows("within the tolerance"));
    const QImage field = pixelsOf("Field view"), middle = field.copy(0, 0, field.width() * 3 / 4, field.height());
    EXPECT_LT(colouredShare(middle), 0.01);
    EXPECT_GT(pixelsNear(middle, theme().muted), 50) << "words stand in its place";
    EXPECT_GT(colouredShare(pixelsOf("Convergence chart")), 0.003);

    open("chain:3:4");
    ASSERT_TRUE(eventually([&] { return hasComponents(9); }));
    EXPECT_TRUE(eventually([&] { return colouredShare(pixelsOf("Component chart")) > 0.003; }));
    EXPECT_TRUE(control("Component table").isVisible());

    trigger(QString::fromStdString(builtInLessons().front().title));
    EXPECT_TRUE(eventually([&] {
        auto* exhibitView = window->findChild<ExhibitView*>();
        return exhibitView != nullptr && exhibitView->isVisible() &&
               colouredShare(exhibitView->grab().toImage()) > 0.003;
    }));

    const QString program = QApplication::applicationDirPath() + "/residua";
    EXPECT_EQ(QProcess::execute(program, {"solve", "poisson2d:8", "-m", "cg", "--view", "convergence", "-o", "a.png",
                                          "-o", "a.html"}),
              0);
    EXPECT_GT(colouredShare(QImage("a.png")), 0.001);
    EXPECT_NE(readFile("a.html").find("OpenGL"), std::string::npos);
}

using About = Window;

TEST_F(About, NamesTheDevicesAndTheLicences) {
    trigger("About Residua");
    EXPECT_TRUE(eventually([&] { return shows(QString::fromStdString(cpuName())); }));
    click("Copy the details");
    for (const char* words : {"GPL 3.0: Qt Charts", "VTK 9", "FFmpeg", "GPU"})
        EXPECT_TRUE(QApplication::clipboard()->text().contains(words)) << words;
}

} // namespace
} // namespace residua::test
