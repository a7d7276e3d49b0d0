"""Refuses an include that points against the order in layers.txt, and a source that lies in none of its folders."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAYERS = [Path(folder) for folder in re.sub("#.*", "", (ROOT / "layers.txt").read_text()).split()]
TOPS = sorted({layer.parts[0] for layer in LAYERS})


def rank(path: Path) -> int | None:
    """The place in LAYERS of the innermost one that holds a file."""
    return next((LAYERS.index(folder) for folder in path.parents if folder in LAYERS), None)


def faults_in(path: Path) -> Iterator[str]:
    own = rank(path)
    if own is None:
        yield f"{path}: its folder is not in layers.txt"
        return
    for number, line in enumerate((ROOT / path).read_text().splitlines(), 1):
        match = re.match(r'\s*#\s*include\s*(["<])(.+?)[">]', line)
        if not match or (match[1] == "<" and not (ROOT / match[2]).is_file()):
            continue
        other = rank(Path(match[2]))
        if other is None or ".." in match[2]:
            yield f"{path}:{number}: {match[2]} is not a path from the root into a folder of layers.txt"
        elif other > own:
            yield f"{path}:{number}: {LAYERS[own]} may not include {match[2]}, as {LAYERS[other]} comes after it"


def main() -> int:
    sources = [
        path for top in TOPS for path in (ROOT / top).rglob("*") if path.suffix in {".cpp", ".hpp", ".cu", ".cuh"}
    ]
    faults = [f"layers.txt: there is no folder {layer}" for layer in LAYERS if not (ROOT / layer).is_dir()]
    faults += [fault for path in sorted(sources) for fault in faults_in(path.relative_to(ROOT))]
    print("\n".join(faults) or f"layers: the includes of {len(sources)} files point the right way")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
