#pragma once

#include "engine/model/mesh.hpp"

#include <bit>
#include <cmath>

namespace residua::fem {

inline Point operator+(const Point& a, const Point& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
inline Point operator-(const Point& a, const Point& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
inline Point operator*(double factor, const Point& a) {
    return {factor * a[0], factor * a[1], factor * a[2]};
}
inline double dot(const Point& a, const Point& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline Point cross(const Point& a, const Point& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
inline double length(const Point& a) {
    return std::sqrt(dot(a, a));
}
/// Zero stays zero.
inline Point unit(const Point& a) {
    const double size = length(a);
    return size > 0 ? 1 / size * a : a;
}

inline Point centreOf(std::span<const Point> points, std::span<const Index> nodes) {
    Point sum{};
    for (const Index node : nodes)
        sum = sum + points[node];
    return 1.0 / static_cast<double>(nodes.size()) * sum;
}

struct PointHash {
    std::size_t operator()(const Point& point) const {
        std::uint64_t hash = 0;
        for (const double x : point)
            hash = hash64(hash ^ std::bit_cast<std::uint64_t>(x + 0.0)); // the sum turns -0 into 0
        return hash;
    }
};

} // namespace residua::fem
