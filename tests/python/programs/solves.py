"""A petsc4py program that knows nothing of Residua. It makes the solves that its first argument names."""

import hashlib
import os
import signal
import sys
from typing import Any

import numpy as np
import petsc4py

petsc4py.init(sys.argv[:1] + sys.argv[2:])
from petsc4py import PETSc  # noqa: E402

N = 20


def laplacian(shift: complex = 0, penalty: float = 0, kind: str = "aij") -> Any:
    """The five-point one on N × N points. With a penalty, the first N unknowns are held at 1."""
    A = PETSc.Mat().createAIJ([N * N, N * N], nnz=(5, 5))
    for row in range(*A.getOwnershipRange()):
        A[row, row] = 4 + shift + penalty * (row < N)
        for column in [row - N, row + N] + [row - 1] * (row % N > 0) + [row + 1] * (row % N < N - 1):
            if 0 <= column < N * N:
                A[row, column] = -1
    A.assemble()
    if kind == "sbaij":
        A.setOption(PETSc.Mat.Option.SYMMETRIC, True)
    return A if kind == "aij" else A.convert(kind, PETSc.Mat())


def solve(A: Any, method: str = "cg", pc: str = "jacobi", penalty: float = 0, P: Any = None, **limits: float) -> None:
    ksp = PETSc.KSP().create()
    ksp.setOperators(A, P or A)
    ksp.setType(method)
    ksp.getPC().setType(pc)
    ksp.setTolerances(**{"rtol": 1e-8} | limits)
    ksp.setFromOptions()
    x, b = (P or A).createVecs()
    rows = np.arange(*b.getOwnershipRange())
    b.array[:] = np.sin(rows) + penalty * (rows < N)
    ksp.solve(b, x)
    PETSc.Sys.Print(ksp.getIterationNumber(), x.norm().hex(), hashlib.sha1(x.array_r).hexdigest())


def methods() -> None:
    for method in "cg cr fcg minres gmres fgmres lgmres gcr bcgs bicg cgs richardson tfqmr".split():
        solve(laplacian(1), method, max_it=9)


def kinds() -> None:
    for kind in ("baij", "sbaij", "dense"):
        solve(laplacian(kind=kind), max_it=9)
    solve(laplacian(), "richardson", "sor", max_it=9)
    solve(laplacian(), "cg", "gamg")


def steps() -> None:
    for step, shift in enumerate([2, 1, 0.1, 2, 2, 2, 2]):
        solve(A := laplacian(shift), max_it=3 if step == 4 else 1000)
    A.zeroEntries()
    sys.exit(7)


def penalty() -> None:
    solve(laplacian(1))
    solve(laplacian(penalty=1e30), penalty=1e30)
    solve(laplacian(1))


def killed() -> None:
    solve(laplacian())
    solve(laplacian(), max_it=3)
    os.kill(os.getpid(), signal.SIGKILL)


def shell() -> None:
    class Counted:
        calls = 0

        def mult(self, matrix: Any, x: Any, y: Any) -> None:
            Counted.calls += 1
            P.mult(x, y)

    P = laplacian()
    A = PETSc.Mat().createPython(P.getSizes(), Counted())
    A.setUp()
    solve(A, P=P)
    PETSc.Sys.Print(Counted.calls)


def shifted() -> None:
    solve(laplacian(1j if PETSc.ScalarType is np.complex128 else 1), "gmres")


def plex() -> None:
    """Two fields, on the corners and in the cells of a box."""
    dm = PETSc.DMPlex().createBoxMesh([3, 2, 2], simplex=False)
    dm.distribute()
    dm.setNumFields(2)
    section = dm.createSection([1, 1], [1, 0, 0, 0, 0, 0, 0, 1])
    section.setFieldName(0, "corner")
    section.setFieldName(1, "cell")
    dm.setLocalSection(section)
    A = dm.createMatrix()
    A.shift(1)
    solve(A)


globals()[sys.argv[1]]()
