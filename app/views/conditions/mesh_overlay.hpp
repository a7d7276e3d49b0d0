#pragma once

#include "app/session/background.hpp"
#include "app/views/field/field_view.hpp"
#include "app/views/field/marks.hpp"

namespace residua {

/// Draws the open problem's conditions over its field, and turns clicks into places. Both are worked out in the
/// background, as they grow with the mesh.
class MeshOverlay : public QObject {
    Q_OBJECT

public:
    MeshOverlay(Workspace& workspace, FieldView& field, QObject* parent);

    /// Signals placeFound(), unless the problem changes first.
    void findPlace(const Point& point);

    /// Of the open problem; empty until defaultsChanged().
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
    Background<Drawing> drawer_;
    Background<std::string> finder_;
};

} // namespace residua
