#pragma once

#include "engine/io/held_array.hpp"

namespace residua {

/// The numbers of a MATLAB array, column by column.
struct MatlabData {
    std::optional<HeldArray> values;    ///< none for a sparse matrix of zeros
    std::optional<HeldArray> imaginary; ///< if the file keeps them apart from the real parts
    std::optional<HeldArray> rows, columnStarts;
};

/// A numeric variable with two dimensions, or such a field of a structure.
struct MatlabArray {
    std::string name; ///< such as "Problem.A"
    std::int64_t rows = 0, cols = 0;
    bool isSparse = false;
    std::function<MatlabData()> load = {};
};

/// Those of a file of version 5, 6 or 7. They may point into the source's bytes.
std::vector<MatlabArray> arraysOfMatlab5(const Source& source);

} // namespace residua
