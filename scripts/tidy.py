"""Runs clang-tidy on every source of a finished build, or on those whose paths contain an argument.

A file is skipped if it passed before with the same flags, checks and project headers.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD, CACHE = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
TOOLCHAIN, CHECKS, PASSED = CACHE / "toolchain", CACHE / "checks", CACHE / "tidy-passed"


def project_dependencies() -> dict[Path, list[Path]]:
    """The project's own files that each object was compiled from."""
    listing = subprocess.check_output(["ninja", "-C", BUILD, "-t", "deps"], text=True)
    dependencies = {}
    for block in listing.strip().split("\n\n"):
        head, *lines = block.splitlines()
        paths = {Path(os.path.normpath(BUILD / line.strip())) for line in lines}
        own = [path for path in paths if path.is_relative_to(ROOT) and not path.is_relative_to(BUILD)]
        dependencies[BUILD / head.split(":")[0]] = sorted(own)
    return dependencies


def clang_flags(command: str) -> list[str]:
    """The include paths and definitions of a GCC or nvcc command, with what clang needs to read the same code."""
    words = shlex.split(re.sub(r"-isystem[ =]", "-isystem", command))
    flags = [word for word in words if word.startswith(("-I", "-isystem", "-D"))]
    flags += ["-std=c++20", "-fopenmp", "-fPIC", "-w", "--target=x86_64-conda-linux-gnu"]
    flags += [f"--gcc-toolchain={TOOLCHAIN}", f"--sysroot={TOOLCHAIN}/x86_64-conda-linux-gnu/sysroot"]
    flags += [f"-idirafter{TOOLCHAIN}/include", f"-idirafter{CHECKS}/include"]
    if "nvcc" not in command:
        return [*flags, "-xc++"]
    cuda = TOOLCHAIN / "targets/x86_64-linux"
    flags += ["-xcuda", "--cuda-host-only", "-nocudalib", f"--cuda-path={cuda}", f"-isystem{cuda}/include/cccl"]
    return [*flags, f"-idirafter{CACHE}/peers/targets/x86_64-linux/include"]


def check(entry: dict[str, str], inputs: list[Path]) -> bool:
    flags = clang_flags(entry["command"])
    digest = hashlib.sha256(" ".join([entry["file"], *flags]).replace(str(ROOT), "").encode())
    for path in [ROOT / ".clang-tidy", *CHECKS.glob("conda-meta/clang-tools-*"), *inputs]:
        digest.update(path.read_bytes())
    stamp = PASSED / digest.hexdigest()
    if stamp.exists():
        return True
    command = [str(CHECKS / "bin/clang-tidy"), "--quiet", entry["file"], "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout, result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    PASSED.mkdir(exist_ok=True)
    wanted = sys.argv[3:] or [""]
    entries = [
        entry
        for entry in json.loads((BUILD / "compile_commands.json").read_text())
        if not Path(entry["file"]).is_relative_to(BUILD) and any(part in entry["file"] for part in wanted)
    ]
    dependencies = project_dependencies()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda entry: check(entry, dependencies[BUILD / entry["output"]]), entries))
    print(f"clang-tidy: {results.count(True)} of {len(results)} files are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
