#include "app/lessons/own_method.hpp"

#include "app/lessons/central_stack.hpp"
#include "app/lessons/exhibit_view.hpp"
#include "app/lessons/own_curve.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/dialogs.hpp"
#include "app/ui/wording.hpp"
#include "engine/lessons/lesson_file.hpp"
#include "engine/report/solve_data.hpp"
#include "engine/study/study_file.hpp"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QToolButton>

namespace residua {

OwnMethod::OwnMethod(CentralStack& centralStack, Workspace& workspace, ExhibitView& exhibitView)
    : centralStack_(centralStack), workspace_(workspace), exhibitView_(exhibitView), words_(makeLabel()) {
    setProperty("role", "banner");
    QToolButton* stop = makeIconButton("close", "Stop racing the script", "Leave the folder alone from now on");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(20, 5, 12, 5);
    row->addWidget(words_, 1);
    row->addWidget(stop);
    words_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    hide();
    connect(stop, &QToolButton::clicked, this, [this] { folder_.reset(); });
    connect(&workspace, &Workspace::ticked, this, &OwnMethod::poll);
    runContinuations(writer_, workspace, this);
    runContinuations(reader_, workspace, this);
}

void OwnMethod::chooseFolder() {
    QFileDialog* dialog = makeFileDialog(window(), "A folder for your Python script", {});
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    connect(dialog, &QFileDialog::fileSelected, this, &OwnMethod::begin);
    dialog->open();
}

void OwnMethod::begin(const QString& folder) {
    const QString script = QDir(folder).filePath(toQt(ownScriptName));
    if (QFile first(toQt(lessonsFolder()) + "/" + toQt(ownScriptName)); !QFileInfo::exists(script)) {
        if (!first.copy(script)) {
            workspace_.showError(script + " cannot be written: " + first.errorString());
            return;
        }
        QFile::setPermissions(script, QFile::permissions(script) | QFile::WriteOwner);
    }
    folder_.emplace(folder);
    written_.reset();
    writtenSignature_.clear();
    resultTime_ = QFileInfo(folder_->filePath(toQt(ownResultName))).lastModified();
}

void OwnMethod::poll() {
    if (centralStack_.lesson() == nullptr) {
        folder_.reset();
        guest_ = nullptr;
    }
    keepInRace();
    setVisible(folder_ && centralStack_.showsLesson() && !centralStack_.isPresenting());
    if (!folder_)
        return;
    const std::shared_ptr<const LinearSystem> system = centralStack_.racedSystem();
    if (!centralStack_.showsExhibit() || exhibitView_.isCurrent())
        words_->setText(system
                            ? "Edit " + folder_->filePath(toQt(ownScriptName)) +
                                  " and run it with Python. It solves this step's system, and its curve appears here."
                            : "This step has no race for your method to join.");
    if (!system)
        return;
    if (system != written_.lock() && !writer_.isPending())
        writeSystem(system);
    const QFileInfo result(folder_->filePath(toQt(ownResultName)));
    if (result.exists() && !reader_.isPending() &&
        std::exchange(resultTime_, result.lastModified()) != result.lastModified())
        read(result.filePath().toStdString(), [this] {
            workspace_.showError("Your script has solved another system than this step shows now. Run it again.");
        });
}

void OwnMethod::writeSystem(const std::shared_ptr<const LinearSystem>& system) {
    written_ = system;
    const std::string path = folder_->filePath(toQt(ownScriptName).replace(".py", ".mtx")).toStdString();
    writer_.start([this, system, path, before = writtenSignature_](TaskControl&) -> Continuation {
        const std::string signature = signatureOf(*system);
        if (signature != before)
            exportSystem(Study{{.problem = std::make_shared<const Problem>(Problem{.system = *system})}}, path);
        return [this, signature] { writtenSignature_ = signature; };
    });
}

void OwnMethod::raceOrElse(const std::string& path, const std::function<void()>& otherwise) {
    centralStack_.racedSystem() && isStudyFile(path) ? read(path, otherwise) : otherwise();
}

void OwnMethod::read(const std::string& path, const std::function<void()>& otherwise) {
    reader_.start([=, this, system = centralStack_.racedSystem()](TaskControl& control) -> Continuation {
        OwnRun own;
        try {
            own = readOwnRun(path, control);
        } catch (const LostInput&) { // a study of its own, whose files the user is then asked for
            return otherwise;
        }
        if (!own.run || own.signature != signatureOf(*system))
            return otherwise;
        return [=, this] {
            workspace_.showError({});
            if (centralStack_.showsExhibit() && centralStack_.racedSystem()) {
                exhibitView_.change([&](ExhibitSettings& settings) { setOwnRun(settings, *own.run, own.signature); });
            } else if (centralStack_.racedSystem() == system) {
                guest_ = own.run;
                problemOfGuest_ = workspace_.study().problem;
            }
        };
    });
}

void OwnMethod::keepInRace() {
    const Study& study = workspace_.study();
    const auto isGoing = [](const auto& run) { return run->outcome.verdict == Verdict::running; };
    if (!guest_ || study.problem != problemOfGuest_.lock() || std::ranges::count(study.runs, guest_) > 0 ||
        workspace_.engine().status().state != Worker::State::idle || std::ranges::any_of(study.runs, isGoing))
        return;
    workspace_.editResults([&](Study& edited) {
        const auto own = edited.runs.begin() + (edited.recorded ? 1 : 0);
        const auto earlier = std::find_if(own, edited.runs.end(), [&](const auto& run) {
            return run->solver.traits().foreign && run->producer.title == guest_->producer.title;
        });
        (earlier != edited.runs.end() ? *earlier : edited.runs.emplace_back()) = guest_;
    });
}

} // namespace residua
