#include "app/render/scene/tokens.hpp"

#include "app/render/scene/shapes.hpp"

#include <bitset>
#include <numbers>
#include <set>

namespace residua {
namespace {

constexpr double pi = std::numbers::pi;
constexpr int discCorners = 24, patchShapes = 3, patchLooks = 3 * patchShapes;

} // namespace

Token tokenOf(const Moment::Vertex& vertex, const Theme& theme) {
    if (vertex.forward && vertex.backward)
        return {4, 0, 1.45, theme.series(2)};
    if (vertex.forward)
        return {3, 0, 1.55, theme.series(0)};
    if (vertex.backward)
        return {3, pi, 1.55, theme.series(3)};
    return vertex.pivot ? Token{4, pi / 4, 1.35, theme.bad} : Token{discCorners, 0, 1, theme.muted};
}

Token patchOf(Index group, int look, const Theme& theme) {
    const auto hue = static_cast<float>(std::fmod(group * std::numbers::phi, 1)); // such steps keep hues apart
    const QColor full = QColor::fromHsvF(hue, theme.dark ? 0.55F : 0.8F, theme.dark ? 0.95F : 0.8F);
    const int shape = look % patchShapes, shade = (look + look / patchShapes) % 3;
    const double contrast = 28 + 26 * shade, most = std::abs(qGray(full.rgb()) - qGray(theme.canvas.rgb()));
    const QColor colour = blend(theme.canvas, full, std::min(1.0, contrast / most));
    return shape == 0 ? Token{discCorners, 0, 1, colour} : Token{4, shape == 1 ? pi / 4 : 0, 1.2, colour};
}

std::map<Index, Token> patchesOf(const Moment& moment, const Theme& theme) {
    std::set<Index> groups;
    for (const Moment::Vertex& vertex : moment.vertices)
        if (vertex.group >= 0)
            groups.insert(vertex.group);
    std::map<Index, Token> patches;
    std::bitset<patchLooks> taken;
    for (const Index group : groups) {
        if (taken.all())
            taken.reset();
        int look = group % patchLooks;
        while (taken[look])
            look = (look + 1) % patchLooks;
        taken.set(look);
        patches.emplace(group, patchOf(group, look, theme));
    }
    return patches;
}

} // namespace residua
