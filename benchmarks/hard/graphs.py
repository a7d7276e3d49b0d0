#!/usr/bin/env python3
"""Writes directed graphs of the kinds that users split, each in its own numbering and in a shuffled one.

    graphs.py FOLDER [NAME...]

Each becomes NAME.npz and NAME-shuffled.npz, which `residua scc` opens. Needs NumPy and SciPy.
Without a NAME it writes the five kinds that `auto` was tuned on. Nothing was tuned on calls, neighbours and vortex.
"""

import sys
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from scipy.spatial import KDTree

Graph = tuple[int, np.ndarray, np.ndarray]  # vertices, sources, targets


def lattice_edges(*shape: int) -> tuple[np.ndarray, np.ndarray]:
    index = np.arange(np.prod(shape)).reshape(shape)
    ends = [np.concatenate([np.delete(index, end, axis).ravel() for axis in range(len(shape))]) for end in (-1, 0)]
    return ends[0], ends[1]


def states(_: np.random.Generator, processes: int = 6, steps: int = 13) -> Graph:
    """A model checker's state space: processes with loops, each of which may wait for its neighbour."""
    state = np.arange(steps**processes)
    at = [state // steps**p % steps for p in range(processes)]
    moves = [(k, k + 1) for k in range(steps - 1)] + [(3, 1), (8, 5), (steps - 1, steps - 2)]
    sources, targets = [], []
    for p in range(processes):
        for old, new in moves:
            sources.append(state[(at[p] == old) & ((at[(p + 1) % processes] != old) | (old % 2 == 0))])
            targets.append(sources[-1] + (new - old) * steps**p)
    return state.size, np.concatenate(sources), np.concatenate(targets)


def sweep(rng: np.random.Generator, side: int = 130) -> Graph:
    """The upwind order of a mesh's cells, with a few faces the wrong way round."""
    i, j = lattice_edges(side, side, side)
    turned = rng.random(i.size) < 0.02
    return side**3, np.where(turned, j, i), np.where(turned, i, j)


def citations(rng: np.random.Generator, n: int = 4_000_000) -> Graph:
    """Nearly acyclic and very deep."""
    i = np.repeat(np.arange(1, n), 6)
    j = (i * (1 - rng.random(i.size) ** 6)).astype(int)
    turned = (rng.random(i.size) < 0.01) & (i - j < 50)
    return n, np.where(turned, j, i), np.where(turned, i, j)


def web(rng: np.random.Generator, n: int = 4_000_000) -> Graph:
    """Mostly local links, some to hubs, and pages with none."""
    i = np.repeat(np.flatnonzero(rng.random(n) < 0.7), 8)
    near = np.clip(i + (8 * rng.standard_cauchy(i.size)).clip(-1e5, 1e5).astype(int), 0, n - 1)
    return n, i, np.where(rng.random(i.size) < 0.93, near, (n * rng.random(i.size) ** 4).astype(int))


def roads(rng: np.random.Generator, side: int = 2000) -> Graph:
    """Two-way and one-way streets, with gaps."""
    i, j = lattice_edges(side, side)
    kind = rng.random(i.size)
    there, back = kind < 0.62, (kind > 0.08) & (kind < 0.7)
    return side**2, np.r_[i[there], j[back]], np.r_[j[there], i[back]]


def calls(rng: np.random.Generator, n: int = 3_000_000, module: int = 200) -> Graph:
    """A call graph: functions call others of their module, or popular ones of earlier modules, and seldom call back."""
    i = np.repeat(np.arange(n), rng.geometric(0.2, n) - 1)
    own = i // module * module + rng.integers(module, size=i.size)
    j = np.where(rng.random(i.size) < 0.6, own, (i * rng.random(i.size) ** 3).astype(int))
    low, high = np.minimum(i, j), np.maximum(i, j)
    back = rng.random(i.size) < np.where(j == own, 0.1, 1e-4)
    return n, np.where(back, low, high), np.where(back, high, low)


def neighbours(rng: np.random.Generator, n: int = 3_000_000, k: int = 4) -> Graph:
    """Each point of a cloud, numbered as a scanner would, leads to its nearest few."""
    points = rng.normal(size=(n, 3))
    points = points[np.argsort(points[:, 0])]
    nearest = KDTree(points).query(points, k + 1, workers=-1)[1]
    return n, np.repeat(np.arange(n), k), nearest[:, 1:].ravel()


def vortex(rng: np.random.Generator, side: int = 140) -> Graph:
    """The upwind order of a flow that whirls about an axis and along it."""
    i, j = lattice_edges(side, side, side)
    start, end = np.array(np.unravel_index([i, j], (side,) * 3)).transpose(1, 0, 2)
    _, y, x = (start + end) / side - 1
    flow = np.array([np.full(i.size, 0.3), x, -y]) + 0.05 * rng.normal(size=(3, i.size))
    along = (flow * (end - start)).sum(axis=0) > 0
    return side**3, np.where(along, i, j), np.where(along, j, i)


TUNED = (states, sweep, citations, web, roads)
KINDS = {f.__name__: f for f in (*TUNED, calls, neighbours, vortex)}

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for kind in sys.argv[2:] or [f.__name__ for f in TUNED]:
        generator = np.random.default_rng(9)
        count, first, second = KINDS[kind](generator)
        for name, number in ((kind, np.arange(count)), (f"{kind}-shuffled", generator.permutation(count))):
            entries = np.ones(first.size, np.float32), (number[first], number[second])
            graph = sp.csr_matrix(entries, shape=(count, count))
            sp.save_npz(folder / f"{name}.npz", graph, compressed=False)
