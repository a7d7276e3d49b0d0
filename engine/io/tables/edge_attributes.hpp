#pragma once

#include "engine/io/graphs/attribute_table.hpp"
#include "engine/io/tables/table.hpp"

namespace residua {

/// Takes an edge's attributes from the other fields of its row: columns, or a dictionary as NetworkX writes one.
class AttributeColumns {
public:
    /// `used` are the columns that make the edge. It adds the others to `attributes`, which set() must be given, or a
    /// copy of it.
    AttributeColumns(const Table& table, std::vector<std::size_t> used, AttributeTable& attributes);

    void set(AttributeTable& attributes, Index edge, const Row& row) const;

private:
    std::string nameOf(std::size_t column) const;

    const Table& table_;
    std::vector<std::size_t> used_;
    std::vector<std::optional<AttributeTable::Key>> keys_; ///< by column
};

/// A field as an attribute's value: unquoted, and with a decimal point where the table has decimal commas.
void setField(AttributeTable& attributes, AttributeTable::Key key, Index item, std::string_view field,
              const Table& table);

} // namespace residua
