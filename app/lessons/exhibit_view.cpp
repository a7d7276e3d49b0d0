#include "app/lessons/exhibit_view.hpp"

#include "app/lessons/drawing/marks.hpp"
#include "app/lessons/placeholders.hpp"
#include "app/render/figure_renderer.hpp"
#include "app/ui/progress_strip.hpp"

#include <QMouseEvent>
#include <QTimer>

namespace residua {
namespace {

constexpr double captionHeight = 44;

/// The widget's pixels to a unit of the figure, which is drawn for a certain range of sizes.
double scaleFor(QSizeF size) {
    const auto fitting = [&](double width, double height) {
        return std::min(size.width() / width, size.height() / (height + captionHeight));
    };
    return std::max({std::min(fitting(620, 330), 1.0), fitting(760, 440), 0.1});
}

} // namespace

ExhibitView::ExhibitView()
    : watch_(new QTimer(this)), progress_(new ProgressStrip("Cancel the exhibit", "Stop computing this", [this] {
          abandon();
          take({.job = job(), .failure = "Cancelled. Press R to start again."});
      })) {
    setAccessibleName("Exhibit");
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::ClickFocus);
    progress_->setParent(this);
    progress_->hide();
    watch_->setInterval(50);
    connect(watch_, &QTimer::timeout, this, [this] {
        keepUp();
        showProgress();
    });
}

void ExhibitView::setExhibit(const Exhibit* exhibit, const ExhibitSettings& settings, const QString& message) {
    abandon();
    exhibit_ = exhibit;
    settings_ = settings;
    pointer_.reset();
    // The old image stays until the new one is there, so that a step does not blink.
    const QImage image = std::exchange(picture_, {}).image;
    picture_.image = exhibit != nullptr ? image : QImage();
    picture_.failure = message;
    setCursor(exhibit != nullptr && exhibit->point ? Qt::CrossCursor : Qt::ArrowCursor);
    update();
    keepUp();
}

void ExhibitView::change(const std::function<void(ExhibitSettings&)>& edit) {
    ExhibitSettings changed = settings_;
    try {
        edit(changed);
    } catch (const std::exception& error) { // settings from a file may make no sense
        take({.job = job(), .failure = error.what()});
        return;
    }
    if (std::exchange(settings_, changed) == changed)
        return;
    keepUp();
    emit settingsChanged();
}

void ExhibitView::setWorksUnseen(bool works) {
    if (std::exchange(worksUnseen_, works) != works || works)
        keepUp();
}

void ExhibitView::draw(Picture& picture, TaskControl& control) {
    const Job& job = picture.job;
    if (!picture.shown)
        picture.shown = std::make_shared<const ExhibitOutput>(job.exhibit->show(job.settings, control));
    picture.values = valuesOf(job.settings, picture.shown->measures);

    const double scale = scaleFor(job.size);
    const QSizeF units = QSizeF(job.size) / scale;
    QImage image(job.size * job.pixelRatio, QImage::Format_RGB32);
    image.fill(job.theme->panel);
    QPainter painter(&image);
    painter.scale(scale * job.pixelRatio, scale * job.pixelRatio);
    picture.panes = paintFigure(painter, picture.shown->figure, units - QSizeF(0, captionHeight), *job.theme, control);
    painter.setPen(job.theme->text);
    paintText(painter, {12, units.height() - captionHeight, units.width() - 24, captionHeight}, Qt::AlignCenter,
              picture.shown->figure.subtitle, 14);
    painter.end();
    image.setDevicePixelRatio(job.pixelRatio);
    picture.image = image;
}

/// Brief work is left to end, or a slider that keeps moving would never get a picture.
void ExhibitView::keepUp() {
    const Job wanted = job();
    if (exhibit_ == nullptr || !(isVisible() || worksUnseen_) || wanted.size.isEmpty())
        return;
    if (working_ ? working_->computesAs(wanted) || !workClock_.hasExpired(ProgressStrip::patienceMilliseconds)
                 : isCurrent())
        return;
    working_ = wanted;
    workClock_.start();
    watch_->start();
    task_.run([this, ticket = ++ticket_, wanted,
               shown = picture_.job.computesAs(wanted) ? picture_.shown : nullptr](TaskControl& control) {
        Picture picture{wanted, shown};
        try {
            draw(picture, control);
        } catch (const Cancelled&) {
            throw;
        } catch (const std::bad_alloc&) {
            picture = {.job = wanted, .failure = "There is not enough memory for this."};
        } catch (const std::exception& error) {
            picture = {.job = wanted, .failure = error.what()};
        }
        QMetaObject::invokeMethod(this, [this, ticket, picture] {
            if (ticket == ticket_)
                take(picture);
        });
    });
}

void ExhibitView::abandon() {
    task_.cancel();
    ++ticket_;
    working_.reset();
    showProgress();
}

void ExhibitView::take(Picture picture) {
    working_.reset();
    picture_ = std::move(picture);
    setAccessibleDescription(picture_.shown ? picture_.shown->figure.subtitle : picture_.failure);
    showProgress();
    update();
    keepUp();
    emit pictured();
}

void ExhibitView::showProgress() {
    const bool isLong = working_ && workClock_.hasExpired(ProgressStrip::patienceMilliseconds);
    if (progress_->isHidden() == isLong)
        update();
    progress_->setVisible(isLong);
    if (!working_)
        watch_->stop();
    if (!isLong)
        return;
    progress_->showStatus(task_.status(), "Computing");
    progress_->setGeometry(0, 0, width(), progress_->sizeHint().height());
}

void ExhibitView::point(Pointer::Phase phase, const QMouseEvent& event) {
    const QPointF at = event.position() / scaleFor(size());
    if (phase == Pointer::Phase::press) {
        const auto pane = std::ranges::find_if(picture_.panes, [&](const QRectF& room) { return room.contains(at); });
        if (pane == picture_.panes.end() || !exhibit_->point)
            return;
        const QPointF start = at - pane->topLeft();
        pointer_ = {phase,
                    static_cast<std::size_t>(pane - picture_.panes.begin()),
                    pane->size(),
                    start,
                    start,
                    start,
                    event.button() == Qt::RightButton || event.modifiers().testFlag(Qt::ShiftModifier)};
    }
    if (!pointer_ || pointer_->pane >= picture_.panes.size())
        return;
    pointer_->phase = phase;
    pointer_->previous = std::exchange(pointer_->at, at - picture_.panes[pointer_->pane].topLeft());
    change([this](ExhibitSettings& settings) { exhibit_->point(*pointer_, settings); });
    if (phase == Pointer::Phase::release)
        pointer_.reset();
}

bool ExhibitView::event(QEvent* event) {
    switch (event->type()) {
    case QEvent::MouseButtonPress:
    case QEvent::MouseButtonDblClick:
        point(Pointer::Phase::press, *static_cast<QMouseEvent*>(event));
        return true;
    case QEvent::MouseMove:
        point(Pointer::Phase::drag, *static_cast<QMouseEvent*>(event));
        return true;
    case QEvent::MouseButtonRelease:
        point(Pointer::Phase::release, *static_cast<QMouseEvent*>(event));
        return true;
    case QEvent::Show:
    case QEvent::Resize:
    case QEvent::PaletteChange:
    case QEvent::DevicePixelRatioChange:
        QTimer::singleShot(0, this, &ExhibitView::keepUp); // when the layout has settled
        break;
    default:
        break;
    }
    return QWidget::event(event);
}

void ExhibitView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().panel);
    if (progress_->isVisible())
        painter.setOpacity(picture_.shown ? 0.3 : 0);
    painter.drawImage(QPointF(), picture_.image);
    painter.setPen(theme().muted);
    painter.setFont(themeFont(15));
    painter.drawText(rect().adjusted(40, 0, -40, 0), Qt::AlignCenter | Qt::TextWordWrap, picture_.failure);
}

} // namespace residua
