// Forms that the documents of the matrix formats allow and that the usual writers seldom choose.

#include "tests/engine/io/loading.hpp"

#include <fmt/format.h>

namespace residua::test {
namespace {

using namespace std::string_literals;

std::shared_ptr<const Input> boeingColumns(const std::string& format, const std::string& values) {
    return loadText("a.rua", "title\n4 1 1 2\nRUA 2 2 4 0\n(3I2) (4I2) " + format + "\n 1 3 5\n 1 2 1 2\n" + values);
}

TEST(Specifications, FortranFormatsMayHaveGroupsAndPadding) {
    const Rows expected{{4, 1}, {-2, 5}};
    EXPECT_EQ(rowsOf(*boeingColumns("(2(1PE8.1))", " 4.0E+00-2.0E+00\n 1.0E+00 5.0E+00\n")->matrix), expected);
    const auto padded = boeingColumns("(1P,2(1X,E8.1))", "  4.0E+00 -2.0E+00\n  1.0E+00  5.0E+00\n");
    EXPECT_EQ(rowsOf(*padded->matrix), expected);
    EXPECT_FALSE(hasNote(*padded, "decimal point"));
    EXPECT_THROW(boeingColumns("(F4.1,F6.2)", " 4.0 -2.00\n 1.0  5.00\n"), InputError);
}

TEST(Specifications, ImpliedDecimalPointIsPointedOut) {
    const auto input = boeingColumns("(4F4.1)", "  40 -20  10  50\n");
    EXPECT_EQ(rowsOf(*input->matrix), (Rows{{40, 10}, {-20, 50}}));
    EXPECT_TRUE(hasNote(*input, "decimal point"));
}

TEST(Specifications, SciPyArraysMayHaveOneDimensionOrJointCoordinates) {
    const auto path = [](const std::string& name) { return sourcePath("tests/data/scipy/" + name); };
    EXPECT_EQ(loadVector(path("coo_vector.npz")), (std::vector<double>{1, 0, 2}));
    EXPECT_EQ(loadVector(path("csr_vector.npz")), (std::vector<double>{1, 0, 2}));
    EXPECT_EQ(rowsOf(*loadInput(path("coords.npz"))->matrix), (Rows{{4, 1}, {0, 5}}));
}

TEST(Specifications, MisspeltNegativesDoNotMakeAMatrixAGraph) {
    for (const std::string_view negative : {"\u22121", "(1)", "1-"}) {
        const std::string table = fmt::format("4,{0},0\n{0},4,{0}\n0,{0},4\n", negative);
        EXPECT_TRUE(refusalOf("a.csv", table).starts_with("a.csv:1: write")) << negative;
        EXPECT_EQ(refusalOf("a.csv", table, {.columns = {"1", "2"}}), "");
    }
}

TEST(Specifications, BlankFortranFieldsAreZero) {
    const auto input = boeingColumns("(2F4.1)", " 4.0\n     5.0\n");
    EXPECT_EQ(rowsOf(*input->matrix), (Rows{{4, 0}, {0, 5}}));
    EXPECT_TRUE(hasNote(*input, "2 blank fields"));
    EXPECT_THROW(boeingColumns("(2F4.1)", " 4.0-2.0\n 1.0"), InputError);
}

TEST(Specifications, NumPyFloatsMayHaveSixteenBits) {
    const auto npy = [](const std::string& values) {
        return "\x93NUMPY\1\0\x37\0{'descr': '>f2', 'fortran_order': False, 'shape': (4,)}"s + values;
    };
    // One, minus two, the largest number and the smallest.
    EXPECT_EQ(rowsOf(*loadText("a.npy", npy("\x3c\0\xc0\0\x7b\xff\0\1"s))->matrix),
              (Rows{{1}, {-2}, {65504}, {0x1p-24}}));
    EXPECT_NE(refusalOf("a.npy", npy("\x3c\0\xc0\0\x7c\0\0\1"s)).find("inf, which is not"), std::string::npos);
}

TEST(Specifications, OtherPetscObjectsMayFollow) {
    const std::string vector = "\0\x12\x7b\x4e\0\0\0\1\x40\x04\0\0\0\0\0\0"s,
                      indexSet = "\0\x12\x7b\x52\0\0\0\1\0\0\0\7"s;
    const auto input = loadText("a.petsc", vector + indexSet);
    EXPECT_EQ(rowsOf(*input->matrix), (Rows{{2.5}}));
    EXPECT_TRUE(hasNote(*input, "further objects"));
    EXPECT_EQ(refusalOf("a.bin", indexSet), "a.bin: this is not a PETSc matrix or vector");
}

} // namespace
} // namespace residua::test
