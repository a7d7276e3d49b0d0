"""The engine's library. ctypes releases the GIL in each call."""

from __future__ import annotations

import builtins
import ctypes
import json
import os
import re
import threading
from ctypes import c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

LIBRARY = "lib/residua/libresidua-python.so"
PACKAGE = Path(__file__).absolute().parent
# A wheel has Residua's files within the package. Otherwise the package lies among them.
PREFIX = next((folder for folder in (PACKAGE / "prefix", *PACKAGE.parents) if (folder / LIBRARY).exists()), None)
if PREFIX is None:
    raise ImportError("Residua's library is missing; in a checkout, ./run build makes it and build/python")
PROGRAM = PREFIX / "bin/residua"

try:  # before NumPy, which may bring an older libstdc++
    library = ctypes.CDLL(str(PREFIX / LIBRARY))
except OSError as error:
    raise ImportError(f"{error}. If that is an older libstdc++, import residua before other packages") from error

import numpy as np  # noqa: E402
from numpy.typing import NDArray  # noqa: E402

for name, result, arguments in [
    ("NewJob", c_void_p, []),
    ("FreeJob", None, [c_void_p]),
    ("Give", None, [c_void_p, c_char_p, c_void_p, c_size_t, c_size_t]),
    ("Start", None, [c_void_p, c_char_p]),
    ("Await", c_char_p, [c_void_p]),
    ("Finish", None, [c_void_p]),
    ("Array", c_void_p, [c_void_p, c_size_t, c_char_p, c_size_t, c_size_t, c_void_p]),
    ("Open", c_void_p, [c_char_p]),
    ("SetComplex", None, [c_void_p, c_int]),
    ("Begin", None, [c_void_p, c_int64, c_int64]),
    ("Solver", None, [c_void_p, c_char_p, c_char_p, c_char_p, c_char_p, c_double, c_double]),
    ("Load", None, [c_void_p, c_void_p, c_int64, c_int64]),
    ("Matrix", None, [c_void_p, c_int64, c_int, c_void_p, c_void_p, c_void_p, c_void_p, c_int]),
    ("ForgetMatrix", None, [c_void_p]),
    ("Describe", None, [c_void_p, c_char_p, c_int, c_void_p, c_int64]),
    ("Iteration", None, [c_void_p, c_int64, c_double, c_void_p, c_void_p]),
    ("End", None, [c_void_p, c_int64, c_int, c_char_p, c_void_p, c_void_p]),
    ("Close", None, [c_void_p]),
]:
    function = getattr(library, f"residua{name}")
    function.restype, function.argtypes = result, arguments

# The engine speaks of the command line's flags, and of the arrays that it was given as of files.
OWN_WORDS = {
    "its fields:": "fields:",
    "its coordinates": "coordinates",
    "its near-null space:": "modes:",
    "its mesh": "basis",
    "--mesh": "basis",
    "-m ": "method=",
}


def in_own_words(text: str) -> str:
    for theirs, ours in OWN_WORDS.items():
        text = re.sub(rf"(?<![\w-]){theirs}", ours, text)
    return re.sub(r"--([a-z][a-z0-9-]*)", lambda flag: flag[1].replace("-", "_"), text)


class Job:
    """A study in the engine's memory."""

    def __init__(self) -> None:
        self._free = library.residuaFreeJob
        self._handle = library.residuaNewJob()
        self._lock = threading.Lock()
        self.seconds = 0.0  # that the engine took for the last task

    def __del__(self) -> None:
        self._free(self._handle)

    def __reduce__(self) -> Any:
        raise TypeError("a result cannot be copied or pickled; save() it, or take its arrays")

    def run(self, verb: str, arrays: dict[str, NDArray[Any]], **request: object) -> list[dict[str, Any]]:
        """Returns the summary of each system. Ctrl+C cancels it."""
        with self._lock:
            for name, array in arrays.items():
                library.residuaGive(self._handle, name.encode(), array.ctypes.data, array.size, array.itemsize)
            try:
                library.residuaStart(self._handle, json.dumps({"verb": verb, **request}).encode())
                while (text := library.residuaAwait(self._handle)) is None:
                    pass
            finally:
                library.residuaFinish(self._handle)
        answer = json.loads(text)
        if "error" in answer:
            raise getattr(builtins, answer["error"])(
                answer["message"] if "path" in arrays else in_own_words(answer["message"])
            )
        self.seconds = answer["seconds"]
        return list(answer["systems"])

    def on_file(self, verb: str, path: str | os.PathLike[str]) -> list[dict[str, Any]]:
        return self.run(verb, {"path": np.frombuffer(os.fsencode(path), np.uint8)})

    def array(self, name: str, system: int = 0, run: int = 0, index: int = 0, dtype: Any = float) -> NDArray[Any]:
        count = c_size_t()
        with self._lock:
            data = library.residuaArray(self._handle, system, name.encode(), run, index, ctypes.byref(count))
            values = np.empty(count.value, dtype)
            ctypes.memmove(values.ctypes.data, data, values.nbytes)
        return values
