#pragma once

#include "app/session/background_task.hpp"
#include "app/views/field/field_view.hpp"
#include "app/views/field/marks.hpp"

namespace residua {

/// Draws the boundary conditions over the field, and finds the boundary under a click. Both are computed in the
/// background, since their cost grows with the mesh.
class MeshOverlay : public QObject {
    Q_OBJECT

public:
    MeshOverlay(Workspace& workspace, FieldView& field, QObject* parent);

    /// Signals placeFound(), unless the problem changes first.
    void findPlace(const Point& point);

    /// The open problem's default values; empty until defaultsChanged().
    const fem::Defaults& defaults() const { return drawing_->defaults; }

signals:
    void defaultsChanged();
    void placeFound(const std::string& place);

private:
    struct Drawing {
        fem::Defaults defaults;
        std::vector<Mark> marks;
    };
    void takeProblem();
    void poll();

    Workspace& workspace_;
    FieldView& field_;
    std::shared_ptr<const Drawing> drawing_ = std::make_shared<const Drawing>();
    BackgroundTask<Drawing> drawer_;
    BackgroundTask<std::string> finder_;
};

} // namespace residua
