#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/analysis/problem_adder.hpp"
#include "app/views/analysis/problem_plots.hpp"
#include "app/views/analysis/tab_parts.hpp"
#include "app/views/analysis/tabs.hpp"
#include "engine/base/subtask_control.hpp"
#include "engine/problem/mesh_problem.hpp"
#include "engine/run/race.hpp"
#include "engine/study/imported_runs.hpp"
#include "engine/study/systems.hpp"

#include <QComboBox>
#include <QPushButton>
#include <QToolButton>

namespace residua {
namespace {

const ChoiceSetting<Cost> costSetting{"problems.cost", {"iterations", "seconds"}};
const ChoiceSetting<int> chartSetting{"problems.chart", {"size", "profile"}};

/// Requests that a problem has no run of, and then their runs.
struct Backlog {
    std::shared_ptr<const Problem> problem;
    std::vector<RunRequest> requests;
    Runs runs = {};
};

/// What the selected system's race has, and the other systems lack.
std::vector<Backlog> backlogOf(const Study& study) {
    std::vector<Backlog> all;
    for (const StudySystem* system : systemsOf(study)) {
        if (system == &study || !system->problem->system || system->problem->lacksMatrix)
            continue;
        Backlog own{system->problem, {}};
        for (const auto& wanted : study.runs) {
            const auto isIt = [&](const auto& run) {
                return run->outcome.verdict != Verdict::cancelled && isSameRequest(run->request, wanted->request);
            };
            if (!wanted->solver.traits().foreign && std::ranges::none_of(system->runs, isIt))
                own.requests.push_back(wanted->request);
        }
        if (!own.requests.empty())
            all.push_back(std::move(own));
    }
    return all;
}

/// Each result holds all that is done so far.
void storeRuns(Study& study, const std::shared_ptr<const std::vector<Backlog>>& done) {
    for (auto* systems : {&study.earlier, &study.later}) {
        for (StudySystem& system : *systems) {
            const auto own = std::ranges::find(*done, system.problem, &Backlog::problem);
            if (own == done->end() || own->runs.empty())
                continue;
            Runs runs = withoutImported(system.runs);
            std::erase_if(runs, [&](const auto& run) {
                return std::ranges::any_of(own->requests, std::bind_front(isSameRequest, run->request));
            });
            for (const Runs& more : {own->runs, importedRuns(system.runs)})
                runs.insert(runs.end(), more.begin(), more.end());
            system.runs = std::move(runs);
        }
    }
}

class ProblemsTab final : public AnalysisTab {
public:
    explicit ProblemsTab(Workspace& workspace)
        : AnalysisTab(workspace, page_key::problems, "Problems"), task_(workspace) {
        storeResults(task_, workspace, this, storeRuns, [this] { touch(); });
        QComboBox* cost = makeChoice("Cost", "What the methods are compared by", "flat");
        cost->addItems({"Iterations", "Time"});
        bindChoice(workspace, cost, costSetting);
        QComboBox* chart = makeChoice("Comparison", "How the problems are set side by side", "flat");
        chart->addItems({"against size", "as a profile"});
        bindChoice(workspace, chart, chartSetting);
        addControls({cost, chart, nullptr, makeProblemAdder(workspace), solve_});
        connect(solve_, &QPushButton::clicked, this, [this] { isAsked_ = true; });
        connect(&workspace, &Workspace::problemChanged, this, [this] {
            isAsked_ = false;
            systems_ = systemCount(study());
        });
        connect(&workspace, &Workspace::ticked, this, &ProblemsTab::solveWhenFree);
    }

    bool appliesTo(const Problem& problem) const override {
        return systemCount(study()) > 1 && problem.system && !study().recorded;
    }

private:
    /// Problems that have just been added are solved unasked. The race that is going on comes first.
    void solveWhenFree() {
        isAsked_ = (std::exchange(systems_, systemCount(study())) < systems_ && isVisible()) || isAsked_;
        if (!isAsked_ || study().runs.empty() || workspace().engine().status().state != Worker::State::idle)
            return;
        isAsked_ = false;
        prepareEngine(workspace());
        task_.stream([backlog = backlogOf(study())](const auto& publish, TaskControl& control) mutable {
            for (std::size_t k = 0; k < backlog.size(); ++k) {
                SubtaskControl solving(control, "Solving the problems", k, backlog.size());
                fem::requireSolvableStep(*backlog[k].problem);
                backlog[k].runs = race(*backlog[k].problem, backlog[k].requests, {}, solving);
                if (backlog[k].runs.back()->outcome.verdict == Verdict::cancelled)
                    throw Cancelled();
                publish(backlog);
            }
        });
        touch();
    }

    void showStudy() override {
        const bool isBusy = task_.isPending() || isAsked_;
        solve_->setEnabled(!isBusy && !backlogOf(study()).empty());
        if (!hasComparison(study())) {
            board().showPlots({}, isBusy ? "Solving…" : "Solve all races this problem's methods on the others.");
            showTable({}, {});
            return;
        }
        const Comparison comparison = comparisonOf(study());
        const Cost cost = viewSetting(study(), costSetting);
        const auto plot = viewSetting(study(), chartSetting) == 0 ? sizePlot : profilePlot;
        board().showPlots({plot(comparison, cost)}, {});

        constexpr std::size_t mostRows = 8;
        std::vector<QStringList> rows;
        for (const std::vector<std::string>& cells : comparisonCells(comparison, cost))
            std::ranges::transform(cells, std::back_inserter(rows.emplace_back()), toQt);
        const bool isCut = rows.size() > mostRows + 1;
        rows.resize(std::min(rows.size(), mostRows + 1));
        showTable(rows,
                  isCut ? QStringList("The report and the exported table have all the problems.") : QStringList());
    }

    BackgroundTask<std::vector<Backlog>> task_;
    bool isAsked_ = false;
    std::size_t systems_ = 1;
    QPushButton* solve_ = makeButton("Solve all", "Race this problem's methods on each problem that lacks them");
};

} // namespace

std::string problemsViewName(const Study& study) {
    const bool byTime = viewSetting(study, costSetting) == Cost::seconds;
    if (viewSetting(study, chartSetting) == 0)
        return byTime ? "time-by-size" : "iterations-by-size";
    return byTime ? "profile" : "iteration-profile";
}

Page* makeProblemsTab(Workspace& workspace) {
    return new ProblemsTab(workspace);
}

} // namespace residua
