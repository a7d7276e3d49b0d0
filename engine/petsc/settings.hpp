#pragma once

// Which options PETSc is given.

#include "engine/model/problem.hpp"
#include "engine/run/run.hpp"

#include <span>

namespace residua::petsc {

/// A word that stands for a solver's options, as they suit the system.
struct Preset {
    std::string_view name, title, help;
};
std::span<const Preset> presets();

/// The packages that a cluster's PETSc is taken to have.
constexpr std::string_view usualPackages = "hypre mumps";

struct Setting {
    std::string name; ///< such as "hypre"
    std::string options;
    std::string advice = {}; ///< in sentences, what a program of one's own must do beside the options
};

/// A short list that suits the problem's findings, with the most promising first. `packages` are Installation's.
std::vector<Setting> suitedSettings(const Problem& problem, const RunRequest& request, std::string_view packages);

/// What a request comes to: one setting, or for `auto` several to try in turn. Throws InputError if there is none.
std::vector<Setting> settingsFor(const Problem& problem, const RunRequest& request, std::string_view packages);

/// A request that has only its typed options for a solver.
RunRequest typedRequest(RunRequest common, PetscRequest petsc, std::string options);

} // namespace residua::petsc
