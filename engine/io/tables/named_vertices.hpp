#pragma once

#include "engine/io/graphs/graph_builder.hpp"
#include "engine/io/tables/table.hpp"

namespace residua {

/// Collects the edges of a table whose vertices have names. A name looks like a heading or a comment, so at the end it
/// checks, against all the names, what has been skipped and what has not.
class NamedVertices {
public:
    /// `ends` are the columns that hold vertices; all do if there are none.
    NamedVertices(const Table& table, std::vector<std::size_t> ends);

    /// Calls take(row) for each row of the body but repetitions of the header.
    void forEachRow(const std::function<void(const Row&)>& take);
    Index vertex(std::string_view field);
    /// For the edges.
    GraphBuilder& builder() { return graph_; }
    /// Throws UnclearText or HeaderIsAnEdge.
    Input finish();

private:
    Row namesIn(const Row& row) const;
    std::ptrdiff_t countVertices(const Row& names) const;
    void checkTop() const;
    void checkTargets() const;
    void checkBrackets() const;
    void checkForMissingValues() const;
    void checkFirstRow() const;
    void checkForUnits() const;
    void checkComments() const;

    const Table& table_;
    std::vector<std::size_t> ends_;
    GraphBuilder graph_;
    std::int64_t rows_ = 0, repeatedHeaders_ = 0;
    Index verticesOfFirstRow_ = 0;
    bool isFirstRowTouched_ = false;
};

} // namespace residua
