#pragma once

// What the two readers of histories share.

#include "engine/io/histories/histories.hpp"

#include <optional>

namespace residua::histories {

/// Collects a file's histories within the limits.
class Histories {
public:
    explicit Histories(const Source& source) : source_(source) {}

    History& add(const char* where, std::string_view name);
    /// An iteration may be repeated, as at a restart.
    void put(std::vector<double>& values, std::int64_t iteration, double value, const char* where);

    std::vector<History> all;

private:
    const Source& source_;
    std::int64_t held_ = 0;
};

/// Whether the text holds any of the words, which blanks part.
bool mentions(std::string_view text, std::string_view words);
void divideByFirst(History& history);

/// The indentation of the outermost solver; nothing if the text has no monitor's lines.
std::optional<std::size_t> monitorDepth(std::string_view text);
std::vector<History> readMonitor(const Source& source, std::size_t depth);

/// Whether a table's headings name iterations and residuals.
bool isHeadedAsHistory(const Source& source);
std::vector<History> readTable(const Source& source);

} // namespace residua::histories
