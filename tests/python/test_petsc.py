"""`residua solve --backend petsc`, in an environment that has PETSc and Open MPI. Answers are held against SciPy's."""

import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse as sparse
from scipy.sparse.linalg import spsolve
from test_watch import ENVIRONMENT, PREFIX, PROGRAMS, laplacian

RESIDUA = PREFIX / "bin/residua"
ENDLESS = ["--petsc", "-ksp_type richardson -pc_type jacobi -ksp_richardson_scale 1e-6", "--max-iterations", "1e9"]


def write_petsc(path: Path, A: Any, *vectors: Any, index: str = ">i4") -> None:
    with path.open("wb") as file:
        if A is not None:
            A = sparse.csr_matrix(A)
            A.sort_indices()
            for part in ([1211216, *A.shape, A.nnz], np.diff(A.indptr), A.indices):
                np.asarray(part).astype(index).tofile(file)
            A.data.astype(">f8").tofile(file)
        for vector in vectors:
            np.array([1211214, len(vector)]).astype(index).tofile(file)
            np.asarray(vector).astype(">f8").tofile(file)


def diffusion(cells: int, links: Any = 1.0) -> Any:
    line, one = sparse.diags([-1.0, 1.0], [0, 1], (cells - 1, cells)), sparse.identity(cells)
    steps = sparse.vstack([sparse.kron(line, one), sparse.kron(one, line)])
    held = sparse.diags(np.arange(cells**2) < cells, dtype=float)
    return steps.T @ sparse.diags(links * np.ones(steps.shape[0])) @ steps + held


def saddle_point() -> Any:
    B = sparse.kron(sparse.identity(100), [[1.0, -1.0, 0.5, 0.0]])
    return sparse.bmat([[laplacian(), B.T], [B, sparse.csr_matrix((np.zeros(100), (range(100), range(100))))]]).tocsr()


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "tmp").mkdir()
        self.environment = ENVIRONMENT | {
            "PETSC_DIR": sys.prefix,
            "RESIDUA_CACHE": str(PREFIX / "test-cache"),
            "TMPDIR": str(self.folder / "tmp"),
        }

    def tearDown(self) -> None:
        self.wait_until(lambda: not self.ranks())

    def call(self, *words: Any, code: int | None = 0) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(words, cwd=self.folder, env=self.environment, capture_output=True, text=True, timeout=200)
        if code is not None:
            self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done

    def solve(self, source: str | Path, *flags: Any, code: int = 0) -> Any:
        done = self.call(RESIDUA, "solve", source, "--backend", "petsc", "--json", *flags, code=code)
        self.assertEqual(list(self.folder.rglob(".residua*")), [])
        return json.loads(done.stdout)

    def ranks(self) -> list[int]:
        """The drivers and launchers that this test has started."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            try:
                words = (process / "cmdline").read_text()
            except OSError:
                continue
            if "-residua_recording" in words and str(self.folder) in words:
                found.append(int(process.name))
        return found

    def wait_until(self, holds: Callable[[], Any]) -> None:
        end = time.monotonic() + 60
        while not holds():
            self.assertLess(time.monotonic(), end)
            time.sleep(0.02)

    def check_answer(self, x: Any, A: Any, b: Any) -> None:
        exact = spsolve(sparse.csc_matrix(A), b)
        self.assertLess(np.linalg.norm(np.ravel(x) - exact), 1e-5 * np.linalg.norm(exact))


class Solving(Case):
    def test_one_two_and_four_ranks_agree_with_our_own_solvers(self) -> None:
        bracket = PREFIX / "share/residua/samples/bracket.msh"
        for source, flags in (("poisson3d:12", []), ("convdiff2d:30:1", []), (bracket, ["--physics", "elasticity"])):
            self.call(RESIDUA, "solve", source, *flags, "-o", "own.mtx")
            own = scipy.io.mmread(self.folder / "own.mtx")
            for ranks in (1, 2, 4):
                with self.subTest(source=source, ranks=ranks):
                    (run,) = self.solve(source, *flags, "--ranks", str(ranks), "-o", "x.mtx")["runs"]
                    self.assertEqual((run["producer"], run["ranks"], run["device"]), ("PETSc", ranks, "petsc"))
                    self.assertLess(
                        np.linalg.norm(scipy.io.mmread(self.folder / "x.mtx") - own), 1e-5 * np.linalg.norm(own)
                    )
                    each = [rank["residual"] for rank in run["petsc"]["ranks"]]
                    self.assertEqual(len(each), ranks)
                    self.assertAlmostEqual(np.linalg.norm(each) / run["residual"], 1, 6)

    def test_presets_methods_and_typed_options(self) -> None:
        A, b = saddle_point(), np.arange(500.0)
        write_petsc(self.folder / "a.petsc", A, b)
        for flags in (["--petsc", "fieldsplit"], ["--petsc", "mumps"], ["-m", "fgmres+schur"], ["-m", "direct"]):
            (run,) = self.solve("a.petsc", "--ranks", "2", *flags, "-o", "x.mtx")["runs"]
            self.check_answer(scipy.io.mmread(self.folder / "x.mtx"), A, b)
            self.assertEqual([field["name"] for field in run["fields"]], ["primal", "multiplier"])
        runs = self.solve("poisson2d:20", "--petsc", "hypre", "--petsc=-pc_type gamg -pc_typo 1")["runs"]
        self.assertEqual([run["method"] for run in runs], ["cg+hypre", "gmres+gamg"])
        self.assertTrue(all(run["residual"] <= 1e-8 for run in runs))
        self.assertIn("did not use the option -pc_typo", runs[1]["notes"][0])
        viewed = self.call(RESIDUA, "solve", "poisson2d:9", "--backend", "petsc", "-m", "cg", "--petsc", "-ksp_view")
        self.assertEqual(viewed.stderr.count("KSP Object"), 1)

    def test_ranks_read_a_file_that_nobody_holds(self) -> None:
        A, b = laplacian() + sparse.diags([-0.5, 0.5], [-1, 0], (400, 400)), np.sin(np.arange(400.0))
        fields = np.arange(400) // 300
        for index in (">i4", ">i8"):
            write_petsc(self.folder / "a.petsc", A, b, index=index)
            write_petsc(self.folder / "f.petsc", None, fields, index=index)
            flags = ["--distributed", "yes", "--ranks", "3", "--fields", "f.petsc", "--petsc", "fieldsplit"]
            result = self.solve(
                str(self.folder / "a.petsc"), *flags, "--solution", "x.petsc", "-o", "a.residua", "-o", "a.html"
            )
            x = np.fromfile(self.folder / "x.petsc", ">f8", offset=8)
            self.check_answer(x, A, b)
            (run,), residual = result["runs"], abs(b - A @ x) / np.linalg.norm(b)
            self.assertAlmostEqual(run["solution_norm"], np.linalg.norm(x))
            self.assertEqual(run["petsc"]["worst_rows"][0]["row"], np.argmax(residual) + 1)
            expected = [np.linalg.norm(residual[fields == k]) for k in (0, 1)]
            np.testing.assert_allclose([field["residual"] for field in run["fields"]], expected, rtol=1e-3, atol=1e-15)
        with np.load(self.folder / "a.residua") as study:
            self.assertNotIn(str(self.folder).encode(), study["study.json"])
        info = self.call(RESIDUA, "info", "a.residua", "--json")
        self.assertEqual((json.loads(info.stdout)["solves"][0]["verdict"], info.stderr), ("converged", ""))
        self.assertIn("--solution", self.call(RESIDUA, "export", "a.residua", "-o", "x.mtx", code=2).stderr)

    def test_a_wrong_level_behind_a_barrier_is_seen_by_the_ranks(self) -> None:
        links = np.where(np.arange(39) == 19, 1e-8, 1.0)
        steps = sparse.diags([-1.0, 1.0], [0, 1], (39, 40))
        held = sparse.diags(np.arange(40) == 0, dtype=float)
        across = sparse.diags([-1.0, 1.0], [0, 1], (24, 25))
        A = sparse.csr_array(sparse.kronsum(across.T @ across, steps.T @ sparse.diags(links) @ steps + held))
        write_petsc(self.folder / "a.petsc", A, A @ np.ones(1000))
        for options in ("-ksp_type gmres", "-ksp_type cg -pc_type jacobi", "hypre"):
            flags = ["--distributed", "yes", "--ranks", "2", "--petsc", options, "--solution", "x.petsc"]
            done = self.call(RESIDUA, "solve", "a.petsc", "--backend", "petsc", *flags, code=None)
            error = abs(np.fromfile(self.folder / "x.petsc", ">f8", offset=8) - 1).max()
            self.assertTrue(error < 1e-4 or (done.returncode == 1 and options != "hypre"), done.stdout)

    def test_only_weak_links_that_cut_a_part_off_cost_a_second_solve(self) -> None:
        edges = np.arange(2 * 29 * 30)
        for is_weak, is_cut in ((edges % 97 == 5, False), (edges // 30 == 20, True)):
            A = sparse.csr_array(diffusion(30, np.where(is_weak, 1e-8, 1.0)))
            for order in (np.arange(900), np.random.default_rng(1).permutation(900)):
                b = 1.0 * (np.arange(900) < 600)
                write_petsc(self.folder / "a.petsc", A[order][:, order], b[order])
                for distributed in ("yes", "no"):
                    flags = ["--distributed", distributed, "--ranks", "3", "--petsc", "hypre -log_view :log"]
                    self.solve("a.petsc", *flags, "--solution", "x.petsc")
                    x = np.fromfile(self.folder / "x.petsc", ">f8", offset=8)
                    np.testing.assert_allclose(x, spsolve(A, b)[order], rtol=1e-4)
                    solves = int((self.folder / "log").read_text().split("\nKSPSolve")[1].split()[0])
                    self.assertEqual(solves > 1, is_cut)

    def test_slow_modes_that_a_rough_load_hardly_excites_are_not_passed_over(self) -> None:
        noise, edges = np.random.default_rng(1).random(6400), np.arange(2 * 79 * 80)
        pinhole = diffusion(80, np.where(edges // 80 == 39, 0.02 * (edges % 80 == 40), 1.0))
        drift = sparse.diags([np.arange(70) < 69, -np.ones(69)], [0, 1], dtype=float)
        cases = {
            "-ksp_type fgmres -pc_type gamg": (pinhole, np.where(np.arange(6400) < 3200, noise - 0.5, 0.01)),
            "-ksp_type gmres": (diffusion(70) + 0.3 * sparse.kron(drift, sparse.identity(70)), noise[:4900]),
        }
        for options, (A, exact) in cases.items():
            write_petsc(self.folder / "a.petsc", A, A @ exact)
            flags = ["--distributed", "yes", "--petsc", options, "--solution", "x.petsc"]
            done = self.call(RESIDUA, "solve", "a.petsc", "--backend", "petsc", *flags, code=None)
            error = np.linalg.norm(np.fromfile(self.folder / "x.petsc", ">f8", offset=8) - exact) / np.linalg.norm(
                exact
            )
            self.assertEqual(done.returncode, 0 if error < 1e-5 else 1, f"{options}: {error} {done.stdout}")

    def test_more_ranks_than_rows_and_a_scaling_by_petsc(self) -> None:
        A, b = sparse.csr_array([[4.0, 1.0], [1.0, 300.0]]), np.array([1.0, 2.0])
        write_petsc(self.folder / "a.petsc", A, b)
        for flags in (["--ranks", "3"], ["--petsc", "-ksp_diagonal_scale"]):
            self.solve("a.petsc", *flags, "-o", "x.mtx")
            self.check_answer(scipy.io.mmread(self.folder / "x.mtx"), A, b)

    def test_a_saddle_point_that_nobody_holds_is_split(self) -> None:
        A, b = saddle_point(), np.arange(500.0)
        without_zeros = A.copy()
        without_zeros.eliminate_zeros()
        for matrix, index in ((A, ">i4"), (without_zeros, ">i8")):
            write_petsc(self.folder / "a.petsc", matrix, b, index=index)
            (run,) = self.solve("a.petsc", "--distributed", "yes", "--ranks", "2", "--solution", "x.petsc")["runs"]
            self.assertEqual(run["method"], "fgmres+fieldsplit")
            self.check_answer(np.fromfile(self.folder / "x.petsc", ">f8", offset=8), A, b)

    def test_a_file_that_the_ranks_would_misread_is_refused(self) -> None:
        path = self.folder / "a.petsc"
        write_petsc(path, sparse.triu(laplacian()))
        self.assertIn("upper triangle", self.solve("a.petsc", "--distributed", "yes", code=3)["runs"][0]["reason"])
        write_petsc(path, laplacian())
        path.write_bytes(path.read_bytes()[:-100])
        self.assertIn("cut short", self.solve("a.petsc", "--distributed", "yes", code=3)["runs"][0]["reason"])

    def test_a_batch_runs_elsewhere_and_opens_later(self) -> None:
        A, b = laplacian(), np.arange(400.0)
        write_petsc(self.folder / "a.petsc", A, b)
        for distributed in ("no", "yes"):
            flags = ["--ranks", "2", "--petsc", "hypre -label '$(touch mark)'", "--petsc", "-pc_type nothing"]
            self.solve("a.petsc", *flags, "--distributed", distributed, "--batch", "job")
            (self.folder / "job/run-1.err").write_text("A warning, which is no sign of an end")
            self.assertNotIn("failed", self.call(RESIDUA, "info", "job").stdout)
            (self.folder / "job/run-1.exit").write_text("1\n")
            self.assertIn("failed", self.call(RESIDUA, "info", "job").stdout)
            moved = (self.folder / "job").rename(self.folder / f"on a cluster {distributed}")
            self.call("sh", moved / "job.sh", code=1)
            self.call(RESIDUA, "export", moved, "-o", "t.table.csv", "-o", "t.html")
            table = (self.folder / "t.table.csv").read_text().splitlines()
            self.assertIn("+hypre,petsc,converged", table[1])
            self.assertIn("PC type nothing", (self.folder / "t.html").read_text())
        self.call(RESIDUA, "export", self.folder / "on a cluster no/job.residua", "-o", "x.mtx")
        self.check_answer(scipy.io.mmread(self.folder / "x.mtx"), A, b)
        self.assertEqual(list(self.folder.rglob("mark")), [])

    def test_better_options_cure_a_recorded_program(self) -> None:
        A, b = saddle_point(), np.arange(500.0)
        write_petsc(self.folder / "a.petsc", A, b)
        program = [sys.executable, PROGRAMS / "prefixed.py", "a.petsc"]
        self.assertIn("DIVERGED", self.call(RESIDUA, "watch", "-o", "a.residua", "--", *program).stderr)
        found = json.loads(self.call(RESIDUA, "solve", "a.residua", "--find-options", "--json").stdout)
        right = [trial for trial in found["trials"] if trial["verdict"] in ("converged", "at-precision")]
        self.assertEqual(found["best"], min(right, key=lambda trial: trial["seconds"]))
        self.assertGreaterEqual(len(right), 3)
        for trial in right:
            self.call(*program, *shlex.split(trial["options"]))
            self.check_answer(np.load(self.folder / "x.npy"), A, b)


class Faults(Case):
    def reason(self, *flags: str, code: int = 3) -> str:
        (run,) = self.solve("poisson2d:20", *flags, code=code)["runs"]
        return str(run["reason"])

    def script(self, text: str) -> str:
        (self.folder / "launch").write_text("#!/bin/sh\n" + text)
        (self.folder / "launch").chmod(0o700)
        return "./launch"

    def start_endless(self, *flags: Any) -> subprocess.Popen[str]:
        """Returns once two ranks have a history."""
        earlier = set(self.folder.rglob("*.log"))
        words = [RESIDUA, "solve", "poisson2d:20", "--backend", "petsc", "--ranks", "2", "--json", *ENDLESS, *flags]
        process = subprocess.Popen(
            words, cwd=self.folder, env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        self.addCleanup(process.kill)
        self.wait_until(lambda: any(log.stat().st_size > 20_000 for log in set(self.folder.rglob("*.log")) - earlier))
        return process

    def test_no_petsc_and_no_mpi(self) -> None:
        self.assertIn('no launcher "no-mpiexec"', self.reason("--launcher", "no-mpiexec"))
        self.environment["PETSC_DIR"] = str(self.folder)
        self.assertIn(
            "--install-petsc", self.call(RESIDUA, "solve", "poisson2d:9", "--backend", "petsc", code=3).stderr
        )

    def test_another_mpis_launcher(self) -> None:
        separate = self.script('[ "$1" = -n ] && shift 2\n"$@" & "$@"; wait\n')  # as it starts each by itself
        self.assertIn("2 ranks were asked for, and PETSc sees 1", self.reason("--launcher", separate, "--ranks", "2"))
        self.assertIn("does not belong to PETSc's MPI", self.reason("--launcher", separate))
        self.assertIn("no such partition", self.reason("--launcher", self.script("echo no such partition >&2; exit 1")))

    def test_bad_options_never_reach_a_shell(self) -> None:
        self.assertIn(
            "KSP type $(touch mark)", self.reason("--ranks", "2", "--petsc", "-ksp_type '$(touch mark)'", code=1)
        )
        self.assertIn("mpiaij", self.reason("--ranks", "2", "--petsc", "-pc_type ilu", code=1))
        self.assertIn("none.txt", self.reason("--petsc", "-options_file none.txt", code=1))
        self.assertIn("Did you mean", self.reason("--petsc", "hyper", code=1))
        self.assertEqual(list(self.folder.rglob("mark")), [])
        self.assertIn("needs --backend", self.call(RESIDUA, "solve", "poisson2d:9", "--ranks", "2", code=2).stderr)

    def test_a_rank_out_of_memory(self) -> None:
        limited = self.script('ulimit -v 1500000; exec "$@"')
        (run,) = self.solve("poisson3d:260", "--launcher", limited, code=3)["runs"]
        self.assertIn("ran out of memory", run["reason"])
        (run,) = self.solve("dense:3000000", "--ranks", "2", code=3)["runs"]
        self.assertIn("needs at least 108000 GB", run["reason"])

    def test_a_rank_that_dies_leaves_its_history(self) -> None:
        for death, words in ((signal.SIGKILL, "was killed"), (signal.SIGSEGV, "A rank died")):
            process = self.start_endless()
            os.kill(
                next(pid for pid in self.ranks() if Path(f"/proc/{pid}/comm").read_text() == "residua-petsc\n"), death
            )
            (run,) = json.loads(process.communicate()[0])["runs"]
            self.assertEqual((process.returncode, run["verdict"], self.ranks()), (3, "failed", []))
            self.assertIn(words, run["reason"])
            self.assertGreater(run["iterations"], 50)

    def test_the_ranks_end_with_residua(self) -> None:
        process = self.start_endless()
        process.send_signal(signal.SIGINT)
        (run,) = json.loads(process.communicate()[0])["runs"]
        self.assertEqual((run["verdict"], self.ranks()), ("cancelled", []))
        self.assertGreater(run["solution_norm"], 0)
        for flags in ([], ["--launcher", self.script('mpiexec "$@"; exit')]):  # a script passes no signal on
            process = self.start_endless(*flags)
            process.kill()
            process.communicate()
            self.wait_until(lambda: not self.ranks())


if __name__ == "__main__":
    unittest.main()
