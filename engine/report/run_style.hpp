#pragma once

// A run's colour, dash pattern and title. They need no Qt, so that every build's exports agree with the window.

#include "engine/run/run.hpp"

#include <array>
#include <span>

namespace residua {

/// Okabe and Ito's, as 0xRRGGBB for a white ground, and last the ink.
constexpr std::array<std::uint32_t, 7> paperColours{0x0072b2, 0xd55e00, 0x009e73, 0xe69f00,
                                                    0xcc79a7, 0x56b4e9, 0x1d232a};

/// For methods that are shown together. One that would look like an earlier one takes a free colour, or else a pair of
/// colour and dash that no other has.
std::vector<RunStyle> runStyles(std::span<const std::string> methods);
std::vector<RunStyle> runStyles(const Runs& runs);
/// The method that a run has its style from.
std::string styleNameOf(const Run& run);

/// Whether the longest of a race's curves would squeeze the shortest into a corner of a linear axis. Both are as long
/// as their last points lie along it.
constexpr bool needsLogarithmicAxis(std::int64_t mostIterations, double shortest, double longest) {
    return mostIterations > 100 && longest / 12 > shortest;
}

/// Such as "SOR ω 1.8" or "CG+AMG smoother ILU": with all that is not the default.
std::string solverTitle(const SolverSpec& solver);

/// With the settings in which runs of one method can differ, such as "SOR ω 1.8", "CG single" or "Auto: CG+AMG".
/// A foreign run has the title that its producer gave it, or else its method.
std::string runTitle(const Run& run);
/// The same before it has run.
std::string requestTitle(const RunRequest& request);
/// Such as "CG (2)", for the second of that title.
std::string numberedTitle(const std::string& title, int copy);
/// The runs' titles, numbered where they would be equal.
std::vector<std::string> distinctTitles(const Runs& runs);

/// What follows a run's title in a figure if it has ended without a solution, such as "diverged"; else nothing.
std::string failureRemark(const Run& run);

} // namespace residua
