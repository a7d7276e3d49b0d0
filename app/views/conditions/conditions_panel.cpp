#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/conditions/mesh_overlay.hpp"
#include "app/views/conditions/panels.hpp"
#include "app/views/conditions/value_row.hpp"
#include "app/views/field/field_options.hpp"
#include "engine/fem/setup_text.hpp"
#include "engine/mesh/measure.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QEvent>
#include <QFormLayout>
#include <QLabel>
#include <QMenu>
#include <QPointer>
#include <QShortcut>
#include <QToolButton>

#include <fmt/ranges.h>

#include <QCheckBox>
#include <algorithm>
#include <utility>

namespace residua {
namespace {

QString titleOf(const PlacedValue& value, const std::string& place) {
    const QString name = place.empty() ? "all" : place.front() == '@' ? "face " + toQt(place.substr(1)) : toQt(place);
    return QString(value.quantity->caption) + " " + name;
}

class ConditionsPanel final : public QWidget {
public:
    ConditionsPanel(Workspace& workspace, FieldView& field)
        : workspace_(workspace), field_(field), overlay_(new MeshOverlay(workspace, field, this)) {
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->setSpacing(5);
        column->addWidget(physics_);
        column->addWidget(axisymmetric_);
        column->addLayout(list_);
        column->addWidget(hint_);
        column->addLayout(makeButtons());
        column->addWidget(makeModelResults(workspace));
        list_->setSpacing(4);
        describe(axisymmetric_, "Axisymmetric",
                 "Take the mesh as a body of revolution, with the radius x and the axis y");
        stopPicking_->setEnabled(false);

        connect(physics_, &QComboBox::activated, this, [this](int item) {
            ProblemSetup setup = withPhysics(shown_, static_cast<Physics>(std::min(item, planeStressItem - 1)));
            setup.planeStress = item == planeStressItem;
            setup.axisymmetric = setup.axisymmetric && !setup.planeStress;
            setup.ignoresStep = true;
            apply(setup, "Change the physics");
        });
        connect(axisymmetric_, &QCheckBox::clicked, this, [this](bool on) {
            ProblemSetup setup = shown_;
            setup.axisymmetric = on;
            setup.planeStress = false;
            apply(setup, on ? "Revolve the mesh" : "Take the mesh as flat");
        });
        connect(stopPicking_, &QShortcut::activated, this, [this] { pickFor(nullptr); });
        connect(&field, &FieldView::surfaceClicked, this, [this](const SurfacePick& pick) {
            if (picking_ != nullptr && picking_->list == &ProblemSetup::loads)
                add(*picking_,
                    fmt::format("@{:.9g}", fmt::join(workspace_.study().problem->mesh->points[pick.nearestNode], ",")));
            else if (picking_ != nullptr)
                overlay_->findPlace(pick.point);
        });
        connect(overlay_, &MeshOverlay::placeFound, this, [this](const std::string& place) {
            if (picking_ != nullptr)
                add(*picking_, place);
        });
        connect(overlay_, &MeshOverlay::defaultsChanged, this, [this] { showDefaults(); });
        connect(&workspace, &Workspace::inputChanged, this, [this] { takeInput(); });
        connect(&workspace, &Workspace::ticked, this, [this] { follow(); });
        connect(&workspace, &Workspace::setupRejected, this, [this] {
            follow();
            if (lastEdited_ && !workspace_.error().isEmpty())
                lastEdited_->showRefused();
        });
        connect(&workspace, &Workspace::problemChanged, this, [this] { lastEdited_ = nullptr; });
    }

private:
    static constexpr int planeStressItem = 3;

    QLayout* makeButtons() {
        QToolButton* add = makeButton("Add", "Add a fixed value, a flux or a load, or a value for one region");
        add->setIcon(themeIcon("add", &Theme::muted));
        add->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        add->setPopupMode(QToolButton::InstantPopup);
        add->setMenu(new QMenu(add));
        connect(add->menu(), &QMenu::aboutToShow, this, [this, add] { fillMenu(*add->menu()); });

        marks_->setChecked(true);
        connect(marks_, &QToolButton::clicked, this, [this](bool on) { workspace_.setView(field_setting::marks, on); });
        const auto showMarks = [this] { marks_->setChecked(FieldOptions(workspace_.study()).conditions); };
        connect(&workspace_, &Workspace::viewChanged, this, showMarks);
        connect(&workspace_, &Workspace::studyRestored, this, showMarks);
        const auto refineBy = [this](int steps, const char* what) {
            ProblemSetup setup = shown_;
            setup.refinements += steps;
            apply(setup, what);
        };
        connect(refine_, &QToolButton::clicked, this, [=] { refineBy(1, "Refine the mesh"); });
        connect(coarsen_, &QToolButton::clicked, this, [=] { refineBy(-1, "Coarsen the mesh"); });

        connect(secondOrder_, &QToolButton::clicked, this, [this](bool on) {
            ProblemSetup setup = shown_;
            setup.degree = on == (mesh()->degree() == 2) ? 0 : on ? 2 : 1;
            apply(setup, on ? "Raise the degree" : "Lower the degree");
        });
        describe(secondOrder_, "Second order", "Use elements of second order");

        auto* row = new QHBoxLayout;
        row->setSpacing(0);
        row->addWidget(add);
        row->addWidget(marks_);
        row->addStretch();
        row->addWidget(secondOrder_);
        row->addWidget(coarsen_);
        row->addWidget(refine_);
        return row;
    }

    /// Null unless the open input is a mesh.
    const Mesh* mesh() const {
        const auto& problem = workspace_.study().problem;
        return problem ? problem->input->mesh.get() : nullptr;
    }

    bool applies(const Quantity& quantity) const {
        return quantity.list != &ProblemSetup::thicknesses ||
               (mesh()->dim == 2 && !mesh()->isAxisymmetric() && !shown_.axisymmetric);
    }

    /// The workspace's set-up, with the physics of a deck's step if that holds.
    ProblemSetup currentSetup() const { return withStepOf(*workspace_.study().problem->input, workspace_.setup()); }

    void fillMenu(QMenu& menu) {
        menu.clear();
        qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
        for (const Quantity& quantity : quantitiesOf(shown_.physics)) {
            const bool isPointLoad = quantity.list == &ProblemSetup::loads;
            if ((!quantity.isCondition() && mesh()->regions.size() < 2) || !applies(quantity))
                continue;
            QMenu* places = menu.addMenu(QString(quantity.caption) + (quantity.isCondition() ? "" : " in"));
            const auto offer = [&](const QString& text, const std::string& place) {
                places->addAction(QString(text).replace('&', "&&"), this,
                                  [this, &quantity, place] { add(quantity, place); });
            };
            const auto offerAll = [&](const auto& parts) {
                for (const auto& part : parts)
                    offer(toQt(fem::placeName(part)), fem::placeName(part));
            };
            if (!quantity.isCondition()) {
                offerAll(mesh()->regions);
                continue;
            }
            places->addAction(mesh()->dim == 3 && !isPointLoad ? "Click a face…" : "Click on the mesh…", this,
                              [this, &quantity] { pickFor(&quantity); });
            if (isPointLoad) {
                for (const NodeSet& set : mesh()->nodeSets)
                    offer(toQt(set.name), set.name);
                continue;
            }
            offer("The whole boundary", "");
            places->addSeparator();
            offerAll(mesh()->boundaries);
        }
    }

    void pickFor(const Quantity* quantity) {
        picking_ = quantity;
        stopPicking_->setEnabled(quantity != nullptr);
        field_.setPicksFaces(quantity != nullptr);
        showHint();
    }

    /// Starts with a value that can be assembled, and lets the user type over it.
    void add(const Quantity& quantity, const std::string& place) {
        pickFor(nullptr);
        Assignment assignment{place, Assignment::all, quantity.list == &ProblemSetup::fixes ? "0" : "1"};
        if (quantity.list == &ProblemSetup::fluxes && shown_.physics == Physics::elasticity)
            assignment.component = Assignment::normal;
        if (quantity.list == &ProblemSetup::loads && shown_.physics == Physics::elasticity)
            assignment.component = Assignment::x;
        if (quantity.list == &ProblemSetup::films)
            assignment.value = "1,0";
        if (!quantity.isCondition()) {
            const FormulaEdit& general = *editFor(quantity);
            assignment.value = (general.text().isEmpty() ? general.placeholderText() : general.text()).toStdString();
        }
        ProblemSetup setup = shown_;
        (setup.*quantity.list).push_back(assignment);
        marks_->setChecked(true);
        apply(setup, "Add " + titleOf({&quantity, 0}, place));
        const auto added = std::ranges::find(rows_.rbegin(), rows_.rend(), &quantity,
                                             [](const Row& row) { return row.value.quantity; });
        added->edit->setFocus();
        added->edit->selectAll();
    }

    /// Physics that is just a deck's step is left to the deck.
    void apply(ProblemSetup setup, const QString& what, FormulaEdit* edited = nullptr) {
        const Input& input = *workspace_.study().problem->input;
        const bool isChosen = std::exchange(setup.ignoresStep, false);
        ProblemSetup bare = setup;
        bare.physics = Physics::poisson;
        for (const AssignmentList& list : assignmentLists)
            (bare.*list.member).clear();
        if (input.step && input.step->refusal.empty() && withStepOf(input, bare) == setup)
            setup = bare;
        else
            setup.ignoresStep = input.step && !setsPhysics(setup) && (isChosen || input.step->refusal.empty());
        lastEdited_ = edited;
        workspace_.changeSetup(setup, what);
        showSetup();
    }

    void takeInput() {
        pickFor(nullptr);
        if (mesh() == nullptr)
            return;
        physics_->clear();
        physics_->addItems({"Heat (Poisson)", "Convection-diffusion"});
        if (mesh()->dim == 3 || mesh()->isAxisymmetric())
            physics_->addItem("Elasticity");
        else if (mesh()->idealisation == Idealisation::planeStress)
            physics_->addItem("Elasticity, plane stress");
        else if (mesh()->dim == 2)
            physics_->addItems({"Elasticity, plane strain", "Elasticity, plane stress"});
        axisymmetric_->setVisible(spaceDimOf(*mesh()) == 2);
        layout_.clear();
        showSetup();
    }

    void follow() {
        if (mesh() != nullptr && currentSetup() != shown_)
            showSetup();
    }

    /// Makes the rows anew only if others are needed, so that the focus and half-typed text survive.
    void showSetup() {
        shown_ = currentSetup();
        QStringList layout{QString::number(static_cast<int>(shown_.physics)),
                           QString::number(shown_.axisymmetric ? 1 : 0)};
        for (const PlacedValue& value : placedValuesOf(shown_))
            layout << QString::number(value.index) + titleOf(value, value.in(shown_).place);
        if (std::exchange(layout_, layout) != layout)
            makeRows();

        if (physics_->count() > planeStressItem)
            physics_->setItemText(planeStressItem - 1, shown_.axisymmetric ? "Elasticity" : "Elasticity, plane strain");
        physics_->setCurrentIndex(
            std::min(physics_->count() - 1, shown_.planeStress ? planeStressItem : static_cast<int>(shown_.physics)));
        axisymmetric_->setChecked(shown_.axisymmetric || mesh()->isAxisymmetric());
        axisymmetric_->setEnabled(!mesh()->isAxisymmetric());
        secondOrder_->setChecked((shown_.degree != 0 ? shown_.degree : mesh()->degree()) == 2);
        for (const auto& [quantity, edit] : generalEdits_) {
            std::string formula;
            for (const Assignment& assignment : shown_.*quantity->list)
                formula = assignment.place.empty() ? assignment.value : formula;
            edit->setFormula(formula);
        }
        for (const Row& row : rows_)
            row.widget->setAssignment(row.value.in(shown_));
        marks_->setVisible(!rows_.empty());
        coarsen_->setVisible(shown_.refinements > 0);
        refine_->setText(shown_.refinements > 0 ? QString("Refine (%1)").arg(shown_.refinements) : "Refine");
        showHint();
    }

    void makeRows() {
        for (QLineEdit* edit : findChildren<QLineEdit*>())
            edit->blockSignals(true); // an editor that loses the focus now would write to a row that has gone
        generalEdits_.clear();
        rows_.clear();
        clearLayout(list_);
        auto* general = new QWidget;
        QFormLayout* form = makeForm(general);
        form->setVerticalSpacing(list_->spacing());
        list_->addWidget(general);
        pickFor(nullptr);
        for (const Quantity& quantity : quantitiesOf(shown_.physics))
            if (!quantity.isCondition() && applies(quantity))
                addGeneralRow(form, quantity);
        for (const PlacedValue& value : placedValuesOf(shown_))
            addPlacedRow(value);
        setTabOrder(physics_, axisymmetric_);
        QWidget* previous = axisymmetric_;
        for (int item = 0; item < list_->count(); ++item)
            for (QWidget* control : list_->itemAt(item)->widget()->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
                if (control->focusPolicy() != Qt::NoFocus)
                    setTabOrder(std::exchange(previous, control), control);
        showDefaults();
    }

    void addGeneralRow(QFormLayout* form, const Quantity& quantity) {
        auto* edit = new FormulaEdit(quantity.caption, quantity.tip, [this, &quantity](const std::string& formula) {
            ProblemSetup setup = shown_;
            std::erase_if(setup.*quantity.list, [](const Assignment& old) { return old.place.empty(); });
            if (!formula.empty())
                (setup.*quantity.list).push_back({"", Assignment::all, formula});
            apply(setup, "Change the " + QString(quantity.caption).toLower(), editFor(quantity));
        });
        addRow(form, quantity.caption, edit, quantity.tip);
        generalEdits_.emplace_back(&quantity, edit);
    }

    void addPlacedRow(const PlacedValue& value) {
        const QString title = titleOf(value, value.in(shown_).place);
        const std::size_t position = rows_.size();
        auto* edit = new FormulaEdit(title, value.quantity->tip, [=, this](const std::string& formula) {
            ProblemSetup setup = shown_;
            value.in(setup).value = formula;
            apply(setup, "Change " + title, rows_[position].edit);
        });
        const ValueRow::Actions actions{[=, this](Assignment::Component component) {
                                            ProblemSetup setup = shown_;
                                            changeComponent(value.in(setup), component, mesh()->dim);
                                            apply(setup, "Change " + title);
                                        },
                                        [=, this] {
                                            ProblemSetup setup = shown_;
                                            auto& list = setup.*value.quantity->list;
                                            list.erase(list.begin() + static_cast<std::ptrdiff_t>(value.index));
                                            apply(setup, "Remove " + title);
                                        }};
        auto* widget = new ValueRow(position, title, componentsFor(*value.quantity), edit, actions);
        list_->addWidget(widget);
        widget->show();
        rows_.push_back({value, widget, edit});
    }

    std::vector<Assignment::Component> componentsFor(const Quantity& quantity) const {
        if (shown_.physics != Physics::elasticity || !quantity.isCondition())
            return {};
        std::vector components{Assignment::all, Assignment::x, Assignment::y};
        if (mesh()->dim == 3)
            components.push_back(Assignment::z);
        if (quantity.list == &ProblemSetup::fluxes)
            components.push_back(Assignment::normal);
        return components;
    }

    FormulaEdit* editFor(const Quantity& quantity) const {
        return std::ranges::find(generalEdits_, &quantity, [](const auto& pair) { return pair.first; })->second;
    }

    void showDefaults() {
        for (const auto& [quantity, edit] : generalEdits_)
            if (const std::string& fallback = overlay_->defaults().*quantity->fallback; !fallback.empty())
                edit->setPlaceholderText(toQt(fallback));
        showHint();
    }

    void showHint() {
        if (picking_ != nullptr)
            hint_->setText("Click where it should act. Esc cancels.");
        else if (overlay_->defaults().reaction > 0)
            hint_->setText("A closed surface: nothing is held.");
        else
            hint_->setText(shown_.fluxes.empty() ? "The whole boundary is held at 0." : "The rest is held at 0.");
        hint_->setStyleSheet(picking_ != nullptr ? "color: " + theme().accent.name() : QString());
        hint_->setVisible(picking_ != nullptr || fem::holdsBoundaryByDefault(shown_));
    }

    static QToolButton* makeButton(const QString& name, const QString& tip) {
        QToolButton* button = makeToggle(name, tip);
        button->setCheckable(false);
        return button;
    }

    struct Row {
        PlacedValue value;
        ValueRow* widget;
        FormulaEdit* edit;
    };

    Workspace& workspace_;
    FieldView& field_;
    MeshOverlay* overlay_;
    ProblemSetup shown_;
    QStringList layout_; ///< says which rows there are
    const Quantity* picking_ = nullptr;
    std::vector<std::pair<const Quantity*, FormulaEdit*>> generalEdits_;
    std::vector<Row> rows_;
    QPointer<FormulaEdit> lastEdited_;

    QComboBox* physics_ = makeChoice("Equation", "The equation that is solved on the mesh");
    QCheckBox* axisymmetric_ = new QCheckBox("Axisymmetric");
    QVBoxLayout* list_ = new QVBoxLayout;
    QLabel* hint_ = makeLabel({}, "muted");
    QToolButton* marks_ = makeToggle("Marks", "Draw the conditions on the mesh");
    QToolButton* secondOrder_ = makeToggle("P2", {});
    QToolButton* coarsen_ = makeIconButton("left", "Coarsen", "Take back one refinement");
    QToolButton* refine_ = makeButton("Refine", "Halve every edge of the mesh");
    QShortcut* stopPicking_ = new QShortcut(Qt::Key_Escape, this);
};

} // namespace

QWidget* makeConditionsPanel(Workspace& workspace, FieldView& field) {
    return new ConditionsPanel(workspace, field);
}

} // namespace residua
