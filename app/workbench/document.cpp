#include "app/workbench/document.hpp"

#include "app/export/exports.hpp"
#include "app/ui/dialogs.hpp"
#include "app/ui/wording.hpp"
#include "engine/report/comparison.hpp"
#include "engine/report/figure_style.hpp"
#include "engine/study/imported_runs.hpp"
#include "engine/study/lesson.hpp"
#include "engine/study/study_file.hpp"
#include "engine/study/systems.hpp"

#include <QDesktopServices>
#include <QDir>
#include <QFileInfo>
#include <QSettings>
#include <QStandardPaths>
#include <QUrl>
#include <QWidget>

namespace residua {
namespace {

bool tookLong(const Study& study) {
    constexpr double worthKeepingSeconds = 10;
    double seconds = 0;
    for (const auto& run : study.runs)
        seconds += run->setupSeconds + run->solveSeconds;
    if (study.decomposition)
        for (const ComponentRun& run : study.decomposition->runs)
            seconds += run.seconds;
    return seconds > worthKeepingSeconds;
}

/// The paper's size is chosen for any export, and is no work.
FigureStyle authoredStyle(const Study& study) {
    FigureStyle style = figureStyleOf(study.view);
    style.eraseIf([](const StyleAddress& address) { return address.key->isOfPaper(); });
    return style;
}

/// A step that has only taken its problem's newest results is as it was written.
bool isRewritten(const std::shared_ptr<const Lesson>& one, const std::shared_ptr<const Lesson>& other) {
    if (one == other || !one || !other || one->steps.size() != other->steps.size())
        return one != other;
    Lesson alike = *one;
    for (std::size_t k = 0; k < alike.steps.size(); ++k)
        if (auto& system = alike.steps[k].system;
            system && other->steps[k].system && isSameSystem(*system, *other->steps[k].system))
            system = other->steps[k].system;
    return alike != *other;
}

/// Whether they differ in their style or their other problems.
bool hasOtherAdditions(const Study& one, const Study& other) {
    const auto areAlike = [](const std::vector<StudySystem>& these, const std::vector<StudySystem>& those) {
        return std::ranges::equal(these, those, {}, &StudySystem::runs, &StudySystem::runs);
    };
    return authoredStyle(one) != authoredStyle(other) ||
           (!one.recorded && hasSeveralInputs(one) &&
            !(areAlike(one.earlier, other.earlier) && areAlike(one.later, other.later)));
}

} // namespace

Document::Document(Workspace& workspace, QWidget* window) : workspace_(workspace), window_(window) {
    runContinuations(saver_, workspace, this);
    runContinuations(reporter_, workspace, this);
    connect(&workspace, &Workspace::opened, this, [this] {
        isNew_ = true;
        ++openings_;
    });
    connect(&workspace, &Workspace::runsRequested, this, &Document::noteWork);
    connect(&workspace, &Workspace::recordedChanged, this, [this] { seen_ = workspace_.study(); });
    connect(&workspace, &Workspace::ticked, this, &Document::follow);
}

Document::~Document() {
    saver_.wait();
    reporter_.wait();
}

QString Document::name() const {
    return path_.empty() ? toQt(workspace_.study().problem->input->name) : QFileInfo(toQt(path_)).fileName();
}

QString Document::stem() const {
    return QFileInfo(name().replace(':', '-')).completeBaseName();
}

void Document::follow() {
    const Study& study = workspace_.study();
    if (!study.problem)
        return;
    const StudySystem& own = workspace_.ownSystem();
    const auto see = [&] {
        seen_ = study;
        static_cast<StudySystem&>(seen_) = own;
    };
    if (std::exchange(isNew_, false)) {
        path_ = own.origin->studyFile;
        isWork_ = !path_.empty();
        savedRevision_ = ++revision_;
        see();
        emit replaced();
        if (!path_.empty() || !study.recorded) // a program's name opens nothing
            emit used(toQt(path_.empty() ? study.problem->input->source : path_));
    }
    if (systemCount(seen_) == systemCount(study)) // turning to another system changes none
        selectSystem(seen_, selectedSystem(study));
    const bool edited = own.problem != seen_.problem || study.notes != seen_.notes || own.sweep != seen_.sweep ||
                        study.speed != seen_.speed || isRewritten(study.lesson, seen_.lesson) ||
                        importedRuns(own.runs) != importedRuns(seen_.runs) || hasOtherAdditions(study, seen_);
    if (edited || own.runs != seen_.runs || own.decomposition != seen_.decomposition) {
        ++revision_;
        isWork_ = isWork_ || edited || tookLong(study);
        see();
    }
    seen_.replayed = nullptr; // it would outstay its budget here
    // Qt takes "[*]" for the mark of a modified window unless it is doubled.
    window_->setWindowTitle(name().replace("[*]", "[*][*]") + (isModified() ? "[*]" : "") + " – Residua");
    if (window_->isWindowModified() != isModified())
        window_->setWindowModified(isModified());
}

void Document::takeAsUnsaved(const std::string& path) {
    path_ = path;
    isWork_ = true;
    ++revision_;
}

void Document::save(const std::function<void()>& then) {
    path_.empty() ? saveAs(then) : write(path_, then);
}

void Document::saveAs(const std::function<void()>& then) {
    const QString ending = toQt(studyExtension);
    chooseFileToSave(window_,
                     {"Save the study", "Studies (*" + ending + ")", path_.empty() ? stem() + ending : toQt(path_),
                      ending, [=](const QString& path) { return path.endsWith(ending, Qt::CaseInsensitive); }},
                     [=, this](const QString& path) { write(path.toStdString(), then); });
}

void Document::write(const std::string& path, const std::function<void()>& then) {
    follow();
    workspace_.showError({});
    saver_.run(
        [study = workspace_.ownStudy(), path](TaskControl& control) {
            exportStudy(study, *findExport(Subject::solve, studyExtension), Subject::solve, path, {}, control);
        },
        [this, path, then, written = revision_, opening = openings_] {
            announce("Saved " + QFileInfo(toQt(path)).fileName());
            emit used(toQt(path));
            if (opening == openings_) {
                path_ = path;
                savedRevision_ = written;
                isWork_ = true;
            }
            if (then)
                then();
        });
}

void Document::beforeLeaving(const std::function<void()>& then) {
    follow();
    if (!isModified()) {
        then();
        return;
    }
    askQuestion(window_, "Save your work on " + name() + " first?",
                "Otherwise its new results, settings, notes and steps are lost.",
                {{"Save", [=, this] { save(then); }}, {"Don't save", then}, {"Cancel"}});
}

void Document::writeReport(const QString& ending) {
    writeAndOpen(stem() + "-report", ending,
                 [study = workspace_.study()](const std::string& path, TaskControl& control) {
                     exportStudy(study, Subject::solve, path, {.view = "report"}, control);
                 });
}

void Document::writeAndOpen(const QString& name, const QString& ending,
                            const std::function<void(const std::string&, TaskControl&)>& write) {
    QString folder = path_.empty() ? QSettings().value("folder").toString() : QFileInfo(toQt(path_)).path();
    for (const auto place : {QStandardPaths::DocumentsLocation, QStandardPaths::HomeLocation})
        if (!QFileInfo(folder).isWritable())
            folder = QStandardPaths::writableLocation(place);
    const QString start = QDir(folder).filePath(name);
    QString path = start + ending;
    for (int number = 2; QFileInfo::exists(path); ++number)
        path = start + "-" + QString::number(number) + ending;

    workspace_.showError({});
    reporter_.run([write, file = path.toStdString()](TaskControl& control) { write(file, control); },
                  [this, path] {
                      announce("Wrote " + path);
                      QDesktopServices::openUrl(QUrl::fromLocalFile(path));
                  });
}

void Document::announce(const QString& news) {
    using namespace std::chrono_literals;
    news_ = news;
    newsEnd_.setRemainingTime(5s);
}

QString Document::activity() const {
    return saver_.isPending() ? "Saving…" : reporter_.isPending() ? "Writing…" : newsEnd_.hasExpired() ? "" : news_;
}

} // namespace residua
