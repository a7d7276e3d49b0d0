#include "app/lessons/gallery.hpp"
#include "app/lessons/placeholders.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "engine/base/input_error.hpp"
#include "engine/lessons/lesson_file.hpp"
#include "engine/lessons/question.hpp"
#include "tests/app/window/lessons/claims.hpp"
#include "tests/app/window/lessons/lesson_window.hpp"

#include <QScreen>
#include <QScrollArea>
#include <QScrollBar>
#include <QSlider>
#include <QTest>

#include <set>
#include <thread>

namespace residua::test {
namespace {

class Lessons : public LessonWindow {
protected:
    void play(const Lesson& lesson, const QString& look) {
        for (int number = 1; const LessonStep& step : lesson.steps) {
            SCOPED_TRACE(lesson.name + ", step " + std::to_string(number) + ": " + step.title);
            awaitPicture();
            if (asks(step)) {
                ASSERT_TRUE(reads(fillIn(step.text, exhibitView().values())));
                EXPECT_FALSE(exhibitView().isVisible());
                photograph(QString("%1-%2-%3-asks").arg(toQt(lesson.name), look).arg(number));
                look == "light" ? click("Show the answer") : press("PgDown");
                awaitPicture();
                ASSERT_TRUE(reads(answerOf(step.question, exhibitView().values())));
            }
            ASSERT_TRUE(reads(toQt(step.title) + '\n' + fillIn(step.text, exhibitView().values())));
            photograph(QString("%1-%2-%3").arg(toQt(lesson.name), look).arg(number++));
            EXPECT_EQ(dynamic_cast<QScrollArea&>(control("Step's text")).verticalScrollBar()->maximum(), 0)
                << "the text does not fit, " << look.toStdString();
            if (look == "light") {
                EXPECT_GT(colouredShare(exhibitView().grab().toImage().scaled(200, 150)), 0) << "the exhibit is blank";
                EXPECT_EQ(window->size(), QSize(1280, 720));
                for (const std::string& fault : faultsOf(step, exhibitView().values()))
                    ADD_FAILURE() << fault;
            }
            press("PgDown");
        }
    }
};

/// RESIDUA_LESSONS may list the names of those to test.
std::vector<Lesson> testedLessons() {
    const QStringList names = qEnvironmentVariable("RESIDUA_LESSONS").split(' ', Qt::SkipEmptyParts);
    std::vector<Lesson> lessons = builtInLessons();
    std::erase_if(lessons, [&](const Lesson& lesson) { return !names.empty() && !names.contains(toQt(lesson.name)); });
    return lessons;
}

TEST_F(Lessons, EachPlaysToItsEndAndItsClaimsHold) {
    ASSERT_FALSE(testedLessons().empty());
    for (const Lesson& lesson : testedLessons()) {
        trigger(toQt(lesson.title));
        play(lesson, "light");
        EXPECT_FALSE(control("Next step").isEnabled());
    }
    applyTheme(ThemeChoice::dark);
    press("F11");
    for (const Lesson& lesson : testedLessons()) {
        trigger(toQt(lesson.title));
        play(lesson, "dark");
    }
}

TEST_F(Lessons, EveryControlWorksAtItsExtremes) {
    std::set<std::string> seen;
    for (const Lesson& lesson : testedLessons()) {
        for (const LessonStep& step : lesson.steps) {
            if (exhibitNamed(step.exhibit).timesMachine || !seen.insert(step.exhibit).second)
                continue;
            SCOPED_TRACE(step.exhibit);
            centralStack().open(lesson.name);
            centralStack().goTo(static_cast<int>(&step - lesson.steps.data()));
            centralStack().reply({});
            awaitPicture();
            for (QSlider* slider : exhibitView().parentWidget()->findChildren<QSlider*>()) {
                for (const int end : {slider->maximum(), 0}) {
                    slider->setValue(end);
                    awaitPicture();
                }
            }
            // A scribble that leaves the picture.
            QTest::mousePress(&exhibitView(), Qt::LeftButton, {}, {200, 200});
            for (const QPoint at : {QPoint(260, 300), QPoint(-50, 900), QPoint(2000, -80)})
                QTest::mouseMove(&exhibitView(), at);
            QTest::mouseRelease(&exhibitView(), Qt::LeftButton, {}, {2000, -80});
            awaitPicture();
            EXPECT_NO_THROW(settingsFor(*exhibitView().exhibit(), exhibitView().settings()))
                << "it could not be saved as a step";
            press("R");
            EXPECT_EQ(exhibitView().settings(), settingsFor(*exhibitView().exhibit(), step.settings));
        }
    }
}

TEST_F(Lessons, EverySettingThatAClickMakesIsCheckedWhenItComesFromAFile) {
    const auto captionOf = [](const char* name, const ExhibitSettings& wanted) {
        const Exhibit& exhibit = exhibitNamed(name);
        return exhibit.show(settingsFor(exhibit, wanted), TaskControl::none()).figure.subtitle.toStdString();
    };
    for (const char* links : {"Tree", "101", "1011111011010010x"})
        EXPECT_THROW(captionOf("belief-lattice", {{{"links", links}}}), InputError) << links;
    for (const char* picked : {"14", "-2", "100000"})
        EXPECT_TRUE(captionOf("components", {{{"graph", "ring"}, {"picked", picked}}})
                        .starts_with("14 vertices, 14 arrows, 1 component."));
}

TEST_F(Lessons, ASliderOfFewStopsIsDraggedFromBetweenThem) {
    const std::unique_ptr<QSlider> slider(makeSlider());
    slider->setMaximum(2);
    slider->resize(400, 20);
    QTest::mousePress(slider.get(), Qt::LeftButton, {}, {140, 10});
    EXPECT_EQ(slider->value(), 1);
    QTest::mouseMove(slider.get(), {390, 10});
    QTest::mouseRelease(slider.get(), Qt::LeftButton, {}, {390, 10});
    EXPECT_EQ(slider->value(), 2);
}

TEST_F(Lessons, TheCheckOfClaimsCanFail) {
    const auto faults = [](const std::string& text, const std::vector<Claim>& claims, const Question& question = {}) {
        const LessonStep step{.text = text,
                              .tryThis = "Look.",
                              .notice = "See.",
                              .question = question,
                              .exhibit = builtInLessons()[0].steps[0].exhibit,
                              .claims = claims};
        return faultsOf(step, {{"rounds", 6.0}}).size();
    };
    EXPECT_EQ(faults("Exact after 6 rounds, or {rounds}, as $2^3$.", {{"after 6", "rounds == 6", {}}}), 0U);
    EXPECT_EQ(faults("Exact after 7 rounds.", {{"after 7", "rounds == 7", {}}}), 1U);
    EXPECT_EQ(faults("Exact after 6 rounds, or half as many.", {}), 2U);
    EXPECT_EQ(faults("Exact.", {{"after 6", "rounds == 6", {}}}), 1U);
    EXPECT_EQ(faults("Exact after {sweeps}.", {}), 1U);
    EXPECT_EQ(faults("Exact after $\\frac{a}$.", {}), 1U);
    EXPECT_EQ(faults("Exact.", {}, {"When?", "Soon\nAfter 9", "A"}), 1U);
    EXPECT_EQ(faults("Exact.", {{"Soon", "rounds < 7", {}}}, {"When?", "Soon\nAfter 9", "A"}), 0U);
    EXPECT_EQ(faults("Exact.", {}, {"When?", "", "6"}), 1U);
}

TEST_F(Lessons, TheGalleryOpensOneInAClickAndLosesNoWork) {
    open("poisson2d:12");
    workspace().setNotes("Unsaved");
    const auto problem = workspace().study().problem;
    click("Lessons");
    ASSERT_TRUE(eventually([&] { return window->findChild<Gallery*>()->hasAllPictures(); }));
    wait(50);
    photograph("gallery");
    for (const Lesson& lesson : builtInLessons()) {
        QWidget& card = control(toQt(lesson.title));
        EXPECT_GT(colouredShare(card.grab({4, 4, card.width() - 8, card.height() / 2}).toImage()), 0) << lesson.name;
    }
    const Lesson first = builtInLessons().front();
    click(toQt(first.title));
    EXPECT_TRUE(reads(toQt(first.steps.front().title)));
    click("Close the lesson");
    EXPECT_EQ(workspace().study().problem, problem);
    EXPECT_EQ(workspace().study().notes, "Unsaved");
    EXPECT_TRUE(window->isWindowModified());
}

TEST_F(Lessons, TheGalleryIsWorkedByKeys) {
    open("poisson2d:12");
    const std::vector<Lesson> lessons = builtInLessons();
    for (const char* key : {"Ctrl+G", "Right", "Right", "Left", "Return"})
        press(key);
    ASSERT_TRUE(centralStack().showsLesson());
    EXPECT_EQ(centralStack().lesson()->name, lessons[1].name);
    for (const char* key : {"Ctrl+G", "Down", "Down", "Enter"})
        press(key);
    EXPECT_EQ(centralStack().lesson()->name, lessons[11].name) << "five cards stand in a row";
}

TEST_F(Lessons, LongWorkShowsProgressAndTheLatestSettingsWin) {
    const Exhibit slow{.name = "slow", .show = [](const ExhibitSettings& settings, TaskControl& control) {
                           while (settings.isOn("endless")) {
                               control.report("Counting", 0.5);
                               std::this_thread::sleep_for(std::chrono::milliseconds(5));
                           }
                           return ExhibitOutput{{.panes = {{Plot()}}}, {{"twice", 2 * settings.number("n")}}};
                       }};
    centralStack().open(builtInLessons().front().name);
    exhibitView().setExhibit(&slow, {{{"endless", "on"}}});
    ASSERT_TRUE(eventually([&] { return shows("Counting…"); }));
    click("Cancel the exhibit");
    EXPECT_FALSE(shows("Counting…"));
    for (int n = 0; n <= 20; ++n)
        exhibitView().change([n](ExhibitSettings& settings) {
            settings.set("n", n);
            settings.set("endless", n < 20 ? "on" : "off");
        });
    awaitPicture();
    EXPECT_EQ(std::get<double>(exhibitView().values().at("twice")), 40);
    window = nullptr; // before the exhibit goes
}

TEST_F(Lessons, TheOrdinaryWindowIsPresentedLargeAndComesBack) {
    open("poisson2d:12");
    finishRace();
    workspace().select({.iteration = 3});
    const QSize pixels = window->screen()->size();
    press("F11");
    ASSERT_TRUE(eventually([&] { return window->size() == QSize(960, 540); }));
    EXPECT_TRUE(window->isFullScreen());
    EXPECT_NEAR(window->devicePixelRatio(), pixels.height() / 540.0, 0.01);
    EXPECT_THROW(control("Open"), std::runtime_error);
    for (const char* key : {"PgDown", "PgDown", "PgUp"})
        press(key);
    EXPECT_EQ(workspace().selection().iteration, 4);
    press("R");
    EXPECT_EQ(workspace().selection().iteration, 3);
    for (const char* key : {"Esc", "F11", "F11"})
        press(key);
    EXPECT_TRUE(eventually([&] { return window->size() == QSize(1280, 720); }));
    EXPECT_FALSE(window->isFullScreen());
    EXPECT_EQ(window->devicePixelRatio(), 1);
    EXPECT_TRUE(control("Open").isVisible());
}

} // namespace
} // namespace residua::test
