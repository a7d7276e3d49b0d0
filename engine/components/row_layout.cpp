// Nodes in rows from the top down, with room for each one's name on its right. Links lead down, but for those that go
// against a given order (after Sugiyama, Tagawa and Toda, 1981).

#include "engine/components/drawing.hpp"

#include <algorithm>
#include <numeric>

namespace residua {
namespace {

using NodeRow = std::vector<Index>;

class RowLayout {
public:
    RowLayout(Drawing& drawing, const std::vector<Index>& order, const std::vector<double>& widths)
        : drawing_(drawing), order_(order), widths_(widths), above_(order.size()), below_(order.size()),
          x_(order.size()) {
        std::vector<Index> rank(order.size());
        for (Index k = 0; k < std::ssize(order); ++k)
            rank[order[k]] = k;
        for (const Drawing::Link& link : drawing.links)
            if (link.from != link.to) {
                const auto [upper, lower] =
                    std::minmax(link.from, link.to, [&](Index a, Index b) { return rank[a] < rank[b]; });
                below_[upper].push_back(lower);
                above_[lower].push_back(upper);
            }
    }

    void arrange(double aspect) {
        width_ = std::ranges::max(widths_);
        std::vector<NodeRow> rows = fillRows();
        while (width_ < aspect * static_cast<double>(rows.size())) {
            width_ *= 1.06;
            rows = fillRows();
        }
        for (int sweep = 0; sweep < 12; ++sweep)
            for (std::size_t k = 0; k < rows.size(); ++k)
                settle(rows[sweep % 2 == 0 ? k : rows.size() - 1 - k], sweep == 0);
        const double pitch = std::clamp(width_ / aspect / static_cast<double>(rows.size()), 1.0, 2.0);
        for (std::size_t k = 0; k < rows.size(); ++k)
            for (const Index node : rows[k]) {
                drawing_.nodes[node].at = {x_[node], -pitch * static_cast<double>(k)};
                drawing_.nodes[node].room = widths_[node];
            }
    }

private:
    /// Each node goes into the first row that lies below its predecessors and has room.
    std::vector<NodeRow> fillRows() const {
        constexpr double fullness = 0.9;
        std::vector<NodeRow> rows;
        std::vector<double> used;
        std::vector<std::size_t> rowOf(order_.size());
        for (const Index node : order_) {
            std::size_t& row = rowOf[node];
            for (const Index upper : above_[node])
                row = std::max(row, rowOf[upper] + 1);
            while (row < rows.size() && used[row] + widths_[node] > fullness * width_)
                ++row;
            rows.resize(std::max(rows.size(), row + 1));
            used.resize(rows.size());
            rows[row].push_back(node);
            used[row] += widths_[node];
        }
        return rows;
    }

    /// Sorts a row by where its nodes' neighbours are. It spreads them over the width, or all
    /// would gather in one column.
    void settle(NodeRow& row, bool isFirst) {
        double used = 0;
        for (const Index node : row) {
            double sum = 0;
            for (const auto* neighbours : {&above_[node], &below_[node]})
                for (const Index other : *neighbours)
                    sum += x_[other];
            const auto count = static_cast<double>(above_[node].size() + below_[node].size());
            x_[node] = isFirst || count == 0 ? width_ * hashToUnit(node) : sum / count;
            used += widths_[node];
        }
        std::ranges::stable_sort(row, {}, [&](Index node) { return x_[node]; });
        const double spare = (width_ - used) / static_cast<double>(row.size());
        double left = 0, even = 0;
        for (const Index node : row) {
            const double spread = even + spare * hashToUnit(node);
            x_[node] = std::max(left, std::min(std::lerp(x_[node], spread, 0.75), width_ - used));
            left = x_[node] + widths_[node];
            even += widths_[node] + spare;
            used -= widths_[node];
        }
    }

    Drawing& drawing_;
    const std::vector<Index>& order_;
    const std::vector<double>& widths_;
    std::vector<std::vector<Index>> above_, below_;
    std::vector<double> x_;
    double width_ = 0;
};

} // namespace

void arrangeInRows(Drawing& drawing, const std::vector<Index>& order, const std::vector<double>& widths,
                   double aspect) {
    if (!order.empty())
        RowLayout(drawing, order, widths).arrange(aspect);
}

} // namespace residua
