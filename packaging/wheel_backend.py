"""What `pip install .` calls (PEP 517). It builds Residua as `./run build` does, and packs all of it in the package.

The wheel uses the libraries of this user's toolchain, so it is not for passing on.
"""

import base64
import hashlib
import re
import shlex
import subprocess
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TAG = "py3-none-linux_x86_64"


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    version = re.findall(r"project\(Residua VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
    info, name = f"residua-{version}.dist-info", f"residua-{version}-{TAG}.whl"
    with tempfile.TemporaryDirectory() as stage, zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        package, prefix = Path(stage, "residua"), Path(stage, "prefix")
        install = './run build && source scripts/toolchain.sh && "$toolchain/bin/cmake" --install build --prefix "$1"'
        subprocess.run(["bash", "-c", install, "bash", prefix], cwd=ROOT, check=True)
        if (ffmpeg := prefix / "bin/residua-ffmpeg").is_symlink():  # a wheel holds no links
            script = f'#!/bin/sh\nexec {shlex.quote(str(ffmpeg.resolve()))} "$@"\n'
            ffmpeg.unlink()
            ffmpeg.write_text(script)
            ffmpeg.chmod(0o755)
        (prefix / "lib/residua/python/residua").rename(package)
        prefix.rename(package / "prefix")

        Path(stage, info).mkdir()
        for file, text in {
            "METADATA": f"Metadata-Version: 2.1\nName: residua\nVersion: {version}\nLicense: GPL-3.0-or-later\n"
            "Requires-Python: >=3.10\nRequires-Dist: numpy\nRequires-Dist: scipy\n",
            "WHEEL": f"Wheel-Version: 1.0\nGenerator: residua\nRoot-Is-Purelib: false\nTag: {TAG}\n",
            "entry_points.txt": "[console_scripts]\nresidua = residua._window:main\n",
        }.items():
            Path(stage, info, file).write_text(text)
        record = f"{info}/RECORD,,\n"
        for path in sorted(filter(Path.is_file, Path(stage).rglob("*"))):
            digest = base64.urlsafe_b64encode(hashlib.sha256(path.read_bytes()).digest()).decode().rstrip("=")
            record += f"{path.relative_to(stage)},sha256={digest},{path.stat().st_size}\n"
            wheel.write(path, path.relative_to(stage))
        wheel.writestr(f"{info}/RECORD", record)
    return name
