#pragma once

// The exhibits of each built-in lesson, which are in the file of its name.

#include "app/lessons/exhibit.hpp"

namespace residua {

std::vector<Exhibit> oneSweepExhibits();
std::vector<Exhibit> twoUnknownsExhibits();
std::vector<Exhibit> smoothingExhibits();
std::vector<Exhibit> bestOmegaExhibits();
std::vector<Exhibit> conditioningExhibits();
std::vector<Exhibit> smoothingBicgstabExhibits();
std::vector<Exhibit> beliefPropagationExhibits();
std::vector<Exhibit> pathPlanningExhibits();
std::vector<Exhibit> memoryLayoutExhibits();
std::vector<Exhibit> biggerThanTheCardExhibits();
std::vector<Exhibit> findingCyclesExhibits();
std::vector<Exhibit> krylovSpacesExhibits();
std::vector<Exhibit> gmresExhibits();
std::vector<Exhibit> insideMultigridExhibits();
std::vector<Exhibit> residualAndErrorExhibits();
std::vector<Exhibit> saddlePointsExhibits();

} // namespace residua
