#pragma once

#include "engine/io/matrices/binary_array.hpp"

namespace residua {

/// A named array of a file, with what keeps its bytes alive.
struct HeldArray {
    std::string name;
    SharedBytes owner;
    BinaryArray data;

    std::int64_t size() const { return data.size(); }
    /// Refuses a value that is not finite.
    std::vector<double> reals(const Source& source, bool imaginary = false) const;
    /// Refuses a value that is not a whole number from 0 up to but not including `end`.
    std::vector<Index> indices(const Source& source, std::int64_t end) const;
};

/// A group or a dataset of an HDF5 file, with the attributes that MATLAB gives it.
struct Hdf5Object {
    std::string path;
    std::string matlabClass;
    std::int64_t sparseRows = -1; ///< negative unless it is a sparse matrix
    std::vector<std::int64_t> shape;
};

// These refuse a file that keeps data in others. `title` names the format in messages.
std::vector<Hdf5Object> listHdf5(const Source& source, std::string_view title);
std::vector<HeldArray> readHdf5(const Source& source, std::string_view title, const std::vector<std::string>& paths);

} // namespace residua
