#pragma once

#include "app/render/charts/legend.hpp"
#include "app/render/charts/plot_frame.hpp"

namespace residua {

/// The words within a plot: the labels of its curves and levels, and a legend. The plot and the frame must outlive it.
class PlotLabels {
public:
    /// Places the curves' labels. Without `labelsKeyed`, those that have a key are left to a legend.
    PlotLabels(const Plot& plot, const PlotFrame& frame, Chart::Medium medium, bool labelsKeyed);

    /// Whether each label of a curve that has a key lies by its end, and nearer to it than to any other such curve.
    bool areClear() const;
    /// The frame's margin for the labels that are not clear or lie at its right edge. 0 if they need more than `most`.
    double marginWanted(double most) const;
    bool isDrawn(const Plot::Curve& curve) const;

    /// Puts a legend in that corner, or with none at a place where it hides nothing. False if there is no such place.
    bool placeLegend(Legend legend, Plot::Naming corner);
    /// Call it last: the levels' labels make way for all else.
    void placeLevels();

    void paint(QPainter& painter, const Theme& theme) const;
    std::vector<QRectF> boxes() const;

private:
    /// A point on something that is drawn.
    struct Ink {
        QPointF at;
        const Plot::Curve* curve; ///< null for a level
    };
    struct Label {
        QString text;
        QFont font;
        QRectF box;
        const Plot::Curve* curve = nullptr; ///< null for a level
        QPointF end = {};
        bool hasSample = false, isClear = true, isInMargin = false;
    };

    void trace(const Plot::Curve& curve);
    std::optional<QPointF> endOf(const Plot::Curve& curve) const;
    QSizeF sizeOf(const Label& label) const;
    std::ptrdiff_t countWordsUnder(const QRectF& box) const;
    bool belongsInMargin(const Label& label) const;
    static Label forMargin(Label label);
    void stackInMargin();
    void place(Label& label) const;
    bool isFree(const QRectF& box, bool ofLevelsToo = true) const;
    QRectF clearestRoom(QRectF room) const;

    const Plot& plot_;
    const PlotFrame& frame_;
    bool onPaper_;
    std::vector<Ink> inked_;
    std::vector<Label> labels_;
    Legend legend_;
    QRectF legendBox_;
};

} // namespace residua
