#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace residua {

/// Something that the user gave is wrong: a file, a name or an option. what() reads "file:line: cause".
class InputError : public std::runtime_error {
public:
    explicit InputError(const std::string& cause) : std::runtime_error(cause) {}
    InputError(const std::string& file, const std::string& cause) : std::runtime_error(file + ": " + cause) {}
    /// Lines count from 1.
    InputError(const std::string& file, std::int64_t line, const std::string& cause)
        : InputError(file + ":" + std::to_string(line), cause) {}
};

} // namespace residua
