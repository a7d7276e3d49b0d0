#include "app/lessons/easel.hpp"

#include "app/render/figure_renderer.hpp"

#include <QCoreApplication>
#include <QPainter>

namespace residua {

Easel::~Easel() {
    cancel();
    while (!waitUntilIdle(std::chrono::milliseconds(10)))
        QCoreApplication::sendPostedEvents(qApp, QEvent::MetaCall);
}

std::vector<QRectF> paintFigure(QPainter& painter, const Figure& figure, QSizeF units, const Theme& theme,
                                TaskControl& control) {
    Paper paper{.fontSize = 12, .titled = false};
    paper.inches = units / paper.unitsAnInch();
    paper.dpi = paper.unitsAnInch() * painter.transform().m11();
    FigureRenderer renderer(control, theme);
    renderer.paint(painter, figure, paper);
    return renderer.paneRooms();
}

} // namespace residua
