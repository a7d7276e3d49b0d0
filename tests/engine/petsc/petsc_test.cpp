// Runs in a real PETSc. tests/python/test_petsc.py has the command line and the faults.

#include "engine/base/input_error.hpp"
#include "engine/io/load.hpp"
#include "engine/petsc/child.hpp"
#include "engine/petsc/large_system.hpp"
#include "engine/petsc/option_search.hpp"
#include "engine/petsc/petsc_runner.hpp"
#include "engine/petsc/settings.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/report/command_text.hpp"
#include "engine/run/race.hpp"
#include "engine/study/fields.hpp"
#include "engine/study/recording/driver_faults.hpp"
#include "tests/engine/run/hard_systems.hpp"
#include "tests/support/petsc.hpp"

#include <gmock/gmock.h>

namespace residua::test {
namespace {

using testing::HasSubstr;

constexpr double promised = 1e-4;

residua::Run ranInPetsc(const Problem& problem, const RunRequest& request) {
    return *race(problem, {&request, 1}, {.onPetsc = petsc::makeRunner}).front();
}

residua::Run typedInPetsc(const Problem& problem, const std::string& options, const PetscRequest& ranks = {}) {
    return ranInPetsc(problem, petsc::typedRequest({.settings = {.maxIterations = 3000}}, ranks, options));
}

/// A built-in problem, with the answer of our own factorisation.
HardSystem builtIn(const std::string& name) {
    const auto problem = makeProblem(loadInput(name), {});
    const RunRequest direct{"direct"};
    return {name,
            *problem->system->matrix,
            problem->system->rhs,
            race(*problem, {&direct, 1}).front()->frames.back()->solution,
            std::vector<int>(problem->system->rhs.size()),
            false,
            std::vector<double>(problem->system->rhs.size(), 1)};
}

/// Runs a method here, and then the options that are copied from that run in PETSc, uncorrected.
void expectRightWhenCopied(const HardSystem& system, const SolverSpec& solver, int ranks = 1) {
    const auto problem = system.problem();
    const RunRequest request{solver, Device::cpu()};
    const auto own = race(*problem, {&request, 1}).front();
    const std::string options = petscOptions(*problem, *own, ranks > 1).options;
    SCOPED_TRACE(system.name + ": " + solver.text() + ": " + options);
    ASSERT_TRUE(isSuccess(own->outcome.verdict)) << own->outcome.reason;
    const residua::Run copied = typedInPetsc(*problem, options, {.ranks = ranks, .isTrial = true});
    EXPECT_THAT(copied.producer.reason, testing::StartsWith("CONVERGED")) << copied.outcome.reason;
    ASSERT_FALSE(copied.frames.empty());
    EXPECT_LE(system.errorOf(copied.frames.back()->solution), promised);
    EXPECT_THAT(copied.notes, testing::Each(testing::Not(HasSubstr("did not use"))));
}

TEST(CopiedOptions, OfEveryMethodGiveARightAnswerInPetsc) {
    REQUIRE_PETSC();
    const HardSystem poisson = builtIn("poisson2d:16"), stokes = stokesSystem(8, 1, 1);
    for (const SolverType& method : methods().types)
        expectRightWhenCopied(poisson, SolverSpec(method));
    for (const SolverType& method : methods().types)
        for (const SolverType& type : preconditioners().types) {
            if (method.childSlots.empty() || (type.traits.varies && !method.traits.flexible) ||
                (type.traits.splits && !method.traits.flexible && !method.traits.allowsIndefinite))
                continue;
            SolverSpec solver(method);
            solver.setChild(preconditionerSlot, SolverSpec(type));
            expectRightWhenCopied(type.traits.splits ? stokes : poisson, solver);
        }
    for (const char* nested :
         {"cg+amg(sweeps=1,smoother=ssor(omega=1.2),coarse=direct)", "gmres(restart=50)+ilu(fill=2)",
          "fgmres+inner(method=cg+jacobi,iterations=8)", "jacobi(omega=0.8)"})
        expectRightWhenCopied(poisson, nested);
}

TEST(CopiedOptions, HoldWherePetscsDefaultsGoWrong) {
    REQUIRE_PETSC();
    for (const char* method :
         {"cg+amg", "cg+jacobi", "gmres+ilu", "bicgstab+ilu", "qmrcgstab+ilu", "fgmres+amg", "auto"})
        expectRightWhenCopied(penaltySystem(24, 1e30), method);
    for (const char* method : {"direct", "sparse-lu", "gmres+direct"})
        expectRightWhenCopied(stokesSystem(8, 1, 1), method);
    expectRightWhenCopied(builtIn("convdiff2d:64:1"), "bicgstab+jacobi");
    for (const char* method : {"cg+ilu", "gmres+ilu(fill=1)", "direct", "cg+amg"})
        expectRightWhenCopied(builtIn("poisson2d:16"), method, 2);
}

TEST(PetscVerdicts, ASuccessIsARightAnswer) {
    REQUIRE_PETSC();
    std::vector<HardSystem> systems = hardSystems();
    std::ranges::move(hiddenErrorSystems(), std::back_inserter(systems));
    for (const HardSystem& system : systems) {
        const auto problem = system.problem();
        const auto check = [&](const residua::Run& run) {
            SCOPED_TRACE(system.name + ": " + run.method + ": " + run.outcome.reason);
            EXPECT_NE(run.outcome.verdict, Verdict::failed);
            if (isSuccess(run.outcome.verdict)) {
                EXPECT_LE(system.errorOf(resultOf(*problem, run)->solution), promised);
            }
            return isSuccess(run.outcome.verdict);
        };
        for (const char* options :
             {"hypre", "-ksp_type gmres -ksp_norm_type unpreconditioned -pc_type ilu", "-ksp_type cg -pc_type jacobi"})
            check(typedInPetsc(*problem, options));
        const residua::Run chosen = ranInPetsc(*problem, {.petsc = PetscRequest()});
        EXPECT_TRUE(check(chosen) || system.name.find("inclusion 1e+13") != std::string::npos)
            << system.name << ": " << chosen.choice << chosen.outcome.reason;
    }
}

TEST(PetscVerdicts, HeavyRowsDoNotEndARun) {
    REQUIRE_PETSC();
    const HardSystem system = penaltySystem(24, 1e30);
    const auto problem = system.problem();
    const std::string fooled = "-ksp_type cg -pc_type icc -ksp_norm_type unpreconditioned";
    const residua::Run trial = typedInPetsc(*problem, fooled, {.isTrial = true});
    EXPECT_THAT(trial.outcome.reason, HasSubstr("PETSc says CONVERGED_RTOL, but the answer is wrong"));
    EXPECT_GT(system.errorOf(trial.frames.back()->solution), 0.1);

    const residua::Run run = typedInPetsc(*problem, fooled);
    EXPECT_TRUE(isSuccess(run.outcome.verdict)) << run.outcome.reason;
    EXPECT_FALSE(run.heldBackBy.empty());
    EXPECT_LE(system.errorOf(run.frames.back()->solution), promised);
}

TEST(PetscVerdicts, ATrialIsNotRightWhileItsSmallValuesAreWrong) {
    REQUIRE_PETSC();
    const HardSystem system = trackSystem(300);
    const std::string options = "-ksp_type cg -pc_type jacobi -ksp_norm_type unpreconditioned -ksp_rtol ";
    const residua::Run early = typedInPetsc(*system.problem(), options + "1e-8", {.isTrial = true});
    ASSERT_GT(system.errorOf(early.frames.back()->solution), promised);
    EXPECT_THAT(early.outcome.reason, HasSubstr("the answer is wrong"));
}

TEST(OptionSearch, RanksRightAnswersByTheirTime) {
    REQUIRE_PETSC();
    for (const HardSystem& system : {penaltySystem(24, 1e30), stokesSystem(8, 1, 1), trackSystem(300)}) {
        const petsc::Ranking ranking =
            petsc::findOptions(*system.problem(), {{.petsc = PetscRequest()}, "flow_"}, TaskControl::none());
        ASSERT_GE(ranking.size(), 4U);
        ASSERT_TRUE(ranking.front().isRight());
        EXPECT_THAT(ranking.front().line, testing::StartsWith("-flow_ksp_type "));
        for (const petsc::Trial& trial : ranking) {
            if (!trial.isRight())
                continue;
            EXPECT_LE(ranking.front().seconds(), trial.seconds());
            EXPECT_LE(system.errorOf(trial.run->frames.back()->solution), promised) << trial.line;
        }
    }
}

TEST(DistributedSystem, IsTheBuiltInOneAndHasAPictureOfItsRanks) {
    REQUIRE_PETSC();
    for (const char* name : {"poisson2d:12", "poisson3d:6", "laplace2d:12", "convdiff2d:12:0.7", "dense:36"}) {
        Study study = *petsc::distributedStudy(name, {}, {}, petsc::Distribution::always);
        const residua::Run run = typedInPetsc(*study.problem, "-pc_type jacobi", {.ranks = 2});
        ASSERT_TRUE(isSuccess(run.outcome.verdict)) << name << ": " << run.outcome.reason;
        EXPECT_LE(builtIn(name).errorOf(run.frames.back()->solution), 1e-6) << name; // so small, nothing is thinned
        study.runs = {std::make_shared<const residua::Run>(run)};
        std::vector<double> halves(run.frames.back()->solution.size(), 1);
        std::fill_n(halves.begin(), halves.size() / 2, 0);
        EXPECT_EQ(fieldValues(study, 0, *run.frames.back(), Field::rank), halves);
    }
    EXPECT_FALSE(petsc::distributedStudy("poisson3d:100", {}, {}, petsc::Distribution::ifLarge));
    EXPECT_EQ(
        petsc::distributedStudy("poisson3d:2000", {}, {}, petsc::Distribution::ifLarge)->problem->system->rhs.size(),
        48U * 48 * 48);
}

TEST(PetscText, IsSplitAtBlanksAndNeverExpanded) {
    EXPECT_THAT(petsc::wordsOf(" -a 'b c'\t\"$(d)\" e;f '' "), testing::ElementsAre("-a", "b c", "$(d)", "e;f", ""));
    EXPECT_THROW(petsc::wordsOf("-a 'b"), InputError);
    EXPECT_EQ(withPetscPrefix("-pc_type lu -mat_mumps_icntl_1 -1 -mat_no_inode", "u_"),
              "-u_pc_type lu -u_mat_mumps_icntl_1 -1 -mat_no_inode");
    EXPECT_EQ(withPetscPrefix("-pc_type lu", "$(x)"), "'-$(x)pc_type' lu");
    EXPECT_EQ(recording::withoutFolders("/home/a/b.c: -x binary:/tmp/x, 1/2 https://petsc.org/a"),
              "b.c: -x binary:x, 1/2 https://petsc.org/a");
}

} // namespace
} // namespace residua::test
