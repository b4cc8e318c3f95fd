"""Gathers the licences of the crates that are compiled into the program, as the lock file has them."""

from __future__ import annotations

import json
import re
import subprocess
from pathlib import Path
from typing import Any

NOTICE = re.compile(r"(licen[cs]e|copying|copyright|notice|.*_license)([-_.].*)?", re.IGNORECASE)
# A crate that wraps a library of another language keeps that library's licence a folder down.
PATTERNS = ("*", "*/*")
SOURCE_ENDINGS = (".rs", ".py", ".sh", ".toml")


def compiled_crates(root: Path) -> list[dict[str, Any]]:
    """All that the program and its build script depend on, on any system. Tests' crates are left out."""
    command = ["cargo", "metadata", "--locked", "--format-version", "1"]
    metadata = json.loads(subprocess.run(command, cwd=root, check=True, stdout=subprocess.PIPE).stdout)
    nodes = {node["id"]: node for node in metadata["resolve"]["nodes"]}
    found: set[str] = set()
    waiting = [metadata["resolve"]["root"]]
    while waiting:
        for dependency in nodes[waiting.pop()]["deps"]:
            if dependency["pkg"] not in found and any(use["kind"] != "dev" for use in dependency["dep_kinds"]):
                found.add(dependency["pkg"])
                waiting.append(dependency["pkg"])
    crates = [crate for crate in metadata["packages"] if crate["id"] in found]
    return sorted(crates, key=lambda crate: (crate["name"], crate["version"]))


def licence_texts(crate: dict[str, Any]) -> list[str]:
    folder = Path(crate["manifest_path"]).parent
    files = sorted(file for pattern in PATTERNS for file in folder.glob(pattern) if NOTICE.fullmatch(file.name))
    files = [file for file in files if file.is_file() and file.suffix not in SOURCE_ENDINGS]
    return [file.read_text(encoding="utf-8", errors="replace").strip() for file in files]


def notices(root: Path) -> str:
    """Each crate with its licence's name, and then each distinct text once, under the crates that carry it."""
    lines = ["gamepress is built from these crates, under their own licences.", ""]
    carriers: dict[str, list[str]] = {}
    for crate in compiled_crates(root):
        name = f"{crate['name']} {crate['version']}"
        origin = crate["repository"] or ", ".join(crate["authors"])
        lines.append(f"{name}: {crate['license'] or 'see below'}; {origin}")
        for text in dict.fromkeys(licence_texts(crate)):
            carriers.setdefault(text, []).append(name)
    for text, names in carriers.items():
        lines += ["", "=" * 79, ", ".join(names), "", text]
    return "\n".join(lines) + "\n"
