#pragma once

#include "app/views/components/view_model.hpp"

#include <QTableView>

namespace residua {

/// A list with columns, whose cells are made as they are shown.
class TextTable : public QTableView {
    Q_OBJECT

public:
    struct Column {
        QString title, tip;
        QString widest = {}; ///< a sample of its widest number; a column of words has none, and shares what is left
    };
    /// For a display role, a tooltip's plain text or a foreground role.
    using Cell = std::function<QVariant(int row, int column, int role)>;

    TextTable(const QString& name, const QString& tip);

    void fill(std::vector<Column> columns = {}, int rows = 0, Cell cell = {});
    std::optional<int> chosenRow() const;

signals:
    void choiceChanged();

private:
    class Model;
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;

    void resizeEvent(QResizeEvent* event) override;
    void fitColumns();

    Model* model_;
};

/// The column for an attribute of edges.
TextTable::Column columnFor(const GraphAttribute& attribute);

/// Gives a table the plain look of the page's lists.
void styleAsList(QTableView& table);

/// Puts a table of edges above the buttons that cut, protect and restore the chosen one. `edgesAt` gives the file's
/// edges that a row stands for. `extra` stands at the buttons' right. Without one, they show only once an edge is
/// chosen.
QWidget* withEdgeButtons(TextTable* table, ComponentViewModel& viewModel,
                         const std::function<std::vector<Digraph::Edge>(int row)>& edgesAt, QWidget* extra = nullptr);

} // namespace residua
