#pragma once

// Breadth-first traversal whose work is that of the edges it follows, however many levels there are.

#include "kernels/scc/level.cuh"
#ifdef __CUDACC__
#include "kernels/scc/frontier_cuda.cuh"
#endif

namespace residua::scc {

/// A rule says for each Hop whether its far end joins the next level. It says so at most once for a vertex, or, with
/// `revisits`, at most once a level.
struct VisitsOnce {
    static constexpr bool revisits = false;
};

struct SpreadOptions {
    std::string_view stage;
    std::function<void(Level)> onLevel = {}; ///< gets each level after the seeds
    Index mostLevels = std::numeric_limits<Index>::max();
};

class Frontier {
public:
    Frontier(const Task& task, const DeviceGraph& graph)
        : task_(task), queue_(task.exec, std::size_t{2} * graph.vertices()), count_(task.exec, 1), tally_(task.exec, 1),
          pieces_(task.exec, task.exec.onGpu() ? 4 * (graph.edges() / Piece::edges) : 0) {}

    /// Twice as long as there are vertices. A rule that visits once leaves the second half alone.
    const Buffer<Index>& queue() const { return queue_; }

    /// Starts the queue anew with what body(i, appender) pushes, and returns how many that is.
    template <class Body>
    Index seed(Index count, const Body& body) {
        count_.clear();
        collect(task_.exec, count, List<Index>{queue_.data(), count_.data()}, body);
        return count_.read();
    }

    /// Follows the rule from the first `seeds` vertices of the queue. Unless the rule revisits, the queue then starts
    /// with all that was reached, seeds first, and their number is returned.
    template <class Rule, std::size_t WayCount>
    Index spread(Index seeds, const Ways<WayCount>& ways, const Rule& rule, const SpreadOptions& options) {
        constexpr Index levelsInBatch = 2048;
        Level level{0, seeds, 0};
        while (level.size > 0 && level.number < options.mostLevels) {
            task_.report(options.stage);
            const Index wanted = options.onLevel ? 1 : std::min(levelsInBatch, options.mostLevels - level.number);
            level = advance(level, static_cast<Index>(task_.control.awaitTurn(wanted)), ways, rule, options.stage);
            if (options.onLevel)
                options.onLevel(level);
        }
        return static_cast<Index>(level.begin + level.size);
    }

private:
    template <class Rule, std::size_t WayCount>
    Level advance(Level level, Index levels, const Ways<WayCount>& ways, const Rule& rule, std::string_view stage) {
#ifdef __CUDACC__
        if (task_.exec.onGpu()) {
            tally_.clear();
            const GpuTraversal<Rule, WayCount> traversal{ways, rule, queue_.data(), pieces_.data(), tally_.data()};
            launchTraversal(task_.exec, traversal, level, levels);
            return tally_.read().stoppedAt;
        }
#endif
        for (; levels > 0 && level.size > 0; --levels)
            level = expandOnHost(level, ways, rule, stage);
        return level;
    }

    template <class Rule, std::size_t WayCount>
    Level expandOnHost(Level level, const Ways<WayCount>& ways, const Rule& rule, std::string_view stage) {
        constexpr Index portion = 1 << 17, worthThreads = 512, costOfVertex = 32;
        Level next{level.nextBegin(Rule::revisits, ways[0].vertices), 0, level.number + 1};
        const List<Index> reached{queue_.data() + next.begin, &next.size};
        const Index *vertices = queue_.data() + level.begin, *levelEnd = vertices + level.size;
        const auto expand = [&](Index i, Appender<Index>& out) {
            // A vertex costs two misses, its start and then its edges; both are asked for some vertices ahead.
            constexpr Index ahead = 8;
            if (levelEnd - (vertices + i) > 2 * ahead)
                for (const Adjacency& way : ways) {
                    __builtin_prefetch(&way.start[vertices[i + 2 * ahead]]);
                    __builtin_prefetch(&way.targets[way.start[vertices[i + ahead]]]);
                }
            const Index from = vertices[i];
            for (int way = 0; way < static_cast<int>(WayCount); ++way)
                for (Index edge = ways[way].start[from], end = ways[way].start[from + 1]; edge < end; ++edge)
                    if (const Index to = ways[way].targets[edge]; rule(Hop{from, to, way, level.number}))
                        out.push(to);
        };
        if (level.size < worthThreads) {
            Appender<Index> out(reached);
            for (Index i = 0; i < level.size; ++i)
                expand(i, out);
            out.flush();
            return next;
        }
        for (Index left = level.size; left > 0; left -= portion) {
            task_.report(stage);
            vertices = queue_.data() + level.begin + (level.size - left);
            collectOnHost(std::min(left, portion), reached, expand, costOfVertex);
        }
        return next;
    }

    const Task& task_;
    Buffer<Index> queue_, count_;
    Buffer<Tally> tally_;
    Buffer<Piece> pieces_;
};

} // namespace residua::scc
