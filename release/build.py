#!/usr/bin/env python3
"""Builds what a release offers for this system, in dist/: a Python wheel that holds the program, and an archive of it.

It then installs the wheel in an empty environment and prints a game with it. It needs Rust and Python.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

from notices import notices

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "dist"
# Written at each build. The wheel and the archive both take all that is in its folder.
NOTICES = ROOT / "licenses/Crates.txt"
IS_WINDOWS = sys.platform == "win32"
PROGRAM = "gamepress.exe" if IS_WINDOWS else "gamepress"


def environment(folder: Path, *packages: str | Path) -> Path:
    """Makes a virtual environment with these packages, and returns its folder of programs."""
    # Apple's Python refuses to be copied.
    venv.create(folder, with_pip=True, symlinks=not IS_WINDOWS)
    programs = folder / ("Scripts" if IS_WINDOWS else "bin")
    subprocess.run([programs / "python", "-m", "pip", "install", "--quiet", *packages], check=True)
    return programs


def build_wheel(scratch: Path) -> Path:
    # A lasting place, since Cargo builds everything again when the compiler's path changes.
    tools = environment(ROOT / "target/release-tools", "-r", ROOT / "release/requirements.txt")
    variables = os.environ | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    command = [str(tools / "maturin"), "build", "--release", "--out", str(scratch / "wheel")]
    if sys.platform == "linux":
        command += ["--zig", "--compatibility", "manylinux2014"]
    if IS_WINDOWS:
        # A new Windows has no Visual C++ runtime.
        variables["RUSTFLAGS"] = "-C target-feature=+crt-static"
    subprocess.run(command, cwd=ROOT, env=variables, check=True)
    (wheel,) = (scratch / "wheel").glob("*.whl")
    return wheel


def try_wheel(wheel: Path, scratch: Path) -> None:
    program = environment(scratch / "trial", "--no-index", wheel) / PROGRAM
    for arguments in (["build", "crazy-eights"], ["simulate", "crazy-eights", "--games", "100"]):
        subprocess.run([program, *arguments], cwd=scratch, check=True)
    if not (scratch / "out/crazy-eights.pdf").read_bytes().startswith(b"%PDF"):
        sys.exit("the installed program printed no game")


def pack_program(wheel: Path, scratch: Path) -> Path:
    _, version, *_, platforms = wheel.stem.split("-")
    folder = scratch / f"gamepress-{version}-{platforms.split('.')[0]}"
    shutil.copytree(ROOT / "licenses", folder / "licenses")
    shutil.copytree(ROOT / "docs", folder / "docs")
    for name in ("README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    with zipfile.ZipFile(wheel) as contents:
        (folder / PROGRAM).write_bytes(contents.read(f"gamepress-{version}.data/scripts/{PROGRAM}"))
    (folder / PROGRAM).chmod(0o755)
    return Path(shutil.make_archive(str(folder), "zip" if IS_WINDOWS else "gztar", scratch, folder.name))


def main() -> None:
    NOTICES.write_text(notices(ROOT), encoding="utf-8")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        wheel = build_wheel(scratch)
        try_wheel(wheel, scratch)
        DIST.mkdir(exist_ok=True)
        for file in (wheel, pack_program(wheel, scratch)):
            print(shutil.copy(file, DIST))


if __name__ == "__main__":
    main()
