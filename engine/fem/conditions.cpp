#include "engine/fem/conditions.hpp"

#include "engine/base/input_error.hpp"
#include "engine/fem/physics.hpp"
#include "engine/fem/setup_text.hpp"
#include "engine/mesh/geometry.hpp"
#include "engine/mesh/topology.hpp"

#include <algorithm>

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
    const Cells facets = places.facets(fix.place, label);
    for (const Index node : facets.nodes) {
        const Point value = formula(places.mesh().points[node]);
        for (int component = 0; component < map.components; ++component)
            if (fix.component == Assignment::all || fix.component == component) {
                map.unknownOf[node * map.components + component] = NodeMap::noUnknown;
                map.fixedValues[node * map.components + component] = value[isVector ? component : 0];
            }
    }
}

/// A set-up that fixes nothing holds all the outer facets that carry no flux.
Cells heldByDefault(const Places& places, const ProblemSetup& setup) {
    if (!setup.fixes.empty())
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
    return held;
}

} // namespace

NodeMap makeNodeMap(const Places& places, const ProblemSetup& setup, std::vector<double> weights) {
    NodeMap map;
    map.components = componentsOf(places.mesh(), setup.physics);
    map.weights = std::move(weights);
    map.unknownOf.resize(map.weights.size() * map.components);
    map.fixedValues.resize(map.unknownOf.size());

    const auto hold = [&](Index node) {
        std::fill_n(map.unknownOf.begin() + node * map.components, map.components, NodeMap::noUnknown);
    };
    std::ranges::for_each(heldByDefault(places, setup).nodes, hold);
    for (Index node = 0; node < places.mesh().nodes(); ++node)
        if (map.weights[node] == 0)
            hold(node);
    for (const bool everywhere : {true, false})
        for (const Assignment& fix : setup.fixes)
            if (fix.place.empty() == everywhere)
                applyFix(places, fix, map);

    Index unknowns = 0;
    for (Index& unknown : map.unknownOf)
        if (unknown != NodeMap::noUnknown)
            unknown = unknowns++;
    return map;
}

bool addFlux(const Places& places, const NodeMap& map, const Assignment& flux, std::span<double> rhs) {
    checkComponent("--flux", flux, map.components);
    const Formula formula = formulaOf("--flux", flux, flux.component == Assignment::all ? map.components : 1);
    const Cells facets = places.facets(flux.place, labelOf("--flux", flux));
    const auto normals =
        flux.component == Assignment::normal ? outwardNormals(places.mesh(), facets) : std::vector<Point>{};

    bool reached = false;
    for (Index facet = 0; facet < facets.size(); ++facet) {
        const Element element(places.mesh().points, facets, facet);
        for (const Sample& at : element.samples()) {
            Point value = formula(at.position);
            if (flux.component == Assignment::normal)
                value = std::copysign(1.0, dot(at.normal, normals[facet])) * value[0] * at.normal;
            else if (flux.component != Assignment::all)
                std::swap(value[0], value[flux.component]);
            for (int corner = 0; corner < element.corners(); ++corner)
                for (int component = 0; component < map.components; ++component) {
                    const Index row = map.unknownOf[facets[facet][corner] * map.components + component];
                    if (row == NodeMap::noUnknown)
                        continue;
                    rhs[row] += at.weight * at.value[corner] * value[component];
                    reached = true;
                }
        }
    }
    return reached;
}

} // namespace residua::fem
