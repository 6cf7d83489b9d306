"""The judge's process, for one game."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile

from . import settings
from .log import Log

BLOCK = 1 << 16


class Judge:
    """`input` and `output` are our ends of its pipes for the solution's last run, and `None` once they are closed.

    What the solution printed in its `earlier` runs reaches the judge as files. A sandbox may allow no named pipes.
    """

    def __init__(self, plan: str, earlier: list[bytes], scratch: str | None) -> None:
        self.folder = os.path.abspath(tempfile.mkdtemp(prefix="game-", dir=scratch))
        self.restarts = len(earlier)
        files = {"orak-plan": plan.encode(), "orak-log": b""}
        for number, heard in enumerate(earlier):
            files.update({f".channel-in-{number}": heard, f".channel-out-{number}": b""})
        for name, contents in files.items():
            with open(self._path(name), "wb") as file:
                file.write(contents)
        self.input: int | None
        self.output: int | None
        # We keep the judge's end of its input too, to see what it has left there.
        self._unread, self.input = os.pipe()
        self.output, its_output = os.pipe()
        # Nothing is written to this pipe, so it is ready just when the judge has ended.
        self.ending, held = os.pipe()
        os.set_blocking(self.input, False)
        # The order of a set of strings would otherwise be random.
        environment = {**os.environ, "TMPDIR": self.folder, "PYTHONHASHSEED": "0"}
        if earlier:
            environment[f"ORAK_RESTART_{self.restarts}"] = f"{self._unread} {its_output}"
        with open(self._path("errors"), "wb") as errors, open(self._path(".channel-in-0"), "a+b") as first:
            first.seek(0)
            self.process = subprocess.Popen(
                [sys.executable, "-W", "ignore", settings.ENTRY] if settings.IS_PYTHON else [settings.ENTRY],
                stdin=first if earlier else self._unread,
                stdout=subprocess.DEVNULL if earlier else its_output,
                stderr=errors,
                pass_fds=[held, self._unread, its_output] if earlier else [held],
                # It may open the files that lie beside it.
                cwd=os.path.dirname(settings.ENTRY),
                env=environment,
            )
        os.close(its_output)
        os.close(held)

    def _path(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def _text(self, name: str) -> str:
        with open(self._path(name), "rb") as file:
            return file.read().decode(errors="replace")

    def log(self) -> Log:
        return Log(self._text("orak-log"))

    def errors(self) -> str:
        return self._text("errors").strip()

    def close_input(self) -> None:
        if self.input is not None:
            os.close(self.input)
            self.input = None

    def read(self) -> bytes:
        assert self.output is not None
        data = os.read(self.output, BLOCK)
        if not data:
            os.close(self.output)
            self.output = None
        return data

    def unread_bytes(self) -> bytes:
        """What it was given and never took. It must have ended."""
        self.close_input()
        return b"".join(iter(lambda: os.read(self._unread, BLOCK), b""))

    def has_reached_last_run(self) -> bool:
        return self.restarts == 0 or os.path.exists(self._path(f"orak-restart-{self.restarts}"))

    def wants_another_run(self) -> bool:
        return os.path.exists(self._path(f"orak-restart-{self.restarts + 1}"))

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        for descriptor in (self.input, self.output, self._unread, self.ending):
            if descriptor is not None:
                os.close(descriptor)
        shutil.rmtree(self.folder, ignore_errors=True)
