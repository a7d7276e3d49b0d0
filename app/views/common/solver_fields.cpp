#include "app/views/common/solver_fields.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "engine/base/input_error.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

#include <cmath>

namespace residua {
namespace {

InputError wrongField(const QLineEdit& field, const QString& wanted) {
    return InputError((field.accessibleName() + " must be " + wanted + ", not “" + field.text() + "”.").toStdString());
}

QComboBox* makeChoiceOf(const QString& first) {
    QComboBox* choice = makeChoice({}, {});
    if (!first.isEmpty())
        choice->addItem(first);
    return choice;
}

void addItem(QComboBox& choice, std::string_view title, std::string_view help, bool chosen) {
    choice.addItem(toQt(title));
    choice.setItemData(choice.count() - 1, asTyped(toQt(help)), Qt::ToolTipRole);
    if (chosen)
        choice.setCurrentIndex(choice.count() - 1);
}

} // namespace

std::optional<double> numberIn(const QLineEdit& field) {
    const QString text = field.text().trimmed().replace(',', '.');
    if (text.isEmpty())
        return std::nullopt;
    bool isNumber = false;
    const double number = text.toDouble(&isNumber);
    if (!isNumber || !std::isfinite(number))
        throw wrongField(field, "a number");
    return number;
}

std::optional<std::int64_t> countIn(const QLineEdit& field, double most) {
    if (field.text().trimmed().isEmpty())
        return std::nullopt;
    bool isNumber = false;
    const double number = QLocale(QLocale::English).toDouble(field.text(), &isNumber);
    if (!isNumber || number < 0 || number > most || number != std::floor(number))
        throw wrongField(field, "a whole number up to " + numberText(most));
    return static_cast<std::int64_t>(number);
}

SolverFields::SolverFields(QFormLayout& form, int row, const SolverSpec& initial, std::function<void()> edited,
                           int depth)
    : form_(form), firstRow_(row), rowsBefore_(form.rowCount()), depth_(depth), type_(initial.type()),
      edited_(std::move(edited)), children_(type_.childSlots.size()) {
    for (std::size_t slot = 0; slot < children_.size(); ++slot)
        addSlot(slot, initial.child(type_.childSlots[slot].name));
    if (type_.traits.automatic) // its parameters are those of other methods
        return;
    for (const SolverParameter& parameter : type_.parameters) {
        if (parameter.isNumber())
            addNumber(parameter, initial);
        else if (parameter.kind == SolverParameter::oneOf)
            addChoice(parameter, initial);
        else
            addSwitches(parameter, initial);
    }
}

SolverSpec SolverFields::outline() const {
    SolverSpec spec(type_);
    for (std::size_t slot = 0; slot < children_.size(); ++slot)
        if (children_[slot])
            spec.setChild(type_.childSlots[slot].name, children_[slot]->outline());
    return spec;
}

SolverSpec SolverFields::read() const {
    SolverSpec spec(type_);
    for (const auto& readInto : readers_)
        readInto(spec);
    for (std::size_t slot = 0; slot < children_.size(); ++slot)
        if (children_[slot])
            spec.setChild(type_.childSlots[slot].name, children_[slot]->read());
    return spec;
}

void SolverFields::addSlot(std::size_t slot, const SolverSpec* initial) {
    const SolverSlot& row = type_.childSlots[slot];
    const std::vector<SolverType>& types = row.family().types;
    QComboBox* choice = makeChoiceOf(toQt(row.whenEmpty));
    for (const SolverType& type : types)
        addItem(*choice, type.title, type.help, initial != nullptr && &initial->type() == &type);
    insert(toQt(row.title), choice, toQt(row.help));
    showChild(slot, *choice, initial);
    QObject::connect(choice, &QComboBox::currentIndexChanged, choice, [this, slot, choice, &types](int index) {
        const auto child = index > 0 ? std::optional(SolverSpec(types[index - 1])) : std::nullopt;
        showChild(slot, *choice, child ? &*child : nullptr);
        edited_();
    });
}

void SolverFields::showChild(std::size_t slot, QComboBox& choice, const SolverSpec* child) {
    if (children_[slot])
        children_[slot]->removeRows();
    int row = 0;
    QFormLayout::ItemRole role{};
    form_.getWidgetPosition(&choice, &row, &role);
    children_[slot] =
        child != nullptr ? std::make_unique<SolverFields>(form_, row + 1, *child, edited_, depth_ + 1) : nullptr;
}

void SolverFields::addNumber(const SolverParameter& parameter, const SolverSpec& initial) {
    auto* field = new QLineEdit(initial.isUsual(parameter.name) ? "" : toQt(initial.values(parameter.name).front()));
    field->setPlaceholderText(parameter.usual.empty() ? "automatic" : toQt(parameter.usual));
    insert(toQt(parameter.title), field, toQt(parameter.help) + ": " + toQt(parameter.range()));
    QObject::connect(field, &QLineEdit::textChanged, field, edited_);
    readers_.emplace_back([&parameter, field](SolverSpec& spec) {
        spec.set(parameter.name, parameter.kind == SolverParameter::count ? std::optional<double>(countIn(*field, 1e6))
                                                                          : numberIn(*field));
    });
}

void SolverFields::addChoice(const SolverParameter& parameter, const SolverSpec& initial) {
    QComboBox* choice = makeChoiceOf(parameter.usual.empty() ? "Automatic" : "");
    const int first = choice->count();
    for (const ParameterChoice& each : parameter.choices)
        addItem(*choice, each.title.empty() ? each.name : each.title, each.help,
                initial.chooses(parameter.name, each.name));
    insert(toQt(parameter.title), choice, toQt(parameter.help));
    QObject::connect(choice, &QComboBox::currentIndexChanged, choice, edited_);
    readers_.emplace_back([&parameter, choice, first](SolverSpec& spec) {
        if (const int index = choice->currentIndex() - first; index >= 0)
            spec.set(parameter.name, {std::string(parameter.choices[index].name)});
    });
}

void SolverFields::addSwitches(const SolverParameter& parameter, const SolverSpec& initial) {
    for (const ParameterChoice& each : parameter.choices) {
        auto* box = new QCheckBox(toQt(parameter.title) + ": " + toQt(each.name));
        box->setChecked(initial.chooses(parameter.name, each.name));
        describe(box, box->text(), toQt(each.help));
        insert({}, box, {});
        QObject::connect(box, &QCheckBox::toggled, box, edited_);
        readers_.emplace_back([&parameter, &each, box](SolverSpec& spec) {
            SolverSpec::Values values = spec.values(parameter.name);
            if (box->isChecked())
                values.emplace_back(each.name);
            spec.set(parameter.name, std::move(values));
        });
    }
}

void SolverFields::insert(const QString& caption, QWidget* field, const QString& tip) {
    constexpr int indent = 10;
    const int row = firstRow_ + form_.rowCount() - rowsBefore_;
    if (caption.isEmpty()) {
        form_.insertRow(row, field);
    } else {
        addRow(&form_, caption, field, tip, row);
        form_.labelForField(field)->setContentsMargins(indent * depth_, 0, 0, 0);
    }
    // Rows that come later than their neighbours would be the last that Tab reaches.
    if (const QLayoutItem* above = row > 0 ? form_.itemAt(row - 1, QFormLayout::FieldRole) : nullptr)
        QWidget::setTabOrder(above->widget(), field);
    fields_.push_back(field);
}

void SolverFields::removeRows() {
    for (const auto& child : children_)
        if (child)
            child->removeRows();
    for (QWidget* field : fields_)
        form_.removeRow(field);
}

} // namespace residua
