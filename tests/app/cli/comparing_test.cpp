#include "engine/io/load.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/report/command_text.hpp"
#include "engine/run/race.hpp"
#include "tests/app/cli/script.hpp"

#include <numbers>
#include <numeric>

namespace residua::test {
namespace {

class Comparing : public Script {
protected:
    /// Solves here, and then by the copied commands.
    void expectTheSameRuns(const std::string& source, const ProblemSetup& setup,
                           const std::vector<RunRequest>& requests, const std::string& as = "") {
        const auto problem = makeProblem(loadInput(source, {InputKind::matrix, as}), setup);
        for (const auto& run : race(*problem, requests)) {
            const std::string line = residuaCommand(problemArguments(source, {{}, as}, setup), choiceOf(*run));
            const nlohmann::json again = jsonOf(line, isSuccess(run->outcome.verdict) ? 0 : 1)["runs"].at(0);
            const std::vector<double>& x = run->frames.at(run->frames.size() - 1)->solution;
            EXPECT_EQ(again["requested"], run->method) << line;
            EXPECT_EQ(again["iterations"], run->iterations) << line;
            EXPECT_EQ(again["residual"], run->residual) << line;
            if (!problem->mesh) {
                const double norm = std::sqrt(std::inner_product(x.begin(), x.end(), x.begin(), 0.0));
                EXPECT_NEAR(again["solution_norm"].get<double>(), norm, 1e-12 * norm) << line;
            }
        }
    }
};

TEST_F(Comparing, ACopiedCommandRepeatsEverySetting) {
    std::string vector;
    for (int row = 0; row < 144; ++row)
        vector += std::to_string(row % 7) + "\n";
    ProblemSetup setup{.rhs = scratch.write("it's $HOME; `b`.txt", vector), .start = scratch.write("x 0.txt", vector)};
    setup.fixedCells = {"2:3,2:3=-1"};
    expectTheSameRuns(
        "poisson2d:12", setup,
        {{"auto"},
         {SolverSpec("rb-sor(kernel=natural)").with("omega", 1 + 1.0 / 3), Device::cpu(), {.tolerance = 1.0 / 3e5}},
         {"gauss-seidel(order=natural)", {}, {.maxIterations = 17}},
         {"gabp(damping=0.25)", {}, {.force = true}},
         {"gmres(restart=3)+ilu", {}, {.precision = Precision::mixed, .traceTrueResidual = true}},
         {"qmrcgstab(kernel=no-merging)+jacobi", {}, {.tolerance = 1e-4, .precision = Precision::float32}},
         {"cg+ssor(omega=1.2)",
          Device::cpu(),
          {.gpuMemory = 1 << 30, .treatments = {.scale = true, .reorder = true}}}});
}

TEST_F(Comparing, ACopiedCommandRepeatsTheProblem) {
    const std::string mesh =
        scratch.write("a \"plate\" & (more)*", readFile(sourcePath("resources/samples/plate.msh")));
    const std::string side = loadInput(sourcePath("resources/samples/plate.msh"))->mesh->boundaries.at(0).name;
    const std::vector<RunRequest> few{{"gmres+jacobi", {}, {.maxIterations = 10}}};
    expectTheSameRuns(mesh,
                      {.physics = Physics::convectionDiffusion,
                       .sources = {{.value = "-x*y + (x > 0 ? 1 : 2)"}},
                       .coefficients = {{.value = "1 + x^2"}},
                       .velocities = {{.value = "-1, y"}},
                       .refinements = 1},
                      few, "gmsh");
    expectTheSameRuns(mesh,
                      {.physics = Physics::elasticity,
                       .materials = {{.value = "rubber"}},
                       .fixes = {{side, Assignment::all, "0"}, {side, Assignment::x, "-0.001"}},
                       .fluxes = {{"@0,0,0", Assignment::normal, "2"}},
                       .planeStress = true},
                      few, "gmsh");
}

TEST_F(Comparing, RunsThatShareTheirSettingsShareACommand) {
    const auto problem = makeProblem(loadInput("convdiff2d:8:1"), {});
    const Runs runs =
        race(*problem, std::vector<RunRequest>{
                           {"gmres(restart=50)+ilu"}, {"rb-sor(omega=1.25)", {}, {.tolerance = 1e-6}}, {"qmrcgstab"}});
    EXPECT_EQ(residuaCommands(problemArguments(problem->input->source, {}, {}), runs),
              (std::vector<std::string>{"residua solve convdiff2d:8:1 -m gmres+ilu -m qmrcgstab --restart 50",
                                        "residua solve convdiff2d:8:1 -m rb-sor --omega 1.25 --tol 1e-06"}));
    EXPECT_EQ(petscOptions(*problem, *runs[0]).options,
              "-ksp_type gmres -ksp_gmres_restart 50 -ksp_pc_side right -pc_type ilu -ksp_norm_type unpreconditioned "
              "-ksp_rtol 1e-08 -ksp_divtol 1e24 -ksp_max_it 100000");
    EXPECT_NE(petscOptions(*problem, *runs[1]).options.find("-pc_sor_omega 1.25"), std::string::npos);
}

TEST_F(Comparing, BracketsAndFlagsSetParametersAndAStudyKeepsThem) {
    const auto solversOf = [&](const std::string& line) {
        const nlohmann::json result = jsonOf(line);
        std::string solvers;
        for (const nlohmann::json& run : result["runs"])
            solvers += run["solver"].get<std::string>() + " ";
        return solvers;
    };
    EXPECT_EQ(solversOf("residua solve poisson2d:16 -m 'minres+amg(smoother=ssor)' -m 'rb-sor(omega=1.7)' --omega 1.2 "
                        "-o s.residua"),
              "minres+amg(smoother=ssor(omega=1.2)) rb-sor(omega=1.7) ");
    EXPECT_EQ(solversOf("residua solve s.residua"), "minres+amg(smoother=ssor(omega=1.2)) rb-sor(omega=1.7) ");
    EXPECT_EQ(solversOf("residua solve s.residua --omega 1.5"),
              "minres+amg(smoother=ssor(omega=1.5)) rb-sor(omega=1.5) ");
    EXPECT_EQ(jsonOf("residua solve poisson2d:4 -m pqmrcgstab")["runs"][0]["requested"], "pqmrcgstab");
    expectRefusal("residua solve poisson2d:4 -m 'gmres(restart=0)'", 2, "from 1 to 1000");
    expectRefusal("residua solve poisson2d:4 -m cg --omega 2", 2, "between 0 and 2");
    expectRefusal("residua solve poisson2d:4 --kernel natural", 2, "rb-sor");
    expectRefusal("residua solve poisson2d:4 -m rb-sor --kernel natural --kernel blocked", 2, "at a time");

    const auto problem = makeProblem(loadInput("poisson2d:16"), {});
    const Runs runs = race(*problem, std::vector<RunRequest>{{"cg+amg(smoother=ilu)"}, {"cg"}});
    const std::vector<std::string> lines = residuaCommands("poisson2d:16", runs);
    ASSERT_EQ(lines, std::vector<std::string>{"residua solve poisson2d:16 -m 'cg+amg(smoother=ilu)' -m cg"});
    EXPECT_EQ(jsonOf(lines.front())["runs"][0]["residual"], runs[0]->residual);
}

TEST_F(Comparing, TheConditionStandsBesideTheResidual) {
    const auto conditionOf = [](int side) { return std::pow(std::tan(std::numbers::pi / (2 * side + 2)), -2); };
    const nlohmann::json cheap = jsonOf("residua solve poisson2d:30 -m cg")["runs"][0];
    EXPECT_EQ(cheap["condition_settled"], true);
    EXPECT_NEAR(cheap["condition"].get<double>() / conditionOf(30), 1, 0.01);
    EXPECT_DOUBLE_EQ(cheap["error_bound"], cheap["condition"].get<double>() * cheap["residual"].get<double>());
    EXPECT_NE(shell("residua solve poisson2d:30").out.find("Condition 3.9e+02"), std::string::npos);

    EXPECT_TRUE(jsonOf("residua solve poisson2d:180 -m cg+amg")["runs"][0]["condition"].is_null());
    const nlohmann::json asked = jsonOf("residua solve poisson2d:180 -m cg+amg --spectrum");
    EXPECT_NEAR(asked["runs"][0]["condition"].get<double>() / conditionOf(180), 1, 0.01);
    EXPECT_EQ(asked["spectra"].at(1)["preconditioner"], "amg");
    EXPECT_GE(asked["runs"][0]["predicted_iterations"].get<double>(), asked["runs"][0]["iterations"].get<double>());
}

} // namespace
} // namespace residua::test
