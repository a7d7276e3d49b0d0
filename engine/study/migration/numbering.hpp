#pragma once

// The problem of a study of version 1 is made again from its files. Its vectors are used only if the new problem is the
// one that they belong to.

#include "engine/model/problem.hpp"
#include "engine/study/container.hpp"

namespace residua::migration {

/// Where the saved unknowns are among those of the present problem.
class Numbering {
public:
    /// Reads what identifies the saved system, and compares.
    Numbering(const saved::Node& node, const Problem& problem);

    /// False if the system is another one.
    bool fits() const { return fits_; }
    /// Brings a saved value for each unknown into the present order.
    void renumber(std::vector<double>& values) const;

private:
    bool matchNodes(const saved::Node& node, const Problem& problem);

    std::vector<Index> savedAs_; ///< each unknown's number in the file; empty if that is its own
    bool fits_ = true;
};

} // namespace residua::migration
