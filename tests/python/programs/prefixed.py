"""A plain PETSc program, whose solver has a prefix: prefixed.py FILE solves that system, and saves x.npy."""

import sys

import numpy as np
import petsc4py

petsc4py.init(sys.argv)
from petsc4py import PETSc  # noqa: E402

file = PETSc.Viewer().createBinary(sys.argv[1])
A, b = PETSc.Mat().load(file), PETSc.Vec().load(file)
ksp = PETSc.KSP().create()
ksp.setOptionsPrefix("flow_")
ksp.setOperators(A)
ksp.setTolerances(rtol=1e-8, max_it=40)
ksp.getPC().setType("jacobi")
ksp.setFromOptions()
x = b.duplicate()
ksp.solve(b, x)
np.save("x.npy", x.array)
