#include "engine/petsc/installation.hpp"

#include "engine/base/text.hpp"
#include "engine/report/output_file.hpp"
#include "engine/study/recording/driver_faults.hpp"

#include <fmt/format.h>

namespace residua::petsc {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// As scripts/toolchain.sh has it.
fs::path cacheFolder() {
    if (const std::string own = variable("RESIDUA_CACHE"); !own.empty())
        return fs::absolute(own);
    const std::string caches = variable("XDG_CACHE_HOME");
    return fs::absolute(caches.empty() ? fs::path(variable("HOME")) / ".cache" : fs::path(caches)) / "residua";
}

fs::path ownPetsc() {
    return cacheFolder() / "petsc-backend";
}

/// Empty if the folder holds no PETSc.
fs::path descriptionIn(const fs::path& prefix) {
    std::error_code absent;
    const fs::path file = prefix / "lib/pkgconfig/PETSc.pc";
    return !prefix.empty() && fs::exists(file, absent) ? file : fs::path();
}

/// It changes with the sources, and with each installation of PETSc.
std::string nameOfBuild(const fs::path& prefix) {
    const fs::path description = descriptionIn(prefix);
    std::string all = fmt::format("{} {} {}", fs::canonical(description).string(), recording::tailOf(description),
                                  fs::last_write_time(description).time_since_epoch().count());
    for (const fs::path& source : driverSources())
        all += recording::tailOf(driverSourceFolder() / source);
    return fmt::format("{:016x}", std::hash<std::string>()(all));
}

void build(const fs::path& folder, const Environment& environment, TaskControl& control) {
    fs::create_directories(folder.parent_path());
    DraftFolder draft(folder.parent_path());
    const std::string log = draft.path() / "build";
    Child compiler({"/bin/sh", driverSourceFolder() / driverSources().back(), draft.path() / "residua-petsc"},
                   environment, log);
    while (!compiler.wait(0.03))
        control.report("Building the driver for PETSc", -1);
    if (compiler.poll() != 0)
        throw Unavailable("The driver could not be built. It needs pkg-config, and the C compiler and the MPI that "
                          "PETSc was built with. The build said: " +
                          recording::gistOf(recording::tailOf(log + ".err")));
    std::error_code anotherWasFirst;
    fs::rename(draft.path(), folder, anotherWasFirst);
    draft.keep(!anotherWasFirst);
}

} // namespace

fs::path findPetsc() {
    if (const fs::path named = variable("PETSC_DIR"); !named.empty()) {
        for (const fs::path& prefix : {named / variable("PETSC_ARCH"), named})
            if (!descriptionIn(prefix).empty())
                return fs::absolute(prefix);
        return {};
    }
    for (const fs::path& prefix :
         {fs::path(variable("CONDA_PREFIX")), ownPetsc(), fs::path("/usr/lib/petsc"), fs::path("/usr/lib/petsc64")})
        if (!descriptionIn(prefix).empty())
            return prefix;
    return {};
}

fs::path driverSourceFolder() {
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/residua/driver";
}

std::vector<fs::path> driverSources() {
    std::vector<fs::path> sources{"engine/recorder/residua.h", "engine/recorder/petsc/methods.h"};
    for (const char* name : {"driver.h", "main.c", "rows.c", "system.c", "survey.c", "anchors.c", "accuracy.c",
                             "summary.c", "solve.c", "build.sh"})
        sources.push_back(fs::path("engine/petsc/driver") / name);
    return sources;
}

Installation prepareDriver(TaskControl& control) {
    const fs::path prefix = findPetsc();
    if (prefix.empty())
        throw Unavailable(variable("PETSC_DIR").empty()
                              ? "No PETSc was found."
                              : "PETSC_DIR and PETSC_ARCH lead to no PETSc: there is no lib/pkgconfig/PETSc.pc.");
    Environment environment = usersEnvironment();
    environment["PETSC_DIR"] = prefix;
    environment.erase("PETSC_ARCH");
    environment["PATH"] += ":" + (prefix / "bin").string();
    for (const char* threads : {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"}) // the ranks have the cores
        environment.try_emplace(threads, "1");

    const fs::path folder = cacheFolder() / "drivers" / nameOfBuild(prefix);
    const std::string driver = folder / "residua-petsc";
    if (!fs::exists(driver))
        build(folder, environment, control);
    std::vector<std::string> launcher = wordsOf(recording::tailOf(driver + ".launcher"));
    if (launcher.empty())
        launcher = {"mpiexec"};
    return {driver, launcher, std::string(trim(recording::tailOf(driver + ".about"))), environment};
}

std::vector<std::string> installCommand() {
    const Environment environment = usersEnvironment();
    const std::string downloaded = cacheFolder() / "bin/micromamba"; // by ./run
    for (const std::string& name : {std::string("micromamba"), std::string("mamba"), std::string("conda"), downloaded})
        if (const std::string tool = findProgram(name, environment); !tool.empty())
            return {tool,
                    fs::exists(ownPetsc() / "conda-meta") ? "install" : "create",
                    "--yes",
                    "--prefix",
                    ownPetsc(),
                    "--override-channels",
                    "--channel",
                    "conda-forge",
                    "petsc=*=real*",
                    "openmpi",
                    "gcc",
                    "pkg-config"};
    throw Unavailable("Installing PETSc needs micromamba, mamba or conda on the PATH.");
}

} // namespace residua::petsc
