// Legacy VTK, VTK XML and Exodus II, by VTK and netCDF; and ParaView's collections of VTK XML files.

#include "engine/io/formats.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/meshes/mesh_builder.hpp"
#include "engine/io/outside_files.hpp"
#include "engine/io/reader_program.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/xml_file.hpp"

#include <fmt/format.h>

#include <cmath>

namespace residua {
namespace {

constexpr auto none = std::string_view::npos;

/// Each piece of an unstructured XML file has its own copy of the points that it shares with others.
bool hasSeams(std::string_view bytes) {
    if (!isXmlVtk(bytes))
        return false;
    const std::string_view markup = bytes.substr(0, bytes.find("<AppendedData"));
    return markup.find("<Piece") != markup.rfind("<Piece") && markup.find("WholeExtent") == none;
}

/// One mesh from the records of one or more files.
struct PiecedMesh {
    bool joinsPieces = false;
    MeshBuilder mesh = {};
    std::map<Point, Index> nodeAt = {};
    std::int64_t earlierPoints = 0;

    void add(const Source& source, const std::string& mode, std::string_view title);
    Input finish(const Source& source) {
        Input input = mesh.finish(source);
        if (joinsPieces)
            input.notes.emplace_back("The file has several pieces; exactly equal points are merged to join them.");
        return input;
    }
};

void PiecedMesh::add(const Source& source, const std::string& mode, std::string_view title) {
    ReaderRecords in(source, mode, title);
    std::vector<Index> nodeOfPoint;
    MeshBuilder::Group* group = nullptr;
    std::vector<Index> nodes;
    const auto readNodes = [&](std::int64_t count) -> const std::vector<Index>& {
        nodes.resize(count);
        for (Index& node : nodes) {
            const std::int64_t position = in.integer();
            if (position < 0 || position >= std::ssize(nodeOfPoint))
                source.fail(fmt::format("a cell uses point {}, counted from 0, but the file has {}", position,
                                        counted(std::ssize(nodeOfPoint), "point")));
            node = nodeOfPoint[position];
        }
        return nodes;
    };

    while (true)
        switch (in.next()) {
        case vtk::Record::node: {
            const std::int64_t id = in.integer();
            const Point point{in.real(), in.real(), in.real()};
            const bool mayRepeat = joinsPieces && std::isfinite(point[0] + point[1] + point[2]);
            nodeOfPoint.push_back(mayRepeat ? nodeAt.try_emplace(point, mesh.nodes()).first->second : mesh.nodes());
            if (nodeOfPoint.back() == mesh.nodes())
                mesh.addNode(earlierPoints + id, point);
            break;
        }
        case vtk::Record::group: {
            const auto scope = static_cast<int>(in.integer()), number = static_cast<int>(in.integer());
            const std::string_view name = in.text();
            if (group = scope == 0 ? nullptr : &mesh.group(number, scope); group != nullptr)
                group->name = name;
            break;
        }
        case vtk::Record::cell: {
            const auto type = static_cast<CellType>(in.integer());
            if (const Index cell = mesh.addCell(type, readNodes(in.integer())); group != nullptr)
                group->cells.push_back(cell);
            break;
        }
        case vtk::Record::polygon:
            mesh.addPolygon(readNodes(in.integer()), group);
            break;
        case vtk::Record::strip:
            mesh.addStrip(readNodes(in.integer()), group);
            break;
        case vtk::Record::member:
            if (const Index node = readNodes(1).front(); group != nullptr)
                group->nodes.push_back(node);
            break;
        case vtk::Record::otherFile:
            source.fail(fmt::format("it takes data from the file {:?}, which a study would pass on; "
                                    "save the mesh as one file, or give --allow-outside-files",
                                    in.text()));
        default:
            earlierPoints += std::ssize(nodeOfPoint);
            return;
        }
}

Input readThroughVtk(const Source& source, const std::string& mode, std::string_view title) {
    PiecedMesh whole{hasSeams(source.bytes)};
    whole.add(source, mode, title);
    return whole.finish(source);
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

void checkXml(const Source& source) {
    if (!isXmlVtk(source.bytes))
        source.fail(source.bytes.begin(), "a VTK XML file starts with <VTKFile>");
    checkXmlCounts(source);
    if (source.bytes.substr(source.bytes.size() - std::min<std::size_t>(source.bytes.size(), 4096))
            .find("</VTKFile>") == none)
        source.fail(source.bytes.end(), "the file ends before </VTKFile>; it may be cut short");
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
    checkXml(source);
    return readThroughVtk(source, "vtu", "VTK XML");
}

bool isVtkCollection(std::string_view bytes) {
    return isXmlVtk(bytes) && bytes.substr(0, 4096).find("<Collection") != none;
}

Input readVtkCollection(const Source& source) {
    const XmlFile xml(source);
    const auto listed = xml.root().child("Collection").children("DataSet");
    if (listed.empty())
        xml.fail(xml.root(), "the file lists no <DataSet> in a <Collection>");
    const auto timeOf = [](const pugi::xml_node& dataSet) { return dataSet.attribute("timestep").as_double(); };
    std::vector<pugi::xml_node> parts(listed.begin(), listed.end());
    const double first = timeOf(parts.front());
    const bool isSeries = std::erase_if(parts, [&](const pugi::xml_node& part) {
                              return part != *listed.begin() && timeOf(part) != first;
                          }) > 0;
    if (std::ssize(parts) > limits::archiveMembers)
        xml.fail(xml.root(), fmt::format("the limit is {} pieces", limits::archiveMembers));
    PiecedMesh whole{parts.size() > 1};
    for (const pugi::xml_node& part : parts) {
        SharedBytes content;
        const Source file =
            openNamedFile(source, xml.placeOf(part), pathBeside(source.name, part.attribute("file").value()), content);
        checkXml(file);
        checkVtkPieces(file);
        whole.joinsPieces = whole.joinsPieces || hasSeams(file.bytes);
        whole.add(file, "vtu", "VTK XML");
    }
    Input input = whole.finish(source);
    if (isSeries)
        input.notes.emplace_back("The file lists several time steps; the mesh is that of the first.");
    return input;
}

bool isExodus(std::string_view bytes) {
    return vtk::isClassicNetcdf(bytes);
}

Input readExodus(const Source& source) {
    if (!source.rules.exodusReader.empty())
        return readThroughVtk(source, std::string(source.rules.exodusReader), "Exodus");
    return readThroughVtk(source, source.isOnDisk && source.allowsOutsideFiles() ? "exodus-linked" : "exodus",
                          "Exodus");
}

} // namespace residua
