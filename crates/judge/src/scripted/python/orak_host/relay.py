"""Passes the bytes between the judge and one run of the solution, and keeps them."""

from __future__ import annotations

import os
from select import select
from typing import TYPE_CHECKING

from . import settings
from .judge import BLOCK, Judge

if TYPE_CHECKING:
    from collections.abc import Callable

_POLL_SECONDS = 0.002


class TooMuchOutput(Exception):
    """The solution has passed the output limit."""


class Diverged(Exception):
    """A judge that plays a game again has said something else."""


class Run:
    """One run of the solution. `input` and `output` are our ends of its pipes, and `None` once they are closed."""

    def __init__(self, its_input: int | None, its_output: int | None) -> None:
        self.input = its_input
        self.output = its_output
        self.heard = bytearray()
        self.said = bytearray()
        self.sent = 0
        # Is told `<` or `>`, and the bytes.
        self.watcher: Callable[[str, bytes], None] = lambda marker, data: None
        if self.input is not None:
            os.set_blocking(self.input, False)

    def hear(self) -> bytes:
        assert self.output is not None
        data = os.read(self.output, BLOCK)
        if not data:
            self.output = None
        self.heard += data
        self.watcher(">", data)
        if len(self.heard) > settings.OUTPUT_LIMIT_MIB << 20:
            raise TooMuchOutput
        return data

    def say(self, data: bytes, place: int) -> None:
        """Adds the judge's output from `place` on. An earlier judge may have said some of it."""
        known = self.said[place : place + len(data)]
        if not data.startswith(known):
            raise Diverged
        self.said += data[len(known) :]
        self.watcher("<", data[len(known) :])

    def send(self) -> list[int]:
        """Sends what fits. Returns the pipe to wait for, if some is left."""
        if self.input is None or self.sent == len(self.said):
            return []
        try:
            self.sent += _write(self.input, self.said, self.sent)
        except BrokenPipeError:
            self.close_input()
            return []
        return [self.input] if self.sent < len(self.said) else []

    def close_input(self) -> None:
        if self.input is not None:
            os.close(self.input)
            self.input = None

    def next_words(self) -> bytes:
        """Ends its input, and waits for it to print a word or to end."""
        while self.output is not None:
            writers = self.send()
            if not writers:
                self.close_input()
            if select([self.output], writers, [])[0] and (words := self.hear().strip()):
                return words
        return b""


def _write(pipe: int, data: bytearray, start: int) -> int:
    try:
        return os.write(pipe, data[start : start + BLOCK])
    except BlockingIOError:
        return 0


def relay(judge: Judge, run: Run) -> bytes | None:
    """Returns what the judge has not read as it ends, or `None` if it wants a restart."""
    given = printed = 0
    has_ended = has_closed = False
    while not has_ended or judge.output is not None:
        writers = run.send()
        if has_closed and not writers:
            run.close_input()
        readers = [] if has_ended else [judge.ending]
        if judge.output is not None:
            readers.append(judge.output)
        if judge.input is not None:
            if given < len(run.heard):
                given += _write(judge.input, run.heard, given)
            if given < len(run.heard):
                writers.append(judge.input)
            elif run.output is not None:
                readers.append(run.output)
            else:
                judge.close_input()
        may_restart = judge.input is None and judge.output is None
        if may_restart and judge.wants_another_run():
            return None
        for ready in select(readers, writers, [], _POLL_SECONDS if may_restart else None)[0]:
            if ready == judge.ending:
                has_ended = True
            elif ready == run.output:
                run.hear()
            elif data := judge.read():
                run.say(data, printed)
                printed += len(data)
            else:
                # A rejected solution that met the end of its input could crash first, and so get another verdict.
                has_closed = not judge.log().has_ended
    return judge.unread_bytes() + run.heard[given:]
