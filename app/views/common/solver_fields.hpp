#pragma once

#include "kernels/solvers/solver_spec.hpp"

#include <cstdint>
#include <functional>

class QComboBox;
class QFormLayout;
class QLineEdit;
class QString;
class QWidget;

namespace residua {

/// The number in a field, with a point or a comma; unset if it is blank. Throws InputError, naming the field.
std::optional<double> numberIn(const QLineEdit& field);
/// The same for a whole number from 0 to `most`.
std::optional<std::int64_t> countIn(const QLineEdit& field, double most);

/// The rows of a form that edit one node of a solver's tree, as its schema describes it: a choice for each slot, with
/// the child's own rows indented below, and then a field for each parameter.
class SolverFields {
public:
    /// Inserts the rows from `row` on. It must not outlive `form`, whose widgets call `edited`.
    SolverFields(QFormLayout& form, int row, const SolverSpec& initial, std::function<void()> edited, int depth = 0);
    SolverFields(const SolverFields&) = delete;
    SolverFields& operator=(const SolverFields&) = delete;

    /// The chosen types, with every parameter at its default.
    SolverSpec outline() const;
    /// Throws InputError for a field that holds no number.
    SolverSpec read() const;

private:
    void addSlot(std::size_t slot, const SolverSpec* initial);
    /// Replaces the child's rows.
    void showChild(std::size_t slot, QComboBox& choice, const SolverSpec* child);
    void addNumber(const SolverParameter& parameter, const SolverSpec& initial);
    void addChoice(const SolverParameter& parameter, const SolverSpec& initial);
    void addSwitches(const SolverParameter& parameter, const SolverSpec& initial);
    /// A field with no caption spans the row.
    void insert(const QString& caption, QWidget* field, const QString& tip);
    void removeRows();

    QFormLayout& form_;
    int firstRow_, rowsBefore_, depth_; ///< the first two serve only the constructor
    const SolverType& type_;
    std::function<void()> edited_;
    std::vector<QWidget*> fields_;
    std::vector<std::function<void(SolverSpec&)>> readers_;
    std::vector<std::unique_ptr<SolverFields>> children_; ///< for each slot; may be null
};

} // namespace residua
