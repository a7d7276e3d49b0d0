#pragma once

#include "engine/io/load.hpp"
#include "engine/model/problem_setup.hpp"

namespace residua {

class Watch;

struct WindowRequest {
    std::string input; ///< empty for the first example
    LoadOptions load = {};
    ProblemSetup setup = {};
    std::vector<std::string> located; ///< where a study's linked files may be
    std::string lesson = {};          ///< a built-in one's name or a .lesson file, in place of the input
    Watch* watch = nullptr;           ///< likewise; it is started once the display has answered
};

/// Whether there is a screen to open the window on.
bool hasDisplay();

/// Runs the window until it is closed, and returns the exit code.
int openWindow(const WindowRequest& request);

} // namespace residua
