#pragma once

#include "app/lessons/handout.hpp"
#include "app/lessons/kept_steps.hpp"
#include "app/lessons/reply.hpp"

#include <QWidget>

#include <functional>

namespace residua {

class PageHost;
class Document;
class Workspace;

/// The main window's central widget. It switches between the study, the gallery of lessons, and a lesson's text beside
/// an exhibit or the study. A built-in lesson leaves the open study as it is.
class CentralStack : public QWidget {
    Q_OBJECT

public:
    /// `workbench` holds the PageHost.
    CentralStack(Workspace& workspace, Document& document, PageHost& pageHost, QWidget* workbench);

    /// The built-in lessons. If they cannot be read it is empty, and an error is shown.
    const std::vector<Lesson>& builtIn();
    /// The open lesson, or null.
    const Lesson* lesson() const { return lesson_.get(); }
    std::size_t stepIndex() const { return step_; }
    bool showsStudy() const { return !workbench_->isHidden(); }
    bool showsLesson() const { return !panel_->isHidden(); }
    bool showsExhibit() const { return !exhibitPane_->isHidden(); }
    /// Whether the step's question stands in place of its picture.
    bool isAsking() const;
    const Reply& replyToStep() const;
    /// The system on which a student's method can join the step that shows. May be null.
    std::shared_ptr<const LinearSystem> racedSystem() const;
    /// Whether the open lesson is the one stored in the study.
    bool isOwn() const { return lesson_ && isOwn_; }
    bool isEditing() const { return isOwn() && isEditing_ && !isPresenting_; }
    bool isPresenting() const { return isPresenting_; }
    /// A step's text with its placeholders replaced by the current values.
    QString filled(const std::string& text) const;

    void showGallery();
    /// Opens a built-in lesson by name, or a .lesson file. A failure becomes the workspace's error.
    void open(const std::string& name);
    /// Opens the lesson stored in the study, creating one if there is none.
    void openOwn();
    void closeLesson();
    /// Does nothing if there is no such step.
    void goTo(int step);
    void moveBy(int steps) { goTo(static_cast<int>(step_) + steps); }
    /// Shows the step as it first opened, and asks its question again.
    void reset();
    /// Answers the step's question with a choice's letter or a number, or with nothing to just see the answer.
    void reply(const std::string& prediction);
    void setPresenting(bool presenting);
    void writeHandout(Answers answers);
    void exportExhibit();
    /// Asks for a folder in which the student's script and the step's system are to lie.
    void offerOwnMethod();
    /// Adds a recorded solve of racedSystem() to the step. For any other file it calls `otherwise`, now or later.
    void raceOrElse(const std::string& path, const std::function<void()>& otherwise);

    /// Turns the editor on or off. A lesson that is not the study's own is first copied into a new study, after asking
    /// if work would be lost.
    void toggleEditing();
    /// Changes the study's own lesson and the current step, as one undo command. `what` completes "Undo ...".
    /// Consecutive edits of one `field` of a step are merged.
    void edit(const QString& what, const QString& field, const std::function<void(Lesson&, std::size_t& step)>& change);
    /// Adds a step that records the current view.
    void addStep();
    /// Records the current view in the current step.
    void keepView();

signals:
    /// The lesson, the step or the mode has changed.
    void changed();
    /// The exhibit has new values.
    void measured();
    void stepAdded();
    void presentationRequested();

private:
    void begin(std::shared_ptr<const Lesson> lesson, bool isOwn, std::size_t step = 0);
    void beginEditing(std::size_t step);
    void followStudy();
    void openStep();
    void takeMeasures();
    std::string replyKey() const;
    QString fileStem() const;
    void takeCopy();
    void takeOwnLesson();
    void recordView(LessonStep& step) const;
    void arrange();
    void resizeEvent(QResizeEvent* event) override;

    Workspace& workspace_;
    Document& document_;
    PageHost& pageHost_;
    std::vector<Lesson> builtIn_;
    std::shared_ptr<const Lesson> lesson_;
    std::shared_ptr<const Lesson> copy_; ///< for the study that is being opened
    std::size_t step_ = 0;
    KeptSteps kept_;
    std::map<std::string, Reply> replies_;
    LessonStep opened_; ///< the step as it was when it was last reset
    bool isOwn_ = false, isEditing_ = false, isPresenting_ = false, inGallery_ = false;
    bool isOtherStudy_ = false;                     ///< is about to show
    bool isNewStudy_ = false;                       ///< with a lesson that is still to be opened
    bool hadLeftSide_ = true, hadRightSide_ = true; ///< before the lesson
    class ExhibitView* exhibitView_;
    class ExhibitControls* controls_;
    class Gallery* gallery_;
    class OwnMethod* ownMethod_;
    QWidget *workbench_, *banner_, *exhibitPane_, *panel_ = nullptr, *question_ = nullptr;
};

} // namespace residua
