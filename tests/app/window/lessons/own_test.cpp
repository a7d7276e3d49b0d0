// The lessons that users make of their studies, and of copies of the built-in ones.

#include "app/lessons/step.hpp"
#include "app/render/charts/convergence.hpp"
#include "app/session/first_example.hpp"
#include "engine/lessons/lesson_file.hpp"
#include "engine/report/export_job.hpp"
#include "engine/study/study_file.hpp"
#include "engine/study/view.hpp"
#include "tests/app/window/lessons/lesson_window.hpp"

#include <QPlainTextEdit>
#include <QTest>

namespace residua::test {
namespace {

class OwnLessons : public LessonWindow {
protected:
    void write(const QString& field, const QString& text) {
        dynamic_cast<QPlainTextEdit&>(control(field)).setPlainText(text);
    }
    std::string titles() {
        std::string all;
        for (const LessonStep& step : workspace().study().lesson->steps)
            all += step.title + ";";
        return all;
    }
};

TEST_F(OwnLessons, AStudyBecomesALessonThatOpensElsewhere) {
    open("poisson2d:12");
    finishRace();
    workspace().select({.run = 1, .iteration = 2});
    press("Ctrl+L");
    type("Step's title", "Early");
    write("Text", "<b>Costs</b> $5, and $\\frac{1}$");
    EXPECT_TRUE(shows("In $\\frac{1}$, an argument is missing."));
    write("Try", "$\\nope$");
    EXPECT_TRUE(shows("In $\\nope$") && shows("is missing"));
    write("Text", "<b>Costs</b> $5, and $\\frac{1}{2}$");
    EXPECT_FALSE(shows("is missing"));
    photograph("editor");
    workspace().setView("page", "matrix");
    click("Add a step");
    type("Step's title", "Pattern");
    click("Add a step");
    click("Move the step up");
    EXPECT_EQ(titles(), "Early;New step;Pattern;");
    click("Delete the step");
    EXPECT_EQ(titles(), "Early;Pattern;");
    workspace().changeSetup({.fixedCells = {"2:3,2:3=1"}, .layOutMatrix = true}, "Fix a cell");
    ASSERT_TRUE(eventually([&] { return !workspace().study().problem->setup.fixedCells.empty(); }));
    trigger("Undo Fix a cell");
    ASSERT_TRUE(eventually([&] { return workspace().study().problem->setup.fixedCells.empty(); }));
    trigger("Undo Delete the step");
    EXPECT_EQ(titles(), "Early;New step;Pattern;");
    press("Ctrl+S");
    chooseFile(folder.path("week.residua"));
    ASSERT_TRUE(eventually([&] { return shows("Saved week.residua"); }));

    showNewWindow();
    window->setGeometry(0, 0, 1280, 720);
    open(folder.path("week.residua"));
    ASSERT_TRUE(eventually([&] { return centralStack().showsLesson(); }));
    EXPECT_TRUE(reads("<b>Costs</b> $5"));
    EXPECT_EQ(workspace().selection(), (Selection{.run = 1, .iteration = 2}));
    photograph("own");
    press("F9");
    type("Iteration limit", "77");
    press("F9");
    press("PgDown");
    EXPECT_EQ(viewSetting(workspace().study(), "page"), "matrix");
    press("F9");
    EXPECT_EQ(control("Iteration limit").property("text"), "77") << "a step changes the view, not the next race";
    press("F9");
    EXPECT_TRUE(shows("Convergence")) << "it stood beside the matrix when the step was added";
    EXPECT_EQ(window->size(), QSize(1280, 720));
    EXPECT_FALSE(window->isWindowModified());
}

TEST_F(OwnLessons, ABuiltInOneIsEditedAsACopy) {
    open("poisson2d:12");
    workspace().setNotes("Unsaved");
    const Lesson original = builtInLessons().front();
    centralStack().open(original.name);
    click("Edit the lesson");
    ASSERT_TRUE(eventually([&] { return shows("Save your work on poisson2d:12 first?"); }));
    click("Don't save");
    ASSERT_TRUE(eventually([&] { return centralStack().isEditing(); }));
    write("Notice", "My own words");
    exhibitView().change([](ExhibitSettings& settings) { settings.set("n", 3); });
    click("Use this view");
    awaitPicture();
    photograph("copy");
    trigger("Save");
    chooseFile(folder.path("copy.residua"));
    ASSERT_TRUE(eventually([&] { return shows("Saved copy.residua"); }));
    const Lesson copy = *readStudy(folder.path("copy.residua")).study.lesson;
    ASSERT_EQ(copy.steps.size(), original.steps.size());
    EXPECT_EQ(copy.steps[0].notice, "My own words");
    EXPECT_EQ(copy.steps[0].settings.number("n"), 3);
    EXPECT_EQ(copy.steps.back().text, original.steps.back().text);
    EXPECT_EQ(builtInLessons().front(), original);
}

TEST_F(OwnLessons, UndoReachesTheStepsFromATextField) {
    open("poisson2d:12");
    press("Ctrl+L");
    type("Step's title", "First");
    click("Add a step");
    press("Ctrl+Z");
    EXPECT_EQ(titles(), "First;");
    press("Ctrl+Shift+Z");
    for (const char* button : {"Delete the step", "Move the step up"}) {
        control("Text").setFocus();
        QTest::keyClicks(&control("Text"), "Words");
        click(button);
        EXPECT_NE(titles(), "First;New step;");
        press("Ctrl+Z");
        ASSERT_EQ(titles(), "First;New step;") << button;
    }
}

TEST_F(OwnLessons, AStepStaysAsItWasLeftUntilItIsReset) {
    open("poisson2d:12");
    centralStack().open(builtInLessons().front().name);
    const auto playTo = [&](int update) {
        exhibitView().change([&](ExhibitSettings& settings) { settings.set("update", update); });
    };
    const auto after = [&](const char* key) {
        press(key);
        return exhibitView().settings().whole("update");
    };
    const int first = after("R");
    playTo(21);
    EXPECT_EQ(after("PgDown"), centralStack().lesson()->steps[1].settings.whole("update"));
    playTo(22);
    EXPECT_EQ(after("PgUp"), 21);
    EXPECT_EQ(after("R"), first);
    EXPECT_EQ(after("PgDown"), 22);
    EXPECT_EQ(after("PgUp"), first);
    playTo(23);
    click("Edit the lesson");
    ASSERT_TRUE(eventually([&] { return centralStack().isEditing(); }));
    EXPECT_EQ(exhibitView().settings().whole("update"), 23);
    EXPECT_EQ(workspace().study().lesson->steps[1].settings.whole("update"), 22);
    playTo(24);
    EXPECT_EQ(after("PgDown"), 22);
    click("Move the step up");
    EXPECT_EQ(after("PgDown"), 24);
}

TEST_F(OwnLessons, AStepShowsItsOwnRunOrSaysThatItIsMissing) {
    open("poisson2d:12");
    finishRace();
    const Runs all = runs();
    const QString own = titleOf(all[1]->request);
    const auto raceGives = [&](const Runs& given) {
        workspace().editResults([&](Study& study) { study.runs = given; });
    };
    workspace().select({.run = 1, .iteration = 2});
    press("Ctrl+L");
    click("Edit the lesson");
    raceGives({all[1], all[0]});
    EXPECT_TRUE(eventually([&] { return workspace().selection().run == 0; }));
    press("R");
    EXPECT_EQ(workspace().selection(), (Selection{.run = 0, .iteration = 2}));
    EXPECT_FALSE(shows("no longer has"));

    raceGives({all[0], all[0]});
    EXPECT_TRUE(eventually([&] { return shows("“" + own + "”, which the study no longer has"); }));
    TaskControl control;
    EXPECT_THROW(showStep(centralStack().lesson()->steps[0], workspace().study(), control), NothingToExport);
    raceGives({all[0], all[0], all[1]});
    EXPECT_TRUE(eventually([&] { return !shows("no longer has"); }));
    EXPECT_EQ(workspace().selection(), (Selection{.run = 2, .iteration = 2}));
}

TEST_F(OwnLessons, EachStepKeepsItsOwnProblem) {
    open(samplesFolder() + "/plate.msh");
    const auto source = [&] { return workspace().study().problem->setup.sources.at(0).value; };
    const auto solveWith = [&](const char* value) {
        const auto before = workspace().study().problem;
        ProblemSetup setup = workspace().setup();
        setup.sources = {{.value = value}};
        workspace().changeSetup(setup, "Change the source");
        ASSERT_TRUE(eventually([&] { return workspace().study().problem != before; }));
        finishRace();
    };
    solveWith("2");
    const Runs first = runs();
    press("Ctrl+L");
    solveWith("x");
    press("Ctrl+L");
    solveWith("7"); // of which no step is made
    click("Previous step");
    EXPECT_EQ(source(), "2");
    EXPECT_EQ(runs(), first);
    trigger("Save");
    chooseFile(folder.path("week.residua"));
    ASSERT_TRUE(eventually([&] { return shows("Saved week.residua"); }));
    click("Next step");
    EXPECT_EQ(source(), "7") << "a step stays as it was left";
    click("Reset");
    EXPECT_EQ(source(), "x");
    click("Close the lesson");
    EXPECT_EQ(source(), "7");

    showNewWindow();
    open(folder.path("week.residua"));
    ASSERT_TRUE(eventually([&] { return centralStack().showsLesson(); }));
    EXPECT_EQ(source(), "2");
    EXPECT_EQ(runs().at(0)->history, first[0]->history);
    const auto heatOf = [&](const LessonStep& step) {
        Study seen = workspace().study();
        turnTo(*step.system, seen);
        return seen.runs.at(0)->frames.back()->solution;
    };
    EXPECT_NE(heatOf(centralStack().lesson()->steps[0]), heatOf(centralStack().lesson()->steps[1]));
    for (const auto& [key, expected] : {std::pair("PgDown", "x"), {"PgUp", "2"}}) {
        press(key);
        wait(150);
        EXPECT_EQ(source(), expected);
    }
    EXPECT_FALSE(window->isWindowModified());
    click("Close the lesson");
    EXPECT_EQ(source(), "7");
}

TEST_F(OwnLessons, AStepOfOnesOwnAsksFirst) {
    open("poisson2d:12");
    press("Ctrl+L");
    write("Notice", "The second wins");
    EXPECT_THROW(control("Choices"), std::runtime_error);
    write("Question", "Which wins?");
    write("Choices", "The first\nThe $2$nd");
    EXPECT_TRUE(shows("The answer must be a choice's letter, from A to B."));
    type("Answer", "b");
    photograph("asking-editor");
    click("Edit the lesson");
    ASSERT_TRUE(reads("New step"));
    EXPECT_FALSE(centralStack().showsStudy());
    EXPECT_FALSE(control("Step's text").accessibleDescription().contains("second wins"));
    press("A");
    EXPECT_TRUE(reads("No: you said A\nWhich wins? (B) The $2$nd.\n\nThe second wins"));
    EXPECT_TRUE(centralStack().showsStudy());
    press("R");
    click("Choice B");
    EXPECT_TRUE(reads("Right"));
}

TEST_F(OwnLessons, AddingAStepLeavesTheWindowItsSize) {
    open(firstExamplePath());
    for (const QSize size : {QSize(1366, 768), QSize(1280, 720), QSize(1100, 640)}) {
        window->resize(size);
        wait(200);
        for (const char* key : {"Ctrl+L", "F9", "F9"}) {
            press(key);
            wait(200);
            EXPECT_EQ(window->size(), size) << key;
        }
        click("Close the lesson");
        wait(200);
        EXPECT_EQ(window->size(), size);
    }
}

TEST_F(OwnLessons, TheStudysPictureKeepsItsRoomBesideTheText) {
    open("poisson2d:12");
    finishRace();
    press("Ctrl+L");
    click("Edit the lesson");
    const QWidget& middle = *control("Pages").parentWidget()->parentWidget();
    const auto widthAfter = [&](const char* key) {
        press(key);
        wait(200);
        return middle.width();
    };
    const int usual = widthAfter("R");
    EXPECT_GE(widthAfter("F9"), usual);
    EXPECT_FALSE(shows("Convergence"));
    EXPECT_EQ(widthAfter("F9"), usual);
    EXPECT_TRUE(shows("Convergence"));
    const int presented = widthAfter("F11");
    EXPECT_GT(presented, 0.45 * window->width());
    widthAfter("Esc");
    press("F9");
    click("Close the lesson");
    EXPECT_TRUE(shows("Convergence"));
    EXPECT_TRUE(control("Tolerance").isVisible());
}

} // namespace
} // namespace residua::test
