// What a PETSc file leaves unsaid: the type of its values, and whether a triangle stands for a symmetric matrix.

#include "engine/io/ambiguous_input.hpp"
#include "engine/io/matrices/petsc.hpp"
#include "engine/io/readers.hpp"
#include "engine/study/origin.hpp"
#include "tests/engine/io/loading.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <fstream>
#include <numeric>

namespace residua::test {
namespace {

using testing::HasSubstr;

template <class Number>
std::string bigEndian(Number number) {
    auto bytes = std::bit_cast<std::array<char, sizeof number>>(number);
    return {bytes.rbegin(), bytes.rend()};
}

template <class Real>
std::string bigEndian(std::complex<Real> number) {
    return bigEndian(number.real()) + bigEndian(number.imag());
}

template <class Value>
std::string vectorOf(const std::vector<Value>& values) {
    std::string bytes = bigEndian(1211214) + bigEndian(static_cast<std::int32_t>(values.size()));
    for (const Value value : values)
        bytes += bigEndian(value);
    return bytes;
}

/// With each block of this size that has an entry.
template <class Value>
std::string matrixOf(const Rows& rows, int block = 1) {
    const auto size = static_cast<std::int32_t>(rows.size());
    const auto isStored = [&](int row, int column) {
        for (int k = 0; k < block * block; ++k)
            if (rows[row / block * block + k / block][column / block * block + k % block] != 0)
                return true;
        return false;
    };
    std::string lengths, columns, values;
    std::int32_t entries = 0;
    for (int row = 0; row < size; ++row) {
        const std::int32_t before = entries;
        for (int column = 0; column < size; ++column)
            if (isStored(row, column)) {
                ++entries;
                columns += bigEndian(column);
                values += bigEndian(static_cast<Value>(rows[row][column]));
            }
        lengths += bigEndian(entries - before);
    }
    return bigEndian(1211216) + bigEndian(size) + bigEndian(size) + bigEndian(entries) + lengths + columns + values;
}

Rows readWith(Input (*read)(const Source&), const std::string& bytes) {
    return rowsOf(*read({"a.petsc", bytes, TaskControl::none()}).matrix);
}

TEST(Petsc, SinglePrecisionIsReadWhateverFollows) {
    const Rows rows{{4, -1}, {-2, 3}};
    // The matrix's values and the vector take as much room as doubles would; with two more, as complex doubles would.
    const std::string rhs = vectorOf<float>({1, 2}), three = rhs + rhs + rhs;
    for (const std::string& rest : {std::string(), rhs, three}) {
        const auto input = loadText("a.petsc", matrixOf<float>(rows) + rest);
        EXPECT_EQ(rowsOf(*input->matrix), rows);
        EXPECT_EQ(input->rhs, (rest.empty() ? std::vector<double>() : std::vector<double>{1, 2}));
    }
}

/// The two parts of each value in turn.
template <class Real>
std::vector<double> partsIn(const std::vector<std::complex<Real>>& values) {
    std::vector<double> parts;
    for (const std::complex<Real> value : values)
        parts.insert(parts.end(), {value.real(), value.imag()});
    return parts;
}

template <class Real>
void expectComplex(const std::vector<std::complex<Real>>& values, const VectorUse& use = {}) {
    const Vectors read = loadVectors(ScratchFolder().write("b.petsc", vectorOf(values)), use, TaskControl::none());
    EXPECT_TRUE(read.isComplex);
    EXPECT_EQ(read.columns.at(0), partsIn(values));
}

TEST(Petsc, ComplexValuesAreReadInEitherPrecision) {
    using Single = std::complex<float>;
    std::vector<Single> waves(40), level(40);
    for (int k = 0; k < 40; ++k) {
        waves[k] = std::polar(3.7F + static_cast<float>(k), 0.9F * static_cast<float>(k));
        level[k] = {std::sin(static_cast<float>(k + 1)), std::sqrt(0.2F)};
    }
    for (const std::vector<Single>& values : {waves, level, {{4, 1}, {-1, 0}}, {{4, 0}, {0, 0.3F}}})
        expectComplex(values);
    expectComplex<double>({{4, 1}, {0, -2}});

    // Alone, 4 + 0i would pass for the double 512.
    const auto both = loadText("a.petsc", matrixOf<Single>({{4}}) + vectorOf<Single>({{1, 1}}));
    EXPECT_EQ(rowsOf(*both->matrix), (Rows{{4, 0}, {0, 4}}));
    EXPECT_EQ(both->rhs, (std::vector<double>{1, 1}));
    const ScratchFolder folder;
    for (const std::string& ones : {vectorOf<Single>({1, 1}), vectorOf<double>({1, 1})})
        EXPECT_EQ(loadVectors(folder.write("b", ones), {.isComplex = true}, TaskControl::none()).columns.at(0),
                  (std::vector<double>{1, 1}));
}

/// A tridiagonal matrix of five rows.
template <class Value>
std::string stencilOf(Value diagonal, Value beside) {
    const std::string real =
        matrixOf<Value>({{1, 1, 0, 0, 0}, {1, 1, 1, 0, 0}, {0, 1, 1, 1, 0}, {0, 0, 1, 1, 1}, {0, 0, 0, 1, 1}});
    std::string bytes = real.substr(0, real.size() - 13 * sizeof(Value));
    for (int entry = 0; entry < 13; ++entry)
        bytes += bigEndian(entry % 3 == 0 ? diagonal : beside);
    return bytes;
}

TEST(Petsc, ComplexSinglesWithOneImaginaryPartOrNoneAreNotReadAsDoubles) {
    using Single = std::complex<float>;
    for (const Single diagonal :
         {Single(4, 0.3F), Single(4, std::sqrt(0.2F)), Single(3.7563639F, -0.024363614F), Single(4, 0)}) {
        const std::string bytes = stencilOf<Single>(diagonal, -1), question = refusalOf("a.petsc", bytes);
        const auto input = loadText("a.petsc", bytes, {.as = question.empty() ? "" : "petsc-complex"});
        EXPECT_TRUE(question.empty() || question.find("--as petsc-complex") != std::string::npos) << question;
        EXPECT_EQ(input->matrix->isComplex, diagonal.imag() != 0);
        EXPECT_EQ(input->matrix->at(0, 0), diagonal.real());
        EXPECT_EQ(input->matrix->at(1, 0), diagonal.imag() != 0 ? diagonal.imag() : -1);
    }
    // These have the bits of 4 and -1 in single precision.
    const std::string twin = stencilOf(512.0, -0.0078125);
    EXPECT_THROW(loadText("a.petsc", twin), AmbiguousInput);
    EXPECT_EQ(readWith(readPetscGeneral, twin).front().front(), 512);
}

TEST(Petsc, RealStencilsAreSeldomAskedAbout) {
    int files = 0, asked = 0;
    for (int cells = 2; cells < 300; ++cells) {
        const double h = 1.0 / cells;
        for (const double scale : {1.0, 1 / h, 1 / (h * h), h, h * h, 2.1e11 * h, 1e-9 / h})
            for (const double diagonal : {2.0, 4.0, 4 - 9.7 * h * h}) {
                const std::string bytes = stencilOf(diagonal * scale, -scale);
                ASSERT_EQ(readWith(readPetscGeneral, bytes).front().front(), diagonal * scale);
                ++files;
                try {
                    readWith(readPetsc, bytes);
                } catch (const AmbiguousInput&) {
                    ++asked;
                }
            }
    }
    EXPECT_LE(asked, files / 500);
}

TEST(Petsc, DoublesAreNotTakenForComplexSingles) {
    const std::vector<double (*)(double)> kinds{[](double k) { return std::sin(k); },
                                                [](double k) { return k / 10; },
                                                [](double k) { return k / 3; },
                                                [](double k) { return 1000.3 + k; },
                                                [](double k) { return 0.01 * (1 + 1e-9 * std::sin(k)); },
                                                [](double k) { return 0.01 * std::exp2(std::fmod(k, 40)); },
                                                [](double k) { return double{static_cast<float>(std::sin(k))}; },
                                                [](double k) { return 1e9 + k; },
                                                [](double k) { return 1 + k * 1e-8; }};
    for (const auto kind : kinds)
        for (int first = 0; first < 20000; first += 100) {
            std::vector<double> values(100);
            std::iota(values.begin(), values.end(), first);
            std::ranges::transform(values, values.begin(), kind);
            ASSERT_EQ(readWith(readPetscGeneral, vectorOf(values)).back().front(), values.back());
        }
}

TEST(Petsc, AnUpperTriangleIsSymmetricOrTriangularAsTheUserSays) {
    const Rows whole{{4, 1, 0, 2}, {1, 5, 3, 0}, {0, 3, 6, 1}, {2, 0, 1, 7}};
    const Rows upper{{4, 1, 0, 2}, {0, 5, 3, 0}, {0, 0, 6, 1}, {0, 0, 0, 7}};
    const Rows upperBlocks{{4, 1, 0, 2}, {1, 5, 3, 0}, {0, 0, 6, 1}, {0, 0, 1, 7}};
    for (const auto& [stored, block] : {std::pair(upper, 1), std::pair(upperBlocks, 2)}) {
        const std::string bytes = matrixOf<double>(stored, block);
        EXPECT_THROW(loadText("a.petsc", bytes), AmbiguousInput);
        EXPECT_THAT(refusalOf("a.petsc", bytes), HasSubstr("upper triangle"));
        EXPECT_EQ(readWith(readPetscSymmetric, bytes), whole);
        EXPECT_EQ(readWith(readPetscGeneral, bytes), stored);
    }
    for (const Rows& plain : {whole, Rows{{1, 0}, {0, 2}}, Rows{{1, 0}, {3, 2}}}) {
        EXPECT_EQ(rowsOf(*loadText("a.petsc", matrixOf<double>(plain))->matrix), plain);
        EXPECT_EQ(readWith(readPetscSymmetric, matrixOf<double>(plain)), plain);
    }
}

TEST(Petsc, AComplexUpperTriangleHasThreeReadings) {
    using Complex = std::complex<double>;
    std::string bytes = matrixOf<Complex>({{4, 1}, {0, 5}});
    bytes.replace(bytes.size() - 2 * sizeof(Complex), sizeof(Complex), bigEndian(Complex(1, 2)));
    EXPECT_THAT(refusalOf("a.petsc", bytes), HasSubstr("--as petsc-hermitian"));
    EXPECT_EQ(readWith(readPetscComplex, bytes).at(2), (std::vector<double>{0, 0, 5, 0}));
    EXPECT_EQ(readWith(readPetscComplexSymmetric, bytes).at(2), (std::vector<double>{1, -2, 5, 0}));
    EXPECT_EQ(readWith(readPetscHermitian, bytes).at(2), (std::vector<double>{1, 2, 5, 0}));
}

TEST(Petsc, ItsOwnSamplesAreToldApart) {
    REQUIRE_CORPUS();
    const auto single = loadInput(corpusPath("../cases/public/ns-real-int32-float32"));
    const auto& values = single->matrix->values;
    EXPECT_EQ(values.size(), 46U);
    EXPECT_NEAR(std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0)), 15.033296, 1e-6);
    const auto complex = loadInput(corpusPath("../cases/public/hpd-complex-int32-float32"));
    const auto& parts = complex->matrix->values;
    EXPECT_EQ(complex->matrix->rows, 24);
    EXPECT_NEAR(std::sqrt(std::inner_product(parts.begin(), parts.end(), parts.begin(), 0.0) / 2), 15.099669, 1e-6);
}

TEST(PetscSequence, EachMatrixStartsASystem) {
    const Rows first{{2, 1}, {1, 2}}, second{{5, 1, 0}, {1, 5, 0}, {0, 1, 5}};
    const ScratchFolder folder;
    std::ofstream(folder.path("steps.petsc"), std::ios::binary)
        << matrixOf<double>(first) + vectorOf<double>({3, 4}) + vectorOf<double>({9, 9}) + matrixOf<double>(second) +
               vectorOf<double>({5, 6, 7});
    const Study study = withSetup(studyOf(folder.path("steps.petsc"), {}), {});
    ASSERT_EQ(study.later.size(), 1U);
    EXPECT_EQ(study.problem->system->rhs, (std::vector<double>{3, 4}));
    EXPECT_EQ(rowsOf(*study.later[0].problem->system->matrix), second);
    EXPECT_EQ(study.later[0].problem->system->rhs, (std::vector<double>{5, 6, 7}));
    EXPECT_EQ(withSetup(study, {.rhs = "ones"}).later.at(0).problem->system->rhs, (std::vector<double>{1, 1, 1}));
}

} // namespace
} // namespace residua::test
