#pragma once

#include "app/report/exports.hpp"
#include "app/shell/workspace.hpp"

#include <QMenu>

namespace residua {

/// The ways to open something, and to export what has come of it.
class FileMenu : public QMenu {
public:
    /// `subject` tells what the window shows, if anything.
    FileMenu(Workspace& workspace, QWidget* window, std::function<std::optional<Subject>()> subject);
    /// Waits for an export to end, so that no file is left half written.
    ~FileMenu() override;

    QAction* openAction() const { return open_; }
    QAction* examplesAction() const { return examples_; }
    QAction* exportAction() const { return export_; }
    bool isExporting() const { return exporting_; }

private:
    void addExamples();
    void chooseFile();
    void chooseBuiltin();
    void chooseReading(const std::string& source, const ProblemSetup& setup, const std::exception_ptr& failure);
    void remember(const QString& source);
    void showRecent();
    void chooseExport();
    void followExport();

    Workspace& workspace_;
    std::function<std::optional<Subject>()> subject_;
    QAction *open_, *examples_ = nullptr, *export_ = nullptr;
    QMenu* recent_ = nullptr;
    bool exporting_ = false;
    Worker exporter_;
};

} // namespace residua
