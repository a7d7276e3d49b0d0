#pragma once

#include "engine/run/run.hpp"

namespace residua {

/// The folder of the samples, which is found from the program's own place.
std::string samplesFolder();

std::string firstExamplePath();
std::vector<RunRequest> firstExampleRequests();

} // namespace residua
