#pragma once

// The things that a table can be.

#include "engine/io/graphs/attribute_table.hpp"
#include "engine/io/matrices/entries.hpp"
#include "engine/io/tables/table.hpp"

namespace residua {

Input edgesOf(const Table& table);
Input adjacencyListOf(const Table& table);
Input adjacencyMatrixOf(const Table& table);
Input tripletsOf(const Table& table);
Input denseMatrixOf(const Table& table);
/// A column for each vector, or one row. Values that have the labels in `order` come in that order. readVectorText
/// takes it from LoadOptions::columns.
Input vectorOf(const Table& table, const std::vector<std::string>& order);

/// The name, for --as, of what the rules take the table for. Throws InputError.
std::string_view formatOf(const Table& table);

/// Thrown on finding that what passed for the header is an edge, since its names are vertices.
struct HeaderIsAnEdge {};

/// Whether the first column labels the rows of a matrix.
bool hasRowLabels(const Table& table);

/// "7", "7.0" and MATLAB's "7.0000000e+00" are the id 7; "007" is a name.
std::optional<std::uint64_t> toId(std::string_view field);
/// From sources and targets in turn. The vertices are the ids that occur, in ascending order.
Input graphOfIds(const Source& source, std::vector<std::uint64_t> ids, AttributeTable edgeAttributes = {});

/// From entries as the file numbers them: from 1, or from 0 if an index is 0. The first may hold the sizes instead.
Input matrixOfTriplets(const Source& source, Entries entries, bool startsWithSizes);

} // namespace residua
