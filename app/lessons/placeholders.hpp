#pragma once

// The live numbers in a step's texts.

#include "engine/study/lesson_settings.hpp"

#include <QString>

namespace residua {

/// What texts may quote: the settings, as numbers where they are, and the measures.
Measures valuesOf(const ExhibitSettings& settings, const Measures& measures);

/// With each {name:form}, and in formulas each \value{name:form}, replaced by its value. Other braces stay as typed,
/// unless `missing` is given to stand for them.
QString fillIn(const std::string& text, const Measures& values, const QString& missing = {});

} // namespace residua
