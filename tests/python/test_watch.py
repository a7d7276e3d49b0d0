"""`residua watch` on real programs. It runs in an environment that has PETSc, and FEniCSx for some tests."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np
import residua
import scipy.sparse as sparse

PROGRAMS = Path(__file__).parent / "programs"
SOLVES = [sys.executable, PROGRAMS / "solves.py"]
PREFIX = residua._engine.PREFIX or Path()
ENVIRONMENT = {name: value for name, value in os.environ.items() if "DISPLAY" not in name} | {
    "PATH": f"{sys.prefix}/bin:{os.environ['PATH']}",
    "OMP_NUM_THREADS": "1",
    "OMPI_MCA_btl": "self,sm",
    "OMPI_MCA_pml": "ob1",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
}
LAUNCHERS: dict[int, list[str]] = {1: [], 2: ["mpiexec", "-n", "2"]}


def laplacian(shift: complex = 0) -> Any:
    line = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (20, 20))
    return sparse.kronsum(line, line) + shift * sparse.identity(400)


class Watching(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.study = self.folder / "out.residua"

    def call(self, *words: Any) -> subprocess.CompletedProcess[str]:
        return subprocess.run(words, cwd=self.folder, env=ENVIRONMENT, capture_output=True, text=True, timeout=200)

    def watch(self, *command: Any, flags: tuple[str, ...] = (), compare: bool = True) -> list[residua.Run]:
        """Holds the program's output and its exit code to what they are unwatched."""
        self.watched = self.call(PREFIX / "bin/residua", "watch", "-o", self.study, *flags, "--", *command)
        if compare:
            plain = self.call(*command)
            self.assertNotEqual(plain.stdout, "", plain.stderr)
            self.assertEqual(
                (self.watched.stdout, self.watched.returncode), (plain.stdout, plain.returncode), self.watched.stderr
            )
        self.assertIn("Wrote", self.watched.stderr)
        self.assertEqual(list(self.folder.glob("*.recording")), [])
        return residua.open(self.study).solves

    def solves(self) -> list[dict[str, Any]]:
        return list(json.loads(self.call(PREFIX / "bin/residua", "info", self.study, "--json").stdout)["solves"])

    def saved(self, system: int) -> tuple[dict[str, Any], dict[str, Any], Any]:
        """The study's tree, a system's part of it, and the reader of its arrays."""
        with np.load(self.study) as file:
            members = {name: file[name] for name in file}
        tree = json.loads(members["study.json"])
        return tree, tree["systems"][system]["system"], lambda a: members[a["type"]][a["offset"] :][: a["count"]]

    def check_frames(self, run: residua.Run, A: Any) -> None:
        b = np.sin(np.arange(400))
        self.assertEqual(run.frames[-1].iteration, run.iterations)
        for frame in run.frames:
            np.testing.assert_allclose(frame.residual, (b - A @ frame.x) / np.linalg.norm(b), atol=1e-13)
        self.assertAlmostEqual(run.residual, np.linalg.norm(run.frames[-1].residual), 13)

    def check_iterates(self, run: residua.Run) -> None:
        """Of a run in the unpreconditioned norm: PETSc's own recurrence must be the residual of each frame."""
        for frame in run.frames:
            np.testing.assert_allclose(
                np.linalg.norm(frame.residual), run.history[frame.iteration], 1e-5, 1e-12, err_msg=run.method
            )

    def test_a_program_in_c(self) -> None:
        flags = [f"-I{sys.prefix}/include", f"-L{sys.prefix}/lib", f"-Wl,-rpath,{sys.prefix}/lib", "-lpetsc", "-lmpi"]
        built = self.call("cc", PROGRAMS / "heat.c", "-o", "heat", *flags)
        self.assertEqual(built.returncode, 0, built.stderr)
        for ranks, launcher in LAUNCHERS.items():
            runs = self.watch(*launcher, "./heat", "-ksp_pc_side", "right", "-ksp_converged_reason")
            said = [int(line.split()[-1]) for line in self.watched.stdout.splitlines() if "Linear" in line]
            self.assertEqual([run.iterations for run in runs], said)
            self.assertEqual({(run.ranks, run.verdict) for run in runs}, {(ranks, "converged")})
            self.assertEqual([each["step"] for each in self.solves() if each["newton"] == 1], [1, 2, 3, 4])
            self.assertGreater(len(runs[-1].frames), 2)
            self.check_iterates(runs[-1])
            tree, system, array = self.saved(0)
            mesh = tree["meshes"][system["mesh"]]
            self.assertEqual(mesh["cells"]["types"]["count"], 20 * 14)
            x, y, _ = array(mesh["points"]).reshape(-1, 3).T
            update = runs[0].x[array(system["fields"][0]["unknown_of"])]
            np.testing.assert_array_equal(abs(update) < 1e-9, x * (2 - x) * y * (1 - y) < 1e-9)

    def test_frames_are_the_iterates_of_each_method(self) -> None:
        options = "-pc_type none -ksp_richardson_scale 0.2".split()
        for launcher in LAUNCHERS.values():
            runs = self.watch(*launcher, *SOLVES, "methods", *options)
            self.assertEqual(len(runs), 13)
            for run in runs:
                self.assertEqual((run.converged, run.producer_reason[-4:]), (False, "_ITS"), run.method)
                self.check_frames(run, laplacian(1))
            for run in runs[:-1]:
                self.assertEqual([frame.iteration for frame in run.frames], [0, 1, 2, 4, 8, 9], run.method)
                self.check_iterates(run)
            self.assertEqual(len(runs[-1].frames), 1, "tfqmr's iterates are not to be trusted")

    def test_kinds_of_matrix_and_inner_solves(self) -> None:
        runs = self.watch(*LAUNCHERS[2], *SOLVES, "kinds")
        self.assertEqual([run.method for run in runs], 3 * ["cg+jacobi"] + ["richardson+sor", "cg+gamg"])
        for run in runs:
            self.check_frames(run, laplacian())

    def test_the_first_the_slowest_the_failed_and_the_last_are_kept(self) -> None:
        for launcher in LAUNCHERS.values():
            runs = self.watch(*launcher, *SOLVES, "steps")
            self.assertEqual(self.watched.returncode, 7)
            self.assertEqual([each["kept"] for each in self.solves()], [True, False, True, False, True, False, True])
            self.assertEqual([len(run.history) for run in runs], [run.iterations + 1 for run in runs])
            self.check_frames(runs[-1], laplacian(2))

    def test_a_small_budget_goes_to_the_failure(self) -> None:
        self.watch(*SOLVES, "steps", flags=("--budget", "100K"), compare=False)
        self.assertEqual([k for k, each in enumerate(self.solves()) if each["kept"]], [4])
        self.assertLess(self.study.stat().st_size, 100 * 1024)

    def test_more_frames(self) -> None:
        (run,) = self.watch(*SOLVES, "shifted", flags=("--frames", "1"), compare=False)
        self.assertEqual([frame.iteration for frame in run.frames], list(range(run.iterations + 1)))
        self.check_frames(run, laplacian(1j if np.iscomplexobj(run.x) else 1))

    def test_a_wrong_answer_that_petsc_calls_converged(self) -> None:
        runs = self.watch(*SOLVES, "penalty", "-ksp_norm_type", "unpreconditioned", compare=False)
        self.assertEqual({run.producer_reason for run in runs}, {"CONVERGED_RTOL"})
        self.assertEqual([each["disputed"] for each in self.solves()], [False, True, False])
        self.assertGreater(runs[1].error_estimate, 0.1)
        self.watch(*SOLVES, "penalty", "-ksp_rtol", "1e-10", compare=False)
        self.assertEqual([each["verdict"] for each in self.solves()], 3 * ["converged"])
        raced = self.call(PREFIX / "bin/residua", "solve", self.study, "-m", "cg+amg", "-o", "raced.residua")
        self.assertEqual(raced.returncode, 0, raced.stderr)
        self.assertEqual(
            [run.producer for run in residua.open(self.folder / "raced.residua").runs[:2]], ["PETSc", "residua"]
        )

    def test_the_programs_own_operator_is_called_only_by_leave(self) -> None:
        (run,) = self.watch(*SOLVES, "shell")
        self.assertEqual((run.frames, run.verdict), ([], "not-checked"))
        self.assertIn("none failed; 1 could not be checked", self.watched.stderr)
        (run,) = self.watch(*SOLVES, "shell", flags=("--matrix-free",), compare=False)
        self.check_frames(run, laplacian())

    def test_a_plex_brings_its_mesh_and_its_fields(self) -> None:
        for launcher in LAUNCHERS.values():
            (run,) = self.watch(*launcher, *SOLVES, "plex", compare=False)
            self.assertEqual(list(run.fields), ["corner", "cell"])
            self.assertNotIn("bad-cells", {finding.code for finding in run.findings})
            tree, system, array = self.saved(0)
            self.assertEqual(tree["meshes"][system["mesh"]]["node_ids"]["count"], 4 * 3 * 3)
            self.assertAlmostEqual(array(system["fields"][0]["weights"]).sum(), 1)

    def test_after_a_kill(self) -> None:
        runs = self.watch(*SOLVES, "killed", compare=False)
        self.assertEqual(self.watched.returncode, 128 + 9)
        self.assertEqual([run.verdict for run in runs], ["converged", "limit"])
        self.check_frames(runs[1], laplacian())

    def test_a_file_that_cannot_grow_stops_only_the_recording(self) -> None:
        limited = ["bash", "-c", 'ulimit -f 16; PMIX_MCA_gds=hash OMPI_MCA_btl=self "$@"', "bash"]
        self.watch(*limited, *SOLVES, "steps")
        self.assertEqual(self.watched.stderr.count("Recording has stopped"), 1)

    def test_a_users_own_sitecustomize_still_runs(self) -> None:
        (self.folder / "sitecustomize.py").write_text("print('mine')")
        self.watch("bash", "-c", 'PYTHONPATH=${PYTHONPATH:+$PYTHONPATH:}. "$@"', "bash", *SOLVES, "shifted")
        self.assertIn("mine\n", self.watched.stdout)

    def test_a_loop_in_python_joins_the_recording(self) -> None:
        loop = "import residua\nfor k in range(3): residua.record([[2.0]], [2.0]).finish([1.0], 0)"
        runs = self.watch(sys.executable, "-c", loop, compare=False)
        self.assertEqual([(run.producer, run.verdict) for run in runs], 3 * [("Python", "converged")])

    @unittest.skipUnless(importlib.util.find_spec("dolfinx"), "FEniCSx is not installed")
    def test_stokes_flow_in_fenicsx(self) -> None:
        script = shutil.copy(PREFIX / "share/residua/samples/cavity.py", self.folder)
        for launcher, arguments, verdict in [(LAUNCHERS[1], [], False), (LAUNCHERS[2], ["cured"], True)]:
            (run,) = self.watch(*launcher, sys.executable, script, *arguments)
            self.assertEqual(run.converged, verdict, run.reason)
            self.assertEqual(list(run.fields), ["P2 vector", "P1 scalar"])
            self.assertIn("saddle-point", [finding.code for finding in run.findings])
            tree, system, array = self.saved(0)
            A = sparse.csr_array(
                tuple(array(tree["matrices"][system["matrix"]][key]) for key in ("data", "indices", "indptr"))
            )
            b = array(system["rhs"])
            for frame in run.frames:
                np.testing.assert_allclose(frame.residual, (b - A @ frame.x) / np.linalg.norm(b), atol=1e-12)
        self.check_iterates(run)
        velocity = system["fields"][0]
        x, y, _ = array(tree["meshes"][velocity["mesh"]]["points"]).reshape(-1, 3).T
        self.assertEqual(len(x), 49 * 49)
        along = run.x[array(velocity["unknown_of"])[::2]]
        np.testing.assert_allclose(along[y == 1], (4 * x * (1 - x))[y == 1], atol=1e-6)


if __name__ == "__main__":
    unittest.main()
