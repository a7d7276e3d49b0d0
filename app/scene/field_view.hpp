#pragma once

#include "app/scene/surface_actor.hpp"
#include "app/shell/workspace.hpp"

#include <QWidget>

namespace residua {

/// The selected run's field at the selected iteration, on the problem's mesh or grid, with its controls.
class FieldView : public QWidget {
    Q_OBJECT

public:
    explicit FieldView(Workspace& workspace);
    ~FieldView() override;

    /// For overlays, such as a SurfaceActor. Call redraw() after changing them.
    vtkRenderer& renderer() const;
    void redraw();
    /// Shows a solid cut open or whole, as its Cut button does.
    void setCutOpen(bool open);

signals:
    /// A click on the mesh's whole skin, including the part that a cut has made transparent.
    void surfaceClicked(const residua::SurfacePick& pick, Qt::KeyboardModifiers modifiers);

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace residua
