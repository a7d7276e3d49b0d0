#include "app/views/components/panels.hpp"

#include "app/ui/wording.hpp"
#include "app/views/components/text_table.hpp"
#include "engine/components/attributes.hpp"
#include "engine/components/cuts/cut.hpp"

namespace residua {
namespace {

class EdgeList final : public TextTable {
public:
    explicit EdgeList(ComponentViewModel& viewModel)
        : TextTable("Edge list", "The edges of the path, or of the selected vertex. Double-click one to follow it"),
          viewModel_(viewModel) {
        connect(&viewModel, &ComponentViewModel::componentsChanged, this, &EdgeList::refill);
        connect(&viewModel, &ComponentViewModel::emphasisChanged, this, [this] {
            if (viewModel_.emphasis().vertex != shown_.vertex || viewModel_.emphasis().trip != shown_.trip)
                refill();
        });
        connect(this, &QTableView::activated, this, [this](const QModelIndex& index) {
            const Digraph::Edge edge = edges_[index.row()];
            viewModel_.reveal(edge.target != shown_.vertex ? edge.target : edge.source);
        });
    }

    Digraph::Edge edgeAt(int row) const { return edges_[row]; }

private:
    void refill() {
        constexpr std::size_t mostColumns = 2; // of attributes; the tooltip has them all
        fill();
        shown_ = {viewModel_.emphasis().vertex, viewModel_.emphasis().trip, {}};
        split_ = viewModel_.decomposition();
        if (!split_)
            return;
        const Graph& graph = *split_->graph;
        edges_ = edgesAlong(shown_.trip.there);
        std::ranges::copy(edgesAlong(shown_.trip.back), std::back_inserter(edges_));
        const bool isPath = !edges_.empty();
        if (!isPath && shown_.vertex)
            edges_ = edgesAt(graph.adjacency, *shown_.vertex);
        values_.emplace(graph, edges_);
        std::vector<Column> columns{{"", "Whether the edge leaves the vertex or enters it", "from"},
                                    {"Vertex", "Its other end"}};
        if (isPath)
            columns = {{"Step", "Along the path, and then back", countText(std::ssize(edges_))},
                       {"From", "The edge's source"},
                       {"To", "The edge's target"}};
        const int own = static_cast<int>(columns.size());
        for (std::size_t k = 0; k < std::min(mostColumns, graph.edgeAttributes.size()); ++k)
            columns.push_back({toQt(graph.edgeAttributes[k].name), "An attribute of the edges",
                               isNumeric(graph.edgeAttributes[k], 100) ? "000,000" : ""});
        fill(columns, static_cast<int>(edges_.size()),
             [=, this](int row, int column, int role) { return cellAt(row, column, role, own, isPath); });
    }

    QVariant cellAt(int row, int column, int role, int ownColumns, bool isPath) const {
        const Graph& graph = *split_->graph;
        const Digraph::Edge edge = edges_[row];
        if (role == Qt::ForegroundRole)
            return column == 0 ? theme().muted : split_->cut && split_->cut->has(edge) ? theme().bad : theme().text;
        if (role == Qt::ToolTipRole)
            return toQt(graph.nameOf(edge.source) + " → " + graph.nameOf(edge.target) + "\n" + values_->describe(edge))
                .trimmed();
        if (column >= ownColumns)
            return toQt(values_->text(edge, graph.edgeAttributes[column - ownColumns])).simplified();
        const bool leaves = edge.source == shown_.vertex;
        if (column == 0)
            return isPath ? countText(row + 1) : leaves ? "to" : "from";
        return toQt(viewModel_.names()((isPath ? column == 2 : leaves) ? edge.target : edge.source));
    }

    ComponentViewModel& viewModel_;
    std::shared_ptr<const Decomposition> split_;
    Emphasis shown_;
    std::vector<Digraph::Edge> edges_;
    std::optional<EdgeValues> values_;
};

} // namespace

QWidget* makeEdgeList(ComponentViewModel& viewModel) {
    auto* list = new EdgeList(viewModel);
    return withEdgeButtons(list, viewModel, [list](int row) { return list->edgeAt(row); });
}

} // namespace residua
