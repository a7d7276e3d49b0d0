#include "app/views/solve/solve_strip.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "engine/study/recording/recorded_solve.hpp"
#include "engine/study/systems.hpp"

#include <QHelpEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace residua {
namespace {

constexpr double stripAxisWidth = 74, stripTop = 7, stripBarsHeight = 40, stripDotsHeight = 10, stripLabelsHeight = 16;

std::int64_t iterationsOf(const StudySystem& system) {
    return system.recorded ? system.runs.front()->iterations : 0;
}

std::int64_t stepOf(const StudySystem& system) {
    return system.recorded ? system.recorded->step : 0;
}

} // namespace

QString solveText(const StudySystem& system) {
    const Run& run = *system.runs.front();
    const RecordedSolve& solve = *system.recorded;
    QStringList parts{toQt(system.name),
                      toQt(run.method) + (solve.prefix.empty() ? "" : " (" + toQt(solve.prefix) + ")")};
    if (solve.unknowns > 0)
        parts << countText(solve.unknowns, "unknown", "unknowns");
    parts << countText(run.iterations, "iteration", "iterations");
    if (!run.producer.reason.empty())
        parts << toQt(run.producer.name) + ": " + toQt(run.producer.reason);
    return parts.join(" · ");
}

QString verdictText(const StudySystem& system) {
    const Verdict verdict = system.runs.front()->outcome.verdict;
    return verdict == Verdict::running   ? "running"
           : system.recorded->isDisputed ? "Residua: the answer is wrong"
                                         : "Residua: " + toQt(verdictName(verdict));
}

QColor verdictColour(const StudySystem& system) {
    const Verdict verdict = system.recorded ? system.runs.front()->outcome.verdict : Verdict::running;
    if (!isSuccess(verdict) && !hasFailed(system))
        return theme().muted;
    return isSuccess(verdict) ? theme().good : system.recorded->isDisputed ? theme().warning : theme().bad;
}

SolveStrip::SolveStrip(Workspace& workspace) : workspace_(workspace) {
    describe(this, "Solves", "Each bar is a solve. Click one to see it.");
    setFixedHeight(static_cast<int>(stripTop + stripBarsHeight + stripDotsHeight + stripLabelsHeight));
    setCursor(Qt::PointingHandCursor);
    for (const auto signal : {&Workspace::recordedChanged, &Workspace::resultsChanged})
        connect(&workspace, signal, this, qOverload<>(&QWidget::update));
}

std::vector<SolveStrip::Bar> SolveStrip::bars(const std::vector<const StudySystem*>& systems) const {
    constexpr double narrowest = 4, widest = 44;
    const double room = std::max(narrowest, width() - stripAxisWidth);
    const std::size_t count = std::min(systems.size(), static_cast<std::size_t>(room / narrowest));
    const double each = std::min(widest, room / static_cast<double>(count));
    const auto weightOf = [&](std::size_t k) {
        return std::tuple(hasFailed(*systems[k]), !isHistoryOnly(*systems[k]), iterationsOf(*systems[k]));
    };
    std::vector<Bar> bars(count);
    for (std::size_t k = 0; k < count; ++k) {
        Bar& bar = bars[k];
        bar.room = {stripAxisWidth + each * static_cast<double>(k), stripTop, each, stripBarsHeight};
        bar.shown = bar.first = k * systems.size() / count;
        bar.end = (k + 1) * systems.size() / count;
        for (std::size_t other = bar.first + 1; other < bar.end; ++other)
            bar.shown = weightOf(other) > weightOf(bar.shown) ? other : bar.shown;
    }
    return bars;
}

std::optional<std::size_t> SolveStrip::solveAt(double x) const {
    for (const Bar& bar : bars(systemsOf(workspace_.study())))
        if (x >= bar.room.left() && x < bar.room.right())
            return bar.shown;
    return std::nullopt;
}

void SolveStrip::paintEvent(QPaintEvent* /*event*/) {
    const std::vector<const StudySystem*> systems = systemsOf(workspace_.study());
    const std::size_t selected = selectedSystem(workspace_.study());
    std::int64_t most = 1;
    for (const StudySystem* system : systems)
        most = std::max(most, iterationsOf(*system));
    const double floor = stripTop + stripBarsHeight;
    QPainter painter(this);
    painter.setFont(themeFont(11));
    painter.setPen(theme().muted);
    const QRectF axis(0, 0, stripAxisWidth - 8, floor + 2);
    painter.drawText(axis, Qt::AlignRight | Qt::AlignTop, countText(most));
    painter.drawText(axis, Qt::AlignRight | Qt::AlignBottom, "iterations");
    for (const double y : {stripTop, floor})
        painter.fillRect(QRectF(stripAxisWidth, y, width() - stripAxisWidth, 1), theme().grid);
    const bool hasSteps = std::ranges::any_of(systems, [](const auto* system) { return stepOf(*system) > 0; });
    const double labelsTop = floor + stripDotsHeight;
    painter.drawText(QRectF(0, labelsTop, axis.width(), stripLabelsHeight), Qt::AlignRight,
                     hasSteps ? "step" : "solve");

    double labelsEnd = 0;
    for (const Bar& bar : bars(systems)) {
        const StudySystem& system = *systems[bar.shown];
        const QRectF& room = bar.room;
        if (selected >= bar.first && selected < bar.end)
            painter.fillRect(room.adjusted(0, -4, 0, stripDotsHeight), theme().selection);
        const double gap = room.width() > 8 ? room.width() / 8 : 0.5;
        const double least = hasFailed(system) ? 10 : 2; // a failure shows even with no iteration
        const double height =
            std::max(least, stripBarsHeight * static_cast<double>(iterationsOf(system)) / static_cast<double>(most));
        const QRectF shape(room.left() + gap, floor - height, room.width() - 2 * gap, height);
        painter.fillRect(shape, verdictColour(system));
        if (hasFailed(system)) // so that it does not rest on colour alone
            painter.fillRect(shape, QBrush(theme().panel, Qt::BDiagPattern));
        if (selected >= bar.first && selected < bar.end)
            painter.fillRect(QRectF(room.left(), 0, room.width(), 3), theme().accent);
        if (!isHistoryOnly(system)) {
            painter.save();
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(Qt::NoPen);
            painter.setBrush(theme().text);
            painter.drawEllipse(QPointF(room.center().x(), floor + 6), 2.5, 2.5);
            painter.restore();
        }
        const std::int64_t number = hasSteps ? stepOf(*systems[bar.first]) : static_cast<std::int64_t>(bar.first) + 1;
        if (number == 0 || room.left() < labelsEnd ||
            (hasSteps && bar.first > 0 && stepOf(*systems[bar.first - 1]) == number && bar.end - bar.first == 1))
            continue;
        const QString label = countText(number);
        painter.fillRect(QRectF(room.left(), floor, 1, stripDotsHeight + 12), theme().border);
        painter.drawText(QRectF(room.left() + 4, labelsTop, 100, stripLabelsHeight), Qt::AlignLeft, label);
        labelsEnd = room.left() + painter.fontMetrics().horizontalAdvance(label) + 24;
    }
}

void SolveStrip::mousePressEvent(QMouseEvent* event) {
    if (const auto solve = solveAt(event->position().x()))
        workspace_.showSystem(*solve);
}

bool SolveStrip::event(QEvent* event) {
    const auto* help = event->type() == QEvent::ToolTip ? static_cast<QHelpEvent*>(event) : nullptr;
    const auto solve = help != nullptr ? solveAt(help->x()) : std::nullopt;
    const StudySystem* system = solve ? systemsOf(workspace_.study())[*solve] : nullptr;
    if (system == nullptr || !system->recorded)
        return QWidget::event(event);
    QToolTip::showText(help->globalPos(), asTyped(solveText(*system) + " · " + verdictText(*system)), this);
    return true;
}

} // namespace residua
