#pragma once

#include "engine/model/graph.hpp"

#include <map>

namespace residua {

/// Collects the attributes of a file's vertices, or of its edges.
class AttributeTable {
public:
    using Key = std::size_t;
    /// Attributes; the values of any more are dropped.
    static constexpr Key most = 256;

    /// The attribute of this name, made on first use.
    Key key(std::string_view name);
    /// A later value replaces an earlier one. It is quickest if the items ascend.
    void set(Key key, Index item, std::string_view value) {
        if (key == most || value.empty() || !canAppend(attributes_[key], item, value))
            return setAnyhow(key, item, value);
        GraphAttribute& attribute = attributes_[key];
        attribute.items.push_back(item);
        attribute.text += value;
        attribute.ends.push_back(std::ssize(attribute.text));
    }
    void set(std::string_view name, Index item, std::string_view value) { set(key(name), item, value); }
    /// Takes a type by its name in GraphML or GEXF. Two that differ declare none.
    void declare(Key key, std::string_view type);
    /// Makes room for so many values of an attribute.
    void expect(Key key, std::size_t values);
    /// Adds the values of a table that was filled in order, whose item 0 is `first` here.
    void append(const AttributeTable& other, Index first);

    /// Those that have values. Adds a note if some were dropped.
    std::vector<GraphAttribute> finish(std::vector<std::string>& notes);

private:
    static bool canAppend(const GraphAttribute& attribute, Index item, std::string_view value) {
        return !attribute.items.empty() && attribute.items.back() < item &&
               attribute.items.size() < attribute.items.capacity() &&
               attribute.text.size() + value.size() <= attribute.text.capacity();
    }
    void setAnyhow(Key key, Index item, std::string_view value);

    std::vector<GraphAttribute> attributes_;
    std::map<std::string, Key, std::less<>> keys_;
    std::map<Key, std::map<Index, std::string>> late_; ///< values that came out of order
    std::map<Key, std::string> types_;
    bool hasDropped_ = false;
};

} // namespace residua
