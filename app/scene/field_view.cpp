#include "app/scene/field_view.hpp"

#include "app/scene/field_scene.hpp"
#include "app/shell/controls.hpp"
#include "engine/run/latest.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QSlider>
#include <QToolButton>

#include <utility>

namespace residua {

class FieldView::Parts {
public:
    Parts(Workspace& workspace, FieldView& owner) : workspace_(workspace), owner_(owner) {
        describe(view, "Field view", "Drag to turn or move, scroll to zoom, double-click to see it all");
        auto* column = new QVBoxLayout(&owner);
        column->setContentsMargins({});
        column->setSpacing(0);
        column->addWidget(view, 1);
        column->addWidget(makeControls());

        connect(&workspace, &Workspace::inputChanged, &owner, [this] { shapeIsNew_ = true; });
        connect(&workspace, &Workspace::problemChanged, &owner, [this] { takeProblem(); });
        connect(&workspace, &Workspace::resultsChanged, &owner, [this] { followRun(); });
        connect(&workspace, &Workspace::selectionChanged, &owner, [this] { followRun(); });
        connect(&workspace, &Workspace::ticked, &owner, [this] { exchangePictures(); });
    }

    std::shared_ptr<FieldScene> scene = std::make_shared<FieldScene>();
    SceneView* view = new SceneView(scene);
    QToolButton* cut = makeToggle("Cut", "Cut the solid open to see the field inside");

private:
    static constexpr int cutPositions = 200;

    /// What of the results the picture depends on. Most snapshots change none of it, and need no drawing.
    struct Source {
        Selection selection;
        std::shared_ptr<const Frame> newestFrame;
        std::vector<Verdict> verdicts;

        bool operator==(const Source&) const = default;
    };

    QWidget* makeControls() {
        field_->addItems({"Automatic", "Residual", "Solution"});
        axis_->addItems({"x", "y", "z"});
        position_->setRange(1, cutPositions - 1);
        position_->setMinimumWidth(40);
        position_->setMaximumWidth(220);
        describe(position_, "Cut position", "Move the cut through the solid");

        QToolButton* flip = makeIconButton("flip", "Flip the cut", "Keep the other side of the cut");
        QToolButton* reset = makeIconButton("fit", "Reset the view", "See the whole again from the first angle");

        auto* cutRow = new QHBoxLayout(cutControls_);
        cutRow->setContentsMargins({});
        cutRow->addWidget(axis_);
        cutRow->addWidget(position_, 1);
        cutRow->addWidget(flip);
        cutRow->addStretch();
        QFrame* strip = makeFrame("strip");
        auto* row = new QHBoxLayout(strip);
        row->setContentsMargins(8, 5, 10, 5);
        row->setSpacing(4);
        for (QWidget* control : std::initializer_list<QWidget*>{field_, fit_, edges_, cut})
            row->addWidget(control);
        row->addWidget(cutControls_, 100);
        row->addStretch(1);
        row->addWidget(reset);
        cut->hide();
        cutControls_->hide();

        const auto change = [this] {
            cutControls_->setVisible(cut->isChecked());
            stale_ = true;
        };
        connect(field_, &QComboBox::currentIndexChanged, &owner_, change);
        connect(fit_, &QToolButton::toggled, &owner_, change);
        connect(cut, &QToolButton::toggled, &owner_, change);
        connect(axis_, &QComboBox::activated, &owner_, [this](int axis) { setCut(Cut::across(axis)); });
        connect(position_, &QSlider::valueChanged, &owner_,
                [this](int at) { setCut({plane_.axis, 1.0 * at / cutPositions, plane_.keepsLower}); });
        connect(flip, &QToolButton::clicked, &owner_,
                [this] { setCut({plane_.axis, plane_.share, !plane_.keepsLower}); });
        connect(reset, &QToolButton::clicked, &owner_, [this] { resetView(); });
        connect(edges_, &QToolButton::toggled, &owner_, [this](bool shown) {
            scene->showEdges(shown);
            view->redraw();
        });
        return strip;
    }

    void setCut(const Cut& plane) {
        plane_ = plane;
        const QSignalBlocker quiet(position_);
        axis_->setCurrentIndex(plane.axis);
        position_->setValue(qRound(plane.share * cutPositions));
        stale_ = true;
    }

    void resetView() {
        if (scene->shown().shape.body) {
            scene->lookAtBody();
            view->frame();
        }
    }

    void takeProblem() {
        const Problem& problem = *workspace_.study().problem;
        if (const auto& shown = scene->shown().shape.body; shown && shown->problem->setup.mesh != problem.setup.mesh)
            shapeIsNew_ = true;
        pictures_ = std::make_shared<Latest<FieldPicture>>();
        if (shapeIsNew_) {
            scene->show(std::make_shared<const FieldPicture>());
            view->redraw();
        }
    }

    /// Offers the variance only for a run that has one, and notes whether the picture is out of date.
    void followRun() {
        const Runs& runs = workspace_.study().runs;
        const std::size_t run = workspace_.selection().run;
        const int variance = 1 + static_cast<int>(Field::variance);
        if (run < runs.size() && runs[run]->variance && field_->count() == variance)
            field_->addItem("Variance");
        else if (run < runs.size() && !runs[run]->variance && !runs[run]->history.empty())
            field_->removeItem(variance);

        Source source{workspace_.selection(), {}, {}};
        if (run < runs.size() && !runs[run]->frames.empty())
            source.newestFrame = runs[run]->frames.back();
        for (const auto& other : runs)
            source.verdicts.push_back(other->outcome.verdict);
        if (std::exchange(source_, source) != source || !source.newestFrame)
            stale_ = true;
    }

    Field chosenField() const {
        if (field_->currentIndex() > 0)
            return static_cast<Field>(field_->currentIndex() - 1);
        const Runs& runs = workspace_.study().runs;
        const Selection& selection = workspace_.selection();
        const Run* run = selection.run < runs.size() ? runs[selection.run].get() : nullptr;
        const bool solved = run != nullptr && isSuccess(run->outcome.verdict) &&
                            selection.iteration.value_or(run->iterations) >= run->iterations;
        return solved ? Field::solution : Field::residual;
    }

    void exchangePictures() {
        // After a drawing that held the thread past its next tick, the rest of the window gets as long again.
        if (sinceShown_.isValid())
            rest_.setRemainingTime(std::clamp<qint64>(std::exchange(sinceShown_, {}).elapsed() - 50, 0, 1000));
        const Worker::Status status = painter_.status();
        if (status.state != Worker::State::idle || !rest_.hasExpired())
            return;
        if (std::exchange(painting_, false) && status.failure)
            workspace_.showFailure(status.failure);
        if (const auto picture = pictures_->take())
            show(picture);
        const auto& problem = workspace_.study().problem;
        if (owner_.isVisible() && problem && problem->system && std::exchange(stale_, false))
            askForPicture(problem);
    }

    void askForPicture(const std::shared_ptr<const Problem>& problem) {
        FieldRequest request{workspace_.study().runs,
                             workspace_.selection().run,
                             workspace_.selection().iteration,
                             chosenField(),
                             fit_->isChecked(),
                             cut->isChecked() ? std::optional(plane_) : std::nullopt};
        painting_ = true;
        painter_.start([request, problem, earlier = scene->shown().shape, pictures = pictures_,
                        choosesCut = shapeIsNew_,
                        detail = SceneView::drawsInSoftware() ? fullDetail * 3 / 8 : fullDetail](Monitor&) mutable {
            const auto body =
                earlier.body && earlier.body->problem == problem ? earlier.body : makeBody(problem, detail);
            if (choosesCut)
                request.cut = body->bestCut;
            pictures->publish(makeFieldPicture(body, request, earlier));
        });
    }

    void show(const std::shared_ptr<const FieldPicture>& picture) {
        sinceShown_.start();
        scene->show(picture);
        const Body& body = *picture->shape.body;
        cut->setVisible(body.solid);
        edges_->setVisible(!body.skin.isLines());
        if (std::exchange(shapeIsNew_, false)) {
            setCut(body.bestCut);
            cut->setChecked(picture->shape.cut.has_value());
            resetView();
        }
        view->redraw();
    }

    Workspace& workspace_;
    FieldView& owner_;
    QComboBox* field_ = makeChoice(
        "Field", "What the colours show. Automatic: the residual, and the solution once it is found.", "flat");
    QToolButton* fit_ =
        makeToggle("Fit colours", "Spread the colours over this iteration's values, not the whole run's");
    QToolButton* edges_ = makeToggle("Edges", "Draw the edges of the cells");
    QWidget* cutControls_ = new QWidget;
    QComboBox* axis_ = makeChoice("Cut axis", "The axis that the cut goes across", "flat");
    QSlider* position_ = new QSlider(Qt::Horizontal);
    Cut plane_;
    Source source_;
    QElapsedTimer sinceShown_;
    QDeadlineTimer rest_;
    bool stale_ = false, painting_ = false, shapeIsNew_ = true;
    std::shared_ptr<Latest<FieldPicture>> pictures_ = std::make_shared<Latest<FieldPicture>>();
    Worker painter_;
};

FieldView::FieldView(Workspace& workspace) : parts_(std::make_unique<Parts>(workspace, *this)) {
    connect(parts_->view, &SceneView::clicked, this, [this](QPoint at, Qt::KeyboardModifiers modifiers) {
        if (const auto pick = parts_->scene->pickSkin(at))
            emit surfaceClicked(*pick, modifiers);
    });
}

FieldView::~FieldView() = default;

vtkRenderer& FieldView::renderer() const {
    return parts_->scene->renderer();
}

void FieldView::redraw() {
    parts_->view->redraw();
}

void FieldView::setCutOpen(bool open) {
    const auto& body = parts_->scene->shown().shape.body;
    parts_->cut->setChecked(open && body && body->solid);
}

} // namespace residua
