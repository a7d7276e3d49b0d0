#include "engine/io/formats.hpp"

#include "engine/io/readers.hpp"

namespace residua {

std::span<const FormatInfo> formats() {
    using enum InputKind;
    static const std::vector<FormatInfo> table = {
        {"mtx", "Matrix Market", {".mtx", ".mm"}, matrix, isMatrixMarket, readMatrixMarket},
        {"triplets", "Row, column, value", {".csv", ".tsv", ".txt", ".dat", ".coo"}, matrix, nullptr, readTriplets},
        {"dense", "Dense text", {".csv", ".tsv", ".txt", ".dat"}, matrix, nullptr, readDenseText},
        {"gmsh", "Gmsh", {".msh"}, mesh, isGmsh, readGmsh},
        {"edges", "Edge list", {".csv", ".tsv", ".txt", ".edges", ".edgelist", ".el"}, graph, nullptr, readEdgeList},
    };
    return table;
}

std::span<const std::string_view> archiveExtensions() {
    static constexpr std::string_view extensions[] = {".gz", ".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst"};
    return extensions;
}

} // namespace residua
