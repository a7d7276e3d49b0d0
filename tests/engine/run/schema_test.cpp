// Every row of the schema has all of its parts, so that a new method cannot be silently wrong somewhere.

#include "engine/analysis/spectra.hpp"
#include "engine/report/citations.hpp"
#include "engine/report/command_text.hpp"
#include "engine/report/run_style.hpp"
#include "engine/run/race.hpp"
#include "engine/study/study_file.hpp"
#include "tests/support/files.hpp"

#include <gmock/gmock.h>

#include <fstream>

namespace residua::test {
namespace {

using testing::HasSubstr;

void forEachType(const std::function<void(const SolverType&, bool isMethod)>& visit) {
    for (const SolverFamily* family : {&methods(), &preconditioners()})
        for (const SolverType& type : family->types) {
            SCOPED_TRACE(std::string(family->noun) + " " + std::string(type.name));
            EXPECT_EQ(family->find(type.name), &type) << "its name is taken";
            visit(type, family == &methods());
        }
}

/// A method as it is, and a preconditioner under FGMRES, which takes them all.
SolverSpec asMethod(const SolverSpec& node, bool isMethod) {
    SolverSpec gmres = "fgmres";
    if (!isMethod)
        gmres.setChild(preconditionerSlot, node);
    return isMethod ? node : gmres;
}

/// The type with its defaults, and then with each single change that its row allows.
std::vector<SolverSpec> variantsOf(const SolverType& type, bool isMethod) {
    std::vector<SolverSpec> all{SolverSpec(type)};
    for (const SolverParameter& parameter : type.parameters) {
        if (parameter.isNumber())
            all.emplace_back(type).set(parameter.name, parameter.kind == SolverParameter::count
                                                           ? parameter.most
                                                           : std::lerp(parameter.least, parameter.most, 1 / 3.0));
        for (const ParameterChoice& choice : parameter.choices)
            if (choice.name != parameter.usual)
                all.emplace_back(type).set(parameter.name, {std::string(choice.name)});
    }
    for (const SolverSlot& slot : type.childSlots)
        for (const SolverType& child : slot.family().types)
            if (!child.traits.splits && (child.make.method || child.make.linearOperator) && // a child has no fields
                (!child.traits.varies || !isMethod || type.traits.flexible))
                all.emplace_back(type).setChild(slot.name, SolverSpec(child));
    for (SolverSpec& variant : all)
        variant = asMethod(variant, isMethod);
    return all;
}

Study studyWith(const std::vector<SolverSpec>& solvers) {
    const ScratchFolder folder;
    std::string fields;
    for (int row = 0; row < 144; ++row)
        fields += row < 120 ? "0\n" : "1\n";
    Study study = withSetup(studyOf("poisson2d:12", {}), {.fields = folder.write("fields.txt", fields)});
    std::vector<RunRequest> requests(solvers.size(), {.device = Device::cpu(), .settings = {.maxIterations = 2}});
    for (std::size_t k = 0; k < solvers.size(); ++k)
        requests[k].solver = solvers[k];
    study.runs = race(*study.problem, requests);
    return study;
}

TEST(Schema, EveryRowHasItsWordsItsStyleAndItsPlaceInTheManual) {
    const std::string manual = readFile(sourcePath("docs/methods.md"));
    forEachType([&](const SolverType& type, bool isMethod) {
        EXPECT_FALSE(type.title.empty() || type.help.empty());
        EXPECT_THAT(manual, HasSubstr((isMethod ? "`" : "`+") + std::string(type.name) + "`"));
        ASSERT_TRUE(type.style);
        EXPECT_LT(type.style->colour, std::ssize(paperColours));
        for (const SolverType& other : (isMethod ? methods() : preconditioners()).types)
            EXPECT_TRUE(&other == &type || other.style != type.style || type.traits.automatic || other.traits.automatic)
                << "it looks like " << other.name;
        for (const SolverParameter& parameter : type.parameters) {
            EXPECT_FALSE(parameter.title.empty() || parameter.help.empty()) << parameter.name;
            EXPECT_EQ(parameter.isNumber(), parameter.choices.empty()) << parameter.name;
            EXPECT_THAT(manual, HasSubstr("| `" + std::string(parameter.name) + "`"));
            for (const ParameterChoice& choice : parameter.choices) {
                EXPECT_FALSE(choice.help.empty()) << choice.name;
                EXPECT_THAT(manual, HasSubstr("`" + std::string(choice.name) + "`"));
            }
        }
        for (const SolverSlot& slot : type.childSlots) {
            EXPECT_FALSE(slot.title.empty() || slot.help.empty() || slot.whenEmpty.empty()) << slot.name;
            EXPECT_THAT(manual, HasSubstr("| `" + std::string(slot.name) + "`"));
        }
    });
}

TEST(Schema, EveryRowRunsAndIsCited) {
    forEachType([](const SolverType& type, bool isMethod) {
        const bool byEngine = type.traits.automatic || type.traits.direct;
        ASSERT_EQ(static_cast<bool>(type.make.method), isMethod && !byEngine);
        ASSERT_EQ(static_cast<bool>(type.make.linearOperator), !isMethod);
        for (const auto& run : studyWith(variantsOf(type, isMethod)).runs)
            EXPECT_TRUE(run->outcome.verdict == Verdict::limit || isSuccess(run->outcome.verdict))
                << run->request.solver.text() << ": " << run->outcome.reason;
        if (type.traits.automatic) // what it chooses is cited
            return;
        ASSERT_FALSE(type.papers.empty());
        const std::vector<Publication> cited = citationsOf(studyWith({asMethod(SolverSpec(type), isMethod)}));
        EXPECT_EQ(std::ranges::count(cited, type.papers.front().citation, &Publication::citation), 1);
    });
}

TEST(Schema, EveryRowHasPetscOptionsOrSaysThatThereAreNone) {
    forEachType([](const SolverType& type, bool isMethod) {
        if (type.petsc.options.empty()) {
            EXPECT_THAT(std::string(type.petsc.differences), HasSubstr("no counterpart"));
            return;
        }
        const Study study = studyWith({asMethod(SolverSpec(type), isMethod)});
        const std::string options = petscOptions(*study.problem, *study.runs.front()).options;
        EXPECT_THAT(options, HasSubstr(std::string(type.petsc.options)));
        EXPECT_THAT(options, testing::AllOf(HasSubstr("-ksp_type "), HasSubstr("-pc_type ")));
    });
}

TEST(Schema, EveryChangeMakesAnotherRunWithAnotherTitleAndIsSaved) {
    const ScratchFolder folder;
    const std::string path = folder.path("all.residua");
    forEachType([&](const SolverType& type, bool isMethod) {
        const Study study = studyWith(variantsOf(type, isMethod));
        {
            std::ofstream file(path, std::ios::binary);
            writeStudy(study, file, path);
        }
        const Runs read = readStudy(path).study.runs;
        ASSERT_EQ(read.size(), study.runs.size());
        for (std::size_t k = 0; k < read.size(); ++k)
            for (std::size_t j = 0; j < read.size(); ++j) {
                const residua::Run &saved = *study.runs[k], &opened = *read[j];
                EXPECT_EQ(isSameRequest(saved.request, opened.request), j == k) << saved.request.solver.text();
                if (!type.traits.automatic) { // whose title is that of its choice
                    EXPECT_EQ(runTitle(saved) == runTitle(opened), j == k) << runTitle(saved);
                }
            }
    });
}

TEST(Schema, ChildrenAreAskedOfPetscUnderTheirPrefix) {
    const Study study = studyWith({"cg+amg(sweeps=1,smoother=ssor(omega=1.2))", "minres+jacobi"});
    EXPECT_THAT(petscOptions(*study.problem, *study.runs[0]).options,
                testing::StartsWith("-ksp_type cg -pc_type gamg -pc_gamg_type agg -mg_levels_ksp_max_it 1 "
                                    "-mg_levels_ksp_type richardson -mg_levels_pc_type sor "
                                    "-mg_levels_pc_sor_local_symmetric -mat_no_inode -mg_levels_pc_sor_omega 1.2 "));
    EXPECT_THAT(petscOptions(*study.problem, *study.runs[1]).options,
                testing::StartsWith("-ksp_type minres -pc_type jacobi -pc_jacobi_abs -ksp_norm_type preconditioned "));
}

TEST(FirstVersion, FlatParametersBecomeTreesThatRunAsTheyDid) {
    // Raced with --omega 1.25 --damping 0.25 --restart 4 --order natural --kernel natural --kernel no-merging.
    const Study study = readStudy(sourcePath("tests/data/studies/v1-parameters.residua")).study;
    std::vector<std::string> solvers;
    for (const auto& run : study.runs) {
        solvers.push_back(run->solver.text());
        const auto again = race(*study.problem, {&run->request, 1}).front();
        EXPECT_THAT(again->history, testing::Pointwise(testing::DoubleNear(1e-12), run->history)) << solvers.back();
    }
    EXPECT_THAT(solvers,
                testing::ElementsAre("rb-sor(omega=1.25,kernel=natural)", "gauss-seidel(order=natural,kernel=natural)",
                                     "gabp(omega=1.25,damping=0.25)", "gmres(restart=4)+ssor(omega=1.25)",
                                     "qmrcgstab(kernel=no-merging)+jacobi", "rb-sor(omega=1.25,kernel=natural)"));
    EXPECT_EQ(study.runs.at(4)->request.name(), "pqmrcgstab");
    EXPECT_NE(study.spectra->find({"ssor(omega=1.25)"}), nullptr);
}

} // namespace
} // namespace residua::test
