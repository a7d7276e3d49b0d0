#include "engine/study/migration/migration.hpp"

#include "engine/base/text.hpp"
#include "engine/fem/setup_text.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/study/linked_files.hpp"
#include "engine/study/migration/first_files.hpp"
#include "engine/study/migration/first_results.hpp"
#include <algorithm>

namespace residua::migration {
namespace {

FirstFiles readFirstFiles(saved::Container& container, const std::string& path, const ReadOptions& options,
                          TaskControl& control) {
    FirstFiles files;
    list(container.root(), "files", files, [&](const saved::Node& node, FirstFile& file) {
        saved::transferListing(node, file.listing);
        std::string name;
        if (node["embedded"].present()) {
            node["embedded"].transfer(name);
            file.content = container.member(name);
            node.require(file.content != nullptr, "names a file that the archive lacks");
            return;
        }
        node["link"].transfer(name);
        field(node, "last_seen", file.listing.location);
        file.listing.location = findLinked(file.listing, name, path, options, control);
        file.content = FileBytes(file.listing.location, control).content();
    });
    return files;
}

/// What a study of version 1 has in place of its problem.
struct Recipe {
    std::string source;
    LoadOptions load;
    ProblemSetup setup;
    FirstFiles files;
};

std::shared_ptr<const Input> readFirstInput(const Recipe& recipe, Origin& origin, TaskControl& control) {
    migrateMember(origin.load.as, recipe.source, recipe.files, control);
    const LoadOptions load = origin.load; // the supply may change the origin's
    FirstSupply supply(origin, nullptr, recipe.files);
    auto input = loadInput(recipe.source, load, control);
    origin.linksInput = !input->mesh && !origin.inputFiles.empty() && !origin.inputFiles.front().location.empty() &&
                        !origin.inputFiles.front().isReadByEarlierRules;
    return input;
}

/// That release solved for one right-hand side, however many there were.
std::shared_ptr<const Problem> firstProblem(const std::shared_ptr<const Input>& input, const ProblemSetup& setup,
                                            const FirstFiles& files, Origin& origin, TaskControl& control) {
    origin.setupFiles.clear();
    FirstSupply supply(origin, &setup, files);
    auto problem = makeProblem(input, setup, control);
    if (problem->furtherRhs.empty())
        return problem;
    auto first = std::make_shared<Problem>(*problem);
    first->furtherRhs.clear();
    return first;
}

/// That release took cells by their corners, had no incompatible modes, and passed over a deck's step.
ProblemSetup withFirstModel(ProblemSetup setup, const Input& input) {
    if (!input.mesh)
        return setup;
    setup.ignoresStep = lowercase(input.name).find(".inp") != std::string::npos && !setsPhysics(setup);
    setup.degree = input.mesh->degree() > 1 ? 1 : 0;
    setup.lacksIncompatibleModes =
        setup.physics == Physics::elasticity && std::ranges::any_of(input.mesh->cells.types, [](CellType type) {
            return type == CellType::quad || type == CellType::hexahedron;
        });
    return setup;
}

Study makeFirstStudy(const Recipe& recipe, const saved::Node& identity, const std::string& path, TaskControl& control) {
    Origin origin{recipe.load};
    const auto input = readFirstInput(recipe, origin, control);
    auto problem = firstProblem(input, withFirstModel(recipe.setup, *input), recipe.files, origin, control);
    // With a member's accented name, 0.1.0 lost the right-hand side beside the matrix, and solved for one of ones.
    if (!input->rhs.empty() && recipe.setup.rhs.empty() && !Numbering(identity, *problem).fits()) {
        ProblemSetup withOnes = recipe.setup;
        withOnes.rhs = "ones";
        if (auto other = firstProblem(input, withOnes, recipe.files, origin, control);
            Numbering(identity, *other).fits())
            problem = std::move(other);
    }
    markAsSaved(origin, problem->setup, path);
    return {{.problem = problem, .origin = std::make_shared<const Origin>(std::move(origin))}};
}

} // namespace

OpenedStudy readFirstVersion(saved::Container& container, const std::string& path, const ReadOptions& options,
                             TaskControl& control) {
    container.readArraysFrom("numbers.bin");
    const saved::Node root = container.root();
    Recipe recipe;
    root["input"].transfer(recipe.source);
    saved::transfer(root["read"], recipe.load);
    recipe.load.allowsOutsideFiles = false;
    saved::transfer(root["problem"], recipe.setup);
    recipe.setup.layOutMatrix = options.layOutMatrix;
    recipe.files = readFirstFiles(container, path, options, control);

    OpenedStudy opened;
    Study& study = opened.study;
    try {
        study = makeFirstStudy(recipe, root["system"], path, control);
    } catch (const InputError& error) {
        throw InputError(path, std::string("its problem cannot be made again: ") + error.what());
    }
    FirstResults form(root, *study.problem);
    saved::transferRuns(root, study, form);
    saved::transferAnalyses(root, study, form);
    const bool sameGraph = saved::transferComponents(root, study, form, control);
    saved::transferSpeed(root, study);
    saved::transferPresentation(root, study);
    if (!form.hasVectors() || !sameGraph)
        opened.loss =
            "This version makes another problem of the study's input than Residua 0.1.0 did. The curves and "
            "verdicts are the saved ones; fields and components that no longer fit are left out. Run again to "
            "get them.";
    return opened;
}

} // namespace residua::migration
