"""The steps of packaging/build that need to know which of the toolchain's packages a file comes from.

assemble.py versions TOOLCHAIN FILE    writes the packages' versions as a variant file for rattler-build
assemble.py conda    TOOLCHAIN FOLDER  readies an installed Residua for the conda package
assemble.py archive  TOOLCHAIN FOLDER  gives an installed Residua all that it needs but glibc and graphics drivers
"""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = ["residua", "residua-vtk-reader"]
PYTHON_LIBRARY = "lib/residua/libresidua-python.so"
COMPILED_IN = [
    "cccl",
    "cli11",
    "cuda-cudart-static_linux-64",
    "eigen",
    "fast_float",
    "libboost-headers",
    "nlohmann_json",
    "utfcpp",
]
# Packages that come without their licence's text, and one that has it.
TEXT_ELSEWHERE = {"libfreetype6": "freetype", "utfcpp": "libboost-headers"}
QT_PLUGINS = [
    "iconengines/*",
    "imageformats/libqjpeg.so",
    "imageformats/libqsvg.so",
    "platforminputcontexts/*",
    "platforms/libqoffscreen.so",
    "platforms/libqwayland.so",
    "platforms/libqxcb.so",
    "platformthemes/*",
    "wayland-decoration-client/*",
    "wayland-graphics-integration-client/libqt-plugin-wayland-egl.so",
    "wayland-shell-integration/libxdg-shell.so",
    "xcbglintegrations/*",
]
FONTS = ["Ubuntu-*.ttf", "DejaVuSans.ttf"]
GLIBC = re.compile(r"lib(c|m|mvec|dl|pthread|resolv|rt|util)\.so\.\d+")


@dataclass
class Package:
    name: str
    version: str
    build: str
    licence: str
    files: list[str]
    info: Path


class Toolchain:
    def __init__(self, prefix: Path) -> None:
        self.prefix = prefix
        records = [json.loads(path.read_text()) for path in prefix.glob("conda-meta/*.json")]
        self.packages = {
            record["name"]: Package(
                record["name"],
                record["version"],
                record["build"],
                record.get("license", ""),
                record["files"],
                Path(record["extracted_package_dir"], "info"),
            )
            for record in records
        }
        self.owners = {file: package.name for package in self.packages.values() for file in package.files}

    def owner(self, file: Path) -> str:
        return self.owners[str(file.resolve().relative_to(self.prefix.resolve()))]

    def matching(self, folder: str, patterns: list[str]) -> list[Path]:
        found = {pattern: sorted((self.prefix / folder).glob(pattern)) for pattern in patterns}
        if missing := [pattern for pattern, files in found.items() if not files]:
            sys.exit(f"{self.prefix / folder} lacks {', '.join(missing)}")
        return [file for files in found.values() for file in files]

    def libraries_of(self, binaries: list[Path]) -> dict[str, Path]:
        """Each library that the binaries load, but glibc's, by the name that they ask for."""
        listing = subprocess.check_output(["ldd", *binaries], text=True)
        libraries = {}
        for name, path in re.findall(r"^\t(\S+) => (.+?)(?: \(0x\w+\))?$", listing, re.MULTILINE):
            if Path(path).resolve().is_relative_to(self.prefix.resolve()):
                libraries[name] = Path(path).resolve()
            elif not GLIBC.fullmatch(name):
                sys.exit(f"{name} is not from the toolchain: {path}")
        return libraries

    def copy(self, file: Path, target: Path) -> None:
        """Where the file names a place in the toolchain, such as that of the keyboard layouts, the copy names the
        system's."""

        def in_system(match: re.Match[bytes]) -> bytes:
            text = re.sub(prefix + rb"(?=/(etc|usr|var)\b)", b"", match[0])
            return re.sub(prefix, b"/usr", text).ljust(len(match[0]), b"\0")

        prefix = re.escape(bytes(self.prefix))
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(re.sub(prefix + rb"[^\0]*", in_system, file.read_bytes()))
        shutil.copymode(file, target)

    def copy_licence(self, name: str, target: Path) -> None:
        package = self.packages[TEXT_ELSEWHERE.get(name, name)]
        if (package.info / "licenses").is_dir():
            shutil.copytree(package.info / "licenses", target)
            return
        texts = [file for file in package.files if file.startswith("share/licenses/")]
        if not texts:
            sys.exit(f"the licence of {name} is not in {package.info}; if conda's cache was cleaned, reinstall it")
        target.mkdir()
        for text in texts:
            shutil.copy(self.prefix / text, target)


def write_licences(toolchain: Toolchain, names: set[str], folder: Path) -> None:
    licences = folder / "share/licenses/residua"
    lines = [
        "Residua is under the GNU GPL, version 3 or later: see LICENSE. It comes with parts of these packages from",
        "conda-forge, whose licences are in the folders beside this file. The recipe in each package names its source.",
        "",
    ]
    for name in sorted(names):
        package = toolchain.packages[name]
        toolchain.copy_licence(name, licences / name)
        lines.append(f"{name:28} {package.version:14} {package.build:26} {package.licence}")
    (licences / "THIRD-PARTY.txt").write_text("\n".join(lines) + "\n")


def use_neighbouring_libraries(folder: Path) -> None:
    for program in PROGRAMS:
        subprocess.check_call(["patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib", folder / program])
    subprocess.check_call(["patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/..", folder.parent / PYTHON_LIBRARY])


def write_versions(toolchain: Toolchain, file: Path) -> None:
    versions = {name: [package.version] for name, package in toolchain.packages.items() if name != "python"}
    file.write_text(json.dumps(versions))


def ready_for_conda(toolchain: Toolchain, folder: Path) -> None:
    (folder / "bin/residua-ffmpeg").unlink()
    use_neighbouring_libraries(folder / "bin")
    write_licences(toolchain, set(COMPILED_IN), folder)


def make_portable(toolchain: Toolchain, folder: Path) -> None:
    programs = folder / "libexec"
    programs.mkdir()
    for program in PROGRAMS:
        (folder / "bin" / program).rename(programs / program)
    ffmpeg = (folder / "bin/residua-ffmpeg").resolve()
    (folder / "bin/residua-ffmpeg").unlink()

    plugins = toolchain.matching("lib/qt6/plugins", QT_PLUGINS)
    libraries = toolchain.libraries_of([*programs.iterdir(), folder / PYTHON_LIBRARY, ffmpeg, *plugins])
    copies = {ffmpeg: programs / "residua-ffmpeg"}
    copies |= {plugin: folder / plugin.relative_to(toolchain.prefix) for plugin in plugins}
    copies |= {library: folder / "lib" / library.name for library in libraries.values()}
    copies |= {font: folder / "share/residua/fonts" / font.name for font in toolchain.matching("fonts", FONTS)}
    for file, target in copies.items():
        toolchain.copy(file, target)
    for name, library in libraries.items():
        if name != library.name:
            (folder / "lib" / name).symlink_to(library.name)
    use_neighbouring_libraries(programs)

    own = Path(__file__).parent / "archive"
    shutil.copy(own / "residua", folder / "bin")
    shutil.copy(own / "fonts.conf", folder / "share/residua")
    shutil.copy(own / "README.txt", folder)
    write_licences(toolchain, {*COMPILED_IN, *map(toolchain.owner, copies)}, folder)


if __name__ == "__main__":
    steps = {"versions": write_versions, "conda": ready_for_conda, "archive": make_portable}
    steps[sys.argv[1]](Toolchain(Path(sys.argv[2])), Path(sys.argv[3]))
