#include "app/views/components/panels.hpp"

#include "app/render/scene/scene_view.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/components/component_mesh.hpp"
#include "app/views/components/matrix_scene.hpp"
#include "engine/study/view.hpp"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QStackedWidget>
#include <QToolButton>

namespace residua {
namespace {

/// From VTK's display coordinates to a widget's.
QPointF pixelIn(const QWidget& view, QPoint display) {
    return {display.x() / view.devicePixelRatio(), view.height() - display.y() / view.devicePixelRatio()};
}

class ComponentViews final : public QWidget {
public:
    explicit ComponentViews(Exploration& exploration) : exploration_(exploration) {
        describe(views_[drawingView], "Component drawing",
                 "Click to select; Shift-click a second vertex to see why they are together; Ctrl-click to fold or "
                 "unfold. Drag to move, scroll to zoom.");
        describe(views_[matrixView], "Block-triangular matrix", "Scroll to zoom, drag to move, click to select a row");
        describe(views_[meshView], "Components on the mesh", "Drag to turn or move, scroll to zoom, click to select");
        for (const View view : {drawingView, matrixView, meshView}) {
            stack_->addWidget(views_[view]);
            connect(views_[view], &SceneView::moved, this, [=, this] { recordCamera(view); });
        }
        caption_->setAccessibleName("Component caption");
        caption_->setTextInteractionFlags(Qt::TextSelectableByMouse);
        caption_->setContentsMargins(16, 0, 16, 0);
        // Two lines, always: the picture must not jump as the sentences change.
        caption_->setFixedHeight(2 * fontMetrics().lineSpacing() + 12);
        caption_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        QFrame* top = makeFrame("section");
        (new QVBoxLayout(top))->addWidget(caption_);
        top->layout()->setContentsMargins({});
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->setSpacing(0);
        column->addWidget(top);
        column->addWidget(stack_, 1);
        column->addWidget(makeControls());

        connect(&exploration, &Exploration::componentsChanged, this, &ComponentViews::takeComponents);
        connect(&exploration, &Exploration::viewChanged, this, &ComponentViews::showView);
        connect(&exploration, &Exploration::drawingChanged, this, &ComponentViews::takeDrawing);
        connect(&exploration, &Exploration::emphasisChanged, this, &ComponentViews::takeEmphasis);
        connect(&exploration.workspace(), &Workspace::ticked, this, &ComponentViews::poll);
        connectPointer();
        takeComponents();
    }

private:
    enum View { drawingView, matrixView, meshView }; // as in ComponentView

    void recordCamera(View view) {
        exploration_.record(cameraSetting(static_cast<ComponentView>(view)), views_[view]->viewpoint());
    }
    void takeCamera(View view) {
        views_[view]->setViewpoint(
            viewSetting(exploration_.workspace().study(), cameraSetting(static_cast<ComponentView>(view))));
    }

    QWidget* makeControls() {
        QFrame* strip = makeFrame("strip");
        auto* row = new QHBoxLayout(strip);
        row->setContentsMargins(8, 5, 10, 5);
        row->setSpacing(4);
        for (const View view : {drawingView, matrixView, meshView}) {
            row->addWidget(tabs_[view]);
            connect(tabs_[view], &QToolButton::clicked, this,
                    [=, this] { exploration_.show(static_cast<ComponentView>(view)); });
        }
        row->addStretch();
        QToolButton* fit = makeIconButton("fit", "Fit the view", "See all of it again");
        for (QToolButton* button : {whole_, fold_, foldAll_, coordinates_, fit})
            row->addWidget(button);
        whole_->setCheckable(false);
        connect(whole_, &QToolButton::clicked, this, [this] { exploration_.draw(); });
        connect(fold_, &QToolButton::clicked, this, [this] { toggleFold(*exploration_.vertex()); });
        connect(foldAll_, &QToolButton::clicked, this, [this](bool on) { exploration_.foldAll(on); });
        connect(coordinates_, &QToolButton::clicked, this, [this](bool on) { exploration_.useCoordinates(on); });
        connect(fit, &QToolButton::clicked, this, [this] {
            views_[stack_->currentIndex()]->frame();
            recordCamera(static_cast<View>(stack_->currentIndex()));
        });
        return strip;
    }

    void connectPointer() {
        SceneView* view = views_[drawingView];
        connect(view, &SceneView::clicked, this, [=, this](QPoint at, Qt::KeyboardModifiers keys) {
            click(drawing_->vertexAt(pixelIn(*view, at), view->size()), keys);
        });
        connect(view, &SceneView::hovered, this, [=, this](QPoint at) {
            if (drawing_->setHovered(drawing_->vertexAt(pixelIn(*view, at), view->size())))
                view->redraw();
        });
        connect(views_[matrixView], &SceneView::clicked, this, [this](QPoint at, Qt::KeyboardModifiers keys) {
            click(matrix_->vertexAt(pixelIn(*views_[matrixView], at), views_[matrixView]->size()),
                  keys & Qt::ShiftModifier);
        });
        connect(views_[meshView], &SceneView::clicked, this, [this](QPoint at) {
            const auto node = mesh_.nodeAt(at);
            click(node ? exploration_.vertexAt(*node) : std::nullopt, {});
        });
    }

    void click(std::optional<Index> vertex, Qt::KeyboardModifiers keys) {
        if (!exploration_.decomposition())
            return;
        if (vertex && keys == Qt::ShiftModifier)
            exploration_.askWhy(*vertex);
        else if (vertex && keys == Qt::ControlModifier)
            toggleFold(*vertex);
        else
            exploration_.select(vertex);
    }

    void toggleFold(Index vertex) {
        const Index component = exploration_.components().of[vertex];
        exploration_.fold(component, !exploration_.isFolded(component));
    }

    void takeComponents() {
        density_.cancel();
        geometry_.cancel();
        colours_.cancel();
        requested_ = {};
        matrix_->setDecomposition(exploration_.decomposition());
        takeCamera(matrixView);
        mesh_.setFieldGeometry(nullptr);
        showView();
    }

    void showView() {
        const ComponentView view = exploration_.choices().view;
        stack_->setCurrentIndex(static_cast<int>(view));
        if (view == ComponentView::mesh && !mesh_.skin() && !geometry_.isPending())
            geometry_.start([problem = exploration_.workspace().study().problem](TaskControl&) {
                return *makeFieldGeometry(problem);
            });
        showControls();
    }

    void resizeEvent(QResizeEvent* /*event*/) override {
        const QSizeF room = QSizeF(stack_->size()).shrunkBy(drawing_->margins());
        const double aspect = std::clamp(room.width() / std::max(1.0, room.height()), 0.6, 2.2);
        exploration_.setAspect(std::round(100 * aspect) / 100); // a study keeps it as text
    }

    void showControls() {
        const bool ready = exploration_.decomposition() != nullptr,
                   drawn = ready && stack_->currentIndex() == drawingView;
        const Problem* problem = ready ? exploration_.workspace().study().problem.get() : nullptr;
        for (const View view : {drawingView, matrixView, meshView}) {
            tabs_[view]->setChecked(view == stack_->currentIndex());
            tabs_[view]->setEnabled(ready);
        }
        tabs_[meshView]->setVisible(ready && (problem->mesh || problem->input->grid));
        const std::optional<Index> vertex = exploration_.vertex();
        const bool whole = drawn && exploration_.hasWhole() && exploration_.drawsWhole();
        whole_->setVisible(drawn && exploration_.hasWhole() && !whole);
        fold_->setVisible(whole);
        fold_->setEnabled(vertex && exploration_.components().sizeOf(exploration_.components().of[*vertex]) > 1);
        fold_->setChecked(vertex && fold_->isEnabled() && exploration_.isFolded(exploration_.components().of[*vertex]));
        foldAll_->setVisible(whole);
        foldAll_->setChecked(whole && exploration_.allAreFolded());
        coordinates_->setVisible(drawn && !exploration_.graph().coordinates.empty());
        coordinates_->setChecked(exploration_.choices().usesCoordinates);
        caption_->setText(exploration_.caption(drawn));
    }

    void takeDrawing() {
        drawing_->setDrawing(exploration_.decomposition(), exploration_.drawing());
        takeCamera(drawingView);
        showControls();
    }

    void takeEmphasis() {
        drawing_->setEmphasis(exploration_.emphasis());
        matrix_->setSelected(exploration_.vertex());
        paintMesh();
        for (SceneView* view : views_)
            view->redraw();
        showControls();
    }

    void paintMesh() {
        if (mesh_.skin() && exploration_.decomposition())
            colours_.start([skin = mesh_.skin(), problem = exploration_.workspace().study().problem,
                            split = exploration_.decomposition(), selected = exploration_.vertex(),
                            &colours = theme()](TaskControl&) {
                return componentColours(*skin, {.problem = problem, .decomposition = split}, selected, colours,
                                        singletonColour);
            });
    }

    void changeEvent(QEvent* event) override {
        if (event->type() == QEvent::PaletteChange)
            paintMesh();
    }

    void poll() {
        if (!exploration_.decomposition())
            caption_->setText(exploration_.caption(false));
        if (const auto geometry = geometry_.take(exploration_.workspace())) {
            mesh_.setFieldGeometry(geometry);
            paintMesh();
            takeCamera(meshView);
        }
        if (const auto colours = colours_.take(exploration_.workspace())) {
            mesh_.paint(*colours);
            views_[meshView]->redraw();
        }
        if (auto image = density_.take(exploration_.workspace())) {
            matrix_->setImage(std::move(image));
            views_[matrixView]->redraw();
        }
        if (exploration_.decomposition() && views_[matrixView]->isVisible() && !density_.isPending())
            refineMatrix();
    }

    /// The whole matrix first, and then whatever part is in view.
    void refineMatrix() {
        const Index vertices = exploration_.graph().adjacency.vertices();
        if (vertices == 0)
            return;
        const MatrixWindow window =
            requested_.span == 0 ? MatrixWindow{0, 0, vertices} : matrix_->visibleWindow(views_[matrixView]->size());
        if (std::exchange(requested_, window) != window)
            density_.start([window, split = exploration_.decomposition()](TaskControl& control) {
                return densityImage(split->graph->adjacency, *split->components, window, MatrixScene::cells, control);
            });
    }

    Exploration& exploration_;
    std::shared_ptr<DrawingScene> drawing_ = std::make_shared<DrawingScene>();
    std::shared_ptr<MatrixScene> matrix_ = std::make_shared<MatrixScene>();
    ComponentMesh mesh_;
    std::array<SceneView*, 3> views_{new SceneView(drawing_), new SceneView(matrix_), new SceneView(mesh_.scene())};
    QStackedWidget* stack_ = new QStackedWidget;
    QLabel* caption_ = makeLabel();
    std::array<QToolButton*, 3> tabs_{makeToggle("Drawing", "Vertices and arrows, each component a coloured group"),
                                      makeToggle("Matrix", "The adjacency matrix in block-triangular order"),
                                      makeToggle("Mesh", "The components' colours on the mesh")};
    QToolButton* whole_ = makeToggle("Whole graph", "Go back from this component to the whole graph");
    QToolButton* fold_ = makeToggle("Fold", "Draw the selected component as one disc (Ctrl-click)");
    QToolButton* foldAll_ = makeToggle("Condensation", "Fold every component");
    QToolButton* coordinates_ = makeToggle("Coordinates", "Place the vertices where the file says");
    MatrixWindow requested_;
    Background<DensityImage> density_;
    Background<FieldGeometry> geometry_;
    Background<std::vector<QRgb>> colours_;
};

} // namespace

QWidget* makeComponentViews(Exploration& exploration) {
    return new ComponentViews(exploration);
}

} // namespace residua
