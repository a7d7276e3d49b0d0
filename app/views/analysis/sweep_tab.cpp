#include "app/render/figure.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/analysis/problem_adder.hpp"
#include "app/views/analysis/tab_parts.hpp"
#include "app/views/analysis/tabs.hpp"
#include "app/views/common/method_editor.hpp"
#include "engine/analysis/run_sweep.hpp"
#include "engine/base/input_error.hpp"
#include "engine/report/analysis_requests.hpp"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

namespace residua {
namespace {

const ChoiceSetting<SweepParameter> parameterSetting{"sweep.parameter",
                                                     {sweepParameterNames.begin(), sweepParameterNames.end()}};
const ChoiceSetting<int> methodSetting{"sweep.methods", {"raced", "rb-sor", "jacobi", "gabp", "gabp-sync", "cg+ssor"}};
/// The range, as it was typed.
constexpr TextSetting fromSetting{"sweep.from"}, toSetting{"sweep.to"}, countSetting{"sweep.values"};

QLabel* makeWord(const QString& text) {
    QLabel* label = makeLabel(text, "muted");
    label->setWordWrap(false);
    label->setMinimumWidth(0);
    return label;
}

QStringList rowOf(const SweepSeries& series, SweepParameter parameter) {
    const SweepPoint* shown = bestOf(series);
    const bool sizes = parameter == SweepParameter::size;
    for (const SweepPoint& point : series.points)
        shown = sizes && isSuccess(point.verdict) ? &point : shown;
    if (shown == nullptr)
        return {titleOf(series.request), "–", "–", "–"};
    QStringList row{titleOf(series.request),
                    sizes ? countText(std::llround(shown->value)) : numberText(shown->value, 4),
                    countText(shown->iterations), secondsText(shown->seconds)};
    if (const auto growth = sizes ? growthOf(series) : std::nullopt)
        row << QString::number(*growth, 'f', 2).replace('-', u'−');
    return row;
}

class SweepTab final : public AnalysisTab {
public:
    explicit SweepTab(Workspace& workspace) : AnalysisTab(workspace, page_key::sweep, "Sweep"), task_(workspace) {
        const auto store = [](Study& study, const auto& sweep) { study.sweep = sweep; };
        storeResults(task_, workspace, this, store, [this] { touch(); });
        parameter_->addItems({"ω", "damping", "size"});
        methods_->addItem("the raced methods");
        for (const std::string_view name : std::span(methodSetting.names).subspan(1))
            methods_->addItem(toQt(SolverSpec(name).title()));
        bindChoice(workspace, parameter_, parameterSetting);
        bindChoice(workspace, methods_, methodSetting);
        addControls({makeWord("Vary"), parameter_, makeWord("for"), methods_, nullptr, adopt_});
        addControls({fromWord_, from_, makeWord("to"), to_, makeWord("in"), count_, makeWord("values"), nullptr,
                     makeProblemAdder(workspace), start_});

        connect(start_, &QPushButton::clicked, this, &SweepTab::startSweep);
        connect(adopt_, &QPushButton::clicked, this,
                [this, &workspace] { emit workspace.runsRequested(bestRequests()); });
        for (QComboBox* choice : {parameter_, methods_})
            connect(choice, &QComboBox::activated, this, &SweepTab::clearRange);
    }

private:
    /// A field that edits a setting. While it is blank, the suggestion that it shows holds.
    QLineEdit* makeField(const TextSetting& setting, const QString& name, const QString& tip) {
        auto* field = new QLineEdit;
        field->setFixedWidth(58);
        describe(field, name, tip);
        connect(field, &QLineEdit::textEdited, this,
                [this, setting](const QString& text) { workspace().setView(setting, text.toStdString()); });
        connect(field, &QLineEdit::returnPressed, this, &SweepTab::startSweep);
        return field;
    }

    void clearRange() {
        for (const TextSetting& setting : {fromSetting, toSetting, countSetting})
            workspace().setView(setting, "");
    }

    SweepParameter parameter() const { return static_cast<SweepParameter>(parameter_->currentIndex()); }

    std::vector<RunRequest> requests() const {
        std::vector<RunRequest> all;
        if (methods_->currentIndex() > 0) {
            all.push_back({.solver = methodSetting.format(methods_->currentIndex())});
            if (!study().runs.empty()) {
                all.front().settings.tolerance = study().runs.front()->request.settings.tolerance;
                all.front().settings.maxIterations = study().runs.front()->request.settings.maxIterations;
            }
        } else {
            all = choicesOf(study().runs);
        }
        for (RunRequest& request : all)
            request.device = workspace().device;
        return sweptRequests(all, parameter());
    }

    /// Why there is nothing to sweep, or nothing.
    QString obstacle() const {
        if (!study().problem || !study().problem->system)
            return "Open a matrix or a mesh first.";
        if (parameter() == SweepParameter::size && !whyNotResizable(*study().problem).empty())
            return toQt(whyNotResizable(*study().problem));
        if (!requests().empty())
            return {};
        if (parameter() == SweepParameter::size)
            return "Race some methods first, or choose one below.";
        return parameter() == SweepParameter::omega ? "None of the raced methods has an ω. Choose one below."
                                                    : "Only GaBP has a damping. Choose it below.";
    }

    void startSweep() {
        if (!obstacle().isEmpty())
            return;
        const std::vector<RunRequest> asked = requests();
        SweepRange range = suggestedRange(*study().problem, parameter(), asked);
        try {
            range = {numberIn(*from_).value_or(range.from), numberIn(*to_).value_or(range.to),
                     static_cast<int>(countIn(*count_, SweepRange::mostValues).value_or(range.values))};
        } catch (const InputError&) {
            workspace().showFailure(std::current_exception());
            return;
        }
        prepareEngine(workspace());
        task_.stream(
            [problem = study().problem, varied = parameter(), range, asked](const auto& publish, TaskControl& control) {
                runSweep(*problem, varied, range, asked, publish, control);
            });
        touch();
    }

    std::vector<RunRequest> bestRequests() const {
        std::vector<RunRequest> best;
        if (const auto& sweep = study().sweep; sweep && sweep->parameter != SweepParameter::size) {
            for (const SweepSeries& series : sweep->series)
                if (const SweepPoint* point = bestOf(series))
                    best.emplace_back(withValue(series.request, sweep->parameter, point->value)).device =
                        workspace().device;
        }
        return best;
    }

    void showRange() {
        const SweepRange range = suggestedRange(*study().problem, parameter(), requests());
        from_->setPlaceholderText(numberText(range.from, 5));
        to_->setPlaceholderText(numberText(range.to, 5));
        count_->setPlaceholderText(countText(range.values));
        for (const auto& [field, setting] : {std::pair(from_, fromSetting), {to_, toSetting}, {count_, countSetting}})
            if (const QString saved = toQt(viewSetting(study(), setting)); saved != field->text())
                field->setText(saved);
        fromWord_->setText(parameter() != SweepParameter::size ? "From"
                           : study().problem->input->mesh      ? "Refinements from"
                                                               : "N from");
    }

    void showStudy() override {
        const QString reason = obstacle();
        if (study().problem && study().problem->system)
            showRange();
        start_->setEnabled(reason.isEmpty());
        adopt_->setEnabled(!task_.isPending() && !bestRequests().empty());

        const Sweep* sweep = study().sweep.get();
        if (sweep == nullptr || sweep->series.empty() || sweep->series.front().points.empty()) {
            board().showPlots({}, task_.isPending()  ? "Sweeping…"
                                  : reason.isEmpty() ? "Sweep solves once for each value, and plots the iterations."
                                                     : reason);
            showTable({}, {});
            return;
        }
        const bool sizes = sweep->parameter == SweepParameter::size;
        std::vector<QStringList> rows{{"Method", sizes ? "Unknowns" : "Best value", "Iterations", "Time"}};
        QStringList remarks = reason.isEmpty() ? QStringList() : QStringList(reason);
        if (sizes) {
            rows.front() << "Growth";
            remarks << "The iterations rise as the unknowns to the power of the growth.";
        }
        for (const SweepSeries& series : sweep->series)
            rows.push_back(rowOf(series, sweep->parameter));
        board().showPlots({sweepPlot(study())}, {});
        showTable(rows, remarks);
    }

    BackgroundTask<Sweep> task_;
    QComboBox* parameter_ = makeChoice("Sweep parameter", "What changes from solve to solve", "flat");
    QComboBox* methods_ = makeChoice("Sweep methods", "Which methods solve", "flat");
    QLabel* fromWord_ = makeWord("From");
    QLineEdit* from_ = makeField(fromSetting, "First value", "Where the sweep begins");
    QLineEdit* to_ = makeField(toSetting, "Last value", "Where the sweep ends");
    QLineEdit* count_ = makeField(countSetting, "Number of values", "How many values to try");
    QPushButton* adopt_ = makeButton("Race the best", "Add each method at its best value to the race");
    QPushButton* start_ = makeButton("Sweep", "Solve once for each value");
};

} // namespace

Page* makeSweepTab(Workspace& workspace) {
    return new SweepTab(workspace);
}

} // namespace residua
