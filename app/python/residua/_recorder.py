"""Records a solve that Python makes, through the recorder's C functions."""

from __future__ import annotations

import atexit
import functools
import os
import tempfile
import weakref
from types import TracebackType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import compressed, describe_unknowns, numbers, table, tolerance
from ._calls import open
from ._engine import library
from ._results import Run

# ResiduaType and ResiduaEnding
TEXT, INT32, DOUBLE = 1, 4, 9
CONVERGED, AT_LIMIT, BROKE_DOWN, FAILED, UNSAID = 0, 1, 3, 4, 5


@functools.cache
def watching_recorder() -> int | None:
    """That of `residua watch`, if this program runs under it."""
    recorder: int | None = library.residuaOpen(None)
    atexit.register(library.residuaClose, recorder)
    return recorder


def address(array: NDArray[Any] | None) -> int | None:
    return None if array is None else int(array.ctypes.data)


class Recorder:
    """Call it with each iterate, or give it to SciPy as the callback. `run` is the result."""

    def __init__(self, A: Any, b: ArrayLike, x0: ArrayLike | None, name: str, tol: float, *described: Any) -> None:
        tol = tolerance(tol)
        csr = None if hasattr(A, "matvec") else compressed(A)
        self._A = A if csr is None else csr
        rows = self._A.shape[0]
        self._dtype = complex if np.iscomplexobj(b) or self._A.dtype.kind == "c" else float
        self._b = table("b", b, rows, dtype=self._dtype).ravel().copy()
        start = np.zeros(rows) if x0 is None else table("x0", x0, rows, dtype=self._dtype)
        values = None if csr is None else numbers("A", csr.data, self._dtype)
        names, layout = describe_unknowns(rows, *described)
        self._folder = tempfile.TemporaryDirectory(prefix="residua-")
        self._path = os.path.join(self._folder.name, "A.recording")
        own = library.residuaOpen(os.fsencode(self._path))
        self._close = weakref.finalize(self, library.residuaClose, own)
        self._recorders = [own, watching_recorder()]
        self._run: Run | None = None
        self._iteration = -1
        self._x: NDArray[Any] | None = None
        self._product: NDArray[Any] | None = None
        self._buffer: ArrayLike | None = None  # the solver's own last iterate, which it may still change

        self._tell("SetComplex", self._dtype is complex)
        self._tell("Begin", 0, 0)
        self._tell("Solver", b"Python", name.encode(), b"", b"", tol, 0)
        self._tell("Load", address(self._b), 0, rows)
        self._tell("ForgetMatrix")
        if csr is not None:
            starts, columns = (np.ascontiguousarray(each, np.int32) for each in (csr.indptr, csr.indices))
            self._tell("Matrix", rows, INT32, address(starts), address(columns), address(values), None, 0)
        self._tell("Describe", None, 0, None, 0)
        if "fields" in layout:
            text, fields = "\n".join(names).encode(), layout.pop("fields").astype(np.int32)
            self._tell("Describe", b"names", TEXT, text, len(text))
            self._tell("Describe", b"fields", INT32, address(fields), rows)
        for record, array in layout.items():
            self._tell("Describe", record.encode(), DOUBLE, address(array), array.size)
        self(start)

    def _tell(self, function: str, *arguments: object) -> None:
        for recorder in self._recorders:
            getattr(library, f"residua{function}")(recorder, *arguments)

    def _take(self, x: ArrayLike) -> float:
        if np.size(x) != self._b.size or (np.iscomplexobj(x) and self._dtype is float):
            raise ValueError(f"x must be {self._b.size} numbers like b, and has the shape {np.shape(x)}")
        self._x = np.array(x, self._dtype).ravel()  # a copy, since SciPy reuses its buffer
        with np.errstate(all="ignore"):
            self._product = np.ascontiguousarray(self._A @ self._x, self._dtype)
            return float(np.linalg.norm(self._b - self._product))

    def __call__(self, x: ArrayLike) -> None:
        """Takes the next iterate; or else its relative residual, as SciPy's gmres gives it."""
        if self._run is not None:
            raise ValueError("this recording has ended")
        self._buffer = x
        if np.ndim(x) == 0:
            self._x = self._product = None
        norm = float(np.abs(x) * np.linalg.norm(self._b)) if np.ndim(x) == 0 else self._take(x)
        self._iteration += 1
        self._tell("Iteration", self._iteration, norm, address(self._x), address(self._product))

    def _take_last_step(self) -> None:
        """SciPy's bicgstab may end on half a step, of which it does not tell its callback."""
        x, self._buffer = self._buffer, None
        if x is None or self._product is None or np.shape(x) != self._b.shape or np.array_equal(x, self._x):
            return
        if np.linalg.norm(self._b - self._A @ x) < np.linalg.norm(self._b - self._product):
            self(np.array(x))

    def _tell_end(self, recorders: list[int | None], ending: int, reason: str) -> None:
        self._take_last_step()
        for recorder in recorders:
            end = self._iteration, ending, reason.encode(), address(self._x), address(self._product)
            library.residuaEnd(recorder, *end)

    def _end(self, ending: int, reason: str) -> Run:
        if self._run is None:
            self._tell_end(self._recorders, ending, reason)
            self._close()
            with self._folder:
                self._run = open(self._path).solves[0]
        return self._run

    def finish(self, x: ArrayLike | None = None, info: int | None = None) -> Run:
        """Ends the recording, with what a solver of SciPy's returns."""
        if x is not None:
            if self._run is not None:
                raise ValueError("this recording has ended, so x comes too late")
            self._buffer = None
            self._take(x)
        ending = UNSAID if info is None else CONVERGED if info == 0 else AT_LIMIT if info > 0 else BROKE_DOWN
        return self._end(ending, "" if info is None else f"info = {info}")

    @property
    def run(self) -> Run:
        """Ends the recording if it has not ended."""
        return self.finish()

    def __enter__(self) -> Recorder:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        """Ends the solve for `residua watch`. The recorder's own result waits, since finish() may follow."""
        if kind is not None:
            self._end(FAILED, kind.__name__)
        elif self._run is None:
            self._tell_end(self._recorders[1:], UNSAID, "")
            del self._recorders[1:]

    def _repr_html_(self) -> str:
        return self.run._repr_html_()


def record(
    A: Any,
    b: ArrayLike,
    *,
    x0: ArrayLike | None = None,
    name: str = "solver",
    tol: float = 1e-5,
    basis: Any = None,
    dofs: ArrayLike | None = None,
    fields: ArrayLike | None = None,
    coordinates: ArrayLike | None = None,
) -> Recorder:
    """Begins to record a solve of A x = b from x0. `tol` is the solver's own, on |b - Ax| / |b|."""
    return Recorder(A, b, x0, name, tol, basis, dofs, fields, coordinates)
