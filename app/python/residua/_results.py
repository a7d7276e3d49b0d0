"""What the engine gives back."""

from __future__ import annotations

import math
import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._engine import Job, in_own_words
from ._notebook import run_html


@dataclass(frozen=True)
class Finding:
    code: str
    severity: str  # "note", "warning" or "error"
    message: str
    remedy: str
    rows: list[int] = field(repr=False)  # from 0


def findings_of(system: dict[str, Any]) -> list[Finding]:
    return [
        Finding(**each | {key: in_own_words(each[key]) for key in ("message", "remedy")}) for each in system["findings"]
    ]


@dataclass(frozen=True)
class Frame:
    iteration: int
    x: NDArray[Any]
    residual: NDArray[Any]  # (b - Ax) / |b|


def number(value: float | None) -> float:
    return math.nan if value is None else value


class Saved:
    _job: Job

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the study that this is part of, for the window and the command line."""
        self._job.on_file("save", path)


class Run(Saved):
    """One solver's run on one system."""

    def __init__(self, job: Job, system: dict[str, Any], place: tuple[int, int]) -> None:
        self._job, self._system, self._place = job, system, place
        run = system["runs"][place[1]]
        self._frames: list[int] = run["frames"]
        self.method: str = run["method"]
        self.title: str = run["title"]
        self.device: str = run["device"]
        self.producer: str = run["producer"]
        self.producer_reason: str = run["producer_reason"]
        self.ranks: int = run["ranks"]
        self.unknowns: int = system["unknowns"]
        self.verdict: str = run["verdict"]
        self.reason = in_own_words(run["reason"])
        self.remedy = in_own_words(run["remedy"])
        self.iterations: int = run["iterations"]
        self.tolerance: float = run["tolerance"]
        self.residual = number(run["residual"])
        self.error_estimate = number(run["error_estimate"])
        self.seconds: float = run["seconds"]
        self.findings = findings_of(system)
        #: Each field's part of the relative residual, by iteration.
        self.fields: dict[str, dict[int, float]] = {
            name: {iteration: number(value) for iteration, value in points} for name, points in run["fields"]
        }

    def _vector(self, name: str, index: int = 0) -> NDArray[Any]:
        return self._job.array(name, *self._place, index).view(complex if self._system["complex"] else float)

    @property
    def converged(self) -> bool:
        return self.verdict in ("converged", "at-precision")

    @cached_property
    def x(self) -> NDArray[Any]:
        """The answer; NaN if the run has none, because it was refused or its last iterate was not kept."""
        has_answer = self._frames and (self.producer == "residua" or self._frames[-1] == self.iterations)
        return self._vector("result") if has_answer else np.full(self.unknowns, math.nan)

    @cached_property
    def history(self) -> NDArray[np.float64]:
        """The relative residual at iterations 0, 1, …"""
        return self._job.array("history", *self._place)

    @cached_property
    def frames(self) -> list[Frame]:
        return [Frame(at, self._vector("x", k), self._vector("residual", k)) for k, at in enumerate(self._frames)]

    def __repr__(self) -> str:
        return f"<Run {self.method}: {self.verdict} after {self.iterations} iterations, residual {self.residual:.2e}>"

    def _repr_html_(self) -> str:
        return run_html(self)


class Study(Saved):
    def __init__(self, job: Job, systems: list[dict[str, Any]]) -> None:
        self._job = job
        by_system = [[Run(job, each, (k, j)) for j in range(len(each["runs"]))] for k, each in enumerate(systems)]
        #: All the runs, system by system.
        self.runs: list[Run] = [run for runs in by_system for run in runs]
        #: The first run of each system that has one. In a recording, that is the program's own.
        self.solves: list[Run] = [runs[0] for runs in by_system if runs]

    def __repr__(self) -> str:
        return f"<Study of {len(self.solves)} solves>"


class Components(Saved):
    """Numbered from 0, so that each edge between two leads to the higher one."""

    def __init__(self, labels: NDArray[np.int32], nodes: Sequence[Hashable], job: Job) -> None:
        self.labels, self.nodes, self._job = labels, nodes, job

    @cached_property
    def count(self) -> int:
        return int(self.labels.max(initial=-1)) + 1

    def sets(self) -> list[set[Hashable]]:
        """The nodes of each component."""
        sets: list[set[Hashable]] = [set() for _ in range(self.count)]
        for node, label in zip(self.nodes, self.labels.tolist(), strict=True):
            sets[label].add(node)
        return sets

    def __repr__(self) -> str:
        return f"<Components: {self.count} among {len(self.labels)} vertices>"
