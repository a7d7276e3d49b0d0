#include "app/conditions/mesh_overlay.hpp"

namespace residua {

MeshOverlay::MeshOverlay(Workspace& workspace, FieldView& field, QObject* parent)
    : QObject(parent), workspace_(workspace), field_(field) {
    connect(&workspace, &Workspace::problemChanged, this, &MeshOverlay::takeProblem);
    connect(&workspace, &Workspace::ticked, this, &MeshOverlay::poll);
}

void MeshOverlay::setVisible(bool visible) {
    visible_ = visible;
    draw();
}

void MeshOverlay::restyle() {
    for (std::size_t k = 0; k < actors_.size(); ++k) {
        actors_[k].paintPlain(markColour(k / 2));
        actors_[k].setLineWidth(3 * field_.devicePixelRatioF());
    }
    field_.redraw();
}

void MeshOverlay::findPlace(const Point& point) {
    finder_.start([point, mesh = workspace_.study().problem->mesh, places = places_](Monitor& monitor) {
        places->publish(fem::Places(*mesh, monitor).placeAt(point));
    });
}

void MeshOverlay::takeProblem() {
    drawings_ = std::make_shared<Latest<Drawing>>();
    places_ = std::make_shared<Latest<std::string>>();
    drawing_ = std::make_shared<const Drawing>();
    draw();
    drawer_.start([problem = workspace_.study().problem, drawings = drawings_](Monitor& monitor) {
        if (!problem->input->mesh)
            return;
        const fem::Places places(*problem->mesh, monitor);
        Drawing drawing{fem::defaultsOf(places, problem->setup), {}};
        for (const PlacedValue& value : placedValuesOf(problem->setup)) {
            monitor.report("Drawing the conditions", -1);
            drawing.marks.push_back(markOf(places, problem->setup, value));
        }
        drawings->publish(std::move(drawing));
    });
}

void MeshOverlay::poll() {
    if (auto drawing = drawings_->take()) {
        drawing_ = std::move(drawing);
        draw();
        emit defaultsChanged();
    }
    if (const auto place = places_->take())
        emit placeFound(*place);
}

void MeshOverlay::draw() {
    actors_.clear();
    for (std::size_t k = 0; visible_ && k < drawing_->marks.size(); ++k) {
        SurfaceActor& outline = actors_.emplace_back(field_.renderer());
        outline.setSurface(drawing_->marks[k].outline);
        outline.setLit(false);
        outline.bringForward();
        actors_.emplace_back(field_.renderer()).setSurface(drawing_->marks[k].glyphs);
    }
    restyle();
}

} // namespace residua
