#include "engine/io/tables/edge_attributes.hpp"

#include "engine/base/text.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

/// Takes the text up to a separator that is within no quotes or brackets, and returns it without its own quotes.
std::string_view takeLiteral(std::string_view& text, char separator) {
    std::size_t k = 0;
    char quote = 0;
    for (int depth = 0; k < text.size() && (quote != 0 || depth > 0 || text[k] != separator); ++k) {
        const char c = text[k];
        if (quote != 0 && c == '\\')
            ++k;
        else if (quote != 0 ? c == quote : c == '\'' || c == '"')
            quote = quote != 0 ? '\0' : c;
        else if (quote == 0)
            depth += int{c == '(' || c == '[' || c == '{'} - int{c == ')' || c == ']' || c == '}'};
    }
    const std::string_view literal = trim(text.substr(0, k));
    text.remove_prefix(std::min(k + 1, text.size()));
    const bool isQuoted =
        literal.size() > 1 && literal.front() == literal.back() && (literal[0] == '\'' || literal[0] == '"');
    return isQuoted ? literal.substr(1, literal.size() - 2) : literal;
}

void setDictionary(AttributeTable& attributes, Index edge, std::string_view text) {
    for (text = trim(text.substr(1, text.size() - 2)); !text.empty();) {
        const std::string_view name = takeLiteral(text, ':');
        attributes.set(name, edge, takeLiteral(text, ','));
    }
}

} // namespace

AttributeColumns::AttributeColumns(const Table& table, std::vector<std::size_t> used, AttributeTable& attributes)
    : table_(table), used_(std::move(used)), keys_(std::max(table.widest(), table.header().size())) {
    for (std::size_t column = 0; column < keys_.size(); ++column)
        if (std::ranges::count(used_, column) == 0) {
            const auto key = attributes.key(nameOf(column));
            // Two columns may have one heading.
            keys_[column] = std::ranges::count(keys_, key) == 0
                                ? key
                                : attributes.key(fmt::format("{} {}", nameOf(column), table.numberOf(column)));
        }
}

/// With no heading, the number that follows an edge is its weight.
std::string AttributeColumns::nameOf(std::size_t column) const {
    const Row& header = table_.header();
    if (column < header.size() && !header[column].empty())
        return textOf(header[column]);
    const auto hasNumber = [&](const Row& row) { return column >= row.size() || isNumber(row[column]); };
    return column == std::ranges::max(used_) + 1 && std::ranges::all_of(table_.sample(), hasNumber)
               ? "weight"
               : fmt::format("column {}", table_.numberOf(column));
}

void AttributeColumns::set(AttributeTable& attributes, Index edge, const Row& row) const {
    for (std::size_t column = 0; column < row.size(); ++column) {
        if (column < keys_.size() && !keys_[column])
            continue;
        if (column == 2 && row[column].starts_with('{') && row.back().ends_with('}')) {
            setDictionary(attributes, edge, textOf({row[column].begin(), row.back().end()}));
            return;
        }
        const bool isWeight = column == std::ranges::max(used_) + 1 && column >= keys_.size();
        const auto key = column < keys_.size() ? *keys_[column]
                         : isWeight            ? attributes.key("weight")
                                               : attributes.key(fmt::format("column {}", table_.numberOf(column)));
        setField(attributes, key, edge, row[column], table_);
    }
}

void setField(AttributeTable& attributes, AttributeTable::Key key, Index item, std::string_view field,
              const Table& table) {
    if (std::ranges::none_of(field, [](char c) { return c == '"' || c == ','; })) {
        attributes.set(key, item, field);
        return;
    }
    std::string text = textOf(field);
    if (table.hasDecimalCommas() && numberIn(field))
        std::ranges::replace(text, ',', '.');
    attributes.set(key, item, text);
}

} // namespace residua
