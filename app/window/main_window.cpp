#include "app/window/main_window.hpp"

#include "app/lessons/central_stack.hpp"
#include "app/lessons/panels.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/tab_order.hpp"
#include "app/window/file_menu.hpp"
#include "app/window/presentation.hpp"
#include "app/window/recovery.hpp"
#include "app/window/window_parts.hpp"
#include "app/workbench/page_host.hpp"
#include "engine/base/worker.hpp"

#include <QActionGroup>
#include <QApplication>
#include <QBoxLayout>
#include <QDropEvent>
#include <QLabel>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStyleHints>
#include <QToolBar>
#include <QToolButton>
#include <QUndoStack>

#include <clocale>

namespace residua {
namespace {

ThemeChoice savedTheme() {
    return static_cast<ThemeChoice>(QSettings().value("theme").toInt());
}

QToolButton* addButton(QToolBar& bar, QAction* action) {
    bar.addAction(action);
    auto* button = static_cast<QToolButton*>(bar.widgetForAction(action));
    button->setAccessibleName(action->iconText());
    button->setPopupMode(QToolButton::InstantPopup);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

/// The proposed action may be a move, after which the source would remove its file.
void acceptAsCopy(QDropEvent& event) {
    event.setDropAction(Qt::CopyAction);
    event.accept();
}

} // namespace

void setUpApplication() {
    std::setlocale(LC_ALL, "C"); // Qt has just taken the user's, with its decimal comma
    makeWorkersYield();
    QApplication::setOrganizationName("Residua");
    QApplication::setApplicationName("Residua");
    QApplication::setWindowIcon(QIcon(":/icons/residua.svg"));

    QApplication::setFont(themeFont());
    applyTheme(savedTheme());
    makeTabFollowLayout();
    QObject::connect(QApplication::styleHints(), &QStyleHints::colorSchemeChanged, qApp,
                     [] { applyTheme(savedTheme()); });
}

MainWindow::MainWindow() : pageHost_(new PageHost(workspace_)), document_(new Document(workspace_, this)) {
    setWindowTitle("Residua");
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::PreventContextMenu);
    auto* notes = new QAction(themeIcon("write"), "&Notes", this);
    notes->setCheckable(true);
    notes->setShortcut(QKeySequence("Ctrl+N"));
    notes->setToolTip("Write notes, for the study and its report (Ctrl+N)");
    notes->setIconVisibleInMenu(false);
    auto* workbench = new QWidget;
    auto* column = new QVBoxLayout(workbench);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(pageHost_, 1);
    column->addWidget(makeNotesPanel(workspace_, notes));
    centralStack_ = new CentralStack(workspace_, *document_, *pageHost_, workbench);
    setCentralWidget(centralStack_);
    presentation_ = new Presentation(*this, workspace_, *pageHost_, *centralStack_);
    files_ = new FileMenu(workspace_, *document_, *centralStack_, [this] {
        return centralStack_->showsStudy() || centralStack_->isOwn() ? pageHost_->subject() : std::nullopt;
    });
    addBars(notes);
    addNews();

    const QSize room = screen()->availableSize();
    resize((room * 0.8).expandedTo({1280, 720}).boundedTo(room));
    if (room.height() < height() + 40) // the frame would push its foot off the screen
        setWindowState(Qt::WindowMaximized);
    restoreGeometry(QSettings().value("layout/window").toByteArray());

    pageHost_->setFocus();
}

MainWindow::~MainWindow() {
    // These use the workspace, which would otherwise go first.
    delete recovery_;
    delete presentation_;
    delete files_;
    delete document_;
    delete centralWidget();
}

void MainWindow::addBars(QAction* notes) {
    menuBar()->addMenu(files_);
    addEditMenu();
    addViewMenu(notes);
    QMenu* run = makeRunMenu(workspace_, *document_, *pageHost_, *centralStack_);
    QMenu* lessons = makeLessonsMenu(*centralStack_);
    for (QMenu* menu : {run, lessons, makeHelpMenu(this)})
        menuBar()->addMenu(menu);

    QToolBar& bar = *addToolBar("Tools");
    bar.setMovable(false);
    bar.setIconSize({18, 18});
    bar.setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    addButton(bar, files_->openAction());
    addButton(bar, files_->examplesAction());
    addButton(bar, lessons->actions().front());
    addButton(bar, files_->saveAction())->setToolButtonStyle(Qt::ToolButtonIconOnly);
    bar.addSeparator();
    addButton(bar, run->actions().front())->setProperty("role", "primary");
    for (QAction* action : run->actions().mid(1, 3))
        addButton(bar, action);
    bar.addSeparator();
    addButton(bar, notes)->setToolButtonStyle(Qt::ToolButtonIconOnly);
    addButton(bar, files_->exportAction());
    addButton(bar, files_->reportAction());
    bar.addWidget(makeActivity(workspace_));
    bar.addWidget(makeDeviceChoice(workspace_));
    connect(centralStack_, &CentralStack::changed, &bar, [this, &bar] {
        bar.setVisible((centralStack_->showsStudy() || centralStack_->isEditing()) && !centralStack_->isPresenting());
    });
}

void MainWindow::guardAgainstCrashes() {
    recovery_ = new Recovery(workspace_, *document_, this);
}

/// What is being saved, over the foot of the window: the tool bar has no room for a path.
void MainWindow::addNews() {
    QLabel* words = makeLabel();
    words->setWordWrap(false);
    QFrame* note = makeFrame("banner");
    note->setParent(this);
    note->setAttribute(Qt::WA_TransparentForMouseEvents);
    (new QHBoxLayout(note))->addWidget(words);
    note->layout()->setContentsMargins(14, 8, 14, 8);
    note->hide();
    connect(&workspace_, &Workspace::ticked, note, [=, this] {
        const QString news = document_->activity();
        note->setVisible(!news.isEmpty());
        if (news.isEmpty())
            return;
        words->setText(words->fontMetrics().elidedText(news, Qt::ElideMiddle, width() * 3 / 4));
        note->adjustSize();
        note->move((width() - note->width()) / 2, height() - 4 * note->height());
        note->raise();
    });
}

void MainWindow::addEditMenu() {
    QMenu& menu = *menuBar()->addMenu("&Edit");
    QAction* undo = workspace_.undoStack().createUndoAction(this, "&Undo");
    QAction* redo = workspace_.undoStack().createRedoAction(this, "&Redo");
    undo->setShortcut(QKeySequence("Ctrl+Z"));
    redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    menu.addActions({undo, redo});
}

void MainWindow::addViewMenu(QAction* notes) {
    QMenu& menu = *menuBar()->addMenu("&View");
    auto* themes = new QActionGroup(this);
    for (int choice = 0; const char* name : {"&System colours", "&Light", "&Dark"}) {
        QAction* action = menu.addAction(name, this, [choice] {
            QSettings().setValue("theme", choice);
            applyTheme(savedTheme());
        });
        action->setCheckable(true);
        action->setChecked(savedTheme() == static_cast<ThemeChoice>(choice++));
        themes->addAction(action);
    }
    menu.addSeparator();
    menu.addAction("Next &tab", QKeySequence("Ctrl+Tab"), this, [this] { pageHost_->turnPage(1); });
    menu.addAction("Pre&vious tab", QKeySequence("Ctrl+Shift+Tab"), this, [this] { pageHost_->turnPage(-1); });
    menu.addSeparator();
    for (const auto& [name, key, side] : {std::tuple("L&eft panels", Qt::Key_F9, pageHost_->leftSide()),
                                          {"&Right panels", Qt::Key_F10, pageHost_->rightSide()}}) {
        QAction* action = menu.addAction(name, key, side, [side] { side->setVisible(side->isHidden()); });
        action->setCheckable(true);
        connect(&menu, &QMenu::aboutToShow, side, [action, side] { action->setChecked(!side->isHidden()); });
    }
    menu.addAction(notes);
    menu.addAction("Reset the l&ayout", this, [this] {
        pageHost_->leftSide()->show();
        pageHost_->rightSide()->show();
        pageHost_->resetLayout();
    });
    menu.addAction(presentation_->action());
}

bool MainWindow::event(QEvent* event) {
    // A control that was reached with Tab keeps the keys that work it.
    if (event->type() == QEvent::ShortcutOverride && focusWidget() != nullptr) {
        const int key = static_cast<QKeyEvent*>(event)->key();
        const bool pressable = focusWidget()->inherits("QAbstractButton") || focusWidget()->inherits("QComboBox");
        const bool slides = focusWidget()->inherits("QAbstractSlider") || focusWidget()->inherits("QTabBar");
        if (testAttribute(Qt::WA_KeyboardFocusChange) &&
            ((pressable && key == Qt::Key_Space) || (slides && (key == Qt::Key_Left || key == Qt::Key_Right)))) {
            event->accept();
            return true;
        }
    }
    return QMainWindow::event(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->urls().value(0).isLocalFile())
        acceptAsCopy(*event);
}

void MainWindow::dropEvent(QDropEvent* event) {
    files_->open(event->mimeData()->urls().value(0).toLocalFile().toStdString());
    acceptAsCopy(*event);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (document_->isModified() && !mayClose_) {
        event->ignore();
        document_->beforeLeaving([this] {
            mayClose_ = true;
            close();
        });
        return;
    }
    workspace_.engine().cancel();
    workspace_.cancelLoading();
    if (!centralStack_->isPresenting())
        QSettings().setValue("layout/window", saveGeometry());
    pageHost_->saveLayout();
}

} // namespace residua
