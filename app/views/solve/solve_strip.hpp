#pragma once

#include "app/session/workspace.hpp"

#include <QWidget>

namespace residua {

/// A bar for each solve of a recording, as high as its iterations and in the colour of its verdict, by time step and
/// Newton step. A dot marks those whose systems were kept. A click selects one.
class SolveStrip final : public QWidget {
public:
    explicit SolveStrip(Workspace& workspace);

private:
    /// The solves that share a bar, because there are more of them than the width has room for.
    struct Bar {
        QRectF room;
        std::size_t first = 0, end = 0;
        std::size_t shown = 0; ///< the one among them that matters most
    };

    std::vector<Bar> bars(const std::vector<const StudySystem*>& systems) const;
    std::optional<std::size_t> solveAt(double x) const;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    bool event(QEvent* event) override;

    Workspace& workspace_;
};

/// Such as "Solve 7, step 3 · gmres+ilu · 1,200 unknowns · 45 iterations · PETSc: CONVERGED_RTOL".
QString solveText(const StudySystem& system);
/// Our verdict on it, in a few words.
QString verdictText(const StudySystem& system);
QColor verdictColour(const StudySystem& system);

} // namespace residua
