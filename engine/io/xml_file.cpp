#include "engine/io/xml_file.hpp"

#include "engine/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace residua {

XmlFile::XmlFile(const Source& source, unsigned options) : source_(source) {
    constexpr double documentPerByte = 4;
    requireMemory(documentPerByte * static_cast<double>(source.bytes.size()));
    const auto parsed = document_.load_buffer(source.bytes.data(), source.bytes.size(), options);
    if (!parsed)
        source.fail(at(parsed.offset),
                    fmt::format("the XML is broken or cut short: {}", lowercase(parsed.description())));
}

const char* XmlFile::at(std::ptrdiff_t offset) const {
    return source_.bytes.data() + std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(source_.bytes));
}

} // namespace residua
