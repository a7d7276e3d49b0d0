#pragma once

#include "app/charts/chart.hpp"
#include "app/scene/scene.hpp"

#include <string>

namespace residua {

/// Makes an application with no screen if there is none. Fonts need one, so call it before building a figure.
void ensureApplication();

/// A figure: a title, and below it a scene beside a chart, on white.
struct Sheet {
    QString title, subtitle;
    Scene* scene = nullptr; ///< may be null
    Plot plot;
};

/// Writes a PNG, from any thread. Throws InputError if the file cannot be written.
void saveSheet(const Sheet& sheet, const std::string& path);

} // namespace residua
