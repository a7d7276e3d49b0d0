#include "app/views/components/panels.hpp"

#include "app/render/scene/scene_view.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/components/component_mesh.hpp"
#include "app/views/components/matrix_scene.hpp"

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
    ComponentViews(ComponentViewModel& viewModel, QWidget* strip) : viewModel_(viewModel) {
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
        column->addWidget(fillStrip(strip));

        connect(&viewModel, &ComponentViewModel::componentsChanged, this, &ComponentViews::takeComponents);
        connect(&viewModel, &ComponentViewModel::viewChanged, this, &ComponentViews::showView);
        connect(&viewModel, &ComponentViewModel::drawingChanged, this, &ComponentViews::takeDrawing);
        connect(&viewModel, &ComponentViewModel::emphasisChanged, this, &ComponentViews::takeEmphasis);
        connect(&viewModel.editor(), &GraphEditor::editingChanged, this, &ComponentViews::showControls);
        connect(&viewModel.workspace(), &Workspace::ticked, this, &ComponentViews::poll);
        connectPointer();
        takeComponents();
    }

private:
    enum View { drawingView, matrixView, meshView }; // as in ComponentView

    void recordCamera(View view) {
        viewModel_.record(component_setting::camera(static_cast<ComponentView>(view)), views_[view]->viewpoint());
    }
    void takeCamera(View view) {
        const std::string kept =
            viewSetting(viewModel_.workspace().study(), component_setting::camera(static_cast<ComponentView>(view)));
        views_[view]->setViewpoint(
            kept.empty() && view == matrixView ? matrix_->viewpointOn(viewModel_.choices().opened) : kept);
    }

    QWidget* fillStrip(QWidget* strip) {
        auto* row = new QHBoxLayout(strip);
        row->setContentsMargins(8, 5, 10, 5);
        row->setSpacing(4);
        for (const View view : {drawingView, matrixView, meshView}) {
            row->addWidget(tabs_[view]);
            connect(tabs_[view], &QToolButton::clicked, this,
                    [=, this] { viewModel_.show(static_cast<ComponentView>(view)); });
        }
        row->addStretch();
        QToolButton* fit = makeIconButton("fit", "Fit the view", "See all of it again");
        for (QToolButton* button : {whole_, fold_, foldAll_, coordinates_, untangle_, fit})
            row->addWidget(button);
        whole_->setCheckable(false);
        untangle_->setProperty("role", "option");
        connect(untangle_, &QToolButton::clicked, this, [this](bool on) { viewModel_.editor().untangle(on); });
        connect(whole_, &QToolButton::clicked, this, [this] { viewModel_.draw(); });
        connect(fold_, &QToolButton::clicked, this, [this] { toggleFold(*viewModel_.vertex()); });
        connect(foldAll_, &QToolButton::clicked, this, [this](bool on) { viewModel_.foldAll(on); });
        connect(coordinates_, &QToolButton::clicked, this, [this](bool on) { viewModel_.useCoordinates(on); });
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
            click(node ? viewModel_.vertexAt(*node) : std::nullopt, {});
        });
    }

    void click(std::optional<Index> vertex, Qt::KeyboardModifiers keys) {
        if (!viewModel_.decomposition())
            return;
        if (vertex && keys == Qt::ShiftModifier)
            viewModel_.askWhy(*vertex);
        else if (vertex && keys == Qt::ControlModifier)
            toggleFold(*vertex);
        else
            viewModel_.select(vertex);
    }

    void toggleFold(Index vertex) {
        const Index component = viewModel_.components().of[vertex];
        viewModel_.fold(component, !viewModel_.isFolded(component));
    }

    void takeComponents() {
        density_.cancel();
        geometry_.cancel();
        colours_.cancel();
        requested_ = {};
        hasCycle_ = viewModel_.decomposition() && hasCycle(viewModel_.graph().adjacency, viewModel_.components());
        matrix_->setDecomposition(viewModel_.decomposition());
        takeCamera(matrixView);
        mesh_.setFieldGeometry(nullptr);
        showView();
    }

    void showView() {
        const ComponentView view = viewModel_.choices().view;
        stack_->setCurrentIndex(static_cast<int>(view));
        if (view == ComponentView::mesh && !mesh_.skin() && !geometry_.isPending())
            geometry_.start([problem = viewModel_.workspace().study().problem](TaskControl&) {
                return *makeFieldGeometry(problem);
            });
        showControls();
    }

    void resizeEvent(QResizeEvent* /*event*/) override {
        const QSizeF room = QSizeF(stack_->size()).shrunkBy(drawing_->margins());
        const double aspect = std::clamp(room.width() / std::max(1.0, room.height()), 0.6, 2.2);
        viewModel_.setAspect(std::round(100 * aspect) / 100); // a study keeps it as text
    }

    void showControls() {
        const bool ready = viewModel_.decomposition() != nullptr,
                   drawn = ready && stack_->currentIndex() == drawingView;
        const Problem* problem = ready ? viewModel_.workspace().study().problem.get() : nullptr;
        for (const View view : {drawingView, matrixView, meshView}) {
            tabs_[view]->setChecked(view == stack_->currentIndex());
            tabs_[view]->setEnabled(ready);
        }
        tabs_[meshView]->setVisible(ready && (problem->mesh || problem->input->grid));
        const std::optional<Index> vertex = viewModel_.vertex();
        const bool whole = drawn && viewModel_.hasWhole() && viewModel_.drawsWhole();
        whole_->setVisible(drawn && viewModel_.hasWhole() && !whole);
        fold_->setVisible(whole);
        fold_->setEnabled(vertex && viewModel_.components().sizeOf(viewModel_.components().of[*vertex]) > 1);
        fold_->setChecked(vertex && fold_->isEnabled() && viewModel_.isFolded(viewModel_.components().of[*vertex]));
        foldAll_->setVisible(whole);
        foldAll_->setChecked(whole && viewModel_.allAreFolded());
        coordinates_->setVisible(drawn && !viewModel_.graph().coordinates.empty() && !viewModel_.choices().drawsRun &&
                                 !(viewModel_.choices().opened && viewModel_.decomposition()->cut));
        coordinates_->setChecked(viewModel_.choices().usesCoordinates);
        untangle_->setChecked(ready && viewModel_.editor().request().cuts);
        untangle_->setVisible(untangle_->isChecked() || (ready && hasCycle_ && viewModel_.graph().directed));
        caption_->setText(viewModel_.caption(drawn));
    }

    void takeDrawing() {
        drawing_->setDrawing(viewModel_.decomposition(), viewModel_.drawing(), viewModel_.choices().colour);
        takeCamera(drawingView);
        if (viewModel_.drawing() && viewModel_.drawing()->inRows)
            takeCamera(matrixView);
        showControls();
    }

    void takeEmphasis() {
        drawing_->setEmphasis(viewModel_.emphasis());
        matrix_->setSelected(viewModel_.vertex());
        paintMesh();
        for (SceneView* view : views_)
            view->redraw();
        showControls();
    }

    void paintMesh() {
        if (mesh_.skin() && viewModel_.decomposition())
            colours_.start([skin = mesh_.skin(), problem = viewModel_.workspace().study().problem,
                            split = viewModel_.decomposition(), selected = viewModel_.vertex(),
                            &colours = theme()](TaskControl&) {
                return componentColours(*skin, {{.problem = problem, .decomposition = split}}, selected, colours,
                                        singletonColour);
            });
    }

    void changeEvent(QEvent* event) override {
        if (event->type() == QEvent::PaletteChange)
            paintMesh();
    }

    void poll() {
        if (!viewModel_.decomposition())
            caption_->setText(viewModel_.caption(false));
        if (const auto geometry = geometry_.take(viewModel_.workspace())) {
            mesh_.setFieldGeometry(geometry);
            paintMesh();
            takeCamera(meshView);
        }
        if (const auto colours = colours_.take(viewModel_.workspace())) {
            mesh_.paint(*colours);
            views_[meshView]->redraw();
        }
        if (auto image = density_.take(viewModel_.workspace())) {
            matrix_->setImage(std::move(image));
            views_[matrixView]->redraw();
        }
        if (viewModel_.decomposition() && views_[matrixView]->isVisible() && !density_.isPending())
            refineMatrix();
    }

    /// The whole matrix first, and then whatever part is in view.
    void refineMatrix() {
        const Index vertices = viewModel_.graph().adjacency.vertices();
        if (vertices == 0)
            return;
        const MatrixWindow window =
            requested_.span == 0 ? MatrixWindow{0, 0, vertices} : matrix_->visibleWindow(views_[matrixView]->size());
        if (std::exchange(requested_, window) != window)
            density_.start([window, split = viewModel_.decomposition()](TaskControl& control) {
                return densityImage(split->graph->adjacency, blockOrderOf(*split), window, MatrixScene::cells, control);
            });
    }

    ComponentViewModel& viewModel_;
    std::shared_ptr<DrawingScene> drawing_ = std::make_shared<DrawingScene>();
    std::shared_ptr<MatrixScene> matrix_ = std::make_shared<MatrixScene>();
    ComponentMesh mesh_;
    std::array<SceneView*, 3> views_{new SceneView(drawing_), new SceneView(matrix_), new SceneView(mesh_.scene())};
    QStackedWidget* stack_ = new QStackedWidget;
    QLabel* caption_ = makeLabel();
    std::array<QToolButton*, 3> tabs_{makeToggle("Drawing", "Vertices and arrows, each component a coloured group"),
                                      makeToggle("Matrix", "The adjacency matrix in block-triangular order"),
                                      makeToggle("Mesh", "The components' colours on the mesh")};
    QToolButton* whole_ = makeToggle("Whole graph", "Go back to the whole graph");
    QToolButton* fold_ = makeToggle("Fold", "Draw the selected component as one disc (Ctrl-click)");
    QToolButton* foldAll_ = makeToggle("Condensation", "Fold every component");
    QToolButton* coordinates_ = makeToggle("Coordinates", "Place the vertices where the file says");
    QToolButton* untangle_ = makeToggle("Untangle", "Find the fewest edges whose removal leaves no cycle");
    bool hasCycle_ = false;
    MatrixWindow requested_;
    BackgroundTask<DensityImage> density_;
    BackgroundTask<FieldGeometry> geometry_;
    BackgroundTask<std::vector<QRgb>> colours_;
};

} // namespace

QWidget* makeComponentViews(ComponentViewModel& viewModel, QWidget* strip) {
    return new ComponentViews(viewModel, strip);
}

} // namespace residua
