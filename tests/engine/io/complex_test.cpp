// Complex systems, several right-hand sides, and compressed rows that are taken as they are.

#include "engine/io/matrices/entries.hpp"
#include "engine/problem/make_problem.hpp"
#include "tests/engine/io/loading.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <complex>

namespace residua::test {
namespace {

using namespace std::complex_literals;
using testing::HasSubstr;
using ComplexRows = std::vector<std::vector<std::complex<double>>>;
using Values = std::vector<double>;

void expectComplexMatrix(const Matrix& matrix, const ComplexRows& rows) {
    Rows blocks(2 * rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row)
        for (const std::complex<double> value : rows[row]) {
            blocks[2 * row].insert(blocks[2 * row].end(), {value.real(), -value.imag()});
            blocks[2 * row + 1].insert(blocks[2 * row + 1].end(), {value.imag(), value.real()});
        }
    EXPECT_TRUE(matrix.isComplex);
    EXPECT_EQ(rowsOf(matrix), blocks);
    EXPECT_EQ(std::ranges::count(matrix.values, 0.0), 0);
}

const std::string realDiagonal = "%%MatrixMarket matrix coordinate real general\n3 3 3\n1 1 2\n2 2 3\n3 3 4\n",
                  complexDiagonal =
                      "%%MatrixMarket matrix coordinate complex general\n3 3 3\n1 1 2 1\n2 2 0 3\n3 3 4 0\n";

std::shared_ptr<const Problem> withVectors(const std::string& matrix, const std::string& rhs,
                                           const std::string& start = {}) {
    const ScratchFolder folder;
    return makeProblem(loadText("a.txt", matrix, {InputKind::matrix, ""}),
                       {.rhs = rhs.empty() || rhs == "ones" ? rhs : folder.write("b.txt", rhs),
                        .start = start.empty() ? "" : folder.write("x.txt", start)});
}

std::string whyNoVectors(const std::string& matrix, const std::string& rhs, const std::string& start = {}) {
    try {
        withVectors(matrix, rhs, start);
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

TEST(ComplexFiles, EveryFormatGivesTheRealEquivalent) {
    const std::vector<std::string> paths = samplesIn("formats/complex");
    EXPECT_EQ(paths.size(), 18U);
    for (const std::string& path : paths) {
        SCOPED_TRACE(path);
        expectComplexMatrix(*loadInput(path, {InputKind::matrix, ""})->matrix,
                            {{4.0 + 1i, -1, 0}, {0.5 - 2i, 3i, 2.25}, {0, -1.5i, 5.0 - 0.75i}});
    }
}

TEST(ComplexFiles, ATriangleIsMirroredByItsSymmetry) {
    const auto read = [](const std::string& text) {
        return *loadText("a.mtx", "%%MatrixMarket matrix " + text)->matrix;
    };
    for (const auto& [symmetry, mirror] : {std::pair("symmetric", 1.0 + 2i), {"hermitian", 1.0 - 2i}}) {
        const ComplexRows rows{{3, mirror}, {1.0 + 2i, 0}};
        expectComplexMatrix(read(fmt::format("coordinate complex {}\n2 2 2\n1 1 3 0\n2 1 1 2\n", symmetry)), rows);
        expectComplexMatrix(read(fmt::format("array complex {}\n2 2\n3 0\n1 2\n0 0\n", symmetry)), rows);
        const auto input =
            loadText("a.hb", fmt::format("T\n5 1 1 1 1\nC{}A 2 2 2 0\n(3I2) (2I2) (4F4.1) (4F4.1)\nF 1 0\n"
                                         " 1 3 3\n 1 2\n 3.0 0.0 1.0 2.0\n 5.0 6.0 7.0 8.0\n",
                                         symmetry[0] == 's' ? 'S' : 'H'));
        expectComplexMatrix(*input->matrix, rows);
        EXPECT_EQ(input->rhs, (Values{5, 6, 7, 8}));
    }
    for (const char* text :
         {"coordinate complex skew-symmetric\n2 2 1\n2 1 1 2\n", "array complex skew-symmetric\n2 2\n1 2\n"})
        expectComplexMatrix(read(text), {{0, -1.0 - 2i}, {1.0 + 2i, 0}});

    const Matrix real = read("array complex general\n1 2\n3 0\n4 -0\n");
    EXPECT_FALSE(real.isComplex);
    EXPECT_EQ(rowsOf(real), (Rows{{3, 4}}));
}

TEST(ComplexFiles, EitherTheMatrixOrAVectorMakesTheSystemComplex) {
    for (const char* ones : {"", "ones", "1\n1\n1\n"})
        EXPECT_EQ(withVectors(complexDiagonal, ones)->system->rhs, (Values{1, 0, 1, 0, 1, 0}));
    for (const char* rhs : {"1+2i\n3+0i\n0-4i\n", "(1+2j),(3+0j),-4j\n", "row,value\n3,0-4i\n1,1+2i\n2,3\n"}) {
        const auto problem = withVectors(realDiagonal, rhs, "7\n8\n9\n");
        expectComplexMatrix(*problem->system->matrix, {{2, 0, 0}, {0, 3, 0}, {0, 0, 4}});
        EXPECT_EQ(problem->system->rhs, (Values{1, 2, 3, 0, 0, -4})) << rhs;
        EXPECT_EQ(problem->system->start, (Values{7, 0, 8, 0, 9, 0}));
        EXPECT_FALSE(problem->input->matrix->isComplex);
    }
    EXPECT_EQ(withVectors(realDiagonal, "", "1+1i\n2\n3\n")->system->rhs, (Values{1, 0, 1, 0, 1, 0}));
    EXPECT_THAT(whyNoVectors(complexDiagonal, "1\n2\n3\n4\n5\n6\n"), HasSubstr("6 values, but the matrix has 3 rows"));
    EXPECT_THAT(whyNoVectors(complexDiagonal, "0.5 1\n1.5 2\n2.5 3\n"), HasSubstr("parts of a complex one"));
}

TEST(RightHandSides, EachColumnIsOne) {
    for (const char* rhs : {"%%MatrixMarket matrix array real general\n3 2\n0.5\n0\n-1\n4\n5\n6\n",
                            "0.5 4\n0 5\n-1 6\n", "wind;snow\n0,5;4\n0;5\n-1;6\n", "2,0,5\n1,0.5,4\n3,-1,6\n",
                            ",0,1\n0,0.5,4\n1,0,5\n2,-1,6\n", "a,0.5,4\nb,0,5\nc,-1,6\n"}) {
        const auto problem = withVectors(realDiagonal, rhs);
        EXPECT_EQ(problem->system->rhs, (Values{0.5, 0, -1})) << rhs;
        EXPECT_EQ(problem->furtherRhs, (Rows{{4, 5, 6}})) << rhs;
    }
    const auto byName = withVectors(",a,b,c\na,2,0,0\nb,0,3,0\nc,0,0,4\n", "c,-1,6\na,0.5,4\nb,0,5\n");
    EXPECT_EQ(byName->system->rhs, (Values{0.5, 0, -1}));
    EXPECT_EQ(byName->furtherRhs, (Rows{{4, 5, 6}}));
    EXPECT_EQ(withVectors(realDiagonal, "1+1i,4\n2,5-1i\n3,6\n")->furtherRhs, (Rows{{4, 0, 5, -1, 6, 0}}));
    EXPECT_TRUE(withVectors(realDiagonal, "1 0.5\n2 0\n3 -1\n")->furtherRhs.empty());
}

TEST(RightHandSides, ColumnsThatMayBeSomethingElseAreRefused) {
    for (const auto& [rhs, cause] :
         {std::pair("10 0.5\n20 0\n30 -1\n", "each number from 1"),
          {"1 1 0.5\n2 1 0\n3 1 -1\n", "numbers of nodes, components or columns"},
          {"-1,5e-3\n2,5e-3\n2,0e-3\n", "a vector has one column"},
          {"x,load\n0.1,4\n0.2,5\n0.3,6\n", "coordinates"},
          {"re,im\n0.1,4\n0.2,5\n0.3,6\n", "imaginary parts"},
          {"0.1 4\n0.2 5\n", "2 columns of 2 values"},
          {"%%MatrixMarket matrix coordinate real general\n3 257 1\n1 1 1\n", "limit is 256"}})
        EXPECT_THAT(whyNoVectors(realDiagonal, rhs), HasSubstr(cause)) << rhs;
    EXPECT_THAT(whyNoVectors(realDiagonal, "ones", "0.5 4\n0 5\n-1 6\n"), HasSubstr("a start is one column"));
}

TEST(CompressedRows, AreSortedSummedAndRidOfZerosIfNeedBe) {
    const auto taken = [](std::vector<Index> columns, Values values) {
        return *compressedInput({"a", "", TaskControl::none()},
                                {3, 3, {0, 2, 2, 4}, std::move(columns), std::move(values)})
                    .matrix;
    };
    EXPECT_EQ(rowsOf(taken({1, 2, 0, 1}, {1, 2, 3, 4})), (Rows{{0, 1, 2}, {0, 0, 0}, {3, 4, 0}}));
    EXPECT_EQ(taken({2, 1, 0, 1}, {1, 2, 3, 4}).values, (Values{2, 1, 3, 4}));
    EXPECT_EQ(taken({1, 2, 1, 1}, {1, 2, 3, 4}).values, (Values{1, 2, 7}));
    const Matrix sparser = taken({1, 2, 0, 1}, {0, 2, 3, 0});
    EXPECT_EQ(sparser.rowStart, (std::vector<Index>{0, 1, 1, 2}));
    EXPECT_EQ(sparser.columns, (std::vector<Index>{2, 0}));
    EXPECT_EQ(sparser.values, (Values{2, 3}));
}

TEST(CompressedRows, AChangedByteFailsTheChecksum) {
    for (const char* name : {"csr.npz", "csc.npz"}) { // stored, and deflated
        std::string bytes = readFile(sourcePath("tests/data/formats/complex/") + name);
        bytes[bytes.find("PK\x01\x02") - 9] ^= 1; // near the end of the last member
        EXPECT_THAT(refusalOf("a.npz", bytes), HasSubstr("data.npy\" does not match its checksum")) << name;
    }
}

} // namespace
} // namespace residua::test
