#include "app/window/recovery.hpp"

#include "app/session/first_example.hpp"
#include "app/ui/dialogs.hpp"
#include "app/ui/wording.hpp"
#include "engine/base/interrupt.hpp"
#include "engine/report/output_file.hpp"
#include "engine/study/study_file.hpp"

#include <QCoreApplication>
#include <QDir>
#include <QElapsedTimer>
#include <QSettings>
#include <QStandardPaths>
#include <QUuid>

#include <cstdio>

namespace residua {
namespace {

constexpr std::int64_t quietMilliseconds = 1000, busyMilliseconds = 20'000;

QDir recoveryFolder() {
    return {QStandardPaths::writableLocation(QStandardPaths::GenericStateLocation) + "/residua/recovery"};
}

// A window has a folder, with its study, what the study was called, and any draft that a crash cut short.
QString studyIn(const QString& folder) {
    return folder + "/unsaved" + toQt(studyExtension);
}
QString namesIn(const QString& folder) {
    return folder + "/names.ini";
}

} // namespace

Recovery::Recovery(Workspace& workspace, Document& document, QWidget* window)
    : workspace_(workspace), document_(document),
      own_(recoveryFolder().filePath(QUuid::createUuid().toString(QUuid::Id128))), lock_(own_ + ".lock") {
    runContinuations(writer_, workspace, this);
    recoveryFolder().mkpath(".");
    QFile::setPermissions(recoveryFolder().path(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    lock_.tryLock();
    connect(&document, &Document::replaced, this, &Recovery::adopt);
    connect(&workspace, &Workspace::ticked, this, &Recovery::follow);
    offer(window);
}

Recovery::~Recovery() {
    if (interruptRequested()) {
        writer_.wait();
        return;
    }
    writer_.cancel();
    discard();
}

void Recovery::offer(QWidget* window) {
    for (const QFileInfo& entry : recoveryFolder().entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Time)) {
        auto lock = std::make_unique<QLockFile>(entry.filePath() + ".lock");
        lock->setStaleLockTime(0); // however old, it holds while its process lives
        if (!lock->tryLock())
            continue;
        const QFileInfo study(studyIn(entry.filePath()));
        if (!study.exists()) {
            QDir(entry.filePath()).removeRecursively();
            continue;
        }
        offered_ = entry.filePath();
        offeredLock_ = std::move(lock);
        const QString name = QSettings(namesIn(offered_), QSettings::IniFormat).value("name").toString();
        askQuestion(window, "Restore your work on " + name + "?",
                    "Residua ended before it was saved. The copy is from " +
                        study.lastModified().toString("d MMM, HH:mm") + ".",
                    {{"Restore", [this] { workspace_.open(studyIn(offered_).toStdString()); }},
                     {"Discard", [this] { QDir(offered_).removeRecursively(); }},
                     {"Ask me next time"}});
        return;
    }
}

/// The copy of a study that has been left goes; one that has been restored becomes this window's.
void Recovery::adopt() {
    writer_.cancel();
    discard();
    if (offered_.isEmpty() || toQt(document_.path()) != studyIn(offered_))
        return;
    document_.takeAsUnsaved(QSettings(namesIn(offered_), QSettings::IniFormat).value("path").toString().toStdString());
    QDir().rename(std::exchange(offered_, {}), own_);
    offeredLock_ = nullptr;
    copiedRevision_ = document_.revision();
}

void Recovery::follow() {
    if (interruptRequested()) {
        leave();
        return;
    }
    const Study& study = workspace_.study();
    if (writer_.isPending() || !study.problem)
        return;
    const bool busy = workspace_.engine().status().state == Worker::State::running;
    if (document_.isSaved() && copiedRevision_)
        discard();
    const bool matters = document_.isModified() || (!busy && study.problem->input->source != firstExamplePath());
    if (document_.isSaved() || copiedRevision_ == document_.revision() || !matters) {
        due_.setRemainingTime(std::max(due_.remainingTime(), qint64{quietMilliseconds}));
        return;
    }
    if (!due_.hasExpired())
        return;

    copiedRevision_ = document_.revision();
    due_.setRemainingTime(busyMilliseconds); // also the pause after a failure
    QElapsedTimer clock;
    clock.start();
    writer_.run(copying(), [this, clock, busy] {
        constexpr int restPerWork = 10;
        due_.setRemainingTime(restPerWork * clock.elapsed() + (busy ? busyMilliseconds : quietMilliseconds));
    });
}

Worker::Task Recovery::copying() const {
    return [study = workspace_.ownStudy(), folder = own_, name = document_.name(),
            path = toQt(document_.path())](TaskControl& control) {
        QDir().mkpath(folder);
        QSettings names(namesIn(folder), QSettings::IniFormat);
        names.setValue("name", name);
        names.setValue("path", path);
        names.sync();
        const std::string copy = studyIn(folder).toStdString();
        try {
            replaceByStream(copy, [&](std::ostream& out) { writeStudy(study, out, copy, control); });
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(std::string("No copy can be kept in case of a crash, so save your work. ") +
                                     error.what());
        }
    };
}

void Recovery::leave() {
    constexpr int ticksForLastSnapshot = 3;
    workspace_.cancelLoading();
    workspace_.engine().cancel();
    if (workspace_.engine().status().state != Worker::State::idle || ++idleTicks_ != ticksForLastSnapshot)
        return;
    writer_.cancel();
    writer_.wait();
    std::string news;
    try {
        const auto& problem = workspace_.study().problem;
        const bool matters = problem && (document_.isModified() || problem->input->source != firstExamplePath());
        if (matters && (!document_.isSaved() || document_.path().empty())) {
            copying()(TaskControl::none());
            news = " The results so far are in " + studyIn(own_).toStdString() + ", and the window will offer them.";
        }
    } catch (const std::exception& failure) {
        news = std::string(" ") + failure.what();
    }
    std::fprintf(stderr, "residua: Interrupted.%s\n", news.c_str());
    QCoreApplication::exit(interruptedExitCode);
}

void Recovery::discard() {
    writer_.wait();
    copiedRevision_.reset();
    QDir(own_).removeRecursively();
}

} // namespace residua
