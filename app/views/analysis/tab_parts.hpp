#pragma once

// What the tabs that compare methods are made of.

#include "app/session/page.hpp"
#include "app/views/analysis/plots.hpp"
#include "engine/base/latest.hpp"

#include <QScrollArea>

class QBoxLayout;
class QComboBox;
class QLabel;
class QPushButton;
class QToolButton;

namespace residua {

/// Keeps a control and a view setting equal. The user's choice outlasts a change of problem.
void bindChoice(Workspace& workspace, QComboBox* choice, const ChoiceSetting& setting);
void bindToggle(Workspace& workspace, QToolButton* toggle, const std::string& name);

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
    QString title() const final { return title_; }
    bool appliesTo(const Problem& problem) const final;

protected:
    AnalysisTab(Workspace& workspace, const QString& title);

    /// Called when the tab comes to show, and while it shows, a tick after the study has changed.
    virtual void showStudy() = 0;
    /// Adds a row to the strip. Null stands for room to spare.
    void addControls(std::initializer_list<QWidget*> controls);
    /// The first row is the heading. All is plain text.
    void showTable(const std::vector<QStringList>& rows, const QStringList& remarks);
    /// Has the tab drawn again at the next tick.
    void touch() { stale_ = true; }

    Workspace& workspace() const { return workspace_; }
    const Study& study() const { return workspace_.study(); }
    PlotBoard& board() const { return *board_; }

private:
    void showEvent(QShowEvent* event) override;

    Workspace& workspace_;
    QString title_;
    PlotBoard* board_;
    QLabel *table_, *remarks_;
    QBoxLayout* strip_;
    bool stale_ = true;
};

/// Work on the workspace's engine, so that Pause and Cancel act on it, whose results go into the study as they come.
template <class Result>
class EngineTask : public QObject {
public:
    using Publish = std::function<void(const Result&)>;

    EngineTask(Workspace& workspace, std::function<void(Study&, std::shared_ptr<const Result>)> store)
        : workspace_(workspace) {
        connect(&workspace, &Workspace::problemChanged, this, &EngineTask::end);
        connect(&workspace, &Workspace::ticked, this, [this, keep = std::move(store)] {
            const bool ended = results_.use_count() == 1;
            if (const auto result = results_ ? results_->take() : nullptr)
                workspace_.editResults([&](Study& study) { keep(study, result); });
            if (ended)
                end();
        });
    }

    void start(std::function<void(const Publish&, TaskControl&)> work) {
        results_ = std::make_shared<Latest<Result>>();
        workspace_.showError({});
        workspace_.engine().setPace(0);
        workspace_.engine().start([results = results_, task = std::move(work)](TaskControl& control) {
            task([&](const Result& result) { results->publish(result); }, control);
        });
        startedOrEnded();
    }
    bool isRunning() const { return results_ != nullptr; }

    std::function<void()> startedOrEnded = [] {};

private:
    void end() {
        if (std::exchange(results_, nullptr))
            startedOrEnded();
    }

    Workspace& workspace_;
    std::shared_ptr<Latest<Result>> results_; ///< shared with the task for as long as that lives
};

} // namespace residua
