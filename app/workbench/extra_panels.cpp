#include "app/views/conditions/panels.hpp"

namespace residua {

std::vector<ExtraPanel> makeExtraPanels(Workspace& workspace, FieldView& field) {
    return {{"Physics", makeConditionsPanel(workspace, field),
             [](const Problem& problem) { return problem.input->kind() == InputKind::mesh; }, true},
            {"Mesh", makeAttachPanel(workspace), [](const Problem& problem) {
                 const Input& input = *problem.input;
                 return input.matrix && input.matrix->isSquare() && (!input.grid || !problem.setup.mesh.empty());
             }}};
}

} // namespace residua
