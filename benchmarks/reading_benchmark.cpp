// Reading a Matrix Market file beside SciPy and Eigen.
//   reading_benchmark [SIDE [SECONDS [LISTING]...]]
// The files hold a 7-point matrix on a cube of SIDE, 160 by default, which makes 1 GB. A time is the median of five
// runs after a warm-up, or of those that began within SECONDS (60). A listing is general, scattered or symmetric.
// SciPy comes from $RESIDUA_PYTHON, or from python3. Every result is checked.

#include "benchmarks/reading_files.hpp"
#include "engine/io/load.hpp"
#include "kernels/base/stopwatch.hpp"

#include <fmt/ranges.h>
#include <unsupported/Eigen/SparseExtra>

#include <sstream>

namespace residua::benchmark {
namespace {

constexpr std::size_t wantedRuns = 5;

struct Reading {
    double seconds;
    std::uint64_t checksum;
};

Reading readWithResidua(const std::string& path) {
    const Stopwatch watch;
    const auto matrix = loadInput(path)->matrix;
    const double seconds = watch.seconds();
    std::uint64_t checksum = 0;
#pragma omp parallel for reduction(+ : checksum)
    for (Index row = 0; row < matrix->rows; ++row)
        matrix->forEachInRow(row, [&](Index column, double value) { checksum += checksumOf(row, column, value); });
    return {seconds, checksum};
}

/// Eigen keeps only the triangle that a symmetric file lists.
Reading readWithEigen(const std::string& path, bool isSymmetric) {
    Eigen::SparseMatrix<double> matrix;
    const Stopwatch watch;
    Eigen::loadMarket(matrix, path);
    Reading reading{watch.seconds(), 0};
    for (Index column = 0; column < matrix.cols(); ++column)
        for (Eigen::SparseMatrix<double>::InnerIterator entry(matrix, column); entry; ++entry) {
            reading.checksum += checksumOf(entry.row(), column, entry.value());
            if (isSymmetric && entry.row() != column)
                reading.checksum += checksumOf(column, entry.row(), entry.value());
        }
    return reading;
}

/// SciPy in a process of its own, which stops at coordinates and does not compress the rows.
class SciPy {
public:
    SciPy(const std::string& path, double limit) {
        constexpr std::string_view script = R"(
import sys, time, numpy, scipy.io
scipy.io._fast_matrix_market.PARALLELISM = int(sys.argv[2])
times = []
while len(times) <= int(sys.argv[3]) and sum(times) < float(sys.argv[4]):
    a, start = None, time.perf_counter()
    a = scipy.io.mmread(sys.argv[1])
    times.append(time.perf_counter() - start)
u = numpy.uint64
print(scipy.__version__, ((a.row.astype(u) + 1) * (3 * a.col.astype(u) + 1) * a.data.view(u)).sum(), *times)
)";
        setenv("RESIDUA_MATRIX", path.c_str(), 1);
        const std::string command =
            fmt::format(R"("${{RESIDUA_PYTHON:-python3}}" -W ignore -c '{}' "$RESIDUA_MATRIX" {} {} {})", script,
                        hostThreads(), wantedRuns, limit);
        // NOLINTNEXTLINE(bugprone-command-processor): the command is fixed
        const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(command.c_str(), "r"), pclose);
        std::array<char, 1024> line{};
        if (!pipe || std::fgets(line.data(), line.size(), pipe.get()) == nullptr)
            throw std::runtime_error("SciPy did not run; set RESIDUA_PYTHON to a Python that has it");
        std::istringstream words(line.data());
        std::uint64_t checksum = 0;
        words >> version >> checksum;
        for (double seconds = 0; words >> seconds;)
            readings.push_back({seconds, checksum});
    }

    std::string version;
    std::vector<Reading> readings;
};

std::vector<Reading> repeat(double limit, const std::function<Reading()>& read) {
    std::vector<Reading> readings;
    double spent = 0;
    while (readings.size() <= wantedRuns && spent < limit)
        spent += readings.emplace_back(read()).seconds;
    return readings;
}

/// Prints the median and, given ours, the ratio.
double printMedian(std::string_view reader, std::vector<Reading> readings, const CubeFile& file, double ours = 0) {
    if (std::ranges::count(readings, file.checksum(), &Reading::checksum) != std::ssize(readings))
        throw std::runtime_error(fmt::format("{} has read another matrix than was written", reader));
    if (readings.size() > 1)
        readings.erase(readings.begin());
    std::ranges::sort(readings, {}, &Reading::seconds);
    const double seconds = readings[readings.size() / 2].seconds;
    fmt::print(" {:.3g}{}{} |", seconds, readings.size() < wantedRuns ? fmt::format(" [{}]", readings.size()) : "",
               ours > 0 ? fmt::format(" | {:.1f}×", seconds / ours) : "");
    std::fflush(stdout);
    return seconds;
}

void printTimes(Index side, double limit, const std::vector<std::string>& parts) {
    fmt::print("\nSeconds [runs, if fewer than five]\n\n| File | Residua | SciPy's mmread | | Eigen's loadMarket | |\n"
               "|---|--:|--:|--:|--:|--:|\n");
    std::string version;
    for (const std::string& part : parts) {
        const CubeFile file(side, listings.at(part));
        fmt::print("| {}, {:.2f} GB |", part, 1e-9 * static_cast<double>(std::filesystem::file_size(file.path())));
        const double ours = printMedian("Residua", repeat(limit, [&] { return readWithResidua(file.path()); }), file);
        const SciPy scipy(file.path(), limit);
        version = scipy.version;
        printMedian("SciPy", scipy.readings, file, ours);
        printMedian("Eigen", repeat(limit, [&] { return readWithEigen(file.path(), part == "symmetric"); }), file,
                    ours);
        fmt::print("\n");
    }
    fmt::print("\nSciPy {}, Eigen {}.{}\n", version, EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION);
}

} // namespace
} // namespace residua::benchmark

int main(int count, char** words) try {
    using namespace residua;
    const Index side = count > 1 ? std::stoi(words[1]) : 160;
    std::vector<std::string> parts(words + std::min(count, 3), words + count);
    if (parts.empty())
        parts = {"general", "scattered", "symmetric"};
    fmt::print("{}, {} threads\n", cpuName(), hostThreads());
    benchmark::printTimes(side, count > 2 ? std::stod(words[2]) : 60, parts);
} catch (const std::exception& error) {
    std::fprintf(stderr, "reading_benchmark: %s\n", error.what());
    return 1;
}
