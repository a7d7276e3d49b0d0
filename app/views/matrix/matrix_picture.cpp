#include "app/views/matrix/matrix_picture.hpp"

#include "app/render/charts/ticks.hpp"
#include "app/render/scene/shapes.hpp"
#include "app/ui/wording.hpp"
#include "engine/study/fields.hpp"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

constexpr double sideGap = 8;

/// It ends above the largest value, because the map's last yellow is lost on white.
ColourScale scaleFor(double smallest, double largest) {
    if (!(largest > 100 * smallest) && largest < 1e300)
        return {ColourMap::viridis, false, 0, largest > 0 ? 1.2 * largest : 1};
    const double to = std::ceil(std::log10(largest) + 0.3);
    return {ColourMap::viridis, true, std::max(to - 24, std::floor(std::log10(smallest))), to};
}

double sideWidth(QSizeF size) {
    return std::clamp(0.12 * size.width(), 52.0, 130.0);
}

QSize sizeOf(const Arrangement& arrangement) {
    return {arrangement.matrix->cols, arrangement.matrix->rows};
}

double rightMargin(QSizeF size, const MatrixPicture& picture) {
    return colourBarWidth - 12 + (picture.hasSide ? sideGap + sideWidth(size) : 0);
}

QRectF roomIn(QSizeF size, const MatrixPicture& picture) {
    const double left = 14 + 6.2 * static_cast<double>(countText(picture.arrangement->matrix->rows).size());
    const double right = rightMargin(size, picture);
    return {left, 26, std::max(40.0, size.width() - left - right), std::max(40.0, size.height() - 26 - 40)};
}

/// With as many digits as fit, and on two lines if need be.
QString valueText(double value, const QFontMetricsF& metrics, double width) {
    for (int digits = 5;; --digits) {
        QString text = numberText(value, digits);
        if (metrics.horizontalAdvance(text) > width)
            text.replace(QString("·"), QString("\n·"));
        if (digits == 1 || metrics.size(0, text).width() <= width)
            return text;
    }
}

/// Paints the parts of one picture at one size.
class PicturePainter {
public:
    PicturePainter(QPainter& painter, QSizeF size, const Theme& theme, const MatrixPicture& picture)
        : painter_(painter), size_(size), theme_(theme), picture_(picture), arranged_(*picture.arrangement),
          transform_(picture.transform(size)), frame_(transform_.frame()), window_(transform_.window()) {}

    void paint() {
        painter_.setFont(themeFont(11));
        painter_.save();
        painter_.setClipRect(frame_, Qt::IntersectClip);
        for (const PatternImage* image : {picture_.whole.get(), picture_.detail.get()})
            paintPattern(image);
        paintBlocks();
        painter_.restore();
        paintMarks({frame_.left() - 5, frame_.top(), 4, frame_.height()},
                   {frame_.left(), frame_.top() - 5, frame_.width(), 4}, theme_.bad);
        transform_.paintGuides(painter_, picture_.selected, theme_);
        paintNumbers(true);
        paintNumbers(false);
        if (picture_.residual && picture_.hasSide)
            paintResidual(*picture_.residual);
        paintFooter();
        if (const PatternImage* image = picture_.detail ? picture_.detail.get() : picture_.whole.get())
            paintColourBar(painter_, {frame_.right() + rightMargin(size_, picture_) + 14, size_.height()}, image->scale,
                           image->byDensity         ? "entries\nin a cell"
                           : image->window.step > 1 ? "largest\n|entry|"
                                                    : "|entry|",
                           theme_);
    }

private:
    QColor ground() const { return theme_.dark ? blend(theme_.panel, Qt::black, 0.5) : theme_.panel; }

    void paintPattern(const PatternImage* pattern) {
        if (pattern == nullptr)
            return;
        const CellWindow& cells = pattern->window;
        const QRectF area = transform_.pixelsOf(cells), seen = area & frame_;
        if (seen.isEmpty())
            return;
        painter_.fillRect(seen, ground());
        paintMarks(seen, seen, QColor(theme_.bad.red(), theme_.bad.green(), theme_.bad.blue(), 24));
        transform_.paintDiagonal(painter_, theme_);
        const double side = area.width() / cells.width;
        const QRectF source((seen.topLeft() - area.topLeft()) / side, seen.size() / side);
        if (cells.step > 1 || side < 6) {
            painter_.drawImage(seen, pattern->image, source);
            return;
        }
        const QRect entries = source.toAlignedRect() & pattern->image.rect();
        for (int line = entries.top(); line <= entries.bottom(); ++line)
            for (int cell = entries.left(); cell <= entries.right(); ++cell)
                if (const QRgb colour = pattern->image.pixel(cell, line); qAlpha(colour) > 0)
                    paintEntry(cells.top + line, cells.left + cell, colour);
    }

    void paintEntry(Index row, Index column, QRgb colour) {
        const QRectF box(transform_.pixelOf(row, column), transform_.pixelOf(row + 1, column + 1));
        painter_.fillRect(box.adjusted(0.5, 0.5, -0.5, -0.5), QColor(colour));
        if (box.width() < 30)
            return;
        const double value = arranged_.matrix->at(arranged_.rowAt(row), arranged_.rowAt(column));
        painter_.setPen(qGray(colour) > 135 ? Qt::black : Qt::white);
        painter_.drawText(box, Qt::AlignCenter, valueText(value, QFontMetricsF(painter_.font()), box.width() - 3));
    }

    /// Frames round the colours or components that are large enough to be told from their entries.
    void paintBlocks() {
        const std::vector<Index>& starts = arranged_.blockStart;
        if (starts.size() <= 2)
            return;
        painter_.setPen(QPen(theme_.muted, 1));
        painter_.setBrush(Qt::NoBrush);
        for (double y = frame_.top() + 0.01; y < frame_.bottom();) {
            const auto end = std::ranges::upper_bound(starts, transform_.positionAt({0, y}).y());
            if (end == starts.end() || end == starts.begin())
                break;
            const QRectF block(transform_.pixelOf(end[-1], end[-1]), transform_.pixelOf(*end, *end));
            if (block.height() > 5 && *end - end[-1] > 1 && block.intersects(frame_))
                painter_.drawRect(block & frame_.adjusted(-2, -2, 2, 2));
            y = std::max(y + 2, block.bottom() + 0.01);
        }
    }

    /// Calls paint(from, to) for each stretch of the cells along one side that hold a marked position.
    template <class Paint>
    void forMarkedStretches(Index first, Index count, Paint paint) const {
        const auto holdsMark = [&](std::int64_t cell) {
            const auto next = std::ranges::lower_bound(picture_.marked, cell * window_.step);
            return next != picture_.marked.end() && *next < (cell + 1) * window_.step;
        };
        for (Index cell = first; cell < first + count; ++cell) {
            const Index begin = cell;
            while (cell < first + count && holdsMark(cell))
                ++cell;
            if (cell > begin)
                paint(1.0 * begin * window_.step, 1.0 * cell * window_.step);
        }
    }

    /// Fills the marked rows within one area and the marked columns within another.
    void paintMarks(const QRectF& ofRows, const QRectF& ofColumns, const QColor& colour) {
        forMarkedStretches(window_.top, window_.height, [&](double from, double to) {
            painter_.fillRect(
                ofRows & QRectF(0, transform_.pixelOf(from, 0).y(), size_.width(), (to - from) * transform_.scale()),
                colour);
        });
        forMarkedStretches(window_.left, window_.width, [&](double from, double to) {
            painter_.fillRect(ofColumns & QRectF(transform_.pixelOf(0, from).x(), 0, (to - from) * transform_.scale(),
                                                 size_.height()),
                              colour);
        });
    }

    /// Each row's own number where there is room for all; else round positions.
    void paintNumbers(bool ofRows) {
        const double count = ofRows ? arranged_.matrix->rows : arranged_.matrix->cols;
        const double width = painter_.fontMetrics().horizontalAdvance(countText(std::llround(count)));
        const bool each = transform_.scale() >= (ofRows ? 15 : width + 5);
        const double apart = (ofRows ? 56 : width + 28) / transform_.scale();
        const double step = each ? 1 : std::max(1.0, roundStep(apart, 1));
        const QPointF corner = transform_.positionAt(frame_.topLeft());
        painter_.setPen(theme_.muted);
        for (auto multiple = std::llround((ofRows ? corner.y() : corner.x()) / step);; ++multiple) {
            const double number = std::max(1.0, static_cast<double>(multiple) * step);
            const QPointF at = transform_.pixelOf(number - 0.5, number - 0.5);
            if (number > count || (ofRows ? at.y() > frame_.bottom() : at.x() + width / 2 > frame_.right() + 4))
                return;
            if ((multiple == 0 && step == 1) || (ofRows ? at.y() < frame_.top() : at.x() < frame_.left()))
                continue;
            const auto position = static_cast<Index>(number - 1);
            const QString label = countText((each ? arranged_.rowAt(position) : position) + 1);
            if (ofRows)
                painter_.drawText(QRectF(0, at.y() - 9, frame_.left() - 8, 18), Qt::AlignRight | Qt::AlignVCenter,
                                  label);
            else
                painter_.drawText(QRectF(at.x() - 50, frame_.top() - 23, 100, 18), Qt::AlignCenter, label);
        }
    }

    void paintResidual(const ResidualSide& side) {
        const QRectF strip(frame_.right() + sideGap, frame_.top(), sideWidth(size_), frame_.height());
        painter_.fillRect(strip, ground());
        const QRectF lines = transform_.pixelsOf(side.window);
        const double height = lines.height() / side.window.height, gap = height >= 6 ? 0.5 : -0.2;
        for (int line = 0; const double value : side.largest) {
            const double shade = side.scale.shadeOf(value), top = lines.top() + height * line++;
            painter_.fillRect(strip & QRectF(strip.left(), top + gap, shade * strip.width(), height - 2 * gap),
                              colourAt(side.scale.map, shade));
        }
        painter_.setBrush(Qt::NoBrush);
        painter_.setPen(theme_.border);
        painter_.drawRect(strip.adjusted(-0.5, -0.5, 0.5, 0.5));
        painter_.setPen(theme_.muted);
        const QRectF below(strip.left(), strip.bottom() + 3, strip.width(), 16);
        painter_.drawText(below, Qt::AlignLeft, powerOfTenText(static_cast<int>(side.scale.from)));
        painter_.drawText(below.adjusted(0, 0, 6, 0), Qt::AlignRight, powerOfTenText(static_cast<int>(side.scale.to)));
        painter_.drawText(QRectF(strip.left(), below.bottom(), size_.width(), 16), Qt::AlignLeft, side.title);
        painter_.setPen(theme_.text);
        painter_.drawText(QRectF(strip.left(), strip.top() - 23, strip.width() + 20, 18).adjusted(-10, 0, -10, 0),
                          Qt::AlignCenter, "|residual|");
    }

    void paintFooter() {
        QRectF line(std::min(frame_.left(), 24.0), frame_.bottom() + 3, 0, 16);
        line.setRight(frame_.right());
        const auto write = [&](const QString& text, const QColor& colour) {
            const bool fits = painter_.fontMetrics().horizontalAdvance(text) <= frame_.width();
            painter_.setPen(colour);
            painter_.drawText(fits ? QRectF(frame_.left(), line.top(), frame_.width(), 16) : line, Qt::AlignLeft,
                              painter_.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(line.width())));
            line.translate(0, 16);
        };
        write(picture_.caption(), theme_.muted);
        write(picture_.markTitle, theme_.bad);
    }

    QPainter& painter_;
    QSizeF size_;
    const Theme& theme_;
    const MatrixPicture& picture_;
    const Arrangement& arranged_;
    MatrixTransform transform_;
    QRectF frame_;
    CellWindow window_;
};

} // namespace

PatternImage::PatternImage(const Arrangement& arrangement, CellWindow cells, bool density, TaskControl& control,
                           const ColourChoice& colours)
    : window(cells), byDensity(density && cells.step > 1), image(cells.width, cells.height, QImage::Format_ARGB32) {
    const Pattern pattern = patternOf(arrangement, cells, control);
    const std::vector<double>& values = byDensity ? pattern.counts : pattern.largest;
    scale = colours.appliedTo(byDensity && !values.empty() ? scaleFor(1, std::ranges::max(values))
                                                           : scaleFor(arrangement.smallest, arrangement.largest));
    isEmpty = std::ranges::count(values, 0.0) == std::ssize(values);
    image.fill(Qt::transparent);
    for (int cell = 0; cell < std::ssize(values); ++cell)
        if (values[cell] > 0)
            image.setPixelColor(cell % cells.width, cell / cells.width,
                                colourAt(scale.map, scale.shadeOf(values[cell])));
}

ResidualSide::ResidualSide(const Arrangement& arrangement, CellWindow cells, const Run& run, const Frame& frame)
    : window(cells), largest(largestByLine(arrangement, cells, frame.residual)),
      title("iteration " + countText(frame.iteration)) {
    const double even = 1 / std::sqrt(static_cast<double>(frame.residual.size()));
    const double from = std::floor(std::log10(even * run.request.settings.tolerance)) - 2;
    double top = 1;
    for (const double value : largest)
        top = std::isfinite(value) ? std::max(top, value) : top;
    scale = {ColourMap::inferno, true, from, std::ceil(std::log10(top))};
}

void MatrixPicture::mark(const Finding* finding) {
    marked.clear();
    markTitle.clear();
    if (finding == nullptr || finding->rows.empty())
        return;
    std::vector<bool> isMarked(arrangement->matrix->rows);
    for (const Index row : finding->rows)
        isMarked[arrangement->positionOf(row)] = true;
    for (Index position = 0; position < arrangement->matrix->rows; ++position)
        if (isMarked[position])
            marked.push_back(position);
    markTitle = toQt(finding->code) + ": " + countText(std::ssize(marked), "row", "rows");
}

std::optional<MatrixCamera> MatrixPicture::cameraOnMarks() const {
    if (marked.empty())
        return std::nullopt;
    const double middle = (1.0 + marked.front() + marked.back()) / 2;
    return MatrixCamera{{middle, middle}, 1.4 * (marked.back() - marked.front()) + 7};
}

void MatrixPicture::select(const Study& study) {
    const std::optional<Index> node = study.view.selection.node;
    const auto row = node ? rowOfNode(*study.problem, *node) : std::nullopt;
    selected = row ? std::optional(arrangement->positionOf(*row)) : std::nullopt;
}

MatrixTransform MatrixPicture::transform(QSizeF size) const {
    return MatrixTransform::through(camera, sizeOf(*arrangement), roomIn(size, *this));
}

MatrixTransform MatrixPicture::wholeTransform(QSizeF size) const {
    return MatrixTransform::through(std::nullopt, sizeOf(*arrangement), roomIn(size, *this));
}

QString MatrixPicture::caption() const {
    const auto blocks = std::ssize(arrangement->blockStart) - 1;
    const QString order = arrangement->order == MatrixOrder::colour ? countText(blocks, "colour", "colours")
                          : arrangement->order == MatrixOrder::blockTriangular
                              ? countText(blocks, "block", "blocks")
                              : "Bandwidth " + countText(arrangement->bandwidth);
    const PatternImage* image = detail ? detail.get() : whole.get();
    if (image == nullptr)
        return "Drawing the matrix…";
    if (image->isEmpty)
        return "No entries here";
    const QString side = countText(image->window.step);
    return image->window.step > 1 ? order + " · cells of " + side + " × " + side : order;
}

void MatrixPicture::paint(QPainter& painter, QSizeF size, const Theme& theme) const {
    PicturePainter(painter, size, theme, *this).paint();
}

} // namespace residua
