#include "app/render/charts/legend.hpp"

#include "app/render/charts/markers.hpp"
#include "app/render/charts/words.hpp"

#include <QPainter>

#include <numeric>

namespace residua {
namespace {

constexpr double legendIndent = sampleWidth + 5, legendColumnGap = 10;

QFont legendFont() {
    return themeFont(11);
}

QString withRemark(const QString& label, const QString& remark) {
    return remark.isEmpty() ? label : label + " (" + remark + ")";
}

} // namespace

QString labelTextOf(const Plot::Curve& curve) {
    return withRemark(curve.label, curve.remark);
}

const Plot::Curve& sampledCurve(const Plot::Curve& labelled, const Plot& plot) {
    const bool followsLine = labelled.style == Plot::Style::marks && &labelled != &plot.curves.front() &&
                             (&labelled - 1)->colour == labelled.colour && (&labelled - 1)->key == labelled.key;
    return *(&labelled - (followsLine ? 1 : 0));
}

QString Legend::Entry::text() const {
    return withRemark(name, remark);
}

/// One that repeats another's name only gives it what it lacks, unless their remarks differ.
void Legend::add(Entry entry) {
    if (entry.sample)
        entry.sample->points.clear();
    const auto same = std::ranges::find_if(entries_, [&](const Entry& each) {
        return each.name == entry.name &&
               (each.remark == entry.remark || each.remark.isEmpty() || entry.remark.isEmpty());
    });
    if (same == entries_.end()) {
        entries_.push_back(std::move(entry));
        return;
    }
    if (same->remark.isEmpty())
        same->remark = std::move(entry.remark);
    if (!same->sample)
        same->sample = std::move(entry.sample);
}

void Legend::add(const Plot& plot, Content content, const std::function<bool(const Plot::Curve&)>& isDrawn) {
    for (const Plot::Curve& curve : plot.curves) {
        if (curve.key.isEmpty() || curve.label.isEmpty() || !curve.kind.isEmpty())
            continue;
        const Plot::Curve& sampled = sampledCurve(curve, plot);
        const bool drawn = isDrawn(sampled) || isDrawn(curve);
        const bool isLeftToOther = content == (curve.isRemarkCommon ? Content::failures : Content::names);
        const QString remark = isLeftToOther ? "" : curve.remark;
        const bool needsRemark = content == Content::failures || (content == Content::names && !drawn);
        if ((!drawn && !isMainCurve(sampled)) || (content == Content::undrawn && drawn) ||
            (needsRemark && remark.isEmpty()))
            continue;
        const QString name = curve.label + (curve.style == Plot::Style::crosses ? ", failed" : "");
        add({name.contains(curve.key) ? name : curve.key + ": " + name, remark,
             drawn ? std::optional(sampled) : std::nullopt});
    }
}

void Legend::addCompanions(const Plot& plot) {
    constexpr int neutral = Theme::seriesCount - 1;
    for (const Plot::Curve& curve : plot.curves) {
        if (curve.kind.isEmpty() || curve.label.isEmpty())
            continue;
        Plot::Curve sample = curve; // with only what all of its kind have in common
        for (const Plot::Curve& other : plot.curves) {
            if (other.kind == curve.kind && std::tie(other.colour, other.ink) != std::tie(curve.colour, curve.ink))
                sample.colour = neutral;
            if (other.kind == curve.kind && other.ink != curve.ink)
                sample.ink.reset();
            if (other.kind == curve.kind && other.marker != curve.marker)
                sample.marker = Plot::Marker::circle;
        }
        add({curve.kind, "", sample});
    }
    const auto isRinged = [](const Plot::Curve& curve) {
        return curve.style == Plot::Style::marks && !curve.points.empty();
    };
    if (!plot.rings.isEmpty() && std::ranges::any_of(plot.curves, isRinged))
        add({plot.rings, "", Plot::Curve{.colour = neutral, .style = Plot::Style::marks}});
}

QSizeF Legend::layOut(double width, std::size_t mostColumns) {
    double whole = 0;
    for (std::size_t columns = std::min(mostColumns, entries_.size()); columns > 0; --columns) {
        rows_ = (entries_.size() + columns - 1) / columns;
        widths_.assign((entries_.size() + rows_ - 1) / rows_, 0);
        for (std::size_t k = 0; k < entries_.size(); ++k)
            widths_[k / rows_] =
                std::clamp(legendIndent + std::ceil(sizeOfWords(legendFont(), entries_[k].text()).width()) + 1,
                           widths_[k / rows_], std::max(width, widths_[k / rows_]));
        whole = std::reduce(widths_.begin(), widths_.end()) + legendColumnGap * (widths_.size() - 1);
        if (whole <= width)
            break;
    }
    return {whole, rowHeight * rows_};
}

void Legend::paint(QPainter& painter, QPointF corner, const Theme& theme) const {
    painter.setFont(legendFont());
    for (std::size_t k = 0; k < entries_.size(); ++k) {
        const double width = widths_[k / rows_];
        const QRectF row(corner.x(), corner.y() + rowHeight * (k % rows_), width, rowHeight);
        if (entries_[k].sample)
            paintSample(painter, {row.left(), row.center().y()}, *entries_[k].sample, theme);
        painter.setPen(theme.text);
        paintWords(painter, row.adjusted(legendIndent, 0, 0, 0), Qt::AlignVCenter | Qt::TextSingleLine,
                   entries_[k].text());
        if ((k + 1) % rows_ == 0)
            corner.rx() += width + legendColumnGap;
    }
}

} // namespace residua
