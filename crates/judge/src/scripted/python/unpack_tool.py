#!/usr/bin/env python3
"""Plays your program against this problem's judge. It needs Linux, or WSL. The real tests are other games.

    python3 testing_tool.py ./solution                     20 random games
    python3 testing_tool.py -v -f 1.in python3 mine.py     one test, with its dialogue

It unpacks the files below into a temporary folder, and runs them. A judge in C++ is compiled once, into ~/.cache.
"""

from __future__ import annotations

import hashlib
import importlib
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress

FILES: dict[str, list[str]] = {}


def unpack(folder: str) -> None:
    for name, lines in FILES.items():
        path = os.path.join(folder, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write("".join(lines).encode())


def compiled(folder: str) -> str:
    """The folder with the judge's executable: this one, or one that an earlier start has kept."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    kept = os.path.join(cache, "testing-tool", hashlib.sha256(ascii(FILES).encode()).hexdigest()[:16])
    if os.path.isdir(kept):
        return kept
    if subprocess.call(["sh", "compile"], cwd=folder) != 0:
        raise RuntimeError("the judge does not compile; it needs g++")
    with suppress(OSError):
        os.rename(shutil.copytree(folder, f"{kept}.{os.getpid()}"), kept)
    return folder


def main() -> int:
    with tempfile.TemporaryDirectory(prefix="testing-tool-") as folder:
        unpack(folder)
        sys.path[0] = compiled(folder) if "compile" in FILES else folder
        status: int = importlib.import_module("orak_host.testing_tool").main()
        return status


if __name__ == "__main__":
    sys.exit(main())
