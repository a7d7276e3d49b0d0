#pragma once

#include "app/ui/theme.hpp"

#include <QAbstractButton>
#include <QKeyEvent>
#include <QPainter>

namespace residua {

/// A large button that paints its own content. Enter presses it, as Space does.
class CardButton : public QAbstractButton {
protected:
    CardButton() {
        setAttribute(Qt::WA_Hover);
        setCursor(Qt::PointingHandCursor);
        setFocusPolicy(Qt::TabFocus);
    }

    /// Its ground, and a rim that lights up under the mouse and with the focus.
    void paintCard(QPainter& painter) const {
        painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
        const bool lit = underMouse() || hasFocus();
        painter.setPen(QPen(lit ? theme().accent : theme().border, lit ? 2 : 1));
        painter.setBrush(theme().panel);
        painter.drawRoundedRect(QRectF(rect()).adjusted(1.5, 1.5, -1.5, -1.5), 8, 8);
    }

    void keyPressEvent(QKeyEvent* event) override {
        event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter ? click()
                                                                        : QAbstractButton::keyPressEvent(event);
    }
};

} // namespace residua
