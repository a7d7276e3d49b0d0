#pragma once

#include "engine/model/problem.hpp"
#include "engine/run/run.hpp"

namespace residua {

/// The folder of the samples, which is found from the program's own place.
std::string samplesFolder();

std::string firstExamplePath();
std::vector<RunRequest> firstExampleRequests();
/// The first example's methods, with others in place of those that do not suit the problem.
std::vector<RunRequest> requestsSuitedTo(const Problem& problem);

} // namespace residua
