#include "engine/io/scanner.hpp"
#include "tests/engine/io/loading.hpp"

#include <gtest/gtest.h>

namespace residua::test {
namespace {

std::int64_t firstInteger(const std::string& text) {
    const Source source{"text", text, TaskControl::none()};
    return Scanner(source).integer("a number");
}

TEST(Scanner, ReadsIntegersOfEveryLengthAtAnyDistanceFromTheEnd) {
    for (const std::string digits : {"123456789012345678", "999999999999999999", "000000000908070605"})
        for (std::size_t length = 1; length <= digits.size(); ++length)
            for (const std::string after : {"", "\n", " 7", "\t1234567890", "\r\n\xff\xff\xff\xff\xff\xff\xff"}) {
                const std::string number = digits.substr(0, length);
                EXPECT_EQ(firstInteger(number + after), std::stoll(number)) << number;
            }
}

TEST(Scanner, TakesNoOtherByteForADigit) {
    for (int byte = 0; byte < 256; ++byte) {
        const auto c = static_cast<char>(byte);
        if (isDigit(c) || isSpace(c) || c == '.')
            continue;
        for (std::size_t before = 1; before <= 9; ++before)
            EXPECT_THROW(firstInteger(std::string(before, '1') + c + "          "), InputError) << byte;
    }
}

/// Lines near the end of a file go through the Scanner, and the others through the loop for plain entries.
TEST(MatrixMarket, ALineMeansTheSameWhereverItStands) {
    const auto outcome = [](const std::string& field, const std::string& body) {
        const std::string text = "%%MatrixMarket matrix coordinate " + field + " general\n3 3 1\n" + body;
        const std::string refusal = refusalOf("a.mtx", text);
        return refusal.empty() ? contentOf(*loadText("a.mtx", text)) : refusal;
    };
    for (const std::string field : {"real", "pattern"})
        for (const std::string line : {"2 3 4.5",
                                       " 2\t3  +4.5e1 \r",
                                       "2 3",
                                       "2 3 \r",
                                       "00000002 000000003 1",
                                       "2.0 3 1",
                                       "+2 3 1d2",
                                       "0 3 1",
                                       "4 3 1",
                                       "2 4 1",
                                       "2 0",
                                       "2 3-4",
                                       "2 3.5",
                                       "2 3 4 5",
                                       "2 3 4x",
                                       "2 3 nan",
                                       "2 3 1e999",
                                       "2,3,4",
                                       "2 3 \n4",
                                       "2    \n3 4",
                                       "000000023 4"})
            EXPECT_EQ(outcome(field, line + "\n% padding\n"), outcome(field, line + "\n")) << line;
}

} // namespace
} // namespace residua::test
