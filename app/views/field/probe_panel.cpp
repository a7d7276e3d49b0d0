#include "app/session/workspace.hpp"
#include "app/ui/controls.hpp"
#include "app/views/field/field_picture.hpp"
#include "app/views/field/probe.hpp"
#include "engine/base/latest.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

#include <cmath>

namespace residua {
namespace {

class ProbePanel final : public QFrame {
public:
    explicit ProbePanel(Workspace& workspace) : workspace_(workspace) {
        setProperty("role", "strip");
        setFixedHeight(usualHeight);
        QToolButton* close = makeIconButton("close", "Close the probe", "Select no node");
        describe(chart_, "Probe chart", "The node's own history. Click or drag to go to an iteration.");
        chart_->setMinimumSize(120, 100);
        facts_->setFixedWidth(146);
        facts_->setAlignment(Qt::AlignTop);
        facts_->setTextInteractionFlags(Qt::TextSelectableByMouse);
        auto* grid = new QGridLayout(this);
        grid->setContentsMargins(14, 6, 6, 0);
        grid->setSpacing(2);
        grid->addWidget(title_, 0, 0);
        grid->addWidget(facts_, 1, 0);
        grid->addWidget(chart_, 0, 1, 2, 1);
        grid->addWidget(close, 0, 2);
        grid->setColumnStretch(1, 1);
        grid->setRowStretch(1, 1);
        hide();

        connect(close, &QToolButton::clicked, this, [this] {
            workspace_.select({workspace_.selection().run, workspace_.selection().iteration, std::nullopt});
        });
        connect(chart_, &ChartView::pointedAt, this, [this](double at) {
            Selection selection = workspace_.selection();
            const std::int64_t iteration = std::max(0LL, std::llround(at));
            selection.iteration =
                iteration < lastShownIteration(workspace_.study()) ? std::optional(iteration) : std::nullopt;
            workspace_.select(selection);
        });
        connect(&workspace, &Workspace::problemChanged, this, [this] { forget(); });
        connect(&workspace, &Workspace::ticked, this, &ProbePanel::follow);
    }

private:
    using Histories = std::vector<NodeHistory>;
    /// The frame and the settling that the facts are of.
    using Shown = std::pair<std::shared_ptr<const Frame>, std::shared_ptr<const std::vector<double>>>;
    static constexpr int usualHeight = 156;

    /// What the histories are of.
    struct Subject {
        std::optional<Index> node;
        std::vector<std::size_t> runs;
        std::vector<std::shared_ptr<const Frame>> newestFrames;
        bool withErrors = false;
        FieldPart part = {};

        bool operator==(const Subject&) const = default;
    };

    void forget() {
        tracer_.cancel();
        subject_ = {};
        shown_.reset();
        histories_ = std::make_shared<const Histories>();
        found_ = std::make_shared<Latest<Histories>>();
    }

    void follow() {
        const Study& study = workspace_.study();
        setVisible(selectedNode(study).has_value());
        if (!isVisible()) {
            if (subject_.node)
                forget();
            return;
        }
        const FieldOptions look(study);
        Subject subject{look.node, look.request.runs, {}, plottedField(study, look) == Field::error, look.part};
        for (const std::size_t run : subject.runs)
            subject.newestFrames.push_back(study.runs[run]->frames.empty() ? nullptr : study.runs[run]->frames.back());
        if (subject.node != subject_.node || subject.runs != subject_.runs || subject.part != subject_.part)
            forget();
        const auto fresh = found_->take();
        if (std::exchange(subject_, subject) != subject)
            trace(look);
        if (fresh)
            histories_ = fresh;
        if (const Field field = plottedField(study, look); std::exchange(plotted_, field) != field || fresh)
            chart_->setPlot(probePlot(study, look, *histories_));
        if (std::exchange(marked_, look.request.iteration) != look.request.iteration)
            chart_->setMarker(marked_);
        const QString name = nodeName(*study.problem, *look.node);
        title_->setText(name.front().toUpper() + name.sliced(1));
        // Finding another field's nearest node takes a pass over all.
        const std::size_t run = study.view.selection.run;
        const Shown shown{shownFrame(study), run < study.runs.size() ? study.runs[run]->settled : nullptr};
        if (std::exchange(shown_, shown) != shown) {
            facts_->setText(nodeFacts(study, *look.node));
            setFixedHeight(
                std::max(usualHeight, title_->sizeHint().height() + facts_->heightForWidth(facts_->width()) + 14));
        }
    }

    void trace(const FieldOptions& look) {
        tracer_.start([study = workspace_.study(), look, found = found_](TaskControl& control) {
            for (const bool again : {false, true})
                found->publish(historiesOf(study, look, again, control));
        });
    }

    Workspace& workspace_;
    QLabel *title_ = makeLabel({}, "heading"), *facts_ = makeLabel({}, "muted");
    ChartView* chart_ = new ChartView;
    Subject subject_;
    std::optional<Shown> shown_;
    Field plotted_ = Field::residual;
    std::optional<std::int64_t> marked_;
    std::shared_ptr<const Histories> histories_ = std::make_shared<const Histories>();
    std::shared_ptr<Latest<Histories>> found_ = std::make_shared<Latest<Histories>>();
    Worker tracer_;
};

} // namespace

QWidget* makeProbePanel(Workspace& workspace) {
    return new ProbePanel(workspace);
}

} // namespace residua
