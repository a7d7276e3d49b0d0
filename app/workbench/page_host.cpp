#include "app/workbench/page_host.hpp"

#include "app/ui/controls.hpp"
#include "app/views/analysis/tabs.hpp"
#include "app/views/components/panels.hpp"
#include "app/views/matrix/matrix_views.hpp"
#include "app/views/solve/panels.hpp"
#include "app/workbench/panels.hpp"
#include "engine/report/figure_style.hpp"
#include "engine/study/recording/recorded_solve.hpp"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QScrollArea>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QTimer>

namespace residua {
namespace {

constexpr int headingHeight = 36;
constexpr int presentedChartWidth = 260;
/// The least width at which the panels of both sides leave room for the controls of the page between them.
constexpr int roomForBothSides = 1200;
constexpr SwitchSetting rightSideSetting{"panels.right", true};

QVBoxLayout* tightColumn(QWidget* parent) {
    auto* column = new QVBoxLayout(parent);
    column->setContentsMargins({});
    column->setSpacing(0);
    return column;
}

/// The table of pages, in the order of their tabs.
std::vector<Page*> makePages(Workspace& workspace) {
    return {makeSolvePage(workspace), makeMatrixTab(workspace),   makeSpectrumTab(workspace),   makeSweepTab(workspace),
            makeSpeedTab(workspace),  makeProblemsTab(workspace), makeComponentsPage(workspace)};
}

QWidget* leftSection(QWidget* content) {
    QFrame* section = makeFrame("section");
    QVBoxLayout* column = tightColumn(section);
    column->setContentsMargins(14, 8, 12, 9);
    column->addWidget(content);
    return section;
}

QWidget* rightSection(const Panel& panel) {
    auto* heading = new QWidget;
    heading->setFixedHeight(headingHeight);
    auto* row = new QHBoxLayout(heading);
    row->setContentsMargins(14, 2, 8, 0);
    row->addWidget(makeLabel(panel.title, "heading"), 1);
    if (panel.corner != nullptr)
        row->addWidget(panel.corner);
    auto* section = new QWidget;
    QVBoxLayout* column = tightColumn(section);
    column->addWidget(heading);
    column->addWidget(panel.widget, 1);
    return section;
}

} // namespace

PageHost::PageHost(Workspace& workspace)
    : workspace_(workspace), tabs_(new QTabBar), pages_(new QStackedWidget), columns_(new QSplitter),
      rightRows_(new QSplitter(Qt::Vertical)) {
    auto* left = new QScrollArea;
    left->setWidgetResizable(true);
    left->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    left->setMinimumWidth(250);
    left->setFocusPolicy(Qt::NoFocus);
    auto* leftContent = new QWidget;
    leftContent->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QVBoxLayout* leftColumn = tightColumn(leftContent);
    left->setWidget(leftContent);
    leftColumn->addWidget(leftSection(makeProblemPanel(workspace)));

    QFrame* footer = makeFrame("footer");
    QVBoxLayout* timelines = tightColumn(footer);
    QVBoxLayout* charts = tightColumn(new QWidget(rightRows_));
    QVBoxLayout* results = tightColumn(new QWidget(rightRows_));
    for (Page* page : makePages(workspace)) {
        Entry& entry = entries_.emplace_back(page, page->isIndependent() ? entries_.size() : entries_.back().host);
        const auto place = [&](QLayout* layout, QWidget* widget) {
            layout->addWidget(entry.panels.emplace_back(widget));
        };
        const Page::Panels around = page->panels();
        if (around.controls.widget != nullptr)
            place(leftColumn, leftSection(makeFold(around.controls.title, around.controls.widget)));
        if (around.chart.widget != nullptr)
            place(charts, rightSection(around.chart));
        if (around.chart.corner != nullptr)
            controls_.push_back(around.chart.corner);
        if (around.results.widget != nullptr)
            place(results, rightSection(around.results));
        if (around.timeline != nullptr)
            place(timelines, around.timeline);
        controls_.insert(controls_.end(), around.viewControls.begin(), around.viewControls.end());
        extras_.insert(extras_.end(), around.extras.begin(), around.extras.end());
        pages_->addWidget(page);
        tabs_->addTab(page->title());
    }
    leftColumn->addStretch();
    for (int place = 1; ExtraPanel& extra : extras_) {
        extra.widget = leftSection(makeFold(extra.title, extra.widget, extra.startsOpen));
        leftColumn->insertWidget(place++, extra.widget);
    }

    describe(tabs_, "Pages", "What the middle of the window shows");
    tabs_->setDrawBase(false);
    tabs_->setExpanding(false);
    QFrame* tabStrip = makeFrame("section");
    tabStrip->setFixedHeight(headingHeight);
    tightColumn(tabStrip)->addWidget(tabs_);
    tabStrip->layout()->setContentsMargins(8, 0, 0, 0);
    auto* middle = new QWidget;
    QVBoxLayout* middleColumn = tightColumn(middle);
    middleColumn->addWidget(tabStrip);
    middleColumn->addWidget(makeBanner(workspace));
    middleColumn->addWidget(pages_, 1);

    for (QWidget* column : std::initializer_list<QWidget*>{left, middle, rightRows_})
        columns_->addWidget(column);
    for (QSplitter* splitter : {columns_, rightRows_}) {
        splitter->setHandleWidth(1);
        splitter->setChildrenCollapsible(false);
        connect(splitter, &QSplitter::splitterMoved, this, [this] { rearranged_ = true; });
    }
    QVBoxLayout* whole = tightColumn(this);
    whole->addWidget(makeSolvesPanel(workspace, [this] {
        showField();
        start(false);
    }));
    whole->addWidget(columns_, 1);
    whole->addWidget(footer);
    columns_->setStretchFactor(1, 1);
    rearranged_ = columns_->restoreState(QSettings().value("panels/columns").toByteArray());
    rightRows_->restoreState(QSettings().value("panels/right").toByteArray());
    showPage();

    connect(tabs_, &QTabBar::currentChanged, this, [this] {
        showPage();
        recordPage();
    });
    leftSide()->installEventFilter(this);
    rightSide()->installEventFilter(this);
    followWorkspace();
}

void PageHost::followWorkspace() {
    connect(&workspace_, &Workspace::problemChanged, this, &PageHost::takeProblem);
    connect(&workspace_, &Workspace::studyRestored, this, &PageHost::takeSavedStudy);
    connect(&workspace_, &Workspace::viewChanged, this, [this](const std::string& name) {
        if (name == pageSetting.key)
            followPageSetting();
    });
    connect(&workspace_, &Workspace::resultsChanged, this, [this] { // problems may have been added
        for (int index = 0; index < tabs_->count(); ++index)
            if (const Page& each = *entries_[index].page; each.key() == page_key::problems &&
                                                          !tabs_->isTabVisible(index) && workspace_.study().problem &&
                                                          each.appliesTo(*workspace_.study().problem))
                tabs_->setTabVisible(index, true);
    });
    connect(&workspace_, &Workspace::placeRequested, this, [this] {
        if (entries_[pages_->currentIndex()].page->key() != page_key::matrix)
            showField();
    });
    connect(&workspace_, &Workspace::runsRequested, this, [this] {
        if (subject() != Subject::solve)
            showField();
        if (!pageOwnsEngine()) // the race would wait for work that may be paced to take minutes
            workspace_.engine().cancel();
        engineOwner_ = page();
    });
    connect(&workspace_, &Workspace::ticked, this, [this] {
        const bool idle = workspace_.engine().status().state == Worker::State::idle;
        if (page() != nullptr && isVisibleTo(window()) && !entries_[shownHost()].started &&
            (idle || engineOwner_ == nullptr))
            start(false);
        else if (idle)
            engineOwner_ = page(); // of what one of its buttons may start
    });
}

Page* PageHost::page() const {
    const auto& problem = workspace_.study().problem;
    Page* host = entries_[shownHost()].page;
    return problem && host->appliesTo(*problem) ? host : nullptr;
}

const Page& PageHost::currentTab() const {
    return *entries_[std::max(tabs_->currentIndex(), 0)].page;
}

std::size_t PageHost::shownHost() const {
    return entries_[std::max(tabs_->currentIndex(), 0)].host;
}

std::optional<Subject> PageHost::subject() const {
    return page() != nullptr ? std::optional(page()->subject()) : std::nullopt;
}

void PageHost::turnPage(int tabs) {
    std::vector<int> shown;
    for (int index = 0; index < tabs_->count(); ++index)
        if (tabs_->isTabVisible(index))
            shown.push_back(index);
    if (const auto now = std::ranges::find(shown, tabs_->currentIndex()); now != shown.end() && isVisible())
        tabs_->setCurrentIndex(shown[(now - shown.begin() + tabs + std::ssize(shown)) % std::ssize(shown)]);
}

void PageHost::start(bool paused) {
    engineOwner_ = page();
    if (engineOwner_ == nullptr)
        return;
    entries_[shownHost()].started = true;
    workspace_.engine().setPace(0);
    engineOwner_->start(paused);
}

std::string PageHost::viewName() const {
    std::string key(currentTab().key());
    if (key == page_key::field)
        return hasRightSide() ? "solve" : key;
    if (key == page_key::problems)
        return problemsViewName(workspace_.study());
    if (key != page_key::components || hasRightSide() || !workspace_.study().decomposition)
        return key;
    const ComponentView shown = componentChoicesOf(workspace_.study()).view;
    return shown == ComponentView::drawing ? "drawing" : shown == ComponentView::mesh ? "component-mesh" : "blocks";
}

ViewState PageHost::view() const {
    ViewState state = workspace_.study().view;
    setViewSetting(state, rightSideSetting, hasRightSide());
    return state;
}

void PageHost::showView(ViewState view) {
    confine(view.selection, workspace_.study());
    const bool wantsRightSide = rightSideSetting.parse(view.settings[rightSideSetting.key]);
    rightGaveWay_ = rightGaveWay_ && wantsRightSide;
    rightSide()->setVisible(wantsRightSide);
    setFigureStyle(view, figureStyleOf(workspace_.study().view)); // which is the study's, whatever is shown
    workspace_.editResults([&](Study& study) { study.view = view; });
    emit workspace_.studyRestored();
    emit workspace_.selectionChanged();
}

void PageHost::makeRoom(bool presenting, bool besideText) {
    rightRows_->widget(1)->setVisible(!presenting);
    pages_->setMinimumWidth(besideText ? 280 : 0);
    const bool isBare = presenting && besideText;
    tabs_->parentWidget()->setVisible(!isBare);
    for (QWidget* control : controls_) // their owners show and hide them
        control->setMaximumSize(isBare ? QSize(0, 0) : QSize(QWIDGETSIZE_MAX, QWIDGETSIZE_MAX));
    if (isBare && usualColumns_.isEmpty()) {
        usualColumns_ = columns_->saveState();
        sizeColumns();
    } else if (!isBare && !usualColumns_.isEmpty()) {
        columns_->restoreState(std::exchange(usualColumns_, {}));
    }
    besideText_ = besideText;
    fitSides();
}

bool PageHost::hasRightSide() const {
    return rightGaveWay_ || !rightSide()->isHidden();
}

bool PageHost::isCrowded() const {
    return besideText_ && width() < roomForBothSides && !leftSide()->isHidden();
}

void PageHost::fitSides() {
    const bool hasRight = hasRightSide();
    rightGaveWay_ = hasRight && isCrowded();
    if (hasRight)
        rightSide()->setVisible(!rightGaveWay_);
}

bool PageHost::eventFilter(QObject* watched, QEvent* event) {
    const bool appears = event->type() == QEvent::ShowToParent;
    if (watched == leftSide() && (appears || event->type() == QEvent::HideToParent))
        fitSides();
    else if (appears && isCrowded())
        leftSide()->hide();
    return QWidget::eventFilter(watched, event);
}

QWidget* PageHost::leftSide() const {
    return columns_->widget(0);
}

QWidget* PageHost::rightSide() const {
    return rightRows_;
}

void PageHost::saveLayout() const {
    QSettings settings;
    if (!rearranged_) {
        settings.remove("panels");
    } else if (!leftSide()->isHidden() && !rightSide()->isHidden()) {
        settings.setValue("panels/columns", columns_->saveState());
        settings.setValue("panels/right", rightRows_->saveState());
    }
}

void PageHost::sizeColumns() {
    const int extra = width() - 1280, leftWidth = 264 + extra / 12;
    const int usualRight = std::max(456 + extra / 4, leftSide()->isHidden() ? std::min(410, width() * 45 / 100) : 0);
    const int rightWidth = usualColumns_.isEmpty() ? usualRight : presentedChartWidth;
    columns_->setSizes({leftWidth, width() - (leftSide()->isHidden() ? 0 : leftWidth) - rightWidth, rightWidth});
}

void PageHost::resetLayout() {
    rearranged_ = false;
    sizeColumns();
    const int resultsHeight = 250 + (height() - 650) / 5;
    rightRows_->setSizes({rightRows_->height() - resultsHeight, resultsHeight});
}

void PageHost::resizeEvent(QResizeEvent* /*event*/) {
    if (!rearranged_)
        QTimer::singleShot(0, this, &PageHost::resetLayout); // when the splitters have their sizes
}

void PageHost::takeProblem() {
    const Problem& problem = *workspace_.study().problem;
    const bool wasGraph = !tabs_->isTabVisible(0);
    const int before = tabs_->currentIndex();
    const QSignalBlocker quiet(tabs_);
    engineOwner_ = nullptr;
    int chosen = -1;
    for (int index = 0; Entry& entry : entries_) {
        entry.started = false;
        const bool applies =
            entry.page->appliesTo(problem) && (index == 0 || (!isNotKept(problem) && !problem.thinning));
        if (tabs_->isTabVisible(index) != applies) // a call that changes nothing makes Qt forget to lay them out
            tabs_->setTabVisible(index, applies);
        // A page that was chosen stays; one that was the only choice gives way to the first.
        if (applies && (chosen < 0 || (index == before && !wasGraph)))
            chosen = index;
        ++index;
    }
    tabs_->setCurrentIndex(chosen);
    showPage();
    if (!workspace_.study().view.settings.contains(pageSetting.key))
        recordPage();
}

void PageHost::recordPage() {
    workspace_.setView(pageSetting, currentTab().key());
}

/// Shows the tab that was saved, and leaves the saved results as they are.
void PageHost::takeSavedStudy() {
    const Study& study = workspace_.study();
    for (Entry& entry : entries_)
        entry.started = entry.page->subject() == Subject::solve ? !study.runs.empty() : study.decomposition != nullptr;
    if (study.runs.empty() && study.decomposition)
        workspace_.setView(pageSetting, page_key::components);
    followPageSetting();
    recordPage(); // a study from the command line names none
}

void PageHost::followPageSetting() {
    const std::string page = viewSetting(workspace_.study(), pageSetting);
    for (int index = 0; index < tabs_->count(); ++index)
        if (tabs_->isTabVisible(index) && page == entries_[index].page->key())
            tabs_->setCurrentIndex(index);
}

void PageHost::showField() {
    if (tabs_->isTabVisible(0))
        tabs_->setCurrentIndex(0);
}

void PageHost::showPage() {
    pages_->setCurrentIndex(std::max(tabs_->currentIndex(), 0));
    const std::size_t shown = shownHost();
    for (const bool showing : {false, true})
        for (const Entry& entry : entries_)
            if ((&entry == &entries_[shown]) == showing)
                for (QWidget* widget : entry.panels)
                    widget->setVisible(showing);
    const bool solves = subject() == Subject::solve;
    for (const ExtraPanel& extra : extras_)
        extra.widget->setVisible(solves && extra.appliesTo(*workspace_.study().problem));
}

} // namespace residua
