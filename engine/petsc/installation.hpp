#pragma once

// The user's PETSc, and the driver that is built against it.

#include "engine/petsc/child.hpp"
#include "kernels/base/task_control.hpp"

namespace residua::petsc {

/// PETSc or its MPI cannot be used. The message says why, in sentences.
class Unavailable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

constexpr std::string_view howToInstall =
    "Set PETSC_DIR to your PETSc, or install one with: residua devices --install-petsc";

/// The folder of the PETSc that would be used, or an empty path. That is quick.
std::filesystem::path findPetsc();

struct Installation {
    std::string driver;
    std::vector<std::string> launcher; ///< of the MPI that it was built with
    std::string packages;              ///< those of "hypre mumps suitesparse" that it has
    Environment environment;           ///< to run it in
};

/// Builds the driver, unless the cache has it. Throws Unavailable, InputError or Cancelled.
Installation prepareDriver(TaskControl& control);

/// The folder that holds the driver's sources, and their paths in it. The last is the script that builds them.
std::filesystem::path driverSourceFolder();
std::vector<std::filesystem::path> driverSources();

/// The command that installs PETSc from conda-forge where findPetsc() looks. Throws Unavailable.
std::vector<std::string> installCommand();

} // namespace residua::petsc
