// Studies of several systems, and runs that other programs made.

#include "engine/run/race.hpp"
#include "engine/study/study_file.hpp"
#include "engine/study/systems.hpp"
#include "tests/app/cli/script.hpp"

#include <gmock/gmock.h>

#include <fstream>

namespace residua::test {
namespace {

class Systems : public Script {
protected:
    Study diagonal() const { return withSetup(studyOf(scratch.write("a.txt", "2 0\n0 4\n"), {{.as = "dense"}}), {}); }
    void save(const Study& study) const {
        std::ofstream out(scratch.path("s.residua"), std::ios::binary);
        writeStudy(study, out, scratch.path("s.residua"));
    }
};

TEST_F(Systems, EachIsSolvedListedAndExported) {
    Study study = diagonal();
    Problem problem = *study.problem;
    problem.system->rhs = {2, 0};
    problem.furtherRhs = {{2, 8}, {0, 12}};
    setSystems(study, systemsFor(std::make_shared<const Problem>(problem), study.origin), 2);
    save(study);
    EXPECT_TRUE(jsonOf("residua info s.residua")["solves"][2]["verdict"].is_null());

    // CG takes as many steps as the right-hand side has eigenvectors.
    const auto limited = jsonOf("residua solve s.residua -m cg --max-iterations 1", 1);
    EXPECT_EQ(limited["runs"][0]["verdict"], "converged");
    EXPECT_EQ(limited["solves"][1]["verdict"], "limit");
    const Result table = shell("residua solve s.residua -m jacobi -o t.residua -o x.mtx -o t.table.csv --system A.mtx");
    EXPECT_EQ(table.code, 0);
    EXPECT_THAT(table.out, testing::ContainsRegex("Right side 3 +jacobi +converged"));
    EXPECT_THAT(file("x.mtx"), testing::EndsWith("\n2 3\n1\n0\n1\n2\n0\n3\n"));
    EXPECT_THAT(file("A_b.mtx"), testing::EndsWith("\n2 3\n2\n0\n2\n8\n0\n12\n"));
    EXPECT_THAT(file("t.table.csv"), testing::HasSubstr("\n\"a.txt: Right side 2\",jacobi,"));

    const auto solve = jsonOf("residua info t.residua")["solves"].at(1);
    EXPECT_EQ(solve["unknowns"], 2);
    EXPECT_EQ(solve["method"], "jacobi");
    EXPECT_EQ(solve["iterations"], 1);
    EXPECT_EQ(jsonOf("residua solve t.residua")["solves"].at(2)["method"], "jacobi");
    EXPECT_EQ(shell("residua export t.residua --solve 2 -o x.mtx -o u.residua").code, 0);
    EXPECT_THAT(file("x.mtx"), testing::EndsWith("\n2 1\n1\n2\n"));
    const Study chosen = readStudy(scratch.path("u.residua")).study;
    EXPECT_EQ(std::pair(systemCount(chosen), chosen.name), std::pair(std::size_t{3}, std::string("Right side 2")));
    expectRefusal("residua export t.residua --solve 4 -o x.mtx", 2, "no system 4, only 3");
}

TEST_F(Systems, AForeignRunIsShownAndNotRepeated) {
    Study study = diagonal();
    const RunRequest request{.solver = "jacobi"};
    const auto own = race(*study.problem, {&request, 1}).front();
    residua::Run recorded = *own, newer = *own;
    recorded.producer = {"petsc", "KSP <cg> + GAMG", "preconditioned", "CONVERGED_RTOL", 4};
    recorded.fields = {{"u", {{1, 0.5}}}};
    newer.method = "=idr,s";
    newer.frames.clear();
    study.runs = {std::make_shared<const residua::Run>(recorded), std::make_shared<const residua::Run>(newer), own};
    save(study);

    ASSERT_EQ(shell("residua export s.residua -o t.residua -o r.html -o h.csv -o h.tex -o r.md -o f.vtu").code, 0);
    const Runs runs = readStudy(scratch.path("t.residua")).study.runs;
    EXPECT_TRUE(runs.at(0)->solver.traits().foreign && runs.at(1)->solver.traits().foreign);
    EXPECT_EQ(runs.at(2)->solver, own->solver);
    EXPECT_EQ(runs[0]->fields.at(0).history, recorded.fields[0].history);
    for (const char* words : {"KSP &lt;cg&gt; + GAMG", "run by petsc on 4 ranks; preconditioned norm", "=idr,s",
                              "residua solve a.txt --as dense -m jacobi<"})
        EXPECT_THAT(file("r.html"), testing::HasSubstr(words));
    EXPECT_THAT(file("h.csv"), testing::HasSubstr("\n2,\"'=idr,s\",0,"));
    EXPECT_THAT(file("h.tex"), testing::HasSubstr("GAMG"));
    EXPECT_EQ(jsonOf("residua info t.residua")["solves"][0]["reason"], "CONVERGED_RTOL");

    const Result again = shell("residua solve t.residua --json");
    EXPECT_EQ(again.code, 0);
    EXPECT_EQ(nlohmann::json::parse(again.out)["runs"].size(), 1U);
    EXPECT_THAT(again.errors, testing::HasSubstr("=idr,s\" is skipped"));
}

} // namespace
} // namespace residua::test
