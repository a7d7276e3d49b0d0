#include "app/views/analysis/tab_parts.hpp"

#include "app/render/figure.hpp"
#include "app/ui/controls.hpp"
#include "engine/analysis/estimate_spectrum.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

namespace residua {
namespace {

/// `record` writes a control's state to its setting, and `restore` reads it.
void followSetting(Workspace& workspace, QWidget* control, const std::string& name, const std::function<void()>& record,
                   const std::function<void()>& restore) {
    QObject::connect(&workspace, &Workspace::studyRestored, control, restore);
    QObject::connect(&workspace, &Workspace::viewChanged, control, [=](const std::string& changed) {
        if (changed == name)
            restore();
    });
    // Later, when a saved study has had its say.
    QObject::connect(&workspace, &Workspace::problemChanged, control, record, Qt::QueuedConnection);
}

} // namespace

void bindChoice(Workspace& workspace, QComboBox* choice, const ChoiceSetting<int>& setting) {
    const auto record = [=, &workspace] {
        if (choice->currentIndex() != viewSetting(workspace.study(), setting))
            workspace.setView(setting, choice->currentIndex());
    };
    QObject::connect(choice, &QComboBox::currentIndexChanged, choice, record);
    followSetting(workspace, choice, setting.key, record,
                  [=, &workspace] { choice->setCurrentIndex(viewSetting(workspace.study(), setting)); });
}

void bindToggle(Workspace& workspace, QToolButton* toggle, const SwitchSetting& setting) {
    const auto isOn = [=, &workspace] { return viewSetting(workspace.study(), setting); };
    const auto record = [=, &workspace] {
        if (toggle->isChecked() != isOn())
            workspace.setView(setting, toggle->isChecked());
    };
    QObject::connect(toggle, &QToolButton::toggled, toggle, record);
    followSetting(workspace, toggle, setting.key, record, [=] { toggle->setChecked(isOn()); });
}

QPushButton* makeButton(const QString& name, const QString& tip) {
    auto* button = new QPushButton(name);
    button->setAutoDefault(false);
    describe(button, name, tip);
    return button;
}

void prepareEngine(Workspace& workspace) {
    workspace.showError({});
    workspace.engine().setPace(0);
}

PlotBoard::PlotBoard(const QString& name, Qt::Orientation orientation) : name_(name), message_(makeLabel({}, "muted")) {
    auto* content = new QWidget;
    layout_ = new QBoxLayout(orientation == Qt::Vertical ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight, content);
    layout_->setContentsMargins({});
    layout_->setSpacing(0);
    message_->setAlignment(Qt::AlignCenter);
    message_->setContentsMargins(60, 0, 60, 0);
    layout_->addWidget(message_, 1);
    setWidgetResizable(true);
    setWidget(content);
}

void PlotBoard::showPlots(const std::vector<TitledPlot>& plots, const QString& otherwise) {
    while (slots_.size() < plots.size()) {
        const Slot& slot = slots_.emplace_back(new QWidget, makeLabel({}, "heading"), new ChartView);
        slot.title->setContentsMargins(14, 10, 14, 0);
        auto* column = new QVBoxLayout(slot.whole);
        column->setContentsMargins({});
        column->setSpacing(0);
        column->addWidget(slot.title);
        column->addWidget(slot.chart, 1);
        layout_->addWidget(slot.whole, 1);
    }
    for (std::size_t k = 0; k < slots_.size(); ++k) {
        slots_[k].whole->setVisible(k < plots.size());
        if (k >= plots.size())
            continue;
        const Plot& plot = plots[k].plot;
        const auto labels =
            std::ranges::count_if(plot.curves, [](const auto& curve) { return !curve.label.isEmpty(); });
        slots_[k].title->setText(plots[k].title);
        slots_[k].chart->setMinimumHeight(plot.y.names.empty() ? 150 : 64 + 17 * static_cast<int>(labels));
        slots_[k].chart->setPlot(plot);
        describe(slots_[k].chart, name_, plots[k].title);
    }
    message_->setText(otherwise);
    message_->setVisible(plots.empty());
}

AnalysisTab::AnalysisTab(Workspace& workspace, std::string_view key, const QString& title)
    : SolveTab(key, title), workspace_(workspace), board_(new PlotBoard(title + " chart", Qt::Vertical)),
      table_(makeLabel()), remarks_(makeLabel({}, "muted")), stripFrame_(makeFrame("strip")),
      strip_(new QVBoxLayout(stripFrame_)) {
    table_->setTextFormat(Qt::RichText);
    stripFrame_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed); // a hidden tab must not widen the window
    strip_->setContentsMargins(10, 5, 10, 5);
    strip_->setSpacing(4);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(board_, 1);
    for (QLabel* label : {table_, remarks_}) {
        label->setContentsMargins(14, 2, 14, 8);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        label->hide();
        column->addWidget(label);
    }
    column->addWidget(stripFrame_);

    for (const auto signal : {&Workspace::resultsChanged, &Workspace::selectionChanged, &Workspace::studyRestored})
        connect(&workspace, signal, this, &AnalysisTab::touch);
    connect(&workspace, &Workspace::viewChanged, this, &AnalysisTab::touch);
    connect(&workspace, &Workspace::ticked, this, [this] {
        if (isVisible() && std::exchange(stale_, false))
            showStudy();
    });
}

bool AnalysisTab::appliesTo(const Problem& problem) const {
    return hasSpectrum(problem);
}

void AnalysisTab::addControls(std::initializer_list<QWidget*> controls) {
    auto* row = new QHBoxLayout;
    row->setSpacing(6);
    for (QWidget* control : controls)
        control != nullptr ? row->addWidget(control) : row->addStretch();
    strip_->addLayout(row);
}

void AnalysisTab::showTable(const std::vector<QStringList>& rows, const QStringList& remarks) {
    QString markup = "<table width=100% cellspacing=0 cellpadding=2>";
    for (const QStringList& row : rows) {
        markup += &row == rows.data() ? "<tr style='font-weight: 600'>" : "<tr>";
        for (int column = 0; const QString& cell : row)
            markup += (column++ == 0 ? "<td>" : "<td align=right>") + cell.toHtmlEscaped() + "</td>";
        markup += "</tr>";
    }
    table_->setText(markup + "</table>");
    table_->setVisible(rows.size() > 1);
    remarks_->setText(remarks.join('\n'));
    remarks_->setVisible(!remarks.empty());
}

void AnalysisTab::showEvent(QShowEvent* /*event*/) {
    showStudy();
}

} // namespace residua
