#pragma once

#include "app/shell/workspace.hpp"

#include <QMainWindow>

namespace residua {

class Desk;

/// Makes the application look and behave as Residua. Call it once, before the first window.
void setUpApplication();

class MainWindow : public QMainWindow {
public:
    MainWindow();
    ~MainWindow() override;

    Workspace& workspace() { return workspace_; }

private:
    void addActivity(QToolBar& bar);
    void addEditMenu();
    void addViewMenu();
    void addRunMenu(QToolBar& bar);
    void addHelpMenu();

    bool event(QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

    Workspace workspace_;
    Desk* desk_;
    class FileMenu* files_;
};

} // namespace residua
