#include "engine/petsc/job.hpp"

#include "engine/base/text.hpp"
#include "engine/petsc/binary_files.hpp"
#include "engine/petsc/child.hpp"
#include "engine/recorder/residua.h"
#include "engine/report/output_file.hpp"
#include "engine/study/fields.hpp"
#include "engine/study/recording/recording.hpp"
#include "kernels/solvers/accuracy.hpp"

#include <fmt/format.h>

namespace residua::petsc {
namespace {

using Vectors = std::vector<std::vector<double>>;

Vectors modesOf(const LinearSystem& system) {
    const NearNullSpace& space = system.nearNullSpace;
    Vectors modes(space.modes, std::vector<double>(system.rhs.size()));
    for (std::size_t k = 0; k < space.values.size(); ++k)
        modes[k % space.modes][k / space.modes] = space.values[k];
    return modes;
}

Vectors nullVectorsOf(const Problem& problem) {
    constexpr std::size_t most = 64; // that the driver takes
    Vectors vectors;
    for (const std::vector<Index>& part : problem.facts.floatingParts) {
        if (vectors.size() == most)
            break;
        std::vector<double>& constant = vectors.emplace_back(problem.system->rhs.size());
        for (const Index unknown : part)
            constant[unknown] = 1;
    }
    if (const std::vector<double>* found = nullVectorOf(problem))
        vectors.push_back(*found);
    return vectors;
}

/// The unknowns of a node, if all nodes have equally many; otherwise 1.
Index blockSizeOf(const LinearSystem& system) {
    const std::vector<Index>& starts = system.nearNullSpace.nodeStart;
    const Index size = starts.size() > 1 ? starts[1] : 1;
    const auto differs = [&](Index start, Index next) { return next - start != size; };
    return std::ranges::adjacent_find(starts, differs) == starts.end() ? size : 1;
}

} // namespace

SystemArguments writeSystem(const Problem& problem, const std::filesystem::path& folder) {
    if (problem.thinning)
        return distributedArguments(problem);
    const LinearSystem& system = *problem.system;
    SystemArguments arguments{{"-residua_general", "-residua_block_size", std::to_string(blockSizeOf(system))}};
    if (problem.facts.symmetric)
        arguments.words.emplace_back("-residua_symmetric");
    if (!problem.facts.mayHideError())
        arguments.words.emplace_back("-residua_plain");
    const auto write = [&](const std::string& name, const Vectors& vectors, const Matrix* matrix = nullptr) {
        if (vectors.empty() || vectors.front().empty())
            return;
        writeStream(arguments.files.emplace_back(name, folder / (name + ".petsc")).second, [&](std::ostream& out) {
            if (matrix != nullptr)
                writeBinary(out, *matrix);
            for (const std::vector<double>& vector : vectors)
                writeBinary(out, vector);
        });
    };
    write("matrix", {system.rhs}, system.matrix.get());
    write("start", {system.start});
    if (problem.dofs.fields.size() <= residuaMostFields)
        write("fields", {std::vector<double>(system.fieldOf.begin(), system.fieldOf.end())});
    write("modes", modesOf(system));
    write("null", nullVectorsOf(problem));
    return arguments;
}

double toleranceOf(const RunRequest& request, const std::string& options) {
    const std::vector<std::string> words = wordsOf(options);
    double typed = 0;
    for (std::size_t k = 0; k + 1 < words.size(); ++k)
        if (words[k] == "-ksp_rtol")
            typed = toReal(words[k + 1]).value_or(0);
    return typed < 1 ? std::max(request.settings.tolerance, typed) : request.settings.tolerance;
}

std::vector<std::string> driverArguments(const RunRequest& request, const std::string& options,
                                         const SystemArguments& system, const std::string& stem, bool takesFrames) {
    const PetscRequest& petsc = *request.petsc;
    const double tolerance = toleranceOf(request, options);
    std::vector<std::string> words = wordsOf(options);
    words.insert(words.end(), {"-residua_recording", stem + std::string(recordingExtension), "-residua_ranks",
                               std::to_string(petsc.ranks), "-residua_tolerance", fmt::to_string(tolerance),
                               "-residua_error", fmt::to_string(errorAim(tolerance))});
    words.insert(words.end(), system.words.begin(), system.words.end());
    for (const auto& [option, path] : system.files)
        words.insert(words.end(), {"-residua_" + option, path.starts_with('/') ? path : "./" + path});
    if (takesFrames)
        words.emplace_back("-residua_frames");
    if (petsc.isTrial)
        words.emplace_back("-residua_as_it_is");
    if (!petsc.solutionFile.empty())
        words.insert(words.end(), {"-residua_solution", petsc.solutionFile});
    return words;
}

std::vector<std::string> launcherFor(const PetscRequest& request, std::vector<std::string> usual) {
    std::vector<std::string> words = wordsOf(request.launcher);
    if (words.empty())
        words = std::move(usual);
    const bool hasCount = std::ranges::any_of(words, [](const std::string& word) {
        return isOneOf(word, "-n -np --np --ntasks") || word.starts_with("--ntasks=") ||
               (word.size() > 2 && word.starts_with("-n") && isDigit(word[2]));
    });
    if (request.ranks > 0 && !hasCount)
        words.insert(words.end(), {"-n", std::to_string(request.ranks)});
    return words;
}

} // namespace residua::petsc
