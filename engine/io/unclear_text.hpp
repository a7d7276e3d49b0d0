#pragma once

#include "engine/base/input_error.hpp"

namespace residua {

/// A text could be read in several ways, or in none, until the user names its kind, its columns or its encoding.
class UnclearText : public InputError {
public:
    struct Question {
        std::string cause;
        std::string flags;   ///< what answers it on the command line, to follow the cause
        std::string as = {}; ///< the likeliest format of a table, if any is
    };

    /// A line of 0 blames the whole file.
    UnclearText(const std::string& file, std::int64_t blamed, Question asked)
        : InputError(blamed > 0 ? file + ":" + std::to_string(blamed) : file, asked.cause + "; " + asked.flags),
          question(std::move(asked)), line(blamed) {}

    Question question;
    std::int64_t line;
    std::string start;    ///< the file's first bytes before decoding, for a preview
    bool isTable = false; ///< or else only its encoding is in question
};

} // namespace residua
