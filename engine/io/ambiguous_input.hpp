#pragma once

#include "engine/base/input_error.hpp"

#include <vector>

namespace residua {

/// A file can be read in a few ways, and the LoadOptions do not say which.
class AmbiguousInput : public InputError {
public:
    struct Choice {
        std::string as;       ///< the value for --as
        std::string title;    ///< such as "Matrix Market"
        bool isMember = true; ///< of an archive; else a format
    };

    /// `cause` follows "this file", as in "holds more than one problem".
    AmbiguousInput(const std::string& file, std::string cause, std::vector<Choice> choices)
        : InputError(file, describe(cause, choices)), cause_(std::move(cause)), choices_(std::move(choices)) {}

    const std::string& cause() const { return cause_; }
    const std::vector<Choice>& choices() const { return choices_; }

private:
    static std::string describe(const std::string& cause, const std::vector<Choice>& choices) {
        std::string text = "this file " + cause + "; choose one:";
        for (const Choice& choice : choices)
            text += "\n  --as " + choice.as + "\t" + choice.title;
        return text;
    }

    std::string cause_;
    std::vector<Choice> choices_;
};

} // namespace residua
