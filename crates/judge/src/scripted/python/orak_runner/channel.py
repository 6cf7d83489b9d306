"""The channel to orak: follows its plan for each draw, and logs what was drawn.

docs/judge-channel.md describes both files. A game may have a million draws, so `draw` is kept flat.
"""

import os
from io import FileIO
from itertools import chain, cycle, islice, repeat

from . import rules
from .rules import fraction, uniform

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import FrameType

    # For each draw, a rule and its amount, or `None` for a uniform one.
    Steps = Iterator["tuple[rules.Rule, int] | None"]

_write, _close = os.write, os.close

_first: "Steps" = iter(())
_given: "dict[str, str]" = {}
_tapes: "dict[str, list[str]]" = {}
sites: "dict[str, Site]" = {}
_by_address: "dict[int, Site]" = {}
# The words that are still to be logged. A line's break comes at its start, so that values can follow it.
_words: "list[object]" = []
# The site of the last draw, as long as the log's last line can take more of its values.
_running: "Site | None" = None
_log = -1
_is_flushing = False


def _values(words: str) -> "Steps":
    return zip(repeat(rules.clamp), map(int, words.split()))


def _stretch(line: str) -> "Steps":
    times, *words = line.split()
    pairs = [word.split(":") for word in words]
    steps = [(rules.BY_NAME[name], int(amount)) if name in rules.BY_NAME else None for name, amount in pairs]
    return islice(cycle(steps), int(times))


class Site:
    """A place in the judge's code that draws."""

    __slots__ = ("high", "low", "past", "prefix", "steps", "width")

    def __init__(self, name: str) -> None:
        tape = _tapes[str(len(sites) % len(_tapes))] if _tapes else []
        stretches = chain.from_iterable(map(_stretch, tape))
        self.steps: Steps = chain(_first, _values(_given.get(name, "")), stretches, repeat(None))
        self.prefix = f"\ndraw {name}"
        self.past: list[int] = []
        # Its last range, and that range's width if a float can span it.
        self.low, self.high, self.width = 1, 0, 0.0
        rules.pasts.append(self.past)


def _site(frame: "FrameType") -> Site:
    # The line alone would join `randint(1, n), randint(1, m)`.
    name = f"{frame.f_lineno}.{frame.f_lasti}"
    if name not in sites:
        sites[name] = Site(name)
    site = _by_address[id(frame.f_code) << 16 | frame.f_lasti] = sites[name]
    return site


def draw(
    frame: "FrameType", low: int, high: int, kind: str = "", fallback: "Callable[[int, int], int]" = uniform
) -> int:
    """One value from `low` to `high`, for the code that runs in `frame`. `fallback` makes a uniform draw."""
    global _running
    site = _by_address.get(id(frame.f_code) << 16 | frame.f_lasti) or _site(frame)
    is_same_range = high == site.high and low == site.low
    step = next(site.steps)
    if step is None and is_same_range and site.width:
        value = low + int(fraction() * site.width)
    else:
        value = low - 1 if step is None else step[0](low, high, step[1], site.past)
        if not low <= value <= high:
            value = fallback(low, high)
    site.past.append(value)
    if is_same_range and site is _running:
        _words.append(value)
    elif is_same_range:
        _running = site
        _words.append(f"{site.prefix} {value}\nmore")
    else:
        _running, site.low, site.high = site, low, high
        is_quick = fallback is uniform and (high - low < rules.QUICK_WIDTH or kind != "")
        site.width = float(high - low + 1) if is_quick else 0.0
        _words.append(f"{site.prefix} {value} {low} {high} {kind}\nmore")
    return value


def several(frame: "FrameType", low: int, high: int, count: int) -> "list[int]":
    """`count` draws in a row."""
    if count < 2:
        return [draw(frame, low, high) for _ in range(count)]
    site = _site(frame)
    past, start = site.past, len(site.past)
    draw(frame, low, high)
    width = site.width
    for step in islice(site.steps, count - 1):
        if step is None and width:
            past.append(low + int(fraction() * width))
        else:
            value = low - 1 if step is None else step[0](low, high, step[1], past)
            past.append(value if low <= value <= high else uniform(low, high))
    _words.extend(past[start + 1 :])
    return past[start:]


def _shuffled(size: int) -> "Iterator[int]":
    """The numbers below `size` in a uniform order, made as they are needed."""
    moved: dict[int, int] = {}
    for left in range(size - 1, -1, -1):
        place = uniform(0, left)
        yield moved.get(place, place)
        moved[place] = moved.get(left, left)


def distinct(frame: "FrameType", low: int, high: int, count: int) -> "list[int]":
    """`count` different values from `low` to `high`."""
    global _running
    if count == 0:
        return []
    site = _site(frame)
    past, start, size = site.past, len(site.past), high - low + 1
    order = iter(sorted(range(size), key=lambda _: fraction())) if size <= 2 * count else _shuffled(size)
    # For each value that is taken, a higher one that may be free.
    above: dict[int, int] = {}
    top = high
    for step in islice(site.steps, count):
        value = low - 1 if step is None else step[0](low, high, step[1], past)
        if not low <= value <= high:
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
    _running, site.low, site.high = None, 1, 0
    _words.extend([f"{site.prefix} {past[start]} {low} {high} distinct {count}\nmore", *past[start + 1 :]])
    return past[start:]


def tell(keyword: str, text: str) -> None:
    """Logs a line that is not a draw."""
    global _running
    _running = None
    _words.append(f"\n{keyword} " + text.replace("\\", "\\\\").replace("\n", "\\n"))


def flush() -> None:
    global _is_flushing
    # A timer calls this too.
    if _words and not _is_flushing:
        _is_flushing = True
        # The last line is ended, so that it counts, and a new one is begun for further values.
        _write(_log, (" " + " ".join(map(str, _words)) + "\nmore").encode(errors="replace"))
        _words.clear()
        _is_flushing = False


def read_file(path: str) -> bytes:
    with FileIO(path) as file:
        return file.readall()


def reset() -> None:
    """Closes the log, and forgets the game."""
    global _first, _running
    _close(_log)
    _first, _running = iter(()), None
    for record in (_given, _tapes, sites, _by_address, _words):
        record.clear()
    rules.reset()


def start() -> None:
    """Reads the plan, and opens the log."""
    global _first, _log
    folder = os.environ["TMPDIR"]
    _log = os.open(f"{folder}/orak-log", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    for line in read_file(f"{folder}/orak-plan").decode().splitlines():
        keyword, _, rest = line.partition(" ")
        if keyword == "seed":
            rules.source.seed(int(rest))
        elif keyword == "first":
            _first = _values(rest)
        elif keyword == "at":
            name, _, _given[name] = rest.partition(" ")
        elif keyword == "tape":
            number, _, stretch = rest.partition(" ")
            _tapes.setdefault(number, []).append(stretch)
