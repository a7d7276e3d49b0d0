#include "app/views/field/field_controls.hpp"

#include "app/render/charts/convergence.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/field/field_values.hpp"
#include "app/views/field/level_text.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QSlider>
#include <QToolButton>
#include <QWidgetAction>

#include <algorithm>

namespace residua {
namespace {

constexpr int cutPositions = 200, warpSteps = 10;

QToolButton* makeWord(const QString& word, const QString& name, const QString& tip) {
    auto* button = new QToolButton;
    button->setText(word);
    describe(button, name, tip);
    return button;
}

QToolButton* makeMenuButton(const QString& word, const QString& tip) {
    QToolButton* button = makeWord(word, word, tip);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setIcon(themeIcon("down", &Theme::muted));
    button->setIconSize({12, 12});
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setLayoutDirection(Qt::RightToLeft); // puts the arrow after the word
    button->setMenu(new QMenu(button));
    button->menu()->setLayoutDirection(Qt::LeftToRight);
    button->menu()->setToolTipsVisible(true);
    return button;
}

bool isOffered(const Study& study, const FieldOptions& look, Field field) {
    if (field == Field::variance)
        return std::ranges::any_of(look.request.runs, [&](std::size_t run) { return !!study.runs[run]->variance; });
    if (field == Field::rank)
        return std::ranges::any_of(look.request.runs, [&](std::size_t run) { return !!study.runs[run]->parallel; });
    if (field == Field::error && study.problem && study.problem->thinning)
        return false;
    if (isDerived(field))
        return study.problem && derivedComponents(*study.problem, field) > 0;
    if (field >= Field::level)
        return std::ranges::any_of(look.request.runs, [&](std::size_t run) { return hasHierarchy(*study.runs[run]); });
    return field == Field::mode
               ? study.spectra != nullptr
               : field != Field::nullVector || (study.problem && nullVectorOf(*study.problem) != nullptr);
}

} // namespace

FieldControls::FieldControls(Workspace& workspace, const Commands& commands)
    : workspace_(workspace),
      field_(makeChoice("Field", "What the colours show. Automatic: the residual, and the solution once it is found.",
                        "flat")),
      level_(makeChoice("Level", "The multigrid level whose aggregates or coarse points are shown", "flat")),
      axis_(makeChoice("Cut axis", "The axis that the cut goes across", "flat")),
      compare_(makeMenuButton("Compare", "Two to four runs side by side, with one camera and one range of colours")),
      worst_(makeWord("Worst", "Go to the worst residual", "Go to the node with the largest residual (W)")),
      cut_(makeToggle("Cut", "Cut the solid open to see the field inside")), position_(new QSlider(Qt::Horizontal)),
      warpAmount_(new QSlider(Qt::Horizontal)), cutControls_(makeCutControls()) {
    QToolButton* display = makeMenuButton("Show", "Edges, contours, warp, slice, and the range of the colours");
    QToolButton* reset = makeIconButton("fit", "Reset the view", "See the whole again from the first angle");
    fillShowMenu(*display->menu());
    worst_->setShortcut(Qt::Key_W);

    setProperty("role", "strip");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 5, 10, 5);
    row->setSpacing(1);
    for (QWidget* control : std::initializer_list<QWidget*>{field_, level_, display, compare_, worst_, cut_})
        row->addWidget(control);
    row->addWidget(cutControls_, 100);
    row->addStretch(1);
    row->addWidget(reset);

    connect(field_, &QComboBox::activated, this, [this] {
        workspace_.setView(field_setting::kind,
                           field_setting::kind.parse(field_->currentData().toString().toStdString()));
    });
    connect(level_, &QComboBox::activated, this,
            [this](int item) { workspace_.setView(std::string(levelSettingName), std::to_string(item + 1)); });
    connect(cut_, &QToolButton::clicked, this, [this](bool on) { workspace_.setView(field_setting::cut, on); });
    connect(compare_->menu(), &QMenu::aboutToShow, this, [this] { fillCompareMenu(*compare_->menu()); });
    connect(worst_, &QToolButton::clicked, this, commands.goToWorst);
    connect(reset, &QToolButton::clicked, this, commands.resetView);
    for (const auto signal : {&Workspace::resultsChanged, &Workspace::selectionChanged, &Workspace::studyRestored})
        connect(&workspace, signal, this, &FieldControls::showSettings);
    connect(&workspace, &Workspace::viewChanged, this, &FieldControls::showSettings);
    showSettings();
}

void FieldControls::setFieldGeometry(const std::shared_ptr<const FieldGeometry>& geometry) {
    if (std::exchange(geometry_, geometry) != geometry)
        showSettings();
}

QWidget* FieldControls::makeCutControls() {
    axis_->addItems({"x", "y", "z"});
    position_->setRange(1, cutPositions - 1);
    position_->setMinimumWidth(40);
    position_->setMaximumWidth(220);
    describe(position_, "Cut position", "Move the cut through the solid");

    auto* controls = new QWidget;
    auto* row = new QHBoxLayout(controls);
    row->setContentsMargins({});
    row->setSpacing(3);
    row->addWidget(axis_);
    row->addWidget(position_, 1);
    row->addStretch();
    connect(axis_, &QComboBox::activated, this,
            [this](int axis) { setPlane([=](Cut& cut) { cut = Cut::across(axis); }); });
    connect(position_, &QSlider::valueChanged, this,
            [this](int at) { setPlane([=](Cut& cut) { cut.share = 1.0 * at / cutPositions; }); });
    return controls;
}

void FieldControls::fillShowMenu(QMenu& menu) {
    const auto add = [&](const QString& text, const auto& setting, const QString& tip) {
        QAction* action =
            menu.addAction(text, this, [this, setting](bool checked) { workspace_.setView(setting, checked); });
        action->setCheckable(true);
        action->setToolTip(tip);
        return action;
    };
    fit_ = add("Fit colours", field_setting::fit, "Spread the colours over this iteration's values alone");
    menu.addSeparator();
    edges_ = add("Edges", field_setting::edges, "Draw the edges of the cells");
    contours_ = add("Contours", field_setting::contours, "Draw lines through equal values");
    menu.addSeparator();
    slice_ = add("Slice", field_setting::slice, "Keep only the face of the cut");
    flip_ =
        menu.addAction("Flip the cut", this, [this] { setPlane([](Cut& cut) { cut.keepsLower = !cut.keepsLower; }); });
    menu.addSeparator();
    // Checked, the warp has the factor 1.
    warp_ = add("Warp", field_setting::warp, "Move the nodes by a displacement, or raise them by the field");
    for (QAction* action : {slice_, warp_})
        connect(action, &QAction::triggered, this, [this, action](bool checked) {
            if (checked && geometry_ &&
                (action == slice_ || !isVectorField(*workspace_.study().problem, FieldOptions(workspace_.study()))))
                workspace_.setView(field_setting::cut, true); // it would not show without
        });

    warpAmount_->setRange(1, 3 * warpSteps);
    describe(warpAmount_, "Amount of warp", "How far the warp moves the nodes");
    auto* holder = new QWidget;
    auto* row = new QHBoxLayout(holder);
    row->setContentsMargins(28, 2, 12, 4);
    row->addWidget(warpAmount_);
    auto* amount = new QWidgetAction(&menu);
    amount->setDefaultWidget(holder);
    menu.addAction(amount);
    connect(warpAmount_, &QSlider::valueChanged, this,
            [this](int steps) { workspace_.setView(field_setting::warp, 1.0 * steps / warpSteps); });
}

void FieldControls::fillCompareMenu(QMenu& menu) {
    menu.clear();
    const Study& study = workspace_.study();
    const std::vector<std::size_t> shown = frameRequestOf(study).runs;
    const auto offer = [&](const QString& text, bool checked, std::vector<Index> then) {
        std::ranges::sort(then);
        QAction* action = menu.addAction(QString(text).replace('&', "&&"), this, [this, then] {
            workspace_.setView(field_setting::beside, then.size() > 1 ? then : std::vector<Index>());
            if (Selection selection = workspace_.selection();
                !then.empty() && std::ranges::count(then, static_cast<Index>(selection.run)) == 0) {
                selection.run = then.front();
                workspace_.select(selection);
            }
        });
        action->setCheckable(true);
        action->setChecked(checked);
        action->setEnabled(then.size() <= mostPanes);
    };
    std::vector<Index> together(shown.begin(), shown.end());
    for (Index run = 0; run < std::ssize(study.runs) && together.size() < mostPanes; ++run)
        if (!study.runs[run]->frames.empty() && std::ranges::count(together, run) == 0)
            together.push_back(run);
    offer("Side by side", shown.size() > 1, shown.size() > 1 ? std::vector<Index>() : together);
    menu.addSeparator();
    for (Index run = 0; run < std::ssize(study.runs); ++run) {
        std::vector<Index> then(shown.begin(), shown.end());
        const bool isShown = std::erase(then, run) > 0;
        if (!isShown)
            then.push_back(run);
        offer(titleOf(*study.runs[run]), isShown, then);
    }
}

void FieldControls::setPlane(const std::function<void(Cut&)>& change) {
    Cut cut = FieldOptions(workspace_.study()).plane.value_or(geometry_ ? geometry_->bestCut : Cut());
    change(cut);
    workspace_.setView(field_setting::plane, cut);
}

void FieldControls::showLevels(const Hierarchy* hierarchy) {
    const int coarse = hierarchy != nullptr ? static_cast<int>(hierarchy->levels.size()) - 1 : 0;
    level_->setVisible(coarse > 0);
    while (level_->count() > coarse)
        level_->removeItem(coarse);
    for (int level = 1; level <= coarse; ++level) {
        if (level > level_->count())
            level_->addItem(QString::number(level));
        level_->setItemData(level - 1, levelText(*hierarchy, level), Qt::ToolTipRole);
    }
    if (coarse > 0)
        level_->setCurrentIndex(static_cast<int>(shownLevel(workspace_.study(), *hierarchy)) - 1);
}

void FieldControls::showSettings() {
    const Study& study = workspace_.study();
    const FieldOptions look(study);
    std::vector<FieldInfo> offered;
    std::ranges::copy_if(allFields(), std::back_inserter(offered), [&](const FieldInfo& info) {
        return info.field == look.chosenField || isOffered(study, look, info.field);
    });
    const auto isListed = [&](const FieldInfo& info) { return field_->findData(toQt(info.name)) >= 0; };
    if (field_->count() != std::ssize(offered) + 1 || !std::ranges::all_of(offered, isListed)) {
        field_->clear();
        field_->addItem("Automatic", "");
        for (const FieldInfo& info : offered)
            field_->addItem(toQt(info.title), toQt(info.name));
    }
    field_->setCurrentIndex(look.chosenField ? field_->findData(toQt(field_setting::kind.format(look.chosenField)))
                                             : 0);

    showLevels(look.request.field == Field::level && !look.request.runs.empty()
                   ? hierarchyOf(study, look.request.runs.front())
                   : nullptr);
    const bool solid = geometry_ && geometry_->solid;
    const bool hasFaces = geometry_ && !geometry_->skin.isLines() && !geometry_->skin.isDots();
    for (const auto& [action, checked, applies] :
         {std::tuple(fit_, look.fitsRange, true), std::tuple(edges_, look.edges, hasFaces),
          std::tuple(contours_, look.contours, hasFaces), std::tuple(slice_, look.slices, solid),
          std::tuple(warp_, look.warp > 0, geometry_ != nullptr)}) {
        action->setChecked(checked);
        action->setVisible(applies);
    }
    flip_->setVisible(solid && look.cuts);
    compare_->setVisible(study.runs.size() > 1);
    worst_->setVisible(look.request.field != Field::level); // which leaves room for the level
    worst_->setEnabled(shownFrame(study) != nullptr);
    cut_->setVisible(solid);
    cut_->setChecked(look.cuts);
    cutControls_->setVisible(solid && look.cuts);

    const QSignalBlocker quietPosition(position_), quietAmount(warpAmount_);
    const Cut plane = look.plane.value_or(geometry_ ? geometry_->bestCut : Cut());
    axis_->setCurrentIndex(plane.axis);
    position_->setValue(qRound(plane.share * cutPositions));
    warpAmount_->setEnabled(look.warp > 0);
    warpAmount_->setValue(look.warp > 0 ? qRound(look.warp * warpSteps) : warpSteps);
}

} // namespace residua
