#pragma once

#include "engine/model/problem_setup.hpp"

#include <QLineEdit>

#include <functional>

class QComboBox;

namespace residua {

/// Edits a formula, and hands it over when the user has finished.
class FormulaEdit final : public QLineEdit {
public:
    FormulaEdit(const QString& name, const QString& tip, std::function<void(const std::string&)> take);

    /// Shows a formula, unless the user is typing.
    void setFormula(const std::string& formula);
    /// Restores the last submitted text, marked as wrong, so that the user can correct it. Escape discards it.
    void showRefused();

private:
    bool event(QEvent* event) override;

    QString formula_, offered_;
};

/// The panel's row for one boundary condition or regional value: its colour, name, component, value and a remove
/// button.
class ValueRow final : public QWidget {
public:
    struct Actions {
        std::function<void(Assignment::Component)> setComponent;
        std::function<void()> remove;
    };
    /// With no `components` to choose from there is no such control.
    ValueRow(std::size_t position, const QString& title, const std::vector<Assignment::Component>& components,
             FormulaEdit* edit, const Actions& actions);

    void setAssignment(const Assignment& assignment);

private:
    QComboBox* component_ = nullptr;
    FormulaEdit* edit_;
};

} // namespace residua
