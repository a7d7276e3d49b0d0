#include "app/views/solve/panels.hpp"

#include "app/render/charts/convergence.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "engine/run/run.hpp"
#include "engine/run/treatments.hpp"

#include <QLabel>

#include <algorithm>
#include <map>
#include <utility>

namespace residua {
namespace {

QString countOf(const Run& run) {
    return isSuccess(run.outcome.verdict) ? countText(run.iterations) : toQt(verdictName(run.outcome.verdict));
}

class RefinementCounts final : public QLabel {
public:
    explicit RefinementCounts(Workspace& workspace) : workspace_(workspace) {
        describe(this, "Iterations by refinement", "The iterations that each method took on each level of the mesh");
        setTextFormat(Qt::RichText);
        setTextInteractionFlags(Qt::TextSelectableByMouse);
        hide();
        connect(&workspace, &Workspace::inputChanged, this, [this] { levels_.clear(); });
        connect(&workspace, &Workspace::resultsChanged, this, &RefinementCounts::takeResults);
    }

private:
    struct Level {
        Index unknowns = 0;
        std::vector<std::pair<RunRequest, QString>> counts;

        auto find(const Run& run) const {
            return std::ranges::find_if(counts,
                                        [&](const auto& count) { return isSameRequest(count.first, run.request); });
        }
    };

    void takeResults() {
        const Study& study = workspace_.study();
        ProblemSetup setup = study.problem->setup;
        const int refinements = std::exchange(setup.refinements, 0);
        if (std::exchange(unrefined_, setup) != setup)
            levels_.clear();
        // A level that was left before any run had ended has nothing to say.
        std::erase_if(levels_, [](const auto& level) { return level.second.counts.empty(); });
        if (study.problem->system) {
            Level& level = levels_[refinements];
            level.unknowns = study.problem->system->matrix->rows;
            for (const auto& run : study.runs)
                if (run->outcome.verdict != Verdict::running && run->outcome.verdict != Verdict::cancelled) {
                    if (const auto earlier = level.find(*run); earlier != level.counts.end())
                        level.counts.erase(earlier);
                    level.counts.emplace_back(run->request, countOf(*run));
                }
        }
        setVisible(levels_.size() > 1);
        if (levels_.size() > 1)
            showTable(study.runs);
    }

    void showTable(const Runs& runs) {
        const auto row = [this](const QString& title, auto cellOf) {
            QStringList cells;
            for (const auto& [refinements, level] : levels_)
                cells << "<td align=right>" + cellOf(level) + "</td>";
            return "<tr><td>" + title.toHtmlEscaped() + "&nbsp;&nbsp;&nbsp;</td>" +
                   cells.join("<td>&nbsp;&nbsp;→&nbsp;&nbsp;</td>") + "</tr>";
        };
        QString rows = row("Iterations, by unknowns", [](const Level& level) {
                           return countText(level.unknowns);
                       }).replace("<tr>", "<tr style='font-weight: 600'>");
        for (const auto& run : runs) {
            const QString ofAuto = "Auto" + toQt(titleSuffix(run->request.settings.treatments));
            rows += row(run->request.solver.traits().automatic ? ofAuto : titleOf(*run), [&](const Level& level) {
                const auto count = level.find(*run);
                return count != level.counts.end() ? count->second : "–";
            });
        }
        setText("<table cellspacing=0>" + rows + "</table>");
    }

    Workspace& workspace_;
    ProblemSetup unrefined_;
    std::map<int, Level> levels_; ///< by the number of refinements
};

} // namespace

QWidget* makeRefinementCounts(Workspace& workspace) {
    return new RefinementCounts(workspace);
}

} // namespace residua
