#pragma once

#include "app/render/scene/scene_view.hpp"
#include "app/views/field/field_scene.hpp"

class QToolButton;

namespace residua {

/// The widget that shows one to four FieldScenes side by side, with one camera and one colour bar.
class FieldViewport : public QWidget {
    Q_OBJECT

public:
    using Pictures = std::shared_ptr<const std::vector<FieldPicture>>;

    FieldViewport();

    /// Shows pictures, of which there is at least one. A camera that the user has moved is kept.
    void present(Pictures pictures);
    void showConditions(std::shared_ptr<const std::vector<Mark>> marks);
    /// Shows a progress line at the bottom, which cancels when clicked; an empty text hides it.
    void showActivity(const QString& text);
    /// The first pane.
    FieldScene& scene() const { return *panes_.front().scene; }

    /// Sets the camera. Empty text shows the whole mesh from its best side.
    void setViewpoint(const std::string& viewpoint);
    /// The viewpoint that shows points from near by, in the camera's present direction.
    std::string viewpointOn(std::span<const Point> points);

signals:
    void activityCancelled();
    void moved(const std::string& viewpoint);
    /// `at` is in the scene's display coordinates.
    void clicked(const residua::FieldScene& scene, QPoint at, Qt::KeyboardModifiers modifiers);

private:
    struct Pane {
        std::shared_ptr<FieldScene> scene;
        SceneView* view;
    };

    void addPane();
    void aim(const Pane& pane);
    void arrange();
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

    std::vector<Pane> panes_; ///< those past the pictures are hidden
    Pictures pictures_ = std::make_shared<const std::vector<FieldPicture>>(1);
    std::shared_ptr<const std::vector<Mark>> conditions_;
    std::string viewpoint_;
    QToolButton* activity_;
};

} // namespace residua
