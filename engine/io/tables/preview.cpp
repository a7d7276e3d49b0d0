#include "engine/io/tables/preview.hpp"

#include "engine/base/text.hpp"
#include "engine/io/plain_text.hpp"
#include "engine/io/tables/columns.hpp"
#include "engine/io/tables/readings.hpp"

#include <fmt/ranges.h>

#include <ranges>

namespace residua {
namespace {

constexpr std::size_t mostRows = 100, mostColumns = 200, longestField = 200;

std::vector<std::string> shown(const Row& row) {
    std::vector<std::string> fields;
    for (const std::string_view field : row | std::views::take(mostColumns))
        fields.push_back(validUtf8(textOf(field.substr(0, longestField))));
    return fields;
}

std::vector<std::size_t> likelyColumns(const Table& table) {
    try {
        if (table.source().options.as == "triplets") {
            const std::array columns = tripletColumns(table);
            return {columns.begin(), columns.end()};
        }
        const ColumnPair ends = endColumns(table);
        return {ends.begin(), ends.end()};
    } catch (const UnclearText&) {
        return table.widest() > 2 && startsWithIds(table) ? std::vector<std::size_t>{1, 2, 3}
                                                          : std::vector<std::size_t>();
    }
}

std::string likelyFormat(const Table& table) {
    try {
        return std::string(formatOf(table));
    } catch (const InputError&) {
        return {};
    }
}

std::string previewText(std::string_view start, const std::string& encoding) {
    // The start of a long file may end within a character, which takes four bytes at most.
    constexpr std::size_t longestCharacter = 4;
    for (std::size_t cut = 0;; ++cut) {
        try {
            SharedBytes storage;
            const Source raw{.name = "The file",
                             .bytes = start.substr(0, start.size() - cut),
                             .control = TaskControl::none(),
                             .options = {.encoding = encoding}};
            return validUtf8(plainText(raw, storage).bytes);
        } catch (const UnclearText&) {
            if (cut + 1 == longestCharacter || cut == start.size())
                throw;
        }
    }
}

} // namespace

TablePreview previewLines(std::string_view start, const std::string& encoding) {
    const std::string text = previewText(start, encoding);
    TablePreview preview{.columns = 1};
    for (const std::string_view line : split(text, '\n'))
        if (preview.rows.size() < mostRows)
            preview.rows.push_back({validUtf8(line.substr(0, longestField))});
    return preview;
}

TablePreview previewTable(std::string_view start, const LoadOptions& options) {
    const std::string text = previewText(start, options.encoding);
    const Source source{.name = "The file", .bytes = text, .control = TaskControl::none(), .options = options};
    const Table table(source, options.as == "adjacency-list");
    TablePreview preview{.headings = shown(table.header()),
                         .columns = std::min(mostColumns, std::max(table.widest(), table.header().size())),
                         .firstNumber = table.numberOf(0),
                         .likely = likelyColumns(table),
                         .as = likelyFormat(table),
                         .hasDoubtfulComments = !table.doubtfulComments().empty()};
    for (const Row& row : table.top())
        if (&row != &table.top().back() || table.header().empty())
            preview.titles.push_back(fmt::to_string(fmt::join(shown(row), " ")));
    for (const Row& row : table.sample() | std::views::take(mostRows))
        preview.rows.push_back(shown(row));
    return preview;
}

} // namespace residua
