#pragma once

#include "app/session/background_task.hpp"
#include "engine/study/lesson.hpp"

#include <QFrame>

class QGridLayout;

namespace residua {

class LessonCard;

/// The grid from which a lesson is chosen. A card for each built-in lesson, with a picture from its exhibit, and one
/// for the study's own.
class Gallery : public QFrame {
    Q_OBJECT

public:
    Gallery();

    /// `own` is the open study's lesson, or null.
    void offer(const std::vector<Lesson>& builtIn, const Lesson* own);
    /// Gives the keys to the card of that title, or else to the first.
    void focusOn(const std::string& title);
    bool hasAllPictures() const { return task_.status().state == Worker::State::idle && drawnFor_ == look(); }

signals:
    void chosen(std::size_t index);
    void ownChosen();
    void left();

private:
    /// What the pictures depend on.
    using Look = std::pair<bool, QSize>;

    Look look() const;
    int across() const { return std::clamp(width() / 236, 1, 6); }
    void arrange();
    void focusCard(std::ptrdiff_t index);
    void drawPictures();
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

    std::vector<LessonStep> covers_;
    std::vector<LessonCard*> cards_;
    QGridLayout* grid_;
    Look drawnFor_;
    BackgroundTask<> task_;
};

} // namespace residua
