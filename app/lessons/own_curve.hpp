#pragma once

// A student's own run among an exhibit's curves. It lives in the exhibit's settings, so it is kept, saved and printed
// with them.

#include "app/lessons/exhibit.hpp"
#include "engine/run/run.hpp"

namespace residua {

/// The exhibit, which also draws such a run wherever ExhibitOutput::raced is the system that it was recorded on.
Exhibit openToOwnMethod(Exhibit exhibit);

/// `signature` is that of the run's system.
void setOwnRun(ExhibitSettings& settings, const Run& run, const std::string& signature);

} // namespace residua
