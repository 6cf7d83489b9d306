"""The package's input validator: the test on stdin must be a game that the judge can draw."""

from __future__ import annotations

import sys

from . import settings
from .draws import KINDS, Draws, InvalidTest
from .game import Verdict, play
from .relay import Run


def check(test: Draws) -> None:
    """Has the judge draw the test for a solution that says nothing. It replaces a value that is out of range."""
    ending = play(test.plan(), [], Run(None, None))
    opening = ending.log.draws()
    for kind in KINDS:
        given, drawn = test.values[kind], opening.values[kind]
        for place, (value, used) in enumerate(zip(given, drawn), 1):
            if value != used:
                raise InvalidTest(f"`{kind}` value {place} is {value[:40]}, which the judge cannot draw there")
        if len(given) < len(drawn):
            raise InvalidTest(f"the judge starts with {len(drawn)} `{kind}` values, and the test has {len(given)}")
        _check_later(kind, given, len(drawn))
    if ending.verdict == Verdict.JUDGE_ERROR:
        raise InvalidTest(ending.message)


def _check_later(kind: str, values: list[str], start: int) -> None:
    """The range of a draw in mid-game depends on the solution, so only the widest is known."""
    if len(values) == start:
        return
    if kind not in settings.LATER_RANGES:
        raise InvalidTest(f"the judge draws {start} `{kind}` values, and the test has {len(values)}")
    low, high = map(int, settings.LATER_RANGES[kind])
    for place, value in enumerate(values[start:], start + 1):
        if not low <= int(value) <= high:
            raise InvalidTest(f"`{kind}` value {place} is not from {low} to {high}")


def main() -> int:
    text = sys.stdin.buffer.read().decode("ascii", errors="replace")
    try:
        test = Draws.parse(text)
        if text != test.text():
            raise InvalidTest("a test is a line `chosen` and maybe a line `chance`, with single spaces and LF")
        check(test)
    except InvalidTest as error:
        print(ascii(str(error))[1:-1], file=sys.stderr)
        return 43
    return 42
