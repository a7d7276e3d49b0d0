"""Starts the program `residua`."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import threading

from ._engine import PROGRAM
from ._recorder import Recorder
from ._results import Components, Run, Study


def show(what: Run | Study | Components | Recorder | str | os.PathLike[str], *, block: bool | None = None) -> None:
    """Opens a result or a file in the window. A script waits until that is closed; a prompt or a notebook does not."""
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise RuntimeError("there is no display; save() the result, and open its file on another machine")
    folder = tempfile.TemporaryDirectory(prefix="residua-")
    if isinstance(what, str | os.PathLike):
        path = os.path.abspath(what)
    else:
        path = os.path.join(folder.name, "python.residua")
        (what.run if isinstance(what, Recorder) else what).save(path)
    window = subprocess.Popen([PROGRAM, path])

    def wait() -> None:
        with folder:
            window.wait()

    if hasattr(sys, "ps1") or "ipykernel" in sys.modules if block is None else not block:
        threading.Thread(target=wait, daemon=True).start()
        return
    wait()
    if window.returncode != 0:
        raise RuntimeError(f"the window ended with exit code {window.returncode}")


def main() -> None:
    """The command `residua` of a wheel."""
    os.execv(PROGRAM, [str(PROGRAM), *sys.argv[1:]])
