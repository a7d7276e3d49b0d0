#include "engine/io/archives/archive.hpp"

#include "engine/base/text.hpp"
#include "engine/io/archives/zip_data.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/unicode.hpp"
#include "kernels/exec/backend.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <zlib-ng.h>

#include <algorithm>
#include <clocale>
#include <utility>

namespace residua {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view gzipMagic = "\x1f\x8b";
/// pzstd starts with such a frame.
constexpr std::string_view zstdSkippableMagic = "P*M\x18";

bool isTarOrZip(std::string_view bytes) {
    constexpr std::size_t tarMagicAt = 257;
    return bytes.starts_with("PK\x03\x04") || bytes.starts_with("PK\x05\x06") ||
           (bytes.size() > 512 && bytes.substr(tarMagicAt).starts_with("ustar") && bytes[tarMagicAt - 1] == '\0');
}

/// Watches an archive grow, and refuses it as soon as its size, or the rate at which it expands, is too much.
class Expansion {
public:
    explicit Expansion(const Source& source) : source_(source), most_(static_cast<double>(freeHostBytes()) / 2) {}

    /// For a member whose size the archive states.
    void announce(std::int64_t size) const { requireWithinLimit(produced_ + static_cast<double>(size)); }

    /// For a member that was announced, and is unpacked elsewhere.
    void add(std::uint64_t size) { produced_ += static_cast<double>(size); }

    /// `consumed` counts the archive's bytes so far.
    void append(Spool& bytes, std::string_view block, std::size_t consumed) {
        consumed = std::clamp<std::size_t>(consumed, 1, source_.bytes.size());
        const double share = static_cast<double>(consumed) / static_cast<double>(source_.bytes.size());
        produced_ += static_cast<double>(block.size());
        requireWithinLimit(produced_);
        if (produced_ > nextForecast_) {
            requireWithinLimit(produced_ / share);
            nextForecast_ *= 2;
        }
        bytes.append(block);
        source_.reportProgress(source_.bytes.data() + consumed, "Unpacking");
    }

private:
    void requireWithinLimit(double bytes) const {
        if (bytes > most_)
            source_.fail(fmt::format("the archive would expand to about {}; the limit is half of the free memory, {}",
                                     formatBytes(static_cast<std::size_t>(std::min(bytes, 0x1p63))),
                                     formatBytes(static_cast<std::size_t>(most_))));
    }

    const Source& source_;
    double most_;
    double produced_ = 0;
    double nextForecast_ = 64 << 20; ///< less does not tell the rate
};

constexpr std::size_t blockBytes = 1 << 18;

[[noreturn]] void failDamaged(const Source& source, const char* cause) {
    source.fail(fmt::format("the archive is damaged or cut short ({})",
                            cause != nullptr ? validUtf8(cause) : "it ends too soon"));
}

/// By zlib, because libarchive does not check gzip's checksum.
SharedBytes gunzip(const Source& source) {
    zng_stream stream{};
    constexpr int largestWindowWithGzipHeader = 15 + 16;
    if (zng_inflateInit2(&stream, largestWindowWithGzipHeader) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<zng_stream, decltype(&zng_inflateEnd)> owner(&stream, zng_inflateEnd);
    Expansion expansion(source);
    Spool bytes;
    std::string block(blockBytes, '\0');
    for (std::string_view rest = source.bytes;;) {
        const std::size_t offered = std::min(rest.size(), blockBytes);
        stream.next_in = reinterpret_cast<const std::uint8_t*>(rest.data());
        stream.avail_in = static_cast<std::uint32_t>(offered);
        stream.next_out = reinterpret_cast<std::uint8_t*>(block.data());
        stream.avail_out = blockBytes;
        const int status = zng_inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            failDamaged(source, stream.msg);
        rest.remove_prefix(offered - stream.avail_in);
        expansion.append(bytes, {block.data(), blockBytes - stream.avail_out}, source.bytes.size() - rest.size());
        if (status == Z_STREAM_END) {
            // Streams may follow one another, and zeros may pad the last.
            if (rest.find_first_not_of('\0') == std::string_view::npos)
                return std::move(bytes).finish();
            zng_inflateReset(&stream);
        }
    }
}

/// libarchive gives names in the locale's encoding, and drops those that it cannot spell. While one of these lives,
/// that of its thread is UTF-8.
class Utf8Locale {
public:
    Utf8Locale() {
        static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        before_ = uselocale(utf8);
    }
    ~Utf8Locale() { uselocale(before_); }
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;

private:
    locale_t before_;
};

/// By ZIP's specification, a name that is not UTF-8 is in code page 437.
std::string memberName(std::string_view bytes) {
    if (isUtf8(bytes))
        return composed(bytes);
    std::string name;
    decode(bytes, "IBM437", [&](std::string_view block, std::size_t) { name += block; });
    return name;
}

/// libarchive lists the members, and reads those whose data are not `known`.
std::vector<Member> unpackMembers(const Source& source, const MemberLimit& limit,
                                  std::map<std::int64_t, ZipData> known) {
    std::vector<Member> members;
    if (source.bytes.starts_with(gzipMagic)) {
        members.push_back({{}, gunzip(source)});
        return members;
    }
    const Utf8Locale locale;
    const std::unique_ptr<archive, decltype(&archive_read_free)> owner(archive_read_new(), archive_read_free);
    archive* reader = owner.get();
    const bool hasMembers = isTarOrZip(source.bytes);
    if (hasMembers) {
        archive_read_support_format_tar(reader);
        archive_read_support_format_zip_seekable(reader);
    } else {
        archive_read_support_filter_bzip2(reader);
        archive_read_support_filter_xz(reader);
        archive_read_support_filter_zstd(reader);
        archive_read_support_format_raw(reader);
    }
    if (archive_read_open_memory2(reader, source.bytes.data(), source.bytes.size(), blockBytes) != ARCHIVE_OK)
        failDamaged(source, archive_error_string(reader));

    Expansion expansion(source);
    std::string block(blockBytes, '\0');
    archive_entry* entry = nullptr;
    for (int status = 0; (status = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
        // A warning here is about a name that is not in the encoding that it claims.
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            failDamaged(source, archive_error_string(reader));
        if (archive_entry_filetype(entry) != AE_IFREG)
            continue;
        if (archive_entry_is_encrypted(entry) != 0)
            source.fail("the archive is encrypted; unpack it first");
        if (std::ssize(members) == limits::archiveMembers)
            source.fail(fmt::format("the limit is {} files in an archive", limits::archiveMembers));
        const char* name = archive_entry_pathname(entry);
        Member& member = members.emplace_back();
        if (hasMembers)
            member.name = name != nullptr && *name != '\0' ? memberName(name) : fmt::format("file.{}", members.size());
        const auto requireWithinLimit = [&](std::int64_t size) {
            if (!limit.name.empty() && member.name == limit.name && std::cmp_greater(size, limit.bytes))
                source.fail(fmt::format("the limit for {} is {}", limit.name, formatBytes(limit.bytes)));
        };
        requireWithinLimit(archive_entry_size(entry));
        expansion.announce(std::max<std::int64_t>(archive_entry_size(entry), 0));
        if (const auto data = known.extract(archive_filter_bytes(reader, -1));
            data && std::cmp_equal(data.mapped().size, archive_entry_size(entry))) {
            expansion.add(data.mapped().isDeflated ? data.mapped().size : 0);
            member.content = unzip(source, data.mapped());
            if (!member.content)
                failDamaged(source, fmt::format("{} does not match its checksum", excerpt(member.name)).c_str());
            continue;
        }
        Spool bytes;
        for (la_ssize_t got = 0; (got = archive_read_data(reader, block.data(), block.size())) != 0;) {
            if (got < 0)
                failDamaged(source, archive_error_string(reader));
            requireWithinLimit(static_cast<std::int64_t>(bytes.size()) + got);
            expansion.append(bytes, {block.data(), static_cast<std::size_t>(got)}, archive_filter_bytes(reader, -1));
        }
        member.content = std::move(bytes).finish();
    }
    return members;
}

} // namespace

bool isArchive(std::string_view bytes) {
    return isTarOrZip(bytes) || bytes.starts_with(gzipMagic) ||
           bytes.starts_with("\xfd"
                             "7zXZ\0"sv) ||
           bytes.starts_with("\x28\xb5\x2f\xfd") || bytes.starts_with(zstdSkippableMagic) ||
           (bytes.starts_with("BZh") && bytes.size() > 10 && bytes.substr(4, 6) == "1AY&SY");
}

std::vector<Member> unpack(const Source& source, const MemberLimit& limit) {
    return unpackMembers(source, limit, {});
}

std::vector<Member> unpackInPlace(const Source& source) {
    return unpackMembers(source, {}, findZipData(source));
}

} // namespace residua
