#pragma once

#include "engine/io/file_bytes.hpp"
#include "engine/io/source.hpp"

#include <deque>
#include <map>

namespace residua {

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
    [[noreturn]] void fail(const std::string& cause) const { heading.source->fail(heading.lines.begin(), cause); }
};

/// The cards of an Abaqus file and of the files that it includes, which it keeps open.
class AbaqusDeck {
public:
    explicit AbaqusDeck(const Source& source) : job_(source) { add(source, {}, 0); }
    const std::vector<AbaqusCard>& cards() const { return cards_; }

private:
    /// `folder` is that of the source, as seen from the job's.
    void add(const Source& source, std::string_view folder, int depth);
    void include(const AbaqusCard& card, std::string_view folder, int depth);

    const Source& job_;
    std::vector<AbaqusCard> cards_;
    std::deque<FileBytes> files_;
    std::deque<SharedBytes> converted_;
    std::deque<Source> sources_;
};

} // namespace residua
