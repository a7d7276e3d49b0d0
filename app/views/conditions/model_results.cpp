#include "app/session/background_task.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/conditions/panels.hpp"
#include "engine/report/model_text.hpp"
#include "engine/study/model_summary.hpp"

#include <QBoxLayout>
#include <QLabel>

namespace residua {
namespace {

class ModelResults final : public QWidget {
public:
    explicit ModelResults(Workspace& workspace) : workspace_(workspace) {
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->addWidget(makeFold("Results", text_, false));
        text_->setTextFormat(Qt::PlainText);
        text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
        describe(text_, "Results of the model",
                 "What follows from the most accurate run. The reactions balance the load.");
        connect(&workspace, &Workspace::problemChanged, this, [this] {
            finder_.cancel();
            follow();
        });
        connect(&workspace, &Workspace::resultsChanged, this, &ModelResults::follow);
        connect(&workspace, &Workspace::ticked, this, &ModelResults::poll);
        hide();
    }

private:
    void follow() {
        const Study& study = workspace_.study();
        QStringList lines;
        if (study.modelSummary)
            for (const auto& [caption, text] : factsOfSummary(*study.modelSummary))
                lines << toQt(caption) + ": " + typeset(text).replace('-', u'−');
        text_->setText(lines.join('\n'));
        setVisible(!lines.isEmpty());
        if (!finder_.isPending() && lacksModelSummary(study))
            finder_.start(
                [system = StudySystem(study)](TaskControl& control) { return *modelSummaryOf(system, control); });
    }

    void poll() {
        if (const auto summary = finder_.take(workspace_))
            workspace_.editResults([&](Study& study) { study.modelSummary = summary; });
    }

    Workspace& workspace_;
    QLabel* text_ = makeLabel({}, "muted");
    BackgroundTask<ModelSummary> finder_;
};

} // namespace

QWidget* makeModelResults(Workspace& workspace) {
    return new ModelResults(workspace);
}

} // namespace residua
