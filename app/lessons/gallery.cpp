#include "app/lessons/gallery.hpp"

#include "app/lessons/step.hpp"
#include "app/render/figure_renderer.hpp"
#include "app/ui/card_button.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"

#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>
#include <QTimer>

namespace residua {

class LessonCard final : public CardButton {
public:
    LessonCard() {
        setMinimumSize(220, 190);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    }

    /// A card with no number shows an icon in place of a picture.
    void setWords(const QString& number, const QString& title, const QString& summary) {
        number_ = number;
        describe(this, title, summary);
    }
    void setPicture(const QImage& picture) {
        picture_ = picture;
        update();
    }
    QRect pictureRoom() const { return rect().adjusted(6, 6, -6, -wordsHeight - 2); }

private:
    static constexpr int wordsHeight = 78;

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        paintCard(painter);
        if (number_.isEmpty())
            themeIcon("write", &Theme::faint)
                .paint(&painter, QRect(pictureRoom().center() - QPoint(26, 22), QSize(52, 52)));
        painter.drawImage(pictureRoom(), picture_);

        QRect words(14, height() - wordsHeight, width() - 26, 22);
        painter.setFont(themeFont(14, QFont::Medium));
        painter.setPen(theme().accent);
        painter.drawText(words, Qt::AlignVCenter, number_);
        const int indent = number_.isEmpty() ? 0 : painter.fontMetrics().horizontalAdvance(number_) + 8;
        painter.setPen(theme().text);
        painter.drawText(words.adjusted(indent, 0, 0, 0), Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(accessibleName(), Qt::ElideRight, words.width() - indent));
        painter.setFont(themeFont(12));
        painter.setPen(theme().muted);
        words.setRect(words.left(), words.bottom() + 2, words.width(), 3 * painter.fontMetrics().lineSpacing() + 4);
        painter.drawText(words, Qt::TextWordWrap, accessibleDescription());
    }

    QString number_;
    QImage picture_;
};

namespace {

QImage thumbnailOf(const LessonStep& step, QSize pixels, const Theme& theme, TaskControl& control) {
    Figure figure = showStep(step, {}, control).figure;
    figure.panes.resize(1);
    figure.panes.front().title.clear();
    const double scale = std::min(pixels.width() / 440.0, pixels.height() / 300.0);
    QImage image(pixels, QImage::Format_RGB32);
    image.fill(theme.panel);
    QPainter painter(&image);
    painter.scale(scale, scale);
    paintFigure(painter, figure, QSizeF(pixels) / scale, theme, control);
    painter.end();
    return image;
}

} // namespace

Gallery::Gallery() : grid_(new QGridLayout) {
    setProperty("role", "aside");
    auto* back = new QPushButton("Close");
    describe(back, "Close the gallery", "Go back to what was open");
    connect(back, &QPushButton::clicked, this, &Gallery::left);
    QLabel* title = makeLabel("Lessons", "title");
    title->setWordWrap(false);
    auto* heading = new QHBoxLayout;
    heading->setContentsMargins(20, 8, 18, 6);
    heading->setSpacing(14);
    heading->addWidget(title);
    heading->addWidget(makeLabel("Computed live by the solvers. Press F11 to present one.", "muted"), 1);
    heading->addWidget(back);

    QFrame* cards = makeFrame("aside");
    cards->setLayout(grid_);
    grid_->setContentsMargins(16, 2, 16, 14);
    grid_->setSpacing(10);
    auto* scroller = new QScrollArea;
    scroller->setWidgetResizable(true);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setWidget(cards);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(heading);
    column->addWidget(scroller, 1);
}

void Gallery::offer(const std::vector<Lesson>& builtIn, const Lesson* own) {
    if (cards_.empty()) {
        for (std::size_t index = 0; const Lesson& lesson : builtIn) {
            covers_.push_back(lesson.steps[lesson.cover]);
            LessonCard* card = cards_.emplace_back(new LessonCard);
            connect(card, &LessonCard::clicked, this, [this, index] { emit chosen(index); });
            card->setWords(QString::number(++index), toQt(lesson.title), toQt(lesson.summary));
        }
        connect(cards_.emplace_back(new LessonCard), &LessonCard::clicked, this, &Gallery::ownChosen);
        for (LessonCard* card : cards_)
            card->installEventFilter(this);
        arrange();
    }
    cards_.back()->setWords({}, own != nullptr ? toQt(own->title) : "A lesson of your own",
                            own != nullptr ? "The lesson of the open study, in " +
                                                 countText(std::ssize(own->steps), "step.", "steps.")
                                           : "Make steps of the open study's views, write their text, and hand the "
                                             "file to your students.");
}

Gallery::Look Gallery::look() const {
    return {theme().dark, cards_.front()->pictureRoom().size() * devicePixelRatio()};
}

void Gallery::arrange() {
    for (int index = 0; LessonCard* card : cards_) {
        grid_->addWidget(card, index / across(), index % across());
        ++index;
    }
}

void Gallery::focusOn(const std::string& title) {
    const auto card = std::ranges::find(cards_, toQt(title), &QWidget::accessibleName);
    focusCard(card != cards_.end() ? card - cards_.begin() : 0);
}

void Gallery::focusCard(std::ptrdiff_t index) {
    if (index < 0 || index >= std::ssize(cards_))
        return;
    cards_[index]->setFocus();
    findChild<QScrollArea*>()->ensureWidgetVisible(cards_[index], 0, 12);
}

bool Gallery::eventFilter(QObject* watched, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    for (const auto& [arrow, move] :
         {std::pair(Qt::Key_Left, -1), {Qt::Key_Right, 1}, {Qt::Key_Up, -across()}, {Qt::Key_Down, across()}}) {
        if (key == arrow) {
            focusCard(std::ranges::find(cards_, watched) - cards_.begin() + move);
            return true;
        }
    }
    return QFrame::eventFilter(watched, event);
}

void Gallery::drawPictures() {
    if (!isVisible() || cards_.empty() || std::exchange(drawnFor_, look()) == look())
        return;
    task_.run([this, pixels = look().second, &colours = theme()](TaskControl& control) {
        for (std::size_t index = 0; index < covers_.size(); ++index) {
            control.report("Drawing", -1);
            // Drawn twice as large, since small type is smoother when it is shrunk.
            const QImage picture = thumbnailOf(covers_[index], 2 * pixels, colours, control)
                                       .scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
            QMetaObject::invokeMethod(this, [=, this] { cards_[index]->setPicture(picture); });
        }
    });
}

bool Gallery::event(QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::Resize)
        arrange();
    if (type == QEvent::Resize || type == QEvent::Show || type == QEvent::PaletteChange ||
        type == QEvent::DevicePixelRatioChange)
        QTimer::singleShot(20, this, &Gallery::drawPictures); // when the cards have their sizes
    return QFrame::event(event);
}

} // namespace residua
