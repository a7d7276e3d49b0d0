#include "kernels/scc/slope.hpp"

namespace residua::scc {

Slope slopeOf(const Digraph& graph) {
    constexpr int samples = 256;
    int up = 0, down = 0;
    for (int k = 0; k < samples; ++k) {
        const std::uint64_t bits = hash64(k);
        const auto v = static_cast<Index>(bits % graph.vertices());
        if (const auto successors = graph.successors(v); !successors.empty()) {
            const Index next = successors[(bits >> 32) % successors.size()];
            up += int{next > v};
            down += int{next < v};
        }
    }
    return up > 2 * down ? Slope::up : down > 2 * up ? Slope::down : Slope::none;
}

} // namespace residua::scc
