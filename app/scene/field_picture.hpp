#pragma once

// The work of drawing a field that grows with the problem. It is plain data, so it is done off the window's thread.

#include "app/scene/colour_scale.hpp"
#include "app/scene/surface.hpp"
#include "engine/run/study.hpp"

namespace residua {

enum class Field { residual, solution, variance };

/// What does not change while a problem is open.
struct Body {
    std::shared_ptr<const Problem> problem;
    std::optional<GridShape> grid; ///< if there is no mesh
    Index gridDetail = fullDetail;
    Surface skin;
    std::shared_ptr<const Surface> creases;
    Box box;
    bool solid = false;
    Cut bestCut; ///< of a solid: the middle plane with the largest section
};
std::shared_ptr<const Body> makeBody(std::shared_ptr<const Problem> problem, Index gridDetail = fullDetail);

struct FieldRequest {
    Runs runs;
    std::size_t run = 0;
    std::optional<std::int64_t> iteration; ///< unset: the newest
    Field field = Field::residual;
    bool fitsRange = false; ///< to this iteration's values, not to the run's
    std::optional<Cut> cut;
};

/// A body as a cut leaves it.
struct CutBody {
    std::shared_ptr<const Body> body;
    std::optional<Cut> cut;
    bool showsHeldValues = false;
    std::shared_ptr<const Surface> skin, section;
    std::shared_ptr<const Surface> held;    ///< the part of a solid's skin on which the field is zero by definition
    std::shared_ptr<const Surface> removed; ///< the skin that was cut away
};

struct FieldPicture {
    CutBody shape;
    std::optional<ColourScale> scale; ///< unset if there are no values yet
    std::vector<float> skinShades, sectionShades;
    QString title, caption;
};

/// `earlier` saves cutting the body again, if it fits.
FieldPicture makeFieldPicture(const std::shared_ptr<const Body>& body, const FieldRequest& request,
                              const CutBody& earlier = {});

} // namespace residua
