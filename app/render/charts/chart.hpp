#pragma once

#include "app/render/charts/notes.hpp"
#include "app/ui/theme.hpp"

#include <QImage>
#include <QPointF>
#include <QWidget>

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace residua {

/// The data and the axes of a chart. Points that are not finite, or not positive on a logarithmic axis, are left out.
struct Plot {
    struct Axis {
        QString title;
        bool logarithmic = false;
        bool counts = false;            ///< its ticks are whole numbers
        std::optional<double> from, to; ///< unset: round numbers that take in the data
        QStringList names = {};         ///< on the y axis, those of rows 0, 1, ... from the top, in place of ticks
        std::optional<std::vector<double>> ticks = {}; ///< unset: round numbers
    };
    /// How a curve is drawn. Bands are horizontal bars, `width` high, each between a pair of points.
    enum class Style { line, marks, crosses, bars, bands };
    /// Those from the square on are shapes.
    enum class Marker {
        automatic,
        none,
        square,
        triangle,
        diamond,
        downTriangle,
        star,
        cross,
        plus,
        circle,
        openSquare,
        openTriangle,
        openDiamond,
        openDownTriangle
    };
    /// Where the curves that have a key are named. On paper `automatic` is at their ends if each label is then clearly
    /// its curve's, and otherwise in a legend. With `shared` the figure has the legend.
    enum class Naming { automatic, ends, below, topLeft, topRight, bottomLeft, bottomRight, none, shared };
    struct Curve {
        std::vector<QPointF> points;
        QString label;  ///< written where the curve ends
        int colour = 0; ///< for Theme::series()
        Qt::PenStyle dash = Qt::SolidLine;
        Style style = Style::line;
        double width = 1.8;
        bool faint = false;
        QString key = {};            ///< the name of the run or the method, which the curves that accompany it share
        QString remark = {};         ///< follows the label, such as "diverged"
        bool isRemarkCommon = false; ///< to all of a study's problems, so that a shared legend can make it
        /// Of a curve that accompanies a series, such as "estimated error". On paper it has small markers, and a legend
        /// names all of its kind at once.
        QString kind = {};
        Marker marker = Marker::automatic;
        bool marksEveryPoint = false;
        std::optional<QColor> ink = {}; ///< in place of the colour
    };
    /// A horizontal dashed line.
    struct Level {
        double y = 0;
        QString label;
    };

    Axis x, y;
    std::vector<Curve> curves;
    std::vector<Level> levels;
    std::optional<double> cursor;    ///< a vertical line
    std::optional<double> reference; ///< a vertical dashed line
    QString rings = {};              ///< what its marks stand for, if a legend is to say so
    /// A curve that blows up, or drops to nothing, ends where it leaves the y range, which must be set and logarithmic.
    bool cutsCurves = false;
    Naming naming = Naming::automatic;
    bool hasGrid = true, framed = false;
    std::vector<Note> notes = {}; ///< labels and the legend make way for them
};

/// The points (k, values[k]), reduced to about a thousand that keep the ends and each stretch's extremes. A NaN is
/// a gap.
std::vector<QPointF> thinned(std::span<const double> values, bool logarithmicX);

/// Paints a Plot with or without a widget; the only class that uses Qt Charts. Use it on the GUI thread.
class Chart {
public:
    /// On paper, curves that only their colours would tell apart get markers, and a legend explains what labels cannot.
    enum class Medium { screen, paper };

    explicit Chart(Medium medium = Medium::screen);
    ~Chart();

    void paint(QPainter& painter, QSizeF size, const Plot& given, const Theme& colours);

    /// These refer to the last call of paint().
    void paintCursor(QPainter& painter, double x, const Theme& theme) const;
    QRectF plotArea() const;
    std::span<const QRectF> labelBoxes() const;
    /// Whether a legend named the curves, in place of labels at their ends.
    bool usedLegend() const;
    double pixelOf(double x) const;
    double valueAt(double pixel) const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

/// Draws a plot for paper, from any thread while the application's handles events.
void paintPlot(QPainter& painter, QSizeF size, const Plot& plot, const Theme& theme);

/// The widget that shows a Plot.
class ChartView : public QWidget {
    Q_OBJECT

public:
    ChartView();
    void setPlot(Plot plot);
    /// Shows a vertical line at x, or none.
    void setMarker(std::optional<double> x);

signals:
    /// The user clicks or drags at this x.
    void pointedAt(double x);

private:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

    Chart chart_;
    Plot plot_;
    QImage picture_; ///< null when stale
    std::optional<double> marker_;
};

} // namespace residua
