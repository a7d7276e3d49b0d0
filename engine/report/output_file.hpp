#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <span>
#include <stdexcept>
#include <string>

namespace residua {

struct Study;

class DiskFull : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws InputError if `path` cannot be written, or is one of the inputs.
void checkWritable(const std::string& path, std::span<const std::string> inputs);
/// The same for the files that a study was made from, wherever they lie now.
void checkWritableFrom(const Study& study, const std::string& path);

/// Throws InputError if two of the paths, which are writable, lead to one file.
void checkDistinct(std::span<const std::string> paths);

/// A hidden temporary folder inside `parent`, which is deleted with its content unless keep() says otherwise.
class DraftFolder {
public:
    /// Throws InputError or DiskFull.
    explicit DraftFolder(const std::filesystem::path& parent);
    ~DraftFolder();
    DraftFolder(const DraftFolder&) = delete;
    DraftFolder& operator=(const DraftFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }
    void keep(bool kept) { kept_ = kept; }

private:
    std::filesystem::path path_;
    bool kept_ = false;
};

/// Writes a file atomically: `write` fills a temporary file of the same ending beside `path`, which then replaces it.
/// Throws InputError or DiskFull.
void replaceFile(const std::string& path, const std::function<void(const std::string& draft)>& write);

/// Fills a new file from a stream that writes numbers the same way in every locale. Throws InputError or DiskFull.
void writeStream(const std::string& path, const std::function<void(std::ostream&)>& write);

/// Gives `path` the content of a whole file that will not be changed again, by a hard link where there are such.
void replaceByCopy(const std::string& path, const std::string& original);

/// replaceFile() and writeStream() in one.
void replaceByStream(const std::string& path, const std::function<void(std::ostream&)>& write);

} // namespace residua
