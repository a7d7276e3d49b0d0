#pragma once

#include "engine/model/mesh.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

/// The total length, area or volume of the cells.
double measureOf(const Mesh& mesh);

struct CellSurvey {
    double measure = 0;
    std::vector<double> weights;  ///< the integral of each node's shape function
    std::vector<bool> hasSupport; ///< for each node, whether it is in a cell that is not flat
    std::vector<Index> flatCells;
    std::vector<Index> tangledCells;
    std::vector<Index> slivers;       ///< the thinnest first
    double thinnest = 0;              ///< its length over its height
    std::vector<Index> contraryCells; ///< whose corners go round the other way than most cells' do
};

CellSurvey surveyCells(const Mesh& mesh, TaskControl& control = TaskControl::none());

/// The distance between two nodes of which each is farthest from the other: the diameter, or nearly.
double diameterOf(const Mesh& mesh);

/// The radius within which a node of a body of revolution lies on the axis.
inline double axisWidthOf(const Mesh& mesh) {
    return 1e-9 * diameterOf(mesh);
}

/// 2 for a mesh of lines or surfaces that lies in a plane of constant z, otherwise 3.
int spaceDimOf(const Mesh& mesh);

} // namespace residua
