#pragma once

#include "app/render/figure.hpp"

namespace residua {

/// Makes figures of a study's field as its view settings say, computing any missing frames. It caches the geometry, the
/// reference solution and the replay, so an animation should keep one and move forward.
class FieldFigures {
public:
    FieldFigures();
    /// Throws Cancelled, or InputError if the error is wanted and there is no reference solution.
    Figure operator()(const Study& study, TaskControl& control) const;

private:
    struct Kept;
    std::shared_ptr<Kept> kept_;
};

Figure fieldFigure(const Study& study, TaskControl& control);

/// Whether a node is selected, of which there is a history.
bool hasProbe(const Study& study);
Figure probeFigure(const Study& study, TaskControl& control);

} // namespace residua
