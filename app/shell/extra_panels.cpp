#include "app/shell/page.hpp"

namespace residua {

std::vector<ExtraPanel> makeExtraPanels(Workspace& /*workspace*/, FieldView& /*field*/) {
    return {};
}

} // namespace residua
