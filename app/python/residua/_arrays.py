"""Checks the user's arrays, and gives them the form that the engine takes. Errors name the argument."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._spaces import in_space, layout_of

Arrays = dict[str, NDArray[Any]]
MOST_INDEX = 2**31 - 1


def numbers(name: str, values: ArrayLike, dtype: Any = None) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} has rows of different lengths") from None
    if array.dtype.kind not in "biufc" or (array.dtype.kind == "c" and dtype is float):
        raise TypeError(f"{name} must hold {'real ' if dtype is float else ''}numbers, not {array.dtype}")
    array = np.ascontiguousarray(array, dtype or (complex if array.dtype.kind == "c" else float))
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds NaN or infinity")
    return array


def whole(name: str, value: Any, least: int, most: int) -> int:
    if not hasattr(value, "__index__") or not least <= value <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return operator.index(value)


def tolerance(value: Any) -> float:
    if not hasattr(value, "__float__") or np.ndim(value) != 0 or not 0 < value < 1:
        raise ValueError(f"tol must be a number between 0 and 1, not {value!r}")
    return float(value)


def table(name: str, values: ArrayLike, rows: int, widest: int = 1, dtype: Any = float) -> NDArray[Any]:
    """With a row for each unknown."""
    array = numbers(name, values, dtype)
    if array.ndim not in (1, 2) or len(array) != rows or (array.ndim == 2 and not 1 <= array.shape[1] <= widest):
        wanted = f"({rows},)" if widest == 1 else f"({rows}, k) with k up to {widest}"
        raise ValueError(f"{name} has the shape {array.shape}, and A needs {wanted}")
    return array[:, None] if array.ndim == 1 else array


def compressed(matrix: Any, name: str = "A") -> Any:
    """As CSR with ascending columns, no repeats and no stored zeros. The user's own is never changed."""
    import scipy.sparse

    if not scipy.sparse.issparse(matrix):
        if hasattr(matrix, "matvec"):
            raise TypeError(f"{name} must be a sparse matrix or an array, since an operator has no entries")
        matrix = numbers(name, matrix)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"{name} must be square, and has the shape {matrix.shape}")
    is_csr = getattr(matrix, "format", "") == "csr"  # which remembers whether its columns are in order
    csr = matrix if is_csr else scipy.sparse.csr_array(matrix)
    if max(csr.shape[0], csr.nnz) * (4 if csr.dtype.kind == "c" else 1) > MOST_INDEX:
        raise ValueError(f"{name} has more than {MOST_INDEX} rows or entries")
    starts, columns = csr.indptr, csr.indices
    ends = (len(starts) - 1, starts[0], len(columns), len(csr.data))
    if ends != (csr.shape[0], 0, csr.nnz, csr.nnz) or (starts[1:] < starts[:-1]).any():
        raise ValueError(f"{name} is damaged: its indptr does not fit its entries")
    if len(columns) and columns.view(columns.dtype.str.replace("i", "u")).max() >= csr.shape[0]:
        raise ValueError(f"{name} is damaged: one of its indices is out of range")
    if not csr.has_canonical_format or not csr.data.all():
        csr = csr.copy()
        csr.sum_duplicates()
        csr.eliminate_zeros()
    return csr


def pattern_arrays(csr: Any, part: str = "") -> Arrays:
    width = np.int32 if csr.indices.dtype == np.int32 else np.int64
    return {part + name: np.ascontiguousarray(getattr(csr, name), width) for name in ("indptr", "indices")}


def matrix_arrays(csr: Any, is_complex: bool) -> Arrays:
    """A complex matrix goes as its two parts."""
    arrays: Arrays = {}
    for part, own in (
        {"": compressed(csr.real), "imaginary ": compressed(csr.imag)}.items() if is_complex else [("", csr)]
    ):
        arrays |= pattern_arrays(own, part) | {f"{part}data": numbers("A", own.data, float)}
    return arrays


def describe_unknowns(
    rows: int,
    basis: Any = None,
    dofs: ArrayLike | None = None,
    fields: ArrayLike | None = None,
    coordinates: ArrayLike | None = None,
) -> tuple[list[str], Arrays]:
    """The names of the fields, and the records of the fields, the places and the mesh."""
    layout = {"names": []} if basis is None else layout_of(basis)
    if basis is not None:
        try:
            own = slice(None) if dofs is None else np.asarray(dofs)
            layout |= {name: layout[name][own] for name in ("fields", "places")}
        except IndexError as fault:
            raise ValueError(f"dofs does not fit basis: {fault}") from None
        if len(layout["fields"]) != rows:
            raise ValueError(
                f"basis has {len(layout['fields'])} unknowns and A has {rows}; list A's among them in dofs"
            )
    elif dofs is not None:
        raise ValueError("dofs needs basis")
    if fields is not None:
        given, layout["fields"] = np.unique(table("fields", fields, rows).ravel(), return_inverse=True)
        layout["names"] = [f"field {number:g}" for number in given]
        if len(given) > 16 or (given != given.round()).any():
            raise ValueError("fields must hold whole numbers, of at most 16 fields")
    if coordinates is not None:
        layout["places"] = in_space(table("coordinates", coordinates, rows, 3))
    names: list[str] = layout.pop("names")
    if len(names) < 2:
        layout.pop("fields", None)
    names = [name if names.count(name) == 1 else f"{name} {k}" for k, name in enumerate(names)]
    return names, {name: np.ascontiguousarray(values, float) for name, values in layout.items()}
