#pragma once

#include "app/export/figures/views.hpp"

namespace residua {

/// What a view shows of this study and how to read it, in sentences, for a figure that has no title. The view must
/// apply.
std::string captionOf(const ViewInfo& view, const Study& study);

} // namespace residua
