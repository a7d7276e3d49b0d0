#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

namespace residua::test {

/// Points this process at the PETSc of RESIDUA_WATCH_ENVIRONMENT, with MPI in shared memory. False if there is none.
inline bool usePetsc() {
    const char* prefix = std::getenv("RESIDUA_WATCH_ENVIRONMENT");
    if (prefix == nullptr || !std::filesystem::exists(prefix))
        return false;
    const std::string cache =
        std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "test-cache";
    for (const auto& [name, value] : {std::pair("PETSC_DIR", prefix),
                                      {"RESIDUA_CACHE", cache.c_str()},
                                      {"OMPI_MCA_btl", "self,sm"},
                                      {"OMPI_MCA_pml", "ob1"},
                                      {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
                                      {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
                                      {"OMPI_MCA_mpi_yield_when_idle", "1"},
                                      {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"}})
        setenv(name, value, 1);
    return true;
}

#define REQUIRE_PETSC()                                                                                                \
    if (!::residua::test::usePetsc())                                                                                  \
    GTEST_SKIP() << "RESIDUA_WATCH_ENVIRONMENT is not set"

} // namespace residua::test
