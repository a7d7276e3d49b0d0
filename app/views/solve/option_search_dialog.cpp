#include "app/views/solve/panels.hpp"

#include "app/session/background_task.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/common/solver_fields.hpp"
#include "engine/base/input_error.hpp"
#include "engine/petsc/installation.hpp"
#include "engine/petsc/option_search.hpp"
#include "engine/run/race.hpp"
#include "engine/study/recording/recorded_solve.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QDialog>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTreeWidget>

namespace residua {
namespace {

class OptionSearchDialog final : public QDialog {
public:
    OptionSearchDialog(Workspace& workspace, QWidget* window, petsc::SearchRequest request)
        : QDialog(window), workspace_(workspace), problem_(workspace.study().problem), request_(std::move(request)) {
        setWindowTitle("Find better options");
        setAttribute(Qt::WA_DeleteOnClose);
        describe(table_, "Trials", "The settings that were tried, the fastest to a right answer first");
        table_->setHeaderLabels({"Method", "Verdict", "Iterations", "Time"});
        table_->setRootIsDecorated(false);
        table_->header()->setStretchLastSection(false);
        table_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        alignNumbers(*table_->headerItem());
        describe(line_, "The line to paste", "The selected setting's options, with your solver's prefix");
        line_->setReadOnly(true);
        line_->setWordWrapMode(QTextOption::WordWrap);
        line_->setFixedHeight(6 * fontMetrics().lineSpacing() + 12);
        budget_->setPlaceholderText(QString::number(petsc::usualSearchSeconds));
        budget_->setFixedWidth(60);
        describe(budget_, "Time budget", "The seconds that the next search may take");

        auto* row = new QHBoxLayout;
        QLabel* caption = makeLabel("Seconds at most", "muted");
        caption->setWordWrap(false);
        row->addWidget(caption);
        row->addWidget(budget_);
        const auto addButton = [&](const QString& name, const QString& tip, const std::function<void()>& action) {
            auto* button = new QPushButton(name);
            button->setAutoDefault(false);
            describe(button, name, tip);
            connect(button, &QPushButton::clicked, this, action);
            row->addWidget(button);
            return button;
        };
        again_ = addButton("Search again", "Try them all anew", [this] { start(); });
        stop_ = addButton("Stop", "End the search, and keep what it has found", [this] { task_.cancel(); });
        row->addStretch();
        add_ = addButton("Add to the runs", "Show the selected trial beside the study's runs", [this] { addRun(); });
        copy_ = addButton("Copy the line", "Copy the selected setting's options",
                          [this] { QGuiApplication::clipboard()->setText(line_->toPlainText()); });
        addButton("Close", "End the search, and close this", [this] { close(); });
        auto* column = new QVBoxLayout(this);
        column->setSpacing(10);
        for (QWidget* part : std::initializer_list<QWidget*>{status_, table_, line_, advice_})
            column->addWidget(part);
        column->addLayout(row);
        resize(660, 460);

        connect(table_, &QTreeWidget::currentItemChanged, this, [this] { showSelected(); });
        connect(&workspace, &Workspace::ticked, this, [this] { follow(); });
        connect(&workspace, &Workspace::problemChanged, this, &QDialog::close);
        start();
    }

private:
    struct Progress {
        petsc::Ranking ranking;
        std::string trouble = {};
    };

    static void alignNumbers(QTreeWidgetItem& item) {
        for (const int column : {2, 3})
            item.setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }

    void start() {
        try {
            request_.seconds = numberIn(*budget_).value_or(petsc::usualSearchSeconds);
        } catch (const InputError& error) {
            showProgress({{}, error.what()});
            return;
        }
        showProgress({});
        task_.stream([problem = problem_, request = request_](const auto& publish, TaskControl& control) mutable {
            request.publish = [&](const petsc::Ranking& ranking) { publish({ranking}); };
            try {
                petsc::findOptions(*problem, request, control);
            } catch (const petsc::Unavailable& lack) {
                publish({{}, std::string(lack.what()) + " " + std::string(petsc::howToInstall)});
            }
        });
        follow();
    }

    void follow() {
        if (const auto progress = task_.take(workspace_))
            showProgress(*progress);
        const petsc::Ranking& ranking = progress_.ranking;
        const bool isFound = !ranking.empty() && ranking.front().isRight();
        status_->setText(task_.isPending()            ? toQt(task_.status().stage) + "…"
                         : !progress_.trouble.empty() ? toQt(progress_.trouble)
                         : isFound ? toQt(ranking.front().run->method) + " gave a right answer first, in " +
                                         secondsText(ranking.front().seconds()) + "."
                                   : "None gave a right answer. More time may help.");
        again_->setVisible(!task_.isPending());
        stop_->setVisible(task_.isPending());
    }

    void showProgress(const Progress& progress) {
        table_->clear();
        progress_ = progress;
        for (const petsc::Trial& trial : progress_.ranking) {
            const Run& run = *trial.run;
            auto* item = new QTreeWidgetItem(table_, {toQt(run.method), toQt(verdictName(run.outcome.verdict)),
                                                      countText(run.iterations), secondsText(trial.seconds())});
            item->setForeground(1, trial.isRight() ? theme().good : theme().muted);
            alignNumbers(*item);
        }
        table_->setCurrentItem(table_->topLevelItem(0));
        showSelected();
    }

    const petsc::Trial* selected() const {
        const int row = table_->indexOfTopLevelItem(table_->currentItem());
        return row >= 0 && row < std::ssize(progress_.ranking) ? &progress_.ranking[row] : nullptr;
    }

    void showSelected() {
        const petsc::Trial* trial = selected();
        line_->setPlainText(trial != nullptr ? toQt(trial->line) : "");
        advice_->setText(trial != nullptr ? typeset(trial->run->outcome.reason) + " " + toQt(trial->advice) : "");
        copy_->setEnabled(trial != nullptr);
        add_->setEnabled(trial != nullptr && std::ranges::count(workspace_.study().runs, trial->run) == 0);
    }

    void addRun() {
        if (workspace_.engine().status().state != Worker::State::idle) { // its next snapshot would drop the run
            advice_->setText("Let the race end first, or cancel it.");
            return;
        }
        workspace_.editResults([&](Study& study) { study.runs.push_back(selected()->run); });
        workspace_.select({workspace_.study().runs.size() - 1});
        showSelected();
    }

    Workspace& workspace_;
    std::shared_ptr<const Problem> problem_;
    petsc::SearchRequest request_;
    Progress progress_;
    QLabel *status_ = makeLabel({}, "heading"), *advice_ = makeLabel({}, "muted");
    QTreeWidget* table_ = new QTreeWidget;
    QPlainTextEdit* line_ = new QPlainTextEdit;
    QLineEdit* budget_ = new QLineEdit;
    QPushButton *again_ = nullptr, *stop_ = nullptr, *add_ = nullptr, *copy_ = nullptr;
    BackgroundTask<Progress> task_;
};

} // namespace

void openOptionSearch(Workspace& workspace, QWidget* window, const RunRequest& common, bool keepsTolerance) {
    const Study& study = workspace.study();
    if (!study.problem || !study.problem->system || (study.problem->lacksMatrix && !study.problem->thinning))
        throw InputError("There is no system to try options on.");
    validateRequests({&common, 1});
    (new OptionSearchDialog(workspace, window, petsc::searchFor(study, common, keepsTolerance)))->open();
}

} // namespace residua
