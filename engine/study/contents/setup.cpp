#include "engine/study/contents/contents.hpp"

// Overloads are static, and not in an unnamed namespace, so that byType finds them through their Node.

namespace residua::saved {

static void transfer(const Node& node, InputKind& kind) {
    choice(node, kind, {{InputKind::matrix, "matrix"}, {InputKind::mesh, "mesh"}, {InputKind::graph, "graph"}});
}

void transfer(const Node& node, LoadOptions& options) {
    field(node, "preferred", options.preferred);
    field(node, "as", options.as);
    field(node, "member", options.member);
    list(node, "columns", options.columns);
    field(node, "header", options.header);
    field(node, "comments", options.comments);
    field(node, "encoding", options.encoding);
    field(node, "allow_outside_files", options.allowsOutsideFiles);
}

static void transfer(const Node& node, Physics& physics) {
    using enum Physics;
    choice(node, physics,
           {{poisson, "poisson"}, {convectionDiffusion, "convection-diffusion"}, {elasticity, "elasticity"}});
}

static void transfer(const Node& node, UnknownOrder& order) {
    choice(node, order, {{UnknownOrder::interleaved, "interleaved"}, {UnknownOrder::blocks, "blocks"}});
}

static void transfer(const Node& node, Assignment& assignment) {
    using enum Assignment::Component;
    field(node, "place", assignment.place);
    choice(node["component"], assignment.component, {{all, "all"}, {x, "x"}, {y, "y"}, {z, "z"}, {normal, "normal"}});
    field(node, "value", assignment.value);
}

void transfer(const Node& node, ProblemSetup& setup) {
    field(node, "rhs", setup.rhs);
    field(node, "x0", setup.start);
    list(node, "fixed_cells", setup.fixedCells);
    field(node, "physics", setup.physics);
    flag(node, "plane_stress", setup.planeStress);
    field(node, "refinements", setup.refinements);
    flag(node, "axisymmetric", setup.axisymmetric);
    flag(node, "no_incompatible_modes", setup.lacksIncompatibleModes);
    flag(node, "ignores_step", setup.ignoresStep);
    if (isThere(node, "degree", setup.degree != 0))
        transfer(node["degree"], setup.degree);
    node.require(setup.degree >= 0 && setup.degree <= 2, "has a degree out of range");
    for (const AssignmentList& each : assignmentLists)
        list(node, each.key, setup.*each.member);
    field(node, "mesh", setup.mesh);
    field(node, "node_index", setup.nodeIndex);
    field(node, "node_order", setup.unknownOrder);
    field(node, "fields", setup.fields);
    field(node, "coordinates", setup.coordinates);
    field(node, "modes", setup.modes);
    field(node, "block_size", setup.blockSize);
}

void transfer(const Node& node, DeckStep& step) {
    transfer(node["setup"], step.setup);
    field(node, "refusal", step.refusal);
    field(node, "later_steps", step.laterSteps);
}

void transferListing(const Node& node, SourceFile& file) {
    field(node, "name", file.name);
    field(node, "size", file.size);
    field(node, "crc32", file.checksum);
}

} // namespace residua::saved
