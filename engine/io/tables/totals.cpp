#include "engine/io/tables/totals.hpp"

#include "engine/base/text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace residua {
namespace {

class Sum {
public:
    void add(double term) {
        sum_ += term;
        size_ += std::abs(term);
    }
    /// To the six digits that most programs print.
    bool is(double total) const { return std::abs(total - sum_) <= 1e-5 * size_; }

private:
    double sum_ = 0, size_ = 0;
};

double valueAt(const Row& row, std::size_t column) {
    return column < row.size() ? numberIn(row[column]).value_or(marksEdge(row[column]) == true ? 1 : 0) : 0;
}

bool endsWithSum(const Row& row, std::size_t last) {
    Sum sum;
    for (std::size_t column = 1; column < last; ++column)
        sum.add(valueAt(row, column));
    return sum.is(valueAt(row, last));
}

bool endsWithNameOfTotal(const Row& names, const Row& others) {
    std::string name = lowercase(names.back());
    std::erase(name, ' ');
    return isOneOf(name, "all total totals grandtotal sum") && std::ranges::count(others, names.back()) == 0;
}

} // namespace

void Totals::addNote(std::vector<std::string>& notes) const {
    if (row || column)
        notes.push_back(fmt::format("Not used: the last {}, with the totals of the others.", row && column
                                                                                                 ? "row and column"
                                                                                             : row ? "row"
                                                                                                   : "column"));
}

Totals totalsOf(const Table& table, const Row& labels) {
    const Row& header = table.header();
    const std::size_t last = std::max(table.widest(), header.size()) - 1;
    const bool isRowNamed = !header.empty() && endsWithNameOfTotal(labels, header);
    const bool isColumnNamed = !header.empty() && endsWithNameOfTotal(header, labels);
    if (last < 2 || labels.size() < 2)
        return {};

    Totals sums{.column = true};
    std::vector<Sum> ofColumns(last + 1);
    std::size_t terms = 0;
    RowReader reader = table.rows(table.body());
    Row row;
    for (std::size_t left = labels.size(); left-- > 0 && reader.next(row);) {
        table.source().reportProgress(reader.position());
        sums.column = sums.column && endsWithSum(row, last);
        if (!sums.column && !isRowNamed)
            return {};
        sums.row = left == 0;
        for (std::size_t column = 1; column <= last; ++column) {
            const double value = valueAt(row, column);
            sums.row = sums.row && ofColumns[column].is(value);
            ofColumns[column].add(value);
            terms += left > 0 && column < last && value != 0 ? 1 : 0;
        }
        if (left == 0 && sums.row && sums.column && terms > 1 && valueAt(row, last) != 0)
            return sums;
    }
    return {sums.row && isRowNamed, sums.column && isColumnNamed};
}

} // namespace residua
