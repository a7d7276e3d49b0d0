#pragma once

#include "engine/io/load.hpp"
#include "engine/problem/make_problem.hpp"

#include <cstdlib>
#include <string>

namespace residua::benchmark {

/// The grid's matrix with each unknown scaled by a seeded factor, so that no two entries are alike.
inline void varyEntries(LinearSystem& system) {
    Matrix a = *system.matrix;
    const auto factor = [](Index i) { return 1 + hashToUnit(i) / 4; };
    for (Index row = 0; row < a.rows; ++row)
        for (Index k = a.rowStart[row]; k < a.rowStart[row + 1]; ++k)
            a.values[k] *= factor(row) * factor(a.columns[k]);
    system.matrix = std::make_shared<const Matrix>(std::move(a));
    system.stencil.reset();
}

/// A file or a built-in problem, or one of these:
/// - tetrahedra:N and elasticity:N are the sample bracket refined N times. They need the checkout as the working
///   folder or in RESIDUA_SOURCE;
/// - varied3d:N has the pattern of poisson3d:N, and entries that all differ.
inline std::shared_ptr<const Problem> benchmarkProblem(const std::string& name) {
    const std::size_t colon = name.find(':');
    const std::string kind = name.substr(0, colon);
    if (kind == "varied3d") {
        Problem problem = *makeProblem(loadInput("poisson3d" + name.substr(colon)), {});
        varyEntries(*problem.system);
        return std::make_shared<const Problem>(std::move(problem));
    }
    if (kind != "tetrahedra" && kind != "elasticity")
        return makeProblem(loadInput(name), {});

    ProblemSetup setup;
    setup.refinements = std::stoi(name.substr(colon + 1));
    if (kind == "elasticity") {
        setup.physics = Physics::elasticity;
        setup.fixes = {{"bolts", Assignment::all, "0"}};
        setup.fluxes = {{"bore", Assignment::x, "1"}};
    }
    const char* checkout = std::getenv("RESIDUA_SOURCE");
    return makeProblem(loadInput(std::string(checkout != nullptr ? checkout : ".") + "/resources/samples/bracket.msh"),
                       setup);
}

} // namespace residua::benchmark
