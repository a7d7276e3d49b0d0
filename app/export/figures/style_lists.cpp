#include "app/export/figures/style_lists.hpp"

#include "app/export/figures/styled_figure.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/analysis/tab_parts.hpp"
#include "engine/study/systems.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QToolButton>

#include <fmt/ranges.h>

namespace residua {
namespace {

/// Lays a list out as its rows over a button, and returns the layout of the rows.
QVBoxLayout* layOutList(QWidget* list, QPushButton* adder) {
    auto* column = new QVBoxLayout(list);
    column->setContentsMargins({});
    column->setSpacing(5);
    auto* rows = new QVBoxLayout;
    column->addLayout(rows);
    column->addWidget(adder, 0, Qt::AlignLeft);
    return rows;
}

QHBoxLayout* addListRow(QVBoxLayout* rows) {
    auto* widget = new QWidget;
    auto* row = new QHBoxLayout(widget);
    row->setContentsMargins({});
    row->setSpacing(5);
    rows->addWidget(widget);
    return row;
}

std::string panelsText(const std::vector<PanelChoice>& panels) {
    std::vector<std::string> items;
    items.reserve(panels.size());
    for (const PanelChoice& panel : panels)
        items.push_back(panel.view + (panel.ofEachSystem ? "@all"
                                      : panel.system > 0 ? fmt::format("@{}", panel.system)
                                                         : ""));
    return fmt::to_string(fmt::join(items, ","));
}

} // namespace

PanelList::PanelList(const Workspace& workspace, StyleEditor editor)
    : workspace_(workspace), editor_(std::move(editor)) {
    QPushButton* adder = makeButton("Add a panel", "Add another view to the figure");
    rows_ = layOutList(this, adder);
    connect(adder, &QPushButton::clicked, this, [this] {
        if (!panels_.empty())
            change([](std::vector<PanelChoice>& panels) { panels.push_back(panels.back()); });
    });
}

void PanelList::follow(const FigureStyle& style, Subject subject) {
    const Study& study = workspace_.study();
    const std::vector<PanelChoice> panels = style.panels().empty() ? usualPanels(study, subject) : style.panels();
    QStringList offered, systems;
    for (const ViewInfo& view : views())
        if (view.appliesTo(study) || std::ranges::count(panels, view.name, &PanelChoice::view) > 0)
            offered << toQt(view.name);
    for (const StudySystem* system : systemsOf(study))
        systems << toQt(systemTitle(*system, systems.size()));
    if (panelsText(panels) == panelsText(panels_) && offered == views_ && systems == systems_)
        return;
    std::tie(panels_, views_, systems_, subject_) = std::tie(panels, offered, systems, subject);
    clearLayout(rows_);
    for (std::size_t index = 0; index < panels_.size(); ++index)
        addRow(index);
}

void PanelList::addRow(std::size_t index) {
    const PanelChoice& panel = panels_[index];
    QHBoxLayout* row = addListRow(rows_);
    QComboBox* view = makeChoice("Panel's view", "What this panel shows");
    for (const QString& name : views_)
        view->addItem(toQt(viewNamed(name.toStdString(), subject_).title), name);
    view->setCurrentIndex(view->findData(toQt(panel.view)));
    row->addWidget(view, 3);
    connect(view, &QComboBox::activated, this, [=, this] {
        change([&](auto& panels) { panels.at(index).view = view->currentData().toString().toStdString(); });
    });
    if (systems_.size() > 1 && view->currentIndex() >= 0 && !viewNamed(panel.view, subject_).comparesSystems) {
        QComboBox* system = makeChoice("Panel's problem", "Which problem this panel shows");
        system->addItems(QStringList("The selected") + systems_ + QStringList("Each in turn"));
        system->setCurrentIndex(panel.ofEachSystem ? system->count() - 1 : static_cast<int>(panel.system));
        row->addWidget(system, 3);
        connect(system, &QComboBox::activated, this, [=, this](int chosen) {
            const bool ofEach = chosen == system->count() - 1;
            change([&](auto& panels) { panels.at(index) = {panels[index].view, ofEach ? 0U : chosen, ofEach}; });
        });
    }
    QToolButton* remove = makeIconButton("close", "Remove the panel", "Take this panel out of the figure");
    remove->setEnabled(panels_.size() > 1);
    row->addWidget(remove);
    connect(remove, &QToolButton::clicked, this, [=, this] { removePanel(index); });
}

/// Its own settings go with it, and those of later panels take their new letters.
void PanelList::removePanel(std::size_t index) {
    std::vector<PanelChoice> panels = panels_;
    panels.erase(panels.begin() + static_cast<std::ptrdiff_t>(index));
    const auto first = std::ranges::lower_bound(makers_, index) - makers_.begin();
    const auto count = std::erase(makers_, index);
    for (std::size_t& maker : makers_)
        maker -= maker > index ? 1 : 0;
    editor_([&](FigureStyle& style) {
        FigureStyle moved;
        for (const auto& [key, value] : style.values()) {
            StyleAddress address = StyleAddress::parse(key);
            if (address.isOfPanel() && address.scope[0] - 'a' >= first) {
                address.scope[0] = static_cast<char>(address.scope[0] - count);
                if (address.scope[0] - 'a' < first)
                    continue;
            }
            moved.set(address.text(), value);
        }
        moved.set(panelsView, panelsText(panels));
        style = std::move(moved);
    });
}

void PanelList::change(const std::function<void(std::vector<PanelChoice>&)>& edit) {
    std::vector<PanelChoice> panels = panels_;
    edit(panels);
    editor_([&](FigureStyle& style) { style.set(panelsView, panelsText(panels)); });
}

NoteList::NoteList(StyleEditor editor) : editor_(std::move(editor)) {
    QPushButton* adder =
        makeButton("Add a note", "Write words on the figure. A click on the preview moves them there.");
    layout_ = layOutList(this, adder);
    connect(adder, &QPushButton::clicked, this, &NoteList::addNote);
}

void NoteList::follow(const FigureStyle& style, const std::vector<std::string>& scopes) {
    scope_ = scopes.back();
    std::vector<std::string> keys;
    for (const auto& [key, value] : style.values())
        if (const StyleAddress address = StyleAddress::parse(key);
            address.key->kind == StyleKey::Kind::note && style.value(key) &&
            (address.scope.empty() || std::ranges::count(scopes, address.scope) > 0))
            keys.push_back(key);
    if (!std::ranges::equal(keys, rows_, {}, {}, &Row::key)) {
        rows_.clear();
        clearLayout(layout_);
        for (const std::string& key : keys)
            addRow(key);
    }
    for (const Row& row : rows_) {
        const QString note = toQt(*style.value(row.key));
        row.place->follow(note.section(':', 0, 0));
        row.words->follow(note.section(':', 1).trimmed());
    }
}

void NoteList::addNote() {
    editor_([this](FigureStyle& style) {
        // A number that another scope has would hide that scope's note.
        const auto isTaken = [&](const std::string& item) {
            return std::ranges::any_of(style.values(),
                                       [&](const auto& each) { return each.first.ends_with("note." + item); });
        };
        int number = 1;
        while (isTaken(std::to_string(number)))
            ++number;
        current_ = fmt::format("{}.note.{}", scope_, number);
        style.set(current_, "60%, 70%: A note");
    });
}

void NoteList::addRow(const std::string& key) {
    const Row row = rows_.emplace_back(key, new SettingField, new SettingField);
    describe(row.words, "Note", "The words of this note");
    describe(row.place, "Note's place",
             "X, Y on the axes or in per cent, and for an arrow -> X, Y. Or click on the preview.");
    QToolButton* remove = makeIconButton("close", "Remove the note", "Take this note off the figure");
    QHBoxLayout* line = addListRow(layout_);
    line->addWidget(row.words, 4);
    line->addWidget(row.place, 3);
    line->addWidget(remove);
    const auto isListed = [this, row] { return std::ranges::count(rows_, row.words, &Row::words) > 0; };
    for (SettingField* field : {row.words, row.place})
        connect(field, &QLineEdit::editingFinished, this, [=, this] {
            if (isListed() && field->isModified()) // a row that goes away loses the focus
                store(row);
        });
    connect(remove, &QToolButton::clicked, this,
            [this, key] { editor_([&](FigureStyle& style) { style.erase(StyleAddress::parse(key)); }); });
}

void NoteList::store(const Row& row) {
    current_ = row.key;
    const QString note = row.place->text() + ": " + row.words->text();
    row.place->setModified(false);
    row.words->setModified(false);
    editor_([&](FigureStyle& style) { style.set(current_, note.toStdString()); });
}

void NoteList::moveNote(QPointF share) {
    if (rows_.empty())
        return;
    const auto edited = std::ranges::find(rows_, current_, &Row::key);
    const Row row = edited != rows_.end() ? *edited : rows_.back();
    row.place->setText(QString("%1%, %2%").arg(qRound(100 * share.x())).arg(qRound(100 * share.y())));
    store(row);
}

} // namespace residua
