#include "app/session/page.hpp"
#include "app/views/analysis/tabs.hpp"
#include "app/views/components/panels.hpp"
#include "app/views/matrix/matrix_tab.hpp"
#include "app/views/solve/solve_page.hpp"

namespace residua {

std::vector<Page*> makePages(Workspace& workspace) {
    return {makeSolvePage(workspace), makeMatrixTab(workspace), makeSpectrumTab(workspace),
            makeSweepTab(workspace),  makeSpeedTab(workspace),  makeComponentsPage(workspace)};
}

} // namespace residua
