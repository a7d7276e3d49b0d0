#include "app/views/components/panels.hpp"

#include "app/ui/wording.hpp"
#include "app/views/components/text_table.hpp"
#include "engine/components/attributes.hpp"
#include "engine/components/cuts/cut.hpp"

namespace residua {
namespace {

/// In a grouped graph, it lists the file's edges behind each one.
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
            const Digraph::Edge edge = steps_[rows_[index.row()].step];
            viewModel_.reveal(edge.target != shown_.vertex ? edge.target : edge.source);
        });
    }

    Digraph::Edge edgeAt(int row) const { return rows_[row].edge; }

private:
    struct EdgeRow {
        Digraph::Edge edge; ///< the file's
        std::size_t step;   ///< its place in steps_
    };

    bool isPath() const { return shown_.trip.there.size() > 1 || shown_.trip.back.size() > 1; }
    bool hasBothEnds() const { return isPath() || split_->graph->ungrouped; }

    void refill() {
        fill();
        const Emphasis& now = viewModel_.emphasis();
        shown_ = {now.vertex, now.trip, {}, now.isRun};
        split_ = viewModel_.decomposition();
        if (!split_)
            return;
        const Graph &graph = *split_->graph, &file = ungroupedOf(graph);
        steps_ = edgesAlong(shown_.trip.there);
        std::ranges::copy(edgesAlong(shown_.trip.back), std::back_inserter(steps_));
        if (!isPath() && shown_.vertex)
            steps_ = edgesAt(graph.adjacency, *shown_.vertex);
        rows_.clear();
        const auto behind = edgesBehind(graph, steps_);
        for (std::size_t step = 0; step < behind.size(); ++step)
            for (const Digraph::Edge edge : behind[step])
                rows_.push_back({edge, step});
        std::vector<Digraph::Edge> edges(rows_.size());
        std::ranges::transform(rows_, edges.begin(), &EdgeRow::edge);
        values_.emplace(file, edges);
        names_ = graph.ungrouped ? ShortNames(file) : viewModel_.names();
        std::vector<Column> columns{isPath()
                                        ? Column{"Step", "Along the path, and then back", countText(std::ssize(steps_))}
                                        : Column{"", "Whether the edge leaves the vertex or enters it", "from"}};
        if (hasBothEnds())
            columns.insert(columns.end(), {{"From", "The edge's source"}, {"To", "The edge's target"}});
        else
            columns.push_back({"Vertex", "Its other end"});
        std::ranges::transform(file.edgeAttributes, std::back_inserter(columns), columnFor);
        fill(columns, static_cast<int>(rows_.size()),
             [this](int row, int column, int role) { return cellAt(rows_[row], column, role); });
    }

    QVariant cellAt(const EdgeRow& row, int column, int role) const {
        const Graph& file = ungroupedOf(*split_->graph);
        const Digraph::Edge edge = row.edge, step = steps_[row.step];
        if (role == Qt::ForegroundRole)
            return column == 0 ? theme().muted : split_->cut && split_->cut->has(step) ? theme().bad : theme().text;
        if (role == Qt::ToolTipRole)
            return toQt(file.nameOf(edge.source) + " → " + file.nameOf(edge.target) + "\n" + values_->describe(edge))
                .trimmed();
        if (const int own = hasBothEnds() ? 3 : 2; column >= own) {
            const GraphAttribute& attribute = file.edgeAttributes[column - own];
            return toQt(shown_.isRun ? values_->first(edge, attribute) : values_->text(edge, attribute)).simplified();
        }
        const bool leaves = step.source == shown_.vertex;
        if (column == 0 && isPath())
            return countText(static_cast<std::int64_t>(row.step) + 1);
        if (column == 0)
            return hasBothEnds() ? (leaves ? "out" : "in") : (leaves ? "to" : "from");
        return toQt((*names_)((hasBothEnds() ? column == 2 : leaves) ? edge.target : edge.source));
    }

    ComponentViewModel& viewModel_;
    std::shared_ptr<const Decomposition> split_;
    Emphasis shown_;
    std::vector<Digraph::Edge> steps_; ///< the edges as they are drawn
    std::vector<EdgeRow> rows_;
    std::optional<ShortNames> names_;
    std::optional<EdgeValues> values_;
};

} // namespace

QWidget* makeEdgeList(ComponentViewModel& viewModel) {
    auto* list = new EdgeList(viewModel);
    return withEdgeButtons(list, viewModel, [list](int row) { return std::vector{list->edgeAt(row)}; });
}

} // namespace residua
