#include "engine/petsc/batch.hpp"

#include "engine/petsc/installation.hpp"
#include "engine/petsc/job.hpp"
#include "engine/petsc/settings.hpp"
#include "engine/report/command_text.hpp"
#include "engine/report/output_file.hpp"
#include "engine/run/suitability.hpp"
#include "engine/study/recording/driven_solve.hpp"
#include "engine/study/study_file.hpp"

#include <fmt/format.h>

#include <ostream>

namespace residua::petsc {
namespace {

constexpr const char* scriptHeading = R"sh(#!/bin/sh
#SBATCH --job-name=residua
{}
# Add your partition, time limit and modules here. PETSC_DIR and PETSC_ARCH must name a PETSc, unless pkg-config
# knows one. Submit this from its folder, or run it with sh. Then open the folder with Residua.

[ -f {} ] || cd "$(dirname "$0")" || exit
sh driver/{} ./residua-petsc || exit
mpiexec=$(cat residua-petsc.launcher)
export OMP_NUM_THREADS="${{OMP_NUM_THREADS:-1}}"
status=0
)sh";

std::string shellLine(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words)
        line += (line.empty() ? "" : " ") + shellWord(word);
    return line;
}

/// Puts the system's files in the folder, and names them as they lie there.
SystemArguments gatherInputs(const Problem& problem, const std::filesystem::path& folder) {
    SystemArguments system = writeSystem(problem, folder);
    for (auto& [option, path] : system.files) {
        if (problem.thinning)
            replaceByCopy(folder / (option + ".petsc"), std::filesystem::canonical(path));
        path = option + ".petsc";
    }
    return system;
}

} // namespace

void writeBatch(const Study& study, std::span<const RunRequest> requests, const std::string& folder,
                TaskControl& control) {
    namespace fs = std::filesystem;
    const Problem& problem = *study.problem;
    const fs::path target = fs::weakly_canonical(fs::absolute(folder) / "").parent_path();
    if (fs::exists(target) && !(fs::is_directory(target) && fs::is_empty(target)))
        throw InputError(folder, "it exists already, and a batch needs a new folder");
    if (const auto refusal = problem.thinning ? std::nullopt : whyUnsolvable(problem, requests[0].settings.tolerance))
        throw InputError(refusal->reason + " " + refusal->remedy);
    const DraftFolder outer(target.parent_path());
    const fs::path draft = outer.path() / "batch";
    for (const fs::path& source : driverSources()) {
        fs::create_directories((draft / "driver" / source).parent_path());
        fs::copy_file(driverSourceFolder() / source, draft / "driver" / source);
    }
    control.report("Writing the system for PETSc", -1);
    const SystemArguments system = gatherInputs(problem, draft);

    const int ranks = requests[0].petsc->ranks;
    std::string script = fmt::format(scriptHeading, ranks > 0 ? fmt::format("#SBATCH --ntasks={}\n", ranks) : "",
                                     batchStudyName, driverSources().back().string());
    Study planned{{.problem = study.problem, .origin = study.origin, .name = study.name}};
    planned.notes = study.notes;
    for (const RunRequest& request : requests) {
        const Setting setting = settingsFor(problem, request, usualPackages).front();
        const std::string stem = batchStem(planned.runs.size());
        script += fmt::format("\nrm -rf {0}.recording {0}.exit\n{1}{2} ./residua-petsc \\\n    {3} \\\n"
                              "    >{0}.out 2>{0}.err\necho $? >{0}.exit\n[ \"$(cat {0}.exit)\" = 0 ] || status=1\n",
                              stem, request.petsc->launcher.empty() ? "${mpiexec:-mpiexec} " : "",
                              shellLine(launcherFor(*request.petsc, {})),
                              shellLine(driverArguments(request, setting.options, system, stem, true)));
        Run run = recording::plannedRun(request, setting.name, setting.options);
        run.request.settings.tolerance = toleranceOf(request, setting.options);
        planned.runs.push_back(std::make_shared<const Run>(std::move(run)));
    }
    writeStream(draft / batchScriptName, [&](std::ostream& out) { out << script << "exit $status\n"; });
    fs::permissions(draft / batchScriptName, fs::perms::owner_exec, fs::perm_options::add);
    writeStream(draft / batchStudyName,
                [&](std::ostream& out) { writeStudy(planned, out, target / batchStudyName, control); });
    fs::rename(draft, target);
}

} // namespace residua::petsc
