#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/analysis/spectrum_words.hpp"
#include "app/views/analysis/tab_parts.hpp"
#include "app/views/analysis/tabs.hpp"
#include "app/views/field/field_options.hpp"
#include "engine/analysis/estimate_spectrum.hpp"
#include "engine/analysis/predictions.hpp"
#include "engine/study/fields.hpp"
#include "kernels/solvers/solver_spec.hpp"

#include <QPushButton>
#include <QToolButton>

namespace residua {
namespace {

/// Fills in the study's spectra one at a time, while nothing that is being timed needs the cores.
class Estimates {
public:
    enum class State { done, working, waiting };

    explicit Estimates(Workspace& workspace) : workspace_(workspace) {}

    void forget() {
        estimate_.cancel();
        tried_.clear();
        ticksUnchanged_ = 0;
    }

    /// Called at each tick. `asked` says that the user is looking for more than the matrix's condition.
    State advance(bool asked) {
        if (const auto spectrum = estimate_.take(workspace_))
            store(*spectrum);
        const bool free = coresAreFree();
        if (const auto next = estimate_.isPending() ? std::nullopt : nextWanted(asked)) {
            if (!free)
                return State::waiting;
            tried_.push_back(*next);
            estimate_.start([problem = workspace_.study().problem, of = *next](TaskControl& control) {
                return estimateSpectrum(*problem, of, Effort::thorough, control);
            });
        }
        estimate_.setPaused(!free);
        return !estimate_.isPending() ? State::done : free ? State::working : State::waiting;
    }

private:
    std::int64_t entries() const {
        const auto& problem = workspace_.study().problem;
        return problem && hasSpectrum(*problem) ? problem->system->matrix->storedEntries() : -1;
    }
    bool isSmall() const { return entries() <= 300'000; }

    /// A small problem whose race lasts is being played slowly, and leaves the cores idle.
    bool coresAreFree() {
        constexpr int ticksToStartRace = 3, ticksOfSlowRace = 40;
        const bool racing = workspace_.engine().status().state == Worker::State::running;
        ticksUnchanged_ = std::exchange(racing_, racing) == racing ? std::min(ticksUnchanged_ + 1, ticksOfSlowRace) : 0;
        return racing ? isSmall() && ticksUnchanged_ == ticksOfSlowRace : ticksUnchanged_ >= ticksToStartRace;
    }

    std::optional<Preconditioning> nextWanted(bool asked) const {
        constexpr std::int64_t mostEntriesUnasked = 20'000'000;
        const Study& study = workspace_.study();
        if (entries() < 0 || (!asked && entries() > mostEntriesUnasked))
            return std::nullopt;
        std::vector<Preconditioning> wanted = preconditioningsOf(asked || isSmall() ? study.runs : Runs());
        if (asked && viewSetting(study, everySpectrumSetting))
            for (const SolverType& preconditioner : preconditioners().types)
                wanted.push_back({.name = std::string(preconditioner.name)});
        for (const Preconditioning& of : wanted) {
            // A study from the command line may hold a quick estimate, which has no mode.
            const Spectrum* known = study.spectra ? study.spectra->find(of) : nullptr;
            if ((known == nullptr || !known->slowestMode) && std::ranges::count(tried_, of) == 0)
                return of;
        }
        return std::nullopt;
    }

    void store(const Spectrum& spectrum) {
        workspace_.editResults([&](Study& study) {
            Spectra spectra = study.spectra ? *study.spectra : Spectra();
            const auto old = std::ranges::find(spectra.all, spectrum.of, &Spectrum::of);
            (old != spectra.all.end() ? *old : spectra.all.emplace_back()) = spectrum;
            study.spectra = std::make_shared<const Spectra>(std::move(spectra));
        });
    }

    Workspace& workspace_;
    std::vector<Preconditioning> tried_;
    bool racing_ = false;
    int ticksUnchanged_ = 0;
    BackgroundTask<Spectrum> estimate_;
};

class SpectrumTab final : public AnalysisTab {
public:
    explicit SpectrumTab(Workspace& workspace)
        : AnalysisTab(workspace, page_key::spectrum, "Spectrum"), estimates_(workspace) {
        QToolButton* every = makeToggle("Every preconditioner", "Estimate them all, not only those in the race");
        bindToggle(workspace, every, everySpectrumSetting);
        addControls({every, nullptr, mode_});

        connect(mode_, &QPushButton::clicked, this, [&workspace] {
            workspace.setView(field_setting::kind, Field::mode);
            workspace.setView(pageSetting, page_key::field);
        });
        connect(&workspace, &Workspace::problemChanged, this, [this] { estimates_.forget(); });
        connect(&workspace, &Workspace::ticked, this, [this] {
            const bool asked =
                isVisible() || showsTheory(study()) || viewSetting(study(), field_setting::kind) == Field::mode;
            if (const Estimates::State state = estimates_.advance(asked); std::exchange(state_, state) != state)
                touch();
        });
    }

private:
    void showStudy() override {
        const QString activity = state_ == Estimates::State::working ? "Estimating…"
                                 : state_ == Estimates::State::waiting
                                     ? "The estimate waits, so as not to slow the race. Pause the race to have it now."
                                     : "";
        std::vector<QStringList> rows{{"Eigenvalues", "Least", "Greatest", "Condition"}};
        QStringList remarks, said;
        for (const Spectrum* spectrum : shownSpectra(study())) {
            const auto& values = spectrum->eigenvalues;
            const QString doubt = spectrum->eigenvaluesSettled ? "" : "?";
            rows.push_back({titleOf(spectrum->of), values.empty() ? "–" : eigenvalueText(values.front()) + doubt,
                            values.empty() ? "–" : eigenvalueText(values.back()) + doubt, conditionText(*spectrum)});
            // A sentence that holds for several is said once.
            QStringList fresh;
            for (const QString& sentence :
                 typeset(spectrum->remark).replace(". ", ".\n").split('\n', Qt::SkipEmptyParts))
                if (!said.contains(sentence))
                    fresh << sentence;
            said << fresh;
            if (!fresh.empty())
                remarks << titleOf(spectrum->of) + ": " + fresh.join(' ');
        }
        const std::vector<TitledPlot> plots = spectrumPlots(study());
        if (!activity.isEmpty() && !plots.empty())
            remarks << activity;
        board().showPlots(plots, activity);
        showTable(rows, remarks);
        mode_->setEnabled(slowestModeFor(study(), study().view.selection.run) != nullptr);
    }

    Estimates estimates_;
    Estimates::State state_ = Estimates::State::done;
    QPushButton* mode_ =
        makeButton("Show the slowest mode", "Colour the field by the error that the selected run removes most slowly");
};

} // namespace

Page* makeSpectrumTab(Workspace& workspace) {
    return new SpectrumTab(workspace);
}

} // namespace residua
