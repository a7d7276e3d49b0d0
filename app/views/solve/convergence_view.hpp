#pragma once

#include "app/render/charts/convergence.hpp"
#include "app/session/workspace.hpp"

class QToolButton;

namespace residua {

/// The chart of the study's runs. It follows the results, the selected run and the view settings.
class ConvergenceView : public ChartView {
    Q_OBJECT

public:
    explicit ConvergenceView(Workspace& workspace);

    /// Its controls, for a panel's corner. The caller becomes their owner.
    QWidget* corner() const { return corner_; }
    /// A vertical line at an iteration of the selected run.
    void markIteration(std::optional<double> iteration);

signals:
    /// The user clicks or drags at this iteration of the selected run.
    void iterationPointedAt(double iteration);

private:
    void showRuns();

    Workspace& workspace_;
    QWidget* corner_;
    QToolButton* theory_;
    std::size_t shownRun_ = 0;
    RaceScale scale_;
    std::optional<double> marked_;
};

} // namespace residua
