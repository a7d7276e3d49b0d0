#include "app/views/components/panels.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>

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
    return text;
}

class VertexSearch final : public QWidget {
public:
    explicit VertexSearch(Exploration& exploration) : exploration_(exploration), status_(makeLabel({}, "muted")) {
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(0, 0, 0, 0);
        column->setSpacing(6);
        column->addWidget(makeLabel("Vertices", "heading"));
        QLineEdit* find = addField("Find a vertex", "Type a name, or a part of one, and press Enter",
                                   [this](Index vertex) { show(vertex); });
        column->addWidget(status_);
        QLineEdit* other = addField("Why is it together with…",
                                    "Name a second vertex, or Shift-click it, to see a shortest cycle through both",
                                    [this](Index vertex) { exploration_.askWhy(vertex); });
        connect(&exploration, &Exploration::componentsChanged, this, [=, this] {
            find->clear();
            other->clear();
            setEnabled(exploration_.decomposition() != nullptr);
        });
        connect(&exploration, &Exploration::emphasisChanged, this, [=, this] {
            const std::optional<Index> vertex = exploration_.vertex();
            say(vertex ? describeVertex(exploration_.graph(), exploration_.components(), *vertex) : "");
            other->setEnabled(vertex.has_value());
        });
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
            if (const auto vertex = findVertex(exploration_.graph(), field->text().trimmed().toStdString()))
                use(*vertex);
            else
                say("No vertex is called “" + field->text() + "”.");
        });
        return field;
    }

    void show(Index vertex) {
        const auto& drawing = exploration_.drawing();
        if (drawing && drawing->nodeOf[vertex] == Drawing::none)
            exploration_.openComponentOf(vertex);
        else
            exploration_.select(vertex);
    }

    void say(const QString& text) {
        status_->setText(text);
        status_->setVisible(!text.isEmpty());
    }

    Exploration& exploration_;
    QLabel* status_;
};

} // namespace

QWidget* makeVertexSearch(Exploration& exploration) {
    return new VertexSearch(exploration);
}

} // namespace residua
