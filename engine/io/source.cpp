#include "engine/io/source.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/room.hpp"
#include "engine/base/text.hpp"
#include "kernels/exec/host_pages.hpp"

#include <algorithm>
#include <charconv>

namespace residua {

void Source::fail(const std::string& cause) const {
    throw InputError(name, cause);
}

void Source::fail(const char* where, const std::string& cause) const {
    throw InputError(name, lineOf(where), cause);
}

void Source::failQuoting(std::string_view message) const {
    const std::string cause = validUtf8(trim(message));
    const std::size_t mention = cause.find("line ");
    std::int64_t line = 0;
    if (mention != std::string::npos)
        std::from_chars(cause.data() + mention + 5, cause.data() + cause.size(), line);
    throw line > 0 ? InputError(name, line, cause) : InputError(name, cause);
}

std::int64_t Source::lineOf(const char* where) const {
    // The end of a file belongs to its last line.
    if (!bytes.empty() && where == bytes.data() + bytes.size())
        --where;
    return 1 + std::count(bytes.begin(), where, '\n');
}

Source Source::derived(std::string itsName, const Bytes& content) const {
    Source source = *this;
    source.name = std::move(itsName);
    source.bytes = content.view();
    source.isOnDisk = false;
    source.isMapped = content.isMapped();
    source.shedUpTo = 0;
    return source;
}

void Source::shed(const char* position) const {
    constexpr std::size_t worthShedding = 1 << 20;
    const auto done = static_cast<std::size_t>(position - bytes.data());
    shedUpTo = std::min(shedUpTo, done);
    if (isMapped && done - shedUpTo >= worthShedding) {
        releasePages(bytes.data() + shedUpTo, done - shedUpTo);
        shedUpTo = done;
    }
}

void Source::reportProgress(const char* position, std::string_view stage) const {
    shed(position);
    control.report(stage, static_cast<double>(position - bytes.data()) / static_cast<double>(bytes.size() + 1));
}

void requireMemory(double bytes) {
    constexpr double notWorthAsking = 1 << 20;
    if (bytes > notWorthAsking)
        requireRoom(0, bytes);
}

} // namespace residua
