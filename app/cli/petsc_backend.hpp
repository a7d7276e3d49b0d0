#pragma once

// `residua solve --backend petsc`.

#include "app/cli/command.hpp"
#include "app/cli/json.hpp"
#include "engine/petsc/large_system.hpp"

namespace residua::cli {

class PetscBackend {
public:
    explicit PetscBackend(CommonOptions& options) : options_(options) {}

    /// They fill this object.
    std::vector<Flag> flags();
    /// Throws InputError if its other flags were given without it.
    bool isChosen() const;
    /// Solves, writes a batch or looks for options. `requests` are those that solve would run without it.
    ExitCode run(std::vector<RunRequest> requests, const std::string& systemPath, bool spectrum);

private:
    std::vector<RunRequest> placed(std::vector<RunRequest> requests) const;
    ExitCode writeBatch(const std::vector<RunRequest>& requests) const;
    ExitCode findOptions(const RunRequest& common) const;

    CommonOptions& options_;
    bool isChosen_ = false, searches_ = false;
    std::optional<int> ranks_;
    std::optional<double> seconds_;
    std::string launcher_, batch_, solution_;
    std::vector<std::string> typed_;
    petsc::Distribution distribution_ = petsc::Distribution::ifLarge;
};

/// Of a run in PETSc.
Json petscJson(const Run& run);
/// Passes on what PETSc has printed, such as for -log_view, to standard error.
void printPetscOutput(const Study& study);

ExitCode installPetsc();

} // namespace residua::cli
