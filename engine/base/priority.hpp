#pragma once

namespace residua {

/// Workers made from now on, and the threads that they start, give way to the process's other threads. A window asks
/// for it, so that drawing does not wait for a core.
void makeWorkersYield();

} // namespace residua
