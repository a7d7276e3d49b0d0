#pragma once

#include "app/ui/theme.hpp"

#include <QRectF>

class QPainter;

namespace residua {

/// Writes labels beside their marks, never one over another.
class LabelPlacer {
public:
    LabelPlacer(QPainter& painter, QRectF room, const Theme& theme);

    void keepClear(QPointF centre, double radius);

    struct Label {
        QString text;
        QFont font;
        QColor colour;
        QPointF at;
        double radius;            ///< of its mark
        QPointF way;              ///< the direction to try first
        bool coversMarks = false; ///< if there is no other room
        double widest = 260;      ///< a longer text loses its start, since names differ most at their ends
    };
    /// False if there is no room.
    bool place(const Label& label);

private:
    enum Use : std::uint8_t { unused, byMark, byLabel };

    QRect cellsOf(const QRectF& box) const;
    bool covers(const QRectF& box, Use use) const;
    void take(const QRectF& box, Use use);

    QPainter& painter_;
    QRectF room_;
    const Theme& theme_;
    QSize grid_;
    std::vector<Use> cells_;
};

} // namespace residua
