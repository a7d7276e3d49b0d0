#pragma once

#include "engine/io/source.hpp"

#include <deque>
#include <map>

namespace residua {

/// The fields of a data line.
struct AbaqusLine {
    const Source& source;
    std::string_view text;
    std::vector<std::string_view> fields;

    [[noreturn]] void fail(const std::string& cause) const { source.fail(text.begin(), cause); }
    std::string_view field(std::size_t k) const { return k < fields.size() ? fields[k] : std::string_view(); }
    std::int64_t integer(std::size_t k, std::string_view what) const;
    /// A blank field is zero.
    double real(std::size_t k) const;
    Point point(std::size_t first) const { return {real(first), real(first + 1), real(first + 2)}; }
};

/// A keyword line of an Abaqus file with the data lines below it.
struct AbaqusCard {
    /// A stretch of lines in one file.
    struct Text {
        const Source* source;
        std::string_view lines;
    };

    std::string keyword;                                             ///< in lower case, without blanks: "endpart"
    std::map<std::string, std::string_view, std::less<>> parameters; ///< names in lower case, values as written
    Text heading;
    std::vector<Text> data;

    /// Empty if it is not given.
    std::string_view parameter(std::string_view name) const;
    std::string_view requireParameter(std::string_view name) const;
    void forEachLine(const std::function<void(const AbaqusLine&)>& visit) const;
    [[noreturn]] void fail(const std::string& cause) const { heading.source->fail(heading.lines.begin(), cause); }
};

/// The cards of an Abaqus file and of the files that it includes, which it keeps open.
class AbaqusDeck {
public:
    explicit AbaqusDeck(const Source& source) : job_(source) { add(source, source.name, 0); }
    const std::vector<AbaqusCard>& cards() const { return cards_; }

private:
    void add(const Source& source, const std::string& path, int depth);
    void include(const AbaqusCard& card, const std::string& includer, int depth);

    const Source& job_;
    std::vector<AbaqusCard> cards_;
    std::deque<SharedBytes> files_, converted_;
    std::deque<Source> sources_;
};

/// The name under which a set or a surface is found. Each part of one such as "My part-1".Top may be in quotes.
std::string keyOfName(const std::string& prefix, std::string_view field);

} // namespace residua
