// What Abaqus's *MATRIX OUTPUT writes in the format MATRIX INPUT: a node and its degree of freedom for the row, the
// same for the column, and the value.

#include "engine/io/limits.hpp"
#include "engine/io/matrices/entries.hpp"
#include "engine/io/parallel_lines.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"

#include <fmt/format.h>

#include <cmath>
#include <unordered_map>

namespace residua {
namespace {

/// Each key sorts by the node and then by the degree of freedom. Internal nodes are negative, and come last.
struct KeyedEntry {
    std::uint64_t row, column;
    double value;
};

KeyedEntry entryOn(const Source& source, std::string_view line) {
    std::string_view rest = line;
    const auto take = [&](std::string_view what, std::int64_t lowest) {
        const std::size_t comma = rest.find(',');
        if (comma == std::string_view::npos)
            source.fail(std::to_address(line.begin()),
                        "expected five fields: node, degree of freedom, node, degree of freedom, value");
        const std::string_view field = trim(rest.substr(0, comma));
        const auto number = toInteger(field);
        if (!number || *number < lowest || *number > limits::items)
            source.fail(std::to_address(line.begin()), fmt::format("expected {}, found {}", what, excerpt(field)));
        rest.remove_prefix(comma + 1);
        return *number;
    };
    const auto takeKey = [&] {
        const std::int64_t node = take("a node's number", -limits::items);
        return static_cast<std::uint64_t>(node < 0 ? limits::items - node : node) << 32 |
               static_cast<std::uint64_t>(take("a degree of freedom", 0));
    };
    const std::uint64_t row = takeKey(), column = takeKey();
    const auto value = toReal(trim(rest));
    if (!value || !std::isfinite(*value))
        source.fail(std::to_address(line.begin()), whyNotReal(trim(rest), "a value"));
    return {row, column, *value};
}

} // namespace

bool isAbaqusMatrix(std::string_view name, std::string_view bytes) {
    const std::string first = firstLine(bytes, "*");
    const auto fields = split(first, ',');
    return name.ends_with(".mtx") && fields.size() == 5 && toInteger(fields.front());
}

Input readAbaqusMatrix(const Source& source) {
    UnsetVector<KeyedEntry> listed;
    parseInParallel(source, source.bytes, Quotes::plain, listed, [&](std::string_view piece, auto& found) {
        for (Scanner in(source, piece); in.nextRecord("*");)
            found.push_back(entryOn(source, in.line()));
    });
    source.control.report("Numbering the unknowns", -1);
    std::unordered_map<std::uint64_t, Index> numbers;
    std::vector<std::uint64_t> keys;
    for (const KeyedEntry& entry : listed)
        for (const std::uint64_t key : {entry.row, entry.column})
            if (numbers.try_emplace(key).second)
                keys.push_back(key);
    checkMatrixSize(source, nullptr, std::ssize(keys), std::ssize(keys), std::ssize(listed));
    std::ranges::sort(keys);
    Index size = 0;
    for (const std::uint64_t key : keys)
        numbers[key] = size++;
    Entries entries;
    entries.reserve(listed.size());
    for (const KeyedEntry& entry : listed)
        entries.push_back({numbers[entry.row], numbers[entry.column], entry.value});
    const bool isHalf = !findSymmetryClash(size, entries, Symmetry::symmetric);
    Input input = sparseInput(source, size, size, entries, isHalf ? Symmetry::symmetric : Symmetry::general);
    input.notes.push_back(fmt::format("The unknowns are in the order of their nodes, and then of their degrees of "
                                      "freedom.{}",
                                      isHalf ? " One triangle is listed, and stands for a symmetric matrix." : ""));
    return input;
}

} // namespace residua
