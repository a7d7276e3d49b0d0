// Five faults, met as a new user would: open the file, read the finding, press Show me, then the remedy.

#include "app/session/first_example.hpp"
#include "app/ui/theme.hpp"
#include "engine/analysis/speed_report.hpp"
#include "engine/fem/setup_text.hpp"
#include "engine/io/matrix_market_writer.hpp"
#include "tests/app/window/driver.hpp"
#include "tests/support/systems.hpp"

#include <QTabBar>
#include <QTest>

#include <sstream>

namespace residua::test {
namespace {

class Diagnosing : public Window {
protected:
    void showTab(const QString& title) {
        auto& tabs = dynamic_cast<QTabBar&>(control("Pages"));
        for (int index = 0; index < tabs.count(); ++index)
            if (tabs.tabText(index) == title)
                tabs.setCurrentIndex(index);
    }

    void openWith(const std::string& source, const ProblemSetup& setup = {}) {
        workspace().open(source, {}, setup);
        ASSERT_TRUE(eventually([&] { return workspace().study().problem != nullptr; }));
        finishRace();
    }

    /// A square of 12 × 12 pairs of triangles whose middle node has another x, and more lines of OBJ.
    std::string square(const std::string& middleX, const std::string& more = "") {
        std::ostringstream text;
        for (int node = 0; node < 169; ++node)
            text << "v " << (node == 84 ? middleX : std::to_string(node % 13)) << ' ' << node / 13 << " 0\n";
        for (int node = 1; node < 156; ++node)
            if (node % 13 != 0)
                text << "f " << node << ' ' << node + 1 << ' ' << node + 14 << "\nf " << node << ' ' << node + 14 << ' '
                     << node + 13 << '\n';
        return folder.write("square.obj", text.str() + more);
    }

    void expectShown(const QString& words) {
        EXPECT_TRUE(shows(words));
        const QImage before = middle();
        click("Show me");
        EXPECT_TRUE(eventually([&] { return middle() != before; })) << "the field frames the place";
        showTab("Matrix");
        EXPECT_TRUE(eventually([&] { return hasMarks(); }));
        click("See the whole matrix");
        EXPECT_TRUE(eventually([&] { return !hasMarks(); }));
    }

    const residua::Run& remedy(const QString& label) {
        const Runs before = runs();
        click(label);
        EXPECT_TRUE(eventually([&] { return runs().size() == before.size() + 1; }));
        finishRace();
        EXPECT_EQ(runs().front()->history, before.front()->history) << "the old runs stay";
        EXPECT_TRUE(isSuccess(runs().back()->outcome.verdict)) << runs().back()->outcome.reason;
        return *runs().back();
    }

    std::string setting(const std::string& name) {
        const auto& settings = workspace().study().view.settings;
        return settings.contains(name) ? settings.at(name) : "";
    }

private:
    QImage middle() { return window->grab({300, 150, 400, 400}).toImage(); }
    /// Left of the residual, nothing else is red.
    bool hasMarks() {
        const QImage picture = pixelsOf("Matrix");
        return pixelsNear(picture.copy(0, 0, picture.width() * 2 / 3, picture.height()), theme().bad) > 10;
    }
};

TEST_F(Diagnosing, APartThatFloats) {
    ProblemSetup setup;
    setup.fixes = {parseAssignment("@0,6=0")};
    openWith(square("6", "v 13 0 0\nv 15 0 0\nv 13 2 0\nf 170 171 172\n"), setup);
    expectShown("1 part floats");

    showTab("Spectrum");
    ASSERT_TRUE(eventually([&] { return control("Show the slowest mode").isEnabled(); }));
    click("Show the slowest mode");
    EXPECT_TRUE(eventually([&] { return colouredShare(pixelsOf("Field view")) > 0.01; })) << "though no run began";
}

TEST_F(Diagnosing, ASliver) {
    openWith(square("6.99999"));
    expectShown("sliver");
    EXPECT_EQ(setting("field.edges"), "on");
    for (const QString tab : {"Matrix", "Spectrum", "Sweep", "Speed", "Components"}) {
        showTab(tab);
        click("Show me");
        EXPECT_EQ(setting("page"), tab == "Matrix" ? "matrix" : "field");
    }
}

TEST_F(Diagnosing, AJumpOfTheCoefficient) {
    ProblemSetup setup;
    setup.coefficients = {parseAssignment("insert=1e8")};
    openWith(samplesFolder() + "/plate.msh", setup);
    expectShown("The coefficient goes from 1 to 10⁸");
    EXPECT_LT(2 * remedy("Use multigrid").iterations, runs().front()->iterations);

    const auto multigridRuns = [&] {
        return std::ranges::count_if(runs(), [](const auto& run) { return run->method == "cg+amg"; });
    };
    click("Use multigrid");
    setup.coefficients = {parseAssignment("insert=1e7")};
    workspace().changeSetup(setup, "Change the coefficient");
    ASSERT_TRUE(eventually([&] { return workspace().setup() == workspace().study().problem->setup; }));
    finishRace();
    EXPECT_EQ(multigridRuns(), 1) << "the remedy outlasts a change of the set-up";
    open("poisson2d:10");
    finishRace();
    EXPECT_EQ(multigridRuns(), 0) << "but not its input";
}

TEST_F(Diagnosing, ARemedyRunsOnceAndLetsAMeasurementEnd) {
    openWith("convdiff2d:20:50");
    const std::size_t before = runs().size();
    showTab("Speed");
    ASSERT_TRUE(eventually([&] { return control("Measure").isEnabled(); }));
    click("Measure");
    for (int clicks = 0; clicks < 2; ++clicks)
        emit workspace().runsRequested({{"bicgstab+ssor"}});
    ASSERT_TRUE(eventually([&] { return runs().size() > before; }));
    finishRace();
    ASSERT_TRUE(workspace().study().speed);
    EXPECT_EQ(workspace().study().speed->race.at(0).timings.size(), before);

    workspace().select({});
    showTab("Components");
    emit workspace().runsRequested({{"bicgstab+ssor"}});
    wait(200);
    EXPECT_EQ(setting("page"), "field");
    EXPECT_EQ(runs().size(), before + 1);
    EXPECT_EQ(workspace().selection().run, before);
}

TEST_F(Diagnosing, StrongConvection) {
    openWith("convdiff2d:40:50");
    expectShown("Flow outweighs diffusion");
    EXPECT_EQ(remedy("Use GaBP").method, "gabp");
}

TEST_F(Diagnosing, AZeroDiagonal) {
    Matrix matrix = *gridSystem({20, 20, 1}, 1).matrix;
    matrix.values[matrix.rowStart[209] + 2] = 0;
    std::ostringstream text;
    writeMatrixMarket(text, matrix);
    openWith(folder.write("zero.mtx", text.str()));
    expectShown("1 diagonal entry is zero, at row 210");
    EXPECT_TRUE(remedy("Permute and solve").request.settings.treatments.permute);

    click("Show me");
    QTest::mouseClick(&control("Matrix"), Qt::LeftButton, {}, {150, control("Matrix").height() / 2 - 7});
    EXPECT_EQ(workspace().selection().node, 209) << "the row is framed in the middle";
}

TEST_F(Diagnosing, TheMatrixFollowsItsOrderAndTheTimeline) {
    openWith("poisson2d:30");
    showTab("Matrix");
    const auto changes = [&](const std::function<void()>& action) {
        wait(300);
        const QImage before = pixelsOf("Matrix");
        action();
        return eventually([&] { return pixelsOf("Matrix") != before; });
    };
    ASSERT_TRUE(eventually([&] { return colouredShare(pixelsOf("Matrix")) > 0.005; }));
    EXPECT_TRUE(control("Convergence chart").isVisible());
    EXPECT_TRUE(changes([&] { workspace().select({0, 0, {}}); }));
    EXPECT_TRUE(changes([&] { choose("Matrix order", "Colour order"); }));
    EXPECT_EQ(setting("matrix.order"), "colour");
    EXPECT_TRUE(changes([&] { choose("Matrix colours", "Density"); }));
    EXPECT_TRUE(changes([&] { click("Zoom in"); }));
    EXPECT_NE(setting("matrix.camera"), "");
    EXPECT_TRUE(changes([&] { workspace().select({0, 0, 0}); })) << "the first row is brought into view";
}

TEST_F(Diagnosing, AMethodTakesTreatments) {
    openWith("poisson2d:12");
    click("Settings");
    click("Scale rows and columns");
    click("Reorder by RCM");
    EXPECT_TRUE(control("CG+Jacobi (scaled, RCM)").isVisible());
    press("Space");
    ASSERT_TRUE(
        eventually([&] { return runs().front()->request.settings.treatments == Treatments{true, true, false}; }));
    finishRace();
    EXPECT_EQ(runs().front()->outcome.verdict, Verdict::converged);
}

} // namespace
} // namespace residua::test
