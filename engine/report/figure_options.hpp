#pragma once

#include <optional>
#include <string>

namespace residua {

/// How a figure or an animation is drawn, as the user asked for it. A build without the window has this too.
struct FigureOptions {
    std::string view;                      ///< from views(); empty for the subject's overview
    std::string size;                      ///< a preset, or WxH and mm, cm, in or px; empty for two-columns
    std::optional<double> dpi;             ///< unset: the preset's
    std::optional<double> fontSize;        ///< of labels, in points; unset: the preset's
    std::optional<double> framesPerSecond; ///< of an animation
    bool titled = true;
};

} // namespace residua
