#include "app/views/components/panels.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/components/text_table.hpp"
#include "engine/components/cuts/cut.hpp"
#include "engine/report/component_text.hpp"

#include <QComboBox>
#include <QScrollBar>

namespace residua {
namespace {

/// The cut's entries, and then the edges that the user has cut or protected. Of a long cut those come first.
class CutList final : public TextTable {
public:
    explicit CutList(ComponentViewModel& viewModel)
        : TextTable("Cut list", "The edges to cut. Click one to see a cycle that it closes"), viewModel_(viewModel) {
        connect(&viewModel, &ComponentViewModel::componentsChanged, this, &CutList::refill);
        connect(&viewModel.editor(), &GraphEditor::editingChanged, this, &CutList::showWeights);
        connect(weights, &QComboBox::activated, this,
                [this] { viewModel_.editor().weigh(weights->currentData().toString().toStdString()); });
        connect(this, &TextTable::choiceChanged, this, [this] {
            if (const auto row = chosenRow()) {
                const EdgeCut::Entry* entry = entryAt(*row);
                const auto shown =
                    entry != nullptr ? std::vector{entry->edge} : groupedEnds(*split_->graph, edgesAt(*row));
                shown.empty() ? viewModel_.select(std::nullopt) : viewModel_.explain(shown.front());
            }
        });
    }

    std::vector<Digraph::Edge> edgesAt(int row) const {
        const Digraph::Edge edge = edgeAt(row);
        return entryAt(row) != nullptr ? edgesBehind(*split_->graph, {&edge, 1}).front() : std::vector{edge};
    }

    QComboBox* weights = makeChoice("Weight", "What the cut makes least", "flat");

private:
    enum OwnColumn { from, to, weight, frees, inTurn, ownColumns };

    /// An entry's is between groups, if there are any; a marked one is the file's.
    Digraph::Edge edgeAt(int row) const {
        const EdgeCut::Entry* entry = entryAt(row);
        return entry != nullptr ? entry->edge : marked_[row - firstMarked_];
    }

    const EdgeCut::Entry* entryAt(int row) const {
        if (row >= firstMarked_ && row < firstMarked_ + std::ssize(marked_))
            return nullptr;
        return &split_->cut->entries[row < firstMarked_ ? row : row - marked_.size()];
    }

    void refill() {
        constexpr int mostAbove = 12;
        const int scrolled = verticalScrollBar()->value();
        fill();
        const auto before = std::exchange(split_, viewModel_.decomposition());
        page_ = -1;
        showWeights();
        if (!split_)
            return;
        marked_ = split_->edits.removed;
        marked_.insert(marked_.end(), split_->edits.kept.begin(), split_->edits.kept.end());
        fileNames_ = split_->graph->ungrouped ? ShortNames(*split_->graph->ungrouped) : viewModel_.names();
        ofMarked_.emplace(ungroupedOf(*split_->graph), marked_);
        const int entries = split_->cut ? static_cast<int>(split_->cut->entries.size()) : 0;
        firstMarked_ = entries <= mostAbove ? entries : 0;
        const std::string weighed = split_->cut ? weightOf(split_->edits) : "";
        const QString count = countText(split_->graph->adjacency.vertices());
        std::vector<Column> columns{
            {"From", "The edge's source"},
            {"To", "The edge's target"},
            {toQt(weighed), "The edge's weight", split_->cut ? toQt(weightText(split_->cut->weight)) + "0" : ""},
            {"Frees", "The vertices that are on no cycle once this edge alone is cut", count},
            {"In turn", "The vertices that are on no cycle once this edge is cut after those above it", count}};
        if (weighed.empty())
            columns.erase(columns.begin() + weight);
        attributes_.clear();
        for (const GraphAttribute& attribute : split_->graph->edgeAttributes)
            if (weighed.empty() || &attribute != findAttribute(split_->graph->edgeAttributes, weighed)) {
                attributes_.push_back(&attribute);
                columns.push_back(columnFor(attribute));
            }
        fill(columns, entries + static_cast<int>(marked_.size()), [=, this](int row, int column, int role) {
            return cellAt(row, weighed.empty() && column >= weight ? column + 1 : column, role);
        });
        if (before && before->edits.differsInMarks(split_->edits)) {
            updateGeometries();
            verticalScrollBar()->setValue(scrolled);
        }
    }

    /// Of a row's edge. A long cut is looked up a page at a time.
    const EdgeValues& valuesAt(int row) {
        constexpr int rowsAPage = 256;
        if (entryAt(row) == nullptr)
            return *ofMarked_;
        if (std::exchange(page_, row / rowsAPage) != row / rowsAPage) {
            std::vector<Digraph::Edge> edges;
            for (int k = page_ * rowsAPage; k < std::min((page_ + 1) * rowsAPage, model()->rowCount()); ++k)
                if (entryAt(k) != nullptr)
                    edges.push_back(edgeAt(k));
            ofPage_.emplace(*split_->graph, edges);
        }
        return *ofPage_;
    }

    QVariant cellAt(int row, int column, int role) {
        const Digraph::Edge edge = edgeAt(row);
        const EdgeCut::Entry* entry = entryAt(row);
        const Graph& graph = entry != nullptr ? *split_->graph : ungroupedOf(*split_->graph);
        if (role == Qt::ForegroundRole)
            return entry != nullptr ? theme().text : theme().muted;
        if (role == Qt::ToolTipRole)
            return toQt(graph.nameOf(edge.source) + " → " + graph.nameOf(edge.target) + "\n" +
                        valuesAt(row).describe(edge))
                .trimmed();
        if (column <= to)
            return toQt(
                (entry != nullptr ? viewModel_.names() : *fileNames_)(column == from ? edge.source : edge.target));
        if (column >= ownColumns) {
            const GraphAttribute* attribute = attributes_[column - ownColumns];
            if (&graph != split_->graph.get())
                attribute = findAttribute(graph.edgeAttributes, attribute->name);
            return attribute != nullptr ? toQt(valuesAt(row).text(edge, *attribute)).simplified() : "";
        }
        if (entry == nullptr)
            return column < inTurn ? "" : split_->edits.markOf({&edge, 1}) == EdgeMark::removed ? "cut" : "kept";
        if (column == weight)
            return toQt(weightText(entry->weight));
        const Index freed = column == frees ? entry->frees : entry->freesInTurn;
        return freed != EdgeCut::uncounted ? countText(freed) : "–";
    }

    void showWeights() {
        constexpr std::size_t sample = 1000;
        weights->clear();
        weights->addItem("Fewest edges", "");
        if (split_ && split_->cut && !viewModel_.workspace().study().problem->input->graph)
            weights->addItem("Least magnitude", toQt(entryWeights));
        else if (split_ && split_->cut)
            for (const GraphAttribute& attribute : split_->graph->edgeAttributes)
                if (isNumeric(attribute, sample) &&
                    attribute.name != weightOf({.groupDepth = split_->edits.groupDepth}))
                    weights->addItem("Least " + toQt(attribute.name).left(24), toQt(attribute.name));
        weights->setCurrentIndex(std::max(0, weights->findData(toQt(viewModel_.editor().request().edits.weight),
                                                               Qt::UserRole, Qt::MatchFixedString)));
        weights->setVisible(weights->count() > 1);
    }

    ComponentViewModel& viewModel_;
    std::shared_ptr<const Decomposition> split_;
    std::vector<Digraph::Edge> marked_;
    std::vector<const GraphAttribute*> attributes_; ///< that have columns: all but the weight
    std::optional<ShortNames> fileNames_;
    std::optional<EdgeValues> ofMarked_, ofPage_;
    int firstMarked_ = 0, page_ = -1;
};

} // namespace

QWidget* makeCutList(ComponentViewModel& viewModel) {
    auto* list = new CutList(viewModel);
    return withEdgeButtons(list, viewModel, [list](int row) { return list->edgesAt(row); }, list->weights);
}

} // namespace residua
