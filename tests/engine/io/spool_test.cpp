#include "engine/io/plain_text.hpp"
#include "tests/support/files.hpp"
#include "tests/support/own_process.hpp"

#include <sys/resource.h>

#include <csignal>
#include <filesystem>

namespace residua::test {
namespace {

/// Spools `blocks` blocks that all differ, and requires the same bytes back.
SharedBytes spooled(int blocks) {
    Spool spool;
    std::string expected;
    for (int k = 0; k < blocks; ++k) {
        const std::string block = std::to_string(k) + std::string(100'003, static_cast<char>(k));
        spool.append(block);
        expected += block;
    }
    SharedBytes bytes = std::move(spool).finish();
    EXPECT_TRUE(bytes->view() == expected);
    return bytes;
}

TEST(Spool, KeepsMuchOnDiskUnderNoNameAndLittleInMemory) {
    IN_OWN_PROCESS("");
    const ScratchFolder folder;
    setenv("TMPDIR", folder.path("").c_str(), 1);
    EXPECT_FALSE(spooled(0)->isMapped());
    EXPECT_FALSE(spooled(3)->isMapped());
    const SharedBytes much = spooled(100);
    EXPECT_TRUE(much->isMapped());
    EXPECT_TRUE(std::filesystem::is_empty(folder.path("")));

    const std::string before(much->view());
    std::string visited;
    much->forEachBlock(TaskControl::none(), [&](std::string_view block) { visited += block; });
    EXPECT_TRUE(visited == before);
    EXPECT_TRUE(much->view() == before);

    for (const char* useless : {"", "no-such-folder"}) {
        setenv("TMPDIR", useless, 1);
        EXPECT_TRUE(spooled(30)->isMapped()) << useless;
    }
}

TEST(Spool, LosesNothingIfTheDiskFills) {
    IN_OWN_PROCESS("");
    std::signal(SIGXFSZ, SIG_IGN);
    // The disk fills in the first write, in a later one, and in the last.
    for (const rlim_t room : {100'000, 5'000'000, 9'999'999}) {
        const rlimit limit{room, RLIM_INFINITY};
        ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &limit), 0);
        EXPECT_FALSE(spooled(100)->isMapped()) << room;
    }
}

TEST(PlainText, ConvertsLongUtf16WithReturnsWithoutSplittingACharacter) {
    using namespace std::string_view_literals;
    for (const int lead : {0, 1, 2}) {
        std::string wide = "\xff\xfe", expected(lead, 'a');
        for (int k = 0; k < lead; ++k)
            wide += "a\0"sv;
        for (int line = 0; line < 900'000; ++line) {
            wide += "\x3d\xd8\x00\xde\r\0"sv;
            expected += "\xf0\x9f\x98\x80\n";
        }
        SharedBytes storage;
        EXPECT_TRUE(plainText({"wide.txt", wide, TaskControl::none()}, storage).bytes == expected) << lead;
    }
}

} // namespace
} // namespace residua::test
