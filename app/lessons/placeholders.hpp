#pragma once

// The live numbers in a step's texts.

#include "engine/study/lesson_settings.hpp"

#include <QString>

namespace residua {

/// The values that placeholders may name: the settings, as numbers where they are numeric, and the measures.
Measures valuesOf(const ExhibitSettings& settings, const Measures& measures);

/// The text with each {name:form}, and in formulas each \value{name:form}, replaced by its value. An unknown name stays
/// as typed, or becomes `missing` if that is given.
QString fillIn(const std::string& text, const Measures& values, const QString& missing = {});

} // namespace residua
