#pragma once

// Which of a problem's fields is shown, and which of its components.

#include "engine/study/fields.hpp"

namespace residua {

/// One number at each node of a DofField.
struct FieldPart {
    /// The whole of a scalar is its value, and that of several components their magnitude.
    enum class Kind { whole, component, phase, vonMises };

    std::size_t field = 0;
    Kind kind = Kind::whole;
    int component = 0;     ///< for a phase, that of the real part
    std::string name = {}; ///< such as "magnitude", "x" or "real part"; empty for a scalar

    bool operator==(const FieldPart&) const = default;
};

/// All that can be shown of a `kind` of values, field by field. There is at least one.
std::vector<FieldPart> partsOf(const Problem& problem, Field kind = Field::solution);

/// Such as "primal, x" or "x component"; empty if the problem has no other part.
std::string titleOf(const Problem& problem, const FieldPart& part);

/// The part of a node's components.
double valueOf(const FieldPart& part, std::span<const double> components);

} // namespace residua
