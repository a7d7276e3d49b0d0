#include "tests/app/window/driver.hpp"

#include "app/render/scene/scene_view.hpp"
#include "app/ui/theme.hpp"

#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QTest>

#include <cstdio>

namespace residua::test {
namespace {

bool isColoured(QColor colour) {
    return std::max({colour.red(), colour.green(), colour.blue()}) -
               std::min({colour.red(), colour.green(), colour.blue()}) >
           45;
}

template <class Measure>
double sumOver(const QImage& picture, Measure measure) {
    double sum = 0;
    for (int y = 0; y < picture.height(); ++y)
        for (int x = 0; x < picture.width(); ++x)
            sum += measure(picture.pixelColor(x, y));
    return sum;
}

} // namespace

bool eventually(const std::function<bool()>& holds) {
    return QTest::qWaitFor(holds, 60'000);
}

void wait(int milliseconds) {
    QTest::qWait(milliseconds);
}

double colouredShare(const QImage& picture) {
    return sumOver(picture, isColoured) / (picture.width() * picture.height());
}

int pixelsNear(const QImage& picture, QColor colour) {
    return static_cast<int>(sumOver(picture, [&](QColor at) {
        return std::abs(at.red() - colour.red()) + std::abs(at.green() - colour.green()) +
                   std::abs(at.blue() - colour.blue()) <
               40;
    }));
}

double brightness(const QImage& picture) {
    return sumOver(picture, [](QColor at) { return isColoured(at) ? qGray(at.rgb()) : 0; }) /
           sumOver(picture, isColoured);
}

void Window::SetUp() {
    QSettings().clear();
    applyTheme(ThemeChoice::light);
    showNewWindow();
    window->setGeometry(0, 0, 1280, 720);
}

void Window::showNewWindow() {
    window = nullptr;
    window = std::make_unique<MainWindow>();
    window->show();
    window->activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window.get(), 60'000));
}

void Window::open(const std::string& source) {
    const auto before = workspace().study().problem;
    workspace().open(source);
    ASSERT_TRUE(eventually([&] { return workspace().study().problem != before || !workspace().error().isEmpty(); }));
    ASSERT_EQ(workspace().error().toStdString(), "");
}

void Window::finishRace() {
    choose("Pace", "Full speed");
    ASSERT_TRUE(eventually([&] {
        return engineIs(Worker::State::idle) && !runs().empty() &&
               std::ranges::none_of(runs(), [](const auto& run) { return run->outcome.verdict == Verdict::running; });
    }));
    wait(100); // a very short race may have ended before its first snapshot was taken
}

QWidget& Window::control(const QString& name, int which) {
    for (QWidget* widget : window->findChildren<QWidget*>())
        if (widget->accessibleName() == name && widget->isVisible() && which-- == 0)
            return *widget;
    throw std::runtime_error("no control is called " + name.toStdString());
}

bool Window::shows(const QString& text) {
    return std::ranges::any_of(window->findChildren<QLabel*>(),
                               [&](const QLabel* label) { return label->isVisible() && label->text().contains(text); });
}

void Window::click(const QString& name, int which) {
    QWidget& button = control(name, which);
    ASSERT_TRUE(eventually([&] { return button.isEnabled(); })) << name.toStdString();
    QTest::mouseClick(&button, Qt::LeftButton, {}, {8, button.height() / 2});
}

void Window::type(const QString& name, const QString& text) {
    QWidget& field = control(name);
    QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(&field, text);
    QTest::keyClick(&field, Qt::Key_Return);
}

void Window::choose(const QString& name, const QString& item, int which) {
    auto& box = dynamic_cast<QComboBox&>(control(name, which));
    ASSERT_TRUE(eventually([&] { return box.findText(item) >= 0; })) << item.toStdString();
    box.setCurrentIndex(box.findText(item));
    emit box.activated(box.currentIndex());
}

void Window::press(const QString& keys) {
    QTest::keySequence(window->windowHandle(), QKeySequence(keys));
}

void Window::trigger(const QString& text) {
    for (QAction* action : window->findChildren<QAction*>()) {
        if (action->text().remove('&') == text) {
            action->trigger();
            return;
        }
    }
    FAIL() << "no menu item is called " << text.toStdString();
}

void Window::chooseFile(const std::string& path) {
    QFileDialog* dialog = window->findChildren<QFileDialog*>().back();
    dialog->findChild<QLineEdit*>("fileNameEdit")->setText(QString::fromStdString(path));
    static_cast<QDialog*>(dialog)->accept();
}

void Window::drop(const std::string& path) {
    QMimeData dragged;
    dragged.setUrls({QUrl::fromLocalFile(path.c_str())});
    QDragEnterEvent enter({500, 300}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
    QDropEvent release({500, 300}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
    QApplication::sendEvent(window->windowHandle(), &enter);
    QApplication::sendEvent(window->windowHandle(), &release);
}

QImage Window::pixelsOf(const QString& name) {
    const QWidget& widget = control(name);
    const QPoint at = widget.mapTo(window.get(), QPoint());
    return window->screen()->grabWindow(window->winId(), at.x(), at.y(), widget.width(), widget.height()).toImage();
}

namespace {

/// Qt and VTK warn when they are misused. The platform's remarks are about the machine.
void failOnWarning(QtMsgType type, const QMessageLogContext& context, const QString& message) {
    const bool isPlatforms = QByteArrayView(context.category).startsWith("qt.qpa.") || message.startsWith("QXcb");
    if (type == QtDebugMsg || type == QtInfoMsg || isPlatforms)
        std::fprintf(stderr, "%s\n", qPrintable(message));
    else
        ADD_FAILURE() << "A warning: " << message.toStdString();
}

} // namespace
} // namespace residua::test

int main(int count, char** arguments) {
    testing::InitGoogleTest(&count, arguments);
    const residua::test::ScratchFolder settings;
    qputenv("XDG_CONFIG_HOME", settings.path("").c_str());
    residua::SceneView::chooseSurfaceFormat();
    const QApplication application(count, arguments);
    qInstallMessageHandler(residua::test::failOnWarning);
    residua::setUpApplication();
    return RUN_ALL_TESTS();
}
