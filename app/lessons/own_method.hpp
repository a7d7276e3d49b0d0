#pragma once

#include "app/session/background_task.hpp"
#include "engine/lessons/own_run.hpp"

#include <QDateTime>
#include <QDir>
#include <QFrame>

class QLabel;

namespace residua {

class CentralStack;
class ExhibitView;

/// The strip that shows while a student races a Python script against a lesson. It keeps the step's system in the
/// script's folder, and brings each run that the script saves there into the step.
class OwnMethod : public QFrame {
public:
    OwnMethod(CentralStack& centralStack, Workspace& workspace, ExhibitView& exhibitView);

    void chooseFolder();
    /// As CentralStack::raceOrElse().
    void raceOrElse(const std::string& path, const std::function<void()>& otherwise);

private:
    void begin(const QString& folder);
    void poll();
    void writeSystem(const std::shared_ptr<const LinearSystem>& system);
    /// `otherwise` is called unless the file holds a run on the step's system.
    void read(const std::string& path, const std::function<void()>& otherwise);
    void keepInRace();

    CentralStack& centralStack_;
    Workspace& workspace_;
    ExhibitView& exhibitView_;
    QLabel* words_;
    std::optional<QDir> folder_;
    std::weak_ptr<const LinearSystem> written_;
    std::string writtenSignature_;
    QDateTime resultTime_;
    /// The student's run on a problem of the study, which a new race there would drop.
    std::shared_ptr<const Run> guest_;
    std::weak_ptr<const Problem> problemOfGuest_;
    BackgroundTask<Continuation> writer_, reader_;
};

} // namespace residua
