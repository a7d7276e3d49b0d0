// The studies in tests/data/studies/v1-readings were saved by release 0.1.0, of inputs that it misread or that are now
// refused. They stay as they are. The expected contents are what that release printed and exported.

#include "engine/io/formats.hpp"
#include "engine/report/command_text.hpp"
#include "engine/study/study_file.hpp"
#include "tests/engine/io/loading.hpp"

#include <cmath>
#include <fstream>

namespace residua::test {
namespace {

class Migration : public testing::Test {
protected:
    /// Opens it, saves it and opens that, each time whole.
    Study open(const std::string& name) const {
        const OpenedStudy first = readStudy(sourcePath("tests/data/studies/v1-readings/" + name + ".residua"));
        const std::string path = folder.path("again.residua");
        {
            std::ofstream file(path, std::ios::binary);
            writeStudy(first.study, file, path);
        }
        const OpenedStudy again = readStudy(path);
        EXPECT_EQ(first.loss + again.loss, "") << name;
        EXPECT_EQ(contentOf(*again.study.problem->input), contentOf(*first.study.problem->input)) << name;
        EXPECT_TRUE(again.study.decomposition ? again.study.decomposition->components != nullptr
                                              : !again.study.runs.at(0)->frames.empty())
            << name;
        return again.study;
    }

    ScratchFolder folder;
};

TEST_F(Migration, GuessesBecomeOptionsWhereTheyCan) {
    using Columns = std::vector<std::string>;
    const struct {
        const char *name, *content;
        LoadOptions options;
    } cases[] = {
        {"first-two-columns", "1>A 2>B 3>C 4>C", {InputKind::graph, "", "", Columns{"1", "2"}}},
        {"adj_named4", "A>0 B>0 C>1 D>0", {InputKind::graph, "", "", Columns{"1", "2"}, true}},
        {"adjacency_list",
         "ash>birch birch>fir cedar>ash elm>fir fir>oak",
         {InputKind::graph, "", "", Columns{"1", "2"}}},
        {"sink_first", "a>source sink>a", {InputKind::graph, "", "", Columns{"1", "2"}, true}},
        {"unknown_header", "a>b b>a module>depends_on", {InputKind::graph, "", "", Columns{"1", "2"}, false}},
        {"hash_names", "c>#a", {InputKind::graph, "", "", Columns{"1", "2"}, true, true}},
        {"trip_sizewrong",
         "[[4, -1, 0], [-1, 4, 0], [0, 0, 11]]",
         {InputKind::matrix, "", "", Columns{"1", "2", "3"}, false}},
        {"unnamed_member", "a>b b>c", {InputKind::graph, "Stütze.csv"}},
    };
    for (const auto& [name, content, options] : cases) {
        const Study study = open(name);
        EXPECT_EQ(contentOf(*study.problem->input), content) << name;
        EXPECT_EQ(study.origin->load, options) << name;
        EXPECT_FALSE(hasNote(*study.problem->input, "0.1.0")) << name;
    }
    EXPECT_FALSE(open("first-two-columns").origin->inputFiles.at(0).isReadByEarlierRules);
    EXPECT_EQ(open("accented_folder").problem->setup.rhs, "ones");
}

TEST_F(Migration, OtherTablesKeepTheirFirstReadingAndSaySo) {
    const std::pair<const char*, const char*> cases[] = {
        {"versions", "1>2 2>2 2>3"},
        {"nfd", "Bob>Jose\u0301 José>Bob"},
        {"cp1252", "Bob>M\ufffdller M\ufffdller>Bob M\ufffdller>Zo\ufffd Zo\ufffd>M\ufffdller"},
        {"trip_sizeline", "[[6, -1, 0], [-1, 6, -1], [0, -1, 0]]"},
    };
    for (const auto& [name, content] : cases) {
        const Study study = open(name);
        EXPECT_EQ(contentOf(*study.problem->input), content) << name;
        EXPECT_TRUE(hasNote(*study.problem->input, "as Residua 0.1.0 did")) << name;
    }
    EXPECT_EQ(open("rhs_matlab").problem->system->rhs, (std::vector{1.2005, -0.0022, 0.0035, 0.0008}));
}

TEST_F(Migration, OtherFormatsKeepTheirSpellingsAndIncludes) {
    EXPECT_EQ(contentOf(*open("spellings").problem->input), "José>M\ufffdller M\ufffdller>Jose\u0301");
    // It includes a file from outside its folder, and two that are called nodes.inp.
    const Study deck = open("includes");
    EXPECT_EQ(deck.problem->mesh->nodes(), 9);
    EXPECT_EQ(deck.origin->inputFiles.size(), 5U);
    EXPECT_EQ(problemArguments("a.inp", {}, deck.problem->setup), "a.inp --physics poisson")
        << "or its step would be solved";
}

TEST_F(Migration, MeshesMatricesAndGraphsStayAsTheyWereRead) {
    EXPECT_EQ(open("scope").problem->input->graph->adjacency.targets.size(), 3U);
    EXPECT_FALSE(open("sbaij").problem->facts.symmetric);
    EXPECT_EQ(open("unknown_element").problem->mesh->cells.size(), 4);
    EXPECT_EQ(open("shuffled_mesh").problem->findings.at(0).code, "mesh-mismatch");
    if (hasVtkReaders()) {
        EXPECT_TRUE(open("cellwise_points").problem->system->rhs.empty());
    }
}

TEST_F(Migration, AVerdictStaysAsItWasSaved) {
    const Study study = open("penalty");
    EXPECT_EQ(study.runs.at(0)->outcome.verdict, Verdict::converged);
    EXPECT_EQ(study.runs.at(0)->iterations, 1);
    EXPECT_TRUE(std::isnan(study.runs.at(0)->errorEstimate));
}

TEST_F(Migration, NewStudiesAreReadByTodaysRules) {
    const std::string path = folder.path("new.residua");
    {
        std::ofstream file(path, std::ios::binary);
        writeStudy(studyOf(folder.write("a.csv", "source,target\n1.0,2.0\n2.0,2.00\n"), {}), file, path);
    }
    EXPECT_EQ(contentOf(*readStudy(path).study.problem->input), "1.0>2.0 2.0>2.00");
}

} // namespace
} // namespace residua::test
