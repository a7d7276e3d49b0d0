"""The engine's work on arrays."""

from __future__ import annotations

import os
import re
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Arrays, compressed, describe_unknowns, matrix_arrays, pattern_arrays, table, tolerance, whole
from ._engine import Job
from ._results import Components, Finding, Run, Study, findings_of

PRECISIONS = ["double", "single", "mixed"]


def gpu_number(device: str) -> int:
    if not (match := re.fullmatch(r"auto|cpu|cuda(?::(\d{1,4}))?", str(device))):
        raise ValueError(f"device must be 'auto', 'cpu', 'cuda' or 'cuda:N', not {device!r}")
    return {"auto": -2, "cpu": -1}.get(device, int(match[1] or 0))


def system_of(
    A: Any, b: ArrayLike | None, x0: ArrayLike | None, modes: ArrayLike | None, block_size: int | None, *described: Any
) -> tuple[Arrays, dict[str, object]]:
    csr = compressed(A)
    rows = csr.shape[0]
    given = {"b": np.ones(rows) if b is None else b} | ({} if x0 is None else {"x0": x0})
    vectors = {name: table(name, values, rows, dtype=None) for name, values in given.items()}
    is_complex = any(each.dtype.kind == "c" for each in [csr, *vectors.values()])
    names, arrays = describe_unknowns(rows, *described)
    arrays |= matrix_arrays(csr, is_complex)
    arrays |= {name: np.asarray(each, complex if is_complex else float).view(float) for name, each in vectors.items()}
    if modes is not None:
        arrays |= {f"mode {k}": np.array(mode) for k, mode in enumerate(table("modes", modes, rows, 32).T)}
    return arrays, {"names": names, "block_size": 0 if block_size is None else whole("block_size", block_size, 1, 16)}


def solve(
    A: Any,
    b: ArrayLike | None = None,
    method: str = "auto",
    *,
    tol: float = 1e-8,
    max_iterations: int = 100_000,
    x0: ArrayLike | None = None,
    device: str = "auto",
    precision: Literal["double", "single", "mixed"] = "double",
    scale: bool = False,
    permute: bool = False,
    reorder: bool = False,
    frames: bool = False,
    basis: Any = None,
    dofs: ArrayLike | None = None,
    fields: ArrayLike | None = None,
    coordinates: ArrayLike | None = None,
    modes: ArrayLike | None = None,
    block_size: int | None = None,
) -> Run:
    """Solves A x = b, by default for a b of ones. A failure is a verdict, not an exception."""
    if not isinstance(method, str):
        raise TypeError(f"method must be text such as 'cg+amg', not {type(method).__name__}")
    if precision not in PRECISIONS:
        raise ValueError(f"precision must be one of {PRECISIONS}, not {precision!r}")
    arrays, request = system_of(A, b, x0, modes, block_size, basis, dofs, fields, coordinates)
    request |= {
        "method": method,
        "tol": tolerance(tol),
        "precision": PRECISIONS.index(precision),
        "gpu": gpu_number(device),
    }
    request |= {"scale": bool(scale), "permute": bool(permute), "reorder": bool(reorder), "frames": bool(frames)}
    job = Job()
    systems = job.run("solve", arrays, max_iterations=whole("max_iterations", max_iterations, 0, 10**9), **request)
    return Study(job, systems).solves[0]


def diagnose(
    A: Any,
    b: ArrayLike | None = None,
    *,
    basis: Any = None,
    dofs: ArrayLike | None = None,
    fields: ArrayLike | None = None,
    coordinates: ArrayLike | None = None,
    modes: ArrayLike | None = None,
    block_size: int | None = None,
) -> list[Finding]:
    """What will go wrong with a system, the worst first."""
    arrays, request = system_of(A, b, None, modes, block_size, basis, dofs, fields, coordinates)
    return findings_of(Job().run("diagnose", arrays, **request)[0])


def scc(A: Any, algorithm: str = "auto", *, device: str = "auto") -> Components:
    """The strongly connected components of a NetworkX graph, or of a matrix with an edge i → j for each a[i, j] ≠ 0."""
    nodes = None
    if hasattr(A, "adj") and hasattr(A, "is_directed"):
        import networkx

        nodes = list(A)
        A = networkx.to_scipy_sparse_array(A, nodes, weight=None, dtype=np.int32) if nodes else np.zeros((0, 0))
    job = Job()
    try:
        job.run("scc", pattern_arrays(csr := compressed(A)), algorithm=str(algorithm), gpu=gpu_number(device))
    except ValueError as fault:
        raise ValueError(f"algorithm: {fault}") if "algorithm" in str(fault) else fault from None
    return Components(job.array("labels", dtype=np.int32), range(csr.shape[0]) if nodes is None else nodes, job)


def open(path: str | os.PathLike[str]) -> Study:
    """Reads a saved study, or a recording."""
    os.stat(path)
    job = Job()
    return Study(job, job.on_file("open", path))
