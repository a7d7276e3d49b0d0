#pragma once

#include "app/ui/controls.hpp"
#include "app/ui/theme.hpp"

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

private:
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
        QRect place({}, picture_.size().scaled(room().toSize(), Qt::KeepAspectRatio));
        if (const QSize own = picture_.size() / devicePixelRatio(); std::abs(own.width() - place.width()) <= 3)
            place.setSize(own); // resampling would blur it
        place.moveCenter(rect().center());
        painter.fillRect(place.adjusted(-1, -1, 1, 1), theme().border);
        painter.drawImage(place, grey_ ? picture_.convertToFormat(QImage::Format_Grayscale8) : picture_);
    }

    QImage picture_;
    QString words_;
    bool grey_ = false;
};

} // namespace residua
