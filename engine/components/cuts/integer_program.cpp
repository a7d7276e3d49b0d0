#include "engine/components/cuts/integer_program.hpp"

#include "engine/components/cuts/cycles.hpp"
#include "engine/components/cuts/orders.hpp"
#include "kernels/base/stopwatch.hpp"

#include <interfaces/highs_c_api.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace residua::cuts {
namespace {

/// The least weight of edges that meet each of some cycles, by HiGHS. It starts as the linear relaxation.
class CycleCover {
public:
    struct Solution {
        std::vector<double> shares; ///< of each edge that is cut; empty if it found none
        double bound = 0;
    };

    CycleCover(const WeightedGraph& graph, const Bounds& bounds, double seconds, TaskControl& control)
        : edges_(static_cast<HighsInt>(graph.edges().size())), seconds_(seconds), control_(control) {
        // HiGHS's tolerances are absolute, and it makes use of whole costs.
        constexpr double usualCost = 1e6;
        scale_ = bounds.areWhole && bounds.upper < 1e3 * usualCost ? 1 : usualCost / bounds.upper;
        std::vector<double> costs, least(edges_), most;
        for (const WeightedEdge& edge : graph.edges()) {
            const bool mayBeCut = edge.weight <= bounds.upper;
            costs.push_back(mayBeCut ? scale_ * edge.weight : 0);
            most.push_back(mayBeCut ? 1 : 0);
        }
        Highs_setBoolOptionValue(highs(), "output_flag", 0);
        Highs_setIntOptionValue(highs(), "threads", 1);
        Highs_setDoubleOptionValue(highs(), "mip_rel_gap", 0);
        // These solve programs of their own, in which no callback is heard.
        for (const char* heuristic :
             {"mip_heuristic_run_rins", "mip_heuristic_run_rens", "mip_heuristic_run_root_reduced_cost"})
            Highs_setBoolOptionValue(highs(), heuristic, 0);
        Highs_addCols(highs(), edges_, costs.data(), least.data(), most.data(), 0, nullptr, nullptr, nullptr);
        Highs_setCallback(highs(), interruptIfDue, this);
        for (const HighsInt kind : {kHighsCallbackSimplexInterrupt, kHighsCallbackMipInterrupt})
            Highs_startCallback(highs(), kind);
    }

    bool hasTime() const { return watch_.seconds() < seconds_; }
    bool isRelaxed() const { return isRelaxed_; }

    void addCycle(const std::vector<Index>& cycle) {
        starts_.push_back(static_cast<HighsInt>(members_.size()));
        members_.insert(members_.end(), cycle.begin(), cycle.end());
    }

    void requireWholeEdges() {
        isRelaxed_ = false;
        Highs_changeColsIntegralityByRange(highs(), 0, edges_ - 1, std::vector(edges_, kHighsVarTypeInteger).data());
    }

    Solution solve() {
        const std::vector<double> ones(members_.size(), 1), unlimited(starts_.size(), uncuttable);
        Highs_addRows(highs(), static_cast<HighsInt>(starts_.size()), ones.data(), unlimited.data(),
                      static_cast<HighsInt>(members_.size()), starts_.data(), members_.data(), ones.data());
        starts_.clear();
        members_.clear();
        Highs_zeroAllClocks(highs());
        Highs_setDoubleOptionValue(highs(), "time_limit", std::max(0.0, seconds_ - watch_.seconds()));
        Highs_run(highs());
        if (isCancelled_)
            throw Cancelled();
        const HighsInt status = Highs_getModelStatus(highs());
        Solution solution;
        if (status == kHighsModelStatusOptimal)
            solution.bound = Highs_getObjectiveValue(highs());
        else if (!isRelaxed_ && (status == kHighsModelStatusTimeLimit || status == kHighsModelStatusInterrupt))
            Highs_getDoubleInfoValue(highs(), "mip_dual_bound", &solution.bound);
        solution.bound /= scale_;
        HighsInt found = kHighsSolutionStatusNone;
        Highs_getIntInfoValue(highs(), "primal_solution_status", &found);
        if (found == kHighsSolutionStatusFeasible) {
            solution.shares.resize(edges_);
            Highs_getSolution(highs(), solution.shares.data(), nullptr, nullptr, nullptr);
        }
        return solution;
    }

private:
    void* highs() const { return highs_.get(); }

    static void interruptIfDue(int /*kind*/, const char* /*message*/, const HighsCallbackDataOut* /*out*/,
                               HighsCallbackDataIn* in, void* owner) {
        auto& cover = *static_cast<CycleCover*>(owner);
        try {
            cover.control_.report(stage, -1);
        } catch (const Cancelled&) {
            cover.isCancelled_ = true;
        }
        in->user_interrupt = cover.isCancelled_ || !cover.hasTime() ? 1 : 0;
    }

    std::unique_ptr<void, void (*)(void*)> highs_{Highs_create(), Highs_destroy};
    HighsInt edges_;
    std::vector<HighsInt> starts_, members_; ///< of the cycles that it has not been given yet
    double scale_ = 1, seconds_;
    Stopwatch watch_;
    TaskControl& control_;
    bool isRelaxed_ = true, isCancelled_ = false;
};

} // namespace

void Bounds::prove(double bound) {
    constexpr double rounding = 1e-11;
    bound *= 1 - rounding;
    lower = std::max(lower, areWhole ? std::ceil(bound - 1e-4) : bound);
    if (upper - lower <= std::min(2 * rounding * upper, lightest / 2))
        lower = upper;
}

void narrowBounds(const WeightedGraph& graph, Bounds& bounds, double seconds, TaskControl& control) {
    constexpr int polishingPasses = 4;
    CycleCover cover(graph, bounds, seconds, control);
    CycleFinder finder(graph);
    std::vector<double> shares(graph.edges().size());
    // Adds cycles that the shares do not cover, among the edges whose share is at most this, and tries their order.
    const auto addCycles = [&](double mostShare) {
        std::vector<double> rest = graph.weights();
        for (std::size_t k = 0; k < rest.size(); ++k)
            rest[k] = shares[k] > mostShare ? 0 : rest[k];
        std::vector<Index> order = greedyOrder(graph, rest, control);
        int added = 0;
        for (const Index edge : graph.backEdges(order)) {
            control.report(stage, -1);
            const auto cycle = rest[edge] > 0 && cover.hasTime() ? finder.through(edge, rest) : std::vector<Index>();
            double covered = 0;
            for (const Index k : cycle)
                covered += shares[k];
            if (!cycle.empty() && covered < 0.99) {
                cover.addCycle(cycle);
                ++added;
            }
        }
        anneal(graph, order, polishingPasses, 0, control);
        if (const double cost = graph.costOf(order); cost < bounds.upper) {
            bounds.order = std::move(order);
            bounds.upper = cost;
            bounds.prove(0);
        }
        return added;
    };
    while (true) {
        const int added = cover.isRelaxed() ? addCycles(1e-6) + addCycles(0.3) + addCycles(0.6) : addCycles(0.5);
        if (bounds.areMet() || !cover.hasTime() || (added == 0 && !cover.isRelaxed()))
            return;
        if (added == 0)
            cover.requireWholeEdges();
        CycleCover::Solution solution = cover.solve();
        bounds.prove(solution.bound);
        if (bounds.areMet() || solution.shares.empty())
            return;
        shares = std::move(solution.shares);
    }
}

} // namespace residua::cuts
