#pragma once

#include "engine/model/input_error.hpp"

#include <vector>

namespace residua {

/// A file could be read in several ways, and the LoadOptions do not say which.
class AmbiguousInput : public InputError {
public:
    struct Choice {
        std::string as;          ///< the value for LoadOptions::as
        std::string description; ///< such as "A graph: each line is an edge"
    };

    AmbiguousInput(const std::string& file, std::vector<Choice> choices, std::vector<std::string> firstLines)
        : InputError(file, describe(choices)), choices_(std::move(choices)), firstLines_(std::move(firstLines)) {}

    const std::vector<Choice>& choices() const { return choices_; }
    /// For a preview: plain UTF-8 text, with long lines cut short.
    const std::vector<std::string>& firstLines() const { return firstLines_; }

private:
    static std::string describe(const std::vector<Choice>& choices) {
        std::string text = "this file can be read in more than one way; choose one:";
        for (const Choice& choice : choices)
            text += "\n  --as " + choice.as + "\t" + choice.description;
        return text;
    }

    std::vector<Choice> choices_;
    std::vector<std::string> firstLines_;
};

} // namespace residua
