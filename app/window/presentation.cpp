// Everything grows at once, type, lines, scenes and controls, because the screen is given a larger scale factor. Qt
// offers that at run time only through its private headers, which no other file includes.

#include "app/window/presentation.hpp"

#include "app/lessons/central_stack.hpp"
#include "app/ui/controls.hpp"
#include "app/views/common/timeline.hpp"
#include "app/workbench/page_host.hpp"

#include <QBoxLayout>
#include <QGuiApplication>
#include <QLabel>
#include <QMainWindow>
#include <QMenuBar>
#include <QScreen>
#include <QShortcut>
#include <QTimer>
#include <QtGui/private/qhighdpiscaling_p.h>
#include <QtGui/qpa/qwindowsysteminterface.h>

namespace residua {
namespace {

/// The screen is laid out as if it had this size.
constexpr QSizeF slide(960, 540);

void setFactor(QScreen& screen, double factor) {
    QHighDpiScaling::setScreenFactor(&screen, factor);
    for (QWindow* window : QGuiApplication::allWindows())
        if (window->handle() != nullptr)
            QWindowSystemInterface::handleWindowDevicePixelRatioChanged<QWindowSystemInterface::SynchronousDelivery>(
                window);
}

/// Returns the factor that undoes it.
double magnify(QScreen& screen) {
    const QSizeF size = screen.size();
    const double more = std::max(std::min(size.width() / slide.width(), size.height() / slide.height()), 1.0);
    const double whole = QHighDpiScaling::factor(&screen);
    QHighDpiScaling::setScreenFactor(&screen, 1); // leaves the part that all screens share
    const double own = whole / QHighDpiScaling::factor(&screen);
    setFactor(screen, own * more);
    return own;
}

} // namespace

Presentation::Presentation(QMainWindow& window, Workspace& workspace, PageHost& pageHost, CentralStack& centralStack)
    : QObject(&window), window_(window), workspace_(workspace), pageHost_(pageHost), centralStack_(centralStack),
      action_(new QAction("&Present", this)) {
    action_->setShortcut(Qt::Key_F11);
    connect(action_, &QAction::triggered, this, [this] { centralStack_.isPresenting() ? end() : start(); });
    connect(&centralStack, &CentralStack::presentationRequested, action_, &QAction::trigger);
    connect(&workspace, &Workspace::inputChanged, this, [this] { view_.reset(); });

    const std::initializer_list<QShortcut*> keys = {
        new QShortcut(Qt::Key_PageDown, &window, this, [this] { moveBy(1); }),
        new QShortcut(Qt::Key_PageUp, &window, this, [this] { moveBy(-1); }),
        new QShortcut(Qt::Key_R, &window, this, &Presentation::reset)};
    auto* leave = new QShortcut(Qt::Key_Escape, &window, this, &Presentation::end);
    const auto follow = [this, leave, steppers = std::vector(keys)] {
        for (QShortcut* key : steppers)
            key->setEnabled(centralStack_.isPresenting() || centralStack_.showsLesson());
        leave->setEnabled(centralStack_.isPresenting());
    };
    connect(&centralStack, &CentralStack::changed, this, follow);
    follow();
}

Presentation::~Presentation() {
    if (screen_)
        setFactor(*screen_, screenFactor_);
}

void Presentation::start() {
    geometry_ = window_.geometry();
    state_ = window_.windowState();
    hadLeftSide_ = centralStack_.lesson() != nullptr || !pageHost_.leftSide()->isHidden();
    view_ = pageHost_.view();

    window_.addActions(window_.menuBar()->actions()); // their keys would sleep with the bar
    window_.menuBar()->hide();
    pageHost_.leftSide()->hide();
    centralStack_.setPresenting(true);
    window_.layout()->activate();
    screen_ = window_.screen();
    screenFactor_ = magnify(*screen_);
    window_.setGeometry(screen_->geometry());
    window_.showFullScreen();
    showKeys();
}

void Presentation::end() {
    window_.setWindowState(Qt::WindowNoState);
    if (const QPointer<QScreen> screen = std::exchange(screen_, nullptr))
        setFactor(*screen, screenFactor_);
    window_.setGeometry(geometry_);
    window_.setWindowState(state_);
    for (QAction* menu : window_.menuBar()->actions())
        window_.removeAction(menu);
    window_.menuBar()->show();
    pageHost_.leftSide()->setVisible(hadLeftSide_);
    centralStack_.setPresenting(false);
}

void Presentation::moveBy(int steps) {
    if (centralStack_.showsLesson()) {
        if (steps > 0 && centralStack_.isPresenting() && centralStack_.isAsking()) // a clicker has no other key
            centralStack_.reply({});
        else
            centralStack_.moveBy(steps);
        return;
    }
    for (Timeline* timeline : pageHost_.findChildren<Timeline*>())
        if (timeline->isVisible())
            timeline->moveBy(steps);
}

void Presentation::reset() {
    if (centralStack_.showsLesson())
        centralStack_.reset();
    else if (view_ && workspace_.study().problem)
        pageHost_.showView(*view_);
}

void Presentation::showKeys() {
    QLabel* words = makeLabel("Page Down and Page Up step  ·  R resets  ·  Esc leaves");
    words->setWordWrap(false);
    words->setMinimumWidth(0);
    QFrame* note = makeFrame("banner");
    note->setParent(&window_);
    note->setAttribute(Qt::WA_TransparentForMouseEvents);
    (new QHBoxLayout(note))->addWidget(words);
    note->adjustSize();
    note->move(screen_->size().width() - note->width(), 0);
    note->show();
    QTimer::singleShot(3000, note, &QObject::deleteLater);
    connect(&centralStack_, &CentralStack::changed, note, &QWidget::hide);
}

} // namespace residua
