#pragma once

#include "app/render/scene/colour_scale.hpp"
#include "engine/report/figure_style.hpp"

namespace residua {

/// The view setting that has a study's views take their colours from its style. Only the copy that is exported has
/// it, and that copy's style has no scopes.
constexpr const char* styledColoursKey = "styled-colours";

inline ColourChoice colourChoiceOf(const ViewState& view) {
    if (!view.settings.contains(styledColoursKey))
        return {};
    const FigureStyle style = figureStyleOf(view);
    const auto map = style.choice("colour-map");
    const auto [from, to] = style.range("colour-range");
    return {map ? std::optional(static_cast<ColourMap>(*map)) : std::nullopt, from, to, style.isOn("hatching")};
}

} // namespace residua
