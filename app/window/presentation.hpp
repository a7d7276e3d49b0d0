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

/// The window on the whole screen, magnified and without its bars; and the keys of a clicker, which also step through
/// a lesson that is not being presented.
class Presentation : public QObject {
public:
    Presentation(QMainWindow& window, Workspace& workspace, PageHost& pageHost, CentralStack& centralStack);
    ~Presentation() override;

    /// Starts and ends it.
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

    // As they were before.
    QPointer<QScreen> screen_;
    double screenFactor_ = 1;
    QRect geometry_;
    Qt::WindowStates state_;
    bool hadLeftSide_ = true;
    std::optional<ViewState> view_; ///< unset once another study has been opened
};

} // namespace residua
