#include "app/views/solve/panels.hpp"

#include "app/render/charts/convergence.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/analysis/spectrum_words.hpp"
#include "engine/analysis/predictions.hpp"
#include "engine/report/command_text.hpp"
#include "engine/report/run_text.hpp"
#include "engine/study/imported_runs.hpp"

#include <QBoxLayout>
#include <QEvent>
#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QScrollArea>
#include <QStyledItemDelegate>
#include <QTreeWidget>

#include <cmath>
#include <ranges>

namespace residua {
namespace {

enum Column { methodColumn, verdictColumn, iterationsColumn, residualColumn, timeColumn, columnCount };

QColor colourOf(Verdict verdict) {
    if (verdict == Verdict::running || verdict == Verdict::cancelled || verdict == Verdict::notChecked)
        return theme().muted;
    if (isSuccess(verdict))
        return theme().good;
    return verdict == Verdict::limit || verdict == Verdict::unsuitable ? theme().warning : theme().bad;
}

QString sentence(std::string_view words) {
    QString text = typeset(words);
    return text.isEmpty() || text.endsWith('.') ? text : text + ".";
}

QStringList cellsOf(const Run& run, bool paused) {
    const bool running = run.outcome.verdict == Verdict::running;
    const QString verdict = running && paused ? "paused" : toQt(verdictName(run.outcome.verdict));
    if (run.history.empty() && std::isnan(run.residual))
        return {titleOf(run), verdict, "–", "–", "–"};
    return {titleOf(run), verdict, countText(run.iterations),
            numberText(running ? run.history.back() : run.residual, 2),
            isImported(run) && run.solveSeconds == 0 ? "–" : secondsText(run.setupSeconds + run.solveSeconds)};
}

QString outlookOf(const Run& run) {
    if (run.solver.traits().foreign)
        return run.parallel ? "PETSc is at work on it." : "The program is at work on it.";
    if (!run.heldBackBy.empty())
        return "The residual is small enough, but the error is still estimated at " +
               numberText(run.heldBackBy.back().error, 1) + ".";
    const auto remainder = remainderOf(run);
    if (!remainder)
        return run.iterations < 20
                   ? ""
                   : "The residual is not falling at present, so there is no telling how long it needs.";
    const bool pastLimit =
        remainder->iterations > static_cast<double>(run.request.settings.maxIterations - run.iterations);
    return QString("About %1 more at this rate, or %2 of solving%3.")
        .arg(typeset(formatForecast(remainder->iterations)), secondsText(remainder->seconds),
             pastLimit ? ", which is past the iteration limit" : "");
}

/// What the condition makes of the residual.
QString accuracyOf(const Spectra& spectra, const Run& run) {
    const Spectrum* plain = spectra.find();
    if (plain == nullptr || std::isnan(plain->condition) || !isSuccess(run.outcome.verdict))
        return {};
    if (std::isinf(plain->condition))
        return singularRemark;
    const auto bound = errorBound(spectra, run);
    return "With " + conditionText(*plain) +
           (bound && *bound < 1 ? ", the relative error is at most about " + numberText(*bound, 1) + "."
                                : ", the residual says little of the error.");
}

QString detailsOf(const Run& run, const Spectra& spectra) {
    QStringList lines;
    if (const QString theory = typeset(theoryOf(spectra, run)); !theory.isEmpty())
        lines << theory;
    if (!run.choice.empty() && run.outcome.verdict != Verdict::unsuitable)
        lines << sentence(run.choice);
    for (const std::string& note : run.notes)
        lines << sentence(note);
    if (!run.heldBackBy.empty())
        lines << typeset(heldBackText(run));
    if (run.streaming)
        lines << toQt(streamingOf(*run.streaming));
    if (run.solver.traits().foreign) {
        QStringList fields;
        for (const FieldResiduals& field : run.fields)
            if (!field.history.empty())
                fields << toQt(field.name) + " " + numberText(field.history.back().residual, 2);
        if (!fields.isEmpty())
            lines << "Last residual of each field: " + fields.join(" · ");
        lines << sentence(settingsOf(run)).replace(0, 1, 'R');
        for (const auto& [caption, text] : parallelFacts(run) | std::views::reverse)
            lines << QString(caption) + ": " + toQt(text);
    }
    if (run.history.empty() || run.solver.traits().foreign)
        return lines.join('\n');
    QStringList facts{run.device.isGpu() ? QString("On GPU %1").arg(run.device.gpu) : "On the CPU",
                      "set-up " + secondsText(run.setupSeconds), "solve " + secondsText(run.solveSeconds)};
    if (run.omega)
        facts << "ω " + numberText(*run.omega, 4);
    if (run.restarts > 0)
        facts << countText(run.restarts, "restart", "restarts");
    if (std::isfinite(run.backwardError))
        facts << "backward error " + numberText(run.backwardError, 2);
    for (QString& fact : facts)
        fact.replace(' ', QChar::Nbsp);
    return (lines << facts.join(" · ")).join('\n');
}

/// Marks the selected row by its background alone, so that a verdict keeps its colour.
class RowPainter final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, theme().selection);
        QStyleOptionViewItem plain = option;
        plain.state &= ~(QStyle::State_Selected | QStyle::State_MouseOver);
        QStyledItemDelegate::paint(painter, plain, index);
    }
};

class RunsPanel final : public QWidget {
public:
    explicit RunsPanel(Workspace& workspace) : workspace_(workspace) {
        describe(table_, "Runs", "Select a run to see its field, and why it ended as it did");
        table_->setHeaderLabels({"Method", "Verdict", "Iter.", "Residual", "Time"});
        table_->setRootIsDecorated(false);
        table_->setItemDelegate(new RowPainter(table_));
        table_->setUniformRowHeights(true);
        table_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        QHeaderView& header = *table_->header();
        header.setStretchLastSection(false);
        header.setSectionsMovable(false);
        header.setSectionResizeMode(QHeaderView::Fixed);
        header.setSectionResizeMode(methodColumn, QHeaderView::Stretch);
        const std::array widest{"", "not-checked", "100,000", "8.8·10⁻¹⁸", "888.8 ms"};
        for (int column = verdictColumn; column < columnCount; ++column)
            header.resizeSection(column, fontMetrics().horizontalAdvance(widest.at(column)) + 14);
        alignNumbers(*table_->headerItem());

        auto* story = new QWidget;
        auto* lines = new QVBoxLayout(story);
        lines->setContentsMargins(6, 10, 6, 10);
        lines->setSpacing(5);
        lines->addWidget(makeRefinementCounts(workspace));
        for (QLabel* label : {reason_, remedy_, details_}) {
            label->setTextInteractionFlags(Qt::TextSelectableByMouse);
            lines->addWidget(label);
        }
        lines->addStretch();
        auto* scroll = new QScrollArea;
        scroll->setWidgetResizable(true);
        scroll->setWidget(story);
        scroll->setAccessibleName("Explanation");
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(8, 0, 8, 0);
        column->setSpacing(0);
        column->addWidget(table_);
        column->addWidget(scroll, 1);

        connect(table_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
            Selection selection = workspace_.selection();
            selection.run = std::max(0, table_->indexOfTopLevelItem(item));
            if (!updating_)
                workspace_.select(selection);
        });
        connect(&workspace, &Workspace::resultsChanged, this, &RunsPanel::showRuns);
        connect(&workspace, &Workspace::selectionChanged, this, [this] {
            if (workspace_.selection().run != selected_)
                showSelected();
        });
        connect(&workspace, &Workspace::ticked, this, [this] {
            const bool paused = workspace_.engine().status().state == Worker::State::paused;
            if (std::exchange(paused_, paused) != paused)
                showRuns();
        });
        showRuns();
    }

private:
    static constexpr int rowHeight = 26, mostRows = 6;

    static void alignNumbers(QTreeWidgetItem& item) {
        for (int column = iterationsColumn; column < columnCount; ++column)
            item.setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }

    void showRuns() {
        const Runs& runs = workspace_.study().runs;
        const int count = static_cast<int>(runs.size());
        updating_ = true;
        while (table_->topLevelItemCount() > count)
            delete table_->takeTopLevelItem(count);
        while (table_->topLevelItemCount() < count)
            alignNumbers(*new QTreeWidgetItem(table_));
        const std::vector<MethodStyle> styles = stylesOf(runs);
        const Run* winner = count > 1 ? winnerOf(runs) : nullptr;
        for (int row = 0; row < count; ++row) {
            QTreeWidgetItem& item = *table_->topLevelItem(row);
            const QStringList cells = cellsOf(*runs[row], paused_);
            for (int column = 0; column < columnCount; ++column)
                item.setText(column, cells[column]);
            item.setSizeHint(methodColumn, {0, rowHeight});
            if (row >= std::ssize(styles_) || styles_[row] != styles[row])
                item.setIcon(methodColumn, swatchOf(styles[row]));
            QFont weight = table_->font();
            weight.setWeight(runs[row].get() == winner ? QFont::DemiBold : QFont::Normal);
            item.setFont(timeColumn, weight);
            item.setToolTip(methodColumn, asTyped(cells[methodColumn]));
            item.setForeground(verdictColumn, colourOf(runs[row]->outcome.verdict));
            item.setToolTip(verdictColumn, asTyped(reasonOf(*runs[row])));
        }
        styles_ = styles;
        table_->setFixedHeight(table_->header()->sizeHint().height() + rowHeight * std::min(count, mostRows) + 1);
        showSelected();
    }

    void showSelected() {
        const Runs& runs = workspace_.study().runs;
        selected_ = workspace_.selection().run;
        updating_ = true;
        table_->setCurrentItem(table_->topLevelItem(static_cast<int>(selected_)));
        updating_ = false;
        showStory(selected_ < runs.size() ? runs[selected_].get() : nullptr);
    }

    static QString reasonOf(const Run& run) {
        return run.outcome.verdict == Verdict::running ? "It has not ended yet." : sentence(run.outcome.reason);
    }

    void showStory(const Run* run) {
        const bool ended = run != nullptr && run->outcome.verdict != Verdict::running;
        const Spectra none, &spectra = workspace_.study().spectra ? *workspace_.study().spectra : none;
        reason_->setText(ended            ? (reasonOf(*run) + " " + accuracyOf(spectra, *run)).trimmed()
                         : run != nullptr ? outlookOf(*run)
                                          : "");
        remedy_->setText(ended ? sentence(run->outcome.remedy) : "");
        details_->setText(run != nullptr ? detailsOf(*run, spectra) : "Press Run to race the ticked methods.");
        for (QLabel* label : {reason_, remedy_, details_})
            label->setVisible(!label->text().isEmpty());
    }

    void changeEvent(QEvent* event) override {
        if (event->type() != QEvent::PaletteChange)
            return;
        styles_.clear();
        if (isVisible())
            showRuns();
    }

    Workspace& workspace_;
    QTreeWidget* table_ = new QTreeWidget;
    QLabel* reason_ = makeLabel();
    QLabel* remedy_ = makeLabel({}, "heading");
    QLabel* details_ = makeLabel({}, "muted");
    std::vector<MethodStyle> styles_; ///< of the swatches that are drawn
    std::size_t selected_ = 0;
    bool updating_ = false, paused_ = false;
};

} // namespace

QWidget* makeRunsPanel(Workspace& workspace) {
    return new RunsPanel(workspace);
}

} // namespace residua
