#include "app/export/figures/views.hpp"
#include "app/render/figure.hpp"
#include "app/views/analysis/plots.hpp"
#include "engine/analysis/predictions.hpp"
#include "engine/analysis/run_sweep.hpp"
#include "tests/app/window/driver.hpp"

#include <QClipboard>
#include <QDialog>
#include <QGuiApplication>
#include <QMenu>
#include <QTabBar>
#include <QTest>

#include <numbers>

namespace residua::test {
namespace {

class Comparing : public Window {
protected:
    const Study& study() { return workspace().study(); }

    void showTab(const QString& title) {
        auto& tabs = dynamic_cast<QTabBar&>(control("Pages"));
        for (int index = 0; index < tabs.count(); ++index)
            if (tabs.tabText(index) == title)
                QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(index).center());
    }

    std::size_t panesOf(std::string_view view) {
        return drawView(viewNamed(view, Subject::solve), study(), TaskControl::none()).panes.size();
    }
};

const Plot::Curve& curveCalled(const Plot& plot, const QString& label) {
    return plot.curves.at(std::ranges::find(plot.curves, label, &Plot::Curve::label) - plot.curves.begin());
}

TEST_F(Comparing, TheSpectrumComesByItselfAndSharesTheRace) {
    open("poisson2d:30");
    finishRace();
    EXPECT_TRUE(eventually([&] { return shows("With κ ≈ 390, the relative error is at most"); }));

    const auto first = runs().front();
    showTab("Spectrum");
    ASSERT_TRUE(eventually([&] { return study().spectra->all.size() == preconditioningsOf(runs()).size(); }));
    EXPECT_TRUE(eventually([&] { return shows("0.0205") && colouredShare(pixelsOf("Spectrum chart")) > 0.005; }));
    EXPECT_EQ(runs().front(), first) << "a change of tab must not race again";
    EXPECT_TRUE(curveCalled(racePlot(study(), RaceMeasure::iterations), "bound for CG+Jacobi").faint);
    EXPECT_EQ(panesOf("spectrum"), 2U);

    click("Run");
    EXPECT_TRUE(eventually([&] { return runs().front() != first; }));
    click("Show the slowest mode");
    EXPECT_EQ(viewSetting(study(), "page"), "field");
    EXPECT_NO_THROW(control("Field view"));
}

TEST_F(Comparing, TheChartRacesByEachMeasureAndStillPointsAtIterations) {
    open("poisson2d:30");
    finishRace();
    const residua::Run& run = *runs().front();
    const auto endBy = [&](RaceMeasure measure) {
        const Plot plot = racePlot(study(), measure);
        return std::ranges::find(plot.curves, false, &Plot::Curve::faint)->points.back().x();
    };
    EXPECT_DOUBLE_EQ(endBy(RaceMeasure::products), run.iterations * run.cost.products);
    EXPECT_NEAR(endBy(RaceMeasure::bytes), run.iterations * run.cost.bytes / 1e6, 1e-9);
    EXPECT_NEAR(endBy(RaceMeasure::seconds), 1e3 * (run.setupSeconds + run.solveSeconds), 1e-9);

    choose("Race by", "Bytes");
    choose("Iteration axis", "Linear");
    wait(200);
    QTest::mouseClick(&control("Convergence chart"), Qt::LeftButton, {}, {5, 100});
    EXPECT_EQ(workspace().selection().iteration, 0);
    open("poisson2d:10");
    EXPECT_TRUE(eventually([&] { return viewSetting(study(), "convergence.measure") == "bytes"; }));
}

TEST_F(Comparing, ASweepFindsTheBestOmegaAndTheWinnerIsCopied) {
    open("poisson2d:20");
    finishRace();
    showTab("Sweep");
    choose("Sweep methods", "SOR");
    type("Last value", "2,5");
    EXPECT_TRUE(eventually([&] { return workspace().error().contains("between 0 and 2"); }));
    type("Last value", "1.98");
    ASSERT_TRUE(eventually([&] { return study().sweep && study().sweep->series.at(0).points.size() == 50; }));
    const double best = bestOf(study().sweep->series[0])->value;
    EXPECT_NEAR(best, 2 / (1 + std::sin(std::numbers::pi / 21)), 0.03);
    EXPECT_EQ(panesOf("sweep"), 1U);

    click("Race the best");
    ASSERT_TRUE(eventually([&] { return runs().back()->request.settings.omega == best; }));
    finishRace();
    QMenu& menu = *control("Copy a run").findChild<QMenu*>();
    emit menu.aboutToShow();
    menu.actions().front()->trigger();
    EXPECT_TRUE(QGuiApplication::clipboard()->text().startsWith("residua solve poisson2d:20 -m "));
    menu.actions().at(1)->trigger();
    EXPECT_TRUE(QGuiApplication::clipboard()->text().startsWith("-ksp_type "));
}

TEST_F(Comparing, SpeedIsMeasuredAndClosingTheBenchmarkCancelsIt) {
    open("poisson2d:20");
    finishRace();
    showTab("Speed");
    click("Measure");
    ASSERT_TRUE(
        eventually([&] { return study().speed && study().speed->race.front().timings.size() == runs().size(); }));
    EXPECT_TRUE(eventually([&] { return shows("GB/s"); }));
    EXPECT_EQ(panesOf("speed"), gpus().empty() ? 2 : 1 + 2 * gpus().size());

    trigger("Benchmark…");
    EXPECT_TRUE(engineIs(Worker::State::running));
    window->findChild<QDialog*>()->close();
    EXPECT_TRUE(eventually([&] { return engineIs(Worker::State::idle); }));
    EXPECT_TRUE(study().speed->benchmark.empty());
}

TEST(SpeedPlots, SetAGpuAgainstTheCpuAndEachAgainstItsCopy) {
    const std::vector<DeviceSpeed> devices{{Device::cpu(), "CPU", 1e10, "", {{"cg", "", 10, 1, 1.0, 5e8}}},
                                           {Device::cuda(), "GPU", 1e12, "", {{"cg", "", 100, 1.8, 0.2, 5e8}}}};
    auto run = std::make_shared<residua::Run>();
    run->method = "cg";
    run->iterations = 100;
    const std::vector<TitledPlot> plots = speedPlots(devices, {run});
    ASSERT_EQ(plots.size(), 3U);
    EXPECT_FALSE(curveCalled(plots[0].plot, "50×").faint);
    EXPECT_TRUE(curveCalled(plots[0].plot, "5.5×").faint);
    EXPECT_DOUBLE_EQ(plots[1].plot.curves.at(0).points.back().x(), 50);
    EXPECT_DOUBLE_EQ(plots[2].plot.curves.at(0).points.back().x(), 25);
}

} // namespace
} // namespace residua::test
