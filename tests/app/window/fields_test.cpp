#include "app/export/figures/figure_files.hpp"
#include "app/render/scene/scene_view.hpp"
#include "app/session/first_example.hpp"
#include "app/views/field/field_picture.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/run/race.hpp"
#include "tests/app/window/driver.hpp"

#include <QMenu>
#include <QSlider>
#include <QTest>
#include <QToolButton>

#include <cmath>

namespace residua::test {
namespace {

class Fields : public Window {
protected:
    const Study& study() { return workspace().study(); }
    FieldOptions look() { return FieldOptions(study()); }
    QImage field() { return pixelsOf("Field view"); }
    bool isDrawn() {
        const QImage view = field();
        return colouredShare(view.copy(0, 0, view.width() - 95, view.height())) > 0.03;
    }

    void solve(const std::string& source) {
        open(source);
        finishRace();
        ASSERT_TRUE(eventually([&] { return isDrawn(); }));
    }
    void clickField(double across, double down) {
        const QWidget& view = control("Field view");
        const QPoint at(qRound(across * (view.width() - colourBarWidth)), qRound(down * view.height()));
        QTest::mouseClick(window->windowHandle(), Qt::LeftButton, {}, view.mapTo(window.get(), at));
    }
    /// Leaves the first run its first and last frames, and returns it as it was.
    std::shared_ptr<const residua::Run> dropFrames(Device device = Device::cpu()) {
        auto whole = runs()[0];
        residua::Run run = *whole;
        run.frames = {run.frames.front(), run.frames.back()};
        run.device = device;
        workspace().editResults([&](Study& edited) { edited.runs[0] = std::make_shared<const residua::Run>(run); });
        return whole;
    }
};

Study solvedStudy(const std::string& source, const std::vector<RunRequest>& requests, const ProblemSetup& setup = {}) {
    const auto problem = makeProblem(loadInput(source), setup);
    return {problem, race(*problem, requests)};
}

QImage figureOf(const Study& study) {
    const std::string bytes = figureBytes(study, Subject::solve, FigureFormat::png, {.view = "field", .dpi = 100});
    return QImage::fromData(QByteArray::fromStdString(bytes));
}

TEST_F(Fields, AClickSelectsTheCellUnderThePointer) {
    constexpr Index side = 12;
    solve("poisson2d:12");
    for (const bool right : {false, true}) {
        for (const bool top : {false, true}) {
            clickField(right ? 0.85 : 0.15, top ? 0.25 : 0.8);
            const Index cell = workspace().selection().node.value();
            EXPECT_NEAR(cell % side, right ? 9.5 : 1.5, 1);
            const Index row = cell / side;
            EXPECT_NEAR(row, top ? 9.5 : 1.5, 1.6);
            workspace().select({}); // or the probe would take some of the room
            wait(200);
        }
    }
}

TEST_F(Fields, ADoubleClickFramesTheViewAndSelectsOnlyOnce) {
    solve("poisson2d:12");
    auto* view = control("Field view").findChild<SceneView*>();
    int clicks = 0, framings = 0;
    const QObject listener;
    QObject::connect(view, &SceneView::clicked, &listener, [&] { ++clicks; });
    QObject::connect(view, &SceneView::moved, &listener, [&] { ++framings; });
    QTest::mouseDClick(window->windowHandle(), Qt::LeftButton, {}, view->mapTo(window.get(), view->rect().center()));
    EXPECT_EQ(framings, 1);
    EXPECT_EQ(clicks, 1);
}

TEST_F(Fields, TheTimelineReachesIterationsThatWereNotStored) {
    choose("Pace", "30 a second");
    open("poisson2d:12");
    ASSERT_TRUE(eventually([&] { return !runs().empty() && runs()[0]->iterations > 5; }));
    finishRace();
    const auto whole = dropFrames();
    press("Home");
    for (int step = 0; step < 3; ++step)
        press("Right");
    EXPECT_TRUE(shows("iteration 3 of"));
    ASSERT_TRUE(eventually([&] { return shownFrame(study())->iteration == 3; }));
    ASSERT_EQ(whole->frames[3]->iteration, 3);
    EXPECT_EQ(shownFrame(study())->residual, whole->frames[3]->residual);
    EXPECT_FALSE(shows("stored frames only"));
    QTest::mouseClick(&control("Timeline"), Qt::LeftButton);
    EXPECT_NEAR(workspace().selection().iteration.value_or(-9), whole->iterations / 2.0, 1);
}

TEST_F(Fields, TheTimelineSnapsWhereTheRunsDeviceIsAbsent) {
    solve("poisson2d:12");
    dropFrames(Device::cuda(99));
    press("Home");
    ASSERT_TRUE(eventually([&] { return shows("stored frames only"); }));
    EXPECT_EQ(dynamic_cast<QSlider&>(control("Timeline")).maximum(), 1);
}

TEST_F(Fields, EveryFieldAndEveryStyleChangesThePicture) {
    solve(samplesFolder() + "/plate.msh");
    workspace().select({0, 12, {}});
    const auto changes = [&](const std::function<void()>& act) {
        wait(300);
        const QImage before = field();
        act();
        return eventually([&] { return field() != before && isDrawn(); });
    };
    for (const char* name : {"Solution", "Error", "Last update", "Settled at", "Residual"})
        EXPECT_TRUE(changes([&] { choose("Field", name); })) << name;
    EXPECT_TRUE(study().reference);
    for (const char* name : {"Fit colours", "Edges", "Contours", "Warp"})
        EXPECT_TRUE(changes([&] { trigger(name); })) << name;
    choose("Field", "Settled at");
    EXPECT_TRUE(eventually([&] { return runs()[0]->settled != nullptr; }));
}

TEST_F(Fields, AClickSelectsANodeAndOpensItsProbe) {
    solve("poisson2d:21");
    clickField(0.513, 0.519);
    EXPECT_EQ(workspace().selection().node, 10 * 21 + 10);
    ASSERT_TRUE(eventually([&] { return shows("Cell 11, 11"); }));
    EXPECT_TRUE(eventually([&] { return pixelsNear(field(), lightTheme().accent) > 300; }));
    EXPECT_TRUE(eventually([&] { return pixelsNear(pixelsOf("Probe chart"), theme().series(0)) > 100; }));
    click("Close the probe");
    EXPECT_TRUE(eventually([&] { return !shows("Cell 11, 11") && pixelsNear(field(), lightTheme().accent) == 0; }));
}

TEST_F(Fields, FindsTheWorstResidualAndAFindingsPlaceInsideASolid) {
    constexpr Index side = 20, hidden = (13 * side + 15) * side + 4;
    std::string rhs;
    for (Index row = 0; row < side * side * side; ++row)
        rhs += row == hidden ? "50\n" : "1\n";
    workspace().open("poisson3d:20", {}, {.rhs = folder.write("b.txt", rhs)});
    finishRace();
    press("Home");
    click("Go to the worst residual");
    EXPECT_EQ(workspace().selection().node, hidden);
    ASSERT_TRUE(eventually([&] { return look().plane && !look().camera.empty(); }));
    EXPECT_EQ(look().plane->axis, 1);
    EXPECT_NEAR(look().plane->share, 15.0 / (side - 1), 1e-12);
    click("Close the probe");
    wait(400);
    clickField(0.513, 0.519); // it is laid bare, in the middle of the view
    EXPECT_EQ(workspace().selection().node, hidden);

    emit workspace().placeRequested({.code = "zero-diagonal", .rows = {(5 * side + 3) * side + 9}});
    ASSERT_TRUE(eventually([&] { return look().plane->share < 0.2; }));
    EXPECT_TRUE(eventually([&] { return pixelsNear(field(), lightTheme().bad) > 500; }));
}

TEST_F(Fields, RunsAreAddedBesideThePresentOnesEvenInMidRace) {
    choose("Pace", "10 a second");
    open("poisson2d:30");
    ASSERT_TRUE(eventually([&] { return runs().size() == 3 && runs()[2]->iterations > 1; }));
    emit workspace().runsRequested({{"gmres"}});
    ASSERT_TRUE(eventually([&] { return runs().size() == 4; }));
    finishRace();
    const Runs before = runs();
    emit workspace().runsRequested({{"cg+ilu"}});
    ASSERT_TRUE(eventually([&] { return runs().size() == 5; }));
    finishRace();
    EXPECT_EQ(workspace().selection().run, 4U);
    for (std::size_t k = 0; k < runs().size(); ++k) {
        EXPECT_EQ(runs()[k]->outcome.verdict, Verdict::converged) << k;
        EXPECT_TRUE(k == 4 || runs()[k]->history == before[k]->history) << k;
    }
}

TEST_F(Fields, RunsSideBySideShareTheCamera) {
    solve("poisson2d:16");
    emit dynamic_cast<QToolButton&>(control("Compare")).menu()->aboutToShow();
    trigger("Side by side");
    ASSERT_EQ(look().request.runs.size(), 3U);
    const auto pane = [&](int column, int row) {
        const QImage view = field();
        const QSize size((view.width() - qRound(colourBarWidth)) / 2, view.height() / 2);
        return view.copy(QRect(QPoint(column * size.width(), row * size.height()), size).adjusted(0, 44, 0, 0));
    };
    // Each pane is drawn in its own time.
    const auto agree = [&] {
        const auto [least, most] =
            std::minmax({colouredShare(pane(0, 0)), colouredShare(pane(1, 0)), colouredShare(pane(0, 1))});
        return most - least < 0.01;
    };
    ASSERT_TRUE(
        eventually([&] { return colouredShare(pane(0, 1)) > 0.3 && colouredShare(pane(1, 1)) == 0 && agree(); }));
    const double whole = colouredShare(pane(1, 0));
    QTest::wheelEvent(window->windowHandle(), control("Field view").mapTo(window.get(), QPoint(120, 140)), {0, -480});
    EXPECT_TRUE(eventually([&] { return colouredShare(pane(1, 0)) < whole / 2 && agree(); }));
    clickField(0.75, 0.27);
    EXPECT_EQ(workspace().selection().run, 1U);
}

TEST_F(Fields, TheLookOutlastsAProblemButAPlaceAndACameraDoNot) {
    solve("poisson2d:60");
    trigger("Contours");
    emit workspace().placeRequested({.code = "empty-row", .rows = {70}});
    ASSERT_TRUE(eventually([&] { return !look().camera.empty(); }));
    EXPECT_EQ(look().place, std::vector<Index>{70});
    open("poisson2d:16");
    EXPECT_TRUE(look().contours);
    EXPECT_TRUE(look().place.empty());
    EXPECT_EQ(look().camera, "");
}

TEST(FieldPictures, ShareOneRangeAndPutContoursAndWarpWhereTheValuesAre) {
    Study study = solvedStudy("poisson2d:9", {{"cg"}, {"jacobi", {}, {.maxIterations = 3}}});
    study.view.settings = {{"field.beside", "0 1 7"}, {"field.kind", "solution"}, {"field.fit", "on"},
                           {"field.contours", "on"},  {"field.warp", "1"},        {"field.plane", "nonsense"}};
    const auto pictures = makeFieldPictures(makeFieldGeometry(study.problem), study);
    ASSERT_EQ(pictures.size(), 2U);
    const std::vector<double>& x = study.runs[0]->frames.back()->solution;
    for (const FieldPicture& picture : pictures)
        EXPECT_EQ(picture.scale->to, std::ranges::max(x));

    const Surface& relief = *pictures[0].warped->skin;
    const double height = relief.points[4 * 9 + 4][2] / x[4 * 9 + 4];
    ASSERT_GT(height, 0);
    EXPECT_NEAR(relief.points[2 * 9 + 3][2], height * x[2 * 9 + 3], 1e-5);
    ASSERT_GT(pictures[0].skinContours->size(), 50);
    for (const Point& point : pictures[0].skinContours->points) // the solution rises to 7.3, so the levels are whole
        EXPECT_NEAR(point[2] / height, std::round(point[2] / height), 1e-4);
}

TEST(FieldPictures, ASampledGridKeepsTheSelectedCell) {
    Study study = solvedStudy("poisson2d:200", {{"jacobi", {}, {.maxIterations = 1}}});
    constexpr Index cell = 103 * 200 + 57;
    const auto body = makeFieldGeometry(study.problem, 20);
    const auto isDrawn = [&] {
        return std::ranges::count(makeFieldPictures(body, study)[0].shape.skin->corners, cell, &Surface::Corner::from);
    };
    EXPECT_EQ(isDrawn(), 0);
    study.view.selection.node = cell;
    EXPECT_EQ(isDrawn(), 1);
}

TEST(FieldPictures, ASimplifiedMeshKeepsItsAreaAndTheSelectedNode) {
    Study study = solvedStudy(samplesFolder() + "/plate.msh", {{"cg"}}, {.refinements = 1});
    study.view.selection.node = 1500;
    const auto body = makeFieldGeometry(study.problem, 60);
    const auto skin = makeFieldPictures(body, study)[0].shape.skin;
    const auto area = [](const Surface& surface) {
        double sum = 0;
        for (Index piece = 0; piece < surface.size(); ++piece)
            sum += areaOf(surface, piece)[2];
        return sum;
    };
    EXPECT_LT(skin->size(), body->skin.size() / 4);
    EXPECT_NEAR(area(*skin) / area(body->skin), 1, 0.05);
    EXPECT_EQ(std::ranges::count(skin->corners, 1500, &Surface::Corner::from), 1);
}

TEST(FieldFigure, FollowsTheStudyAlone) {
    Study study = solvedStudy(firstExamplePath(), {{"cg+jacobi"}}, {.fixes = {{"bolts", Assignment::all, "0"}}});
    const QImage plain = figureOf(study);
    EXPECT_GT(pixelsNear(plain, lightTheme().series(0)), 20); // the fixed faces' marks
    study.view.settings["field.marks"] = "off";
    EXPECT_EQ(pixelsNear(figureOf(study), lightTheme().series(0)), 0);

    study.view.settings["field.kind"] = "error";
    const double atEnd = brightness(figureOf(study));
    study.view.selection.iteration = 5; // only the result was stored
    EXPECT_GT(brightness(figureOf(study)), atEnd + 30);
    const double whole = colouredShare(figureOf(study));
    study.view.settings["field.camera"] = "0 -1 0 0 0 1 0 0 0 0.2";
    EXPECT_LT(colouredShare(figureOf(study)), whole / 3);
}

} // namespace
} // namespace residua::test
