// STL, as text and in binary. Exactly equal points become one node, and each named solid a region.

#include "engine/io/meshes/mesh_builder.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"
#include "engine/mesh/geometry.hpp"

#include <fmt/format.h>

#include <cmath>
#include <memory_resource>

namespace residua {
namespace {

constexpr std::size_t titleBytes = 80, triangleBytes = 50;

class Triangles {
public:
    void add(const std::array<Point, 3>& points, MeshBuilder::Group* group) {
        std::array<Index, 3> corners{};
        for (std::size_t k = 0; k < 3; ++k) {
            const auto [node, isNew] = nodeAt_.try_emplace(points[k], mesh_.nodes());
            corners[k] = isNew ? mesh_.addNode(mesh_.nodes() + 1, points[k]) : node->second;
        }
        if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0])
            ++collapsed_;
        else
            mesh_.addPolygon(corners, group);
    }

    MeshBuilder::Group* solid(std::string_view name) { return name.empty() ? nullptr : &mesh_.namedGroup(name); }

    Input finish(const Source& source) {
        Input input = mesh_.finish(source);
        if (collapsed_ > 0)
            input.notes.push_back(fmt::format("Left out: {} with two equal corners.", counted(collapsed_, "triangle")));
        return input;
    }

private:
    MeshBuilder mesh_;
    std::pmr::monotonic_buffer_resource arena_; ///< so that the map need not allocate each entry
    std::pmr::unordered_map<Point, Index, fem::PointHash> nodeAt_{&arena_};
    std::int64_t collapsed_ = 0;
};

void readBinary(Scanner& in, Triangles& triangles) {
    in.startBinary(std::endian::little);
    in.take(titleBytes, "the header");
    const Index count = in.checkCount(in.binary<std::uint32_t>("a count"), "triangles", triangleBytes);
    if (in.rest().size() / triangleBytes != static_cast<std::size_t>(count))
        in.fail(fmt::format("the header announces {}, but the file holds {}", counted(count, "triangle"),
                            in.rest().size() / triangleBytes));
    for (Index k = 0; k < count; ++k) {
        in.take(3 * sizeof(float), "a normal");
        std::array<Point, 3> points{};
        for (Point& point : points)
            for (double& x : point)
                if (x = in.binary<float>("a coordinate"); !std::isfinite(x))
                    in.fail(fmt::format("triangle {} has a coordinate that is not a finite number", k + 1));
        in.take(2, "an attribute");
        triangles.add(points, nullptr);
    }
}

void readText(Scanner& in, Triangles& triangles) {
    const auto expect = [&](std::string_view keyword, std::string_view alternative = {}) {
        in.nextRecord();
        const std::string_view word = in.word();
        if (word.empty() || (lowercase(word) != keyword && lowercase(word) != alternative))
            in.failExpecting(alternative.empty() ? excerpt(keyword) : excerpt(keyword) + " or " + excerpt(alternative),
                             word);
        return lowercase(word) == keyword;
    };
    while (in.nextRecord()) {
        expect("solid");
        MeshBuilder::Group* solid = triangles.solid(trim(in.line()));
        while (expect("facet", "endsolid")) {
            expect("normal");
            for (int axis = 0; axis < 3; ++axis)
                in.word();
            expect("outer");
            expect("loop");
            std::array<Point, 3> points{};
            for (Point& point : points) {
                expect("vertex");
                point = in.point();
            }
            expect("endloop");
            expect("endfacet");
            triangles.add(points, solid);
        }
        in.line();
    }
}

/// A binary file may start with "solid" too, but text has no zero bytes.
bool isText(std::string_view bytes) {
    return firstLine(bytes).starts_with("solid") && bytes.substr(0, 512).find('\0') == std::string_view::npos;
}

} // namespace

bool isStl(std::string_view bytes) {
    if (isText(bytes))
        return lowercase(bytes.substr(0, 512)).find("facet normal") != std::string::npos;
    std::uint32_t count = 0;
    const std::size_t headerBytes = titleBytes + sizeof count;
    if (bytes.size() > headerBytes)
        std::memcpy(&count, bytes.data() + titleBytes, sizeof count);
    return count > 0 && bytes.size() == headerBytes + count * triangleBytes;
}

Input readStl(const Source& source) {
    Scanner in(source);
    Triangles triangles;
    isText(source.bytes) ? readText(in, triangles) : readBinary(in, triangles);
    return triangles.finish(source);
}

} // namespace residua
