#include "app/session/first_example.hpp"
#include "app/ui/theme.hpp"
#include "tests/app/window/driver.hpp"

#include <QAbstractButton>
#include <QComboBox>
#include <QDialog>
#include <QFileDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTest>
#include <QTreeWidget>

namespace residua::test {
namespace {

using State = Worker::State;

/// The field without its colour bar.
QImage body(const QImage& view) {
    return view.copy(0, 0, view.width() - 95, view.height());
}

TEST_F(Window, SolvesTheFirstExampleAndShowsItsInside) {
    open(firstExamplePath());
    ASSERT_TRUE(eventually([&] { return colouredShare(body(pixelsOf("Field view"))) > 0.04; }));
    finishRace();
    ASSERT_EQ(runs().size(), 3U);
    for (const auto& run : runs())
        EXPECT_EQ(run->outcome.verdict, Verdict::converged) << run->method;
    for (const int curve : {0, 1, 2})
        EXPECT_TRUE(eventually([&] { return pixelsNear(pixelsOf("Convergence chart"), theme().series(curve)) > 150; }))
            << curve;

    click("Cut"); // the whole skin is held at zero, so nothing is left to see
    EXPECT_TRUE(eventually([&] { return colouredShare(body(pixelsOf("Field view"))) < 0.001; }));
    trigger("Dark");
    EXPECT_TRUE(eventually([&] {
        return pixelsOf("Field view").pixelColor(3, 3) == darkTheme().canvas &&
               pixelsOf("Convergence chart").pixelColor(3, 3) == darkTheme().panel;
    }));
}

TEST_F(Window, PausesStepsResumesAndCancels) {
    choose("Pace", "10 a second");
    open("poisson2d:100");
    ASSERT_TRUE(eventually([&] { return runs().size() == 3 && runs()[2]->iterations >= 2; }));
    click("Pause");
    ASSERT_TRUE(engineIs(State::paused));
    wait(500);
    const std::int64_t pausedAt = runs()[2]->iterations;
    const QImage still = pixelsOf("Convergence chart");
    wait(400);
    EXPECT_EQ(runs()[2]->iterations, pausedAt);
    EXPECT_EQ(pixelsOf("Convergence chart"), still);

    click("Step");
    ASSERT_TRUE(eventually([&] { return runs()[2]->iterations > pausedAt; }));
    wait(300);
    EXPECT_EQ(runs()[2]->iterations, pausedAt + 1);
    EXPECT_TRUE(eventually([&] { return pixelsOf("Convergence chart") != still; }));

    press("Space");
    ASSERT_TRUE(eventually([&] { return runs()[2]->iterations > pausedAt + 3; }));
    click("Cancel");
    ASSERT_TRUE(eventually([&] { return runs()[2]->outcome.verdict == Verdict::cancelled; }));
    EXPECT_GT(runs()[2]->iterations, pausedAt + 3);
}

TEST_F(Window, TimelineAndChartChooseTheFieldsIteration) {
    open(samplesFolder() + "/plate.msh");
    finishRace();
    choose("Field", "Residual");
    const auto shade = [&] { return brightness(body(pixelsOf("Field view"))); };
    EXPECT_TRUE(eventually([&] { return shade() < 90; })) << shade();
    press("Home");
    EXPECT_TRUE(eventually([&] { return shade() > 160; })) << shade();
    EXPECT_TRUE(shows("iteration 0 of"));
    press("Right");
    EXPECT_TRUE(eventually([&] { return shows("iteration 1 of"); }));

    choose("Iteration axis", "Log");
    wait(200);
    QTest::mouseClick(&control("Convergence chart"), Qt::LeftButton, {}, {180, 100});
    EXPECT_GT(workspace().selection().iteration.value_or(0), 3);
    click("Replay");
    EXPECT_TRUE(eventually([&] { return !workspace().selection().iteration; }));
}

TEST_F(Window, DrawsEveryKindOfSystem) {
    for (const std::string& source : {std::string("poisson3d:10"), std::string("laplace2d:12"), std::string("dense:30"),
                                      samplesFolder() + "/vortex.mtx"}) {
        type("Iteration limit", "40");
        open(source);
        finishRace();
        auto& table = dynamic_cast<QTreeWidget&>(control("Runs"));
        table.setCurrentItem(table.topLevelItem(1));
        choose("Field", "Solution");
        EXPECT_TRUE(eventually([&] { return colouredShare(body(pixelsOf("Field view"))) > 0.01; })) << source;
    }
}

TEST_F(Window, ABadFileNamesItsLineAndKeepsTheWork) {
    open("poisson2d:16");
    finishRace();
    const Study before = workspace().study();
    drop(folder.write("<b>bad.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 4\n2 2 x\n"));

    ASSERT_TRUE(eventually([&] { return shows("<b>bad.mtx:4"); }));
    EXPECT_EQ(workspace().study().problem, before.problem);
    EXPECT_EQ(runs(), before.runs);
    EXPECT_TRUE(eventually([&] { return colouredShare(body(pixelsOf("Field view"))) > 0.3; }));
    click("Dismiss");
    EXPECT_FALSE(shows("bad.mtx"));
}

TEST_F(Window, CancelledLoadingKeepsTheWork) {
    open("poisson2d:8");
    const auto before = workspace().study().problem;
    workspace().open("poisson3d:250");
    ASSERT_TRUE(eventually([&] { return shows("the matrix…"); }));
    click("Cancel loading");
    ASSERT_TRUE(eventually([&] { return workspace().loading().state == State::idle; }));
    wait(100);
    EXPECT_EQ(workspace().study().problem, before);
    EXPECT_FALSE(shows("the matrix…"));
}

TEST_F(Window, AsksWhatAnAmbiguousFileIs) {
    workspace().open(folder.write("both.csv", "1,1,4\n1,2,1\n2,1,1\n2,2,3\n"));
    ASSERT_TRUE(eventually([&] { return shows("edges with weights, or entries of a matrix"); }));
    window->findChild<QDialog*>()->accept();
    EXPECT_TRUE(eventually([&] { return workspace().study().problem != nullptr; }));
}

TEST_F(Window, SettingsReachTheSolverAndVerdictsAreExplained) {
    click("Auto"); // a list that the user has touched is kept, with its CG
    click("Auto");
    open("convdiff2d:12:1");
    finishRace();
    ASSERT_EQ(runs()[0]->outcome.verdict, Verdict::unsuitable);
    EXPECT_EQ(workspace().selection().run, 1U);
    auto& table = dynamic_cast<QTreeWidget&>(control("Runs"));
    table.setCurrentItem(table.topLevelItem(0));
    EXPECT_TRUE(shows(runs()[0]->outcome.reason.c_str()));
    EXPECT_TRUE(shows(runs()[0]->outcome.remedy.c_str()));

    click("Remove", 0);
    wait(50);
    click("Settings", 0);
    choose("Preconditioner", "ILU");
    trigger("GaBP");
    wait(50);
    type("Damping", "0,25");
    type("Tolerance", "1e-5");
    click("Run");
    ASSERT_TRUE(eventually([&] { return runs()[0]->method == "qmrcgstab+ilu"; }));
    finishRace();
    EXPECT_EQ(runs()[2]->request.settings.damping, 0.25);
    EXPECT_EQ(runs()[2]->request.settings.tolerance, 1e-5);

    EXPECT_EQ(table.topLevelItem(2)->text(1), "converged");
    table.setCurrentItem(table.topLevelItem(2));
    choose("Field", "Variance");

    const Runs before = runs();
    type("Tolerance", "small");
    click("Run");
    EXPECT_TRUE(eventually([&] { return shows("Tolerance must be a number"); }));
    EXPECT_EQ(runs(), before);
}

TEST_F(Window, SetupChangesAreUndoneAndRedone) {
    open("poisson2d:16");
    const auto boxes = [&] { return workspace().study().problem->setup.fixedCells.size(); };
    click("Right side and start");
    type("Fixed cells", "2:4,2:4=1; 9,9=2");
    ASSERT_TRUE(eventually([&] { return boxes() == 2; }));
    press("Ctrl+Z");
    ASSERT_TRUE(eventually([&] { return boxes() == 0; }));
    press("Ctrl+Shift+Z");
    ASSERT_TRUE(eventually([&] { return boxes() == 2; }));

    type("Fixed cells", "2:40,2:4=1");
    EXPECT_TRUE(eventually([&] { return shows("within 1 to 16"); }));
    EXPECT_EQ(boxes(), 2U);
}

TEST_F(Window, ExportsAFigure) {
    open("poisson2d:16");
    finishRace();
    click("Export");
    const QString path = folder.path("figure.png").c_str();
    click("Save…");
    chooseFile(path.toStdString());
    ASSERT_TRUE(eventually([&] { return QFile::exists(path); })) << workspace().error().toStdString();
    const QImage figure(path);
    EXPECT_GT(colouredShare(figure.copy(0, 0, figure.width() / 2, figure.height())), 0.3);
    EXPECT_GT(pixelsNear(figure, lightTheme().series(2)), 500);
}

TEST_F(Window, ClosesDuringARunAndRemembersItself) {
    choose("Pace", "1 a second");
    open("poisson2d:300");
    ASSERT_TRUE(eventually([&] { return !runs().empty() && engineIs(State::running); }));
    window->resize(1400, 800);
    wait(100);
    EXPECT_TRUE(window->close());
    showNewWindow(); // at that pace the old run would outlast the test
    EXPECT_EQ(window->size(), QSize(1400, 800));
    trigger("poisson2d:300");
    EXPECT_TRUE(eventually([&] { return shows("90,000 unknowns"); }));
}

TEST_F(Window, EveryControlHasANameAndATip) {
    open(firstExamplePath());
    click("Settings");
    click("Right side and start");
    ASSERT_TRUE(eventually([&] { return colouredShare(body(pixelsOf("Field view"))) > 0.04; }));
    for (const QWidget* widget : window->findChildren<QWidget*>()) {
        const bool isControl = widget->inherits("QAbstractButton") || widget->inherits("QComboBox") ||
                               widget->inherits("QSlider") || widget->inherits("QLineEdit");
        if (isControl && widget->isVisible()) {
            EXPECT_FALSE(widget->accessibleName().isEmpty()) << widget->metaObject()->className();
            EXPECT_FALSE(widget->toolTip().isEmpty()) << widget->accessibleName().toStdString();
        }
    }
    EXPECT_EQ(window->size(), QSize(1280, 720));
}

TEST_F(Window, TheCpuIsNamedInFullBesideTheProgressBar) {
    if (!gpus().empty())
        GTEST_SKIP() << "a GPU's name may be of any length";
    open("poisson2d:60");
    ASSERT_TRUE(eventually([&] { return engineIs(Worker::State::running); }));
    click("Pause");
    const auto& device = dynamic_cast<QComboBox&>(control("Device"));
    ASSERT_TRUE(eventually([&] { return shows("Paused") && device.currentText().endsWith("no GPU"); }));
    EXPECT_TRUE(eventually([&] { return device.width() >= device.sizeHint().width(); }));
}

} // namespace
} // namespace residua::test
