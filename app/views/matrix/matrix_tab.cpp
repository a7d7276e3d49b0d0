#include "app/views/matrix/matrix_views.hpp"

#include "app/session/background_task.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/gesture.hpp"
#include "app/ui/wording.hpp"
#include "app/views/matrix/matrix_picture.hpp"
#include "engine/diagnose/findings.hpp"
#include "engine/study/fields.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QFrame>
#include <QLabel>
#include <QMouseEvent>
#include <QPainter>
#include <QToolButton>

#include <cmath>

namespace residua {
namespace {

/// Draws what the study's settings say, and changes those. All that grows with the matrix is made in the background.
class MatrixView final : public QWidget {
public:
    MatrixView(Workspace& workspace, QLabel* readout) : workspace_(workspace), readout_(readout) {
        setMinimumSize(240, 180);
        setMouseTracking(true);
        setFocusPolicy(Qt::ClickFocus);
        describe(this, "Matrix", "Scroll to zoom, drag to move, click to select a row, double-click to see the whole");
        connect(&workspace, &Workspace::problemChanged, this, [this] {
            framesMarks_ = false;
            forget();
        });
        connect(&workspace, &Workspace::studyRestored, this, &MatrixView::takeChoices);
        connect(&workspace, &Workspace::viewChanged, this, [this](const std::string& name) {
            if (name.starts_with(matrix_setting::prefix))
                takeChoices();
        });
        connect(&workspace, &Workspace::selectionChanged, this, &MatrixView::takeSelection);
        connect(&workspace, &Workspace::placeRequested, this, &MatrixView::showPlace);
        connect(&workspace, &Workspace::ticked, this, &MatrixView::keepUp);
    }

    void zoom(double factor) {
        if (picture_.arrangement)
            look(picture_.transform(size()).moved(picture_.transform(size()).frame().center(), factor, {}));
    }

    void look(const std::optional<MatrixCamera>& camera) { workspace_.setView(matrix_setting::camera, camera); }

    /// Positions mean something else in another order, so the camera goes back to the marks or to the whole.
    void reorder(MatrixOrder order) {
        framesMarks_ = true;
        workspace_.setView(matrix_setting::order, order);
    }

private:
    const Study& study() const { return workspace_.study(); }

    void forget() {
        picture_ = {};
        askedOrder_.reset();
        marked_ = nullptr;
        sideOf_ = nullptr;
        arranging_.cancel();
        colouring_.cancel();
        siding_.cancel();
        update();
    }

    void takeChoices() {
        if (!study().problem)
            return;
        const MatrixChoices choices(study());
        if (askedOrder_ && askedOrder_ != choices.order)
            forget();
        if (std::exchange(byDensity_, choices.byDensity) != choices.byDensity) {
            picture_.whole = nullptr;
            colouring_.cancel();
        }
        picture_.camera = choices.camera;
        if (picture_.arrangement && std::exchange(marked_, choices.finding) != choices.finding)
            picture_.mark(marked_);
        if (picture_.arrangement && std::exchange(framesMarks_, false))
            look(picture_.cameraOnMarks());
        update();
    }

    void showPlace(const Finding& finding) {
        const auto& findings = study().problem->findings;
        const auto place = std::ranges::find(findings, finding.message, &Finding::message) - findings.begin();
        framesMarks_ = true;
        workspace_.setView(matrix_setting::finding, static_cast<std::size_t>(place));
        takeChoices();
    }

    /// A row that was selected elsewhere is brought into view.
    void takeSelection() {
        if (!picture_.arrangement)
            return;
        const std::optional<Index> before = picture_.selected;
        picture_.select(study());
        if (picture_.selected && picture_.selected != before && picture_.camera) {
            const double middle = *picture_.selected + 0.5;
            const MatrixTransform transform = picture_.transform(size());
            if (const double y = transform.pixelOf(middle, 0).y();
                y < transform.frame().top() - 3 * transform.scale() ||
                y > transform.frame().bottom() + transform.scale() / 2)
                look(MatrixCamera{{middle, middle}, picture_.camera->span});
        }
        update();
    }

    void keepUp() {
        if (!study().problem || !hasMatrix(study()) || (!isVisible() && !framesMarks_))
            return;
        if (!askedOrder_) {
            askedOrder_ = MatrixChoices(study()).order;
            arranging_.start([problem = study().problem, order = *askedOrder_](TaskControl& control) {
                return arrange(*problem, order, control);
            });
        }
        if (auto arrangement = arranging_.take(workspace_)) {
            picture_.arrangement = std::move(arrangement);
            picture_.hasSide = picture_.arrangement->matrix->isSquare();
            picture_.select(study());
            takeChoices();
        }
        if (picture_.arrangement && isVisible()) {
            keepUpPattern();
            keepUpResidual();
        }
    }

    /// The whole matrix first, and then whatever part is in view.
    void keepUpPattern() {
        if (auto image = colouring_.take(workspace_)) {
            picture_.whole = picture_.whole ? picture_.whole : image;
            picture_.detail = std::move(image);
            update();
        }
        const CellWindow window =
            (picture_.whole ? picture_.transform(size()) : picture_.wholeTransform(size())).window();
        if (!colouring_.isPending() && (!picture_.whole || window != picture_.detail->window))
            colouring_.start([arrangement = picture_.arrangement, window, density = byDensity_](TaskControl& control) {
                return PatternImage(*arrangement, window, density, control);
            });
    }

    void keepUpResidual() {
        if (auto side = siding_.take(workspace_)) {
            picture_.residual = std::move(side);
            update();
        }
        const std::shared_ptr<const Frame> frame = shownFrame(study());
        const CellWindow window = picture_.transform(size()).window();
        if (siding_.isPending() || (frame == sideOf_ && (!picture_.residual || picture_.residual->window == window)))
            return;
        sideOf_ = frame;
        if (frame) {
            siding_.start([arrangement = picture_.arrangement, window, frame,
                           run = study().runs[workspace_.selection().run]](TaskControl&) {
                return ResidualSide(*arrangement, window, *run, *frame);
            });
        } else {
            picture_.residual = nullptr;
            update();
        }
    }

    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.fillRect(rect(), theme().canvas);
        if (picture_.arrangement) {
            picture_.paint(painter, size(), theme());
            return;
        }
        painter.setPen(theme().muted);
        const bool empty = !study().problem || !hasMatrix(study());
        painter.drawText(rect(), Qt::AlignCenter, empty ? "The matrix is empty." : "Arranging the matrix…");
    }

    /// The column and the row of the matrix itself.
    std::optional<QPoint> entryAt(QPointF pixel) const {
        if (!picture_.arrangement || !picture_.transform(size()).frame().contains(pixel))
            return std::nullopt;
        const Arrangement& arranged = *picture_.arrangement;
        const QPointF at = picture_.transform(size()).positionAt(pixel);
        return QPoint(arranged.rowAt(std::min(static_cast<Index>(at.x()), arranged.matrix->cols - 1)),
                      arranged.rowAt(std::min(static_cast<Index>(at.y()), arranged.matrix->rows - 1)));
    }

    void showEntry(std::optional<QPoint> entry) {
        if (!entry) {
            readout_->clear();
            return;
        }
        const Problem& problem = *study().problem;
        const double value = problem.system->matrix->at(entry->y(), entry->x());
        readout_->setText(QString("a(%1, %2) = %3").arg(entry->y() + 1).arg(entry->x() + 1).arg(numberText(value, 6)) +
                          (problem.input->mesh ? " · " + toQt(placeOf(problem, entry->y())) : QString()));
    }

    void mousePressEvent(QMouseEvent* event) override { gesture_.press(event->position()); }

    void mouseMoveEvent(QMouseEvent* event) override {
        const QPointF at = event->position();
        if (event->buttons() == Qt::NoButton)
            showEntry(entryAt(at));
        else if (const auto from = gesture_.moveTo(at); from && picture_.arrangement)
            look(picture_.transform(size()).moved(at, 1, at - *from));
    }

    void mouseReleaseEvent(QMouseEvent* event) override {
        if (event->button() != Qt::LeftButton || !gesture_.isClick())
            return;
        const auto entry = entryAt(event->position());
        Selection selection = workspace_.selection();
        selection.node = entry ? nodeOfRow(*study().problem, entry->y()) : std::nullopt;
        workspace_.select(selection);
        showEntry(entry);
    }

    void mouseDoubleClickEvent(QMouseEvent* event) override {
        gesture_.press(event->position(), true);
        look(std::nullopt);
    }

    void wheelEvent(QWheelEvent* event) override {
        if (picture_.arrangement)
            look(picture_.transform(size()).moved(event->position(), std::pow(1.4, event->angleDelta().y() / 120.0),
                                                  {}));
    }

    void leaveEvent(QEvent*) override { showEntry(std::nullopt); }

    Workspace& workspace_;
    QLabel* readout_;
    MatrixPicture picture_;
    std::optional<MatrixOrder> askedOrder_;
    const Finding* marked_ = nullptr;
    std::shared_ptr<const Frame> sideOf_;
    bool byDensity_ = false;
    bool framesMarks_ = false; ///< as soon as their positions are known
    Gesture gesture_;
    BackgroundTask<Arrangement> arranging_;
    BackgroundTask<PatternImage> colouring_;
    BackgroundTask<ResidualSide> siding_;
};

class MatrixTab final : public SolveTab {
public:
    explicit MatrixTab(Workspace& workspace) : SolveTab(page_key::matrix, "Matrix"), workspace_(workspace) {
        QLabel* readout = makeLabel({}, "muted");
        readout->setWordWrap(false);
        readout->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        auto* view = new MatrixView(workspace, readout);
        for (const char* order : matrixOrderTitles)
            order_->addItem(order);
        colour_->addItems({"Magnitude", "Density"});
        QToolButton* closer = makeIconButton("zoom-in", "Zoom in", "See a smaller part of the matrix");
        QToolButton* farther = makeIconButton("zoom-out", "Zoom out", "See a larger part of the matrix");
        QToolButton* reset = makeIconButton("fit", "See the whole matrix", "See the whole matrix, without marks");

        auto* row = new QHBoxLayout(strip_);
        row->setContentsMargins(8, 5, 10, 5);
        row->setSpacing(4);
        for (QWidget* control : std::initializer_list<QWidget*>{order_, colour_, readout, farther, closer, reset})
            row->addWidget(control, control == readout ? 1 : 0);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->setSpacing(0);
        column->addWidget(view, 1);
        column->addWidget(strip_);

        connect(order_, &QComboBox::activated, view,
                [view](int index) { view->reorder(static_cast<MatrixOrder>(index)); });
        connect(colour_, &QComboBox::activated, view,
                [&workspace](int index) { workspace.setView(matrix_setting::byDensity, index == 1); });
        connect(closer, &QToolButton::clicked, view, [view] { view->zoom(3); });
        connect(farther, &QToolButton::clicked, view, [view] { view->zoom(1.0 / 3); });
        connect(reset, &QToolButton::clicked, view, [view, &workspace] {
            workspace.setView(matrix_setting::finding, std::nullopt);
            view->look(std::nullopt);
        });
        connect(&workspace, &Workspace::problemChanged, this, &MatrixTab::showChoices);
        connect(&workspace, &Workspace::studyRestored, this, &MatrixTab::showChoices);
    }

    Panels panels() override { return {.viewControls = {strip_}}; }

private:
    void showChoices() {
        const Study& study = workspace_.study();
        const MatrixChoices choices(study);
        order_->setCurrentIndex(static_cast<int>(choices.order));
        order_->setVisible(study.problem->system && study.problem->system->matrix->isSquare());
        colour_->setCurrentIndex(choices.byDensity ? 1 : 0);
    }

    Workspace& workspace_;
    QFrame* strip_ = makeFrame("strip");
    QComboBox* order_ = makeChoice("Matrix order", "The order of the rows and columns in this picture", "flat");
    QComboBox* colour_ =
        makeChoice("Matrix colours", "Where a cell holds many entries: the largest, or their number", "flat");
};

} // namespace

Page* makeMatrixTab(Workspace& workspace) {
    return new MatrixTab(workspace);
}

} // namespace residua
