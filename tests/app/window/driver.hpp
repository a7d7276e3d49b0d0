#pragma once

#include "app/window/main_window.hpp"
#include "tests/support/files.hpp"

#include <QImage>

namespace residua::test {

/// Runs the event loop until something holds. False if that takes more than a minute.
[[nodiscard]] bool eventually(const std::function<bool()>& holds);
void wait(int milliseconds);

/// The share of a picture's pixels that are clearly coloured, not white, grey or black.
double colouredShare(const QImage& picture);
int pixelsNear(const QImage& picture, QColor colour);
/// The mean brightness of the coloured pixels, from 0 to 255. The colour maps brighten with the value.
double brightness(const QImage& picture);

/// A real window of 1280 × 720 with fresh settings, worked as a user would: by its controls' accessible names.
class Window : public testing::Test {
protected:
    void SetUp() override;
    void showNewWindow();

    Workspace& workspace() { return window->workspace(); }
    const Runs& runs() { return workspace().study().runs; }
    bool engineIs(Worker::State state) { return workspace().engine().status().state == state; }
    /// Waits until the source is open.
    void open(const std::string& source);
    /// Waits until a race has ended, at full speed.
    void finishRace();

    /// The visible control of that name. Throws if there is none.
    QWidget& control(const QString& name, int which = 0);
    bool shows(const QString& text);
    void click(const QString& name, int which = 0);
    void type(const QString& name, const QString& text);
    void choose(const QString& name, const QString& item, int which = 0);
    void press(const QString& keys);
    /// Triggers the menu item with that text.
    void trigger(const QString& text);
    /// Answers the file dialog that is open.
    void chooseFile(const std::string& path);
    /// Drags a file on to the middle of the window.
    void drop(const std::string& path);
    /// What the screen shows of a control.
    QImage pixelsOf(const QString& name);

    ScratchFolder folder;
    std::unique_ptr<MainWindow> window;
};

} // namespace residua::test
