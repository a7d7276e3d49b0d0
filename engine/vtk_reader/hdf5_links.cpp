#include "engine/vtk_reader/hdf5_links.hpp"

#include "engine/vtk_reader/records.hpp"

#include <hdf5_hl.h>

#include <array>
#include <climits>
#include <vector>

namespace residua::vtk {
namespace {

/// What HDF5 returned, unless that is an error: what cannot be examined is not read.
template <class Result>
Result checked(Result result) {
    if (result < 0)
        fail("the HDF5 file is damaged or cut short");
    return result;
}

void checkDataset(hid_t dataset) {
    const hid_t storage = checked(H5Dget_create_plist(dataset));
    std::array<char, PATH_MAX + 1> name{};
    if (checked(H5Pget_external_count(storage)) > 0) {
        H5Pget_external(storage, 0, PATH_MAX, name.data(), nullptr, nullptr);
        failForOtherFile(name.data());
    }
    if (checked(H5Pget_layout(storage)) == H5D_VIRTUAL) {
        H5Pget_virtual_filename(storage, 0, name.data(), PATH_MAX);
        failForOtherFile(name.data());
    }
    H5Pclose(storage);
}

/// A soft link leads only to links that are visited themselves.
herr_t checkLink(hid_t root, const char* path, const H5L_info2_t* link, void* /*unused*/) {
    if (link->type == H5L_TYPE_HARD) {
        const hid_t object = checked(H5Oopen(root, path, H5P_DEFAULT));
        if (H5Iget_type(object) == H5I_DATASET)
            checkDataset(object);
        H5Oclose(object);
    } else if (link->type != H5L_TYPE_SOFT) {
        std::vector<char> target(link->u.val_size);
        const char* name = nullptr;
        checked(H5Lget_val(root, path, target.data(), target.size(), H5P_DEFAULT));
        checked(H5Lunpack_elink_val(target.data(), target.size(), nullptr, &name, nullptr));
        failForOtherFile(name);
    }
    return 0;
}

} // namespace

void requireSelfContained(hid_t file) {
    checked(H5Lvisit2(file, H5_INDEX_NAME, H5_ITER_NATIVE, checkLink, nullptr));
}

void requireSelfContained(std::span<char> image) {
    const hid_t file =
        H5LTopen_file_image(image.data(), image.size(), H5LT_FILE_IMAGE_DONT_COPY | H5LT_FILE_IMAGE_DONT_RELEASE);
    if (file < 0)
        fail("this is not an Exodus file, or it is cut short");
    requireSelfContained(file);
    H5Fclose(file);
}

} // namespace residua::vtk
