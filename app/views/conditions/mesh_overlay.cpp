#include "app/views/conditions/mesh_overlay.hpp"

#include "engine/fem/setup_text.hpp"

namespace residua {

MeshOverlay::MeshOverlay(Workspace& workspace, FieldView& field, QObject* parent)
    : QObject(parent), workspace_(workspace), field_(field) {
    connect(&workspace, &Workspace::problemChanged, this, &MeshOverlay::takeProblem);
    connect(&workspace, &Workspace::ticked, this, &MeshOverlay::poll);
}

void MeshOverlay::findPlace(const Point& point) {
    finder_.start([point, mesh = workspace_.study().problem->mesh](TaskControl& control) {
        return fem::Places(*mesh, control).placeAt(point);
    });
}

void MeshOverlay::takeProblem() {
    drawer_.cancel();
    finder_.cancel();
    drawing_ = std::make_shared<const Drawing>();
    field_.setConditions(nullptr);
    if (workspace_.study().problem->input->mesh)
        drawer_.start([problem = workspace_.study().problem](TaskControl& control) {
            const fem::Places places(*problem->mesh, control);
            const ProblemSetup setup = withStepOf(*problem->input, problem->setup);
            return Drawing{fem::defaultsOf(places, setup), marksOf(places, setup, control)};
        });
}

void MeshOverlay::poll() {
    if (auto drawing = drawer_.take(workspace_)) {
        drawing_ = std::move(drawing);
        field_.setConditions({drawing_, &drawing_->marks});
        emit defaultsChanged();
    }
    if (const auto place = finder_.take(workspace_))
        emit placeFound(*place);
}

} // namespace residua
