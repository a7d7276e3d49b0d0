#include "app/views/components/panels.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"

#include <QComboBox>
#include <QFormLayout>

namespace residua {
namespace {

class GraphOptions final : public QWidget {
public:
    explicit GraphOptions(ComponentViewModel& viewModel) : viewModel_(viewModel), form_(makeForm(this)) {
        addRow(form_, "Group", groups_,
               "Join the vertices whose names begin alike, to see the cycles between packages");
        addRow(form_, "Colour", colours_, "What the drawing's colours stand for");
        connect(groups_, &QComboBox::activated, this,
                [this] { viewModel_.editor().group(groups_->currentData().toInt()); });
        connect(colours_, &QComboBox::activated, this,
                [this] { viewModel_.colourBy(colours_->currentData().toString().toStdString()); });
        connect(&viewModel, &ComponentViewModel::componentsChanged, this, &GraphOptions::takeComponents);
        connect(&viewModel.editor(), &GraphEditor::editingChanged, this, &GraphOptions::showChoices);
        connect(&viewModel.workspace(), &Workspace::ticked, this, [this] {
            if (const auto groupings = search_.take(viewModel_.workspace())) {
                for (const auto& [depth, groups, example] : *groupings)
                    groups_->addItem(countText(groups) + " like " + toQt(example), depth);
                showChoices();
            }
        });
        takeComponents();
    }

private:
    void takeComponents() {
        const auto given = viewModel_.decomposition() ? viewModel_.workspace().study().problem->input->graph : nullptr;
        if (std::exchange(given_, given) != given || !given) {
            search_.cancel();
            groups_->clear();
            groups_->addItem("Each vertex alone", 0);
            if (given && !given->names.empty())
                search_.start([given](TaskControl&) { return groupingsOf(*given); });
        }
        colours_->clear();
        colours_->addItem("Component", "");
        if (viewModel_.decomposition()) {
            for (const GraphAttribute& attribute : viewModel_.graph().vertexAttributes)
                colours_->addItem("Vertex’s " + toQt(attribute.name), toQt("vertex " + attribute.name));
            for (const GraphAttribute& attribute : viewModel_.graph().edgeAttributes)
                colours_->addItem("Edge’s " + toQt(attribute.name), toQt("edge " + attribute.name));
        }
        showChoices();
    }

    void showChoices() {
        const int depth = given_ ? viewModel_.editor().request().edits.groupDepth : 0;
        if (groups_->findData(depth) < 0 && !search_.isPending())
            groups_->addItem("By " + countText(depth, "part", "parts"), depth);
        groups_->setCurrentIndex(groups_->findData(depth));
        colours_->setCurrentIndex(std::max(0, colours_->findData(toQt(viewModel_.choices().colour))));
        form_->setRowVisible(groups_, groups_->count() > 1);
        form_->setRowVisible(colours_, colours_->count() > 1);
    }

    ComponentViewModel& viewModel_;
    QFormLayout* form_;
    QComboBox* groups_ = makeChoice("Group", "");
    QComboBox* colours_ = makeChoice("Colour", "");
    std::shared_ptr<const Graph> given_;
    BackgroundTask<std::vector<Grouping>> search_;
};

} // namespace

QWidget* makeGraphOptions(ComponentViewModel& viewModel) {
    return new GraphOptions(viewModel);
}

} // namespace residua
