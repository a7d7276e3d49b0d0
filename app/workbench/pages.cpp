#include "app/workbench/pages.hpp"

#include "app/views/analysis/tabs.hpp"
#include "app/views/components/panels.hpp"
#include "app/views/conditions/panels.hpp"
#include "app/views/matrix/matrix_tab.hpp"
#include "app/views/solve/solve_page.hpp"

namespace residua {

std::vector<Page*> makePages(Workspace& workspace) {
    return {makeSolvePage(workspace), makeMatrixTab(workspace), makeSpectrumTab(workspace),
            makeSweepTab(workspace),  makeSpeedTab(workspace),  makeComponentsPage(workspace)};
}

std::vector<ExtraPanel> makeExtraPanels(Workspace& workspace, FieldView& field) {
    return {{"Physics", makeConditionsPanel(workspace, field),
             [](const Problem& problem) { return problem.input->kind() == InputKind::mesh; }, true},
            {"Mesh", makeAttachPanel(workspace), [](const Problem& problem) {
                 const Input& input = *problem.input;
                 return input.matrix && input.matrix->isSquare() && (!input.grid || !problem.setup.mesh.empty());
             }}};
}

} // namespace residua
