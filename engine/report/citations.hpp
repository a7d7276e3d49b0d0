#pragma once

#include "engine/study/study.hpp"

namespace residua {

struct Publication {
    std::string_view topic; ///< such as "CG"
    std::string_view citation;
};

/// The sources of the methods, preconditioners and algorithms that a study has run.
std::vector<Publication> citationsOf(const Study& study);

} // namespace residua
