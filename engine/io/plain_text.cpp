#include "engine/io/plain_text.hpp"

#include <utf8.h>

#include <algorithm>

namespace residua {
namespace {

constexpr std::size_t blockBytes = 1 << 20;

SharedBytes fromUtf16(const Source& source) {
    const std::string_view bytes = source.bytes;
    const std::size_t high = bytes.front() == '\xfe' ? 0 : 1;
    Spool text;
    std::u16string units;
    try {
        for (std::size_t k = 2; k + 1 < bytes.size(); k += 2) {
            units += static_cast<char16_t>(static_cast<unsigned char>(bytes[k + high]) << 8 |
                                           static_cast<unsigned char>(bytes[k + 1 - high]));
            // A block must not end with the first half of a surrogate pair.
            if (units.size() >= blockBytes && (units.back() & 0xfc00) != 0xd800) {
                text.append(utf8::utf16to8(units));
                units.clear();
                source.reportProgress(bytes.data() + k);
            }
        }
        text.append(utf8::utf16to8(units));
    } catch (const utf8::exception&) {
        source.fail("the file starts like UTF-16 text but is not; save it as UTF-8");
    }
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
    if (source.bytes.starts_with("\xff\xfe") || source.bytes.starts_with("\xfe\xff")) {
        storage = fromUtf16(source);
        return source.derived(source.name, *storage);
    }
    if (source.bytes.starts_with("\xef\xbb\xbf")) {
        source.bytes.remove_prefix(3);
        source.isOnDisk = false;
    }
    return source;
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
