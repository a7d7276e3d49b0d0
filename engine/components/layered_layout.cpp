// Groups in layers from left to right, each pulled level with its neighbours. No link joins two groups of one layer,
// so a crowded layer may be dealt into several columns.

#include "engine/components/drawing.hpp"

#include <algorithm>

namespace residua {
namespace {

using Column = std::vector<Index>;

class Layers {
public:
    Layers(Drawing& drawing, double aspect)
        : drawing_(drawing), aspect_(aspect), gap_(drawing.nodes.size() > 200 ? 0.55 : 0.8),
          ties_(drawing.groups.size()), y_(drawing.groups.size()) {
        for (const Drawing::Link& link : drawing.links) {
            const Drawing::Node &from = drawing.nodes[link.from], &to = drawing.nodes[link.to];
            if (from.group != to.group) {
                ties_[from.group].push_back({to.group, to.at.imag() - from.at.imag()});
                ties_[to.group].push_back({from.group, from.at.imag() - to.at.imag()});
            }
        }
        double area = 0;
        for (Index group = 0; group < std::ssize(y_); ++group) {
            area += roomOf(group) * roomOf(group);
            height_ = std::max(height_, roomOf(group));
        }
        height_ = std::max(height_, std::sqrt(2.4 * area / aspect));
    }

    void arrange() {
        std::vector<Column> layers = assignLayers(), columns;
        for (int sweep = 0; sweep < 24; ++sweep) {
            columns.clear();
            for (std::size_t k = 0; k < layers.size(); ++k) {
                const std::vector<Column> dealt = settle(layers[sweep % 2 == 0 ? layers.size() - 1 - k : k]);
                columns.insert(columns.end(), dealt.begin(), dealt.end());
            }
        }
        placeLoose(placeColumns(columns));
        for (Drawing::Node& node : drawing_.nodes)
            node.at += drawing_.groups[node.group].centre;
    }

private:
    /// A link to another group, which would be level if this one lay `offset` above it.
    struct Tie {
        Index other;
        double offset;
    };

    double roomOf(Index group) const { return 2 * drawing_.groups[group].radius + gap_; }
    bool isLoose(Index group) const { return ties_[group].empty() && drawing_.groups[group].radius < 0.3; }

    /// Longest paths from the sources; then a group with more links ahead than behind moves up to its successors.
    std::vector<Column> assignLayers() const {
        const auto groups = static_cast<Index>(y_.size());
        std::vector<Index> layerOf(groups);
        for (Index group = 0; group < groups; ++group)
            for (const Tie& tie : ties_[group])
                if (tie.other < group)
                    layerOf[group] = std::max(layerOf[group], layerOf[tie.other] + 1);
        std::vector<Column> layers;
        for (Index group = groups - 1; group >= 0; --group) {
            Index latest = groups, surplus = 0;
            for (const Tie& tie : ties_[group]) {
                surplus += tie.other > group ? 1 : -1;
                latest = tie.other > group ? std::min(latest, layerOf[tie.other] - 1) : latest;
            }
            layerOf[group] = surplus > 0 ? latest : layerOf[group];
            layers.resize(std::max<std::size_t>(layers.size(), layerOf[group] + 1));
            if (!isLoose(group))
                layers[layerOf[group]].push_back(group);
        }
        return layers;
    }

    std::vector<Column> settle(Column& layer) {
        double needed = 0;
        for (const Index group : layer) {
            double sum = 0;
            for (const Tie& tie : ties_[group])
                sum += y_[tie.other] + tie.offset;
            y_[group] = ties_[group].empty() ? -height_ : sum / static_cast<double>(ties_[group].size());
            needed += roomOf(group);
        }
        std::ranges::stable_sort(layer, {}, [&](Index group) { return y_[group]; });
        std::vector<Column> columns(
            static_cast<std::size_t>(std::ceil(needed / height_ - 0.1 * int{needed > height_})));
        std::vector<double> filled(columns.size());
        // Large groups go first, so that small ones even the columns out.
        for (const bool large : {true, false})
            for (const Index group : layer)
                if ((roomOf(group) > height_ / 4) == large) {
                    const auto emptiest = std::ranges::min_element(filled) - filled.begin();
                    columns[emptiest].push_back(group);
                    filled[emptiest] += roomOf(group);
                }
        for (Column& column : columns)
            stack(column);
        return columns;
    }

    /// Moves a column's groups as little as keeps them apart and within the height, by pooling those that collide.
    void stack(Column& column) {
        std::ranges::stable_sort(column, {}, [&](Index group) { return y_[group]; });
        struct Pool {
            double sum, count;
        };
        std::vector<Pool> pools;
        double used = 0;
        for (const Index group : column) {
            pools.push_back({y_[group] - used - roomOf(group) / 2, 1});
            used += roomOf(group);
            while (pools.size() > 1 &&
                   pools.end()[-2].sum / pools.end()[-2].count > pools.back().sum / pools.back().count) {
                pools.end()[-2] = {pools.end()[-2].sum + pools.back().sum, pools.end()[-2].count + pools.back().count};
                pools.pop_back();
            }
        }
        const double lowest = -std::max(height_, used) / 2, highest = lowest + std::max(0.0, height_ - used);
        auto group = column.begin();
        used = 0;
        for (const Pool& pool : pools)
            for (int k = 0; k < pool.count; ++k, ++group) {
                y_[*group] = std::clamp(pool.sum / pool.count, lowest, highest) + used + roomOf(*group) / 2;
                used += roomOf(*group);
            }
    }

    /// Spare width goes between the columns, and spare height between the rows. Returns the lower right corner.
    Spot placeColumns(const std::vector<Column>& columns) {
        std::vector<double> widths;
        double width = 0, top = 0, bottom = 0;
        for (const Column& column : columns) {
            double widest = 0;
            for (const Index group : column) {
                widest = std::max(widest, roomOf(group));
                top = std::max(top, y_[group] + roomOf(group) / 2);
                bottom = std::min(bottom, y_[group] - roomOf(group) / 2);
            }
            widths.push_back(widest);
            width += widest;
        }
        if (columns.empty())
            return {std::sqrt(static_cast<double>(y_.size()) * aspect_) * (0.5 + gap_), 0};
        const auto count = static_cast<double>(columns.size());
        const double spare = std::clamp((aspect_ * (top - bottom) - width) / count, 0.0, (top - bottom) / 5);
        const double stretch = std::clamp(width / aspect_ / (top - bottom), 1.0, 7.0);
        double x = 0;
        for (std::size_t k = 0; k < columns.size(); ++k) {
            for (const Index group : columns[k])
                drawing_.groups[group].centre = {x + widths[k] / 2, y_[group] * stretch};
            x += widths[k] + spare;
        }
        return {x - spare, bottom * stretch};
    }

    /// Vertices without links stand in rows below the rest.
    void placeLoose(Spot corner) {
        const double pitch = 0.5 + gap_;
        const Index across = std::max(1, static_cast<Index>(corner.real() / pitch));
        for (Index group = 0, placed = 0; group < std::ssize(y_); ++group)
            if (isLoose(group)) {
                const auto [row, place] = std::div(placed++, across);
                drawing_.groups[group].centre = {(place + 0.5) * pitch, corner.imag() - (row + 1.5) * pitch};
            }
    }

    Drawing& drawing_;
    double aspect_, gap_, height_ = 0;
    std::vector<std::vector<Tie>> ties_;
    std::vector<double> y_;
};

} // namespace

void arrangeInLayers(Drawing& drawing, double aspect) {
    Layers(drawing, aspect).arrange();
}

} // namespace residua
