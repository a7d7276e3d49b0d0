#include "app/views/components/panels.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/components/text_table.hpp"

#include <QHeaderView>
#include <QPainter>
#include <QTableView>

#include <numeric>

namespace residua {
namespace {

enum Column { numberColumn, sizeColumn, endColumn, memberColumn, columnTotal };

Index keyOf(const Components& components, Index c, int column) {
    if (column == endColumn)
        return int{components.isSource(c)} + 2 * int{components.isSink(c)};
    return column == sizeColumn ? components.sizeOf(c) : column == memberColumn ? components.members(c)[0] : c;
}

struct Ranking {
    std::vector<Index> componentAt, rowOf;
};

/// By a counting sort, which keeps equal keys in the order of their numbers.
Ranking rank(const Components& components, int column, Qt::SortOrder order) {
    const Index count = components.count();
    Index largest = 0;
    for (Index c = 0; c < count; ++c)
        largest = std::max(largest, keyOf(components, c, column));
    const auto rankOf = [&](Index c) {
        return order == Qt::AscendingOrder ? keyOf(components, c, column) : largest - keyOf(components, c, column);
    };
    std::vector<Index> next(std::size_t{2} + largest);
    for (Index c = 0; c < count; ++c)
        ++next[rankOf(c) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    Ranking ranking{std::vector<Index>(count), std::vector<Index>(count)};
    for (Index c = 0; c < count; ++c) {
        ranking.rowOf[c] = next[rankOf(c)]++;
        ranking.componentAt[ranking.rowOf[c]] = c;
    }
    return ranking;
}

/// Reads the components in place, so that millions of rows cost two numbers each.
class ComponentModel final : public QAbstractTableModel {
public:
    ComponentModel(const ComponentViewModel& viewModel, QObject* parent)
        : QAbstractTableModel(parent), viewModel_(viewModel) {
        connect(&viewModel.workspace(), &Workspace::ticked, this, [this] {
            if (auto ranking = ranker_.take(viewModel_.workspace()))
                show(std::move(ranking));
        });
    }

    Index componentAt(const QModelIndex& index) const { return ranking_->componentAt[index.row()]; }
    /// Invalid until the rows are there.
    QModelIndex indexOf(Index component) const {
        return ranking_ ? index(ranking_->rowOf[component], 0) : QModelIndex();
    }
    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() || !ranking_ ? 0 : static_cast<int>(ranking_->rowOf.size());
    }
    int columnCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : columnTotal; }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        constexpr std::array titles{"No.", "Size", "Role", "First vertex"};
        constexpr std::array tips{"Every edge between components leads to a higher number", "Vertices in the component",
                                  "Nothing leads into a source, and nothing out of a sink",
                                  "Sorts in the file's order"};
        if (orientation == Qt::Vertical || section < 0 || section >= columnTotal)
            return {};
        if (role == Qt::TextAlignmentRole)
            return alignmentOf(section);
        if (role == Qt::DisplayRole)
            return titles.at(section) + QString(section != sortedBy_ ? "" : order_ == Qt::AscendingOrder ? " ↑" : " ↓");
        return role == Qt::ToolTipRole ? tips.at(section) : QVariant();
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid())
            return {};
        const Index c = componentAt(index);
        if (role == Qt::TextAlignmentRole)
            return alignmentOf(index.column());
        if (role == Qt::DecorationRole && index.column() == numberColumn)
            return swatch(components().colours[c]);
        if (role != Qt::DisplayRole)
            return {};
        const Index key = keyOf(components(), c, index.column());
        if (index.column() == endColumn)
            return std::array{"", "source", "sink", components().count() > 1 ? "isolated" : ""}.at(key);
        return index.column() == memberColumn ? toQt(viewModel_.names()(key)) : countText(key);
    }

    /// Also takes up the view model's present components. Many are sorted in the background.
    void sort(int column, Qt::SortOrder order) override {
        constexpr Index mostAtOnce = 50'000;
        sortedBy_ = column;
        order_ = order;
        ranker_.cancel();
        const auto& split = viewModel_.decomposition();
        if (!split || !shown_ || split->components != shown_->components)
            show(nullptr);
        shown_ = split;
        if (split && components().count() <= mostAtOnce)
            show(std::make_shared<const Ranking>(rank(components(), column, order)));
        else if (split)
            ranker_.start([split, column, order](TaskControl&) { return rank(*split->components, column, order); });
    }

private:
    const Components& components() const { return *shown_->components; }

    void show(std::shared_ptr<const Ranking> ranking) {
        beginResetModel();
        ranking_ = std::move(ranking);
        endResetModel();
    }

    static QVariant alignmentOf(int column) {
        return (Qt::AlignVCenter | (column == sizeColumn ? Qt::AlignRight : Qt::AlignLeft)).toInt();
    }

    static QPixmap swatch(QRgb colour) {
        QPixmap dot(20, 20);
        dot.fill(Qt::transparent);
        dot.setDevicePixelRatio(2);
        QPainter painter(&dot);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(colour));
        painter.drawEllipse(0, 0, 10, 10);
        painter.end();
        return dot;
    }

    const ComponentViewModel& viewModel_;
    std::shared_ptr<const Decomposition> shown_;
    std::shared_ptr<const Ranking> ranking_;
    BackgroundTask<Ranking> ranker_;
    int sortedBy_ = sizeColumn;
    Qt::SortOrder order_ = Qt::DescendingOrder;
};

class ComponentTable final : public QTableView {
public:
    explicit ComponentTable(ComponentViewModel& viewModel)
        : viewModel_(viewModel), model_(new ComponentModel(viewModel, this)) {
        describe(this, "Component table",
                 "Click a row to select a component; double-click or press Enter to draw it on its own");
        setModel(model_);
        styleAsList(*this);
        horizontalHeader()->setStretchLastSection(true);
        horizontalHeader()->setSortIndicator(sizeColumn, Qt::DescendingOrder);
        setSortingEnabled(true);
        horizontalHeader()->setSortIndicatorShown(false); // it would cover a title that is set to the right

        connect(&viewModel, &ComponentViewModel::componentsChanged, this, &ComponentTable::refill);
        connect(&viewModel, &ComponentViewModel::emphasisChanged, this, &ComponentTable::followSelection);
        connect(model_, &QAbstractItemModel::modelReset, this, &ComponentTable::followSelection);
        connect(horizontalHeader(), &QHeaderView::sectionClicked, this, [this](int column) {
            const bool ascends = horizontalHeader()->sortIndicatorOrder() == Qt::AscendingOrder;
            viewModel_.record(component_setting::order, std::to_string(column) + (ascends ? " up" : " down"));
        });
        connect(this, &QTableView::activated, this, [this](const QModelIndex& index) {
            viewModel_.openComponentOf(isSelected(index) ? *viewModel_.vertex() : firstVertexAt(index));
            untangleIfQuick();
        });
    }

private:
    /// The layers of an opened component need the cut.
    void untangleIfQuick() {
        const Graph& graph = viewModel_.graph();
        const bool isTangled =
            viewModel_.components().sizeOf(viewModel_.components().of[*viewModel_.choices().opened]) > 1;
        if (isTangled && viewModel_.workspace().study().problem->input->graph && graph.directed &&
            graph.adjacency.edges() <= Drawing::mostLinks && !viewModel_.editor().request().cuts)
            viewModel_.editor().untangle(true);
    }

    Index firstVertexAt(const QModelIndex& index) const {
        return viewModel_.components().members(model_->componentAt(index))[0];
    }
    bool isSelected(const QModelIndex& index) const {
        const std::optional<Index> vertex = viewModel_.vertex();
        return index.isValid() && vertex && viewModel_.components().of[*vertex] == model_->componentAt(index);
    }

    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override {
        QTableView::selectionChanged(selected, deselected);
        if (!selected.isEmpty() && !isSelected(selected.first().topLeft()))
            viewModel_.select(firstVertexAt(selected.first().topLeft()));
    }

    void followSelection() {
        const std::optional<Index> vertex = viewModel_.vertex();
        if (!vertex)
            clearSelection();
        else if (!isSelected(currentIndex()) || !selectionModel()->hasSelection())
            setCurrentIndex(model_->indexOf(viewModel_.components().of[*vertex]));
    }

    void refill() {
        const QStringList order =
            toQt(viewSetting(viewModel_.workspace().study(), component_setting::order)).split(' ');
        if (const int column = order.front().toInt(); order.size() == 2 && column >= 0 && column < columnTotal) {
            const QSignalBlocker quiet(horizontalHeader());
            horizontalHeader()->setSortIndicator(column,
                                                 order.back() == "up" ? Qt::AscendingOrder : Qt::DescendingOrder);
        }
        model_->sort(horizontalHeader()->sortIndicatorSection(), horizontalHeader()->sortIndicatorOrder());
        if (!viewModel_.decomposition() || viewModel_.components().count() == 0)
            return;
        const Components& components = viewModel_.components();
        const auto widthOf = [&](const QString& text) { return fontMetrics().horizontalAdvance(text) + 18; };
        setColumnWidth(numberColumn, widthOf(countText(std::max(100, components.count()))) + 16);
        setColumnWidth(sizeColumn, widthOf(countText(std::max(100'000, components.histogram.back().size))));
        setColumnWidth(endColumn, widthOf("isolated"));
    }

    ComponentViewModel& viewModel_;
    ComponentModel* model_;
};

} // namespace

QWidget* makeComponentTable(ComponentViewModel& viewModel) {
    return new ComponentTable(viewModel);
}

} // namespace residua
