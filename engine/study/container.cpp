#include "engine/study/container.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/io/archives/archive.hpp"
#include "engine/io/file_bytes.hpp"
#include "engine/io/unicode.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <bit>
#include <cmath>
#include <ctime>
#include <map>
#include <ostream>
#include <unordered_map>

namespace residua::saved {
namespace {

static_assert(std::endian::native == std::endian::little, "the arrays are little-endian");

using Json = nlohmann::json;

const std::string treeName = "study.json";

/// In the order of NumberType.
constexpr struct NumberFormat {
    std::string_view name, numpyName;
    std::size_t width;
} numberFormats[] = {{"float64", "<f8", 8}, {"int32", "<i4", 4}, {"int64", "<i8", 8}, {"uint8", "|u1", 1}};

const NumberFormat& formatOf(NumberType type) {
    return numberFormats[static_cast<std::size_t>(type)];
}

/// The start of a .npy file of version 1.0 with one dimension. Its two bytes of length, 118, are those of a "v".
constexpr std::size_t npyHeaderBytes = 128;
std::string npyHeader(const NumberFormat& format, std::size_t bytes) {
    using namespace std::string_literals;
    std::string header =
        "\x93NUMPY\x01\0v\0"s + fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({},), }}",
                                            format.numpyName, bytes / format.width);
    header.resize(npyHeaderBytes - 1, ' ');
    return header + '\n';
}

std::size_t valuesIn(const Json& json) {
    std::size_t values = 1;
    if (json.is_structured())
        for (const Json& child : json)
            values += valuesIn(child);
    return values;
}

/// The way from `json` down to `wanted`, such as "/runs/0".
std::optional<std::string> wayTo(const Json& json, const Json* wanted) {
    if (&json == wanted)
        return "";
    if (json.is_structured())
        for (const auto& [key, child] : json.items())
            if (const auto way = wayTo(child, wanted))
                return "/" + key + *way;
    return std::nullopt;
}

/// Follows a text of JSON without keeping it, and stops at the first limit that it passes. A tree is walked by
/// recursion, and takes many times the memory of its text.
class TreeLimits final : public nlohmann::json_sax<Json> {
public:
    static constexpr std::size_t mostBytes = 64 << 20, mostValues = 3'000'000, mostDepth = 32, mostKeys = 1000;

    /// Empty if the text is within the limits.
    static std::string faultOf(std::string_view text) {
        TreeLimits limits;
        Json::sax_parse(text, &limits);
        return limits.fault_;
    }

    bool null() override { return count(); }
    bool boolean(bool /*value*/) override { return count(); }
    bool number_integer(number_integer_t /*value*/) override { return count(); }
    bool number_unsigned(number_unsigned_t /*value*/) override { return count(); }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return count(); }
    bool string(string_t& /*value*/) override { return count(); }
    bool binary(binary_t& /*value*/) override { return count(); }
    bool start_object(std::size_t /*size*/) override { return enter(); }
    bool start_array(std::size_t /*size*/) override { return enter(); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }
    bool key(string_t& /*name*/) override { return within(++keys_.back(), mostKeys, "keys in an object"); }
    bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const Json::exception& /*error*/) override {
        fault_ = "is not JSON";
        return false;
    }

private:
    bool within(std::size_t amount, std::size_t most, std::string_view what) {
        if (amount > most)
            fault_ = fmt::format("has more than {} {}, which is the limit", most, what);
        return amount <= most;
    }
    bool count() { return within(++values_, mostValues, "values"); }
    bool enter() {
        keys_.push_back(0);
        return count() && within(keys_.size(), mostDepth, "levels of nesting");
    }
    bool leave() {
        keys_.pop_back();
        return true;
    }

    std::vector<std::size_t> keys_; ///< so far, of each level
    std::size_t values_ = 0;
    std::string fault_;
};

/// A file of the archive that is being written.
struct Entry {
    std::string name;
    std::vector<std::string_view> pieces;
    std::size_t size = 0;
    bool isCompressed = true;

    void add(std::string_view piece) {
        pieces.push_back(piece);
        size += piece.size();
    }
};

/// All the arrays of one type, end to end.
struct Pool {
    Entry written;
    std::unordered_map<std::string_view, std::size_t> starts; ///< of the written arrays, by their content
    std::optional<std::string_view> read;
    std::size_t offsetUnit = 0; ///< in bytes, when reading
};

class ZipWriter {
public:
    explicit ZipWriter(std::ostream& out) {
        archive_write_set_format_zip(zip_.get());
        archive_write_set_options(zip_.get(), "zip:compression-level=1");
        archive_write_set_bytes_in_last_block(zip_.get(), 1);
        // A failure stays in the stream, where the caller finds it.
        const auto put = [](archive*, void* stream, const void* bytes, std::size_t size) {
            static_cast<std::ostream*>(stream)->write(static_cast<const char*>(bytes),
                                                      static_cast<std::streamsize>(size));
            return static_cast<la_ssize_t>(size);
        };
        check(archive_write_open(zip_.get(), &out, nullptr, put, nullptr));
    }

    void begin(const Entry& entry) {
        check(entry.isCompressed ? archive_write_zip_set_compression_deflate(zip_.get())
                                 : archive_write_zip_set_compression_store(zip_.get()));
        const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> header(archive_entry_new(),
                                                                                   archive_entry_free);
        archive_entry_set_pathname(header.get(), entry.name.c_str());
        archive_entry_set_size(header.get(), static_cast<la_int64_t>(entry.size));
        archive_entry_set_mode(header.get(), AE_IFREG | 0644);
        archive_entry_set_mtime(header.get(), std::time(nullptr), 0);
        check(archive_write_header(zip_.get(), header.get()));
    }
    void add(std::string_view bytes) { check(archive_write_data(zip_.get(), bytes.data(), bytes.size())); }
    void close() { check(archive_write_close(zip_.get())); }

private:
    void check(la_ssize_t status) const {
        if (status < 0)
            throw std::runtime_error(std::string("The study cannot be packed: ") + archive_error_string(zip_.get()));
    }

    std::unique_ptr<archive, decltype(&archive_write_free)> zip_{archive_write_new(), archive_write_free};
};

} // namespace

struct Container::Parts {
    Json tree = Json::object();

    std::string path; ///< empty when writing
    std::map<std::string, SharedBytes> members;

    std::array<Pool, std::size(numberFormats)> pools;
    std::vector<std::shared_ptr<const void>> kept;

    Pool& poolOf(NumberType type) { return pools[static_cast<std::size_t>(type)]; }
};

Container::Container() : parts_(std::make_unique<Parts>()) {}

Container::Container(const std::string& path, TaskControl& control) : Container() {
    parts_->path = path;
    const FileBytes file(path, control);
    if (!file.view().starts_with("PK\x03\x04"))
        throw InputError(path, file.view().empty() ? "the study is damaged: the file is empty"
                                                   : "this is not a Residua study, or its beginning is damaged");
    const Source source{
        path + ": the study cannot be opened", file.view(), control, {}, false, file.content()->isMapped()};
    for (Member& member : unpack(source, {treeName, TreeLimits::mostBytes}))
        parts_->members[member.name] = std::move(member.content);
    if (!parts_->members.contains(treeName))
        throw InputError(path, "this is not a Residua study, or it is damaged: it holds no " + treeName);
    const std::string_view text = parts_->members[treeName]->view();
    const std::string fault = TreeLimits::faultOf(text);
    root().require(fault.empty(), fault);
    parts_->tree = Json::parse(text);
    root().require(parts_->tree.is_object(), "is not a JSON object");
    for (std::size_t k = 0; const NumberFormat& format : numberFormats) {
        Pool& pool = parts_->pools[k++];
        const SharedBytes content = member(fmt::format("{}.npy", format.name));
        if (!content)
            continue;
        pool.read = content->view().substr(std::min(npyHeaderBytes, content->view().size()));
        pool.offsetUnit = format.width;
        if (!content->view().starts_with(npyHeader(format, pool.read->size())))
            throw InputError(path, fmt::format("the study is damaged: {0}.npy is not an array of {0}", format.name));
    }
}

Container::~Container() = default;

Node Container::root() {
    return {*this, &parts_->tree};
}

SharedBytes Container::member(const std::string& name) const {
    const auto found = parts_->members.find(name);
    return found != parts_->members.end() ? found->second : nullptr;
}

void Container::readArraysFrom(const std::string& name) {
    if (const SharedBytes content = member(name))
        for (Pool& pool : parts_->pools)
            pool = {.read = content->view(), .offsetUnit = 1};
}

void Container::checkSize() const {
    if (valuesIn(parts_->tree) > TreeLimits::mostValues)
        throw InputError(fmt::format("The study cannot be saved: its {} would have more than {} values, which is the "
                                     "limit. Save fewer systems or runs.",
                                     treeName, TreeLimits::mostValues));
}

bool Container::recognises(std::string_view start) {
    constexpr std::size_t firstNameAt = 30;
    return start.starts_with("PK\x03\x04") && start.find(treeName) == firstNameAt;
}

void Container::write(std::ostream& out, TaskControl& control) const {
    constexpr std::size_t mostIndentedValues = 100'000;
    const int indent = valuesIn(parts_->tree) <= mostIndentedValues ? 1 : -1;
    const std::string tree = parts_->tree.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
    std::vector<Entry> entries{{treeName, {tree}, tree.size()}};
    std::array<std::string, std::size(numberFormats)> headers;
    for (std::size_t k = 0; k < headers.size(); ++k) {
        Entry& entry = entries.emplace_back(parts_->pools[k].written);
        headers[k] = npyHeader(numberFormats[k], entry.size);
        entry.name = fmt::format("{}.npy", numberFormats[k].name);
        entry.pieces.insert(entry.pieces.begin(), headers[k]);
        entry.size += npyHeaderBytes;
        entry.isCompressed = static_cast<NumberType>(k) != NumberType::float64; // computed numbers hardly shrink
    }
    double total = 0, done = 0;
    for (const Entry& entry : entries)
        total += static_cast<double>(entry.size);

    constexpr std::size_t blockBytes = 1 << 20;
    ZipWriter zip(out);
    for (const Entry& entry : entries) {
        zip.begin(entry);
        for (const std::string_view piece : entry.pieces) {
            for (std::size_t at = 0; at < piece.size(); at += blockBytes) {
                if (!out)
                    return;
                control.report("Saving", (done + static_cast<double>(at)) / total);
                const std::string_view block = piece.substr(at, blockBytes);
                zip.add(block);
            }
            done += static_cast<double>(piece.size());
        }
    }
    zip.close();
}

bool Node::reading() const {
    return !container_->parts_->path.empty();
}

bool Node::present() const {
    return lackedKeys_.empty() && !json_->is_null();
}

void Node::require(bool holds, std::string_view fault) const {
    if (holds || !reading())
        return;
    const Container::Parts& parts = *container_->parts_;
    throw InputError(parts.path, fmt::format("the study is damaged: {}{}{} {}", treeName,
                                             wayTo(parts.tree, json_).value_or(""), lackedKeys_, fault));
}

Node Node::operator[](std::string_view key) const {
    if (!reading())
        return {*container_, &(*json_)[key]};
    if (present()) {
        require(json_->is_object(), "is not an object");
        if (const auto child = json_->find(key); child != json_->end())
            return {*container_, &*child};
    }
    return {*container_, json_, (lackedKeys_ + '/').append(key)};
}

std::size_t Node::items(std::size_t count) const {
    if (!reading())
        *json_ = Json::array_t(count);
    require(!present() || json_->is_array(), "is not a list");
    return present() ? json_->size() : 0;
}

Node Node::item(std::size_t index) const {
    return {*container_, &json_->at(index)};
}

Node Node::append() const {
    return {*container_, &json_->emplace_back()};
}

std::vector<std::string> Node::keys() const {
    std::vector<std::string> keys;
    if (present())
        for (auto child = json_->begin(); json_->is_object() && child != json_->end(); ++child)
            keys.push_back(child.key());
    return keys;
}

void Node::transfer(bool& value) const {
    if (!reading())
        *json_ = value;
    require(present() && json_->is_boolean(), "is neither true nor false");
    if (reading())
        value = json_->get<bool>();
}

void Node::transfer(std::int64_t& value) const {
    if (!reading())
        *json_ = value;
    require(present() && json_->is_number_integer(), "is not a whole number");
    if (reading())
        value = json_->get<std::int64_t>();
}

void Node::transfer(double& value) const {
    if (!reading()) {
        *json_ = std::isfinite(value) ? Json(value) : Json(std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
        return;
    }
    require(present() && (json_->is_number() || *json_ == "nan" || *json_ == "inf" || *json_ == "-inf"),
            "is not a number");
    value = json_->is_number() ? json_->get<double>() : std::stod(json_->get<std::string>());
}

void Node::transfer(std::string& value) const {
    if (!reading()) {
        if (isUtf8(value))
            *json_ = value;
        else
            (*json_)["bytes"] = std::vector<std::uint8_t>(value.begin(), value.end());
    } else if (present() && json_->is_string()) {
        value = json_->get<std::string>();
    } else {
        require(present() && json_->contains("bytes"), "is not text");
        const Node bytes = (*this)["bytes"];
        value.resize(bytes.items(0));
        for (std::size_t k = 0; k < value.size(); ++k) {
            std::int64_t byte = 0;
            bytes.item(k).transfer(byte);
            value[k] = static_cast<char>(byte);
        }
    }
}

std::string_view Node::readArray(NumberType type) const {
    const NumberFormat& format = formatOf(type);
    const Pool& pool = container_->parts_->poolOf(type);
    std::string name;
    std::int64_t offset = 0, count = 0;
    (*this)["type"].transfer(name);
    (*this)["offset"].transfer(offset);
    (*this)["count"].transfer(count);
    require(name == format.name, "is an array of another type");
    require(pool.read.has_value(), "needs numbers that the archive lacks");
    const auto first = static_cast<std::size_t>(offset), length = static_cast<std::size_t>(count);
    require(first <= pool.read->size() / pool.offsetUnit &&
                length <= (pool.read->size() - first * pool.offsetUnit) / format.width,
            "lies outside the archive's numbers");
    requireMemory(static_cast<double>(length * format.width));
    return pool.read->substr(first * pool.offsetUnit, length * format.width);
}

void Node::describeArray(NumberType type, std::size_t firstByte, std::size_t bytes) const {
    const NumberFormat& format = formatOf(type);
    *json_ = {{"type", format.name}, {"offset", firstByte / format.width}, {"count", bytes / format.width}};
}

void Node::writeArray(NumberType type, std::string_view bytes) const {
    Pool& pool = container_->parts_->poolOf(type);
    const auto [start, isNew] = pool.starts.try_emplace(bytes, pool.written.size);
    if (isNew)
        pool.written.add(bytes);
    describeArray(type, start->second, bytes.size());
}

void Node::rows(std::span<std::vector<double>* const> vectors, std::size_t width) const {
    if (!reading()) {
        Entry& written = container_->parts_->poolOf(NumberType::float64).written;
        const std::size_t first = written.size;
        for (const std::vector<double>* row : vectors)
            written.add({reinterpret_cast<const char*>(row->data()), row->size() * sizeof(double)});
        describeArray(NumberType::float64, first, written.size - first);
        return;
    }
    const std::string_view bytes = readArray(NumberType::float64);
    const std::size_t rowBytes = width * sizeof(double);
    require(bytes.size() == vectors.size() * rowBytes, "does not hold a value for each unknown");
    for (std::size_t k = 0; k < vectors.size() && width > 0; ++k) {
        vectors[k]->resize(width);
        std::memcpy(vectors[k]->data(), bytes.data() + k * rowBytes, rowBytes);
    }
}

void Node::keep(std::shared_ptr<const void> owner) const {
    container_->parts_->kept.push_back(std::move(owner));
}

} // namespace residua::saved
