"""Python runs this at its start under `residua watch`. FEniCSx tells PETSc nothing of its meshes, so this hangs a
description of each function space on its matrices, where the recorder finds it."""

from __future__ import annotations

import contextlib
import functools
import importlib.machinery
import importlib.util
import os
import sys
import weakref
from collections.abc import Sequence
from types import ModuleType
from typing import Any

HERE = os.path.dirname(__file__)
layouts: dict[tuple[int, ...], dict[str, Any]] = {}
# A form knows only the C++ object of a space.
spaces: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


def run(spec: importlib.machinery.ModuleSpec | None) -> ModuleType | None:
    if spec is None or spec.loader is None:
        return None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def layout_of(blocks: list[Any]) -> dict[str, Any]:
    key = tuple(map(id, blocks))
    if key not in layouts:
        name = "residua_spaces"
        describer: Any = sys.modules.get(name) or run(
            importlib.util.spec_from_file_location(name, f"{HERE}/_spaces.py")
        )
        layouts[key] = describer.fenics_layout(blocks)
        for space in blocks:
            weakref.finalize(space, layouts.pop, key, None)
    return layouts[key]


def attach(matrix: Any, blocks: list[Any], names: Sequence[str] = ()) -> None:
    from petsc4py import PETSc

    layout = dict(layout_of(blocks))
    own_names = layout.pop("names")
    if len(names) == len(own_names) == len(set(names) - {"f"}):  # "f" is the name of a function that has none
        own_names = names
    for record, values in layout.items():
        vector = PETSc.Vec().createSeq(values.size, comm=PETSc.COMM_SELF)
        vector.array[:] = values.ravel()
        vector.setName("\n".join(own_names))
        matrix.compose(f"residua_{record}", vector)
        vector.destroy()


def after(owner: Any, name: str, then: Any) -> None:
    """Has `then` see each result and the first argument. If it fails, a matrix stays bare and the program goes on."""
    original = getattr(owner, name, None)
    if original is None:
        return

    @functools.wraps(original)
    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        result = original(*arguments, **keywords)
        with contextlib.suppress(Exception):
            then(result, [*arguments, *keywords.values()][0])
        return result

    setattr(owner, name, wrapper)


def on_matrix(matrix: Any, forms: Any) -> None:
    rows = [next(filter(None, row)) for row in forms] if isinstance(forms, Sequence) else [forms]
    attach(matrix, [spaces[id(form.function_spaces[0])] for form in rows])


def on_problem(_: None, problem: Any) -> None:
    unknowns = problem.u if isinstance(problem.u, Sequence) else [problem.u]
    attach(problem.A, [u.function_space for u in unknowns], [u.name for u in unknowns])


def patch(module: Any) -> None:
    if module.__name__ == "dolfinx.fem.function":
        after(module.FunctionSpace, "__init__", lambda _, space: spaces.setdefault(id(space._cpp_object), space))
        return
    for name in ("create_matrix", "create_matrix_block", "create_matrix_nest"):
        after(module, name, on_matrix)
    for name in ("LinearProblem", "NonlinearProblem"):
        after(getattr(module, name, None), "__init__", on_problem)


class Finder:
    """Patches two of FEniCSx's modules once they have been imported."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        is_wanted = name in ("dolfinx.fem.function", "dolfinx.fem.petsc")
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path) if is_wanted else None
        if spec is not None:
            execute = spec.loader.exec_module

            def execute_and_patch(module: ModuleType) -> None:
                execute(module)
                patch(module)

            spec.loader.exec_module = execute_and_patch
        return spec


sys.meta_path.insert(0, Finder())
sys.path[:] = [folder for folder in sys.path if folder != HERE]
this_module = sys.modules[__name__]  # which must outlive its place there
run(importlib.machinery.PathFinder.find_spec("sitecustomize"))  # the user's own, which this one has hidden
