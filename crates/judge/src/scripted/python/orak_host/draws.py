"""A test is the values of the judge's draws, in the order in which it makes them:

    chosen 100 37
    chance 4 6 1

`chosen` are its draws from a range. `chance` are its fair draws, and that line is there only if it has any.
"""

from __future__ import annotations

import hashlib
import re
import sys

KINDS = ("chosen", "chance")
_INTEGER = re.compile("0|-?[1-9][0-9]*")

if hasattr(sys, "set_int_max_str_digits"):
    sys.set_int_max_str_digits(0)


class InvalidTest(Exception):
    """Its text says why."""


class Draws:
    def __init__(self) -> None:
        self.values: dict[str, list[str]] = {kind: [] for kind in KINDS}

    @classmethod
    def parse(cls, text: str) -> Draws:
        draws = cls()
        for number, line in enumerate(text.splitlines(), 1):
            if not line.strip():
                continue
            kind, *words = line.split()
            if kind not in KINDS:
                raise InvalidTest(f"line {number} must start with `chosen` or `chance`")
            for word in words:
                if not _INTEGER.fullmatch(word):
                    raise InvalidTest(f"line {number}: `{word[:40]}` is not a plain integer")
            draws.values[kind] += words
        return draws

    def text(self) -> str:
        kinds = KINDS if self.values["chance"] else KINDS[:1]
        return "".join(" ".join([kind, *self.values[kind]]) + "\n" for kind in kinds)

    def plan(self) -> str:
        """Another solution may make the judge draw more often. Those draws are uniform, and follow from the text."""
        seed = int(hashlib.sha256(self.text().encode()).hexdigest()[:15], 16)
        chosen, chance = (" ".join(self.values[kind]) for kind in KINDS)
        return f"seed {seed}\nfirst {chosen}\nluck {seed} {chance}\n"


def random_plan(seed: int) -> str:
    return f"seed {seed}\nluck {seed}\n"
