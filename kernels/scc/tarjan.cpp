// Tarjan, "Depth-first search and linear graph algorithms" (1972), without recursion and with one word a vertex.

#include "kernels/scc/tarjan.hpp"

#include "kernels/scc/algorithms.hpp"

#include <memory>

namespace residua::scc {
namespace {

/// A vertex's word is 0 until it is visited, then its visit number, and at last its label with the top bit set. Read
/// without sign, a finished vertex is then later than any other, and lowers no link.
using Word = std::uint32_t;
constexpr Word finished = 1U << 31;

class Search {
public:
    Search(const Digraph& graph, TaskControl& control, Recording* recording)
        : start_(graph.start.data()), targets_(graph.targets.data()), control_(control), recording_(recording),
          words_(graph.vertices()), calls_(std::make_unique_for_overwrite<Call[]>(words_.size())),
          open_(std::make_unique_for_overwrite<Index[]>(words_.size())) {}

    std::vector<Index> labels() && {
        for (Index root = 0; root < std::ssize(words_); ++root)
            if (words_[root] == 0)
                searchFrom(root);
        for (Index& word : words_)
            word = static_cast<Index>(word & ~finished);
        return std::move(words_);
    }

private:
    /// A suspended call keeps its place among the edges, or a star would take quadratic time.
    struct Call {
        Index vertex, edge, end;
        Word lowLink;
    };

    void searchFrom(Index root) {
        Index depth = 0;
        for (Call call = enter(root);;) {
            while (call.edge < call.end) {
                const Index next = targets_[call.edge++];
                if (const auto word = static_cast<Word>(words_[next]); word != 0) {
                    call.lowLink = std::min(call.lowLink, word);
                } else {
                    calls_[depth++] = call;
                    call = enter(next);
                }
            }
            const Word lowLink = call.lowLink;
            if (lowLink == static_cast<Word>(words_[call.vertex]))
                closeComponent(call.vertex);
            if (depth == 0)
                return;
            call = calls_[--depth];
            call.lowLink = std::min(call.lowLink, lowLink);
            prefetchSuccessors(call);
        }
    }

    Call enter(Index vertex) {
        if (turns_-- == 0) {
            control_.report("Searching depth first", 1.0 * visits_ / static_cast<double>(words_.size()));
            turns_ = control_.awaitTurn(1 << 15) - 1;
        }
        if (recordsSteps())
            recording_->add(StepKind::visit, {vertex});
        words_[vertex] = ++visits_;
        open_[openCount_++] = vertex;
        const Call call{vertex, start_[vertex], start_[vertex + 1], static_cast<Word>(visits_)};
        prefetchSuccessors(call);
        return call;
    }

    /// The search is bound by memory latency; this lets the next few misses overlap.
    void prefetchSuccessors(const Call& call) const {
        constexpr Index ahead = 4;
        for (Index k = 0; k < std::min(ahead, call.end - call.edge); ++k) {
            __builtin_prefetch(&words_[targets_[call.edge + k]]);
            __builtin_prefetch(&start_[targets_[call.edge + k]]);
        }
    }

    void closeComponent(Index root) {
        const Index end = openCount_;
        Index smallest = root;
        while (open_[--openCount_] != root)
            smallest = std::min(smallest, open_[openCount_]);
        for (Index k = openCount_; k < end; ++k)
            words_[open_[k]] = static_cast<Index>(smallest | finished);
        if (recordsSteps()) {
            recording_->add(StepKind::component, {&open_[openCount_], &open_[end - 1] + 1});
            recording_->left.push_back(recording_->left.back() - (end - openCount_));
        }
    }

    bool recordsSteps() const { return recording_ != nullptr && recording_->keepsSteps; }

    const Index *start_, *targets_;
    TaskControl& control_;
    Recording* recording_;
    std::vector<Index> words_;
    std::unique_ptr<Call[]> calls_;
    std::unique_ptr<Index[]> open_; ///< visited vertices whose component is not yet closed
    Index openCount_ = 0, visits_ = 0;
    std::int64_t turns_ = 0;
};

} // namespace

std::vector<Index> tarjan(const Digraph& graph, TaskControl& control) {
    return Search(graph, control, nullptr).labels();
}

void runTarjan(const Task& task) {
    task.result.labels = Search(task.graph, task.control, &task.result.recording).labels();
}

} // namespace residua::scc
