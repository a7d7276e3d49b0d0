#pragma once

#include "app/lessons/drawing/marks.hpp"

#include <span>

namespace residua {

/// The machine on which some timings were measured, and whether they are a recording.
struct Provenance {
    QString title, hardware;
    bool recorded = false;
};
/// Paints it along the top of `room`, and shrinks `room` by that strip.
void paintProvenance(QPainter& painter, QRectF& room, const Provenance& provenance, const Theme& theme);

/// A horizontal bar chart from zero. Each bar has its name on the left and its value as text on the right.
struct Bars {
    struct Bar {
        QString name;
        double value = 0;
        QString figure;
        int colour = 0; ///< for Theme::series()
        bool faint = false;
    };
    Provenance provenance;
    std::vector<Bar> bars;
    double reference = 0; ///< a dashed line, unless it is 0
    QString referenceName = {};
};
/// Paints the charts one below the other.
void paintBars(QPainter& painter, const QRectF& room, std::span<const Bars> groups, const Theme& theme);

} // namespace residua
