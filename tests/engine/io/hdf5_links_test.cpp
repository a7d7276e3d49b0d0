// The meshes in tests/data/linked/job are a rectangle of height 1 whose x coordinates, 0 and 777, lie in ../private.

#include "engine/io/formats.hpp"
#include "engine/mesh/measure.hpp"
#include "engine/study/study_file.hpp"
#include "tests/support/files.hpp"

#include <gmock/gmock.h>

namespace residua::test {
namespace {

const LoadOptions allowed{.preferred = {}, .as = {}, .allowsOutsideFiles = true};

auto isRefused() {
    return testing::ThrowsMessage<InputError>(
        testing::AllOf(testing::HasSubstr("\"../private/x."), testing::HasSubstr("--allow-outside-files")));
}

class Hdf5Links : public testing::Test {
protected:
    void SetUp() override {
        if (!hasVtkReaders())
            GTEST_SKIP() << "This build has no VTK.";
    }

    const std::string job = sourcePath("tests/data/linked/job/");
    /// An external link, external storage and a virtual dataset.
    const std::vector<std::string> meshes{job + "link.e", job + "raw.e", job + "virtual.e"};
};

TEST_F(Hdf5Links, AnotherFileIsReadOnlyIfAllowed) {
    for (const std::string& mesh : meshes) {
        EXPECT_THAT([&] { loadInput(mesh); }, isRefused()) << mesh;
        EXPECT_DOUBLE_EQ(measureOf(*loadInput(mesh, allowed)->mesh), 777) << mesh;
    }
}

TEST_F(Hdf5Links, AStudyTakesTheOtherFilesDataOnlyIfAllowed) {
    for (const std::string& mesh : meshes) {
        EXPECT_THAT([&] { studyOf(mesh, {}); }, isRefused()) << mesh;
        EXPECT_DOUBLE_EQ(measureOf(*studyOf(mesh, {allowed}).problem->input->mesh), 777) << mesh;
    }
}

TEST_F(Hdf5Links, AStudyOfTheFirstReleaseDoesNotReachTheFilesOfWhoeverOpensIt) {
    EXPECT_THAT([&] { readStudy(job + "raw.residua"); }, isRefused());
}

} // namespace
} // namespace residua::test
