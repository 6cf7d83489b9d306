"""The channel to orak: follows its plan for each draw, and logs what was drawn.

docs/judge-channel.md describes both files. A game may have a million draws, so `draw` is kept flat.
"""

import os
from _random import Random
from bisect import bisect_right
from io import FileIO
from itertools import chain, cycle, islice, repeat

from . import names, rules
from .brief import brief
from .rules import uniform

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import FrameType

    # For each draw, a rule and its amount, or `None` for a uniform one.
    Steps = Iterator["tuple[rules.Rule, int] | None"]

_write, _close = os.write, os.close
# After a site's first draw, this many results are logged. A report shows only the first few.
_TOLD_RESULTS = 60

_first: "Steps" = iter(())
_given: "dict[str, str]" = {}
_tapes: "dict[str, list[str]]" = {}
# The seed of the chance draws, the values that the first of them take, and what else of the plan they follow.
_luck_seed = ""
_luck: "Steps" = iter(())
_steering = ""
skips_blank_lines = False
# The sites of the draws that orak chooses, and those of chance.
sites: "dict[str, Site]" = {}
_chance_sites: "dict[str, Site]" = {}
_by_address: "dict[int, Site]" = {}
# The words that are still to be logged. A line's break comes at its start, so that values can follow it.
_words: "list[object]" = []
# The site of the last draw, as long as the log's last line can take more of its values.
_running: "Site | None" = None
_log = -1
_is_flushing = False
results_to_tell = 0


def _values(words: str) -> "Steps":
    return zip(repeat(rules.clamp), map(int, words.split()))


def _exact_values(words: str) -> "Steps":
    """Moving a value into range would favour the range's ends, so one that does not fit is drawn afresh."""
    return zip(repeat(rules.BY_NAME["value"]), map(int, words.split()))


def _stretch(line: str) -> "Steps":
    times, *words = line.split()
    pairs = [word.split(":") for word in words]
    steps = [(rules.BY_NAME[name], int(amount)) if name in rules.BY_NAME else None for name, amount in pairs]
    return islice(cycle(steps), int(times))


class Site:
    """A place in the judge's code that draws."""

    __slots__ = ("fraction", "high", "low", "past", "prefix", "source", "steps", "width")

    def __init__(self, prefix: str, steps: "Steps", source: Random) -> None:
        self.prefix = prefix
        self.steps: Steps = chain(steps, repeat(None))
        # Makes its uniform draws.
        self.source = source
        self.fraction = source.random
        self.past: list[int] = []
        # Its last range, and that range's width if a float can span it.
        self.low, self.high, self.width = 1, 0, 0.0


def _planned_steps(name: str) -> "Steps":
    tape = _tapes[str(len(sites) % len(_tapes))] if _tapes else []
    return chain(_first, _values(_given.get(name, "")), chain.from_iterable(map(_stretch, tape)))


def _chosen_site(name: str) -> Site:
    if name not in sites:
        sites[name] = Site(f"\ndraw {name}", _planned_steps(name), rules.source)
        rules.pasts.append(sites[name].past)
    return sites[name]


def _chance_site(name: str) -> Site:
    if name not in _chance_sites:
        steps = _planned_steps(name) if _steering == "all" else _first if _steering == "first" else _luck
        # A generator of its own keeps a site's luck the same while shrinking changes the rest of the game.
        source = Random(int.from_bytes(f"{_luck_seed} {name}".encode(), "big"))
        _chance_sites[name] = Site(f"\nchance {name}.c", steps, source)
    return _chance_sites[name]


def _site(frame: "FrameType", is_chance: bool) -> Site:
    global results_to_tell
    # The line alone would join `randint(1, n), randint(1, m)`.
    name = f"{frame.f_lineno}.{frame.f_lasti}"
    if name not in (_chance_sites if is_chance else sites):
        results_to_tell = _TOLD_RESULTS
        if variable := names.variable_at(frame):
            tell("name", f"{name}{'.c' if is_chance else ''} {variable}")
    site = _chance_site(name) if is_chance else _chosen_site(name)
    # Instructions lie at even offsets, which leaves the lowest bit free.
    _by_address[id(frame.f_code) << 16 | frame.f_lasti | is_chance] = site
    return site


def is_untouched() -> bool:
    """Whether the game's first draw is still to come."""
    return not sites and not _chance_sites


def draw(
    frame: "FrameType",
    is_chance: bool,
    low: int,
    high: int,
    kind: str = "",
    totals: "tuple[float, ...] | None" = None,
) -> int:
    """One value from `low` to `high`, for the code that runs in `frame`. `totals` are running sums of weights."""
    global _running
    site = _by_address.get(id(frame.f_code) << 16 | frame.f_lasti | is_chance) or _site(frame, is_chance)
    is_same_range = high == site.high and low == site.low
    step = next(site.steps)
    if step is None and is_same_range and site.width and totals is None:
        value = low + int(site.fraction() * site.width)
    else:
        value = low - 1 if step is None else step[0](low, high, step[1], site.past)
        if not low <= value <= high:
            if totals is None:
                value = uniform(low, high, site.source)
            else:
                value = bisect_right(totals, site.fraction() * totals[-1], low, high)
    site.past.append(value)
    if is_same_range and site is _running:
        _words.append(value)
    elif is_same_range:
        _running = site
        _words.append(f"{site.prefix} {value}\nmore")
    else:
        _running, site.low, site.high = site, low, high
        is_quick = high - low < rules.QUICK_WIDTH or kind != ""
        site.width = float(high - low + 1) if is_quick else 0.0
        _words.append(f"{site.prefix} {value} {low} {high} {kind}\nmore")
    return value


def several(frame: "FrameType", is_chance: bool, low: int, high: int, count: int) -> "list[int]":
    """`count` draws in a row."""
    if count < 2:
        return [draw(frame, is_chance, low, high) for _ in range(count)]
    site = _site(frame, is_chance)
    past, start = site.past, len(site.past)
    draw(frame, is_chance, low, high)
    width, fraction = site.width, site.fraction
    for step in islice(site.steps, count - 1):
        if step is None and width:
            past.append(low + int(fraction() * width))
        else:
            value = low - 1 if step is None else step[0](low, high, step[1], past)
            past.append(value if low <= value <= high else uniform(low, high, site.source))
    _words.extend(past[start + 1 :])
    return past[start:]


def _shuffled(size: int, source: Random) -> "Iterator[int]":
    """The numbers below `size` in a uniform order, made as they are needed."""
    moved: dict[int, int] = {}
    for left in range(size - 1, -1, -1):
        place = uniform(0, left, source)
        yield moved.get(place, place)
        moved[place] = moved.get(left, left)


def distinct(frame: "FrameType", is_chance: bool, low: int, high: int, count: int) -> "list[int]":
    """`count` different values from `low` to `high`."""
    global _running
    if count == 0:
        return []
    site = _site(frame, is_chance)
    past, start, size = site.past, len(site.past), high - low + 1
    if size <= 2 * count:
        order = iter(sorted(range(size), key=lambda _: site.fraction()))
    else:
        order = _shuffled(size, site.source)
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


def tell_result(draws: int, result: object) -> None:
    """Logs what the last few draws came to, where their values are only places in a list."""
    global results_to_tell
    if results_to_tell and draws:
        results_to_tell -= 1
        tell("gave", f"{draws} {brief(result)}")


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
    global _first, _luck, _running, _steering, skips_blank_lines
    _close(_log)
    _first, _running = iter(()), None
    _luck, _steering, skips_blank_lines = iter(()), "", False
    for record in (_given, _tapes, sites, _chance_sites, _by_address, _words):
        record.clear()
    rules.reset()


def start() -> None:
    """Reads the plan, and opens the log."""
    global _first, _log, _luck, _luck_seed, _steering, skips_blank_lines
    folder = os.environ["TMPDIR"]
    flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)
    _log = os.open(f"{folder}/orak-log", flags, 0o600)
    for line in read_file(f"{folder}/orak-plan").decode().splitlines():
        keyword, _, rest = line.partition(" ")
        if keyword == "seed":
            rules.source.seed(int(rest))
        elif keyword == "first":
            _first = _values(rest)
        elif keyword == "luck":
            _luck_seed, _, values = rest.partition(" ")
            _luck = _exact_values(values)
        elif keyword == "steer":
            _steering = rest
        elif keyword == "skip-blank-lines":
            skips_blank_lines = True
        elif keyword == "at":
            name, _, _given[name] = rest.partition(" ")
        elif keyword == "tape":
            number, _, stretch = rest.partition(" ")
            _tapes.setdefault(number, []).append(stretch)
