#include "engine/io/plain_text.hpp"
#include "tests/support/files.hpp"

namespace residua::test {
namespace {

TEST(Spool, GivesBackItsBlocksInOrder) {
    for (const int blocks : {0, 3, 100}) {
        Spool spool;
        std::string expected, visited;
        for (int k = 0; k < blocks; ++k) {
            const std::string block = std::to_string(k) + std::string(100'003, static_cast<char>(k));
            spool.append(block);
            expected += block;
        }
        const SharedBytes bytes = std::move(spool).finish();
        bytes->forEachBlock(TaskControl::none(), [&](std::string_view block) { visited += block; });
        EXPECT_TRUE(bytes->view() == expected && visited == expected) << blocks;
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
