#include "app/scene/field_picture.hpp"

#include "app/charts/convergence.hpp"
#include "app/scene/surface_actor.hpp"
#include "app/shell/wording.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace residua {
namespace {

std::shared_ptr<const Surface> shared(Surface surface) {
    return std::make_shared<const Surface>(std::move(surface));
}

/// One value for each unknown, read node by node. Several values at a node give their magnitude.
class NodalValues {
public:
    NodalValues(const Problem& problem, std::span<const double> values, Field field)
        : map_(problem.mesh ? &problem.nodeMap : nullptr), values_(values), withFixed_(field == Field::solution) {}

    Index nodes() const {
        return static_cast<Index>(map_ != nullptr ? map_->unknownOf.size() / map_->components : values_.size());
    }
    double operator()(Index node) const {
        if (map_ == nullptr)
            return values_[std::min<std::size_t>(node, values_.size() - 1)];
        if (map_->components == 1)
            return component(node);
        double magnitude = 0;
        for (int k = 0; k < map_->components; ++k)
            magnitude = std::hypot(magnitude, component(static_cast<std::size_t>(node) * map_->components + k));
        return magnitude;
    }
    bool isHeld(Index node) const {
        if (map_ == nullptr)
            return false;
        const auto unknowns =
            std::span(map_->unknownOf).subspan(static_cast<std::size_t>(node) * map_->components, map_->components);
        return std::ranges::count(unknowns, NodeMap::noUnknown) == map_->components;
    }
    /// Of the finite values. A held node has a solution, but no residual and no variance.
    std::pair<double, double> range() const {
        double least = HUGE_VAL, most = -HUGE_VAL;
        for (Index node = 0; node < nodes(); ++node) {
            if (const double value = (*this)(node); std::isfinite(value) && (withFixed_ || !isHeld(node))) {
                least = std::min(least, value);
                most = std::max(most, value);
            }
        }
        return least <= most ? std::pair(least, most) : std::pair(0.0, 0.0);
    }

private:
    double component(std::size_t k) const {
        const Index unknown = map_->unknownOf[k];
        return unknown != NodeMap::noUnknown ? values_[unknown] : withFixed_ ? map_->fixedValues[k] : 0;
    }

    const NodeMap* map_;
    std::span<const double> values_;
    bool withFixed_;
};

ColourScale decadesBelow(const NodalValues& values, double decades) {
    const auto [least, most] = values.range();
    const double largest = std::max(-least, most);
    const double top = largest > 0 ? std::ceil(std::log10(largest)) : 0;
    return {ColourMap::viridis, true, top - decades, top};
}

ColourScale linearScale(const NodalValues& values) {
    constexpr double negligible = 0.02, widest = 1e300;
    const auto [least, most] = values.range();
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

const Frame& frameAt(const Run& run, std::optional<std::int64_t> iteration) {
    if (!iteration)
        return *run.frames.back();
    const auto after = std::ranges::upper_bound(run.frames, *iteration, {}, &Frame::iteration);
    return **(after == run.frames.begin() ? after : after - 1);
}

/// The frame whose range a whole run's solution is shown in. Null if there is only one that has blown up.
const Frame* finalFrame(const Runs& runs, const Run& run) {
    for (const auto& other : runs)
        if (isSuccess(other->outcome.verdict) && !other->frames.empty())
            return other->frames.back().get();
    const bool blewUp = run.outcome.verdict == Verdict::diverged || run.outcome.verdict == Verdict::breakdown;
    return blewUp ? nullptr : run.frames.back().get();
}

ColourScale scaleFor(const Problem& problem, const FieldRequest& request, const NodalValues& shown) {
    const Run& run = *request.runs[request.run];
    if (request.fitsRange || request.field == Field::variance)
        return request.field == Field::residual ? decadesBelow(shown, 4) : linearScale(shown);
    if (request.field == Field::solution) {
        const Frame* last = finalFrame(request.runs, run);
        return linearScale(last != nullptr ? NodalValues(problem, last->solution, request.field) : shown);
    }
    const double decades = std::clamp(2 - std::round(std::log10(run.request.settings.tolerance)), 4.0, 20.0);
    const ColourScale fixed = decadesBelow({problem, run.frames.front()->residual, request.field}, decades);
    // A residual that has blown up takes the scale with it, to show where.
    const ColourScale present = decadesBelow(shown, decades);
    return present.to > fixed.to + 2 ? present : fixed;
}

/// A held node has no residual. Its points take the shade around them, in place of a ragged rim of zeros.
void blendHeldPoints(const Surface& surface, const NodalValues& values, std::vector<float>& shades) {
    const auto isHeld = [&](Index point) {
        return values.isHeld(surface.corners[point].from) && values.isHeld(surface.corners[point].to);
    };
    std::vector<float> sums(shades.size()), counts(shades.size());
    for (Index piece = 0; piece < surface.size(); ++piece) {
        for (const Index held : surface[piece] | std::views::filter(isHeld)) {
            for (const Index free : surface[piece] | std::views::filter(std::not_fn(isHeld))) {
                sums[held] += shades[free];
                ++counts[held];
            }
        }
    }
    for (std::size_t point = 0; point < shades.size(); ++point)
        if (counts[point] > 0)
            shades[point] = sums[point] / counts[point];
}

CutBody cutBody(const std::shared_ptr<const Body>& body, std::optional<Cut> cut, bool showsHeldValues) {
    CutBody shape{body, cut, showsHeldValues, nullptr, nullptr, nullptr, nullptr};
    if (body->grid || !body->solid) {
        shape.skin = cut ? shared(facesOf(*body->grid, &*cut, body->gridDetail))
                         : std::shared_ptr<const Surface>(body, &body->skin);
        return shape;
    }
    const NodeMap& map = body->problem->nodeMap;
    const auto isHeld = [&](Index piece) {
        return std::ranges::all_of(body->skin[piece], [&](Index point) {
            const std::size_t first = static_cast<std::size_t>(body->skin.corners[point].from) * map.components;
            for (std::size_t k = first; k < first + map.components; ++k)
                if (map.unknownOf[k] != NodeMap::noUnknown || (showsHeldValues && map.fixedValues[k] != 0))
                    return false;
            return true;
        });
    };
    const auto kept = [&](Surface part) { return shared(cut ? clip(part, *cut, body->box) : std::move(part)); };
    shape.held = kept(partOf(body->skin, isHeld));
    shape.skin = kept(partOf(body->skin, std::not_fn(isHeld)));
    if (cut) {
        shape.section = shared(sectionOf(*body->problem->mesh, *cut, body->box));
        shape.removed = shared(clip(body->skin, {cut->axis, cut->share, !cut->keepsLower}, body->box));
    }
    return shape;
}

Cut largestMiddleCut(const Mesh& solid, const Box& box) {
    Cut best = Cut::across(1);
    double largest = 0;
    for (const int axis : {1, 0, 2}) {
        const Surface section = sectionOf(solid, Cut::across(axis), box);
        double area = 0;
        for (Index piece = 0; piece < section.size(); ++piece)
            area += std::abs(areaOf(section, piece)[axis]);
        if (area > 1.05 * largest) {
            largest = area;
            best = Cut::across(axis);
        }
    }
    return best;
}

/// Room for unknowns that have no place, row by row.
GridShape squareFor(Index unknowns) {
    const Index side = std::max(2, static_cast<Index>(std::ceil(std::sqrt(unknowns))));
    return {side, std::max(2, (unknowns + side - 1) / side), 1};
}

} // namespace

std::shared_ptr<const Body> makeBody(std::shared_ptr<const Problem> problem, Index gridDetail) {
    auto body = std::make_shared<Body>();
    body->gridDetail = gridDetail;
    const Mesh* mesh = problem->mesh.get();
    if (mesh == nullptr)
        body->grid = problem->input->grid.value_or(squareFor(problem->system->matrix->rows));
    body->skin = mesh != nullptr ? skinOf(*mesh) : facesOf(*body->grid, nullptr, gridDetail);
    body->box = boxOf(body->skin.points);
    body->solid = mesh != nullptr ? mesh->dim == 3 : body->grid->nz > 1;
    if (body->solid) {
        body->creases = shared(creasesOf(body->skin));
        body->bestCut = mesh != nullptr ? largestMiddleCut(*mesh, body->box) : Cut::across(1);
    }
    body->problem = std::move(problem);
    return body;
}

FieldPicture makeFieldPicture(const std::shared_ptr<const Body>& body, const FieldRequest& request,
                              const CutBody& earlier) {
    const Problem& problem = *body->problem;
    const std::optional<Cut> cut = body->solid ? request.cut : std::nullopt;
    const bool showsHeldValues = request.field == Field::solution;
    FieldPicture picture;
    picture.shape = earlier.body == body && earlier.cut == cut && earlier.showsHeldValues == showsHeldValues
                        ? earlier
                        : cutBody(body, cut, showsHeldValues);
    if (request.run >= request.runs.size())
        return picture;

    const Run& run = *request.runs[request.run];
    picture.caption = titleOf(run);
    if (run.frames.empty() || (request.field == Field::variance && !run.variance)) {
        picture.caption += run.outcome.verdict == Verdict::running ? " · starting" : " · no field to show";
        return picture;
    }
    const Frame& frame = frameAt(run, request.iteration);
    const bool isVector = problem.mesh && problem.nodeMap.components > 1;
    const std::vector<double>* values = run.variance.get();
    picture.title = "Variance";
    if (request.field != Field::variance) {
        values = request.field == Field::residual ? &frame.residual : &frame.solution;
        picture.title = request.field == Field::residual ? "Residual\n|r| / |b|"
                        : isVector                       ? "Solution\n|u|"
                                                         : "Solution";
        picture.caption += " · iteration " + countText(frame.iteration);
    } else {
        picture.caption += " · its estimate of the diagonal of A⁻¹";
    }
    if (values->empty())
        return picture;
    if (!problem.input->grid && !problem.input->mesh && problem.setup.mesh.empty())
        picture.caption += problem.mesh ? " · on the graph of the matrix" : " · the unknowns, row by row";

    const NodalValues nodal(problem, *values, request.field);
    picture.scale = scaleFor(problem, request, nodal);
    const auto shade = [&](const Surface& surface) {
        std::vector<float> shades = shadesOf(surface, *picture.scale, nodal);
        if (problem.mesh && request.field != Field::solution)
            blendHeldPoints(surface, nodal, shades);
        return shades;
    };
    picture.skinShades = shade(*picture.shape.skin);
    if (picture.shape.section)
        picture.sectionShades = shade(*picture.shape.section);
    return picture;
}

} // namespace residua
