#pragma once

#include "app/lessons/easel.hpp"
#include "app/lessons/exhibit.hpp"

#include <QElapsedTimer>

class QTimer;

namespace residua {

/// Shows an exhibit and passes the mouse on to it. A worker computes and draws; the latest settings win.
class Stage : public QWidget {
    Q_OBJECT

public:
    Stage();

    /// Null ends the work, and leaves `message` in place of a picture.
    void setExhibit(const Exhibit* exhibit, const ExhibitSettings& settings, const QString& message = {});
    const Exhibit* exhibit() const { return exhibit_; }
    const ExhibitSettings& settings() const { return settings_; }
    void change(const std::function<void(ExhibitSettings&)>& edit);

    /// Whether the picture is of the present settings, size and theme.
    bool isCurrent() const { return picture_.wish == wish(); }
    /// The settings and measures of the last picture; none if that is of another step or has failed.
    const Measures& values() const { return picture_.values; }
    /// Why there is no picture.
    const QString& failure() const { return picture_.failure; }

signals:
    void settingsChanged();
    void pictured();

private:
    struct Wish {
        const Exhibit* exhibit = nullptr;
        ExhibitSettings settings;
        QSize size;
        double pixelRatio = 1;
        const Theme* theme = nullptr;

        bool computesAs(const Wish& other) const { return exhibit == other.exhibit && settings == other.settings; }
        bool operator==(const Wish&) const = default;
    };
    struct Picture {
        Wish wish = {};
        std::shared_ptr<const Shown> shown = {};
        Measures values = {};
        QImage image = {};
        std::vector<QRectF> panes = {};
        QString failure = {};
    };

    static void draw(Picture& picture, TaskControl& control);
    Wish wish() const { return {exhibit_, settings_, size(), devicePixelRatio(), &theme()}; }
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
    std::optional<Wish> working_;
    std::int64_t ticket_ = 0; ///< of that work
    QElapsedTimer workClock_;
    std::optional<Pointer> pointer_;
    QTimer* watch_;
    class ProgressStrip* progress_;
    Easel worker_;
};

} // namespace residua
