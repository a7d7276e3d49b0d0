#pragma once

#include "engine/study/study.hpp"

#include <QObject>
#include <QPointer>
#include <QRect>

class QAction;
class QMainWindow;
class QScreen;

namespace residua {

class CentralStack;
class PageHost;
class Workspace;

/// Presentation mode: the window full screen, magnified and without its bars. It also handles a clicker's keys, which
/// step through a lesson in either mode.
class Presentation : public QObject {
public:
    Presentation(QMainWindow& window, Workspace& workspace, PageHost& pageHost, CentralStack& centralStack);
    ~Presentation() override;

    /// The action that starts and ends it.
    QAction* action() const { return action_; }

private:
    void start();
    void end();
    void moveBy(int steps);
    void reset();
    void showKeys();

    QMainWindow& window_;
    Workspace& workspace_;
    PageHost& pageHost_;
    CentralStack& centralStack_;
    QAction* action_;

    // The state to restore when it ends.
    QPointer<QScreen> screen_;
    double screenFactor_ = 1;
    QRect geometry_;
    Qt::WindowStates state_;
    bool hadLeftSide_ = true;
    std::optional<ViewState> view_; ///< unset once another study has been opened
};

} // namespace residua
