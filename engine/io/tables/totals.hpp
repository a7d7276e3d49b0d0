#pragma once

#include "engine/io/tables/table.hpp"

namespace residua {

/// Whether a labelled table's last row and last column only add up the others, as the margins of a pivot table do.
struct Totals {
    bool row = false, column = false;

    /// Says what has been left out, if anything has.
    void addNote(std::vector<std::string>& notes) const;
};

/// `labels` are those of all the rows. Sums on both sides are no chance; those on one side must also have a name such
/// as Total, which the other side lacks.
Totals totalsOf(const Table& table, const Row& labels);

} // namespace residua
