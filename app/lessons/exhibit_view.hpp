#pragma once

#include "app/lessons/exhibit.hpp"
#include "app/session/background_task.hpp"

#include <QElapsedTimer>

class QTimer;

namespace residua {

/// The widget that shows an exhibit and passes it mouse events. The picture is computed and drawn in the background,
/// always for the latest settings.
class ExhibitView : public QWidget {
    Q_OBJECT

public:
    ExhibitView();

    /// Shows an exhibit. Null cancels the work, and shows `message` in place of a picture.
    void setExhibit(const Exhibit* exhibit, const ExhibitSettings& settings, const QString& message = {});
    const Exhibit* exhibit() const { return exhibit_; }
    const ExhibitSettings& settings() const { return settings_; }
    void change(const std::function<void(ExhibitSettings&)>& edit);

    /// While it is hidden behind a question it still computes, since the text and the answer may quote its measures.
    void setWorksUnseen(bool works);

    /// Whether the picture is of the present settings, size and theme.
    bool isCurrent() const { return picture_.job == job(); }
    /// The settings and measures of the last picture; none if that is of another step or has failed.
    const Measures& values() const { return picture_.values; }
    /// What the last picture was drawn from; null where values() has none.
    const std::shared_ptr<const ExhibitOutput>& output() const { return picture_.shown; }
    /// Why there is no picture.
    const QString& failure() const { return picture_.failure; }

signals:
    void settingsChanged();
    void pictured();

private:
    /// Everything that a picture depends on.
    struct Job {
        const Exhibit* exhibit = nullptr;
        ExhibitSettings settings;
        QSize size;
        double pixelRatio = 1;
        const Theme* theme = nullptr;

        bool computesAs(const Job& other) const { return exhibit == other.exhibit && settings == other.settings; }
        bool operator==(const Job&) const = default;
    };
    struct Picture {
        Job job = {};
        std::shared_ptr<const ExhibitOutput> shown = {};
        Measures values = {};
        QImage image = {};
        std::vector<QRectF> panes = {};
        QString failure = {};
    };

    static void draw(Picture& picture, TaskControl& control);
    Job job() const { return {exhibit_, settings_, size(), devicePixelRatio(), &theme()}; }
    void keepUp();
    void abandon();
    void take(Picture picture);
    void showProgress();
    void point(Pointer::Phase phase, const QMouseEvent& event);

    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

    const Exhibit* exhibit_ = nullptr;
    ExhibitSettings settings_;
    Picture picture_;
    bool worksUnseen_ = false;
    std::optional<Job> working_;
    std::int64_t ticket_ = 0; ///< counts the jobs, so that the result of an abandoned one is ignored
    QElapsedTimer workClock_;
    std::optional<Pointer> pointer_;
    QTimer* watch_;
    class ProgressStrip* progress_;
    BackgroundTask<> task_;
};

} // namespace residua
