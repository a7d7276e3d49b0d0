#include "app/views/components/panels.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/components/text_table.hpp"
#include "engine/components/cuts/cut.hpp"
#include "engine/report/component_text.hpp"

#include <QComboBox>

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
            if (const auto row = chosenRow())
                viewModel_.explain(edgeAt(*row));
        });
    }

    Digraph::Edge edgeAt(int row) const {
        const EdgeCut::Entry* entry = entryAt(row);
        return entry != nullptr ? entry->edge : marked_[row - firstMarked_];
    }

    QComboBox* weights = makeChoice("Weight", "What the cut makes least", "flat");

private:
    const EdgeCut::Entry* entryAt(int row) const {
        if (row >= firstMarked_ && row < firstMarked_ + std::ssize(marked_))
            return nullptr;
        return &split_->cut->entries[row < firstMarked_ ? row : row - marked_.size()];
    }

    void refill() {
        constexpr int mostAbove = 12;
        fill();
        split_ = viewModel_.decomposition();
        showWeights();
        if (!split_)
            return;
        marked_ = split_->edits.removed;
        marked_.insert(marked_.end(), split_->edits.kept.begin(), split_->edits.kept.end());
        const int entries = split_->cut ? static_cast<int>(split_->cut->entries.size()) : 0;
        firstMarked_ = entries <= mostAbove ? entries : 0;
        const QString weight = toQt(weightOf(split_->edits)), count = countText(split_->graph->adjacency.vertices());
        std::vector<Column> columns{
            {"From", "The edge's source"},
            {"To", "The edge's target"},
            {weight, "The edge's weight", "000,000"},
            {"Frees", "The vertices that are on no cycle once this edge alone is cut", count},
            {"In turn", "The vertices that are on no cycle once this edge is cut after those above it", count}};
        if (weight.isEmpty())
            columns.erase(columns.begin() + 2);
        fill(columns, entries + static_cast<int>(marked_.size()), [=, this](int row, int column, int role) {
            return cellAt(row, weight.isEmpty() && column >= 2 ? column + 1 : column, role);
        });
    }

    QVariant cellAt(int row, int column, int role) const {
        const Graph& graph = *split_->graph;
        const Digraph::Edge edge = edgeAt(row);
        const EdgeCut::Entry* entry = entryAt(row);
        if (role == Qt::ForegroundRole)
            return entry != nullptr ? theme().text : theme().muted;
        if (role == Qt::ToolTipRole)
            return toQt(graph.nameOf(edge.source) + " → " + graph.nameOf(edge.target) + "\n" +
                        EdgeValues(graph, {&edge, 1}).describe(edge))
                .trimmed();
        if (column < 2)
            return toQt(viewModel_.names()(column == 0 ? edge.source : edge.target));
        if (entry == nullptr)
            return column < 4 ? "" : split_->edits.markOf(edge) == EdgeMark::removed ? "cut" : "kept";
        if (column == 2)
            return toQt(weightText(entry->weight));
        const Index freed = column == 3 ? entry->frees : entry->freesInTurn;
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
    int firstMarked_ = 0;
};

} // namespace

QWidget* makeCutList(ComponentViewModel& viewModel) {
    auto* list = new CutList(viewModel);
    return withEdgeButtons(list, viewModel, [list](int row) { return list->edgeAt(row); }, list->weights);
}

} // namespace residua
