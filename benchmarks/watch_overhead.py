"""The time that `residua watch` adds to 100 solves of 300,000 unknowns, until its study is written; and the time that
the Python package adds to the engine's. Run it in an environment with petsc4py: watch_overhead.py BUILD-FOLDER"""

import os
import subprocess
import sys
import tempfile
import time
from typing import Any

import numpy as np
import scipy.sparse as sparse

line = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (548, 548))
MATRIX: Any = sparse.csr_array(sparse.kronsum(line, line) + 0.01 * sparse.identity(548**2))


def step_through_time() -> None:
    """Implicit steps of a heat equation whose matrix changes at each, by CG and incomplete Cholesky."""
    from petsc4py import PETSc

    A = PETSc.Mat().createAIJ(MATRIX.shape, csr=(MATRIX.indptr, MATRIX.indices, MATRIX.data))
    x, b = A.createVecs()
    ksp = PETSc.KSP().create()
    ksp.setType("cg")
    ksp.getPC().setType("icc")
    for step in range(100):
        A.shift(1e-5)
        ksp.setOperators(A)
        b.array[:] = 0.01 * x.array_r + np.sin(np.arange(b.size) * 1e-5 * (step + 1))
        ksp.solve(b, x)


def seconds_of(*command: str) -> float:
    begun = time.perf_counter()
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}  # as a rank of MPI has
    subprocess.run([*command, sys.executable, __file__], env=one_thread, check=True)
    return time.perf_counter() - begun


def time_package() -> None:
    sys.path.insert(0, f"{sys.argv[1]}/python")
    import residua

    scattered = sparse.random_array((10**6, 10**6), density=4e-6, format="csr", rng=1)
    for _ in range(3):
        begun = time.perf_counter()
        run = residua.solve(MATRIX, method="cg")
        size, whole = run.x.size, time.perf_counter() - begun
        engine = run._job.seconds
        print(f"residua.solve of {size} unknowns: {whole:.3f} s, {whole / engine - 1:.1%} more than the engine's")
        for name, graph in {"a grid": MATRIX, "a random graph": scattered}.items():
            begun = time.perf_counter()
            engine = residua.scc(graph)._job.seconds
            whole = time.perf_counter() - begun
            print(f"residua.scc of {name}: {whole:.3f} s, {whole / engine - 1:.1%} more than the engine's")


if len(sys.argv) == 1:
    step_through_time()
else:
    time_package()
    plain = watched = float("inf")
    for _ in range(2):
        with tempfile.TemporaryDirectory() as folder:
            plain = min(plain, seconds_of())
            watch = [f"{sys.argv[1]}/bin/residua", "watch", "--no-window", "-o", f"{folder}/a.residua", "--"]
            watched = min(watched, seconds_of(*watch))
    print(f"100 solves: {plain:.1f} s alone, {watched:.1f} s watched: {watched / plain - 1:.1%} more")
