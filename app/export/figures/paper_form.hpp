#pragma once

#include "engine/report/figure_options.hpp"

#include <QWidget>

class QCheckBox;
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
    /// Tells it the figure's number of panes and their height, from which a preset's size follows.
    void setPanes(std::size_t panes, double paneHeight);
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
    std::size_t panes_ = 1;
    int shownUnit_ = 0;
    QComboBox *preset_, *unit_;
    double paneHeight_ = 0;
    QDoubleSpinBox *width_, *height_, *dpi_, *fontSize_, *pace_;
    QCheckBox* titled_;
};

} // namespace residua
