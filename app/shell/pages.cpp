#include "app/components/panels.hpp"
#include "app/shell/page.hpp"
#include "app/shell/solve_page.hpp"

namespace residua {

std::vector<Page*> makePages(Workspace& workspace) {
    return {makeSolvePage(workspace), makeComponentsPage(workspace)};
}

} // namespace residua
