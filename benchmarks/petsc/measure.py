"""Measures `solve --backend petsc`. Run it in an environment with PETSc, petsc4py and Open MPI.

measure.py RESIDUA overhead [INPUT [RANKS [REPEATS [PRESET...]]]]
                                                       the whole command beside plain.c, on poisson3d:INPUT or an .npz
measure.py RESIDUA memory [SIDE]                       a rank's peak on 1, 2 and 4 ranks
measure.py RESIDUA advice FOLDER [NAME...]             --find-options beside an expert, on systems of hard/systems.py
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

os.environ.update(PETSC_DIR=sys.prefix, PATH=f"{sys.prefix}/bin:{os.environ['PATH']}", OMP_NUM_THREADS="1")
RESIDUA = sys.argv[1]
JACOBI = "-ksp_type cg -pc_type jacobi -ksp_norm_type unpreconditioned"
EXPERT = {"stokes": "schur+hypre", "penalty": "cholmod", "boundary_layer": "cholmod", "beam": "cg+gamg"}


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(*words: str) -> tuple[float, Any]:
    """The processor time of a command with all its processes, which other work on the machine disturbs least."""
    start = processor_time()
    printed = subprocess.run(words, check=False, stdout=subprocess.PIPE, text=True).stdout
    return processor_time() - start, json.loads(printed)


def solve(source: str, *flags: str) -> tuple[float, Any]:
    return timed(RESIDUA, "solve", source, "--backend", "petsc", "--json", *flags)


def write_binary(source: str, path: Path) -> str:
    import numpy as np
    import scipy.sparse as sp

    a = sp.csr_array(sp.load_npz(source)).sorted_indices()
    indices = np.concatenate([[1211216, *a.shape, a.nnz], np.diff(a.indptr), a.indices])
    path.write_bytes(indices.astype(">i4").tobytes() + a.data.astype(">f8").tobytes())
    return str(path)


def overhead(folder: Path, given: str = "130", ranks: str = "1", repeats: str = "5", *presets: str) -> None:
    plain, prefix = str(folder / "plain"), sys.prefix
    flags = [f"-I{prefix}/include", f"-L{prefix}/lib", "-lpetsc", f"-Wl,-rpath,{prefix}/lib"]
    subprocess.run(["mpicc", "-O2", Path(__file__).with_name("plain.c"), "-o", plain, *flags], check=True)
    print("| Method | Ranks | Iterations | Plain, s | Residua, s | Added |\n|---|--:|--:|--:|--:|--:|")
    solve("poisson3d:4")  # which builds the driver
    source = [f"poisson3d:{given}"]
    if not given.isdigit():
        given = write_binary(given, folder / "a.petsc")
        source = [given, "--distributed", "yes"]
    launcher = ["mpiexec", "-n", ranks] if ranks != "1" else []
    for preset in presets or (JACOBI, "hypre"):
        times = []
        for _ in range(int(repeats)):
            ours, result = solve(*source, "--ranks", ranks, "--petsc", preset, "-o", str(folder / "a.residua"))
            (run,) = result["runs"]
            theirs, iterations = timed(*launcher, plain, given, *run["petsc"]["options"].split())
            assert iterations == run["iterations"]
            times.append((theirs, ours))
        theirs, ours = (statistics.median(each) for each in zip(*times, strict=True))
        print(f"| {run['method']} | {ranks} | {iterations} | {theirs:.2f} | {ours:.2f} | {ours / theirs - 1:.1%} |")


def memory(folder: Path, side: str = "216") -> None:
    study = folder / "a.residua"
    print("| Ranks | Unknowns | A rank's peak, MB | The study, MB |\n|--:|--:|--:|--:|")
    for ranks in ("1", "2", "4"):
        flags = ["--ranks", ranks, "--petsc", JACOBI, "--max-iterations", "20", "-o", str(study)]
        result = solve(f"poisson3d:{side}", *flags)[1]
        peak = max(rank["peak_bytes"] for rank in result["runs"][0]["petsc"]["ranks"])
        size = study.stat().st_size
        print(f"| {ranks} | {result['unknowns']:,} | {peak / 1e6:.0f} | {size / 1e6:.0f} |", flush=True)


def advice(systems: str, *names: str) -> None:
    sys.path.append(str(Path(__file__).parent.parent / "hard"))
    import compare
    import numpy as np
    import scipy.sparse as sp

    print("| System | Found | s | The expert's | s | Ratio | The search, s |\n|---|---|--:|---|--:|--:|--:|")
    for name in names or EXPERT:
        stem = Path(systems) / name
        flags = [
            f"--{flag}={stem}_{kind}.npy" for flag, kind in (("rhs", "b"), ("fields", "fields"), ("modes", "modes"))
        ]
        flags = [flag for flag in flags if Path(flag.partition("=")[2]).exists()]
        seconds, result = solve(f"{stem}.npz", "--find-options", *flags)
        best, a, b = result["best"], sp.load_npz(f"{stem}.npz"), np.load(f"{stem}_b.npy")
        expert = compare.apart(stem, a, b, compare.SETTINGS[EXPERT[name]], 200)
        found = compare.apart(stem, a, b, best["options"], 200)  # pasted into another program, and checked there
        assert expert is not None and found is not None and compare.agrees(a, found[2], expert[2])
        cells = f"{best['method']} | {found[0]:.2f} | {EXPERT[name]} | {expert[0]:.2f}"
        print(f"| {name} | {cells} | {found[0] / expert[0]:.2f} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if sys.argv[2] == "advice":
            advice(*sys.argv[3:])
        elif sys.argv[2] == "memory":
            memory(Path(scratch), *sys.argv[3:])
        else:
            overhead(Path(scratch), *sys.argv[3:])
