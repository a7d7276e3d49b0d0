"""Stokes flow in a lid-driven cavity, by Taylor-Hood elements in FEniCSx. It fails unless it is given `cured`."""

import sys

import numpy as np
from basix.ufl import element, mixed_element
from dolfinx import fem, mesh
from dolfinx.fem.petsc import LinearProblem
from mpi4py import MPI
from ufl import TestFunctions, TrialFunctions, div, dx, grad, inner

square = mesh.create_unit_square(MPI.COMM_WORLD, 24, 24)
W = fem.functionspace(square, mixed_element([element("P", "triangle", 2, shape=(2,)), element("P", "triangle", 1)]))
V, _ = W.sub(0).collapse()
lid = fem.Function(V)
lid.interpolate(lambda x: np.stack([np.isclose(x[1], 1) * 4 * x[0] * (1 - x[0]), 0 * x[0]]))
walls = fem.locate_dofs_geometrical((W.sub(0), V), lambda x: np.isclose(x[:2] * (1 - x[:2]), 0).any(axis=0))

(u, p), (v, q) = TrialFunctions(W), TestFunctions(W)
a = (inner(grad(u), grad(v)) - inner(p, div(v)) - inner(div(u), q)) * dx
load = inner(fem.Constant(square, (0.0, 0.0)), v) * dx

options = {"ksp_type": "gmres", "pc_type": "jacobi", "ksp_rtol": 1e-8, "ksp_max_it": 500}
if "cured" in sys.argv:
    options |= {
        "ksp_type": "fgmres",
        "pc_type": "fieldsplit",
        "pc_fieldsplit_detect_saddle_point": True,
        "pc_fieldsplit_type": "schur",
        "pc_fieldsplit_schur_precondition": "selfp",
        "fieldsplit_0_ksp_type": "preonly",
        "fieldsplit_0_pc_type": "lu",
        "fieldsplit_1_ksp_type": "preonly",
        "fieldsplit_1_pc_type": "jacobi",
    }
bcs = [fem.dirichletbc(lid, walls, W.sub(0))]
flow = LinearProblem(a, load, bcs=bcs, petsc_options=options, petsc_options_prefix="cavity_").solve()
size = flow.x.petsc_vec.norm()
if square.comm.rank == 0:
    print(f"The solution's norm is {size:.4g}")
