#pragma once

#include "app/session/workspace.hpp"

#include <QMainWindow>

namespace residua {

class CentralStack;
class PageHost;

/// Makes the application look and behave as Residua. Call it once, before the first window.
void setUpApplication();

class MainWindow : public QMainWindow {
public:
    MainWindow();
    ~MainWindow() override;

    Workspace& workspace() { return workspace_; }
    CentralStack& centralStack() { return *centralStack_; }
    /// Starts the Recovery: offers to restore work that a crash left unsaved, and autosaves from now on. Call it once.
    void guardAgainstCrashes();

private:
    void addBars(QAction* notes);
    void addNews();
    void addEditMenu();
    void addViewMenu(QAction* notes);

    bool event(QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

    Workspace workspace_;
    PageHost* pageHost_;
    class Document* document_;
    CentralStack* centralStack_ = nullptr;
    class Presentation* presentation_ = nullptr;
    class FileMenu* files_ = nullptr;
    class Recovery* recovery_ = nullptr;
    bool mayClose_ = false;
};

} // namespace residua
