"""A `random.Random` whose every draw is orak's."""

import os
import random
from bisect import bisect_right
from itertools import accumulate
from math import ceil, floor, frexp, isfinite, ldexp
from sys import _getframe

from . import channel, rules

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
_draws_by_seed: "dict[str, list[tuple[object, Any]]]" = {}


class _Seeded:
    """Stands in for `channel` after `seed(x)`, so that the same seed gives the same draws again."""

    def __init__(self, made: "list[tuple[object, Any]]", position: int) -> None:
        self.made, self.position = made, position

    def _repeat(self, request: object, make: "Callable[[], Item]") -> "Item":
        if self.position < len(self.made) and self.made[self.position][0] != request:
            self.made = self.made[: self.position]
        if self.position == len(self.made):
            self.made.append((request, make()))
        self.position += 1
        result: Item = self.made[self.position - 1][1]
        return result

    def draw(self, frame: "FrameType", low: int, high: int, *rest: "Any") -> int:
        return self._repeat((low, high), lambda: channel.draw(frame, low, high, *rest))

    def distinct(self, frame: "FrameType", low: int, high: int, count: int) -> "list[int]":
        return self._repeat((low, high, count), lambda: channel.distinct(frame, low, high, count))


def _note_first(value: "Item") -> "Item":
    """The first draw is the game's `n`, which is this value rather than its place in a list."""
    if type(value) is int:
        channel.tell("n", str(value))
    return value


def _length(items: "Sequence[Any]") -> int:
    # `len` refuses a range of more than 2**63 numbers.
    return items.index(items[-1]) + 1 if isinstance(items, range) and items else len(items)


class Random(_Plain):
    """Each method draws what its caller sees, so that the simplest draw is the simplest result."""

    def __init__(self, x: "Any" = None) -> None:
        self._seeded: _Seeded | None = None
        self._draw: Callable[..., int] = channel.draw
        self._distinct = channel.distinct
        self.seed(x)

    def _follow(self, seeded: _Seeded) -> _Seeded:
        self._seeded, self._draw, self._distinct = seeded, seeded.draw, seeded.distinct
        return seeded

    def seed(self, a: "Any" = None, version: int = 2) -> None:
        self.gauss_next = None
        if a is None:
            self._seeded, self._draw, self._distinct = None, channel.draw, channel.distinct
        else:
            self._follow(_Seeded(_draws_by_seed.setdefault(repr(a), []), 0))

    def getstate(self) -> "tuple[Any, ...]":
        seeded = self._seeded or self._follow(_Seeded([], 0))
        return seeded.made, seeded.position, self.gauss_next

    def setstate(self, state: "tuple[Any, ...]") -> None:
        made, position, self.gauss_next = state
        self._follow(_Seeded(made, position))

    def random(self) -> float:
        return self._draw(_getframe(1), 0, _LAST_FRACTION, "real -53") * _FRACTION_UNIT

    def uniform(self, a: float, b: float) -> float:
        if a == b or not (isfinite(a) and isfinite(b)):
            return a + (b - a) * 0.5
        # A multiple of a power of two is exact, and 0 stands for 0.0 in any range.
        exponent = frexp(max(abs(a), abs(b)))[1] - _FLOAT_BITS
        low, high = ceil(ldexp(min(a, b), -exponent)), floor(ldexp(max(a, b), -exponent))
        return ldexp(self._draw(_getframe(1), low, high, f"real {exponent}"), exponent)

    def getrandbits(self, k: int, /) -> int:
        return self._draw(_getframe(1), 0, (1 << k) - 1)

    def _randbelow(self, n: int) -> int:
        return self._draw(_getframe(1), 0, n - 1)

    def randint(self, a: int, b: int) -> int:
        if type(a) is not int or type(b) is not int or a > b:
            _checker.randint(a, b)
            a, b = int(a), int(b)
        return self._draw(_getframe(1), a, b)

    def randrange(self, start: int, stop: "int | None" = None, step: int = 1) -> int:
        if step == 1:
            low, end = (0, start) if stop is None else (start, stop)
            if type(low) is int and type(end) is int and low < end:
                return self._draw(_getframe(1), low, end - 1)
        _checker.randrange(start, stop, step)
        numbers = range(int(start)) if stop is None else range(int(start), int(stop), int(step))
        stride, is_first = abs(numbers.step), not channel.sites
        low, high = sorted((numbers[0] // stride, numbers[-1] // stride))
        value = self._draw(_getframe(1), low, high) * stride + numbers[0] % stride
        return _note_first(value) if is_first else value

    def choice(self, seq: "Any") -> "Any":
        if not len(seq):
            return _checker.choice(seq)
        if channel.sites:
            return seq[self._draw(_getframe(1), 0, len(seq) - 1)]
        return _note_first(seq[self._draw(_getframe(1), 0, len(seq) - 1)])

    def choices(
        self, population: "Any", weights: "Any" = None, *, cum_weights: "Any" = None, k: int = 1
    ) -> "list[Any]":
        frame, draw = _getframe(1), self._draw
        if weights is None and cum_weights is None:
            _checker.choices(population, k=min(k, 1))
            last = len(population) - 1
            places = (
                [draw(frame, 0, last) for _ in range(k)]
                if self._seeded
                else channel.several(frame, 0, last, k)
            )
            return [population[place] for place in places]
        weights = weights if weights is None or isinstance(weights, int) else list(weights)
        _checker.choices(population, weights, cum_weights=cum_weights)
        totals = [0, *(accumulate(weights) if cum_weights is None else cum_weights)]
        possible = [place for place in range(len(population)) if totals[place + 1] > totals[place]]
        ends = [totals[place + 1] for place in possible]

        def weighted(low: int, high: int) -> int:
            return bisect_right(ends, rules.fraction() * ends[-1], low, high)

        return [population[possible[draw(frame, 0, len(possible) - 1, "", weighted)]] for _ in range(k)]

    def shuffle(self, x: "MutableSequence[Any]") -> None:  # type: ignore[override, unused-ignore]
        items = list(x)
        for place, source in enumerate(self._distinct(_getframe(1), 0, len(items) - 1, len(items))):
            x[place] = items[source]

    def sample(self, population: "Any", k: int, *, counts: "Iterable[int] | None" = None) -> "list[Any]":
        if isinstance(population, (set, frozenset, dict)) or not hasattr(population, "__getitem__"):
            _checker.sample(population, 0)
            population = tuple(population)
        ends = None if counts is None else list(accumulate(counts))
        size = _length(population) if ends is None else ends[-1]
        if not 0 <= k <= size:
            raise ValueError("Sample larger than population or is negative")
        if ends is None and isinstance(population, range) and population.step == 1:
            return list(self._distinct(_getframe(1), population.start, population.stop - 1, k))
        places = self._distinct(_getframe(1), 0, size - 1, k)
        return [population[place if ends is None else bisect_right(ends, place)] for place in places]


_shared = Random()


def reset() -> None:
    """Forgets the seeds of a game."""
    _draws_by_seed.clear()
    _shared.seed()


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
