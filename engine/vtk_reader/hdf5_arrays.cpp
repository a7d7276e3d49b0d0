#include "engine/vtk_reader/hdf5_arrays.hpp"

#include "engine/vtk_reader/hdf5_links.hpp"
#include "engine/vtk_reader/records.hpp"

#include <hdf5.h>

#include <algorithm>
#include <memory>
#include <vector>

namespace residua::vtk {
namespace {

hid_t openSelfContained(const char* path) {
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true);
    const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, access);
    if (file < 0)
        fail("this is not an HDF5 file, or it is cut short");
    requireSelfContained(file);
    return file;
}

/// Reads an attribute that has one value, and leaves `value` as it is if there is none.
void readAttribute(hid_t object, const char* name, hid_t type, void* value) {
    if (H5Aexists(object, name) <= 0)
        return;
    const hid_t attribute = H5Aopen(object, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    if (H5Sget_simple_extent_npoints(space) == 1)
        H5Aread(attribute, type, value);
    H5Sclose(space);
    H5Aclose(attribute);
}

std::vector<long long> extentsOf(hid_t dataset) {
    const hid_t space = H5Dget_space(dataset);
    std::vector<hsize_t> extents(std::max(H5Sget_simple_extent_ndims(space), 0));
    H5Sget_simple_extent_dims(space, extents.data(), nullptr);
    H5Sclose(space);
    return {extents.begin(), extents.end()};
}

herr_t listObject(hid_t root, const char* path, const H5L_info2_t* link, void* /*unused*/) {
    if (link->type != H5L_TYPE_HARD)
        return 0;
    const hid_t object = H5Oopen(root, path, H5P_DEFAULT), text = H5Tcopy(H5T_C_S1);
    std::array<char, 64> matlabClass{};
    H5Tset_size(text, matlabClass.size());
    readAttribute(object, "MATLAB_class", text, matlabClass.data());
    std::int64_t sparseRows = -1;
    readAttribute(object, "MATLAB_sparse", H5T_NATIVE_INT64, &sparseRows);
    writeObject(path, matlabClass.data(), sparseRows,
                H5Iget_type(object) == H5I_DATASET ? extentsOf(object) : std::vector<long long>());
    H5Tclose(text);
    H5Oclose(object);
    return 0;
}

void writeDataset(hid_t file, const std::string& name, std::size_t memory) {
    const auto refuse = [&](const std::string& why) { fail("the dataset \"" + name + "\" " + why); };
    const hid_t dataset = H5Dopen2(file, name.c_str(), H5P_DEFAULT);
    if (dataset < 0)
        refuse("is missing");
    const hid_t stored = H5Dget_type(dataset);
    const bool isInteger = H5Tget_class(stored) == H5T_INTEGER, isComplex = H5Tget_class(stored) == H5T_COMPOUND &&
                                                                            H5Tget_member_index(stored, "real") >= 0 &&
                                                                            H5Tget_member_index(stored, "imag") >= 0;
    if (!isInteger && !isComplex && H5Tget_class(stored) != H5T_FLOAT)
        refuse("does not hold numbers");
    hid_t type = isInteger ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE;
    if (isComplex) {
        type = H5Tcreate(H5T_COMPOUND, 2 * sizeof(double));
        H5Tinsert(type, "real", 0, H5T_NATIVE_DOUBLE);
        H5Tinsert(type, "imag", sizeof(double), H5T_NATIVE_DOUBLE);
    }
    double count = 1;
    for (const long long extent : extentsOf(dataset))
        count *= static_cast<double>(static_cast<hsize_t>(extent));
    constexpr double itemsPerByte = 1100; // deflate packs no tighter
    if (count > itemsPerByte * static_cast<double>(H5Dget_storage_size(dataset)))
        refuse("announces more values than the file holds");
    const double bytes = count * static_cast<double>(H5Tget_size(type));
    if (2 * bytes > static_cast<double>(memory))
        refuse("is too large for the free memory");
    const auto size = static_cast<std::size_t>(bytes);
    const auto values = std::make_unique_for_overwrite<char[]>(size);
    if (H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.get()) < 0)
        refuse("is damaged, or is compressed by something other than gzip");
    writeArray(isInteger ? 'i' : 'f', isComplex, {values.get(), size});
}

} // namespace

void listObjects(const char* path) {
    if (H5Lvisit2(openSelfContained(path), H5_INDEX_NAME, H5_ITER_INC, listObject, nullptr) < 0)
        fail("the HDF5 file is damaged");
}

void writeDatasets(const char* path, std::span<char* const> names, std::size_t memory) {
    const hid_t file = openSelfContained(path);
    for (const char* name : names)
        writeDataset(file, name, memory);
}

} // namespace residua::vtk
