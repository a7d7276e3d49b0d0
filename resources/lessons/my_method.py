"""Your own method, to race against Residua's in a lesson. Change solve(), and run this file again.

The window keeps the system of the step that it shows in this folder, and draws each run that is saved here.
The script needs NumPy, SciPy and the package residua, which the manual's page "Python" tells how to install.
"""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import residua
import scipy.io

NAME = "my method"
TOLERANCE = 1e-8


def solve(A: Any, b: Any, record: Callable[[Any], None]) -> None:
    """Steps along the residual, as far as makes the next one least. Call record(x) after each iteration."""
    x = np.zeros_like(b)
    for _ in range(300):
        r = b - A @ x
        if np.linalg.norm(r) <= TOLERANCE * np.linalg.norm(b):
            break
        q = A @ r
        x = x + np.vdot(q, r) / np.vdot(q, q) * r
        record(x)


def main() -> None:
    warnings.filterwarnings("ignore", "(?s).*spmatrix", DeprecationWarning)  # either of SciPy's sparse types will do
    folder = Path(__file__).parent
    A = scipy.io.mmread(folder / "my_method.mtx")
    b = scipy.io.mmread(folder / "my_method_b.mtx").ravel()
    with residua.record(A, b, name=NAME, tol=TOLERANCE) as recorder:
        solve(A, b, recorder)
    recorder.run.save(folder / "my_method.residua")
    print(f"{NAME}: {recorder.run.verdict} after {recorder.run.iterations} iterations")


if __name__ == "__main__":
    main()
