#pragma once

#include "app/render/paper.hpp"

#include <QWidget>

class QComboBox;
class QDoubleSpinBox;
class QFormLayout;

namespace residua {

/// The export dialog's choices of size, resolution and type. It remembers them, for figures and animations apart.
class PaperForm : public QObject {
    Q_OBJECT

public:
    /// Adds its rows to the form.
    explicit PaperForm(QFormLayout& form);

    enum class Use { none, figure, animation };
    /// Shows the rows that apply.
    void setUse(Use use);
    /// The chosen options, with FigureOptions::view left empty.
    FigureOptions options() const;
    /// Tells it what the figure needs, from which a preset's size follows.
    void setNeeds(const PaperNeeds& needs);
    /// Shows those of a size, a resolution and a font size that are set and can be read.
    void take(const FigureOptions& wanted);
    void remember() const;

signals:
    void changed();

private:
    static QDoubleSpinBox* makeNumber(double least, double most, int decimals, const QString& suffix);
    void takePreset();
    void showPresetSize();
    void changeUnit();
    double unitsAnInch(int unit) const;

    QFormLayout& form_;
    int firstRow_;
    Use use_ = Use::none;
    PaperNeeds needs_;
    int shownUnit_ = 0;
    QComboBox *preset_, *unit_;
    QDoubleSpinBox *width_, *height_, *dpi_, *fontSize_, *pace_;
};

} // namespace residua
