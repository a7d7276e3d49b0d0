#pragma once

#include "engine/io/bytes.hpp"

namespace residua {

struct Input;
struct LoadOptions;
struct Source;

/// While one lives, every FileBytes of its thread takes its content from it, and not from the disk.
class FileSupply {
public:
    FileSupply();
    virtual ~FileSupply();
    FileSupply(const FileSupply&) = delete;
    FileSupply& operator=(const FileSupply&) = delete;

    /// That of this thread, or null.
    static FileSupply* current();

    /// Within this call a FileBytes reads the disk. Throws InputError.
    /// Null means that the file is to be read from the disk after all.
    virtual SharedBytes contentOf(const std::string& path, TaskControl& control) = 0;
    /// How the input that its files belong to is read.
    virtual const LoadOptions& inputOptions() const = 0;
    /// Whether it has a file of its own in place of the disk's.
    virtual bool holds(const std::string& /*path*/) const { return false; }
    /// Whether the user has let the files that come through it include others from outside their folders.
    virtual bool allowsOutsideFiles() const { return false; }
    /// What one of the files that the user named holds: the result of `read`, or a saved one in its place.
    virtual Input inputOf(const std::string& name, const std::function<Input()>& read);
    /// Calls `read`, or a reader that stands in for it, on what has come of one of its files.
    virtual Input interpret(const Source& source, Input (*read)(const Source&));
};

/// The content of a file: mapped into memory, or read to its end if it is a pipe.
class FileBytes {
public:
    /// Throws InputError.
    FileBytes(const std::string& path, TaskControl& control);

    const SharedBytes& content() const { return content_; }
    std::string_view view() const { return content_->view(); }
    /// Whether the content is mapped from the file at `path` itself.
    bool isOnDisk() const { return isOnDisk_; }

private:
    SharedBytes content_;
    bool isOnDisk_ = false;
};

/// Everything that comes from a descriptor until its end. A silent writer does not keep the TaskControl from
/// cancelling.
SharedBytes readToEnd(const Descriptor& descriptor, TaskControl& control);

} // namespace residua
