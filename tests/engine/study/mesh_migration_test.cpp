// Studies that release 0.1.0 saved of meshes that are now read otherwise. They stay as they are. The expected numbers
// are what that release printed.

#include "engine/io/formats.hpp"
#include "engine/study/study_file.hpp"
#include "tests/support/files.hpp"

#include <algorithm>
#include <fstream>

namespace residua::test {
namespace {

class MeshMigration : public testing::Test {
protected:
    void SetUp() override {
        if (!hasVtkReaders())
            GTEST_SKIP() << "This build has no VTK.";
    }

    /// Opens it, saves it and opens that, each time whole.
    static Study open(const std::string& name) {
        const OpenedStudy first = readStudy(sourcePath("tests/data/studies/" + name + ".residua"));
        const ScratchFolder folder;
        const std::string path = folder.path("again.residua");
        {
            std::ofstream file(path, std::ios::binary);
            writeStudy(first.study, file, path);
        }
        const OpenedStudy again = readStudy(path);
        EXPECT_EQ(first.loss + again.loss, "") << name;
        return again.study;
    }
};

TEST_F(MeshMigration, ExodusCellsKeepTheNodesThatVtkTook) {
    const struct {
        std::string name;
        Index nodes, unknowns;
        double largest;
    } cases[] = {{"tri7", 16, 14, 1.33196},
                 {"shell9", 22, 8, 2.78821},
                 {"pyramid14", 97, 91, 1},
                 {"hex9_netcdf4", 30, 22, 1.62956}};
    for (const auto& [name, nodes, unknowns, largest] : cases) {
        SCOPED_TRACE(name);
        const Study study = open("v1-exodus/" + name);
        EXPECT_EQ(study.problem->mesh->nodes() + study.problem->mesh->higherOrderNodes, nodes);
        EXPECT_EQ(study.problem->system->matrix->rows, unknowns);
        const auto& run = *study.runs.at(0);
        EXPECT_EQ(run.outcome.verdict, Verdict::limit);
        ASSERT_FALSE(run.frames.empty());
        EXPECT_NEAR(std::ranges::max(study.problem->dofs.fields[0].nodes.solutionAtNodes(run.frames.back()->solution)),
                    largest, 1e-5);
    }
}

TEST_F(MeshMigration, AnExodusMeshThatFellApartKeepsItsVerdict) {
    const Study study = open("v1-exodus/tetra14");
    EXPECT_EQ(study.problem->mesh->nodes(), 91);
    EXPECT_EQ(study.problem->system->matrix->rows, 82);
    EXPECT_EQ(study.runs.at(0)->outcome.verdict, Verdict::unsuitable);
}

TEST_F(MeshMigration, CellsStayApartInAVtkFileFromMeshio) {
    EXPECT_EQ(open("v1-readings/cellwise_meshio").problem->input->mesh->nodes(), 16);
}

} // namespace
} // namespace residua::test
