#include "engine/fem/conditions.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/fem/physics.hpp"
#include "engine/fem/setup_text.hpp"
#include "engine/mesh/geometry.hpp"
#include "engine/mesh/topology.hpp"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace residua::fem {
namespace {

void checkComponent(std::string_view flag, const Assignment& assignment, int components) {
    if (assignment.component == Assignment::all)
        return;
    const std::string label = labelOf(flag, assignment);
    if (components == 1)
        throw InputError(label, "only elasticity has components");
    if (assignment.component == Assignment::z && components == 2)
        throw InputError(label, "a flat mesh has only the components x and y");
}

void applyFix(const Places& places, const Assignment& fix, NodeMap& map) {
    const std::string label = labelOf("--fix", fix);
    checkComponent("--fix", fix, map.components);
    if (fix.component == Assignment::normal)
        throw InputError(label, "a fixed component is x, y or z");
    const bool isVector = fix.component == Assignment::all && Formula(fix.value, label).size() > 1;
    const Formula formula = formulaOf("--fix", fix, isVector ? map.components : 1);
    for (const Index node : places.heldNodes(fix.place, label)) {
        const Point value = formula(places.mesh().points[node]);
        for (int component = 0; component < map.components; ++component)
            if (fix.component == Assignment::all || fix.component == component) {
                map.unknownOf[node * map.components + component] = NodeMap::noUnknown;
                map.fixedValues[node * map.components + component] = value[isVector ? component : 0];
            }
    }
}

void applyBridge(const Bridge& bridge, NodeMap& map) {
    const auto valueOf = [&](std::int64_t node) { return node * map.components + bridge.component; };
    if (std::exchange(map.unknownOf[valueOf(bridge.node)], NodeMap::noUnknown) != NodeMap::noUnknown)
        for (const Index end : bridge.ends)
            map.fixedValues[valueOf(bridge.node)] += map.fixedValues[valueOf(end)] / 4;
}

/// The load of a condition with one component, or all, as a vector.
Point loadOf(const Assignment& load, const Formula& formula, const Point& position) {
    Point value = formula(position);
    if (load.component != Assignment::all && load.component != Assignment::normal)
        std::swap(value[0], value[load.component]);
    return value;
}

/// Calls addAt(sample, its weight, outward normal, system) over each facet of a condition, and visits the sums.
template <class AddAt>
void integrateFacets(const Places& places, const Coefficients& given, std::string_view flag,
                     const Assignment& condition, const TermVisitor& visit, const AddAt& addAt) {
    const std::string label = labelOf(flag, condition);
    const Sides sides = places.sides(places.facets(condition.place, label));
    std::vector<double> entries;
    for (Index facet = 0; facet < sides.facets.size(); ++facet) {
        const auto nodes = sides.facets.nodesOf(facet);
        if (sides.cells[facet] == noNode)
            throw InputError(
                label, fmt::format("its facet at node {} is no side of any cell", places.mesh().nodeIds[nodes[0]]));
        const Element element(places.mesh().points, sides.facets, facet);
        const Point outward = condition.component == Assignment::normal ? places.outwardNormal(sides, facet) : Point{};
        entries.assign(CellSystem::entriesFor(nodes.size() * given.components), 0);
        const CellSystem system{element.nodes() * given.components, entries.data()};
        for (const Sample& at : element.samples())
            addAt(at, at.weight * given.depthAt(sides.cells[facet], at.position),
                  std::copysign(1.0, dot(at.normal, outward)) * at.normal, system);
        visit(condition, nodes, system);
    }
}

void visitFlux(const Places& places, const Coefficients& given, const Assignment& flux, const TermVisitor& visit) {
    const int components = given.components;
    checkComponent("--flux", flux, components);
    const Formula formula = formulaOf("--flux", flux, flux.component == Assignment::all ? components : 1);
    integrateFacets(places, given, "--flux", flux, visit,
                    [&](const Sample& at, double weight, const Point& normal, const CellSystem& system) {
                        Point value = loadOf(flux, formula, at.position);
                        if (flux.component == Assignment::normal)
                            value = value[0] * normal;
                        for (int k = 0; k < system.size; ++k)
                            system.load(k) += weight * at.value[k / components] * value[k % components];
                    });
}

/// k du/dn = h (ambient - u)
void visitFilm(const Places& places, const Coefficients& given, const Assignment& film, const TermVisitor& visit) {
    checkComponent("--robin", film, 1);
    const Formula formula(film.value, labelOf("--robin", film));
    if (formula.size() != 2)
        formula.fail("write H,U: the coefficient of transfer, and the value outside");
    integrateFacets(places, given, "--robin", film, visit,
                    [&](const Sample& at, double weight, const Point& /*normal*/, const CellSystem& system) {
                        const auto [transfer, ambient, unused] = formula(at.position);
                        if (transfer < 0)
                            formula.failAt(at.position, "the coefficient of transfer must not be negative");
                        for (int i = 0; i < system.size; ++i) {
                            system.load(i) += weight * transfer * ambient * at.value[i];
                            for (int j = 0; j < system.size; ++j)
                                system.matrix(i, j) += weight * transfer * (at.value[i] * at.value[j]);
                        }
                    });
}

void visitLoad(const Places& places, int components, const Assignment& load, const TermVisitor& visit) {
    checkComponent("--load", load, components);
    const Formula formula = formulaOf("--load", load, load.component == Assignment::all ? components : 1);
    if (load.component == Assignment::normal)
        formula.fail("a node has no normal; its components are x, y and z");
    std::array<double, CellSystem::entriesFor(3)> entries{};
    const CellSystem system{components, entries.data()};
    for (const Index node : places.loadedNodes(load.place, labelOf("--load", load))) {
        const Point value = loadOf(load, formula, places.mesh().points[node]);
        for (int k = 0; k < components; ++k)
            system.load(k) = value[k];
        visit(load, {&node, 1}, system);
    }
}

} // namespace

std::vector<Index> heldByDefault(const Places& places, const ProblemSetup& setup) {
    if (!holdsBoundaryByDefault(setup))
        return {};
    std::vector<FacetKey> loaded;
    for (const Assignment& flux : setup.fluxes) {
        const Cells facets = places.facets(flux.place, labelOf("--flux", flux));
        for (Index facet = 0; facet < facets.size(); ++facet)
            loaded.push_back(keyOf(facets[facet]));
    }
    std::ranges::sort(loaded);
    const Cells& outer = places.outer();
    Cells held;
    for (Index facet = 0; facet < outer.size(); ++facet)
        if (!std::ranges::binary_search(loaded, keyOf(outer[facet])))
            held.add(outer.types[facet], outer[facet]);
    return places.sides(held).facets.nodes;
}

std::vector<const Assignment*> fixesInOrder(const ProblemSetup& setup) {
    std::vector<const Assignment*> fixes;
    for (const bool everywhere : {true, false})
        for (const Assignment& fix : setup.fixes)
            if (fix.place.empty() == everywhere)
                fixes.push_back(&fix);
    return fixes;
}

void markSupports(Mesh& mesh, const ProblemSetup& setup) {
    const Places places(mesh);
    std::map<std::string, int> values;
    const int components = componentsOf(mesh, setup.physics);
    for (const Assignment& fix : setup.fixes)
        if (const NodeSet* set = places.nodeSet(fix.place))
            for (int component = 0; component < components; ++component)
                if (fix.component == Assignment::all || fix.component == component)
                    mesh.nodeSets[set - mesh.nodeSets.data()].heldAt[component] =
                        values.try_emplace(fix.value, values.size()).first->second;
}

NodeMap makeNodeMap(const Places& places, const ProblemSetup& setup, const CellSurvey& survey) {
    NodeMap map;
    map.components = componentsOf(places.mesh(), setup.physics);
    map.weights = survey.weights;
    map.unknownOf.resize(map.weights.size() * map.components);
    map.fixedValues.resize(map.unknownOf.size());

    const auto hold = [&](Index node) {
        std::fill_n(map.unknownOf.begin() + node * map.components, map.components, NodeMap::noUnknown);
    };
    std::ranges::for_each(heldByDefault(places, setup), hold);
    for (Index node = 0; node < places.mesh().nodes(); ++node) {
        if (!survey.hasSupport[node])
            hold(node);
        if (setup.physics == Physics::elasticity && places.isOnAxis(node))
            map.unknownOf[std::int64_t{node} * map.components] = NodeMap::noUnknown;
    }
    for (const Assignment* fix : fixesInOrder(setup))
        applyFix(places, *fix, map);
    for (const Bridge& bridge : places.mesh().bridges)
        applyBridge(bridge, map);

    Index unknowns = 0;
    for (Index& unknown : map.unknownOf)
        if (unknown != NodeMap::noUnknown)
            unknown = unknowns++;
    return map;
}

void forEachBoundaryTerm(const Places& places, const ProblemSetup& setup, const Coefficients& given,
                         const TermVisitor& visit) {
    for (const Assignment& flux : setup.fluxes)
        visitFlux(places, given, flux, visit);
    for (const Assignment& film : setup.films)
        visitFilm(places, given, film, visit);
    for (const Assignment& load : setup.loads)
        visitLoad(places, given.components, load, visit);
}

} // namespace residua::fem
