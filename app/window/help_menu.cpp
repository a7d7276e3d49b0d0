#include "app/window/window_parts.hpp"

#include <QApplication>
#include <QMenu>
#include <QMessageBox>

namespace residua {
namespace {

void tell(QWidget* parent, const QString& title, const QString& markup) {
    auto* box = new QMessageBox(QMessageBox::NoIcon, title, markup, QMessageBox::Close, parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setIconPixmap(QApplication::windowIcon().pixmap(56));
    box->open();
}

} // namespace

QMenu* makeHelpMenu(QWidget* window) {
    QMenu& menu = *new QMenu("&Help", window);
    menu.addAction("&Mouse and keys", QKeySequence("F1"), window, [window] {
        constexpr std::pair<const char*, const char*> rows[] = {
            {"Drag", "Turn a solid, or move a flat picture"},
            {"Shift+drag, right drag", "Move"},
            {"Wheel", "Zoom"},
            {"Double click", "See it all"},
            {"Click, W", "Select a node, go to the worst residual"},
            {"Space", "Run or pause"},
            {"Ctrl+R, Ctrl+., Esc", "Run, step, cancel"},
            {"← →", "Go back or on along the timeline"},
            {"Home, End", "Go to its start or its end"},
            {"Ctrl+O, Ctrl+S", "Open, save"},
            {"Ctrl+E, Ctrl+P", "Export, write a report"},
            {"Ctrl+Z, Ctrl+Shift+Z", "Undo, redo"},
            {"Ctrl+Tab, Ctrl+Shift+Tab", "Next tab, previous tab"},
            {"Ctrl+N", "Notes"},
            {"Ctrl+G, Ctrl+L", "Lessons, add this view as a step"},
            {"F9, F10, F11", "Left panels, right panels, present"},
            {"Page Down, Page Up, R", "In a lesson or a presentation: on, back, reset"}};
        QString table = "<table cellspacing=6>";
        for (const auto& [keys, meaning] : rows)
            table += QString("<tr><td><nobr><b>%1</b></nobr></td><td><nobr>%2</nobr></td></tr>").arg(keys, meaning);
        tell(window, "Mouse and keys", table + "</table>");
    });
    menu.addAction("&About Residua", window, [window] { showAbout(window); });
    return &menu;
}

} // namespace residua
