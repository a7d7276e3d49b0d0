#pragma once

// The view settings of the components page. The command line sets some too, so this file needs no Qt.

#include "app/session/view_settings.hpp"

namespace residua {

enum class ComponentView { drawing, matrix, mesh };

namespace component_setting {

constexpr TextSetting algorithms{"components.algorithms"}; ///< the names of those that are ticked
constexpr TextSetting order{"components.order"};           ///< the table's sorting, such as "1 down"
constexpr TextSetting colour{"components.colour"};         ///< such as "vertex kind" or "edge label"

// These are checked against the graph when they are read, and some take their default from it.
constexpr TextSetting shown{"components.view"}, refolded{"components.refolded"}, opened{"components.opened"},
    aspect{"components.aspect"}, asked{"components.asked"}, step{"components.step"}, trap{"components.trap"},
    run{"components.run"};

/// From Scene::viewpoint().
constexpr TextSetting camera(ComponentView view) {
    constexpr std::array keys{"components.camera.drawing", "components.camera.matrix", "components.camera.mesh"};
    return {keys[static_cast<std::size_t>(view)]};
}

} // namespace component_setting

/// Drops the settings that an edit of the graph or of its cut outdates.
inline void forgetLayout(ViewState& view, bool hasOtherVertices) {
    using namespace component_setting;
    for (const TextSetting& setting :
         {refolded, asked, step, trap, run, camera(ComponentView::drawing), camera(ComponentView::matrix)})
        view.settings.erase(setting.key);
    if (hasOtherVertices) {
        view.settings.erase(opened.key);
        view.selection.node.reset();
    }
}

} // namespace residua
