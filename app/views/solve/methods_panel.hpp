#pragma once

#include "app/views/common/method_editor.hpp"
#include "app/views/solve/petsc_panel.hpp"

class QCheckBox;
class QVBoxLayout;

namespace residua {

/// The methods of the next race, each with its settings, and what they share.
class MethodsPanel : public QWidget {
public:
    explicit MethodsPanel(Workspace& workspace);

    /// Lists methods that suit the problem, unless the user has changed the list.
    void suggestFor(const Problem& problem);
    /// Lists just these, with their settings, as if the user had: those of a saved study's runs.
    void listRequests(const std::vector<RunRequest>& requests);
    /// Lists and ticks these too, each once, and keeps them through suggestions: those of a remedy.
    void addRequests(const std::vector<RunRequest>& requests);
    /// The next suggestion leaves out what was added.
    void forgetAdded() { added_.clear(); }

    /// Of the methods that are ticked. Throws InputError if there is none, or for a field that holds no number.
    std::vector<RunRequest> requests() const;

private:
    struct Row {
        QCheckBox* tick;
        MethodEditor* editor;
    };

    /// What all the requests share.
    RunRequest common() const;
    /// `auto` is listed too, ticked or not.
    void listOnly(const std::vector<RunRequest>& ticked);
    void addMethod(MethodEditor* editor, bool ticked, bool unfolded);
    void showTitles();
    void changeEvent(QEvent* event) override;

    Workspace& workspace_;
    PetscPanel* petsc_;
    std::vector<Row> rows_;
    QVBoxLayout* list_;
    QLineEdit *tolerance_, *limit_;
    QCheckBox* trace_;
    std::vector<RunRequest> suggested_, added_;
    bool changedByUser_ = false;
};

} // namespace residua
