#pragma once

// The base class and the helpers of the Spectrum, Sweep, Speed and Problems tabs.

#include "app/session/background_task.hpp"
#include "app/session/page.hpp"
#include "app/views/analysis/plots.hpp"

#include <QScrollArea>

class QBoxLayout;
class QComboBox;
class QLabel;
class QPushButton;
class QToolButton;

namespace residua {

/// Keeps a control and a view setting equal. The user's choice outlasts a change of problem.
void bindChoice(Workspace& workspace, QComboBox* choice, const ChoiceSetting<int>& setting);
template <class Enum>
void bindChoice(Workspace& workspace, QComboBox* choice, const ChoiceSetting<Enum>& setting) {
    bindChoice(workspace, choice, ChoiceSetting<int>{setting.key, setting.names});
}
void bindToggle(Workspace& workspace, QToolButton* toggle, const SwitchSetting& setting);

QPushButton* makeButton(const QString& name, const QString& tip);

/// Charts under their titles, or a sentence in their place. It scrolls if their rows need more room.
class PlotBoard : public QScrollArea {
public:
    PlotBoard(const QString& name, Qt::Orientation orientation);
    void showPlots(const std::vector<TitledPlot>& plots, const QString& otherwise);

private:
    struct Slot {
        QWidget* whole;
        QLabel* title;
        ChartView* chart;
    };

    QString name_;
    QBoxLayout* layout_;
    QLabel* message_;
    std::vector<Slot> slots_;
};

/// A tab with charts, a table and remarks below them, and a strip of controls.
class AnalysisTab : public SolveTab {
public:
    Panels panels() final { return {.viewControls = {stripFrame_}}; }
    bool appliesTo(const Problem& problem) const override;

protected:
    AnalysisTab(Workspace& workspace, std::string_view key, const QString& title);

    /// Updates the tab. It is called when the tab is shown and, while it is visible, on the tick after the study has
    /// changed.
    virtual void showStudy() = 0;
    /// Adds a row of controls to the strip. Null adds a stretch.
    void addControls(std::initializer_list<QWidget*> controls);
    /// The first row is the heading. All is plain text.
    void showTable(const std::vector<QStringList>& rows, const QStringList& remarks);
    /// Schedules showStudy() for the next tick.
    void touch() { stale_ = true; }

    Workspace& workspace() const { return workspace_; }
    const Study& study() const { return workspace_.study(); }
    PlotBoard& board() const { return *board_; }

private:
    void showEvent(QShowEvent* event) override;

    Workspace& workspace_;
    PlotBoard* board_;
    QLabel *table_, *remarks_;
    QFrame* stripFrame_;
    QBoxLayout* strip_;
    bool stale_ = true;
};

/// Readies the engine thread for a measurement: clears the error message and lifts the limit on its pace.
void prepareEngine(Workspace& workspace);

/// Has `store` put each of a task's results into the study, and calls `ended` after the last, or when the problem
/// changes. `owner` holds the task.
template <class Result, class Store, class Ended>
void storeResults(BackgroundTask<Result>& task, Workspace& workspace, QObject* owner, Store store, Ended ended) {
    QObject::connect(&workspace, &Workspace::problemChanged, owner, [&task, ended] {
        if (task.isPending()) {
            task.cancel();
            ended();
        }
    });
    QObject::connect(&workspace, &Workspace::ticked, owner, [&task, &workspace, store, ended] {
        const bool wasPending = task.isPending();
        if (const auto result = task.take(workspace))
            workspace.editResults([&](Study& study) { store(study, result); });
        if (wasPending && !task.isPending())
            ended();
    });
}

} // namespace residua
