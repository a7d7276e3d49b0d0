#pragma once

#include "app/session/workspace.hpp"
#include "app/views/field/marks.hpp"
#include "app/views/field/surface_actor.hpp"

#include <QWidget>

namespace residua {

class FieldProvider;

/// The widget that shows a field on the problem's mesh or grid, as the FieldOptions say, with its controls and its
/// probe.
class FieldView : public QWidget {
    Q_OBJECT

public:
    FieldView(Workspace& workspace, FieldProvider& provider);
    ~FieldView() override;

    /// The strip of controls below the picture.
    QWidget* controls() const;
    /// Shows the marks of the open problem's boundary conditions; null for none.
    void setConditions(std::shared_ptr<const std::vector<Mark>> marks);
    /// While it is on, a click signals surfaceClicked() and selects nothing. Turning it on shows the body whole.
    void setPicksFaces(bool picks);

signals:
    /// A click on the mesh's whole skin, including the part that a cut has made transparent.
    void surfaceClicked(const residua::SurfacePick& pick, Qt::KeyboardModifiers modifiers);

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace residua
