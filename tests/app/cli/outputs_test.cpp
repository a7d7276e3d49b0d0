// Outputs that would lose one another, an interrupted series, and names that XML cannot hold.

#include "tests/app/cli/script.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <regex>

namespace residua::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

class OutputFiles : public Script {
protected:
    void run(const std::string& line) const {
        const Result result = shell(line);
        ASSERT_EQ(result.code, 0) << line << "\n" << result.errors;
    }
    /// The content of each file that a PVD file names.
    std::vector<std::string> stepsOf(const std::string& name) const {
        const std::string collection = file(name);
        const std::regex attribute("file=\"([^\"]*)\"");
        std::vector<std::string> steps;
        for (std::sregex_iterator match(collection.begin(), collection.end(), attribute), end; match != end; ++match)
            steps.push_back(file((*match)[1]));
        return steps;
    }
    std::ptrdiff_t filesIn(const std::string& folder) const {
        return std::distance(fs::directory_iterator(scratch.path(folder)), fs::directory_iterator());
    }
};

TEST_F(OutputFiles, TwoWithOneNameAreRefusedHoweverItIsSpelled) {
    run("mkdir d s_steps; ln -s . here; ln -s new.csv dangling.csv; echo kept >old.csv; ln -s old.csv soft.csv; "
        "ln old.csv hard.csv");
    for (const char* flags : {"-o a.csv -o a.csv", "-o a.csv -o ./a.csv", "-o d/../a.csv -o \"$PWD/a.csv\"",
                              "-o a.csv -o here/a.csv", "-o new.csv -o dangling.csv", "-o old.csv -o soft.csv",
                              "-o old.csv -o hard.csv", "-o r.html --report r.html", "--system a.mtx -o a.mtx",
                              "--system a.mtx -o a_b.mtx", "-o s.pvd -o s_steps/step_007.vtu", "-o t.pvd -o t.PVD"})
        expectRefusal(std::string("timeout 50 residua solve poisson2d:900 -m jacobi ") + flags, 2, "two outputs");
    expectRefusal("residua scc poisson2d:3 -o a.dot -o ./a.dot", 2, "two outputs");
    EXPECT_EQ(file("old.csv"), "kept\n");
    EXPECT_EQ(shell("find . -name '.residua*' -o -name 'a.*'").out, "");
    run("residua solve poisson2d:3 -o a.csv -o d/a.csv -o a.table.csv --system a.mtx -o x.mtx -o dangling.csv");
    EXPECT_EQ(file("new.csv"), file("a.csv"));
}

TEST_F(OutputFiles, ASeriesIsWholeWheneverItsExportIsStopped) {
    run("residua solve poisson2d:6 -m cg -o s.pvd && residua solve poisson2d:150 -m cg -o large.residua");
    const std::vector<std::string> old = stepsOf("s.pvd");
    const std::string collection = file("s.pvd");

    // The first step is all zeros, and packs small enough to pass.
    EXPECT_EQ(shell("ulimit -f 200; residua export large.residua -o s.pvd").code, 3);
    EXPECT_EQ(file("s.pvd"), collection);
    EXPECT_TRUE(stepsOf("s.pvd") == old);
    EXPECT_EQ(filesIn("s_steps"), std::ssize(old));

    run("mkdir old; cp -r s.pvd s_steps old; residua export large.residua -o s.pvd");
    const std::vector<std::string> fresh = stepsOf("s.pvd");
    const char* const whileWriting = "[ -s s_steps/.residua-$p-*/step_001.vtu ]";
    const char* const whileReplacing = "[ s_steps/step_001.vtu -nt stamp ]";
    for (const auto& [signal, moment] :
         {std::pair("INT", whileWriting), {"KILL", whileWriting}, {"KILL", whileReplacing}}) {
        run(fmt::format("rm -r s_steps; cp -r old/* .; touch stamp; set -m\n"
                        "residua export large.residua -o s.pvd & p=$!\n"
                        "until {} || ! kill -0 $p; do :; done; kill -{} $p; wait $p; true",
                        moment, signal));
        const std::vector<std::string> steps = stepsOf("s.pvd");
        EXPECT_TRUE(steps == old || steps == fresh) << signal << " at " << moment;
    }
}

TEST_F(OutputFiles, ASeriesReplacesAllOfTheOldOneAndNothingElse) {
    run("residua solve poisson2d:12 -m cg -o s.pvd; echo mine >s_steps/notes.txt");
    const std::int64_t iterations = jsonOf("residua solve poisson2d:4 -m cg -o s.pvd")["runs"][0]["iterations"];
    EXPECT_EQ(std::ssize(stepsOf("s.pvd")), iterations + 1);
    EXPECT_THAT(file("s.pvd"), HasSubstr("\"s_steps/step_000.vtu\""));
    EXPECT_EQ(filesIn("s_steps"), iterations + 2);
    EXPECT_EQ(file("s_steps/notes.txt"), "mine\n");
}

TEST_F(OutputFiles, XmlHoldsOnlyWhatXmlAllows) {
    const std::string name = "a\x01\uFFFE\uFFFF\xff";
    scratch.write(name + ".dot", "digraph { \"v\x01\" -> \"v\x02\" -> \"w\uFFFF<&]]>\" -> \"v\x01\" }");
    run("residua solve poisson2d:3 -m cg -o '" + name + ".pvd'");
    std::vector<std::string> written{name + ".pvd", "g.graphml", "g.condensation.graphml"};
    if (RESIDUA_GUI)
        written.emplace_back("g.svg");
    for (const std::string& output : std::span(written).subspan(1))
        run(fmt::format("residua scc '{}.dot' -o {}", name, output));
    for (const std::string& output : written)
        for (const char* forbidden : {"\x01", "\x02", "\uFFFE", "\uFFFF", "\xff", "<&", "]]>"})
            EXPECT_THAT(file(output), Not(HasSubstr(forbidden))) << output;

    EXPECT_THAT(stepsOf(name + ".pvd").at(0), HasSubstr("</VTKFile>"));
    EXPECT_EQ(jsonOf("residua scc g.graphml")["vertices"], 3);
}

} // namespace
} // namespace residua::test
