#pragma once

namespace residua {

constexpr int interruptedExitCode = 130;

/// From now on Ctrl+C, SIGTERM and a terminal that goes away (but not under nohup) only ask the program to stop. Asking
/// again, more than a second later, ends it. An earlier request is forgotten.
void catchInterrupts();
bool interruptRequested();

} // namespace residua
