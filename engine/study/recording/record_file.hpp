#pragma once

#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

namespace residua::recording {

/// A named array of a recording's file.
struct Record {
    std::string name;
    std::string text;            ///< if it is one
    std::vector<double> numbers; ///< of any type; a double holds every index
};

/// Reads a file of records while it grows. A last record that is not whole has simply not come yet.
class RecordFile {
public:
    explicit RecordFile(std::string path) : path_(std::move(path)) {}

    /// Nothing at the present end, or if the file is gone. Throws InputError for damage.
    std::optional<Record> next();
    /// Throws an InputError that says what is damaged, unless this holds.
    void require(bool holds, std::string_view fault) const;
    /// One of a record's numbers, which must be whole, from 0 up to `most`.
    std::int64_t whole(const Record& record, std::size_t index, double most = 0x1p53) const;

private:
    std::optional<Record> read();

    std::string path_;
    std::ifstream in_; ///< open only between a first record and the end, since there may be thousands of files
    std::uint64_t position_ = 0, size_ = 0;
};

} // namespace residua::recording
