#pragma once

#include "app/render/charts/chart.hpp"

#include <functional>

namespace residua {

/// A curve's label with its remark, such as "Jacobi (diverged)".
QString labelTextOf(const Plot::Curve& curve);
/// The curve whose look stands beside a label: marks that follow a line may carry its label.
const Plot::Curve& sampledCurve(const Plot::Curve& labelled, const Plot& plot);

/// Samples of curves with their names, in columns.
class Legend {
public:
    /// Which of the curves that have a key it names.
    enum class Content {
        undrawn,  ///< those that have no label on the plot
        failures, ///< those with a remark that is not common
        names,    ///< all, with common remarks only
        all
    };

    /// Leaves out the entries that it has already.
    void add(const Plot& plot, Content content, const std::function<bool(const Plot::Curve&)>& isDrawn);
    /// Explains its rings, and each kind of curve that accompanies a series.
    void addCompanions(const Plot& plot);

    bool isEmpty() const { return entries_.empty(); }
    /// Takes as many columns as fit, up to `mostColumns`, and returns its size.
    QSizeF layOut(double width, std::size_t mostColumns = SIZE_MAX);
    void paint(QPainter& painter, QPointF corner, const Theme& theme) const;

    static constexpr double rowHeight = 15;

private:
    struct Entry {
        QString name, remark;
        std::optional<Plot::Curve> sample; ///< with no points
        QString text() const;
    };
    void add(Entry entry);

    std::vector<Entry> entries_;
    std::vector<double> widths_; ///< of the columns
    std::size_t rows_ = 0;
};

} // namespace residua
