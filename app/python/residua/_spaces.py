"""The fields, the places and the mesh of a finite-element space, as the records of a recording."""

from __future__ import annotations

from typing import Any

import numpy as np

# Corners in VTK's order, by dimension and number, where a library has them otherwise.
FENICS_CORNERS = {(2, 4): [0, 1, 3, 2], (3, 5): [0, 1, 3, 2, 4], (3, 8): [0, 1, 3, 2, 4, 5, 7, 6]}
SKFEM_CORNERS = {(3, 8): [0, 3, 6, 2, 1, 5, 7, 4]}


def in_space(points: Any) -> Any:
    return np.pad(np.asarray(points, dtype=float), ((0, 0), (0, 3 - points.shape[1])))


def mesh_records(points: Any, cells: Any, dim: int, orders: dict[tuple[int, int], list[int]]) -> dict[str, Any]:
    shape = (dim, cells.shape[1])
    return {
        "points": in_space(points),
        "cell_shape": np.array(shape),
        "cells": cells[:, orders.get(shape, slice(None))],
    }


def fenics_cells(mesh: Any) -> tuple[Any, Any]:
    """The points, and the corners of each cell that this rank sees."""
    geometry = mesh.geometry
    nodes = geometry.dofmaps[0] if isinstance(getattr(geometry, "dofmaps", None), list) else geometry.dofmap
    return geometry.x, nodes[:, : mesh.ufl_cell().num_sub_entities(0)]


def fenics_places(space: Any) -> Any:
    """Of each unknown of a space that is not mixed. One that has no point, as on an edge, lies amid its cells."""
    try:
        places = space.tabulate_dof_coordinates()
    except RuntimeError:
        points, cells = fenics_cells(space.mesh)
        unknowns = space.dofmap.list
        middles = np.repeat(points[cells].mean(axis=1), unknowns.shape[1], axis=0)
        sums = [np.bincount(unknowns.ravel(), middles[:, k]) for k in range(3)]
        places = np.column_stack(sums) / np.bincount(unknowns.ravel())[:, None]
    return np.repeat(places, space.dofmap.index_map_bs, axis=0)


def fenics_fields(space: Any) -> list[tuple[str, Any, Any]]:
    """Each field's name, its rows on this rank with the ghosts', and their places."""
    element = space.ufl_element()
    if not element.is_mixed:
        places = fenics_places(space)
        kind = "vector" if len(element.reference_value_shape) else "scalar"
        return [(f"{element.family_name}{element.degree} {kind}", np.arange(len(places)), places)]
    fields = []
    for k in range(space.num_sub_spaces):
        part, rows = space.sub(k).collapse()
        fields += [(name, np.ravel(rows)[own], places) for name, own, places in fenics_fields(part)]
    return fields


def fenics_layout(spaces: list[Any]) -> dict[str, Any]:
    """Of the rows that this rank owns in a matrix with a block for each space. All ranks must call it."""
    names: list[str] = []
    numbers, all_places = [], []
    for space in spaces:
        owned = space.dofmap.index_map.size_local * space.dofmap.index_map_bs
        numbers.append(np.zeros(owned, dtype=np.int32))
        all_places.append(np.zeros((owned, 3)))
        for name, rows, places in fenics_fields(space):
            numbers[-1][rows[rows < owned]] = len(names)
            all_places[-1][rows[rows < owned]] = places[rows < owned]
            names.append(name)
    mesh = spaces[0].mesh
    dim = mesh.topology.dim
    points, cells = fenics_cells(mesh)
    layout = {"names": names, "fields": np.concatenate(numbers), "places": np.concatenate(all_places)}
    return layout | mesh_records(points, cells[: mesh.topology.index_map(dim).size_local], dim, FENICS_CORNERS)


def skfem_layout(basis: Any) -> dict[str, Any]:
    elements = getattr(basis.elem, "elems", [basis.elem])
    numbers = np.zeros(basis.N, dtype=np.int32)
    for number, rows in enumerate(basis.split_indices() if len(elements) > 1 else []):
        numbers[rows] = number
    names = [
        type(getattr(element, "elem", element)).__name__.removeprefix("Element")
        + (" vector" if type(element).__name__ == "ElementVector" else "")
        for element in elements
    ]
    mesh = basis.mesh
    places = np.array(basis.doflocs.T)
    for corner_rows in basis.element_dofs:  # a bubble has no place
        lacks = np.isnan(places[corner_rows]).any(axis=1)
        places[corner_rows[lacks]] = mesh.p[:, mesh.t[:, lacks]].mean(axis=1).T
    layout = {"names": names, "fields": numbers, "places": in_space(places)}
    return layout | mesh_records(mesh.p.T, mesh.t.T, mesh.dim(), SKFEM_CORNERS)


def layout_of(basis: Any) -> dict[str, Any]:
    if hasattr(basis, "element_dofs"):
        return skfem_layout(basis)
    spaces = list(basis) if isinstance(basis, list | tuple) else [basis]
    if not spaces or not all(hasattr(space, "tabulate_dof_coordinates") for space in spaces):
        raise TypeError(f"basis must be a scikit-fem basis or FEniCSx spaces, not {type(basis).__name__}")
    return fenics_layout(spaces)
