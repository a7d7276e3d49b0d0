#pragma once

#include "kernels/exec/cancel_scope.hpp"

#include <fstream>

namespace residua {

/// A file whose writes throw Cancelled within a CancelScope. Other faults only make the stream fail, as usual.
class CancellableFile final : public std::ostream {
public:
    explicit CancellableFile(const std::string& path) : std::ostream(nullptr), buffer_(*this) {
        rdbuf(buffer_.open(path, out | binary));
    }
    void close() {
        if (buffer_.close() == nullptr)
            setstate(failbit);
    }

private:
    class Buffer final : public std::filebuf {
    public:
        explicit Buffer(std::ostream& stream) : stream_(stream) {}

    private:
        std::streamsize xsputn(const char* bytes, std::streamsize count) override {
            try {
                checkCancel();
            } catch (const Cancelled&) {
                stream_.exceptions(badbit); // or the stream would swallow it
                throw;
            }
            return std::filebuf::xsputn(bytes, count);
        }

        std::ostream& stream_;
    };

    Buffer buffer_;
};

} // namespace residua
