#include "app/views/components/panels.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "engine/components/attributes.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace residua {
namespace {

QString describeVertex(const Graph& graph, const Components& components, Index vertex) {
    const Index c = components.of[vertex];
    QString text = toQt(graph.nameOf(vertex));
    text += components.sizeOf(c) == 1
                ? " is component " + countText(c) + " by itself."
                : " is one of " + countText(components.sizeOf(c)) + " vertices in component " + countText(c) + ".";
    if (components.isSource(c) && components.count() > 1)
        text += " Nothing leads into it.";
    if (components.isSink(c) && components.count() > 1)
        text += " Nothing leads out of it.";
    constexpr int mostLetters = 400;
    const QString attributes = toQt(describeVertexAttributes(graph, vertex));
    return text + (attributes.isEmpty() ? "" : "\n") +
           (attributes.size() > mostLetters ? attributes.left(mostLetters) + "…" : attributes);
}

class VertexSearch final : public QWidget {
public:
    explicit VertexSearch(ComponentViewModel& viewModel) : viewModel_(viewModel), status_(makeLabel({}, "muted")) {
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(0, 0, 0, 0);
        column->setSpacing(6);
        column->addWidget(makeLabel("Vertices", "heading"));
        column->addWidget(makeGraphOptions(viewModel));
        QLineEdit* find = addField("Find a vertex", "Type a name, or a part of one, and press Enter",
                                   [this](Index vertex) { viewModel_.reveal(vertex); });
        column->addWidget(status_);
        QLineEdit* other = addField("Why is it together with…",
                                    "Name a second vertex, or Shift-click it, to see a shortest cycle through both",
                                    [this](Index vertex) { viewModel_.askWhy(vertex); });
        connect(&viewModel, &ComponentViewModel::componentsChanged, this, [=, this] {
            find->clear();
            other->clear();
            setEnabled(viewModel_.decomposition() != nullptr);
        });
        connect(&viewModel, &ComponentViewModel::emphasisChanged, this, [=, this] {
            const std::optional<Index> vertex = viewModel_.vertex();
            say(vertex ? describeVertex(viewModel_.graph(), viewModel_.components(), *vertex) : "");
            other->setEnabled(vertex.has_value());
        });
        column->addWidget(makeInitialButton(), 0, Qt::AlignLeft);
        column->addStretch();
        setEnabled(false);
        say({});
    }

private:
    QLineEdit* addField(const QString& name, const QString& tip, const std::function<void(Index)>& use) {
        auto* field = new QLineEdit;
        field->setPlaceholderText(name);
        describe(field, name, tip);
        layout()->addWidget(field);
        connect(field, &QLineEdit::returnPressed, this, [=, this] {
            if (const auto vertex = findVertex(viewModel_.graph(), field->text().trimmed().toStdString()))
                use(*vertex);
            else
                say("No vertex is called “" + field->text() + "”.");
        });
        return field;
    }

    QToolButton* makeInitialButton() {
        QToolButton* button =
            makeToggle("Initial state", "Find the runs from the selected vertex into deadlocks and traps");
        button->setProperty("role", "option");
        button->hide();
        connect(button, &QToolButton::clicked, this, [this](bool on) {
            viewModel_.editor().setInitial(on ? viewModel_.vertex() : std::nullopt);
            viewModel_.select(std::nullopt);
        });
        connect(&viewModel_, &ComponentViewModel::emphasisChanged, this, [=, this] {
            const std::optional<Index> vertex = viewModel_.vertex();
            button->setVisible(vertex && viewModel_.workspace().study().problem->input->graph &&
                               viewModel_.graph().directed);
            button->setChecked(vertex && vertex == viewModel_.graph().initial);
            button->setEnabled(!button->isChecked() || viewModel_.decomposition()->edits.initial);
        });
        return button;
    }

    void say(const QString& text) {
        status_->setText(text);
        status_->setVisible(!text.isEmpty());
    }

    ComponentViewModel& viewModel_;
    QLabel* status_;
};

} // namespace

QWidget* makeVertexSearch(ComponentViewModel& viewModel) {
    return new VertexSearch(viewModel);
}

} // namespace residua
