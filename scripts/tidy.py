"""Runs clang-tidy on every source of a finished build, or on those whose paths contain an argument.

A file is skipped if it passed before with the same flags, checks and project headers.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD, CACHE = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
TOOLCHAIN, CHECKS, PASSED = CACHE / "toolchain", CACHE / "checks", CACHE / "tidy-passed"
SCRATCH, PRECOMPILING = tempfile.TemporaryDirectory(), threading.Lock()


@functools.cache
def included_by(path: Path) -> list[Path]:
    """The project's own files that a file names in its includes."""
    names = re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE)
    found = [(folder / name).resolve() for name in names for folder in (ROOT, path.parent)]
    return [file for file in found if file.is_file() and not file.is_relative_to(BUILD)]


def inputs_of(source: Path) -> list[Path]:
    """A source and all the project's headers that it reads."""
    inputs = [source]
    for path in inputs:
        inputs += [header for header in dict.fromkeys(included_by(path)) if header not in inputs]
    return sorted(inputs)


def sources_of(entry: dict[str, str]) -> list[Path]:
    """What a compile command stands for: its file, the members of a unity batch, or nothing if it is generated."""
    file = Path(entry["file"])
    if not file.is_relative_to(BUILD):
        return [] if file.suffix == ".c" else [file]
    return included_by(file) if file.parent.name == "Unity" else []


def clang_flags(command: str) -> list[str]:
    """The include paths and definitions of a GCC or nvcc command, with what clang needs to read the same code."""
    words = shlex.split(re.sub(r"-isystem[ =]", "-isystem", command))
    flags = [word for word in words if word.startswith(("-I", "-isystem", "-D"))]
    flags += ["-std=c++20", "-fopenmp", "-fPIC", "-Wno-everything", "-Wshadow", "--target=x86_64-conda-linux-gnu"]
    flags += [f"--gcc-toolchain={TOOLCHAIN}", f"--sysroot={TOOLCHAIN}/x86_64-conda-linux-gnu/sysroot"]
    flags += [f"-idirafter{TOOLCHAIN}/include", f"-idirafter{CHECKS}/include"]
    if "nvcc" not in command:
        return [*flags, "-xc++"]
    cuda = TOOLCHAIN / "targets/x86_64-linux"
    flags += ["-xcuda", "--cuda-host-only", "-nocudalib", f"--cuda-path={cuda}", f"-isystem{cuda}/include/cccl"]
    return [*flags, f"-idirafter{CACHE}/peers/targets/x86_64-linux/include"]


@functools.cache
def precompile(header: str, flags: tuple[str, ...]) -> str:
    """Clang's form of one of the build's precompiled headers. Parsing the libraries is most of a check's time."""
    output = f"{SCRATCH.name}/{hash((header, flags))}.pch"
    options = [*flags, "-xc++-header", "-fpch-instantiate-templates"]
    subprocess.run([CHECKS / "bin/clang-22", "--driver-mode=g++", *options, header, "-o", output], check=True)
    return output


def check(source: Path, compilation: str) -> bool:
    flags = clang_flags(compilation)
    digest = hashlib.sha256(" ".join([str(source), *flags]).replace(str(ROOT), "").encode())
    for path in [ROOT / ".clang-tidy", *CHECKS.glob("conda-meta/clang-tools-*"), *inputs_of(source)]:
        digest.update(path.read_bytes())
    stamp = PASSED / digest.hexdigest()
    if stamp.exists():
        return True
    if header := re.search(r"-include (\S+cmake_pch\.hxx)", compilation):
        with PRECOMPILING:
            flags += ["-include-pch", precompile(header[1], tuple(flags))]
    command = [str(CHECKS / "bin/clang-tidy"), "--quiet", str(source), "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout, result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    PASSED.mkdir(exist_ok=True)
    wanted = sys.argv[3:] or [""]
    commands = {
        source: entry["command"]
        for entry in json.loads((BUILD / "compile_commands.json").read_text())
        for source in sources_of(entry)
        if any(part in str(source) for part in wanted)
    }
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(check, commands.keys(), commands.values()))
    print(f"clang-tidy: {results.count(True)} of {len(results)} files are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
