#include "app/export/figures/paper_form.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "engine/base/input_error.hpp"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QSettings>

namespace residua {
namespace {

enum Unit { millimetres, inches, pixels };

/// Qt would take a decimal comma for a separator of thousands, and drop it.
class NumberBox final : public QDoubleSpinBox {
    QValidator::State validate(QString& text, int& position) const override {
        if (decimals() > 0)
            text.replace(',', '.');
        return QDoubleSpinBox::validate(text, position);
    }
};

QString settingFor(PaperForm::Use use) {
    return use == PaperForm::Use::figure ? "export/figure" : "export/animation";
}

} // namespace

PaperForm::PaperForm(QFormLayout& form)
    : QObject(&form), form_(form), firstRow_(form.rowCount()), preset_(makeChoice({}, {})),
      unit_(makeChoice("Unit", "Of the width and the height")), width_(makeNumber(0.1, 99'999, 1, {})),
      height_(makeNumber(0.1, 99'999, 1, {})), dpi_(makeNumber(30, 4800, 0, " dpi")),
      fontSize_(makeNumber(4, 200, 1, " pt")), pace_(makeNumber(0, 50, 1, " a second")) {
    for (const PaperPreset& preset : paperPresets())
        preset_->addItem(toQt(preset.title), toQt(preset.name));
    preset_->addItem("Custom");
    unit_->addItems({"mm", "in", "px"});
    unit_->setFixedWidth(66);
    pace_->setSpecialValueText("Automatic");
    describe(width_, "Width", "Of the whole figure");
    describe(height_, "Height", "Of the whole figure");
    auto* sides = new QWidget;
    auto* row = new QHBoxLayout(sides);
    row->setContentsMargins({});
    row->setSpacing(5);
    row->addWidget(width_, 1);
    row->addWidget(new QLabel("×"));
    row->addWidget(height_, 1);
    row->addWidget(unit_);
    addRow(&form, "Size", preset_, "The room that the figure is to fill");
    form.addRow(QString(), sides);
    addRow(&form, "Resolution", dpi_, "Dots an inch. In SVG and PDF, those of the images within.");
    addRow(&form, "Font size", fontSize_, "Of the labels, when the figure is printed at its size");
    addRow(&form, "Frames", pace_, "How many are shown each second; 0 suits the pace to their number");

    connect(preset_, &QComboBox::activated, this, &PaperForm::takePreset);
    connect(unit_, &QComboBox::activated, this, &PaperForm::changeUnit);
    for (QDoubleSpinBox* side : {width_, height_})
        connect(side, &QDoubleSpinBox::valueChanged, this, [this] { preset_->setCurrentIndex(preset_->count() - 1); });
    for (QDoubleSpinBox* number : {width_, height_, dpi_, fontSize_, pace_})
        connect(number, &QDoubleSpinBox::valueChanged, this, &PaperForm::changed);
    connect(dpi_, &QDoubleSpinBox::valueChanged, this, &PaperForm::showPresetSize);
}

QDoubleSpinBox* PaperForm::makeNumber(double least, double most, int decimals, const QString& suffix) {
    auto* number = new NumberBox;
    number->setLocale(QLocale::c());
    number->setDecimals(decimals);
    number->setRange(least, most);
    number->setSuffix(suffix);
    number->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed); // or its largest value would set its width
    return number;
}

void PaperForm::setUse(Use use) {
    for (int row = firstRow_; row < form_.rowCount(); ++row)
        form_.setRowVisible(row, use != Use::none);
    form_.setRowVisible(pace_, use == Use::animation);
    if (use == use_)
        return;
    remember();
    use_ = use;
    if (use == Use::none)
        return;
    const QVariantMap kept = QSettings().value(settingFor(use)).toMap();
    shownUnit_ = std::clamp<int>(kept.value("unit").toInt(), millimetres, pixels);
    unit_->setCurrentIndex(shownUnit_);
    changeUnit();
    width_->setValue(kept.value("width").toDouble());
    height_->setValue(kept.value("height").toDouble());
    const int preset = preset_->findText(kept.value("preset").toString());
    preset_->setCurrentIndex(preset >= 0 ? preset : preset_->findData(use == Use::figure ? "two-columns" : "slide"));
    takePreset();
    dpi_->setValue(kept.value("dpi", dpi_->value()).toDouble());
    fontSize_->setValue(kept.value("fontSize", fontSize_->value()).toDouble());
    pace_->setValue(kept.value("pace").toDouble());
}

void PaperForm::remember() const {
    if (use_ != Use::none)
        QSettings().setValue(settingFor(use_), QVariantMap{{"preset", preset_->currentText()},
                                                           {"unit", shownUnit_},
                                                           {"width", width_->value()},
                                                           {"height", height_->value()},
                                                           {"dpi", dpi_->value()},
                                                           {"fontSize", fontSize_->value()},
                                                           {"pace", pace_->value()}});
}

FigureOptions PaperForm::options() const {
    if (use_ == Use::none)
        return {};
    const QString custom = QString("%1x%2%3").arg(width_->value()).arg(height_->value()).arg(unit_->currentText());
    return {.size = (preset_->currentData().isValid() ? preset_->currentData().toString() : custom).toStdString(),
            .dpi = dpi_->value(),
            .fontSize = fontSize_->value(),
            .framesPerSecond =
                use_ == Use::animation && pace_->value() > 0 ? std::optional(pace_->value()) : std::nullopt};
}

void PaperForm::setNeeds(const PaperNeeds& needs) {
    needs_ = needs;
    showPresetSize();
}

void PaperForm::take(const FigureOptions& wanted) {
    Paper paper;
    try {
        paper = paperFor(wanted);
    } catch (const InputError&) {
        return;
    }
    if (!wanted.size.empty() || wanted.dpi)
        dpi_->setValue(paper.dpi);
    if (!wanted.size.empty() || wanted.fontSize)
        fontSize_->setValue(paper.fontSize);
    if (wanted.size.empty())
        return;
    if (const int preset = preset_->findData(toQt(wanted.size)); preset >= 0) {
        preset_->setCurrentIndex(preset);
        showPresetSize();
        return;
    }
    preset_->setCurrentIndex(preset_->count() - 1);
    unit_->setCurrentIndex(wanted.size.ends_with("px") ? pixels : wanted.size.ends_with("in") ? inches : millimetres);
    changeUnit();
    width_->setValue(paper.inches.width() * unitsAnInch(shownUnit_));
    height_->setValue(paper.inches.height() * unitsAnInch(shownUnit_));
}

void PaperForm::takePreset() {
    if (preset_->currentData().isValid()) {
        const PaperPreset& preset = paperPresets()[preset_->currentIndex()];
        dpi_->setValue(preset.dpi);
        fontSize_->setValue(preset.fontSize);
    }
    showPresetSize();
    emit changed();
}

void PaperForm::showPresetSize() {
    if (!preset_->currentData().isValid())
        return;
    const QSizeF size =
        paperFor({.size = preset_->currentData().toString().toStdString()}, needs_).inches * unitsAnInch(shownUnit_);
    const QSignalBlocker quietWidth(width_), quietHeight(height_);
    width_->setValue(size.width());
    height_->setValue(size.height());
}

double PaperForm::unitsAnInch(int unit) const {
    return unit == millimetres ? millimetresAnInch : unit == inches ? 1 : dpi_->value();
}

/// The size stays, and is shown in the other unit.
void PaperForm::changeUnit() {
    const double factor = unitsAnInch(unit_->currentIndex()) / unitsAnInch(shownUnit_);
    shownUnit_ = unit_->currentIndex();
    for (QDoubleSpinBox* side : {width_, height_}) {
        const QSignalBlocker quiet(side);
        const double value = side->value() * factor;
        side->setDecimals(shownUnit_ == millimetres ? 1 : shownUnit_ == inches ? 2 : 0);
        side->setValue(value);
    }
    showPresetSize();
    emit changed();
}

} // namespace residua
