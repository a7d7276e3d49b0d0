// Wavefront OBJ. Faces in a group or an object make a region of that name, and lines a boundary.

#include "engine/io/limits.hpp"
#include "engine/io/meshes/mesh_builder.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

/// The rest of a face or a line, where 7/2/5 is vertex 7 and -1 is the latest.
void readCorners(Scanner& in, Index defined, std::vector<Index>& corners) {
    corners.clear();
    for (std::string_view word = in.word(); !word.empty() && !word.starts_with('#'); word = in.word()) {
        if (word == "\\") {
            in.requireRecord("the rest of the face");
            continue;
        }
        const auto number = toInteger(word.substr(0, word.find('/')));
        if (!number)
            in.failExpecting("a vertex's number", word);
        if (*number == 0 || *number > defined || *number < -defined)
            in.fail(fmt::format("vertex {} is not among the {} defined above, which count from 1", *number, defined));
        corners.push_back(static_cast<Index>(*number > 0 ? *number - 1 : defined + *number));
    }
}

} // namespace

Input readObj(const Source& source) {
    MeshBuilder mesh;
    MeshBuilder::Group* group = nullptr;
    std::vector<Index> corners;
    for (Scanner in(source); in.nextRecord("#"); in.line()) {
        const std::string_view word = in.word();
        const std::string keyword = lowercase(word);
        if (keyword == "v") {
            mesh.addNode(mesh.nodes() + 1, in.point());
        } else if (keyword == "f") {
            readCorners(in, mesh.nodes(), corners);
            if (corners.size() < 3 || corners.size() > limits::polygonCorners)
                in.fail(fmt::format("a face must have between 3 and {} corners, not {}", limits::polygonCorners,
                                    corners.size()));
            mesh.addPolygon(corners, group);
        } else if (keyword == "l") {
            readCorners(in, mesh.nodes(), corners);
            for (std::size_t k = 1; group != nullptr && k < corners.size(); ++k)
                group->cells.push_back(mesh.addCell(CellType::line, std::span(corners).subspan(k - 1, 2)));
        } else if (keyword == "g" || keyword == "o") {
            const std::string_view name = trim(in.rest().substr(0, in.rest().find('\n')));
            group = name.empty() ? nullptr : &mesh.namedGroup(name);
        } else if (keyword != "vn" && keyword != "vt" &&
                   !isOneOf(keyword,
                            "vp s p mg usemtl mtllib usemap maplib lod bevel c_interp d_interp shadow_obj trace_obj")) {
            in.failExpecting("a statement of a polygon mesh, such as \"v\" or \"f\"", word);
        }
    }
    return mesh.finish(source);
}

} // namespace residua
