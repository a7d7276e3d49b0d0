#pragma once

#include "engine/io/meshes/vtk_records.hpp"
#include "engine/io/scanner.hpp"

/// VTK, netCDF and HDF5 run in the program residua-vtk-reader, so that a file that crashes them loses nothing, a cancel
/// takes effect at once, and the engine links none of them.
namespace residua {

/// What the program has made of a file.
class ReaderRecords {
public:
    /// `title` names the format in messages. `names` follow the program's other arguments.
    ReaderRecords(const Source& source, const std::string& mode, std::string_view title,
                  std::vector<std::string> names = {});
    ReaderRecords(const ReaderRecords&) = delete;
    ReaderRecords& operator=(const ReaderRecords&) = delete;

    /// Throws InputError if the program reports a failure, or has ended without a word.
    vtk::Record next();
    std::int64_t integer() { return in_.binary<std::int64_t>("the reader's output"); }
    double real() { return in_.binary<double>("the reader's output"); }
    std::string_view text() { return in_.take(integer(), "the reader's output"); }
    /// What the texts point into.
    const SharedBytes& content() const { return content_; }

private:
    std::string_view title_;
    SharedBytes content_;
    Source stream_;
    Scanner in_;
};

} // namespace residua
