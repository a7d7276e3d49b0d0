#include "app/views/analysis/problem_adder.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/dialogs.hpp"
#include "app/ui/wording.hpp"
#include "app/views/analysis/tab_parts.hpp"
#include "engine/base/input_error.hpp"
#include "engine/report/comparison.hpp"
#include "engine/study/study_file.hpp"

#include <QFileDialog>
#include <QInputDialog>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

namespace residua {
namespace {

Study studyToAdd(const std::string& source, TaskControl& control) {
    Study study = isStudyFile(source) ? readStudy(source, {.layOutMatrix = true}, control).study
                                      : withSetup(studyOf(source, {{.preferred = InputKind::matrix}}, control),
                                                  {.layOutMatrix = true}, control);
    if (!study.problem->system || study.recorded)
        throw InputError(source, "only a linear system can be added to the problems, not a graph or a recording");
    return study;
}

class ProblemAdder final : public QToolButton {
public:
    explicit ProblemAdder(Workspace& workspace) : workspace_(workspace) {
        runContinuations(loading_, workspace, this);
        setText(title);
        setProperty("role", "option");
        setPopupMode(InstantPopup);
        describe(this, title, "Add other problems to this study, to compare the raced methods on them all");
        auto* choices = new QMenu(this);
        choices->addAction("From files…", this, &ProblemAdder::askForFiles);
        choices->addAction("Built in…", this, &ProblemAdder::askForNames);
        setMenu(choices);
        connect(&workspace, &Workspace::opened, this, [this] { loading_.cancel(); });
        connect(&workspace, &Workspace::ticked, this, [this] {
            setText(loading_.isPending() ? "Reading…" : title);
            setEnabled(!loading_.isPending() && !workspace_.study().recorded);
        });
    }

private:
    static constexpr const char* title = "Add problems";

    void askForFiles() {
        QFileDialog* dialog = makeFileDialog(window(), title, {"All files (*)"});
        dialog->setFileMode(QFileDialog::ExistingFiles);
        connect(dialog, &QFileDialog::filesSelected, this, &ProblemAdder::load);
        dialog->open();
    }

    void askForNames() {
        auto* dialog = new QInputDialog(window());
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setWindowTitle(title);
        dialog->setLabelText("Names as on the command line, with spaces between them");
        dialog->setTextValue("poisson2d:16 poisson2d:32 poisson2d:64");
        connect(dialog, &QInputDialog::textValueSelected, this,
                [this](const QString& names) { load(names.split(' ', Qt::SkipEmptyParts)); });
        dialog->open();
        describe(dialog->findChild<QLineEdit*>(), "Built-in problems", "File ▸ Examples lists their names");
    }

    void load(const QStringList& sources) {
        workspace_.showError({});
        loading_.start([this, sources](TaskControl& control) -> Continuation {
            std::vector<Study> studies;
            for (const QString& source : sources)
                studies.push_back(studyToAdd(source.toStdString(), control));
            return [this, studies] { add(studies); };
        });
    }

    void add(const std::vector<Study>& studies) {
        if (studies.empty())
            return;
        workspace_.editResults([&](Study& study) {
            for (const Study& other : studies)
                addProblems(study, other);
        });
        workspace_.setView(pageSetting, page_key::problems);
    }

    Workspace& workspace_;
    BackgroundTask<Continuation> loading_;
};

} // namespace

QToolButton* makeProblemAdder(Workspace& workspace) {
    return new ProblemAdder(workspace);
}

} // namespace residua
