#include "app/views/field/field_values.hpp"

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

using Range = std::pair<double, double>;
constexpr double fittedDecades = 4;

Range rangeOf(std::span<const NodalValues> fields) {
    Range whole = fields.front().range();
    for (const NodalValues& values : fields.subspan(1)) {
        const Range range = values.range();
        whole = {std::min(whole.first, range.first), std::max(whole.second, range.second)};
    }
    return whole;
}

ColourScale decadesBelow(Range range, double decades) {
    const double largest = std::max(-range.first, range.second);
    const double top = largest > 0 ? std::ceil(std::log10(largest)) : 0;
    return {ColourMap::viridis, true, top - decades, top};
}

ColourScale linearScale(Range range) {
    constexpr double negligible = 0.02, widest = 1e300;
    const auto [least, most] = range;
    const double largest = std::min(std::max(-least, most), widest);
    if (largest < 1 / widest)
        return {ColourMap::inferno, false, 0, 1};
    if (least < -negligible * largest && most > negligible * largest)
        return {ColourMap::blueWhiteRed, false, -largest, largest};
    const bool nearlyConstant = most - least < 1e-4 * largest;
    if (nearlyConstant || std::min(std::abs(least), std::abs(most)) < 5 * negligible * largest)
        return most >= -least ? ColourScale{ColourMap::inferno, false, 0, largest}
                              : ColourScale{ColourMap::inferno, false, -largest, 0};
    return {ColourMap::inferno, false, std::max(least, -widest), std::min(most, widest)};
}

/// The best that is known of the solution. Null if there are only runs that have blown up.
const std::vector<double>* finalSolution(const Study& study, std::span<const std::size_t> shown) {
    for (const auto& run : study.runs)
        if (isSuccess(run->outcome.verdict) && !run->frames.empty())
            return &run->frames.back()->solution;
    if (study.reference)
        return study.reference.get();
    for (const std::size_t index : shown) {
        const Run& run = *study.runs[index];
        if (!run.frames.empty() && run.outcome.verdict != Verdict::diverged &&
            run.outcome.verdict != Verdict::breakdown)
            return &run.frames.back()->solution;
    }
    return nullptr;
}

/// For the residual, the error and the update, which fall by powers of ten from where they began.
ColourScale decayScale(const Study& study, const FrameRequest& request, Range shown) {
    const Run& run = *study.runs[*std::ranges::find_if(
        request.runs, [&](std::size_t index) { return !study.runs[index]->frames.empty(); })];
    if (request.field == Field::residual && !request.iteration && run.frames.front()->iteration > 0)
        return decadesBelow(shown, fittedDecades); // a run that kept only its result has no decay to show
    const double decades = std::clamp(2 - std::round(std::log10(run.request.settings.tolerance)), 4.0, 20.0);
    const std::vector<double>* start =
        request.field == Field::residual ? &run.frames.front()->residual : finalSolution(study, request.runs);
    const ColourScale present = decadesBelow(shown, decades);
    if (start == nullptr)
        return present;
    const ColourScale fixed = decadesBelow(NodalValues(*study.problem, *start, request.field).range(), decades);
    // What has blown up takes the scale with it, to show where.
    return present.to > fixed.to + 2 ? present : fixed;
}

} // namespace

NodalValues::NodalValues(const Problem& problem, std::span<const double> values, Field field)
    : map_(problem.mesh ? &problem.dofs.fields[0].nodes : nullptr), values_(values), field_(field) {}

double NodalValues::operator()(Index node) const {
    if (map_ == nullptr)
        return values_[std::min<std::size_t>(node, values_.size() - 1)];
    if (map_->components == 1)
        return component(node);
    double whole = 0;
    for (int k = 0; k < map_->components; ++k) {
        const double part = component(static_cast<std::size_t>(node) * map_->components + k);
        whole = field_ == Field::settled ? std::max(whole, part) : std::hypot(whole, part);
    }
    return whole;
}

Point NodalValues::vectorAt(Index node) const {
    Point vector{};
    for (int k = 0; k < std::min(map_->components, 3); ++k)
        vector[k] = component(static_cast<std::size_t>(node) * map_->components + k);
    return vector;
}

bool NodalValues::isHeld(Index node) const {
    if (map_ == nullptr)
        return false;
    const auto unknowns =
        std::span(map_->unknownOf).subspan(static_cast<std::size_t>(node) * map_->components, map_->components);
    return std::ranges::count(unknowns, NodeMap::noUnknown) == map_->components;
}

Range NodalValues::range() const {
    const auto nodes = static_cast<Index>(map_ != nullptr ? map_->unknownOf.size() / map_->components : values_.size());
    double least = HUGE_VAL, most = -HUGE_VAL;
    for (Index node = 0; node < nodes; ++node) {
        const double value = map_ != nullptr ? (*this)(node) : values_[node];
        if (std::isfinite(value) && (map_ == nullptr || field_ == Field::solution || !isHeld(node))) {
            least = std::min(least, value);
            most = std::max(most, value);
        }
    }
    return least <= most ? Range(least, most) : Range(0, 0);
}

double NodalValues::component(std::size_t k) const {
    const Index unknown = map_->unknownOf[k];
    return unknown != NodeMap::noUnknown ? values_[unknown] : field_ == Field::solution ? map_->fixedValues[k] : 0;
}

bool isVectorField(const Problem& problem, Field field) {
    return problem.mesh && problem.dofs.fields[0].nodes.components > 1 && field != Field::settled &&
           field != Field::variance;
}

QString legendTitle(const Problem& problem, Field field, bool logarithmic) {
    const bool isMagnitude = logarithmic || isVectorField(problem, field);
    switch (field) {
    case Field::residual:
        return "Residual\n|r| / |b|";
    case Field::solution:
        return isMagnitude ? "Solution\n|u|" : "Solution";
    case Field::error:
        return isMagnitude ? "Error\n|x − x*|" : "Error\nx − x*";
    case Field::update:
        return isMagnitude ? "Update\n|Δx|" : "Update\nΔx";
    case Field::settled:
        return "Settled at\niteration";
    case Field::variance:
        return "Variance";
    case Field::mode:
        return "Slowest\nmode";
    }
    return {};
}

ColourScale scaleFor(const Study& study, const FieldOptions& look, std::span<const NodalValues> shown) {
    const Field field = look.request.field;
    if (field == Field::solution && !look.fitsRange)
        if (const std::vector<double>* last = finalSolution(study, look.request.runs))
            return linearScale(NodalValues(*study.problem, *last, field).range());
    const Range range = rangeOf(shown);
    if (field == Field::settled)
        return {ColourMap::inferno, false, look.fitsRange ? std::max(0.0, std::min(range.first, range.second - 4)) : 0,
                std::max(range.second, 4.0)};
    const bool decays = field == Field::residual || field == Field::error || field == Field::update;
    if (decays && !look.fitsRange)
        return decayScale(study, look.request, range);
    return field == Field::residual ? decadesBelow(range, fittedDecades) : linearScale(range);
}

} // namespace residua
