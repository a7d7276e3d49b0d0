#include "app/views/field/field_values.hpp"

#include "app/ui/wording.hpp"
#include "engine/problem/node_maps.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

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
ColourScale decayScale(const Study& study, const FieldOptions& look, Range shown) {
    const FrameRequest& request = look.request;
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
    const ColourScale fixed =
        decadesBelow(NodalValues(*study.problem, *start, request.field, look.part).range(), decades);
    // What has blown up takes the scale with it, to show where.
    return present.to > fixed.to + 2 ? present : fixed;
}

/// What a legend calls a field, and its formula.
std::pair<QString, QString> wordsFor(Field field, bool isMagnitude) {
    switch (field) {
    case Field::residual:
        return {"Residual", "|r| / |b|"};
    case Field::solution:
        return {"Solution", isMagnitude ? "|u|" : ""};
    case Field::error:
        return {"Error", isMagnitude ? "|x − x*|" : "x − x*"};
    case Field::update:
        return {"Update", isMagnitude ? "|Δx|" : "Δx"};
    case Field::settled:
        return {"Settled at\niteration", ""};
    case Field::variance:
        return {"Variance", ""};
    case Field::rank:
        return {"Rank", ""};
    case Field::stress:
        return {"Stress", ""};
    case Field::heatFlux:
        return {"Heat flux", isMagnitude ? "|q|" : ""};
    case Field::reaction:
        return {"Reaction", "at a node"};
    case Field::discretisation:
        return {"Mesh error", "relative"};
    case Field::mode:
        return {"Slowest\nmode", ""};
    case Field::nullVector:
        return {"Null\nvector", ""};
    case Field::level:
        return {"", ""}; // its colours only tell aggregates apart, so it has no legend
    case Field::cycleError:
        return {"Error after\na cycle", ""};
    }
    return {};
}

} // namespace

NodalValues::NodalValues(const Problem& problem, std::span<const double> values, Field field, FieldPart part,
                         std::span<const double> solution)
    : problem_(problem), map_(problem.mesh ? &problem.dofs.fields[part.field].nodes : nullptr),
      values_(isDerived(field) ? solution : values), derived_(isDerived(field) ? values : std::span<const double>()),
      field_(isDerived(field) ? Field::solution : field), part_(std::move(part)) {}

double NodalValues::operator()(Index node) const {
    if (map_ == nullptr)
        return values_[std::min<std::size_t>(node, values_.size() - 1)];
    if (const std::size_t each = derived_.size() / nodes(); each > 0)
        return valueOf(part_, derived_.subspan(node * each, each));
    if (map_->components == 1)
        return component(node, 0);
    std::array<double, std::size_t{2} * mostComponents> storage; // a complex one counts twice
    const auto components = std::span(storage).first(std::min<std::size_t>(map_->components, storage.size()));
    for (int k = 0; k < std::ssize(components); ++k)
        components[k] = component(node, k);
    return (field_ == Field::settled || field_ == Field::level || field_ == Field::rank) &&
                   part_.kind == FieldPart::Kind::whole
               ? std::ranges::max(components)
               : valueOf(part_, components);
}

Point NodalValues::vectorAt(Index node) const {
    Point vector{};
    for (int k = 0; k < std::min(map_->components, 3); ++k)
        vector[k] = component(node, k);
    return vector;
}

double NodalValues::longestVector() const {
    double longest = 0;
    for (Index node = 0; node < nodes(); ++node) {
        const Point vector = vectorAt(node);
        if (const double size = std::hypot(vector[0], vector[1], vector[2]); std::isfinite(size))
            longest = std::max(longest, size);
    }
    return longest;
}

bool NodalValues::isHeld(Index node) const {
    if (map_ == nullptr)
        return false;
    const auto unknowns =
        std::span(map_->unknownOf).subspan(static_cast<std::size_t>(node) * map_->components, map_->components);
    return std::ranges::count(unknowns, NodeMap::noUnknown) == map_->components;
}

Range NodalValues::range() const {
    double least = HUGE_VAL, most = -HUGE_VAL;
    for (Index node = 0, count = nodes(); node < count; ++node) {
        const double value = map_ != nullptr ? (*this)(node) : values_[node];
        if (std::isfinite(value) &&
            (!isHeld(node) || (field_ == Field::solution && hasNode(problem_, part_.field, node)))) {
            least = std::min(least, value);
            most = std::max(most, value);
        }
    }
    return least <= most ? Range(least, most) : Range(0, 0);
}

double NodalValues::component(Index node, int k) const {
    const std::size_t at = static_cast<std::size_t>(node) * map_->components + k;
    if (at >= map_->unknownOf.size())
        return 0;
    const Index unknown = map_->unknownOf[at];
    return unknown != NodeMap::noUnknown ? values_[unknown] : field_ == Field::solution ? map_->fixedValues[at] : 0;
}

Index NodalValues::nodes() const {
    return static_cast<Index>(map_ != nullptr ? map_->unknownOf.size() / map_->components : values_.size());
}

bool isVectorField(const Problem& problem, const FieldOptions& look) {
    const Field field = look.request.field;
    return problem.mesh && problem.dofs.places != DofMap::Places::layout && !problem.system->matrix->isComplex &&
           problem.dofs.fields[look.part.field].nodes.components > 1 && field != Field::settled &&
           field != Field::variance && field != Field::rank && field != Field::level;
}

QString legendTitle(const Problem& problem, const FieldOptions& look, bool logarithmic) {
    FieldPart part = look.part;
    const bool isMagnitude = part.kind == FieldPart::Kind::whole && !part.name.empty();
    const auto [name, formula] = wordsFor(look.request.field, logarithmic || isMagnitude);
    if (isMagnitude && !problem.system->matrix->isComplex)
        part.name.clear(); // the formula says it
    QStringList lines{name, toQt(titleOf(problem, part)), part.kind == FieldPart::Kind::phase ? "" : formula};
    lines.removeAll(QString(""));
    return lines.join('\n');
}

ColourScale scaleFor(const Study& study, const FieldOptions& look, std::span<const NodalValues> shown) {
    const Field field = look.request.field;
    if (look.part.kind == FieldPart::Kind::phase)
        return {ColourMap::twilight, false, -std::numbers::pi, std::numbers::pi};
    if (field == Field::level)
        return {ColourMap::inferno, false, 0, 1};
    if (field == Field::solution && !look.fitsRange)
        if (const std::vector<double>* last = finalSolution(study, look.request.runs))
            return linearScale(NodalValues(*study.problem, *last, field, look.part).range());
    const Range range = rangeOf(shown);
    if (field == Field::rank)
        return {.to = std::max(range.second, 1.0), .counts = true};
    if (field == Field::settled)
        return {ColourMap::inferno, false, look.fitsRange ? std::max(0.0, std::min(range.first, range.second - 4)) : 0,
                std::max(range.second, 4.0)};
    const bool decays = field == Field::residual || field == Field::error || field == Field::update;
    if (decays && !look.fitsRange)
        return decayScale(study, look, range);
    return field == Field::residual ? decadesBelow(range, fittedDecades) : linearScale(range);
}

} // namespace residua
