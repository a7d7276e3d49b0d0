// The inside of one component: stress minimised by stochastic descent (Zheng, Pawar and Goodman, 2019) against a few
// pivots, then spread evenly over a disc.

#include "engine/components/drawing.hpp"

#include "engine/components/pivots.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace residua {
namespace {

constexpr double fullTurn = 2 * std::numbers::pi;

/// Vertex `a` wants to lie so far from `b`.
struct Term {
    Index a, b;
    float distance, weight;
};

/// The edges, and every vertex's distance from pivots that lie far apart and each stand for their share of the rest.
std::vector<Term> stressTerms(const Digraph& graph) {
    const Index n = graph.vertices(), pivots = std::min(n, 64);
    std::vector<Term> terms;
    std::vector<Index> all(n), hops(n);
    std::iota(all.begin(), all.end(), 0);
    forEachPivot(graph, all, 0, pivots, hops, [&](Index pivot) {
        for (Index v = 0; v < n; ++v)
            if (const auto d = static_cast<float>(hops[v]); d > 1)
                terms.push_back({v, pivot, d, std::min(1.0F * n / pivots, d) / (d * d)});
    });
    for (Index v = 0; v < n; ++v)
        for (const Index next : graph.successors(v))
            terms.push_back({v, next, 1, 1});
    for (std::size_t k = terms.size(); k > 1; --k)
        std::swap(terms[k - 1], terms[hash64(k) % k]);
    return terms;
}

void minimiseStress(std::vector<Spot>& spots, const std::vector<Term>& terms, TaskControl& control) {
    constexpr int sweeps = 30;
    constexpr double lastRate = 0.02;
    double firstRate = 1;
    for (const Term& term : terms)
        firstRate = std::max(firstRate, 1.0 / term.weight);
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        control.report("Laying out", -1);
        const double rate = firstRate * std::pow(lastRate / firstRate, sweep / (sweeps - 1.0));
        for (const Term& term : terms) {
            const Spot apart = spots[term.a] - spots[term.b];
            const double length = std::sqrt(std::norm(apart)) + 1e-9;
            spots[term.a] -= apart * (std::min(0.6, rate * term.weight) * (1 - term.distance / length));
        }
    }
}

/// A ring stays a ring. Anything else keeps its directions and its order from the middle, and fills a disc.
void fitDisc(std::vector<Spot>& spots) {
    const auto n = static_cast<double>(spots.size());
    const Spot mean = std::accumulate(spots.begin(), spots.end(), Spot{}) / n;
    std::vector<Spot*> outward;
    for (Spot& spot : spots) {
        spot -= mean;
        outward.push_back(&spot);
    }
    std::ranges::stable_sort(outward, {}, [](const Spot* spot) { return std::norm(*spot); });
    const bool ring = spots.size() <= 7 || std::abs(*outward.front()) > 0.55 * std::abs(*outward.back());
    const double ringRadius = std::clamp(1.25 * n / fullTurn, 0.7, std::max(0.7, std::sqrt(n)));
    for (std::size_t rank = 0; rank < outward.size(); ++rank)
        *outward[rank] =
            std::polar(ring ? ringRadius : 0.7 * std::sqrt(static_cast<double>(rank) + 0.3), std::arg(*outward[rank]));
    if (ring && n < 80) {
        std::ranges::stable_sort(outward, {}, [](const Spot* spot) { return std::arg(*spot); });
        for (std::size_t rank = 0; rank < outward.size(); ++rank)
            *outward[rank] = std::polar(ringRadius, fullTurn * static_cast<double>(rank) / n);
    }
}

void pushApart(std::vector<Spot>& spots) {
    std::vector<Index> leftToRight(spots.size());
    std::iota(leftToRight.begin(), leftToRight.end(), 0);
    for (int sweep = 0; sweep < 30; ++sweep) {
        std::ranges::stable_sort(leftToRight, {}, [&](Index v) { return spots[v].real(); });
        for (std::size_t i = 0; i < spots.size(); ++i)
            for (std::size_t j = i + 1; j < spots.size(); ++j) {
                Spot &a = spots[leftToRight[i]], &b = spots[leftToRight[j]];
                if (b.real() - a.real() > 1.5)
                    break;
                if (std::norm(b - a) < 1) {
                    const Spot push = std::polar((1.02 - std::abs(b - a)) / 2, std::arg(b - a));
                    a -= push;
                    b += push;
                }
            }
    }
}

} // namespace

std::vector<Spot> layOutGroup(const Digraph& undirected, TaskControl& control) {
    std::vector<Spot> spots(undirected.vertices());
    if (spots.size() == 1)
        return spots;
    for (std::size_t v = 0; v < spots.size(); ++v)
        spots[v] = {hashToUnit(2 * v), hashToUnit(2 * v + 1)};
    minimiseStress(spots, stressTerms(undirected), control);
    fitDisc(spots);
    pushApart(spots);
    return spots;
}

} // namespace residua
