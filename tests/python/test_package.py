"""The Python package, held against SciPy and NetworkX."""

import signal
import tempfile
import threading
import time
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import networkx
import numpy as np
import residua
import scipy.sparse as sparse
import scipy.sparse.linalg as linalg
import skfem
from skfem.helpers import ddot, div, grad


def poisson(n: int) -> Any:
    line = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (n, n))
    return sparse.kronsum(line, line, "csr")


class Package(unittest.TestCase):
    A, b = poisson(20), np.sin(np.arange(400))

    def test_solve_takes_any_array(self) -> None:
        exact = linalg.spsolve(self.A, self.b)
        entries = self.A.tocoo()
        repeated = sparse.coo_array((np.tile(entries.data / 2, 2), (np.tile(entries.row, 2), np.tile(entries.col, 2))))
        for A in (self.A, self.A.tocsc(), self.A.toarray(), self.A.astype(np.int8), repeated):
            run = residua.solve(A, list(self.b), "cg+amg")
            self.assertEqual((run.verdict, len(run.history)), ("converged", run.iterations + 1))
            np.testing.assert_allclose(run.x, exact, atol=1e-6)
        self.assertLess(residua.solve(self.A, self.b, "cg", x0=exact).history[0], 1e-12)

    def test_complex_systems(self) -> None:
        for A, b in [(self.A + 1j * sparse.identity(400), self.b), (self.A, 1j * self.b)]:
            np.testing.assert_allclose(residua.solve(A, b).x, np.linalg.solve(A.toarray(), b), atol=1e-6)

    def test_errors_name_the_argument(self) -> None:
        wrong: dict[str, Any] = {"b": np.ones(3), "x0": self.b * np.nan, "tol": 2, "method": "gc", "device": "tpu"}
        wrong |= {
            "max_iterations": -1,
            "block_size": 7,
            "fields": self.b,
            "modes": 0 * self.b,
            "basis": 1,
            "A": [[1, 2]],
        }
        for name, value in wrong.items():
            with self.assertRaisesRegex((ValueError, TypeError), rf"^{name}\b(?!.*--)"):
                residua.solve(**{"A": self.A, name: value})
        with self.assertRaisesRegex(ValueError, "^algorithm"):
            residua.scc(self.A, "trajan")

    def test_diagnose_names_the_row(self) -> None:
        worst = residua.diagnose(sparse.diags([1.0, 0.0, 2.0]))[0]
        self.assertEqual((worst.severity, worst.rows), ("error", [1]))

    def test_components(self) -> None:
        graph = networkx.relabel_nodes(networkx.gnm_random_graph(300, 400, seed=1, directed=True), str)
        found = residua.scc(graph)
        self.assertCountEqual(found.sets(), list(networkx.strongly_connected_components(graph)))
        matrix = networkx.to_scipy_sparse_array(graph).tocoo()
        np.testing.assert_array_equal(residua.scc(matrix).labels, found.labels)
        self.assertTrue((found.labels[matrix.row] <= found.labels[matrix.col]).all())

    def test_components_of_untidy_and_damaged_arrays(self) -> None:
        for width in (np.int32, np.int64):
            # The cycle 0 → 1 → 2 → 0 is closed by a number, by a stored zero, or by two entries that cancel.
            for closing, count in (([1.0], 1), ([0.0], 3), ([1.0, -1.0], 3), ([1.0, 1.0], 1)):
                A = sparse.csr_array(([1.0, 1.0, *closing], [1, 2] + [0] * len(closing), [0, 1, 2, 2 + len(closing)]))
                A.indices, A.indptr = A.indices.astype(width), A.indptr.astype(width)
                self.assertEqual((residua.scc(A).count, A.nnz), (count, 2 + len(closing)))
            for part, value in (("indices", -1), ("indices", np.iinfo(width).max // 2 + 2), ("indptr", 10**6)):
                A = self.A.copy()
                A.indices, A.indptr = A.indices.astype(width), A.indptr.astype(width)
                np.testing.assert_allclose(residua.solve(A, A @ self.b).x, self.b, atol=1e-5)
                getattr(A, part)[7] = value
                for call in (residua.scc, residua.solve):
                    self.assertRaisesRegex(ValueError, "^A is damaged", call, A)

    def test_another_thread_runs_and_ctrl_c_ends_a_solve(self) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)  # which a job in the background lacks
        A = poisson(500)
        threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
        begun = time.monotonic()
        with self.assertRaises(KeyboardInterrupt):
            residua.solve(A, method="jacobi", max_iterations=10**9, tol=1e-12)
        self.assertLess(time.monotonic() - begun, 20)  # unhindered, it takes a million iterations

    def test_record_scipy(self) -> None:
        with residua.record(self.A, self.b, name="<cg>") as recorder:
            x, _ = linalg.cg(self.A, self.b, callback=recorder)
        run = recorder.run
        self.assertEqual(run.verdict, "converged")
        np.testing.assert_array_equal(run.x, x)
        np.testing.assert_allclose(run.frames[1].x, self.b * (self.b @ self.b) / (self.b @ self.A @ self.b))
        page = ElementTree.fromstring(run._repr_html_())
        self.assertEqual(len(page.findall(".//polyline")[0].attrib["points"].split()), run.iterations + 1)
        self.assertIn("<cg>", "".join(page.itertext()))

        recorder = residua.record(self.A, self.b)
        run = recorder.finish(*linalg.gmres(self.A, self.b, maxiter=1, callback=recorder, callback_type="pr_norm"))
        self.assertEqual((run.verdict, run.iterations), ("limit", 20))
        self.assertAlmostEqual(run.residual, run.history[-1])

    def test_record_takes_a_last_half_step(self) -> None:
        for tol in np.logspace(-3, -10, 15):
            with residua.record(self.A, self.b, tol=tol) as recorder:
                x, _ = linalg.bicgstab(self.A, self.b, rtol=tol, callback=recorder)
            np.testing.assert_array_equal(recorder.run.x, x)
            self.assertEqual(recorder.run.verdict, "converged")

    def test_record_does_not_judge_an_answer_that_it_lacks(self) -> None:
        for hands_over in (False, True):
            with residua.record(self.A, self.b) as recorder:
                x, info = linalg.gmres(self.A, self.b, callback=recorder, callback_type="pr_norm")
            run = recorder.finish(x, info) if hands_over else recorder.run
            self.assertEqual(run.verdict, "converged" if hands_over else "not-checked")
            np.testing.assert_array_equal(run.x, x if hands_over else np.nan)
            self.assertRaisesRegex(ValueError, "too late", recorder.finish, x)

    def test_record_a_loop_that_diverges(self) -> None:
        x = np.zeros(400)
        with residua.record(self.A, self.b) as recorder:
            for _ in range(30):
                recorder(x := x + self.b - self.A @ x)
        self.assertEqual((recorder.run.verdict, recorder.run.iterations), ("diverged", 30))

    def test_a_basis_brings_its_mesh_and_its_fields(self) -> None:
        element = skfem.ElementVector(skfem.ElementTriP2()) * skfem.ElementTriP1()
        basis = skfem.Basis(skfem.MeshTri().refined(3), element)
        form = skfem.BilinearForm(lambda u, p, v, q, _: ddot(grad(u), grad(v)) - p * div(v) - q * div(u))
        load = skfem.LinearForm(lambda v, q, w: w.x[1] * v[0])
        walls = basis.get_dofs().all(["u^1^1", "u^2^1"])
        A, b, _, free = skfem.condense(form.assemble(basis), load.assemble(basis), D=walls)
        run = residua.solve(A, b, basis=basis, dofs=free)
        self.assertTrue(run.converged, run.reason)
        self.assertEqual(list(run.fields), ["TriP2 vector", "TriP1"])
        with tempfile.TemporaryDirectory() as folder:
            run.save(path := Path(folder, "flow.residua"))
            np.testing.assert_array_equal(residua.open(path).solves[0].x, run.x)
            with np.load(path) as file:
                self.assertRegex(file["study.json"].decode(), r'"places": *"mesh"')

        cube = skfem.Basis(skfem.MeshHex().refined(2), skfem.ElementHex1())
        mass = skfem.BilinearForm(lambda u, v, _: u * v).assemble(cube)
        self.assertEqual([each for each in residua.diagnose(mass, basis=cube) if each.severity != "note"], [])


if __name__ == "__main__":
    unittest.main()
