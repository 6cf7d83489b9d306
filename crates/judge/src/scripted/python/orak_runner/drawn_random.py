"""A `random.Random` whose every draw goes through orak.

A draw that states a range is orak's choice. One that states a probability is chance, and stays fair: `random`,
weights, and the distributions that the standard library builds on `random`.
"""

import os
import random
from bisect import bisect_right
from itertools import accumulate, count
from math import ceil, floor, frexp, isfinite, ldexp
from sys import _getframe

from . import channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, MutableSequence, Sequence
    from types import FrameType
    from typing import Any, TypeVar

    Item = TypeVar("Item")

_Plain = random.Random
# Given the same arguments, it raises what the standard library would.
_checker = _Plain(0)
_FLOAT_BITS = 53
_LAST_FRACTION = (1 << _FLOAT_BITS) - 1
_FRACTION_UNIT = 2.0**-_FLOAT_BITS
# For a generator's state and a request, the result and the next state.
_transitions: "dict[tuple[object, object], tuple[Any, int]]" = {}
_new_states = count()


class _Seeded:
    """Stands in for `channel` once a generator has a state, so that the same calls give the same values."""

    def __init__(self, state: object) -> None:
        self.state = state

    def _repeat(self, request: object, make: "Callable[[], Item]") -> "Item":
        key = (self.state, request)
        if key not in _transitions:
            _transitions[key] = (make(), next(_new_states))
        else:
            # Nothing is drawn, so a result would be taken for that of an earlier draw.
            channel.results_to_tell = 0
        result: Item
        result, self.state = _transitions[key]
        return result

    def draw(self, frame: "FrameType", *request: "Any") -> int:
        return self._repeat(request, lambda: channel.draw(frame, *request))

    def distinct(self, frame: "FrameType", *request: "Any") -> "list[int]":
        return self._repeat(("distinct", request), lambda: channel.distinct(frame, *request))


def _note_first(value: "Item") -> "Item":
    """The first draw is the game's `n`, which is this value rather than its place in a list."""
    if type(value) is int:
        channel.tell("n", str(value))
    return value


def _told(items: "list[Item]") -> "list[Item]":
    """Logs the result of one draw for each item."""
    channel.tell_result(len(items), items)
    return items


def _length(items: "Sequence[Any]") -> int:
    # `len` refuses a range of more than 2**63 numbers.
    return items.index(items[-1]) + 1 if isinstance(items, range) and items else len(items)


class Random(_Plain):
    """Each method draws what its caller sees, so that the simplest draw is the simplest result."""

    # Whether a draw that states a range is chance too.
    _is_fair = False
    # These serve a subclass that never calls `__init__`.
    _seeded: "_Seeded | None" = None
    _draw: "Callable[..., int]" = staticmethod(channel.draw)
    _distinct: "Callable[..., list[int]]" = staticmethod(channel.distinct)
    gauss_next = None

    def __init__(self, x: "Any" = None) -> None:
        self.seed(x)

    def _follow(self, seeded: _Seeded) -> _Seeded:
        self._seeded, self._draw, self._distinct = seeded, seeded.draw, seeded.distinct
        return seeded

    def seed(self, a: "Any" = None, version: int = 2) -> None:
        self.gauss_next = None
        if a is None:
            self._seeded, self._draw, self._distinct = None, channel.draw, channel.distinct
        else:
            # Seeds that plain Python takes for the same, such as 1 and 1.0, give the same state.
            _checker.seed(a, version)
            self._follow(_Seeded(("seed", _checker.getrandbits(128))))

    def getstate(self) -> "tuple[Any, ...]":
        seeded = self._seeded or self._follow(_Seeded(next(_new_states)))
        return self.VERSION, seeded.state, self.gauss_next

    def setstate(self, state: "tuple[Any, ...]") -> None:
        _, own_state, self.gauss_next = state
        self._follow(_Seeded(own_state))

    def random(self) -> float:
        return self._draw(_getframe(1), True, 0, _LAST_FRACTION, "real -53") * _FRACTION_UNIT

    def uniform(self, a: float, b: float) -> float:
        if a == b or not (isfinite(a) and isfinite(b)):
            return a + (b - a) * 0.5
        # A multiple of a power of two is exact, and 0 stands for 0.0 in any range.
        exponent = frexp(max(abs(a), abs(b)))[1] - _FLOAT_BITS
        low, high = ceil(ldexp(min(a, b), -exponent)), floor(ldexp(max(a, b), -exponent))
        return ldexp(self._draw(_getframe(1), self._is_fair, low, high, f"real {exponent}"), exponent)

    def getrandbits(self, k: int, /) -> int:
        return self._draw(_getframe(1), self._is_fair, 0, (1 << k) - 1)

    def _randbelow(self, n: int) -> int:
        return self._draw(_getframe(1), self._is_fair, 0, n - 1)

    def randint(self, a: int, b: int) -> int:
        if type(a) is not int or type(b) is not int or a > b:
            _checker.randint(a, b)
            a, b = int(a), int(b)
        return self._draw(_getframe(1), self._is_fair, a, b)

    def randrange(self, start: int, stop: "int | None" = None, step: int = 1) -> int:
        if step == 1:
            low, end = (0, start) if stop is None else (start, stop)
            if type(low) is int and type(end) is int and low < end:
                return self._draw(_getframe(1), self._is_fair, low, end - 1)
        _checker.randrange(start, stop, step)
        numbers = range(int(start)) if stop is None else range(int(start), int(stop), int(step))
        stride, is_first = abs(numbers.step), channel.is_untouched()
        low, high = sorted((numbers[0] // stride, numbers[-1] // stride))
        value = self._draw(_getframe(1), self._is_fair, low, high) * stride + numbers[0] % stride
        channel.tell_result(1, value)
        return _note_first(value) if is_first else value

    def choice(self, seq: "Any") -> "Any":
        if not len(seq):
            return _checker.choice(seq)
        is_first = not channel.sites and channel.is_untouched()
        item = seq[self._draw(_getframe(1), self._is_fair, 0, len(seq) - 1)]
        if channel.results_to_tell:
            channel.tell_result(1, item)
        return _note_first(item) if is_first else item

    def choices(
        self, population: "Any", weights: "Any" = None, *, cum_weights: "Any" = None, k: int = 1
    ) -> "list[Any]":
        frame, draw = _getframe(1), self._draw
        if weights is None and cum_weights is None:
            _checker.choices(population, k=min(k, 1))
            last = len(population) - 1
            if self._seeded:
                places = [draw(frame, self._is_fair, 0, last) for _ in range(k)]
            else:
                places = channel.several(frame, self._is_fair, 0, last, k)
            return _told([population[place] for place in places])
        weights = weights if weights is None or isinstance(weights, int) else list(weights)
        _checker.choices(population, weights, cum_weights=cum_weights)
        totals = [0, *(accumulate(weights) if cum_weights is None else cum_weights)]
        possible = [place for place in range(len(population)) if totals[place + 1] > totals[place]]
        ends = tuple(totals[place + 1] for place in possible)
        return _told([population[possible[draw(frame, True, 0, len(ends) - 1, "", ends)]] for _ in range(k)])

    def shuffle(self, x: "MutableSequence[Any]") -> None:  # type: ignore[override, unused-ignore]
        items = list(x)
        order = self._distinct(_getframe(1), self._is_fair, 0, len(items) - 1, len(items))
        for place, item in enumerate(_told([items[source] for source in order])):
            x[place] = item

    def sample(self, population: "Any", k: int, *, counts: "Iterable[int] | None" = None) -> "list[Any]":
        if isinstance(population, (set, frozenset, dict)) or not hasattr(population, "__getitem__"):
            _checker.sample(population, 0)
            population = tuple(population)
        ends = None if counts is None else list(accumulate(counts))
        size = _length(population) if ends is None else ends[-1]
        if not 0 <= k <= size:
            raise ValueError("Sample larger than population or is negative")
        if ends is None and isinstance(population, range) and population.step == 1:
            return list(self._distinct(_getframe(1), self._is_fair, population.start, population.stop - 1, k))
        places = self._distinct(_getframe(1), self._is_fair, 0, size - 1, k)
        return _told([population[place if ends is None else bisect_right(ends, place)] for place in places])


class FairRandom(Random):
    """Its draws are recorded, but never steered or shrunk."""

    _is_fair = True


_shared = Random()
fair = FairRandom()


def reset() -> None:
    """Forgets the seeds of a game."""
    _transitions.clear()
    _shared.seed()
    fair.seed()


def install() -> None:
    """Replaces the functions of the `random` module, and watches the system's source of randomness."""
    urandom = os.urandom
    names = vars(random)
    for name in random.__all__:
        if hasattr(_shared, name):
            names[name] = getattr(_shared, name)

    def watched_urandom(size: int, /) -> bytes:
        channel.tell("outside", "os.urandom, secrets or SystemRandom")
        os.urandom = names["_urandom"] = urandom
        return urandom(size)

    names["Random"] = Random
    os.urandom = names["_urandom"] = watched_urandom
