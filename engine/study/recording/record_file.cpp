#include "engine/study/recording/record_file.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/room.hpp"
#include "engine/recorder/residua.h"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>

namespace residua::recording {
namespace {

template <class Number>
std::vector<double> widened(const std::vector<double>& words, std::size_t count) {
    std::vector<double> numbers(count);
    for (std::size_t k = 0; k < count; ++k) {
        Number number = 0;
        std::memcpy(&number, reinterpret_cast<const char*>(words.data()) + k * sizeof number, sizeof number);
        numbers[k] = static_cast<double>(number);
    }
    return numbers;
}

} // namespace

void RecordFile::require(bool holds, std::string_view fault) const {
    if (!holds)
        throw InputError(path_, fmt::format("the recording is damaged: {}, near byte {}", fault, position_));
}

std::int64_t RecordFile::whole(const Record& record, std::size_t index, double most) const {
    const double number = index < record.numbers.size() ? record.numbers[index] : -1;
    require(number >= 0 && number <= most && number == std::floor(number), "a count is missing or out of range");
    return static_cast<std::int64_t>(number);
}

std::optional<Record> RecordFile::read() {
    ResiduaRecord head{};
    const std::uint64_t left = size_ - position_;
    if (left < sizeof head || !in_.read(reinterpret_cast<char*>(&head), sizeof head))
        return std::nullopt;
    require(head.headCheck == residuaChecksum(&head, sizeof head - 8), "a record's heading is not as it was written");
    require(head.type == residuaText || head.type == residuaInt32 || head.type == residuaInt64 ||
                head.type == residuaDouble,
            "a record has an unknown type");
    const std::size_t bytes = residuaPadded(head.type, head.count);
    if (head.count > left || bytes > left - sizeof head)
        return std::nullopt;
    if (bytes > 1 << 24)
        requireRoom(0, 3.0 * static_cast<double>(bytes));
    std::vector<double> words(bytes / 8);
    if (!in_.read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(bytes)))
        return std::nullopt;
    require(head.dataCheck == residuaChecksum(words.data(), bytes), "a record's numbers are not as they were written");
    position_ += sizeof head + bytes;

    Record record{std::string(head.name, strnlen(head.name, sizeof head.name))};
    if (head.type == residuaText)
        record.text.assign(reinterpret_cast<const char*>(words.data()), head.count);
    else
        record.numbers = head.type == residuaInt32   ? widened<std::int32_t>(words, head.count)
                         : head.type == residuaInt64 ? widened<std::int64_t>(words, head.count)
                                                     : std::move(words);
    return record;
}

std::optional<Record> RecordFile::next() {
    if (!in_.is_open()) {
        std::error_code gone;
        size_ = std::filesystem::file_size(path_, gone);
        if (gone || size_ <= position_)
            return std::nullopt;
        in_.open(path_, std::ios::binary);
        in_.seekg(static_cast<std::streamoff>(position_));
    }
    const bool isFirst = position_ == 0;
    std::optional<Record> record = read();
    if (!record) {
        in_.close();
    } else if (isFirst) {
        require(record->name == "recording", "it does not begin as one");
        if (whole(*record, 0) > residuaVersion)
            throw InputError(path_, "a newer Residua made this recording; update Residua to open it");
    }
    return record;
}

} // namespace residua::recording
