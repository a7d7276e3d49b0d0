#pragma once

#include "app/session/workspace.hpp"
#include "app/views/field/field_geometry.hpp"

#include <QFrame>

class QComboBox;
class QMenu;
class QSlider;
class QToolButton;

namespace residua {

struct Hierarchy;

/// The strip below the field. It holds no state: it writes the study's view settings, and shows them.
class FieldControls : public QFrame {
public:
    struct Commands {
        std::function<void()> goToWorst, resetView;
    };
    FieldControls(Workspace& workspace, const Commands& commands);

    /// Hides the controls that do not apply to this geometry.
    void setFieldGeometry(const std::shared_ptr<const FieldGeometry>& geometry);

private:
    QWidget* makeCutControls();
    void fillShowMenu(QMenu& menu);
    void fillCompareMenu(QMenu& menu);
    void setPlane(const std::function<void(Cut&)>& change);
    void showSettings();
    /// Null hides the choice.
    void showLevels(const Hierarchy* hierarchy);

    Workspace& workspace_;
    std::shared_ptr<const FieldGeometry> geometry_;
    QComboBox *field_, *level_, *axis_;
    QToolButton *compare_, *worst_, *cut_;
    QSlider *position_, *warpAmount_;
    QAction *fit_ = nullptr, *edges_ = nullptr, *contours_ = nullptr, *slice_ = nullptr, *flip_ = nullptr,
            *warp_ = nullptr;
    QWidget* cutControls_;
};

} // namespace residua
