#include "engine/fem/mesh_problem.hpp"

#include "engine/fem/assembly.hpp"
#include "engine/fem/geometry.hpp"
#include "engine/fem/measure.hpp"
#include "engine/fem/topology.hpp"

namespace residua::fem {

void assembleProblem(Problem& problem, Monitor& monitor) {
    problem.mesh = problem.input->mesh;
    const Mesh& mesh = *problem.mesh;
    NodeMap& map = problem.nodeMap;
    map.weights = surveyCells(mesh, monitor).weights;
    map.unknownOf.resize(mesh.nodes());
    map.fixedValues.resize(mesh.nodes());
    const Cells outer = outerFacets(mesh, monitor);
    for (const Index node : outer.nodes)
        map.unknownOf[node] = NodeMap::noUnknown;
    Index unknowns = 0;
    for (Index& unknown : map.unknownOf)
        if (unknown != NodeMap::noUnknown)
            unknown = unknowns++;
    const double reaction = outer.size() == 0 ? std::pow(diameterOf(mesh), -2) : 0;
    const auto poisson = [reaction](Index, const Element& element, const CellSystem& system) {
        for (const Sample& at : element.samples())
            for (int i = 0; i < element.corners(); ++i) {
                system.load(i) += at.weight * at.value[i];
                for (int j = 0; j < element.corners(); ++j)
                    system.matrix(i, j) +=
                        at.weight * (dot(at.gradient[i], at.gradient[j]) + reaction * (at.value[i] * at.value[j]));
            }
    };
    problem.system = assemble(mesh, map, poisson, monitor);
}

} // namespace residua::fem
