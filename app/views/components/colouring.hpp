#pragma once

#include "app/render/scene/colour_scale.hpp"
#include "engine/components/drawing.hpp"

namespace residua {

/// The colours of a drawing's nodes, or of its links, by an attribute.
struct AttributeColours {
    QString title;
    std::vector<QColor> ofNodes, ofLinks;           ///< at most one is filled; an invalid colour stands for no value
    std::optional<ColourScale> scale;               ///< of numbers
    std::vector<std::pair<QString, QColor>> legend; ///< of words: the commonest, and all the others as one
};

/// `setting` is a value of component_setting::colour. Empty if the graph has no such attribute.
AttributeColours colouringOf(const Graph& graph, const Drawing& drawing, std::string_view setting);

} // namespace residua
