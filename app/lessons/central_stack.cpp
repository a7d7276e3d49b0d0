#include "app/lessons/central_stack.hpp"

#include "app/lessons/exhibit_controls.hpp"
#include "app/lessons/exhibit_view.hpp"
#include "app/lessons/figure_dialog.hpp"
#include "app/lessons/gallery.hpp"
#include "app/lessons/own_method.hpp"
#include "app/lessons/panels.hpp"
#include "app/lessons/placeholders.hpp"
#include "app/lessons/step.hpp"
#include "app/session/first_example.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/workbench/document.hpp"
#include "app/workbench/page_host.hpp"
#include "app/workbench/panels.hpp"
#include "engine/base/input_error.hpp"
#include "engine/lessons/lesson_file.hpp"
#include "engine/lessons/question.hpp"

#include <QBoxLayout>

namespace residua {
namespace {

constexpr int leastLessonWidth = 900;

/// Beside the study a presented text is narrow, since the picture shares the rest with the chart.
int textWidthIn(const CentralStack& centralStack) {
    const int width = centralStack.width();
    return centralStack.isPresenting() && centralStack.showsStudy() ? width / 4 : std::max(width * 9 / 32, 340);
}

} // namespace

CentralStack::CentralStack(Workspace& workspace, Document& document, PageHost& pageHost, QWidget* workbench)
    : workspace_(workspace), document_(document), pageHost_(pageHost), exhibitView_(new ExhibitView),
      controls_(new ExhibitControls(*exhibitView_)), gallery_(new Gallery),
      ownMethod_(new OwnMethod(*this, workspace, *exhibitView_)), workbench_(workbench), banner_(makeBanner(workspace)),
      exhibitPane_(new QWidget) {
    const auto tight = [](QBoxLayout* layout) {
        layout->setContentsMargins({});
        layout->setSpacing(0);
        return layout;
    };
    QFrame* strip = makeFrame("strip");
    tight(new QVBoxLayout(strip))->addWidget(controls_);
    QBoxLayout* exhibitPane = tight(new QVBoxLayout(exhibitPane_));
    exhibitPane->setContentsMargins(0, 8, 0, 0);
    exhibitPane->addWidget(exhibitView_, 1);
    exhibitPane->addWidget(strip);
    panel_ = makeLessonPanel(*this);
    question_ = makeQuestionPane(*this);
    QBoxLayout* row = tight(new QHBoxLayout);
    row->addWidget(panel_);
    for (QWidget* widget : std::initializer_list<QWidget*>{question_, exhibitPane_, workbench_, gallery_})
        row->addWidget(widget, 1);
    QBoxLayout* column = tight(new QVBoxLayout(this));
    column->addWidget(banner_);
    column->addWidget(makeRunWatch(*this, workspace));
    column->addWidget(ownMethod_);
    column->addLayout(row, 1);
    arrange();

    connect(exhibitView_, &ExhibitView::pictured, this, &CentralStack::takeMeasures);
    connect(gallery_, &Gallery::chosen, this,
            [this](std::size_t index) { begin(std::make_shared<const Lesson>(builtIn_[index]), false); });
    connect(gallery_, &Gallery::ownChosen, this, &CentralStack::openOwn);
    connect(gallery_, &Gallery::left, this, [this] {
        inGallery_ = false;
        lesson_ ? arrange() : closeLesson();
    });
    followStudy();
}

void CentralStack::followStudy() {
    connect(&workspace_, &Workspace::opened, this, [this] { isOtherStudy_ = true; });
    connect(&workspace_, &Workspace::inputChanged, this, [this] {
        if (!std::exchange(isOtherStudy_, false)) // it has turned to another of its systems
            return;
        closeLesson();
        isNewStudy_ = workspace_.study().lesson != nullptr;
    });
    connect(&workspace_, &Workspace::studyRestored, this, [this] {
        if (std::exchange(isNewStudy_, false))
            openOwn();
    });
    connect(&workspace_, &Workspace::setupRejected, this, [this] { copy_ = nullptr; });
    connect(&workspace_, &Workspace::resultsChanged, this, &CentralStack::takeOwnLesson);
    connect(&document_, &Document::replaced, this, &CentralStack::takeCopy);
}

const std::vector<Lesson>& CentralStack::builtIn() {
    try {
        if (builtIn_.empty())
            builtIn_ = builtInLessons();
    } catch (const InputError& error) {
        workspace_.showError(error.what());
    }
    return builtIn_;
}

QString CentralStack::filled(const std::string& text) const {
    return fillIn(text, exhibitView_->values(),
                  exhibitView_->exhibit() != nullptr && exhibitView_->values().empty() ? "…" : "");
}

void CentralStack::showGallery() {
    gallery_->offer(builtIn(), workspace_.study().lesson.get());
    inGallery_ = true;
    arrange();
    gallery_->focusOn(lesson_ ? lesson_->title : "");
}

void CentralStack::open(const std::string& name) {
    try {
        begin(std::make_shared<const Lesson>(lessonNamed(name)), false);
        workspace_.showError({});
    } catch (const InputError& error) {
        workspace_.showError(error.what());
    }
}

void CentralStack::openOwn() {
    if (workspace_.study().lesson) {
        begin(workspace_.study().lesson, true);
        return;
    }
    closeLesson();
    addStep();
}

void CentralStack::begin(std::shared_ptr<const Lesson> lesson, bool isOwn, std::size_t step) {
    if (!lesson_) {
        hadLeftSide_ = isPresenting_ || !pageHost_.leftSide()->isHidden();
        hadRightSide_ = !pageHost_.rightSide()->isHidden();
    }
    lesson_ = std::move(lesson);
    isOwn_ = isOwn;
    isEditing_ = inGallery_ = false;
    pageHost_.leftSide()->hide();
    step_ = std::min(step, lesson_->steps.size() - 1);
    kept_.clear();
    replies_.clear();
    openStep();
    if (!isOwn)
        workspace_.endVisit();
    exhibitView_->setFocus();
}

void CentralStack::closeLesson() {
    if (std::exchange(lesson_, nullptr)) {
        pageHost_.makeRoom(isPresenting_, false);
        pageHost_.leftSide()->setVisible(hadLeftSide_ && !isPresenting_);
        pageHost_.rightSide()->setVisible(hadRightSide_);
    }
    workspace_.endVisit();
    inGallery_ = false;
    exhibitView_->setExhibit(nullptr, {});
    controls_->offer({});
    arrange();
    if (!workspace_.study().problem && workspace_.loading().state == Worker::State::idle)
        workspace_.open(firstExamplePath());
}

void CentralStack::goTo(int step) {
    if (!lesson_ || step < 0 || step >= std::ssize(lesson_->steps))
        return;
    const Runs& runs = workspace_.study().runs;
    if (placeRuns(opened_.viewState, runs).missing.empty()) { // else what shows is a stand-in
        LessonStep left = lesson_->steps[step_];
        recordView(left);
        kept_.keep(*lesson_, step_, std::move(left));
    }
    step_ = step;
    openStep();
}

void CentralStack::reset() {
    if (!lesson_)
        return;
    replies_.erase(replyKey());
    openStep();
}

/// What was kept of a step serves once, so the step opens as it was left, and a second call opens it afresh.
void CentralStack::openStep() {
    opened_ = lesson_->steps[step_];
    const LessonStep left = kept_.recall(*lesson_, step_);
    kept_.forget(*lesson_, step_);
    if (opened_.exhibit.empty()) {
        exhibitView_->setExhibit(nullptr, {});
        // Of one problem, the lesson has the later results.
        const bool wasChanged = left.system && !(opened_.system && isSameSystem(*left.system, *opened_.system));
        if (const std::shared_ptr<const StudySystem> system = wasChanged ? left.system : opened_.system)
            workspace_.visit(*system);
        const Runs& runs = workspace_.study().runs;
        const PlacedView placed = placeRuns(left.viewState, runs);
        pageHost_.showView(placed.missing.empty() ? placed.view : placeRuns(opened_.viewState, runs).view);
    } else {
        try {
            const Exhibit& exhibit = exhibitNamed(opened_.exhibit);
            checkControls(exhibit, opened_.controls);
            exhibitView_->setExhibit(&exhibit, settingsFor(exhibit, left.settings));
        } catch (const InputError& error) {
            exhibitView_->setExhibit(nullptr, {}, error.what());
        }
    }
    controls_->offer(opened_.controls);
    arrange();
}

std::string CentralStack::replyKey() const {
    return lesson_ ? lesson_->steps[step_].title + '\n' + lesson_->steps[step_].question.text : "";
}

const Reply& CentralStack::replyToStep() const {
    static const Reply none;
    const auto found = replies_.find(replyKey());
    return found != replies_.end() ? found->second : none;
}

bool CentralStack::isAsking() const {
    return lesson_ && !isEditing() && asks(lesson_->steps[step_]) && !replyToStep().isGiven;
}

void CentralStack::reply(const std::string& prediction) {
    if (!isAsking())
        return;
    Reply& given = replies_[replyKey()];
    given.isGiven = true;
    given.prediction = prediction;
    arrange();
    exhibitView_->setFocus();
}

/// An answer is that of the step as it opens, however its controls are moved later.
void CentralStack::takeMeasures() {
    const Exhibit* exhibit = exhibitView_->exhibit();
    if (lesson_ && exhibit != nullptr && exhibitView_->isCurrent() &&
        exhibitView_->settings() == exhibit->defaults.with(opened_.settings))
        replies_[replyKey()].values = exhibitView_->values();
    emit measured();
}

std::shared_ptr<const LinearSystem> CentralStack::racedSystem() const {
    if (showsExhibit())
        return exhibitView_->output() ? exhibitView_->output()->raced : nullptr;
    const std::shared_ptr<const Problem>& problem = workspace_.study().problem;
    if (!showsLesson() || !showsStudy() || !problem || !problem->system || problem->lacksMatrix)
        return nullptr;
    return {problem, &*problem->system};
}

void CentralStack::offerOwnMethod() {
    ownMethod_->chooseFolder();
}

void CentralStack::raceOrElse(const std::string& path, const std::function<void()>& otherwise) {
    ownMethod_->raceOrElse(path, otherwise);
}

void CentralStack::exportExhibit() {
    const std::shared_ptr<const ExhibitOutput>& output = exhibitView_->output();
    if (!output)
        return;
    Figure figure = output->figure;
    figure.title = toQt(lesson_->steps[step_].title);
    openFigureDialog(workspace_, figure, QString("%1-%2").arg(fileStem()).arg(step_ + 1), window());
}

QString CentralStack::fileStem() const {
    return isOwn() ? document_.stem() : toQt(lesson_->name);
}

void CentralStack::setPresenting(bool presenting) {
    isPresenting_ = presenting;
    if (lesson_)
        pageHost_.leftSide()->hide();
    arrange();
}

void CentralStack::writeHandout(Answers answers) {
    if (!lesson_)
        return;
    document_.writeAndOpen(
        fileStem() + (answers == Answers::shown ? "-handout" : "-questions"), ".pdf",
        [lesson = lesson_, study = workspace_.study(), answers](const std::string& path, TaskControl& control) {
            residua::writeHandout(*lesson, study, answers, path, control);
        });
}

void CentralStack::arrange() {
    const bool teaches = lesson_ && !inGallery_, asking = teaches && isAsking();
    const bool exhibits = teaches && !asking && !opened_.exhibit.empty(), studies = !inGallery_ && !asking && !exhibits;
    const std::pair<QWidget*, bool> parts[] = {{gallery_, inGallery_}, {panel_, teaches},   {exhibitPane_, exhibits},
                                               {question_, asking},    {banner_, !studies}, // the PageHost has its own
                                               {workbench_, studies}};
    // The panels that give way to a lesson's text do so only later, and the window would grow meanwhile.
    if (lesson_)
        setMinimumWidth(leastLessonWidth);
    pageHost_.makeRoom(isPresenting_, teaches);
    // Hiding comes first, or the window would grow to hold both.
    for (const bool showing : {false, true})
        for (const auto& [part, isShown] : parts)
            if (isShown == showing)
                part->setVisible(isShown);
    if (!lesson_)
        setMinimumWidth(0);
    panel_->setFixedWidth(textWidthIn(*this));
    exhibitView_->setWorksUnseen(asking);
    emit changed();
}

void CentralStack::resizeEvent(QResizeEvent* /*event*/) {
    panel_->setFixedWidth(textWidthIn(*this));
}

} // namespace residua
