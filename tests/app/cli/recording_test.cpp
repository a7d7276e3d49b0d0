// Recordings and `residua watch`, without PETSc. tests/python has the real programs.

#include "engine/recorder/residua.h"
#include "tests/app/cli/script.hpp"

#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <functional>

namespace residua::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Recordings : public Script {
protected:
    /// Solves of 2 x = 2 that halve the error at each iteration. One of under 20 iterations ends at its limit.
    void record(std::initializer_list<int> lengths, double diagonal = 2) const {
        const std::array<int, 4> indices{0, 1, 2, 3};
        const std::array<double, 3> values{2, diagonal, 2}, b{2, 2, 2};
        Residua* r = residuaOpen(scratch.path("a.recording").c_str());
        for (int step = 0; const int length : lengths) {
            residuaBegin(r, ++step, 0);
            residuaSolver(r, "Test", "halving", "", "", 1e-6, 0);
            residuaLoad(r, b.data(), 0, 3);
            residuaMatrix(r, 3, sizeof(int), indices.data(), indices.data(), values.data(), nullptr, 0);
            std::array<double, 3> x{}, product{};
            for (int k = 0; k <= length; ++k) {
                x.fill(1 - std::ldexp(1, -k));
                product.fill(2 * x[0]);
                residuaIteration(r, k, std::sqrt(12) * (1 - x[0]), x.data(), nullptr);
            }
            residuaEnd(r, length, length < 20 ? residuaAtLimit : residuaConverged, "why", x.data(), product.data());
        }
        residuaClose(r);
    }
    std::string fileEnding(const std::string& ending) const {
        for (const auto& entry : fs::directory_iterator(scratch.path("a.recording")))
            if (entry.path().string().ends_with(ending))
                return "a.recording/" + entry.path().filename().string();
        return {};
    }
};

TEST_F(Recordings, OpenAsStudiesAndAreSavedWhole) {
    record({20, 21, 30, 20, 5, 20, 20});
    const auto solves = jsonOf("residua info a.recording")["solves"];
    ASSERT_EQ(solves.size(), 7);
    for (std::size_t k = 0; k < solves.size(); ++k) {
        EXPECT_EQ(solves[k]["kept"], k % 2 == 0) << k;
        EXPECT_EQ(solves[k]["verdict"], k == 4 ? "limit" : "converged");
        EXPECT_EQ(solves[k]["reason"], "why");
        EXPECT_EQ(solves[k]["unknowns"], 3);
        EXPECT_DOUBLE_EQ(solves[k]["residual"], std::ldexp(1, -solves[k]["iterations"].get<int>()));
    }
    EXPECT_NEAR(solves[0]["error_estimate"], std::ldexp(1, -20), 1e-9);
    EXPECT_EQ(shell("residua export a.recording/ -o a.residua").code, 0);
    EXPECT_EQ(jsonOf("residua info a.residua")["solves"], solves);
}

TEST_F(Recordings, WrongSmallValuesAreNotPassedUnlessTheSolutionDiesAway) {
    const auto verdictOn = [&](const std::function<double(int)>& exact, int block = 1) {
        constexpr int n = 60;
        std::vector<int> starts{0}, columns;
        std::vector<double> values, x(n), b(n), product(n);
        for (int row = 0; row < n; ++row) {
            for (int column = std::max(row / block - 1, 0) * block; column < std::min((row / block + 2) * block, n);
                 ++column) {
                columns.push_back(column);
                values.push_back(column == row ? 6 : -1);
                x[column] = exact(column) + 1e-8;
                b[row] += values.back() * exact(column);
                product[row] += values.back() * x[column];
            }
            starts.push_back(static_cast<int>(columns.size()));
        }
        fs::remove_all(scratch.path("a.recording"));
        Residua* r = residuaOpen(scratch.path("a.recording").c_str());
        residuaBegin(r, 0, 0);
        residuaSolver(r, "Test", "guess", "", "", 1e-7, 0);
        residuaLoad(r, b.data(), 0, n);
        residuaMatrix(r, n, sizeof(int), starts.data(), columns.data(), values.data(), nullptr, 0);
        residuaEnd(r, 1, residuaConverged, "FINE", x.data(), product.data());
        residuaClose(r);
        return jsonOf("residua info a.recording")["solves"][0]["verdict"];
    };
    EXPECT_EQ(verdictOn([](int k) { return k % 2 == 0 ? 1 : 1e-6; }), "not-checked");
    EXPECT_EQ(verdictOn([](int k) { return k % 2 == 0 ? 1 : 1e-6; }, 2), "not-checked"); // two species at each node
    EXPECT_EQ(verdictOn([](int k) { return k % 2 == 0 ? 1 : 0; }), "converged");
    EXPECT_EQ(verdictOn([](int k) { return std::pow(0.6, k); }), "converged");
}

TEST_F(Recordings, OpenWhereverAKillHasCutThem) {
    record({2, 20});
    for (const char* ending : {".log", "-1.0.part"}) {
        const std::string name = fileEnding(ending), whole = file(name);
        for (std::size_t size = 140; size < whole.size(); size += 211) {
            scratch.write(name, whole.substr(0, size));
            const Result result = shell("residua info a.recording");
            EXPECT_EQ(result.code, 0) << name << " at " << size << ": " << result.errors;
        }
        scratch.write(name, whole);
    }
    const std::string log = fileEnding(".log"), whole = file(log);
    scratch.write(log, whole.substr(0, whole.size() - 1));
    EXPECT_EQ(jsonOf("residua info a.recording")["solves"][1]["verdict"], "cancelled");
}

TEST_F(Recordings, DamageIsNamed) {
    record({2});
    for (const char* ending : {".log", ".part"}) {
        const std::string name = fileEnding(ending), whole = file(name);
        for (std::size_t at = 0; at < whole.size(); at += 83) {
            std::string damaged = whole;
            damaged[at] ^= 0x10;
            scratch.write(name, damaged);
            expectRefusal("residua info a.recording", 2, name + ": the recording is damaged");
        }
        scratch.write(name, whole);
    }
}

TEST_F(Recordings, NameTheRowThatIsNotANumber) {
    record({2}, NAN);
    EXPECT_THAT(shell("residua info a.recording").out, HasSubstr("Row 2 of the matrix holds NaN"));
}

TEST_F(Recordings, WatchLeavesAProgramItsWordsItsOutputAndItsExitCode) {
    const Result result =
        shell(R"(echo in | residua watch -- sh -c 'cat; echo "$@"; exit 5' sh -o '$HOME' -- '[a,b]')");
    EXPECT_EQ(result.code, 5);
    EXPECT_EQ(result.out, "in\n-o $HOME -- [a,b]\n");
    EXPECT_THAT(result.errors, HasSubstr("ended with exit code 5"));
    EXPECT_THAT(shell("residua watch -- true").errors, HasSubstr("links PETSc statically"));
    EXPECT_EQ(shell("ls").out, "script\nstderr\nstdout\n");
    EXPECT_EQ(shell(R"(residua watch -- sh -c 'trap "exit 9" TERM; sleep 0.2; kill $PPID; sleep 1')").code, 9);
    expectRefusal("residua watch python a.py", 2, "after two dashes");
    expectRefusal("residua watch -- ./absent", 2, "cannot be started");
}

TEST_F(Recordings, TheHeaderIsPlainCAndAnUnknownPetscIsLeftAlone) {
    if (shell("command -v cc").code != 0)
        GTEST_SKIP() << "There is no C compiler";
    ASSERT_EQ(shell("cc -std=c99 -Wall -pedantic -Werror -I'" + sourcePath("engine/recorder") + "' '" +
                    sourcePath("tests/python/programs/jacobi.c") + "' -lm && ./a.out")
                  .code,
              0);
    EXPECT_EQ(jsonOf("residua info jacobi.recording")["solves"][0]["verdict"], "converged");

    scratch.write("petsc.c", "int PetscInitialize(void) { return 0; } int KSPSolve(void* k) { return 21; }");
    scratch.write("main.c", "int KSPSolve(void*); int main(int n, char** k) { return KSPSolve(k) + KSPSolve(k); }");
    const Result result =
        shell("cc -shared -fPIC petsc.c -o libp.so && cc main.c ./libp.so && residua watch -- ./a.out");
    EXPECT_EQ(result.code, 42);
    EXPECT_THAT(result.errors,
                testing::StartsWith("residua: Recording has stopped, and the program goes on: its PETSc"));
}

} // namespace
} // namespace residua::test
