"""Puts a wheel's program into a plain archive beside the wheel: `archive.py WHEEL SYSTEM FOLDER`.

FOLDER must not exist yet, and is left with what the archive holds.
"""

import shutil
import sys
from pathlib import Path
from zipfile import ZipFile

wheel, system, folder = Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3])
folder.mkdir()
with ZipFile(wheel) as contents:
    (member,) = (name for name in contents.namelist() if Path(name).match("scripts/orak*"))
    program = folder / Path(member).name
    program.write_bytes(contents.read(member))
program.chmod(0o755)
shutil.copy(Path(__file__).resolve().parent.parent / "LICENSE", folder)
version = wheel.name.split("-")[1]
kind = "zip" if program.suffix == ".exe" else "gztar"
shutil.make_archive(str(wheel.resolve().with_name(f"orak-{version}-{system}")), kind, folder)
