#pragma once

#include "app/render/charts/convergence.hpp"
#include "app/session/background_task.hpp"

class QToolButton;

namespace residua {

/// The chart of the study's runs. It follows the results, the selected run and the view settings, and takes other
/// programs' histories by a drop or from its menu.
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
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void addCurves(const QStringList& paths);
    /// Adds and removes imported runs, as one step that can be undone.
    void changeCurves(const QString& what, const Runs& added, const Runs& removed);

    Workspace& workspace_;
    QWidget* corner_;
    QToolButton* theory_;
    std::size_t shownRun_ = 0;
    RaceScale scale_;
    std::optional<double> marked_;
    BackgroundTask<Continuation> reading_;
};

} // namespace residua
