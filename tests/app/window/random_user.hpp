#pragma once

#include "app/window/main_window.hpp"

#include <QDir>

#include <random>

class QFileDialog;

namespace residua::test {

/// Works a window at random: the things that people do most, and any enabled action or control that can be found.
/// It names no file outside its folder but the samples, and those only to open them.
class RandomUser {
public:
    /// `announce` gets each action before it is done.
    RandomUser(unsigned seed, const QString& folder, std::function<void(const QString&)> announce);

    void act(MainWindow& window);
    /// Dismisses menus and dialogs, and gives up unsaved work if asked. False if there was none.
    static bool dismissOne(MainWindow& window);

private:
    int below(std::int64_t count) { return static_cast<int>(random_() % count); }
    bool oneIn(int times) { return below(times) == 0; }
    template <class List>
    auto anyOf(const List& list) {
        return *(std::begin(list) + below(std::ssize(list)));
    }

    void open();
    void changeSetup();
    void untangle();
    void useOtherPrograms();
    void author();
    void dropCurve(QWidget& chart);
    void teach();
    void useMenu(const QStringList& starts);
    void useNamed(const QString& name);
    void useAnyAction(const QList<QAction*>& actions);
    void useAnyControl(QWidget& root);
    void use(QWidget& control);
    void point(QWidget& view);
    void press(QWidget& target);
    void answer(QFileDialog& dialog);
    void answer(QWidget& dialog);

    std::mt19937 random_;
    QDir folder_;
    std::function<void(const QString&)> announce_;
    MainWindow* window_ = nullptr;
};

} // namespace residua::test
