#include "tests/app/window/random_user.hpp"

#include "app/lessons/central_stack.hpp"
#include "app/session/first_example.hpp"
#include "engine/recorder/residua.h"
#include "tests/support/petsc.hpp"

#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenuBar>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPointer>
#include <QPushButton>
#include <QSlider>
#include <QSpinBox>
#include <QTabBar>
#include <QTest>
#include <QToolButton>
#include <QtTest/qtestwheel.h>

#include <fstream>

namespace residua::test {
namespace {

constexpr const char* builtIns[] = {"poisson2d:1",     "poisson2d:12", "poisson2d:90", "poisson3d:14", "laplace2d:40",
                                    "convdiff2d:30:2", "dense:60",     "rmat:7",       "rmat:14",      "random:60:1.5",
                                    "random:5:0",      "grid:12",      "chain:3:4",    "path:1",       "cycle:9",
                                    "poisson2d:0",     "dense:2000000"};
constexpr const char* samples[] = {"bracket.msh", "plate.msh", "vortex.mtx", "imports.txt", "orders.txt"};
constexpr const char* texts[] = {"",    "0",     "1",      "2",         "3",      "7",   "-1",   "0.5",
                                 "1.9", "1e-3",  "40",     "1e308",     "nan",    "x*y", "1/0",  "sin(9*x)",
                                 "0,1", "1,0,0", "<b>&%1", "0:2,0:2=1", "1e-9:1", ":-3", "none", "5,1 -> 9,0"};

void collect(const QList<QAction*>& from, QList<QAction*>& actions) {
    for (QAction* action : from) {
        if (!action->isEnabled() || !action->isVisible() || action->isSeparator())
            continue;
        if (action->menu() == nullptr)
            actions << action;
        else
            collect(action->menu()->actions(), actions);
    }
}

QList<QAction*> enabledAmong(const QList<QAction*>& from) {
    QList<QAction*> actions;
    collect(from, actions);
    return actions;
}

QString nameOf(const QWidget& control) {
    const auto* button = qobject_cast<const QAbstractButton*>(&control);
    return !control.accessibleName().isEmpty() ? control.accessibleName()
           : button != nullptr                 ? button->text()
                                               : control.metaObject()->className();
}

/// Whatever is named for a screen reader, or is a control by its kind.
/// But for those that say which programs to start, and how many.
QList<QWidget*> controlsIn(QWidget& root) {
    QList<QWidget*> controls = root.findChildren<QWidget*>();
    controls.removeIf([&](const QWidget* widget) {
        const auto kinds = {"QAbstractButton", "QAbstractSlider", "QAbstractScrollArea", "QComboBox",
                            "QLineEdit",       "QTabBar",         "QSplitterHandle",     "residua::SceneView"};
        return !widget->isVisible() || !widget->isEnabled() || widget->window() != &root || widget->size().isEmpty() ||
               widget->accessibleName() == "Ranks" || widget->accessibleName() == "Launcher" ||
               (widget->accessibleName().isEmpty() &&
                std::ranges::none_of(kinds, [&](const char* kind) { return widget->inherits(kind); }));
    });
    return controls;
}

/// Solves that are right, wrong and unchecked.
void writeRecording(const std::string& folder) {
    const std::array indices{0, 1, 2};
    const std::array ones{1.0, 1.0}, halves{0.5, 0.5};
    Residua* r = residuaOpen(folder.c_str());
    for (const double* x : std::initializer_list<const double*>{ones.data(), halves.data(), nullptr, ones.data()}) {
        residuaBegin(r, 1, 0);
        residuaSolver(r, "PETSc", "guess", "", "", 1e-8, 0);
        residuaLoad(r, ones.data(), 0, 2);
        residuaMatrix(r, 2, sizeof(int), indices.data(), indices.data(), ones.data(), nullptr, 0);
        residuaIteration(r, 0, 1, halves.data(), nullptr);
        residuaEnd(r, 1, residuaConverged, "CONVERGED_RTOL", x, x);
    }
    residuaClose(r);
}

/// The popup or the modal dialog, or else another window beside the main one. Null if there is none.
QWidget* frontOf(MainWindow& window) {
    for (QWidget* widget : {QApplication::activePopupWidget(), QApplication::activeModalWidget()})
        if (widget != nullptr)
            return widget;
    for (QWidget* widget : window.findChildren<QWidget*>())
        if (widget->isWindow() && widget->isVisible() && widget->windowType() != Qt::ToolTip)
            return widget;
    return nullptr;
}

} // namespace

RandomUser::RandomUser(unsigned seed, const QString& folder, std::function<void(const QString&)> announce)
    : random_(seed), folder_(folder), announce_(std::move(announce)) {
    const std::string header = "%%MatrixMarket matrix coordinate real general\n";
    const std::pair<const char*, std::string> files[] = {
        {"singular.mtx", header + "2 2 4\n1 1 1\n1 2 1\n2 1 1\n2 2 1\n"},
        {"hollow.mtx", header + "3 3 2\n1 2 1\n2 1 -1\n"},
        {"oblong.mtx", header + "2 3 2\n1 1 1\n2 3 1\n"},
        {"broken.mtx", header + "2 2 9\n1 1 x\n"},
        {"ambiguous.txt", "1 2 3\n2 3 1\n3 1 2\n"},
        {"modules.csv",
         "source,target,calls,kind\np.a.x,p.a.y,2,use\np.a.y,p.b.x,0.5,use\np.b.x,p.a.x,7,test\np.b.x,p.b.y,1,\n"
         "p.b.y,p.a.y,3,use\np.b.y,p.b.y,1,test\np.b.y,p.c,4,use\n"},
        {"history.log", "  0 KSP Residual norm 4.0e+00\n  1 KSP Residual norm 1.0e-03\n  2 KSP Residual norm nan\n"},
        {"history.csv", "iteration,A,B\n1,0.5,3\n4,0,1e300\n9,,1e-9\n"},
        {"paper.style", "size = 90x200mm\nlegend = below\ny-range = 1e-3:\nx-ticks = 1,2\nnote = 1,1 -> 2,0: a\n"},
        {"states.aut", "des (0, 6, 6)\n(0, a, 1)\n(1, b, 0)\n(1, c, 2)\n(2, d, 3)\n(3, e, 2)\n(0, f, 4)\n"}};
    for (const auto& [name, content] : files)
        std::ofstream(folder_.filePath(name).toStdString()) << content;
    usePetsc();
    writeRecording(folder_.filePath("program.recording").toStdString());
}

void RandomUser::act(MainWindow& window) {
    window_ = &window;
    QWidget* front = frontOf(window);
    if (front != nullptr && (front->isModal() || front->windowType() == Qt::Popup || !oneIn(3))) {
        answer(*front);
        return;
    }
    const std::pair<int, std::function<void()>> habits[] = {
        {7, [&] { open(); }},
        {7, [&] { useMenu({"Run", "Run or pause", "Step"}); }},
        {4, [&] { useMenu({"Pause", "Cancel"}); }},
        {2, [&] { useNamed("Device"); }},
        {8, [&] { useNamed("Pages"); }},
        {5, [&] { useNamed("Timeline"); }},
        {1, [&] { useMenu({"Light", "Dark"}); }},
        {3, [&] { changeSetup(); }},
        {4, [&] { useMenu({"Undo", "Redo"}); }},
        {2, [&] { useMenu({"Save"}); }},
        {1, [&] { useMenu({"Export"}); }},
        {1, [&] { useMenu({"Quit"}); }},
        {5, [&] { press(window); }},
        {7, [&] { useAnyAction(window.menuBar()->actions() + window.actions()); }},
        {6, [&] { untangle(); }},
        {8, [&] { author(); }},
        {9, [&] { teach(); }},
        {4, [&] { useOtherPrograms(); }},
        {23, [&] { useAnyControl(window); }},
        {1, [&] {
             announce_("resize");
             window.resize(900 + below(700), 560 + below(400));
         }}};
    int lot = below(100);
    for (const auto& [weight, habit] : habits) {
        if (lot < weight)
            return habit();
        lot -= weight;
    }
}

bool RandomUser::dismissOne(MainWindow& window) {
    QWidget* front = frontOf(window);
    if (front == nullptr)
        return false;
    for (QPushButton* button : front->findChildren<QPushButton*>())
        if (button->text() == "Don't save" && button->isVisible())
            button->click();
    front->close();
    return true;
}

void RandomUser::open() {
    const QString source = oneIn(2) ? anyOf(builtIns)
                           : oneIn(2)
                               ? QString::fromStdString(samplesFolder()) + "/" + anyOf(samples)
                               : folder_.filePath(anyOf(folder_.entryList({"*.residua", "*.mtx", "*.txt", "*.aut"})));
    const bool running = window_->workspace().engine().status().state != Worker::State::idle;
    announce_((running ? "open during a run: " : "open: ") + source);
    window_->workspace().open(source.toStdString());
}

/// A change that is valid, as few of those are that are typed at random.
void RandomUser::changeSetup() {
    const auto& problem = window_->workspace().study().problem;
    if (!problem || !problem->system)
        return open();
    ProblemSetup setup = window_->workspace().setup();
    if (problem->input->mesh && setup.physics != Physics::elasticity)
        setup.sources = {{.value = std::to_string(below(9))}};
    else
        setup.rhs = setup.rhs.empty() ? "ones" : "";
    announce_("change the set-up");
    window_->workspace().changeSetup(setup, "Change the load");
}

/// The controls of a graph show only after one another, which chance alone would seldom reach.
void RandomUser::untangle() {
    const QStringList names{"Untangle",      "Cut list",   "Edge list", "Trap list",      "Cut it",
                            "Protect it",    "Restore it", "Weight",    "Group",          "Colour",
                            "Initial state", "Cut",        "Traps",     "Component table"};
    QList<QWidget*> controls = controlsIn(*window_);
    controls.removeIf([&](const QWidget* control) { return !names.contains(control->accessibleName()); });
    if (controls.empty() || oneIn(10)) {
        const QString source = folder_.filePath(oneIn(3) ? "states.aut" : "modules.csv");
        announce_("open: " + source);
        return window_->workspace().open(source.toStdString());
    }
    for (QWidget* control : controls)
        if (auto* list = qobject_cast<QAbstractItemView*>(control);
            list != nullptr && list->model()->rowCount() > 0 && oneIn(2)) {
            announce_("control " + nameOf(*list) + ": choose a row");
            list->setCurrentIndex(list->model()->index(below(list->model()->rowCount()), 0));
        }
    if (QWidget* control = anyOf(controls); control->isVisible())
        use(*control);
}

/// Goes through a recording, or races in PETSc if there is one.
void RandomUser::useOtherPrograms() {
    const QStringList names{"Solves", "Next failure", "Next kept",   "Race our methods",      "Find better options…",
                            "hypre",  "MUMPS",        "Field split", "The ticked methods too"};
    QList<QWidget*> controls = controlsIn(*window_);
    for (QWidget* control : controls)
        if (auto* box = qobject_cast<QComboBox*>(control);
            box != nullptr && box->findText("PETSc") > box->currentIndex() && oneIn(2)) {
            announce_("device: PETSc");
            box->setCurrentIndex(box->findText("PETSc"));
            emit box->activated(box->currentIndex());
            return;
        }
    controls.removeIf([&](const QWidget* control) { return !names.contains(control->accessibleName()); });
    if (!controls.empty())
        return use(*anyOf(controls));
    announce_("open the recording");
    window_->workspace().open(folder_.filePath("program.recording").toStdString());
}

/// Adds curves and problems, and styles a figure of panels.
void RandomUser::author() {
    const auto named = [](QWidget& root, const QString& name) {
        const QList<QWidget*> controls = controlsIn(root);
        const auto found = std::ranges::find(controls, name, &QWidget::accessibleName);
        return found != controls.end() ? *found : nullptr;
    };
    QWidget* chart = named(*window_, "Convergence chart");
    auto* dialog = window_->findChild<QDialog*>("exportDialog");
    if (dialog != nullptr && dialog->isVisible()) {
        for (QWidget* control : controlsIn(*dialog)) // its settings lie in folds, and those of panels behind a view
            if (auto* fold = qobject_cast<QToolButton*>(control);
                fold != nullptr && fold->isCheckable() && !fold->isChecked())
                use(*fold);
        if (auto* view = qobject_cast<QComboBox*>(named(*dialog, "View"));
            view != nullptr && view->count() > 0 && oneIn(2)) {
            announce_("control View: panels");
            view->setCurrentIndex(view->count() - 1);
            emit view->activated(view->currentIndex());
        }
    } else if (QWidget* adder = named(*window_, "Add problems")) {
        use(*adder);
    } else if (chart != nullptr && oneIn(3)) {
        dropCurve(*chart);
    } else if (chart != nullptr && oneIn(2)) {
        announce_("show the Sweep tab");
        window_->workspace().setView(pageSetting, page_key::sweep);
    } else {
        useMenu({"Export"});
    }
}

void RandomUser::dropCurve(QWidget& chart) {
    if (oneIn(3)) {
        QContextMenuEvent click(QContextMenuEvent::Mouse, {9, 9}, chart.mapToGlobal(QPoint(9, 9)));
        QApplication::sendEvent(&chart, &click);
        if (QWidget* menu = QApplication::activePopupWidget()) {
            menu->close();
            useAnyAction(menu->actions());
        }
        return;
    }
    const QString name = anyOf(folder_.entryList({"*.log", "*.csv"}));
    announce_("drop a curve: " + name);
    QMimeData dragged;
    dragged.setUrls({QUrl::fromLocalFile(folder_.filePath(name))});
    const QPoint at = chart.mapTo(window_, chart.rect().center());
    QDragEnterEvent enter(at, Qt::CopyAction, &dragged, Qt::LeftButton, {});
    QDropEvent release(at, Qt::CopyAction, &dragged, Qt::LeftButton, {});
    QApplication::sendEvent(window_->windowHandle(), &enter);
    QApplication::sendEvent(window_->windowHandle(), &release);
}

/// A lesson's questions lie several steps in, and a step's own problem shows only once the set-up has changed.
void RandomUser::teach() {
    CentralStack& centralStack = window_->centralStack();
    if (!centralStack.showsLesson() || oneIn(8)) {
        if (oneIn(3))
            return useMenu({"Add this view"});
        const std::vector<Lesson>& all = centralStack.builtIn();
        const Lesson& lesson = all[all.size() - 1 - below(5)];
        announce_("open a lesson: " + QString::fromStdString(lesson.name));
        centralStack.open(lesson.name);
        return centralStack.goTo(below(std::ssize(lesson.steps)));
    }
    if (centralStack.isAsking())
        return useNamed(anyOf(std::array{"Choice A", "Choice C", "Prediction", "Show the answer"}));
    const std::function<void()> habits[] = {
        [&] { useNamed(centralStack.isOwn() && oneIn(2) ? "Previous step" : "Next step"); },
        [&] { useNamed("Place in the lesson"); },
        [&] { centralStack.isOwn() ? changeSetup() : useNamed("Exhibit"); },
        [&] { centralStack.isOwn() ? useMenu({"Add this view", "Stop editing"}) : useNamed("Exhibit"); },
        [&] { useNamed(anyOf(std::array{"Question", "Choices", "Answer", "Reset"})); },
        [&] { useMenu({"Export", "Race a method", "Handout without"}); }};
    anyOf(habits)();
}

void RandomUser::useMenu(const QStringList& starts) {
    QList<QAction*> actions = enabledAmong(window_->menuBar()->actions());
    actions.removeIf([&](const QAction* action) {
        return std::ranges::none_of(starts,
                                    [&](const QString& start) { return action->text().remove('&').startsWith(start); });
    });
    useAnyAction(actions);
}

void RandomUser::useNamed(const QString& name) {
    for (QWidget* control : controlsIn(*window_))
        if (control->accessibleName() == name)
            return use(*control);
    useAnyControl(*window_);
}

void RandomUser::useAnyAction(const QList<QAction*>& actions) {
    const QList<QAction*> enabled = enabledAmong(actions);
    if (enabled.empty())
        return press(*window_);
    QAction* action = anyOf(enabled);
    announce_("menu " + action->text().remove('&').replace(folder_.path(), "recent: ").section('\t', 0, 0));
    action->trigger();
}

void RandomUser::useAnyControl(QWidget& root) {
    const QList<QWidget*> controls = controlsIn(root);
    controls.empty() ? press(root) : use(*anyOf(controls));
}

void RandomUser::use(QWidget& control) {
    const auto say = [&](const QString& what) { announce_("control " + nameOf(control) + ": " + what); };
    if (auto* tool = qobject_cast<QToolButton*>(&control); tool != nullptr && tool->menu() != nullptr) {
        useAnyAction(tool->menu()->actions());
    } else if (tool != nullptr && tool->defaultAction() != nullptr) {
        useAnyAction({tool->defaultAction()});
    } else if (auto* button = qobject_cast<QAbstractButton*>(&control)) {
        say("click");
        button->click();
    } else if (auto* box = qobject_cast<QComboBox*>(&control); box != nullptr && box->count() > 0) {
        const int item = below(box->count());
        say(box->itemText(item));
        if (box->model()->flags(box->model()->index(item, 0)).testFlag(Qt::ItemIsEnabled)) {
            box->setCurrentIndex(item);
            emit box->activated(item);
        }
    } else if (auto* tabs = qobject_cast<QTabBar*>(&control); tabs != nullptr && tabs->count() > 0) {
        const int tab = below(tabs->count());
        say(tabs->tabText(tab));
        if (tabs->isTabVisible(tab) && tabs->isTabEnabled(tab))
            tabs->setCurrentIndex(tab);
    } else if (auto* spin = qobject_cast<QAbstractSpinBox*>(&control)) {
        const int steps = oneIn(2) ? 1 : -1;
        say(QString::number(steps));
        spin->stepBy(steps);
    } else if (control.inherits("QLineEdit") || control.inherits("QPlainTextEdit")) {
        const QString text = anyOf(texts);
        say("type " + text);
        const QPointer<QWidget> field = &control;
        QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
        if (field != nullptr)
            QCoreApplication::postEvent(
                field, new QKeyEvent(QEvent::KeyPress, text.isEmpty() ? Qt::Key_Delete : Qt::Key_unknown, {}, text));
        if (field != nullptr)
            QCoreApplication::postEvent(field, new QKeyEvent(QEvent::KeyPress, Qt::Key_Return, {}));
    } else {
        point(control);
    }
}

/// Through the window, as the display would, so that the widget may go away meanwhile.
void RandomUser::point(QWidget& view) {
    const auto somewhere = [&] {
        const int x = below(view.width());
        return view.mapTo(view.window(), QPoint(x, below(view.height())));
    };
    const QPoint from = somewhere(), to = somewhere();
    const QPointer<QWindow> screen = view.window()->windowHandle();
    const int gesture = below(5);
    const auto keys = oneIn(5) ? Qt::ShiftModifier : Qt::NoModifier;
    announce_("control " + nameOf(view) + ": " +
              QStringList{"turn the wheel", "click twice", "click", "drag", "drag"}[gesture]);
    QTest::mouseMove(screen.get(), from);
    if (gesture == 0)
        return QTest::wheelEvent(screen.get(), from, {0, (oneIn(2) ? 120 : -360)});
    if (gesture == 1)
        return QTest::mouseDClick(screen.get(), Qt::LeftButton, keys, from);
    QTest::mousePress(screen.get(), Qt::LeftButton, keys, from);
    if (screen != nullptr && gesture > 2)
        QTest::mouseMove(screen.get(), to);
    if (screen != nullptr)
        QTest::mouseRelease(screen.get(), Qt::LeftButton, keys, gesture > 2 ? to : from);
}

void RandomUser::press(QWidget& target) {
    const Qt::Key key =
        anyOf(std::array{Qt::Key_Space, Qt::Key_Left, Qt::Key_Right, Qt::Key_Up, Qt::Key_Down, Qt::Key_Home,
                         Qt::Key_End, Qt::Key_PageUp, Qt::Key_PageDown, Qt::Key_Tab, Qt::Key_Escape, Qt::Key_Return});
    const auto held = key == Qt::Key_Tab ? anyOf(std::array{Qt::NoModifier, Qt::ControlModifier}) : Qt::NoModifier;
    announce_("key " + QKeySequence(held | key).toString());
    target.activateWindow();
    QTest::keyClick(target.windowHandle(), key, held);
}

/// Its own controls are never used, because they lead anywhere.
void RandomUser::answer(QFileDialog& dialog) {
    if (oneIn(5)) {
        announce_("cancel the file dialog");
        dialog.reject();
        return;
    }
    auto& field = *dialog.findChild<QLineEdit*>("fileNameEdit");
    const bool saves = dialog.acceptMode() == QFileDialog::AcceptSave;
    const QString name = dialog.fileMode() == QFileDialog::Directory ? "."
                         : saves ? QString("saved%1.%2").arg(below(4)).arg(QFileInfo(field.text()).suffix())
                                 : anyOf(folder_.entryList(QDir::Files));
    announce_((saves ? "write a file: " : "choose a file: ") + name);
    field.setText(folder_.filePath(name));
    static_cast<QDialog&>(dialog).accept();
}

void RandomUser::answer(QWidget& dialog) {
    if (auto* files = qobject_cast<QFileDialog*>(&dialog)) {
        answer(*files);
    } else if (dialog.windowType() == Qt::Popup || oneIn(dialog.objectName() == "exportDialog" ? 24 : 12)) {
        announce_("close the dialog");
        dialog.close();
    } else if (dialog.objectName() == "exportDialog" && oneIn(6)) {
        author();
    } else {
        useAnyControl(dialog);
    }
}

} // namespace residua::test
