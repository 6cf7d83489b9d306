"""The channel to orak: follows its plan for each draw, and logs what was drawn.

docs/judge-channel.md describes both files. A game may have a million draws, so `draw` is kept flat.
"""

import os
from _random import Random
from itertools import chain, cycle, islice, repeat
from math import isqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import FrameType

    # From the range, the rule's amount and the site's earlier values. `None` asks for a uniform draw.
    Rule = Callable[[int, int, int, list[int]], "int | None"]
    Steps = Iterator[tuple[Rule, int]]

_write = os.write
_source = Random(0)
_fraction = _source.random

_first: "list[int]" = []
_given: "dict[str, str]" = {}
_tapes: "dict[str, list[str]]" = {}
_by_name: "dict[str, Site]" = {}
_by_address: "dict[int, Site]" = {}
_lines: "list[str]" = []
_log = -1


def uniform(low: int, high: int) -> int:
    width = high - low + 1
    if width < 1 << 32:
        return low + int(_fraction() * width)
    return low + _source.getrandbits(width.bit_length() + 16) % width


def _simplest(low: int, high: int, count: int, _past: "list[int]") -> int:
    start = max(low, min(high - count + 1, -((count - 1) // 2)))
    return uniform(start, min(high, start + count - 1))


def _bits(low: int, high: int, most: int, past: "list[int]") -> int:
    return _simplest(low, high, 1 << uniform(1, max(1, min(most, (high - low).bit_length()))), past)


def _power(base: int, low: int, high: int) -> int:
    powers = [1]
    while powers[-1] * base <= max(high, -low) + 1:
        powers.append(powers[-1] * base)
    fitting = [power * sign for power in powers for sign in (1, -1) if low - 1 <= power * sign <= high + 1]
    return fitting[uniform(0, len(fitting) - 1)] if fitting else low


def _earlier(_low: int, _high: int, step: int, _past: "list[int]") -> "int | None":
    pasts = [site.past for site in _by_name.values() if site.past]
    if not pasts:
        return None
    past = pasts[uniform(0, len(pasts) - 1)]
    return past[uniform(0, len(past) - 1)] + step


def _clamp(low: int, high: int, value: int, _past: "list[int]") -> int:
    return low if value < low else high if value > high else value


_RULES: "dict[str, Rule]" = {
    "value": lambda low, high, value, past: value,
    "low": lambda low, high, step, past: low + step,
    "high": lambda low, high, step, past: high - step,
    "simplest": _simplest,
    "bits": _bits,
    "part": lambda low, high, parts, past: low + (high - low + 1) * uniform(0, parts - 1) // parts,
    "two": lambda low, high, step, past: _power(2, low, high) + step,
    "ten": lambda low, high, step, past: _power(10, low, high) + step,
    "square": lambda low, high, step, past: isqrt(abs(uniform(low, high))) ** 2 + step,
    "last": lambda low, high, step, past: past[-1] + step if past else None,
    "back": lambda low, high, count, past: past[-1 - count % len(past)] if past else None,
    "earlier": _earlier,
}


def _no_rule(_low: int, _high: int, _amount: int, _past: "list[int]") -> None:
    return None


def _stretch(line: str) -> "Steps":
    times, *words = line.split()
    pairs = [word.split(":") for word in words]
    return islice(cycle([(_RULES.get(name, _no_rule), int(amount)) for name, amount in pairs]), int(times))


class Site:
    """A place in the judge's code that draws."""

    __slots__ = ("high", "low", "past", "prefix", "steps")

    def __init__(self, name: str) -> None:
        tape = _tapes[str(len(_by_name) % len(_tapes))] if _tapes else []
        self.steps: Steps = chain(
            zip(repeat(_clamp), map(int, _given.get(name, "").split())),
            chain.from_iterable(map(_stretch, tape)),
            repeat((_no_rule, 0)),
        )
        self.prefix = f"draw {name} "
        self.past: list[int] = []
        self.low, self.high = 1, 0


def _site(frame: "FrameType") -> Site:
    # The line alone would join `randint(1, n), randint(1, m)`.
    name = f"{frame.f_lineno}.{frame.f_lasti}"
    if name not in _by_name:
        _by_name[name] = Site(name)
    site = _by_address[id(frame.f_code) << 12 ^ frame.f_lasti] = _by_name[name]
    return site


def draw(
    frame: "FrameType", low: int, high: int, kind: str = "", fallback: "Callable[[int, int], int]" = uniform
) -> int:
    """One value from `low` to `high`, for the code that runs in `frame`."""
    site = _by_address.get(id(frame.f_code) << 12 ^ frame.f_lasti) or _site(frame)
    rule, amount = (_clamp, _first.pop()) if _first else next(site.steps)
    value = None if rule is _no_rule else rule(low, high, amount, site.past)
    if value is None or not low <= value <= high:
        value = fallback(low, high)
    site.past.append(value)
    if high == site.high and low == site.low:
        _lines.append(f"{site.prefix}{value}\n")
    else:
        site.low, site.high = low, high
        _lines.append(f"{site.prefix}{value} {low} {high} {kind}\n")
    return value


def _shuffled(size: int) -> "Iterator[int]":
    """The numbers below `size` in a uniform order, made as they are needed."""
    moved: dict[int, int] = {}
    for left in range(size - 1, -1, -1):
        place = uniform(0, left)
        yield moved.get(place, place)
        moved[place] = moved.get(left, left)


def distinct(frame: "FrameType", low: int, high: int, count: int) -> "list[int]":
    """`count` different values from `low` to `high`."""
    if count == 0:
        return []
    site = _site(frame)
    past, start, size = site.past, len(site.past), high - low + 1
    order = iter(sorted(range(size), key=lambda _: _fraction())) if size <= 2 * count else _shuffled(size)
    # For each value that is taken, a higher one that may be free.
    above: dict[int, int] = {}
    top = high
    for _ in range(count):
        rule, amount = (_clamp, _first.pop()) if _first else next(site.steps)
        value = None if rule is _no_rule else rule(low, high, amount, past)
        if value is None or not low <= value <= high:
            value = low + next(order)
            while value in above:
                value = low + next(order)
        while value in above:
            following = above[value]
            above[value] = above.get(following, following)
            value = above[value]
        if value > high:
            while top in above:
                top -= 1
            value = top
        above[value] = value + 1
        past.append(value)
    values = past[start:]
    site.low, site.high = 1, 0
    _lines.append(f"{site.prefix}{values[0]} {low} {high} distinct {count}\n")
    _lines.extend([f"{site.prefix}{value}\n" for value in values[1:]])
    return values


def has_drawn() -> bool:
    return bool(_by_name)


def tell(keyword: str, text: str) -> None:
    """Logs a line that is not a draw."""
    escaped = text.replace("\\", "\\\\").replace("\n", "\\n")
    _lines.append(f"{keyword} {escaped}\n")


def flush() -> None:
    if _lines:
        data = "".join(_lines).encode(errors="replace")
        _lines.clear()
        _write(_log, data)


def start() -> None:
    """Reads the plan, and opens the log."""
    global _log
    folder = os.environ["TMPDIR"]
    _log = os.open(f"{folder}/orak-log", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    with open(f"{folder}/orak-plan", "rb", buffering=0) as file:
        plan = file.readall().decode()
    for line in plan.splitlines():
        keyword, _, rest = line.partition(" ")
        if keyword == "seed":
            _source.seed(int(rest))
        elif keyword == "first":
            _first.extend(map(int, reversed(rest.split())))
        elif keyword == "at":
            name, _, _given[name] = rest.partition(" ")
        elif keyword == "tape":
            number, _, stretch = rest.partition(" ")
            _tapes.setdefault(number, []).append(stretch)
