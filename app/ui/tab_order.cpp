#include "app/ui/tab_order.hpp"

#include <QApplication>
#include <QKeyEvent>
#include <QWidget>

#include <algorithm>
#include <map>
#include <span>

namespace residua {
namespace {

/// Parts them into rows wherever a line passes between, or else into columns, and then each part in turn.
void sortAsRead(std::span<QWidget*> widgets) {
    for (const bool byRows : {true, false}) {
        const auto startOf = [=](const QWidget* widget) { return byRows ? widget->y() : widget->x(); };
        std::ranges::stable_sort(widgets, {}, startOf);
        for (int end = INT_MIN, count = 0; const QWidget* widget : widgets) {
            constexpr int overlap = 4; // as of a splitter's handle
            if (count > 0 && startOf(widget) >= end - overlap) {
                sortAsRead(widgets.first(count));
                sortAsRead(widgets.subspan(count));
                return;
            }
            end = std::max(end, startOf(widget) + (byRows ? widget->height() : widget->width()));
            ++count;
        }
    }
}

/// Returns whether it has added any.
bool addTabStops(QWidget& widget, std::vector<QWidget*>& stops) {
    const std::size_t before = stops.size();
    if ((widget.focusPolicy() & Qt::TabFocus) != 0 && widget.focusProxy() == nullptr && !widget.isWindow())
        stops.push_back(&widget);
    std::vector<QWidget*> children;
    std::map<QWidget*, std::vector<QWidget*>> stopsOf;
    for (QWidget* child : widget.findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
        if (child->isVisible() && !child->isWindow() && addTabStops(*child, stopsOf[child]))
            children.push_back(child);
    sortAsRead(children);
    for (QWidget* child : children)
        stops.insert(stops.end(), stopsOf[child].begin(), stopsOf[child].end());
    return stops.size() > before;
}

/// Panels come and go, so the order is settled when the key is pressed.
class TabOrder final : public QObject {
public:
    using QObject::QObject;

private:
    bool eventFilter(QObject* watched, QEvent* event) override {
        const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
        if ((key == Qt::Key_Tab || key == Qt::Key_Backtab) && watched->isWidgetType()) {
            std::vector<QWidget*> stops;
            addTabStops(*static_cast<QWidget*>(watched)->window(), stops);
            for (std::size_t k = 1; k < stops.size(); ++k)
                QWidget::setTabOrder(stops[k - 1], stops[k]);
        }
        return false;
    }
};

} // namespace

void makeTabFollowLayout() {
    qApp->installEventFilter(new TabOrder(qApp));
}

} // namespace residua
