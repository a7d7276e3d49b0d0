#pragma once

#include "engine/io/source.hpp"

#include <deque>

namespace residua {

/// Where a card starts, in a file that its NastranDeck keeps open.
struct NastranPlace {
    const Source* source = nullptr;
    const char* start = nullptr;

    [[noreturn]] void fail(const std::string& cause) const { source->fail(start, cause); }
};

/// An entry of bulk data with its continuations.
struct NastranCard {
    NastranPlace place;
    std::string name;                     ///< in lower case, without the star of large fields
    std::vector<std::string_view> fields; ///< trimmed; eight for each line of small ones

    std::string_view field(std::size_t k) const { return k < fields.size() ? fields[k] : std::string_view(); }
    /// Not negative. A blank field is an error unless it has a default.
    Index integer(std::size_t k, std::string_view what, std::optional<Index> ifBlank = {}) const;
    /// From three fields, of which a blank one is zero.
    Point point(std::size_t first) const;
};

/// Splits a file, and those that it includes, into cards with small, large or free fields.
class NastranDeck {
public:
    using Visit = std::function<void(const NastranCard&)>;

    /// Visits the cards up to ENDDATA, and returns whether that is there. The statements above the bulk data pass as
    /// cards of unknown names.
    bool read(const Source& source, const Visit& visit, int depth = 0);

private:
    void addLine(std::string_view line, const NastranPlace& place, const Visit& visit);
    void addFreeFields(std::string_view line, std::size_t count);
    void finishCard(const Visit& visit);
    const Source& open(const NastranPlace& place, std::string_view statement, int depth);

    const Source* job_ = nullptr;
    NastranCard card_;
    std::string_view marker_;          ///< with which the card's last line names its continuation
    std::deque<std::string> untabbed_; ///< lines that the card's fields may point into
    std::deque<SharedBytes> contents_;
    std::deque<Source> sources_;
};

} // namespace residua
