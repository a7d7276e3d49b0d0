// The host memory that loading and solving take, on the CPU and on a GPU if there is one.
//   memory_benchmark [INPUT]...
// An input is one of problems.hpp, or general:N, symmetric:N or scattered:N for a Matrix Market file of a 7-point
// matrix on a cube of side N, or packed:N for the first of those as a .tar.gz.

#include "benchmarks/host_peak.hpp"
#include "benchmarks/reading_files.hpp"
#include "benchmarks/timing.hpp"

#include <fmt/ranges.h>

namespace residua::benchmark {
namespace {

using Way = std::pair<std::string, CountedMethod>;
/// `auto` has the vectors of the method that it chooses, if that is listed.
const std::vector<Way> ways{
    {"auto", {"auto", 6}},
    {"jacobi", {"jacobi", 3}},
    {"rb-sor", {"rb-sor", 2}},
    {"gabp", {"gabp", 4, 3}},
    {"gabp-sync", {"gabp-sync", 4, 5}},
    {"cg", {"cg", 5}},
    {"qmrcgstab", {"qmrcgstab", 10}},
    {"gmres", {"gmres", 34}},
    {"cg+ssor", {"cg+ssor", 6}},
    {"cg+ilu", {"cg+ilu", 6}},
    {"cg+gabp", {"cg+gabp", 6, 3}},
    {"cg+amg", {"cg+amg", 6}},
    {"qmrcgstab+ilu", {"qmrcgstab+ilu", 12}},
    {"qmrcgstab+amg", {"qmrcgstab+amg", 12}},
    {"qmrcgstab --kernel no-packing", {"qmrcgstab", 10, 0, Precision::float64, {}, {"no-packing"}}},
    {"cg+amg --precision mixed", {"cg+amg", 6, 0, Precision::mixed}},
    {"cg --scale", {"cg", 5, 0, Precision::float64, {.scale = true}}},
    {"cg --reorder", {"cg", 5, 0, Precision::float64, {.reorder = true}}},
    {"cg+amg --scale", {"cg+amg", 6, 0, Precision::float64, {.scale = true}}},
};

/// For each device, a row of cells for loading and for each way to solve.
using Tables = std::vector<std::vector<std::vector<std::string>>>;

void measure(const std::string& source, const std::vector<Device>& devices, Tables& tables) {
    const double idle = resetPeak();
    const auto problem = benchmarkProblem(source);
    const double loading = peakBytes() - idle;
    const Matrix& matrix = *problem->system->matrix;
    const double ofMesh = resetPeak() - idle - csrBytes(matrix) - 8.0 * matrix.rows;
    for (std::size_t k = 0; k < devices.size(); ++k) {
        auto row = tables[k].begin();
        row++->push_back(fmt::format("{:.0f}", 1e-6 * csrBytes(matrix)));
        row++->push_back(problem->mesh ? fmt::format("{:.2f}", ofMesh / csrBytes(matrix)) : "");
        row++->push_back(fmt::format("{:.2f}", loading / csrBytes(matrix)));
        for (const auto& [title, way] : ways) {
            resetPeak();
            const std::string ran = way.solveBriefly(*problem, devices[k]);
            const auto chosen = std::ranges::find(ways, ran, &Way::first);
            const CountedMethod& counted = title == "auto" && chosen != ways.end() ? chosen->second : way;
            const double peak = peakBytes() - idle - (devices[k].isGpu() ? 0 : counted.vectorBytes(matrix));
            row++->push_back(ran.empty() ? "" : fmt::format("{:.2f}", peak / csrBytes(matrix)));
        }
    }
}

void measureInput(const std::string& input, const std::vector<Device>& devices, Tables& tables) {
    const std::size_t colon = input.find(':');
    const std::string kind = input.substr(0, colon);
    if (kind != "packed" && !listings.contains(kind)) {
        measure(input, devices, tables);
        return;
    }
    const CubeFile file(std::stoi(input.substr(colon + 1)), kind == "packed" ? Listing::general : listings.at(kind));
    if (kind == "packed")
        file.pack();
    measure(file.path(), devices, tables);
}

void run(const std::vector<std::string>& inputs) {
    std::vector devices{Device::cpu()};
    if (!gpus().empty())
        devices.push_back(Device::cuda());
    std::vector<std::vector<std::string>> rows{
        {"CSR, MB", ""}, {"The mesh, which all below include", ""}, {"Loading", ""}};
    // The driver, the kernels and the threads take the same whatever the problem.
    for (const auto small = benchmarkProblem("varied3d:32"); const auto& [title, way] : ways) {
        for (const Device device : devices)
            way.solveBriefly(*small, device);
        rows.push_back(
            {"`" + title + "`",
             fmt::format("{}{}", way.vectors, way.edgeVectors > 0 ? fmt::format(" + {}", way.edgeVectors) : "")});
    }
    fmt::print(
        "{}, {} threads\n\nPeak resident memory in CSR matrices, less the {:.0f} MB held before and, on the CPU, "
        "less the method's vectors (of unknowns + of edges)\n",
        cpuName(), hostThreads(), 1e-6 * resetPeak());
    Tables tables(devices.size(), rows);
    std::string rules = "|---|--:|";
    for (const std::string& input : inputs) {
        measureInput(input, devices, tables);
        rules += "--:|";
    }
    for (std::size_t k = 0; k < devices.size(); ++k) {
        fmt::print("\n| On {} | Vectors | `{}` |\n{}\n", devices[k].name(), fmt::join(inputs, "` | `"), rules);
        for (const auto& row : tables[k])
            fmt::print("| {} |\n", fmt::join(row, " | "));
    }
}

} // namespace
} // namespace residua::benchmark

int main(int argc, char** argv) {
    return residua::benchmark::runOn(
        argc, argv, {"general:100", "scattered:100", "packed:100", "poisson2d:1000", "tetrahedra:2", "elasticity:1"},
        residua::benchmark::run);
}
