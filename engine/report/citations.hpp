#pragma once

#include "engine/study/study.hpp"

namespace residua {

/// The sources of the methods, preconditioners and algorithms that a study has run.
std::vector<Publication> citationsOf(const Study& study);

} // namespace residua
