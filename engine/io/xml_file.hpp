#pragma once

#include "engine/io/source.hpp"

#include <pugixml.hpp>

namespace residua {

/// A parsed XML file, whose elements can be blamed by their lines.
class XmlFile {
public:
    /// Throws InputError if it is broken. `options` are pugixml's.
    explicit XmlFile(const Source& source, unsigned options = pugi::parse_default);

    pugi::xml_node root() const { return document_.document_element(); }
    /// Where an element or a text starts in the source's bytes.
    const char* placeOf(const pugi::xml_node& node) const { return at(node.offset_debug()); }
    [[noreturn]] void fail(const pugi::xml_node& node, const std::string& cause) const {
        source_.fail(placeOf(node), cause);
    }

private:
    const char* at(std::ptrdiff_t offset) const;

    const Source& source_;
    pugi::xml_document document_;
};

/// Without the prefix of its namespace.
inline std::string_view localName(std::string_view full) {
    return full.substr(full.find(':') + 1);
}
inline bool isElement(const pugi::xml_node& element, std::string_view name) {
    return localName(element.name()) == name;
}
/// The first child of this name in any namespace, or an empty node.
inline pugi::xml_node childNamed(const pugi::xml_node& parent, std::string_view name) {
    return parent.find_child([&](const pugi::xml_node& child) { return isElement(child, name); });
}

} // namespace residua
