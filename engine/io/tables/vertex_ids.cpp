// Graphs whose vertices are any 64-bit ids.

#include "engine/base/text.hpp"
#include "engine/io/digits.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/tables/readings.hpp"
#include "kernels/exec/host_pages.hpp"
#include "kernels/sparse/compress.hpp"

#include <fmt/format.h>

#include <charconv>
#include <unordered_map>

namespace residua {
namespace {

/// Replaces each id by its rank among the distinct ids, which it returns in ascending order.
std::vector<std::uint64_t> rankIds(std::vector<std::uint64_t>& ids, TaskControl& control) {
    control.report("Numbering the vertices", -1);
    std::vector<std::uint64_t> distinct;
    const auto [lowest, highest] = std::ranges::minmax(ids);
    if ((highest - lowest) / 4 < ids.size()) {
        std::vector<std::uint32_t> rank(highest - lowest + 1);
        for (const std::uint64_t id : ids)
            rank[id - lowest] = 1;
        for (std::size_t offset = 0; offset < rank.size(); ++offset)
            if (rank[offset] != 0) {
                rank[offset] = static_cast<std::uint32_t>(distinct.size());
                distinct.push_back(lowest + offset);
            }
        for (std::uint64_t& id : ids)
            id = rank[id - lowest];
        return distinct;
    }
    std::unordered_map<std::uint64_t, std::uint64_t> rank;
    const auto forEachId = [&](double startFraction, const auto& visit) {
        for (std::size_t k = 0; k < ids.size(); ++k) {
            if (k % (1 << 16) == 0)
                control.report("Numbering the vertices", startFraction + 0.5 * k / ids.size());
            visit(ids[k]);
        }
    };
    forEachId(0, [&](std::uint64_t id) {
        if (rank.try_emplace(id).second)
            distinct.push_back(id);
    });
    std::ranges::sort(distinct);
    for (std::size_t k = 0; k < distinct.size(); ++k)
        rank[distinct[k]] = k;
    forEachId(0.5, [&](std::uint64_t& id) { id = rank[id]; });
    return distinct;
}

} // namespace

std::optional<std::uint64_t> toId(std::string_view field) {
    if (const std::int64_t plain = plainNumber(field); plain >= 0 && field[0] != '0')
        return plain;
    std::uint64_t id = 0;
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), id);
    if (error != std::errc{} || (field.size() > 1 && field[0] == '0' && isDigit(field[1])))
        return std::nullopt;
    if (end == field.data() + field.size())
        return id;
    // R writes a round number as 1e+05.
    const auto whole =
        *end == '.' || std::string_view(end, field.end()).starts_with("e+") ? toInteger(field) : std::nullopt;
    return whole ? std::optional<std::uint64_t>(*whole) : std::nullopt;
}

Input graphOfIds(const Source& source, std::vector<std::uint64_t> ids, AttributeTable edgeAttributes) {
    Input input;
    const std::vector<std::uint64_t> distinct = rankIds(ids, source.control);
    if (std::ssize(ids) / 2 > limits::items || std::ssize(distinct) > limits::items)
        source.fail(fmt::format("the limit is {} edges or vertices", limits::items));
    std::vector<Digraph::Edge> edges;
    growTo(edges, ids.size() / 2);
    for (std::size_t k = 0; k < edges.size(); ++k)
        edges[k] = {static_cast<Index>(ids[2 * k]), static_cast<Index>(ids[2 * k + 1])};
    ids = std::vector<std::uint64_t>();

    Graph graph;
    graph.adjacency = compressEdges(static_cast<Index>(distinct.size()), edges, source.control);
    if (distinct.back() - distinct.front() + 1 == distinct.size() && distinct.front() <= limits::items)
        graph.firstNumber = static_cast<Index>(distinct.front());
    else
        for (const std::uint64_t id : distinct)
            graph.names.push_back(std::to_string(id));
    graph.edgeAttributes = edgeAttributes.finish(input.notes);
    if (!graph.edgeAttributes.empty())
        graph.listedEdges = std::move(edges);
    input.graph = std::make_shared<const Graph>(std::move(graph));
    return input;
}

} // namespace residua
