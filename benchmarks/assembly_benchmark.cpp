// assembly_benchmark MESH poisson|elasticity: the seconds from a first-order mesh in memory to the system of
// second-order elements, with the whole boundary held. assembly_peer.py writes the meshes and sets scikit-fem beside
// it.

#include "engine/io/load.hpp"
#include "engine/problem/mesh_problem.hpp"
#include "kernels/base/stopwatch.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

int main(int argc, char** argv) try {
    using namespace residua;
    if (argc != 3)
        throw std::invalid_argument("usage: assembly_benchmark MESH poisson|elasticity");
    Problem problem{loadInput(argv[1], {InputKind::mesh, ""})};
    problem.setup.physics = std::string_view(argv[2]) == "elasticity" ? Physics::elasticity : Physics::poisson;
    problem.setup.degree = 2;
    const Stopwatch watch;
    fem::assembleProblem(problem, TaskControl::none());
    const double seconds = watch.seconds();
    const std::vector<double>& values = problem.system->matrix->values;
    fmt::print("{} {} {}\n", problem.system->matrix->rows,
               std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0)), seconds);
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
