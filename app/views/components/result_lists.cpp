// The lists in the page's lower right: the components, and the cut and the traps where there are any.

#include "app/views/components/panels.hpp"

#include "app/session/page.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/components/text_table.hpp"
#include "engine/components/traps.hpp"

#include <QBoxLayout>
#include <QStackedWidget>
#include <QToolButton>

namespace residua {
namespace {

QWidget* makeTrapList(ComponentViewModel& viewModel) {
    auto* list = new TextTable("Trap list", "Where the system can get stuck. Click one to see a shortest run into it");
    QObject::connect(&viewModel, &ComponentViewModel::componentsChanged, list, [list, &viewModel] {
        const auto split = viewModel.decomposition();
        if (!split || !split->traps)
            return list->fill();
        const QString count = countText(split->graph->adjacency.vertices());
        list->fill(
            {{"Kind", "A deadlock has no edge out; a trap has cycles, but no way out of them"},
             {"Entered at", "Its state that is nearest to the initial one"},
             {"States", "The states in it", count},
             {"Steps", "Of a shortest run from the initial state", count}},
            static_cast<int>(split->traps->all.size()), [split, &viewModel](int row, int column, int role) -> QVariant {
                const Trap& trap = split->traps->all[row];
                if (role == Qt::ForegroundRole)
                    return {};
                if (column < 2)
                    return column == 1 ? toQt(viewModel.names()(trap.entry)) : trap.isDeadlock ? "deadlock" : "trap";
                return countText(column == 2 ? split->components->sizeOf(split->components->of[trap.entry])
                                             : trap.steps);
            });
    });
    QObject::connect(&viewModel, &ComponentViewModel::emphasisChanged, list, [list, &viewModel] {
        const QSignalBlocker quiet(list);
        if (viewModel.emphasis().isRun)
            list->selectRow(static_cast<int>(viewModel.choices().trap));
        else
            list->clearSelection();
    });
    QObject::connect(list, &TextTable::choiceChanged, list, [list, &viewModel] {
        if (const auto row = list->chosenRow())
            viewModel.showRunInto(*row);
    });
    return list;
}

class ResultLists final : public QStackedWidget {
public:
    explicit ResultLists(ComponentViewModel& viewModel) : viewModel_(viewModel) {
        auto* row = new QHBoxLayout(corner);
        row->setContentsMargins({});
        row->setSpacing(2);
        for (QWidget* list : {makeComponentTable(viewModel), makeCutList(viewModel), makeTrapList(viewModel)}) {
            const int index = addWidget(list);
            row->addWidget(tabs_[index]);
            tabs_[index]->hide();
            connect(tabs_[index], &QToolButton::clicked, this, [=, this] { turnTo(index); });
        }
        connect(&viewModel, &ComponentViewModel::componentsChanged, this, &ResultLists::takeComponents);
    }

    QWidget* corner = new QWidget;

private:
    enum List { components, cut, traps };

    void turnTo(int shown) {
        setCurrentIndex(shown);
        for (const List list : {components, cut, traps})
            tabs_[list]->setChecked(list == shown);
    }

    /// A list that has just come comes to the front.
    void takeComponents() {
        const auto& split = viewModel_.decomposition();
        const bool hasCut = split && (split->cut || !split->edits.removed.empty() || !split->edits.kept.empty());
        const bool hasTraps = split && split->traps && !split->traps->all.empty();
        const bool isNewCut = hasCut && (tabs_[cut]->isHidden() || (split->cut && !hadCut_)),
                   areNewTraps = hasTraps && tabs_[traps]->isHidden();
        hadCut_ = split && split->cut;
        tabs_[components]->setVisible(hasCut || hasTraps);
        tabs_[cut]->setVisible(hasCut);
        tabs_[traps]->setVisible(hasTraps);
        const bool stays = !tabs_[currentIndex()]->isHidden();
        turnTo(isNewCut ? cut : areNewTraps ? traps : stays ? currentIndex() : components);
    }

    ComponentViewModel& viewModel_;
    std::array<QToolButton*, 3> tabs_{makeToggle("All", "List the components"),
                                      makeToggle("Cut", "List the edges to cut"),
                                      makeToggle("Traps", "List the deadlocks and traps")};
    bool hadCut_ = false;
};

} // namespace

Panel makeResultLists(ComponentViewModel& viewModel) {
    auto* lists = new ResultLists(viewModel);
    return {"Components", lists, lists->corner};
}

} // namespace residua
