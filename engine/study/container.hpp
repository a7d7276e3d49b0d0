#pragma once

// The layer of a study file that knows nothing of studies: a ZIP archive with a tree of JSON, whose long arrays lie
// beside it, in one .npy member for each type of number. A Node either reads or writes, so one function describes a
// struct for both.

#include "engine/io/bytes.hpp"

#include <nlohmann/json_fwd.hpp>

#include <array>
#include <cstring>
#include <iosfwd>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace residua::saved {

class Container;

enum class NumberType { float64, int32, int64, uint8 };

constexpr NumberType typeOf(double /*number*/) {
    return NumberType::float64;
}
constexpr NumberType typeOf(std::int32_t /*number*/) {
    return NumberType::int32;
}
constexpr NumberType typeOf(std::int64_t /*number*/) {
    return NumberType::int64;
}
constexpr NumberType typeOf(std::uint8_t /*number*/) {
    return NumberType::uint8;
}
template <class Number, std::size_t Size>
constexpr NumberType typeOf(const std::array<Number, Size>& /*numbers*/) {
    return typeOf(Number());
}
template <class Choice>
    requires std::is_enum_v<Choice>
constexpr NumberType typeOf(Choice /*choice*/) {
    return typeOf(std::underlying_type_t<Choice>());
}

/// A place in the tree. When writing, an item of a list lasts until the list grows.
class Node {
public:
    bool reading() const;
    /// When reading, whether there is a value here that is not null.
    bool present() const;
    Node operator[](std::string_view key) const;
    /// When writing, makes this a list of so many items. Returns their number.
    std::size_t items(std::size_t count) const;
    Node item(std::size_t index) const;
    /// When writing, adds an item to this list.
    Node append() const;
    std::vector<std::string> keys() const;

    void transfer(bool& value) const;
    void transfer(std::int64_t& value) const;
    void transfer(double& value) const;
    void transfer(std::string& value) const;

    /// An array of numbers, or of points. When writing, it must last as long as the container, as scratch() does, and
    /// equal arrays share their place in the file.
    template <class Item>
    void numbers(std::vector<Item>& values) const {
        if (!reading()) {
            writeArray(typeOf(Item()), {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Item)});
            return;
        }
        const std::string_view bytes = readArray(typeOf(Item()));
        require(bytes.size() % sizeof(Item) == 0, "does not hold whole points");
        values.resize(bytes.size() / sizeof(Item));
        if (!bytes.empty())
            std::memcpy(values.data(), bytes.data(), bytes.size());
    }
    /// One array for several vectors, each of `width` numbers.
    void rows(std::span<std::vector<double>* const> vectors, std::size_t width) const;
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
    Node(Container& container, nlohmann::json* json, std::string lackedKeys = {})
        : container_(&container), json_(json), lackedKeys_(std::move(lackedKeys)) {}
    std::string_view readArray(NumberType type) const;
    void writeArray(NumberType type, std::string_view bytes) const;
    void describeArray(NumberType type, std::size_t firstByte, std::size_t bytes) const;
    void keep(std::shared_ptr<const void> owner) const;

    Container* container_;
    nlohmann::json* json_;   ///< for a key that the file lacks, the nearest value above it
    std::string lackedKeys_; ///< the way from there, such as "/view/run"
};

class Container {
public:
    /// An empty one, to be filled and written.
    Container();
    /// Reads a file. Throws InputError or Cancelled.
    Container(const std::string& path, TaskControl& control);
    ~Container();

    Node root();
    /// A file of the archive that was read, or null.
    SharedBytes member(const std::string& name) const;
    /// Finds the arrays in this one member, by offsets that count bytes, as they lay before there were .npy members.
    void readArraysFrom(const std::string& name);

    /// Throws InputError if the tree has more values than a reader takes.
    void checkSize() const;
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
