#pragma once

#include "app/panels/method_editor.hpp"

class QCheckBox;
class QVBoxLayout;

namespace residua {

/// The methods of the next race, each with its settings, and what they share.
class MethodsPanel : public QWidget {
public:
    /// `auto` is listed after them, unticked.
    explicit MethodsPanel(std::span<const RunRequest> initial);

    /// Of the methods that are ticked. Throws InputError if there is none, or for a field that holds no number.
    std::vector<RunRequest> requests() const;

private:
    struct Row {
        QCheckBox* tick;
        MethodEditor* editor;
    };

    void addMethod(MethodEditor* editor, bool unfolded);
    void showTitles();
    void changeEvent(QEvent* event) override;

    std::vector<Row> rows_;
    QVBoxLayout* list_;
    QLineEdit *tolerance_, *limit_;
    QCheckBox* trace_;
};

} // namespace residua
