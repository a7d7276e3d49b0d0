#pragma once

#include <memory>

class vtkRenderer; // NOLINT(readability-identifier-naming)

namespace residua {

/// A renderer that another thread can draw while the original changes. It shares only the arrays of numbers, which a
/// scene replaces and never rewrites, so it takes no longer for a large scene than for a small one.
std::shared_ptr<vtkRenderer> copyOf(vtkRenderer& renderer);

} // namespace residua
