#pragma once

#include <string>
#include <vector>

namespace residua::vtk {

/// A netCDF file, classic or HDF5, that is known to hold all that its header announces. A fault ends the program.
class NetcdfFile {
public:
    /// An HDF5 file that keeps data in other files is a fault unless `readsOtherFiles`.
    NetcdfFile(const std::string& path, bool readsOtherFiles);

    /// Zero if the file has no such dimension.
    std::size_t length(const std::string& dimension) const;
    bool has(const std::string& variable) const;

    // All the values of a variable, row by row; none if the file lacks it.
    std::vector<long long> integers(const std::string& variable) const;
    std::vector<double> reals(const std::string& variable) const;
    /// The rows of a table of characters.
    std::vector<std::string> names(const std::string& variable) const;

    /// An attribute; empty if there is none.
    std::string text(const std::string& variable, const std::string& attribute) const;

private:
    std::vector<std::size_t> extentsOf(int variable) const;
    void requireComplete() const;
    template <class Value>
    std::vector<Value> read(const std::string& variable, int (*get)(int, int, Value*)) const;

    int file_ = 0;
};

} // namespace residua::vtk
