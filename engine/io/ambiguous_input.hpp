#pragma once

#include "engine/model/input_error.hpp"

#include <vector>

namespace residua {

/// An archive holds several problems, and the LoadOptions do not say which to read.
class AmbiguousInput : public InputError {
public:
    struct Choice {
        std::string member; ///< the value for LoadOptions::member
        std::string format; ///< such as "Matrix Market"
    };

    AmbiguousInput(const std::string& file, std::vector<Choice> choices)
        : InputError(file, describe(choices)), choices_(std::move(choices)) {}

    const std::vector<Choice>& choices() const { return choices_; }

private:
    static std::string describe(const std::vector<Choice>& choices) {
        std::string text = "this archive holds more than one problem; choose one:";
        for (const Choice& choice : choices)
            text += "\n  --as " + choice.member + "\t" + choice.format;
        return text;
    }

    std::vector<Choice> choices_;
};

} // namespace residua
