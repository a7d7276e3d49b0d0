#include "engine/io/archives/zip_data.hpp"

#include "engine/io/limits.hpp"
#include "kernels/exec/host_pages.hpp"

#include <zlib-ng.h>

namespace residua {
namespace {

constexpr std::size_t stepBytes = 1 << 20;

/// Zero where the bytes are too few.
template <class Number>
Number littleEndianAt(std::string_view bytes, std::size_t at) {
    Number number = 0;
    for (std::size_t k = 0; at + sizeof number <= bytes.size() && k < sizeof number; ++k)
        number |= static_cast<Number>(Number{static_cast<std::uint8_t>(bytes[at + k])} << 8 * k);
    return number;
}

std::uint32_t checksumWith(std::uint32_t checksum, std::string_view block) {
    return zng_crc32_z(checksum, reinterpret_cast<const std::uint8_t*>(block.data()), block.size());
}

SharedBytes checkedInPlace(const Source& source, const ZipData& data) {
    std::uint32_t checksum = 0;
    for (std::size_t at = 0; at < data.packed.size(); at += stepBytes) {
        // Unlike reportProgress(), this keeps the pages, which are about to be read again.
        source.control.report("Unpacking", static_cast<double>(data.packed.data() + at - source.bytes.data()) /
                                               static_cast<double>(source.bytes.size()));
        checksum = checksumWith(checksum, data.packed.substr(at, stepBytes));
    }
    const bool isWhole = checksum == data.checksum && data.size == data.packed.size();
    return isWhole ? std::make_shared<const Bytes>(nullptr, data.packed) : nullptr;
}

SharedBytes inflated(const Source& source, const ZipData& data) {
    zng_stream stream{};
    constexpr int largestWindow = 15;
    if (zng_inflateInit2(&stream, data.hasZlibFrame ? largestWindow : -largestWindow) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<zng_stream, decltype(&zng_inflateEnd)> owner(&stream, zng_inflateEnd);
    // The spare byte shows a member that is longer than it says.
    const auto bytes = std::make_shared<UnsetVector<char>>(data.size + 1);
    preferHugePages(bytes->data(), bytes->size());
    std::uint32_t checksum = 0;
    std::size_t size = 0;
    std::string_view rest = data.packed;
    for (int status = Z_OK; status != Z_STREAM_END;) {
        const std::size_t offered = std::min(rest.size(), stepBytes), room = std::min(bytes->size() - size, stepBytes);
        stream.next_in = reinterpret_cast<const std::uint8_t*>(rest.data());
        stream.avail_in = static_cast<std::uint32_t>(offered);
        stream.next_out = reinterpret_cast<std::uint8_t*>(bytes->data() + size);
        stream.avail_out = static_cast<std::uint32_t>(room);
        status = zng_inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            return nullptr;
        rest.remove_prefix(offered - stream.avail_in);
        if (!data.hasZlibFrame)
            checksum = checksumWith(checksum, {bytes->data() + size, room - stream.avail_out});
        size += room - stream.avail_out;
        source.reportProgress(std::to_address(rest.begin()), "Unpacking");
    }
    const bool isWhole = checksum == data.checksum && size == data.size;
    return isWhole ? std::make_shared<const Bytes>(bytes, std::string_view(bytes->data(), size)) : nullptr;
}

} // namespace

// The offsets are those of sections 4.3.7 and 4.5.3 of PKWARE's APPNOTE.TXT.
std::map<std::int64_t, ZipData> findZipData(const Source& source) {
    constexpr std::size_t headerBytes = 30;
    constexpr unsigned encryptedOrUnsized = 0b1001, stored = 0, deflated = 8, zip64Field = 1;
    constexpr std::uint32_t seeZip64 = 0xffffffff;
    std::map<std::int64_t, ZipData> found;
    for (std::string_view rest = source.bytes;
         rest.starts_with("PK\x03\x04") && found.size() < limits::archiveMembers;) {
        const auto shortAt = [&](std::size_t at) -> unsigned { return littleEndianAt<std::uint16_t>(rest, at); };
        const auto longAt = [&](std::size_t at) { return littleEndianAt<std::uint32_t>(rest, at); };
        const std::size_t extra = headerBytes + shortAt(26), start = extra + shortAt(28);
        std::uint64_t packed = longAt(18), size = longAt(22);
        if (packed == seeZip64 && size == seeZip64 && shortAt(extra) == zip64Field) {
            size = littleEndianAt<std::uint64_t>(rest, extra + 4);
            packed = littleEndianAt<std::uint64_t>(rest, extra + 12);
        } else if (packed == seeZip64 || size == seeZip64) {
            break;
        }
        if ((shortAt(6) & encryptedOrUnsized) != 0 || start > rest.size() || packed > rest.size() - start)
            break;
        if (const unsigned method = shortAt(8); method == stored || method == deflated)
            found[rest.data() + start - source.bytes.data()] = {rest.substr(start, packed), size, longAt(14),
                                                                method == deflated};
        rest.remove_prefix(start + packed);
    }
    return found;
}

SharedBytes unzip(const Source& source, const ZipData& data) {
    return data.isDeflated ? inflated(source, data) : checkedInPlace(source, data);
}

} // namespace residua
