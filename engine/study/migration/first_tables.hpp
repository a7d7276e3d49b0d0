#pragma once

#include "engine/io/source.hpp"

namespace residua::migration {

/// What release 0.1.0 made of a table, and the guesses that led there.
struct FirstReading {
    Input input;
    std::vector<std::string> columns = {}; ///< as LoadOptions::columns; empty for a dense matrix
    bool hasHeader = false;
    bool hasDoubtfulComments = false;
};

/// For a table that 0.1.0 accepted, with the reader that its ending or --as gives it. Throws InputError.
FirstReading readByFirstRules(const Source& source, Reader read);

} // namespace residua::migration
