#pragma once

#include "engine/io/source.hpp"

/// The functions that the table of formats lists. Each format's are in the file named after it.
namespace residua {

bool isMatrixMarket(std::string_view bytes);
Input readMatrixMarket(const Source& source);
Input readTriplets(const Source& source);
Input readDenseText(const Source& source);

bool isGmsh(std::string_view bytes);
Input readGmsh(const Source& source);

Input readEdgeList(const Source& source);

/// Reads rows of text as edges, as triplets or as a dense matrix, by their look and by what is wanted.
Input readAnyTable(const Source& source);

} // namespace residua
