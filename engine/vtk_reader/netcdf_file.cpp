#include "engine/vtk_reader/netcdf_file.hpp"

#include "engine/vtk_reader/hdf5_links.hpp"
#include "engine/vtk_reader/records.hpp"

#include <netcdf.h>
#include <netcdf_mem.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace residua::vtk {
namespace {

/// Writers in C end a text with a zero, and those in Fortran fill it with blanks.
std::string unpadded(std::string_view text) {
    text = text.substr(0, text.find('\0'));
    return std::string(text.substr(0, text.find_last_not_of(' ') + 1));
}

} // namespace

NetcdfFile::NetcdfFile(const std::string& path, bool readsOtherFiles) {
    // On disk, netCDF reads zeros past the end of a file. In memory it reports the overrun.
    const int descriptor = open(path.c_str(), O_RDONLY);
    const auto size = static_cast<std::size_t>(lseek(descriptor, 0, SEEK_END));
    void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (bytes != MAP_FAILED && !readsOtherFiles && !isClassicNetcdf({static_cast<char*>(bytes), size}))
        requireSelfContained({static_cast<char*>(bytes), size});
    if (bytes == MAP_FAILED || nc_open_mem("mesh", NC_NOWRITE, size, bytes, &file_) != NC_NOERR)
        fail("this is not an Exodus file, or it is cut short");
    requireComplete();
}

std::vector<std::size_t> NetcdfFile::extentsOf(int variable) const {
    int rank = 0;
    nc_inq_varndims(file_, variable, &rank);
    std::vector<int> dimensions(rank);
    nc_inq_vardimid(file_, variable, dimensions.data());
    std::vector<std::size_t> extents(rank);
    for (int k = 0; k < rank; ++k)
        nc_inq_dimlen(file_, dimensions[k], &extents[k]);
    return extents;
}

/// Reads the last value of every variable.
void NetcdfFile::requireComplete() const {
    int variables = 0;
    nc_inq_nvars(file_, &variables);
    for (int variable = 0; variable < variables; ++variable) {
        std::vector<std::size_t> last = extentsOf(variable);
        if (std::ranges::count(last, 0U) > 0)
            continue;
        for (std::size_t& index : last)
            --index;
        std::array<double, 8> value{};
        if (nc_get_var1(file_, variable, last.data(), value.data()) != NC_NOERR)
            fail("the header announces more data than the file holds; it may be cut short");
    }
}

std::size_t NetcdfFile::length(const std::string& dimension) const {
    int id = 0;
    std::size_t items = 0;
    if (nc_inq_dimid(file_, dimension.c_str(), &id) == NC_NOERR)
        nc_inq_dimlen(file_, id, &items);
    return items;
}

bool NetcdfFile::has(const std::string& variable) const {
    int id = 0;
    return nc_inq_varid(file_, variable.c_str(), &id) == NC_NOERR;
}

template <class Value>
std::vector<Value> NetcdfFile::read(const std::string& variable, int (*get)(int, int, Value*)) const {
    int id = 0;
    if (nc_inq_varid(file_, variable.c_str(), &id) != NC_NOERR)
        return {};
    std::size_t count = 1;
    for (const std::size_t extent : extentsOf(id))
        if (__builtin_mul_overflow(count, extent, &count))
            fail("the variable " + variable + " is too large");
    std::vector<Value> values(count);
    if (const int error = count > 0 ? get(file_, id, values.data()) : NC_NOERR; error != NC_NOERR)
        fail("the variable " + variable + " cannot be read: " + nc_strerror(error));
    return values;
}

std::vector<long long> NetcdfFile::integers(const std::string& variable) const {
    return read(variable, nc_get_var_longlong);
}

std::vector<double> NetcdfFile::reals(const std::string& variable) const {
    return read(variable, nc_get_var_double);
}

std::vector<std::string> NetcdfFile::names(const std::string& variable) const {
    int id = 0;
    if (nc_inq_varid(file_, variable.c_str(), &id) != NC_NOERR || extentsOf(id).size() != 2)
        return {};
    const std::vector<char> letters = read(variable, nc_get_var_text);
    const std::size_t width = extentsOf(id).back();
    std::vector<std::string> rows;
    for (std::size_t start = 0; start < letters.size(); start += width)
        rows.push_back(unpadded({letters.data() + start, width}));
    return rows;
}

std::string NetcdfFile::text(const std::string& variable, const std::string& attribute) const {
    int id = 0;
    std::size_t size = 0;
    if (nc_inq_varid(file_, variable.c_str(), &id) != NC_NOERR ||
        nc_inq_attlen(file_, id, attribute.c_str(), &size) != NC_NOERR)
        return {};
    std::string letters(size, '\0');
    nc_get_att_text(file_, id, attribute.c_str(), letters.data());
    return unpadded(letters);
}

} // namespace residua::vtk
