#include "app/views/field/field_view.hpp"

#include "app/session/background_task.hpp"
#include "app/views/field/field_controls.hpp"
#include "app/views/field/field_provider.hpp"
#include "app/views/field/field_viewport.hpp"
#include "app/views/field/grid_surface.hpp"
#include "app/views/field/part_choice.hpp"
#include "app/views/field/probe.hpp"
#include "engine/mesh/geometry.hpp"

#include <QBoxLayout>
#include <QDeadlineTimer>

#include <utility>

namespace residua {
namespace {

using Settings = decltype(ViewState::settings);

/// What of the results the pictures depend on. Most snapshots change none of it, and need no drawing.
struct Source {
    Source() = default;
    Source(const Study& study, const FrameRequest& wanted)
        : request(wanted), node(study.view.selection.node), data{study.reference, study.spectra, study.multigrid} {
        for (const std::size_t run : request.runs) {
            const auto frame = frameAt(study, run, request.iteration);
            data.insert(data.end(), {frame, study.runs[run]->settled});
            if (frame && request.field == Field::update)
                data.push_back(frameBefore(study, run, *frame));
        }
        for (const auto& run : study.runs)
            verdicts.push_back(run->outcome.verdict);
    }
    bool operator==(const Source&) const = default;

    FrameRequest request;
    std::optional<Index> node;
    std::vector<std::shared_ptr<const void>> data;
    std::vector<Verdict> verdicts;
};

/// Evenly spread, and few enough to mark and to save.
std::vector<Index> someOf(const std::vector<Index>& nodes) {
    std::vector<Index> some(std::min<std::size_t>(nodes.size(), 1500));
    for (std::size_t k = 0; k < some.size(); ++k)
        some[k] = nodes[k * nodes.size() / some.size()];
    return some;
}

Point nearestToMiddle(const FieldGeometry& geometry, std::span<const Index> nodes) {
    using namespace fem;
    Point middle{};
    for (const Index node : nodes)
        middle = middle + 1.0 / static_cast<double>(nodes.size()) * geometry.positionOf(node);
    return geometry.positionOf(
        std::ranges::min(nodes, {}, [&](Index node) { return length(geometry.positionOf(node) - middle); }));
}

} // namespace

class FieldView::Parts {
public:
    Parts(Workspace& workspace, FieldProvider& provider, FieldView& owner)
        : workspace_(workspace), provider_(provider), owner_(owner),
          controls_(new FieldControls(workspace, {[this] { goToWorst(); }, [this] { setCamera({}); }})) {
        auto* column = new QVBoxLayout(&owner);
        column->setContentsMargins({});
        column->setSpacing(0);
        column->addWidget(viewport_, 1);
        column->addWidget(makeProbePanel(workspace));
        column->addWidget(controls_);
        auto* corner = new QVBoxLayout(viewport_); // above the colour bar, which it is the subject of
        corner->setContentsMargins(0, 4, 8, 0);
        corner->addWidget(makePartChoice(workspace, viewport_), 0, Qt::AlignTop | Qt::AlignRight);

        connect(viewport_, &FieldViewport::moved, &owner,
                [this](const std::string& viewpoint) { setCamera(viewpoint); });
        connect(viewport_, &FieldViewport::activityCancelled, &provider, &FieldProvider::cancel);
        connect(viewport_, &FieldViewport::clicked, &owner,
                [this](const FieldScene& scene, QPoint at, Qt::KeyboardModifiers keys) { click(scene, at, keys); });
        connect(&workspace, &Workspace::inputChanged, &owner, [this] { shapeIsNew_ = true; });
        connect(&workspace, &Workspace::problemChanged, &owner, [this] { takeProblem(); });
        connect(&workspace, &Workspace::studyRestored, &owner, [this] { takeSettings(); });
        connect(&workspace, &Workspace::viewChanged, &owner, [this](const std::string& name) {
            if (name.starts_with(field_setting::prefix))
                takeSettings(name);
        });
        connect(&workspace, &Workspace::placeRequested, &owner, [this](const Finding& finding) { goTo(finding); });
        connect(&workspace, &Workspace::ticked, &owner, [this] { tick(); });
    }

    void setConditions(std::shared_ptr<const std::vector<Mark>> marks) {
        conditions_ = std::move(marks);
        viewport_->showConditions(FieldOptions(workspace_.study()).conditions ? conditions_ : nullptr);
    }

    void setPicksFaces(bool picks) {
        picksFaces_ = picks;
        viewport_->setCursor(picks ? Qt::CrossCursor : Qt::ArrowCursor);
        if (picks) {
            workspace_.setView(field_setting::cut, false);
            workspace_.setView(field_setting::warp, 0);
        }
    }

    QWidget* controls() const { return controls_; }

private:
    /// What the camera is to close in on.
    enum class Aim { nothing, place, selection };
    using Pictures = std::vector<FieldPicture>;

    void setCamera(const std::string& viewpoint) { workspace_.setView(field_setting::camera, viewpoint); }

    void takeSettings(std::string_view changed = {}) {
        settings_ = workspace_.study().view.settings;
        viewport_->setViewpoint(FieldOptions(workspace_.study()).camera);
        setConditions(conditions_);
        stale_ = stale_ || changed != field_setting::camera.key;
    }

    /// The look outlasts a problem, but a finding's place does not, and the cut and the camera go with the shape.
    void takeProblem() {
        const Problem& problem = *workspace_.study().problem;
        if (const auto& geometry = viewport_->scene().shown().shape.geometry)
            shapeIsNew_ = shapeIsNew_ || geometry->problem->setup.mesh != problem.setup.mesh ||
                          geometry->problem->setup.coordinates != problem.setup.coordinates;
        using namespace field_setting;
        Settings carried = settings_;
        std::erase_if(carried, [](const auto& each) { return !each.first.starts_with(prefix); });
        for (auto& [key, value] : carried) {
            const bool isOfShape = key == cut.key || key == plane.key || key == camera.key || key == beside.key;
            if (key == place.key || (isOfShape && shapeIsNew_) ||
                (key == kind.key && kind.parse(value) >= Field::variance))
                value.clear();
            workspace_.setView(key, value);
        }
        takeSettings();
        painter_.cancel();
        aim_ = askedAim_ = Aim::nothing;
        stale_ = true;
        if (std::exchange(shapeIsNew_, false)) {
            viewport_->present(std::make_shared<const Pictures>(1));
            controls_->setFieldGeometry(nullptr);
        }
    }

    void click(const FieldScene& scene, QPoint at, Qt::KeyboardModifiers modifiers) {
        if (!showsOpenProblem())
            return;
        if (picksFaces_) {
            if (const auto pick = scene.pickSkin(at))
                emit owner_.surfaceClicked(*pick, modifiers);
            return;
        }
        Selection selection = workspace_.selection();
        selection.node = scene.pickNode(at);
        if (scene.shown().series)
            selection.run = scene.shown().run;
        if (!selection.node && !FieldOptions(workspace_.study()).place.empty())
            workspace_.setView(field_setting::place, {});
        workspace_.select(selection);
    }

    void goToWorst() {
        const Study& study = workspace_.study();
        const std::vector<std::size_t> shown = frameRequestOf(study).runs;
        Selection selection = workspace_.selection();
        if (!shown.empty() && std::ranges::count(shown, selection.run) == 0)
            selection.run = shown.front();
        const auto frame = frameAt(study, selection.run, selection.iteration);
        selection.node = frame ? worstNode(*study.problem, *frame, FieldOptions(study).part.field) : std::nullopt;
        if (!selection.node)
            return;
        workspace_.select(selection);
        workspace_.setView(field_setting::kind, Field::residual);
        aim_ = Aim::selection;
        stale_ = true;
    }

    void goTo(const Finding& finding) {
        const Problem& problem = *workspace_.study().problem;
        const std::vector<Index> nodes = problem.system ? someOf(nodesOf(problem, finding)) : std::vector<Index>();
        workspace_.setView(field_setting::place, nodes);
        workspace_.setView(field_setting::placeName, finding.code);
        if (problem.system && problem.dofs.fields.size() > 1 && !finding.rows.empty())
            workspace_.setView(field_setting::name, problem.dofs.fields[problem.system->fieldOf[finding.rows[0]]].name);
        if (!finding.nullVector.empty()) { // the vector itself shows the place
            workspace_.setView(field_setting::kind, Field::nullVector);
            workspace_.setView(field_setting::place, {});
        }
        if (finding.code == "bad-cells") // the colours alone show no cell
            workspace_.setView(field_setting::edges, true);
        aim_ = Aim::place;
        stale_ = true;
    }

    bool showsOpenProblem() const {
        const auto& geometry = viewport_->scene().shown().shape.geometry;
        return geometry && geometry->problem == workspace_.study().problem;
    }

    void openTowardsAim() {
        const FieldOptions look(workspace_.study());
        const std::vector<Index> nodes = aim_ == Aim::place ? look.place
                                         : look.node        ? std::vector{*look.node}
                                                            : std::vector<Index>();
        askedAim_ = nodes.empty() ? Aim::nothing : aim_;
        aim_ = Aim::nothing;
        const FieldGeometry& geometry = *viewport_->scene().shown().shape.geometry;
        if (nodes.empty() || !geometry.solid)
            return;
        workspace_.setView(field_setting::plane, viewport_->scene().cutThrough(nearestToMiddle(geometry, nodes)));
        workspace_.setView(field_setting::cut, true);
    }

    void tick() {
        viewport_->showActivity(provider_.activity());
        // After a drawing that held the thread past its next tick, the rest of the window gets as long again.
        if (sinceShown_.isValid())
            rest_.setRemainingTime(std::clamp<qint64>(std::exchange(sinceShown_, {}).elapsed() - 50, 0, 1000));
        if (!rest_.hasExpired())
            return;
        if (const auto pictures = painter_.take(workspace_))
            show(pictures);
        const Study& study = workspace_.study();
        if (painter_.isPending() || !study.problem || !study.problem->system ||
            (!owner_.isVisible() && aim_ == Aim::nothing) || provider_.isAboutToDeliver())
            return;
        if (aim_ != Aim::nothing && showsOpenProblem()) {
            openTowardsAim();
            stale_ = true;
        }
        const Source source(study, frameRequestOf(study));
        stale_ = std::exchange(source_, source) != source || stale_;
        if (std::exchange(stale_, false))
            askForPictures();
    }

    void askForPictures() {
        painter_.start([study = workspace_.study(), earlier = viewport_->scene().shown().shape,
                        detail = SceneView::drawsInSoftware() ? fullDetail * 3 / 8 : fullDetail](TaskControl&) {
            const std::size_t field = FieldOptions(study).part.field;
            return makeFieldPictures(geometryOfField(earlier.geometry, study.problem, field, detail), study, earlier);
        });
    }

    void show(const FieldViewport::Pictures& pictures) {
        sinceShown_.start();
        const FieldPicture& picture = pictures->front();
        // A flat body is seen face-on and its relief from the side, so neither keeps the other's camera.
        if (showsOpenProblem() && picture.shape.geometry->flatAcross &&
            picture.hasRelief != viewport_->scene().shown().hasRelief)
            setCamera({});
        viewport_->present(pictures);
        controls_->setFieldGeometry(picture.shape.geometry);
        if (const Aim aim = std::exchange(askedAim_, Aim::nothing); aim != Aim::nothing)
            setCamera(viewport_->viewpointOn((aim == Aim::place ? picture.place : picture.selected).points));
    }

    Workspace& workspace_;
    FieldProvider& provider_;
    FieldView& owner_;
    FieldViewport* viewport_ = new FieldViewport;
    FieldControls* controls_;
    std::shared_ptr<const std::vector<Mark>> conditions_;
    Settings settings_; ///< as they were last seen
    Source source_;
    Aim aim_ = Aim::nothing, askedAim_ = Aim::nothing;
    QElapsedTimer sinceShown_;
    QDeadlineTimer rest_;
    bool stale_ = false, shapeIsNew_ = true, picksFaces_ = false;
    BackgroundTask<Pictures> painter_;
};

FieldView::FieldView(Workspace& workspace, FieldProvider& provider)
    : parts_(std::make_unique<Parts>(workspace, provider, *this)) {}

FieldView::~FieldView() = default;

QWidget* FieldView::controls() const {
    return parts_->controls();
}

void FieldView::setConditions(std::shared_ptr<const std::vector<Mark>> marks) {
    parts_->setConditions(std::move(marks));
}

void FieldView::setPicksFaces(bool picks) {
    parts_->setPicksFaces(picks);
}

} // namespace residua
