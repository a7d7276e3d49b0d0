#!/usr/bin/env python3
"""Writes three more kinds of system, as systems.py does. Nothing was tuned on them.

further.py FOLDER UNKNOWNS
"""

import sys
from pathlib import Path

import numpy as np
import scipy.sparse as sp
import skfem as fem
from skfem.helpers import dot, grad
from skfem.models import mass, unit_load
from skfem.models.elasticity import lame_parameters, linear_elasticity
from systems import System, box, write


def shuffled(system: System, together: int = 1) -> System:
    """As a mesher might number it."""
    nodes = np.random.default_rng(5).permutation(len(system.b) // together)
    order = (together * nodes[:, None] + np.arange(together)).ravel()
    modes = None if system.modes is None else system.modes[order]
    return System(system.a.tocsr()[order][:, order], system.b[order], modes=modes)


def slab(n: int) -> System:
    """A thin steel floor of hexahedra, clamped along one edge, in SI units."""
    side = round((n / 3 * 6) ** (1 / 3))
    mesh = fem.MeshHex.init_tensor(np.linspace(0, 6, side), np.linspace(0, 6, side), np.linspace(0, 0.5, side // 6))
    basis = fem.Basis(mesh, fem.ElementVector(fem.ElementHex1()), intorder=2)
    xyz, shifts = basis.doflocs.T, np.eye(3)[np.arange(basis.N) % 3]
    a = linear_elasticity(*lame_parameters(210e9, 0.3)).assemble(basis)
    load = fem.LinearForm(lambda v, _: -7.7e4 * v[2]).assemble(basis)
    system = System(a, load, modes=np.hstack([shifts, np.cross(xyz, shifts)]))
    return shuffled(system.without(np.flatnonzero(xyz[:, 0] < 1e-12)), 3)


def plume(n: int) -> System:
    """Upwind finite volumes for a chimney's smoke, in a wind that grows and turns with height."""
    side = round((2 * n) ** (1 / 3))
    shape = (side, side, side // 2)
    index = np.arange(np.prod(shape)).reshape(shape)
    height = (np.indices(shape)[2].ravel() + 0.5) / shape[2]
    winds = (3 * height**0.3, 2 * height - 0.5, 0 * height)
    a = sp.csr_matrix((index.size, index.size))
    for axis, wind in enumerate(winds):
        i, j = np.delete(index, -1, axis).ravel(), np.delete(index, 0, axis).ravel()
        mixing = (0.05 + 4 * height[i] * (1 - height[i])) * (20 if axis == 2 else 1)
        a = a - sp.csr_matrix((mixing + np.maximum(-wind[i], 0), (i, j)), shape=a.shape)
        a = a - sp.csr_matrix((mixing + np.maximum(wind[i], 0), (j, i)), shape=a.shape)
    inflow, source = np.zeros(shape), np.zeros(shape)
    inflow[0] = 3
    source[side // 5, side // 2, side // 10] = 1
    return shuffled(System(a + sp.diags(inflow.ravel() - a @ np.ones(index.size)), source.ravel()))


def tied(n: int) -> System:
    """Heat in a block with a copper core, whose temperature on one face is imposed by Lagrange multipliers."""
    basis = fem.Basis(box(n, (2, 1, 1)), fem.ElementTetP1(), intorder=1)
    form = fem.BilinearForm(lambda u, v, w: np.where(np.hypot(*(w.x[1:] - 0.5)) < 0.2, 400, 1) * dot(grad(u), grad(v)))
    face = basis.mesh.facets_satisfying(lambda x: x[0] < 1e-12)
    side = mass.assemble(basis.boundary(face, intorder=2)).tocsr()[basis.get_dofs(face).all()]
    b = np.r_[unit_load.assemble(basis), side @ np.full(basis.N, 20.0)]
    fields = np.r_[np.zeros(basis.N, int), np.ones(side.shape[0], int)]
    return System(sp.bmat([[form.assemble(basis), side.T], [side, None]], "csr"), b, fields=fields)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for kind in (slab, plume, tied):
        write(kind(int(sys.argv[2])), folder / kind.__name__)
