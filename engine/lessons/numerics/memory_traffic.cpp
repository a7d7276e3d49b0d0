#include "engine/lessons/numerics/memory_traffic.hpp"

#include "engine/lessons/numerics/model_problem.hpp"
#include "kernels/solvers/device_matrix.hpp"
#include "kernels/solvers/solver.hpp"
#include "kernels/solvers/sor/addresses.hpp"

#include <algorithm>

namespace residua {
namespace {

void addNew(std::string& letters, std::string_view more, std::string_view except = {}) {
    for (const char letter : more)
        if (letters.find(letter) == std::string::npos && except.find(letter) == std::string_view::npos)
            letters += letter;
}

} // namespace

double countedBytesPerCell(bool interleaved) {
    constexpr GridShape shape{1023, 512, 1};
    const std::vector<sor::CellAddress> addresses = sor::addressesOf(shape, interleaved);
    const auto linesIn = [](const std::vector<bool>& touched) {
        return std::count(touched.begin(), touched.end(), true);
    };
    std::int64_t lines = 0;
    for (const Index colour : {0, 1}) {
        std::vector<bool> own(shape.cells()), apart(shape.cells());
        for (const sor::CellAddress& cell : addresses)
            if (cell.colour == colour) {
                own[cell.own / lineDoubles] = true;
                for (const Index neighbour : cell.neighbours)
                    (interleaved ? own : apart)[neighbour / lineDoubles] = true;
            }
        // A cell's own place is read in u and in b, and written in u.
        lines += 3 * linesIn(own) + linesIn(apart);
    }
    return static_cast<double>(lines * lineDoubles * sizeof(double)) / shape.cells();
}

std::vector<VectorPass> qmrPasses(int merges) {
    // As qmrcgstab.cu queues them, in the groups that it merges.
    const std::vector<std::pair<std::string, std::vector<VectorPass>>> groups{
        {"v = Ap, and its dot product", {{"v = Ap", "p", "v"}, {"q · v", "qv", ""}}},
        {"r = r − αv", {{"r = r − αv", "rv", "r"}}},
        {"t = Ar, and 5 dot products",
         {{"t = Ar", "r", "t"},
          {"t · r", "tr", ""},
          {"t · t", "t", ""},
          {"r · r", "r", ""},
          {"q · r", "qr", ""},
          {"q · t", "qt", ""}}},
        {"new x, g, p, r, and the norm",
         {{"new x", "prxg", "x"},
          {"new g", "prg", "g"},
          {"new p", "pvrt", "p"},
          {"r = r − ωt", "rt", "r"},
          {"r · r", "r", ""}}}};
    std::vector<VectorPass> passes;
    for (const auto& [formula, parts] : groups) {
        VectorPass whole{formula, "", "", static_cast<int>(parts.size())};
        for (const VectorPass& part : parts) {
            addNew(whole.reads, part.reads, whole.writes);
            addNew(whole.writes, part.writes);
        }
        const bool merged = parts.size() > 1 && merges-- > 0;
        std::ranges::copy(merged ? std::vector{whole} : parts, std::back_inserter(passes));
    }
    return passes;
}

double qmrVectorsByCost() {
    const LinearSystem system = *poissonProblem(32, TaskControl::none())->system;
    const Solver solver(system, true, Method::parse("qmrcgstab"), {}, Device::cpu());
    Executor exec(Device::cpu());
    const double ofMatrix = DeviceMatrix(exec, *system.matrix, Packing::best).product<double>()->bytes();
    const IterationCost cost = solver.record().cost;
    return (cost.bytes - cost.products * ofMatrix) / static_cast<double>(system.rhs.size() * sizeof(double));
}

} // namespace residua
