#include "engine/study/contents/contents.hpp"

namespace residua::saved {

static void transferModes(const Node& node, NearNullSpace& space, Index unknowns) {
    field(node, "modes", space.modes);
    numbers(node, "values", space.values);
    numbers(node, "node_start", space.nodeStart);
    node.require(space.modes >= 0 && std::ssize(space.values) == std::int64_t{space.modes} * unknowns,
                 "does not hold each mode's value for each unknown");
    node.require(space.nodeStart.empty() || (areStarts(space.nodeStart, unknowns) &&
                                             std::ranges::adjacent_find(space.nodeStart) == space.nodeStart.end()),
                 "has nodes that do not start in order");
}

void transferVectors(const Node& node, LinearSystem& system) {
    const Matrix& matrix = *system.matrix;
    numbers(node, "rhs", system.rhs);
    numbers(node, "x0", system.start);
    numbers(node, "field_of", system.fieldOf);
    field(node, "stencil", system.stencil);
    NearNullSpace& space = system.nearNullSpace;
    if (isThere(node, "near_null_space", space.modes > 0 || !space.nodeStart.empty()))
        transferModes(node["near_null_space"], space, matrix.cols);
    node.require(std::ssize(system.rhs) == matrix.rows, "does not hold a right-hand side for each row");
    for (const std::size_t size : {system.start.size(), system.fieldOf.size()})
        node.require(size == 0 || std::cmp_equal(size, matrix.cols), "does not hold a value for each unknown");
    node.require(!system.stencil || (matrix.isSquare() && system.stencil->shape.cells() == matrix.rows),
                 "has a stencil of another size");
}

/// `mesh` is the one that the field is drawn on, or null.
static void transferNodeMap(const Node& node, NodeMap& map, const Mesh* mesh, Index unknowns) {
    field(node, "components", map.components);
    numbers(node, "unknown_of", map.unknownOf);
    numbers(node, "fixed_values", map.fixedValues);
    numbers(node, "weights", map.weights);
    if (!node.reading())
        return;
    node.require(map.components >= 1 && map.unknownOf.size() % map.components == 0, "does not hold whole nodes");
    node.require(areWithin(map.unknownOf, NodeMap::noUnknown, unknowns), "numbers an unknown that there is not");
    const auto nodes = std::ssize(map.unknownOf) / map.components;
    node.require(map.fixedValues.size() == map.unknownOf.size() && (mesh == nullptr || nodes >= mesh->nodes()) &&
                     (map.weights.empty() || std::ssize(map.weights) == nodes),
                 "does not describe each node");
}

void transferPlaces(const Node& node, Problem& problem, SharedList<Mesh>& meshes) {
    using enum DofMap::Places;
    const auto whole = [](const Node& item, std::shared_ptr<const Mesh>& mesh) { shared(item, mesh, byType); };
    const LinearSystem& system = *problem.system;
    DofMap& dofs = problem.dofs;
    meshes.refer(node, "mesh", problem.mesh, whole);
    choice(node["places"], dofs.places,
           {{none, "none"}, {layout, "layout"}, {coordinates, "coordinates"}, {mesh, "mesh"}});
    list(node, "fields", dofs.fields, [&](const Node& item, DofField& each) {
        field(item, "name", each.name);
        meshes.refer(item, "mesh", each.mesh, whole);
        transferNodeMap(item, each.nodes, (each.mesh ? each.mesh : problem.mesh).get(), system.matrix->cols);
    });
    node.require(!dofs.fields.empty() &&
                     (system.fieldOf.empty() || std::ranges::max(system.fieldOf) < dofs.fields.size()),
                 "lacks a field");
    node.require(!problem.mesh || system.matrix->isSquare(), "has a mesh, and a matrix that is not square");
    if (node.reading() && (dofs.places == mesh || problem.input->mesh || !problem.setup.mesh.empty()))
        node.require(problem.mesh && !dofs.fields[0].nodes.weights.empty(),
                     "lacks its mesh or the weights of its nodes");
}

static void transferFinding(const Node& node, Finding& finding, const Problem& problem) {
    using enum Severity;
    const Matrix& matrix = *problem.system->matrix;
    field(node, "code", finding.code);
    choice(node["severity"], finding.severity, {{note, "note"}, {warning, "warning"}, {error, "error"}});
    numbers(node, "where", finding.where);
    numbers(node, "rows", finding.rows);
    numbers(node, "nodes", finding.nodes);
    numbers(node, "null_vector", finding.nullVector);
    list(node, "try", finding.runs, [](const Node& item, RemedyRun& run) {
        field(item, "label", run.label);
        field(item, "method", run.method);
        field(item, "treatments", run.treatments);
        if (isThere(item, "degree", run.degree != 0))
            transfer(item["degree"], run.degree);
        item.require(run.degree == 0 || run.degree == 2, "has a degree out of range");
    });
    if (!node.reading())
        return;
    std::erase_if(finding.runs, [](const RemedyRun& run) { return !knownSolver(run.method); });
    const Index rows = std::max(matrix.rows, matrix.cols);
    Index nodes = problem.mesh ? problem.mesh->nodes() : rows;
    for (const DofField& each : problem.dofs.fields)
        nodes = std::max(nodes, static_cast<Index>(each.nodes.unknownOf.size() / each.nodes.components));
    node.require(areWithin(finding.rows, 0, rows) && areWithin(finding.nodes, 0, nodes),
                 "names a place that there is not");
    node.require(finding.nullVector.empty() || std::ssize(finding.nullVector) == matrix.cols,
                 "does not hold a value for each unknown");
}

void transferFindings(const Node& node, Problem& problem, const std::function<std::string(std::string)>& portable) {
    list(node, "findings", problem.findings, [&](const Node& item, Finding& finding) {
        std::string message = portable(finding.message), remedy = portable(finding.remedy);
        field(item, "message", item.reading() ? finding.message : message);
        field(item, "remedy", item.reading() ? finding.remedy : remedy);
        transferFinding(item, finding, problem);
    });
}

} // namespace residua::saved
