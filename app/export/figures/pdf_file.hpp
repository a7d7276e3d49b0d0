#pragma once

#include "engine/base/escape.hpp"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>

namespace residua {

/// A PDF in memory, with no margins and a painter that works in so many units an inch.
class PdfFile {
public:
    PdfFile(const QString& title, QSizeF inches, double unitsAnInch) : writer_(&buffer_) {
        buffer_.open(QIODevice::WriteOnly);
        writer_.setTitle(QString::fromStdString(xmlCharacters(title.toStdString()))); // it goes into XMP too
        writer_.setCreator("Residua " RESIDUA_VERSION);
        writer_.setPageLayout(
            {QPageSize(inches, QPageSize::Inch, {}, QPageSize::ExactMatch), QPageLayout::Portrait, {}});
        painter_.begin(&writer_);
        painter_.scale(writer_.resolution() / unitsAnInch, writer_.resolution() / unitsAnInch);
    }

    QPainter& painter() { return painter_; }
    void newPage() { writer_.newPage(); }
    std::string finish() {
        painter_.end();
        return buffer_.data().toStdString();
    }

private:
    QBuffer buffer_;
    QPdfWriter writer_;
    QPainter painter_;
};

} // namespace residua
