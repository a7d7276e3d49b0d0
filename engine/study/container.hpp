#pragma once

// The layer of a study file that knows nothing of studies: a ZIP archive with a tree of JSON, whose long arrays and
// embedded files lie beside it. A Node either reads or writes, so one function describes a struct for both.

#include "engine/io/bytes.hpp"

#include <nlohmann/json_fwd.hpp>

#include <cstring>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace residua::saved {

class Container;

/// A place in the tree. When writing, it lasts until its parent gets another child.
class Node {
public:
    bool reading() const;
    /// When reading, whether there is a value here that is not null.
    bool present() const;
    Node operator[](std::string_view key) const;
    /// When writing, makes this a list of so many items. Returns their number.
    std::size_t items(std::size_t count) const;
    Node item(std::size_t index) const;
    std::vector<std::string> keys() const;

    void transfer(bool& value) const;
    void transfer(std::int64_t& value) const;
    void transfer(double& value) const;
    void transfer(std::string& value) const;
    /// An embedded file.
    void transfer(SharedBytes& content) const;

    /// An array of numbers. When writing, it must last as long as the container, as scratch() does.
    template <class Number>
    void numbers(std::vector<Number>& values) const {
        static_assert(std::is_same_v<Number, double> || std::is_same_v<Number, std::int32_t> ||
                      std::is_same_v<Number, std::int64_t>);
        const char* type = std::is_same_v<Number, double> ? "float64" : sizeof(Number) == 4 ? "int32" : "int64";
        std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number));
        transferArray(type, sizeof(Number), bytes);
        if (!reading())
            return;
        values.resize(bytes.size() / sizeof(Number));
        if (!bytes.empty())
            std::memcpy(values.data(), bytes.data(), bytes.size());
    }
    template <class Number>
    std::vector<Number>& scratch() const {
        const auto values = std::make_shared<std::vector<Number>>();
        keep(values);
        return *values;
    }

    /// When reading, throws an InputError that says what is damaged unless this holds.
    void require(bool holds, std::string_view fault) const;

private:
    friend Container;
    Node(Container& container, nlohmann::ordered_json* json, std::string place)
        : container_(&container), json_(json), place_(std::move(place)) {}
    void transferArray(const char* type, std::size_t width, std::string_view& bytes) const;
    void keep(std::shared_ptr<const void> owner) const;

    Container* container_;
    nlohmann::ordered_json* json_; ///< null for a key that the file lacks
    std::string place_;
};

class Container {
public:
    /// An empty one, to be filled and written.
    Container();
    /// Reads a file. Throws InputError or Cancelled.
    Container(const std::string& path, TaskControl& control);
    ~Container();

    Node root();
    /// Stops early if the stream fails. Throws Cancelled.
    void write(std::ostream& out, TaskControl& control) const;

    /// Whether a file that begins so is one.
    static bool recognises(std::string_view start);

private:
    friend Node;
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace residua::saved
