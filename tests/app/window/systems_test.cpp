#include "engine/study/study_file.hpp"
#include "engine/study/systems.hpp"
#include "tests/app/window/driver.hpp"

#include <fstream>

namespace residua::test {
namespace {

using SeveralSystems = Window;

TEST_F(SeveralSystems, EachKeepsItsResults) {
    open("poisson2d:3");
    EXPECT_ANY_THROW(control("System"));

    Study study = withSetup(studyOf("poisson2d:4", {}), {});
    Problem problem = *study.problem;
    problem.furtherRhs = {std::vector<double>(16, 3.0)};
    setSystems(study, systemsFor(std::make_shared<const Problem>(problem), study.origin), 0);
    const std::string path = folder.path("two.residua");
    {
        std::ofstream file(path, std::ios::binary);
        writeStudy(study, file, path);
    }
    open(path);
    finishRace();
    const std::vector<double> first = runs().at(0)->history;
    const auto solved = runs().at(0)->frames.back();

    choose("System", "Right side 2");
    EXPECT_EQ(workspace().study().problem->system->rhs.at(0), 3);
    finishRace();
    choose("System", "Right side 1");
    EXPECT_EQ(runs().at(0)->history, first);
    EXPECT_EQ(runs().at(0)->frames.back(), solved) << "it was not solved again";
    EXPECT_FALSE(workspace().study().later.at(0).runs.empty());
}

} // namespace
} // namespace residua::test
