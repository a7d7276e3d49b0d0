#include "app/views/field/field_viewport.hpp"

#include "app/ui/controls.hpp"

#include <QPainter>
#include <QToolButton>

#include <utility>

namespace residua {

FieldViewport::FieldViewport()
    : activity_(makeIconButton("close", "Stop working on the field", "Stop, and show what is at hand")) {
    describe(this, "Field view", "Drag to turn or move, scroll to zoom, click a node, double-click to see it all");
    setMinimumSize(240, 180);
    activity_->setParent(this);
    activity_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    activity_->setCheckable(true);
    connect(activity_, &QToolButton::clicked, this, &FieldViewport::activityCancelled);
    activity_->hide();
    addPane();
}

void FieldViewport::addPane() {
    const auto scene = std::make_shared<FieldScene>();
    SceneView* view = panes_.emplace_back(scene, new SceneView(scene)).view;
    view->setParent(this);
    view->setMinimumSize(1, 1);
    view->stackUnder(activity_);
    scene->showConditions(conditions_);
    connect(view, &SceneView::clicked, this,
            [this, scene](QPoint at, Qt::KeyboardModifiers modifiers) { emit clicked(*scene, at, modifiers); });
    connect(view, &SceneView::moved, this, [this, view] {
        viewpoint_ = view->viewpoint();
        for (std::size_t k = 0; k < pictures_->size(); ++k)
            if (panes_[k].view != view)
                aim(panes_[k]);
        emit moved(viewpoint_);
    });
}

void FieldViewport::present(Pictures pictures) {
    const Pictures old = std::exchange(pictures_, std::move(pictures));
    const FieldPicture &before = old->front(), &now = pictures_->front();
    const bool needsAim = old->size() != pictures_->size() || before.shape.geometry != now.shape.geometry ||
                          before.hasRelief != now.hasRelief || before.room != now.room;
    while (panes_.size() < pictures_->size())
        addPane();
    for (std::size_t k = 0; k < panes_.size(); ++k) {
        panes_[k].scene->show(k < pictures_->size() ? std::shared_ptr<const FieldPicture>(pictures_, &(*pictures_)[k])
                                                    : std::make_shared<const FieldPicture>());
        panes_[k].view->redraw();
    }
    if (needsAim)
        arrange();
    for (std::size_t k = 0; needsAim && k < pictures_->size(); ++k)
        aim(panes_[k]);
    update();
}

void FieldViewport::showConditions(std::shared_ptr<const std::vector<Mark>> marks) {
    if (marks == conditions_)
        return;
    conditions_ = std::move(marks);
    for (const Pane& pane : panes_) {
        pane.scene->showConditions(conditions_);
        pane.view->redraw();
    }
}

void FieldViewport::showActivity(const QString& text) {
    if (text == activity_->text())
        return;
    activity_->setText(text);
    activity_->setChecked(true); // for a background on which it can be read
    activity_->setVisible(!text.isEmpty());
    activity_->setGeometry(QRect(QPoint(16, height() - activity_->sizeHint().height() - 6), activity_->sizeHint()));
}

void FieldViewport::setViewpoint(const std::string& viewpoint) {
    if (std::exchange(viewpoint_, viewpoint) == viewpoint)
        return;
    for (std::size_t k = 0; k < pictures_->size(); ++k)
        aim(panes_[k]);
}

std::string FieldViewport::viewpointOn(std::span<const Point> points) {
    const QSizeF room = panes_.front().view->size();
    scene().frame(room);
    scene().closeIn(points, room);
    std::string viewpoint = scene().viewpoint(room);
    aim(panes_.front());
    return viewpoint;
}

void FieldViewport::aim(const Pane& pane) {
    if (pane.scene->shown().shape.geometry)
        pane.scene->lookAtBody();
    pane.view->setViewpoint(viewpoint_);
}

void FieldViewport::arrange() {
    const std::vector<QRect> cells = paneCells(*pictures_, size() - QSize(qRound(colourBarWidth), 0));
    for (std::size_t k = 0; k < panes_.size(); ++k) {
        if (k < cells.size())
            panes_[k].view->setGeometry(cells[k]);
        panes_[k].view->setVisible(k < cells.size());
    }
    activity_->move(16, height() - activity_->height() - 6);
}

void FieldViewport::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
    for (std::size_t k = 0; k < pictures_->size(); ++k)
        aim(panes_[k]);
}

void FieldViewport::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().canvas);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(width() - colourBarWidth, 0);
    paintLegend(painter, height(), *pictures_, theme());
}

} // namespace residua
