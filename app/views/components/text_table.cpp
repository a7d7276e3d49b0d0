#include "app/views/components/text_table.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"

#include <QBoxLayout>
#include <QHeaderView>
#include <QToolButton>

namespace residua {

class TextTable::Model final : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void fill(std::vector<Column> columns, int rows, Cell cell) {
        beginResetModel();
        columns_ = std::move(columns);
        rows_ = rows;
        cell_ = std::move(cell);
        endResetModel();
    }
    const std::vector<Column>& columns() const { return columns_; }

    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : rows_; }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(columns_.size());
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (orientation == Qt::Vertical || section < 0 || section >= std::ssize(columns_))
            return {};
        const Column& column = columns_[section];
        if (role == Qt::TextAlignmentRole)
            return (Qt::AlignVCenter | (column.widest.isEmpty() ? Qt::AlignLeft : Qt::AlignRight)).toInt();
        return role == Qt::DisplayRole ? column.title : role == Qt::ToolTipRole ? asTyped(column.tip) : QVariant();
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid())
            return {};
        if (role == Qt::TextAlignmentRole)
            return headerData(index.column(), Qt::Horizontal, role);
        if (role == Qt::ToolTipRole)
            return asTyped(cell_(index.row(), index.column(), role).toString());
        return role == Qt::DisplayRole || role == Qt::ForegroundRole ? cell_(index.row(), index.column(), role)
                                                                     : QVariant();
    }

private:
    std::vector<Column> columns_;
    int rows_ = 0;
    Cell cell_;
};

void styleAsList(QTableView& table) {
    table.setShowGrid(false);
    table.setWordWrap(false);
    table.setTabKeyNavigation(false);
    table.setSelectionBehavior(QTableView::SelectRows);
    table.setSelectionMode(QTableView::SingleSelection);
    table.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table.verticalHeader()->hide();
    table.verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    table.verticalHeader()->setDefaultSectionSize(table.fontMetrics().height() + 8);
    table.horizontalHeader()->setHighlightSections(false);
}

TextTable::TextTable(const QString& name, const QString& tip) : model_(new Model(this)) {
    describe(this, name, tip);
    setModel(model_);
    styleAsList(*this);
    setTextElideMode(Qt::ElideLeft);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAsNeeded);
    setHorizontalScrollMode(ScrollPerPixel);
    horizontalHeader()->setSectionsClickable(false);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
}

void TextTable::fill(std::vector<Column> columns, int rows, Cell cell) {
    model_->fill(std::move(columns), rows, std::move(cell));
    fitColumns();
    emit choiceChanged();
}

void TextTable::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitColumns();
}

/// Columns that would be too narrow to read are scrolled to.
void TextTable::fitColumns() {
    constexpr int leastForWords = 92;
    const auto& columns = model_->columns();
    int left = viewport()->width(), ofWords = 0;
    for (int k = 0; k < std::ssize(columns); ++k) {
        if (columns[k].widest.isEmpty()) {
            ++ofWords;
            continue;
        }
        const int text = std::max(fontMetrics().horizontalAdvance(columns[k].title),
                                  fontMetrics().horizontalAdvance(columns[k].widest));
        setColumnWidth(k, std::min(text, 130) + 18);
        left -= columnWidth(k);
    }
    for (int k = 0; k < std::ssize(columns); ++k)
        if (columns[k].widest.isEmpty())
            setColumnWidth(k, std::max(leastForWords, left / ofWords));
}

TextTable::Column columnFor(const GraphAttribute& attribute) {
    constexpr std::size_t sample = 1000;
    std::size_t longest = 0;
    for (std::size_t k = 0; k < std::min(sample, attribute.items.size()); ++k)
        longest = std::max(longest, attribute.at(k).size());
    return {toQt(attribute.name), "An attribute of the edges",
            isNumeric(attribute, sample) ? QString(static_cast<qsizetype>(longest) + 1, '0') : ""};
}

std::optional<int> TextTable::chosenRow() const {
    const QModelIndexList rows = selectionModel()->selectedRows();
    return rows.empty() ? std::nullopt : std::optional(rows.front().row());
}

void TextTable::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
    QTableView::selectionChanged(selected, deselected);
    emit choiceChanged();
}

QWidget* withEdgeButtons(TextTable* table, ComponentViewModel& viewModel,
                         const std::function<std::vector<Digraph::Edge>(int row)>& edgesAt, QWidget* extra) {
    auto* both = new QWidget;
    auto* column = new QVBoxLayout(both);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(table, 1);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(10, 3, 8, 5);
    row->setSpacing(6);
    column->addLayout(row);
    const std::tuple<EdgeMark, const char*, const char*> actions[] = {
        {EdgeMark::removed, "Cut it", "Take the chosen edge out of the graph"},
        {EdgeMark::kept, "Protect it", "Find a cut that spares the chosen edge"},
        {EdgeMark::none, "Restore it", "Make the chosen edge one like any other again"}};
    for (const auto& [mark, name, tip] : actions) {
        QToolButton* button = makeToggle(name, tip);
        button->setCheckable(false);
        button->setProperty("role", "option");
        row->addWidget(button);
        QObject::connect(button, &QToolButton::clicked, both,
                         [=, &viewModel] { viewModel.editor().mark(edgesAt(*table->chosenRow()), mark); });
        QObject::connect(table, &TextTable::choiceChanged, both, [=, &viewModel] {
            const auto chosen = table->chosenRow();
            const EdgeMark present =
                chosen ? viewModel.decomposition()->edits.markOf(edgesAt(*chosen)) : EdgeMark::none;
            button->setEnabled(chosen && present != mark);
            button->setVisible(mark == EdgeMark::none ? present != mark : chosen || extra != nullptr);
        });
    }
    row->addStretch();
    if (extra != nullptr)
        row->addWidget(extra);
    return both;
}

} // namespace residua
