// Legacy VTK, VTK XML and Exodus II, by VTK and netCDF. They run in a program of their own, so that a file that crashes
// them loses nothing, a cancel takes effect at once, and the engine links no VTK.

#include "engine/io/file_bytes.hpp"
#include "engine/io/formats.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/meshes/mesh_builder.hpp"
#include "engine/io/meshes/vtk_records.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"
#include "kernels/exec/backend.hpp"

#include <fmt/format.h>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <climits>
#include <cmath>
#include <csignal>
#include <fstream>
#include <system_error>

namespace residua {
namespace {

constexpr auto none = std::string_view::npos;

/// A named copy of content that has no file of its own.
class TemporaryFile {
public:
    explicit TemporaryFile(const Source& source) {
        // /tmp comes last, since many systems keep it in memory.
        for (const char* folder : std::initializer_list<const char*>{std::getenv("TMPDIR"), "/var/tmp", "/tmp"}) {
            if (folder == nullptr || *folder == '\0')
                continue;
            path_ = std::string(folder) + "/residua-XXXXXX";
            const Descriptor file(mkostemp(path_.data(), O_CLOEXEC));
            if (file.number() < 0)
                continue;
            if ((std::ofstream(path_, std::ios::binary) << source.bytes).flush())
                return;
            unlink(path_.c_str());
        }
        source.fail(fmt::format("cannot be unpacked to {}", path_));
    }
    ~TemporaryFile() { unlink(path_.c_str()); }
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;

    const std::string& path() const { return path_; }

private:
    std::string path_;
};

/// The reader lies beside the running program.
std::string readerPath() {
    std::string own(PATH_MAX, '\0');
    own.resize(std::max<ssize_t>(readlink("/proc/self/exe", own.data(), own.size()), 0));
    return own.substr(0, own.size() - baseName(own).size()) + "residua-vtk-reader";
}

/// Runs the reader and returns its records.
SharedBytes runReader(const Source& source, std::string format, std::string path) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    const Descriptor output(ends[0]);
    pid_t child = 0;
    {
        const Descriptor writingEnd(ends[1]);
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, writingEnd.number(), vtk::recordDescriptor);
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
        std::string program = readerPath(), memory = std::to_string(freeHostBytes());
        const std::array<char*, 5> arguments{program.data(), format.data(), path.data(), memory.data(), nullptr};
        const int error = posix_spawn(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        if (error != 0)
            source.fail(fmt::format("cannot run {}: {}", program, std::generic_category().message(error)));
    }
    const auto reap = [](const pid_t* process) {
        kill(*process, SIGKILL);
        while (waitpid(*process, nullptr, 0) < 0 && errno == EINTR) {
        }
    };
    const std::unique_ptr<const pid_t, decltype(reap)> owner(&child, reap);
    return readToEnd(output, source.control);
}

/// Each piece of an unstructured XML file has its own copy of the points that it shares with others.
bool hasSeams(std::string_view bytes) {
    if (!isXmlVtk(bytes))
        return false;
    const std::string_view markup = bytes.substr(0, bytes.find("<AppendedData"));
    return markup.find("<Piece") != markup.rfind("<Piece") && markup.find("WholeExtent") == none;
}

Input meshOfRecords(const Source& source, std::string_view title, const Bytes& records) {
    const bool joinsPieces = hasSeams(source.bytes);
    std::map<Point, Index> nodeAt;
    std::vector<Index> nodeOfPoint;
    const Source stream = source.derived(source.name, records);
    Scanner in(stream);
    in.startBinary(std::endian::native);
    const auto integer = [&] { return in.binary<std::int64_t>("the reader's output"); };
    const auto real = [&] { return in.binary<double>("the reader's output"); };
    const auto text = [&] { return in.take(integer(), "the reader's output"); };
    MeshBuilder mesh;
    MeshBuilder::Group* group = nullptr;
    std::vector<Index> nodes;
    const auto readNodes = [&](std::int64_t count) -> const std::vector<Index>& {
        nodes.resize(count);
        for (Index& node : nodes) {
            const std::int64_t position = integer();
            if (position < 0 || position >= std::ssize(nodeOfPoint))
                source.fail(fmt::format("a cell uses point {}, counted from 0, but the file has {}", position,
                                        counted(std::ssize(nodeOfPoint), "point")));
            node = nodeOfPoint[position];
        }
        return nodes;
    };

    while (!in.rest().empty())
        switch (in.binary<vtk::Record>("a record")) {
        case vtk::Record::node: {
            const std::int64_t id = integer();
            const Point point{real(), real(), real()};
            const bool mayRepeat = joinsPieces && std::isfinite(point[0] + point[1] + point[2]);
            nodeOfPoint.push_back(mayRepeat ? nodeAt.try_emplace(point, mesh.nodes()).first->second : mesh.nodes());
            if (nodeOfPoint.back() == mesh.nodes())
                mesh.addNode(id, point);
            break;
        }
        case vtk::Record::group: {
            const auto scope = static_cast<int>(integer()), number = static_cast<int>(integer());
            const std::string_view name = text();
            if (group = scope == 0 ? nullptr : &mesh.group(number, scope); group != nullptr)
                group->name = name;
            break;
        }
        case vtk::Record::cell: {
            const auto type = static_cast<CellType>(integer());
            if (const Index cell = mesh.addCell(type, readNodes(integer())); group != nullptr)
                group->cells.push_back(cell);
            break;
        }
        case vtk::Record::polygon:
            mesh.addPolygon(readNodes(integer()), group);
            break;
        case vtk::Record::strip:
            mesh.addStrip(readNodes(integer()), group);
            break;
        case vtk::Record::member:
            if (const Index node = readNodes(1).front(); group != nullptr)
                group->nodes.push_back(node);
            break;
        case vtk::Record::failure:
            source.failQuoting(text());
        case vtk::Record::otherFile:
            source.fail(fmt::format("it takes data from the file {:?}, which a study would pass on; "
                                    "save the mesh as one file, or give --allow-outside-files",
                                    text()));
        case vtk::Record::done: {
            Input input = mesh.finish(source);
            if (joinsPieces)
                input.notes.emplace_back("The file has several pieces; exactly equal points are merged to join them.");
            return input;
        }
        }
    source.fail(
        fmt::format("the {} reader could not finish: the file is damaged, or too large for the free memory", title));
}

Input readThroughVtk(const Source& source, const std::string& format, std::string_view title) {
    if (!hasVtkReaders())
        source.fail(fmt::format(
            "{} files need VTK, which this build of Residua is without; convert the mesh to Gmsh's format", title));
    std::optional<TemporaryFile> copy;
    if (!source.isOnDisk)
        copy.emplace(source);
    return meshOfRecords(source, title, *runReader(source, format, copy ? copy->path() : source.name));
}

/// VTK names no line and trusts every count, so the counts, and the numbers of a text file's geometry, are checked
/// first.
void checkLegacyGeometry(const Source& source) {
    Scanner in(source);
    in.line();
    in.line();
    const bool isText = lowercase(in.nextLine()) == "ascii";
    const auto numbers = [&](std::int64_t count, std::string_view what) {
        if (!isText)
            in.line();
        // The numbers may start on the keyword's own line, after such words as the name of their type.
        for (Scanner ahead = in; isText && !ahead.atLineEnd() && !toReal(ahead.word());)
            in.word();
        for (; isText && count > 0; --count) {
            in.nextRecord();
            in.real(what);
        }
    };
    const auto count = [&](std::string_view items) { return in.checkCount(in.integer("a count"), items, 1); };
    while (in.nextRecord()) {
        const std::string keyword = lowercase(in.word().substr(0, 16));
        if (keyword == "points") {
            numbers(3 * std::int64_t{count("points")}, "a coordinate");
        } else if (keyword == "cell_types") {
            numbers(count("cells"), "a cell's type");
        } else if (keyword == "cells" || keyword == "polygons" || keyword == "lines" || keyword == "triangle_strips") {
            const Index offsets = count("cells"), corners = count("corners");
            if (firstLine(in.rest()).starts_with("offsets")) {
                in.nextRecord();
                numbers(offsets, "an offset");
                in.nextRecord();
            }
            numbers(corners, "a point's number");
        } else {
            in.line();
        }
    }
}

void checkXmlCounts(const Source& source) {
    constexpr std::int64_t itemsPerByte = 1000; // deflate packs no tighter
    for (const std::string_view attribute : {"NumberOfPoints=\"", "NumberOfCells=\""})
        if (const std::size_t start = source.bytes.find(attribute); start != none) {
            const std::string_view rest = source.bytes.substr(start + attribute.size());
            const std::string_view digits = trim(rest.substr(0, rest.find('"')));
            const std::int64_t most = std::min(limits::items, itemsPerByte * std::ssize(source.bytes));
            if (const std::int64_t announced = toInteger(digits).value_or(-1); announced < 0 || announced > most)
                source.fail(rest.begin(), fmt::format("{} points or cells are announced, which this file cannot hold",
                                                      excerpt(digits)));
        }
}

} // namespace

bool hasVtkReaders() {
    return RESIDUA_VTK_READER;
}

bool isLegacyVtk(std::string_view bytes) {
    return firstLine(bytes).starts_with("# vtk datafile");
}

Input readLegacyVtk(const Source& source) {
    if (!isLegacyVtk(source.bytes))
        source.fail(source.bytes.begin(), "a legacy VTK file starts with \"# vtk DataFile Version\"");
    checkLegacyGeometry(source);
    // meshio gives arrays of 32-bit integers a type name that VTK does not know.
    constexpr std::string_view unknown = " vtktypeint32\n", known = " int         \n";
    if (source.bytes.find(unknown) == none)
        return readThroughVtk(source, "vtk", "VTK");
    std::string mended(source.bytes);
    for (std::size_t at = mended.find(unknown); at != none; at = mended.find(unknown, at))
        mended.replace(at, known.size(), known);
    return readThroughVtk(source.derived(source.name, Bytes(std::move(mended))), "vtk", "VTK");
}

bool isXmlVtk(std::string_view bytes) {
    return bytes.substr(0, 4096).find("<VTKFile") != none;
}

Input readXmlVtk(const Source& source) {
    if (!isXmlVtk(source.bytes))
        source.fail(source.bytes.begin(), "a VTK XML file starts with <VTKFile>");
    checkXmlCounts(source);
    if (source.bytes.substr(source.bytes.size() - std::min<std::size_t>(source.bytes.size(), 4096))
            .find("</VTKFile>") == none)
        source.fail(source.bytes.end(), "the file ends before </VTKFile>; it may be cut short");
    return readThroughVtk(source, "vtu", "VTK XML");
}

bool isExodus(std::string_view bytes) {
    return vtk::isClassicNetcdf(bytes);
}

Input readExodus(const Source& source) {
    if (source.isReadAsFirstRelease)
        return readThroughVtk(source, "exodus-by-vtk", "Exodus");
    return readThroughVtk(source, source.isOnDisk && source.allowsOutsideFiles() ? "exodus-linked" : "exodus",
                          "Exodus");
}

} // namespace residua
