#pragma once

#include "app/workbench/document.hpp"
#include "engine/report/export_job.hpp"

#include <QMenu>

namespace residua {

class CentralStack;

/// The File menu: open, examples, recent files, save, export and report.
class FileMenu : public QMenu {
public:
    /// `subject` tells what the window shows, if anything.
    FileMenu(Workspace& workspace, Document& document, CentralStack& centralStack,
             std::function<std::optional<Subject>()> subject);

    /// Opens an input or a study, asking first if unsaved work would be lost.
    void open(const std::string& source);

    QAction* openAction() const { return open_; }
    QAction* examplesAction() const { return examples_; }
    QAction* exportAction() const { return export_; }
    QAction* saveAction() const { return save_; }
    QAction* reportAction() const { return report_; }

private:
    void addExamples();
    void addOutputs();
    void askWhatWasMeant(const LoadRequest& request, const std::exception_ptr& failure);
    void askToReadOutside(LoadRequest request, const std::string& path);
    void chooseLinkedFile(const std::string& study);
    void remember(const QString& source);
    void showRecent();

    Workspace& workspace_;
    Document& document_;
    CentralStack& centralStack_;
    std::function<std::optional<Subject>()> subject_;
    QAction *open_, *examples_ = nullptr, *save_ = nullptr, *export_ = nullptr, *report_ = nullptr;
    QMenu* recent_ = nullptr;
    std::vector<std::string> located_; ///< for the study that is being opened
};

} // namespace residua
