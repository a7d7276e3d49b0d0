#include "engine/problem/fixed_cells.hpp"

#include "engine/base/input_error.hpp"
#include "kernels/sparse/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <locale>
#include <sstream>

namespace residua {
namespace {

struct CellBox {
    std::array<Index, 3> first{1, 1, 1}, last{1, 1, 1};
    double value = 0;
};

CellBox parseBox(const std::string& text, GridShape shape) {
    const std::array size{shape.nx, shape.ny, shape.nz};
    const int axes = shape.nz > 1 ? 3 : 2;
    const auto fail = [&](const std::string& cause) { return InputError("--fix-cells " + text, cause); };
    const std::string form = axes == 3 ? "write X0:X1,Y0:Y1,Z0:Z1=VALUE" : "write X0:X1,Y0:Y1=VALUE";

    std::istringstream words(text);
    words.imbue(std::locale::classic());
    CellBox box;
    for (int axis = 0; axis < axes; ++axis) {
        char mark = 0;
        words >> box.first[axis] >> mark;
        box.last[axis] = box.first[axis];
        if (mark == ':')
            words >> box.last[axis] >> mark;
        if (!words || mark != (axis + 1 < axes ? ',' : '='))
            throw fail(form);
        if (box.first[axis] < 1 || box.first[axis] > box.last[axis] || box.last[axis] > size[axis])
            throw fail(fmt::format("{} must run upwards, within 1 to {}", "xyz"[axis], size[axis]));
    }
    if (char extra = 0; !(words >> box.value) || words >> extra)
        throw fail(form);
    return box;
}

} // namespace

void fixCells(Problem& problem, std::span<const std::string> boxes) {
    LinearSystem& system = *problem.system;
    if (boxes.empty())
        return;
    if (!system.stencil)
        throw InputError("--fix-cells needs a grid: poisson2d:N, poisson3d:N or laplace2d:N.");
    Stencil& stencil = *system.stencil;
    const GridShape shape = stencil.shape;
    stencil.fixed.assign(shape.cells(), 0);
    std::vector<double> held(shape.cells());
    for (const std::string& text : boxes) {
        const CellBox box = parseBox(text, shape);
        for (Index z = box.first[2] - 1; z < box.last[2]; ++z)
            for (Index y = box.first[1] - 1; y < box.last[1]; ++y)
                for (Index x = box.first[0] - 1; x < box.last[0]; ++x) {
                    const Index cell = (z * shape.ny + y) * shape.nx + x;
                    stencil.fixed[cell] = 1;
                    held[cell] = box.value;
                }
    }

    system.start.resize(shape.cells());
    for (Index cell = 0; cell < shape.cells(); ++cell)
        system.start[cell] = stencil.fixed[cell] != 0 ? held[cell] : system.start[cell];
    const auto lift = [&](std::vector<double>& rhs) {
        for (Index cell = 0; cell < shape.cells(); ++cell) {
            if (stencil.fixed[cell] != 0)
                rhs[cell] = stencil.diagonal * held[cell];
            else
                system.matrix->forEachInRow(cell, [&](Index other, double a) { rhs[cell] -= a * held[other]; });
        }
    };
    lift(system.rhs);
    std::ranges::for_each(problem.furtherRhs, lift);
    system.matrix = std::make_shared<const Matrix>(gridMatrix(stencil));
}

} // namespace residua
