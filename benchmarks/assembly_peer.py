"""assembly_peer.py ASSEMBLY_BENCHMARK [CASE...]: assembles a million quadratic unknowns on one core, with Residua and
with scikit-fem.

Each time runs from the first-order mesh in memory to the matrix and the load, with the boundary's unknowns eliminated.
The two matrices must have the same size and norm.
"""

import math
import os
import subprocess
import sys
import tempfile
import time

import meshio
import numpy
import skfem
from skfem.models import elasticity, poisson

CASES = {"triangles": (2, 500, "poisson"), "tetrahedra": (3, 50, "poisson"), "elasticity": (2, 354, "elasticity")}


def peer(mesh: skfem.Mesh, physics: str) -> tuple[int, float, float]:
    start = time.perf_counter()
    element = skfem.ElementTriP2() if mesh.dim() == 2 else skfem.ElementTetP2()
    if physics == "poisson":
        basis, stiffness, load = skfem.Basis(mesh, element), poisson.laplace, poisson.unit_load
    else:
        basis = skfem.Basis(mesh, skfem.ElementVector(element))
        stiffness = elasticity.linear_elasticity(*elasticity.lame_parameters(1, 0.3))
        load = skfem.LinearForm(lambda v, _: -v[1])
    matrix, _ = skfem.condense(stiffness.assemble(basis), load.assemble(basis), D=basis.get_dofs(), expand=False)
    seconds = time.perf_counter() - start
    return matrix.shape[0], float(numpy.linalg.norm(matrix.data)), seconds


def main(program: str, cases: list[str]) -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    for name in cases:
        dim, side, physics = CASES[name]
        mesh = (skfem.MeshTri if dim == 2 else skfem.MeshTet).init_tensor(*[numpy.linspace(0, 1, side + 1)] * dim)
        with tempfile.NamedTemporaryFile(suffix=".msh") as file:
            cells = [("triangle" if dim == 2 else "tetra", mesh.t.T)]
            meshio.write_points_cells(file.name, mesh.p.T, cells, file_format="gmsh22")
            words = subprocess.run([program, file.name, physics], capture_output=True, check=True).stdout.split()
        rows, norm, seconds = map(float, words)
        peer_rows, peer_norm, peer_seconds = peer(mesh, physics)
        if rows != peer_rows or not math.isclose(norm, peer_norm, rel_tol=1e-9):
            sys.exit(f"{name}: the matrices differ")
        print(f"{name}: {peer_rows} unknowns, {seconds:.2f} s against {peer_seconds:.2f} s", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:] or list(CASES))
