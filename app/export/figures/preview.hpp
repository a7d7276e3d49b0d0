#pragma once

#include "app/ui/controls.hpp"
#include "app/ui/theme.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <QWidget>

#include <functional>

namespace residua {

/// The export dialog's preview: an image of the file, or a message in its place.
class Preview final : public QWidget {
public:
    Preview() {
        describe(this, "Preview", "The figure as it will be written");
        setMinimumSize(420, 300);
    }

    QSizeF room() const { return size() - QSize(32, 32); }
    void present(QImage picture, const QString& words = {}) {
        picture_ = std::move(picture);
        words_ = words;
        setAccessibleDescription(words);
        update();
    }
    void setGrey(bool grey) {
        grey_ = grey;
        update();
    }
    std::function<void()> resized;
    /// Gets a click on the picture, as shares of its width and its height.
    std::function<void(QPointF share)> clicked;

private:
    QRect place() const {
        QRect box({}, picture_.size().scaled(room().toSize(), Qt::KeepAspectRatio));
        if (const QSize own = picture_.size() / devicePixelRatio(); std::abs(own.width() - box.width()) <= 3)
            box.setSize(own); // resampling would blur it
        box.moveCenter(rect().center());
        return box;
    }
    void mousePressEvent(QMouseEvent* event) override {
        if (const QRectF box = place(); clicked && !picture_.isNull() && box.contains(event->position()))
            clicked({(event->position().x() - box.left()) / box.width(),
                     (event->position().y() - box.top()) / box.height()});
    }
    void resizeEvent(QResizeEvent* /*event*/) override { resized(); }
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().window);
        painter.drawRoundedRect(rect(), 7, 7);
        painter.setPen(theme().muted);
        painter.drawText(rect().adjusted(48, 0, -48, 0), Qt::AlignCenter | Qt::TextWordWrap, words_);
        if (picture_.isNull())
            return;
        painter.fillRect(place().adjusted(-1, -1, 1, 1), theme().border);
        painter.drawImage(place(), grey_ ? picture_.convertToFormat(QImage::Format_Grayscale8) : picture_);
    }

    QImage picture_;
    QString words_;
    bool grey_ = false;
};

} // namespace residua
