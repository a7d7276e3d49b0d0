#include "engine/study/migration/first_rules.hpp"

#include "engine/io/meshes/abaqus_elements.hpp"

#include <algorithm>

namespace residua::migration {
namespace {

/// 0.1.0 passed over every type of Abaqus element that it did not know.
bool wasUnknownElement(std::string_view name) {
    constexpr std::string_view newerFamilies[] = {"f3d", "fc3d", "qec3d", "dccax", "emc2d", "cohax", "warp2d"};
    return !abaqusElement(name) ||
           std::ranges::any_of(newerFamilies, [&](std::string_view family) { return name.starts_with(family); });
}

} // namespace

Source underFirstRules(Source source) {
    source.options.keepsCellsApart = true;
    source.rules = {.normalisesNames = false,
                    .scopesSubgraphs = false,
                    .tellsScalarTypes = false,
                    .includesFromJob = false,
                    .readsModels = false,
                    .readsSequences = false,
                    .listsPieces = false,
                    .exodusReader = "exodus-by-vtk",
                    .skipsElement = wasUnknownElement};
    return source;
}

} // namespace residua::migration
