#include "engine/io/plain_text.hpp"

#include "engine/base/text.hpp"
#include "engine/io/unclear_text.hpp"
#include "engine/io/unicode.hpp"

#include <algorithm>

namespace residua {
namespace {

constexpr std::size_t blockBytes = 1 << 20;

SharedBytes decoded(const Source& source, const std::string& encoding) {
    Spool text;
    const char* position = source.bytes.data();
    const bool isWhole = decode(source.bytes, encoding, [&](std::string_view block, std::size_t used) {
        text.append(block);
        position = source.bytes.data() + used;
        source.reportProgress(position);
    });
    if (!isWhole)
        throw UnclearText(source.name, source.lineOf(position),
                          {"the text is not " + encoding, "save it as UTF-8, or name its own with --encoding"});
    return std::move(text).finish();
}

bool endsLinesWithReturns(std::string_view bytes) {
    constexpr auto none = std::string_view::npos;
    const std::string_view start = bytes.substr(0, blockBytes);
    return start.find('\n') == none && start.find('\r') != none && start.find('\0') == none;
}

SharedBytes withLineFeeds(const Source& source) {
    Spool text;
    for (std::size_t at = 0; at < source.bytes.size(); at += blockBytes) {
        source.reportProgress(source.bytes.data() + at);
        std::string block(source.bytes.substr(at, blockBytes));
        std::ranges::replace(block, '\r', '\n');
        text.append(block);
    }
    return std::move(text).finish();
}

Source inUtf8(Source source, SharedBytes& storage) {
    if (source.bytes.starts_with("\xef\xbb\xbf")) {
        source.bytes.remove_prefix(3);
        source.isOnDisk = false;
        return source;
    }
    std::string encoding = source.options.encoding;
    if (source.bytes.starts_with(std::string_view("\xff\xfe\0\0", 4))) {
        encoding = "UTF-32";
    } else if (source.bytes.starts_with("\xff\xfe") || source.bytes.starts_with("\xfe\xff")) {
        encoding = "UTF-16";
        source.bytes.remove_suffix(source.bytes.size() % 2); // a line feed that a shell has added
    } else if (!encoding.empty() && source.bytes.substr(0, 4096).find('\0') != std::string_view::npos &&
               !lowercase(encoding).starts_with("utf")) {
        source.fail("--encoding applies to text, and this file is binary");
    }
    if (encoding.empty())
        return source;
    storage = decoded(source, encoding);
    return source.derived(source.name, *storage);
}

} // namespace

Source plainText(const Source& raw, SharedBytes& storage) {
    Source text = inUtf8(raw, storage);
    if (!endsLinesWithReturns(text.bytes))
        return text;
    storage = withLineFeeds(text);
    return raw.derived(raw.name, *storage);
}

} // namespace residua
