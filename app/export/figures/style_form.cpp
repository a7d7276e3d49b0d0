#include "app/export/figures/style_form.hpp"

#include "app/export/exports.hpp"
#include "app/export/figures/styled_figure.hpp"
#include "app/render/figure.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/dialogs.hpp"
#include "app/ui/wording.hpp"
#include "engine/base/text.hpp"
#include "engine/study/fields.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QColorDialog>
#include <QComboBox>
#include <QFileDialog>
#include <QFontDatabase>
#include <QFormLayout>
#include <QMenu>
#include <QToolButton>

namespace residua {
namespace {

/// The values that a setting is chosen from; empty if it is typed.
QStringList offeredFor(const StyleKey& key) {
    QStringList values;
    if (key.name == "typeface")
        values = QStringList{"serif", "sans", "mono"} + QFontDatabase::families();
    if (key.name == "quantity")
        for (const FieldInfo& field : allFields())
            values << toQt(field.name);
    std::ranges::transform(key.choices, std::back_inserter(values), toQt);
    return values;
}

QString placeholderFor(const StyleKey& key) {
    using enum StyleKey::Kind;
    return key.name == "caption" ? "None"
           : key.kind == range   ? "Automatic, or FROM:TO"
           : key.kind == ticks   ? "Automatic, or 1, 10, 100"
           : key.kind == text    ? "Automatic, or none"
                                 : "Automatic";
}

void showValue(QWidget* control, const QString& value) {
    auto* box = qobject_cast<QComboBox*>(control);
    if (box == nullptr) {
        static_cast<SettingField*>(control)->follow(value);
        return;
    }
    if (!value.isEmpty() && box->findText(value, Qt::MatchFixedString) < 0) // as a colour by its number
        box->addItem(value);
    box->setCurrentIndex(value.isEmpty() ? 0 : box->findText(value, Qt::MatchFixedString));
}

void listAnew(QComboBox* box, const QStringList& items) {
    const int before = box->currentIndex();
    QStringList listed;
    for (int k = 0; k < box->count(); ++k)
        listed << box->itemText(k);
    if (listed == items)
        return;
    box->clear();
    box->addItems(items);
    box->setCurrentIndex(before >= 0 && before < items.size() ? before : 0);
}

void addCaptioned(QFormLayout* form, const QString& caption, QWidget* control, const QString& tip, int row = -1) {
    addRow(form, caption, control, tip, row);
    form->labelForField(control)->setFixedWidth(StyleForm::captionWidth);
    control->setAccessibleName("Figure " + caption.toLower());
}

} // namespace

FigureOutline::FigureOutline(std::string name, const Figure& figure) : view(std::move(name)), series(figure.series) {
    for (const Pane& pane : figure.panes)
        parts.push_back(
            {pane.view.empty() ? view : pane.view, pane.title, std::holds_alternative<Plot>(pane.content), pane.panel});
}

StyleForm::StyleForm(Workspace& workspace)
    : workspace_(workspace), top_(makeForm()), titled_(new QCheckBox("Title and summary")), panel_(makeChoice({}, {})),
      series_(makeChoice({}, {})), panels_(new PanelList(workspace, std::bind_front(&StyleForm::edit, this))),
      notes_(new NoteList(std::bind_front(&StyleForm::edit, this))) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(6);
    column->addLayout(top_);
    describe(titled_, "Title",
             "Write the input's name and a summary above the figure. In a paper the caption does that.");
    top_->addRow(QString(), titled_);
    addCaptioned(top_, "Style", makeStyleMenu(),
                 "Take many settings at once, or keep these for the other figures of a paper");
    addCaptioned(top_, "Panels", panels_, "The views of the figure, in the order of their letters");
    for (const char* name : {"columns", "letters"})
        addSetting(top_, styleKeyNamed(name));
    addCaptioned(top_, "Edit", panel_, "Which panel the settings below are for");
    for (const char* name : {"run", "iteration", "quantity", "race-by"})
        addSetting(top_, styleKeyNamed(name));
    addGroup("Text", {"title", "summary", "caption", "typeface"});
    addGroup("Axes",
             {"x-label", "x-range", "x-ticks", "x-scale", "y-label", "y-range", "y-ticks", "y-scale", "grid", "frame"});
    curves_ = addGroup("Curves", {"legend", "palette", "rings", "curve.name", "curve.colour", "curve.dash",
                                  "curve.marker", "curve.shown"});
    addCaptioned(curves_, "Curve", series_, "Which curve the settings below are for", 3);
    addGroup("Colours", {"colour-map", "colour-range", "hatching"});
    column->addWidget(makeFold("Notes on the plot", notes_, false));

    connect(titled_, &QCheckBox::clicked, this, [this](bool titled) {
        edit([&](FigureStyle& style) {
            style.eraseIf([&](const StyleAddress& address) {
                return address.key->name == "title" && (address.scope.empty() || address.scope == outline_.view);
            });
            if (!titled)
                style.set("title", "none");
        });
    });
    for (QComboBox* choice : {panel_, series_})
        connect(choice, &QComboBox::activated, this, [this, choice] {
            choice->setFocus(); // a field that keeps it would keep its text
            refresh();
        });
    connect(&workspace, &Workspace::studyRestored, this, &StyleForm::refresh);
}

QWidget* StyleForm::makeStyleMenu() {
    auto* button = new QToolButton;
    button->setText("Choose or save…");
    button->setProperty("role", "option");
    button->setPopupMode(QToolButton::InstantPopup);
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    for (const std::string_view name : styleNames())
        menu->addAction("Take the style " + toQt(name), this, [=, this] { loadStyleNamed(std::string(name)); });
    const QString filter = "Styles (*.style)";
    menu->addAction("Take a style from a file…", this, [=, this] {
        QFileDialog* dialog = makeFileDialog(window(), "Take a style", {filter, "All files (*)"});
        dialog->setFileMode(QFileDialog::ExistingFile);
        connect(dialog, &QFileDialog::fileSelected, this,
                [this](const QString& path) { loadStyleNamed(path.toStdString()); });
        dialog->open();
    });
    menu->addSeparator();
    menu->addAction("Keep this style in a file…", this, [=, this] {
        chooseFileToSave(window(),
                         {"Keep the style", filter, "paper.style", ".style",
                          [](const QString& path) { return path.endsWith(".style"); }},
                         [this](const QString& path) {
                             edit([&](FigureStyle&) { exportStudy(workspace_.study(), subject_, path.toStdString()); });
                         });
    });
    menu->addAction("Clear all settings", this, [this] {
        askQuestion(window(), "Clear the settings of all this study's figures?",
                    "Their titles, notes and panels go too.",
                    {{"Clear", [this] { edit([](FigureStyle& style) { style = {}; }); }}, {"Cancel"}}, false);
    });
    return button;
}

void StyleForm::loadStyleNamed(const std::string& name) {
    const bool isTaken = tryToEdit([&](FigureStyle& style) {
        const FigureStyle loaded = loadStyle(name);
        checkStyle(loaded);
        style.overlay(loaded);
    });
    if (isTaken)
        emit replaced();
}

QFormLayout* StyleForm::addGroup(const QString& title, std::initializer_list<const char*> keys) {
    auto* content = new QWidget;
    QFormLayout* form = makeForm(content);
    for (const char* name : keys)
        addSetting(form, styleKeyNamed(name));
    layout()->addWidget(groups_.emplace_back(makeFold(title, content, false), form).first);
    return form;
}

void StyleForm::addSetting(QFormLayout* form, const StyleKey& key) {
    QWidget* control = nullptr;
    if (const QStringList offered = offeredFor(key); offered.empty()) {
        auto* field = new SettingField;
        field->setPlaceholderText(placeholderFor(key));
        // Words show as they are typed. A range is wrong until it is whole.
        if (key.kind == StyleKey::Kind::text)
            connect(field, &QLineEdit::textEdited, this, [this, &key](const QString& text) { store(key, text); });
        connect(field, &QLineEdit::editingFinished, this, [this, field, &key] {
            if (field->isModified())
                store(key, field->text());
            field->setModified(false);
        });
        control = field;
    } else {
        QComboBox* box = makeChoice({}, {});
        const bool isColour = key.kind == StyleKey::Kind::colour;
        box->addItems(QStringList("Automatic") + offered + QStringList(isColour ? 1 : 0, "Another…"));
        connect(box, &QComboBox::activated, this, [this, box, &key](int index) {
            if (box->currentText() != "Another…")
                return store(key, index == 0 ? "" : box->currentText());
            auto* dialog = new QColorDialog(window());
            dialog->setAttribute(Qt::WA_DeleteOnClose);
            connect(dialog, &QColorDialog::colorSelected, this,
                    [this, &key](const QColor& colour) { store(key, colour.name()); });
            connect(dialog, &QDialog::finished, this, &StyleForm::refresh);
            dialog->open();
        });
        control = box;
    }
    addCaptioned(form, toQt(key.title), control, toQt(key.help) + " (--set " + toQt(key.name) + ")");
    rows_.push_back({&key, form, control});
}

bool StyleForm::tryToEdit(const std::function<void(FigureStyle&)>& change) {
    FigureStyle style = figureStyleOf(workspace_.study().view);
    try {
        change(style);
    } catch (const std::runtime_error& fault) {
        emit failed(toQt(fault.what()));
        return false;
    }
    workspace_.editResults([&](Study& study) { setFigureStyle(study.view, style); });
    refresh();
    return true;
}

void StyleForm::edit(const std::function<void(FigureStyle&)>& change) {
    if (tryToEdit(change))
        emit changed();
}

void StyleForm::store(const StyleKey& key, const QString& value) {
    const StyleAddress target = addressOf(key);
    std::vector<std::string> scopes = scopesOf(&key);
    scopes.insert(scopes.begin(), "");
    edit([&](FigureStyle& style) {
        // Whatever would hide the value goes. A panel's own value hides all others.
        const bool clears = value.trimmed().isEmpty();
        for (auto scope = clears && !target.isOfPanel() ? scopes.begin() : std::ranges::find(scopes, target.scope);
             scope != scopes.end(); ++scope)
            style.erase({*scope, &key, target.item});
        if (!clears)
            style.set(target.text(), value.toStdString());
    });
}

std::optional<std::size_t> StyleForm::chosenPanel(const StyleKey* key) const {
    const int index = panel_->currentIndex() - 1;
    const bool isOfFigure = key != nullptr && isOneOf(key->name, "summary caption typeface columns letters");
    return outline_.view == panelsView && index >= 0 && index < std::ssize(outline_.parts) && !isOfFigure
               ? std::optional<std::size_t>(index)
               : std::nullopt;
}

std::vector<std::string> StyleForm::scopesOf(const StyleKey* key) const {
    const bool isText = key != nullptr && isOneOf(key->name, "title summary caption");
    if (const auto panel = chosenPanel(key)) {
        const std::string letter(1, static_cast<char>('a' + *panel));
        return isText ? std::vector{letter} : std::vector{outline_.parts[*panel].view, outline_.view, letter};
    }
    if (outline_.view == "solve" && key != nullptr && !isText) // its field and its chart are views too
        return {key->name.starts_with("colour-") ? "field" : "convergence", outline_.view};
    return {outline_.view};
}

StyleAddress StyleForm::addressOf(const StyleKey& key) const {
    const std::vector<std::string> scopes = scopesOf(&key);
    return {chosenPanel(&key)                     ? scopes.back()
            : key.reach == StyleKey::Reach::paper ? ""
                                                  : scopes.front(),
            &key, key.name.starts_with("curve.") ? StyleAddress::itemName(series_->currentText().toStdString()) : ""};
}

bool StyleForm::applies(const StyleKey& key) const {
    const auto panel = chosenPanel();
    const std::span parts = panel ? std::span(outline_.parts).subspan(*panel, 1) : std::span(outline_.parts);
    const auto shows = [&](std::string_view views) {
        return std::ranges::any_of(parts, [&](const auto& part) { return isOneOf(part.view, views); });
    };
    const bool hasPlot = std::ranges::any_of(parts, &FigureOutline::Part::isPlot);
    if (isOneOf(key.name, "title summary caption typeface"))
        return true;
    if (isOneOf(key.name, "columns letters"))
        return outline_.view == panelsView;
    if (isOneOf(key.name, "run iteration quantity race-by")) // of a single view, the window chooses these
        return panel && shows(key.name == "race-by" ? "convergence" : "field");
    if (key.name == "rings" || key.name == "hatching")
        return shows(key.name == "rings" ? "convergence race spectrum sweep" : "field");
    if (key.name.starts_with("colour-"))
        return shows("field matrix");
    return hasPlot && (!outline_.series.empty() || (!key.name.starts_with("curve.") && key.name != "legend"));
}

void StyleForm::refresh() {
    if (!workspace_.study().problem || outline_.view.empty())
        return;
    const FigureStyle style = figureStyleOf(workspace_.study().view);
    const bool isLettered = outline_.view == panelsView;
    top_->setRowVisible(panels_, isLettered);
    top_->setRowVisible(panel_, isLettered);
    curves_->setRowVisible(series_, !outline_.series.empty());
    if (isLettered)
        panels_->follow(style, subject_);
    notes_->follow(style, scopesOf(nullptr));
    titled_->setChecked(style.within({outline_.view}).text("title") != "");
    for (const Row& row : rows_) {
        row.form->setRowVisible(row.control, applies(*row.key));
        if (!applies(*row.key))
            continue;
        const StyleAddress address = addressOf(*row.key);
        const auto value = address.isOfPanel() && row.key->name == "title"
                               ? style.value(address.text())
                               : style.within(scopesOf(row.key)).value(StyleAddress{"", row.key, address.item}.text());
        showValue(row.control, toQt(value.value_or("")));
    }
    for (const auto& [group, form] : groups_)
        group->setVisible(
            std::ranges::any_of(rows_, [&](const Row& row) { return row.form == form && applies(*row.key); }));
}

void StyleForm::showView(const std::string& view, Subject subject) {
    subject_ = subject;
    if (std::exchange(outline_.view, view) != view)
        panel_->setCurrentIndex(0);
    refresh();
}

void StyleForm::showFigure(FigureOutline outline) {
    outline_ = std::move(outline);
    QStringList panels("All panels");
    std::vector<std::size_t> makers;
    for (const FigureOutline::Part& part : outline_.parts) {
        panels << QString("(%1) %2").arg(QChar(static_cast<char>('a' + makers.size())), part.title);
        makers.push_back(part.panel);
    }
    panels_->setLetters(std::move(makers));
    listAnew(panel_, panels);
    listAnew(series_, outline_.series);
    refresh();
}

void StyleForm::pointAt(std::size_t pane, QPointF share) {
    const auto firstChart = std::ranges::find(outline_.parts, true, &FigureOutline::Part::isPlot);
    const std::size_t noted =
        chosenPanel().value_or(firstChart != outline_.parts.end() ? firstChart - outline_.parts.begin() : 0);
    if (pane == noted && notes_->isVisible()) {
        notes_->moveNote(share);
    } else if (outline_.view == panelsView) {
        panel_->setCurrentIndex(static_cast<int>(pane) + 1);
        panel_->setFocus();
        refresh();
    }
}

} // namespace residua
