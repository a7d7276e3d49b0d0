#include "app/render/charts/chart.hpp"

#include "app/ui/main_thread.hpp"

#include <QPainter>
#include <QPicture>

namespace residua {

/// Qt Charts runs only on the application's thread. There it is merely recorded, which is quick at any resolution.
void paintPlot(QPainter& painter, QSizeF size, const Plot& plot, const Theme& theme) {
    QPicture recording;
    onMainThread([&] {
        QPainter recorder(&recording);
        const bool isForWindow = &theme == &lightTheme() || &theme == &darkTheme();
        Chart(isForWindow ? Chart::Medium::screen : Chart::Medium::paper).paint(recorder, size, plot, theme);
    });
    painter.save();
    // Playing scales from the screen's resolution to the device's.
    painter.scale(1.0 * recording.logicalDpiX() / painter.device()->logicalDpiX(),
                  1.0 * recording.logicalDpiY() / painter.device()->logicalDpiY());
    recording.play(&painter);
    painter.restore();
}

} // namespace residua
