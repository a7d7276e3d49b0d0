#pragma once

// The parts of a ProblemSetup as the user writes them.

#include "engine/model/input.hpp"

#include <array>
#include <string_view>

namespace residua {

/// In the order of their enumerations.
constexpr std::array<std::string_view, 3> physicsNames{"poisson", "convection-diffusion", "elasticity"};
constexpr std::array<std::string_view, 2> unknownOrderNames{"interleaved", "blocks"};

/// Reads "[PLACE[:COMPONENT]=]VALUE". The value is checked only when it is used.
Assignment parseAssignment(std::string_view text);
std::string toText(const Assignment& assignment);

/// Whether a set-up chooses any physics, and so replaces the step of a deck.
bool setsPhysics(const ProblemSetup& setup);
/// The set-up that holds on an input: the given one, with the physics of the input's step unless it has its own.
ProblemSetup withStepOf(const Input& input, ProblemSetup setup);

/// Names an assignment in a message, as in "--fix left=0".
inline std::string labelOf(std::string_view flag, const Assignment& assignment) {
    return std::string(flag) + " " + toText(assignment);
}

} // namespace residua
