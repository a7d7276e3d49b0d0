#include "app/session/first_example.hpp"
#include "engine/study/view.hpp"
#include "tests/app/window/driver.hpp"

#include <QApplication>

namespace residua::test {
namespace {

class Keys : public Window {
protected:
    /// The names of the controls that the Tab key reaches, once round from this one.
    QStringList tabStopsFrom(const QString& name) {
        QWidget* first = &control(name);
        first->setFocus();
        QStringList names;
        do {
            names << QApplication::focusWidget()->accessibleName();
            press("Tab");
        } while (QApplication::focusWidget() != first && names.size() < 300);
        return names;
    }
    void expectInOrder(const QStringList& expected) {
        const QStringList stops = tabStopsFrom(expected.front());
        QStringList met = stops;
        met.removeIf([&](const QString& name) { return !expected.contains(name); });
        met.removeDuplicates();
        EXPECT_EQ(met.join(", ").toStdString(), expected.join(", ").toStdString()) << stops.join(", ").toStdString();
        EXPECT_FALSE(stops.contains("")) << stops.join(", ").toStdString();
    }
};

TEST_F(Keys, CtrlTabGoesRoundTheTabsThatShow) {
    open("poisson2d:8");
    std::string pages;
    for (const char* key : {"Ctrl+Tab", "Ctrl+Tab", "Ctrl+Shift+Tab", "Ctrl+Shift+Tab", "Ctrl+Shift+Tab", "Ctrl+Tab"}) {
        press(key);
        pages += viewSetting(workspace().study(), "page") + " ";
    }
    EXPECT_EQ(pages, "matrix spectrum matrix field components field ");
    open("cycle:5");
    press("Ctrl+Tab");
    EXPECT_EQ(viewSetting(workspace().study(), "page"), "components");
}

TEST_F(Keys, TabGoesAsTheWindowIsRead) {
    open(firstExamplePath());
    finishRace();
    expectInOrder({"Open", "Run", "Device", "Physics", "Methods", "Tolerance", "Iteration limit", "Pages",
                   "Go to the worst residual", "Cut", "Cut position", "Theory", "Timeline", "Pace"});
    press("Ctrl+L");
    wait(100);
    expectInOrder({"Open", "Present", "Lesson's title", "Steps", "Use this view", "Step's title", "Text", "Notice",
                   "Question", "Reset", "Pages", "Theory", "Timeline"});
}

} // namespace
} // namespace residua::test
