"""The rules by which a plan picks values. A result outside the range asks for a uniform draw."""

from _random import Random
from math import isqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    # From the range, the rule's amount and the site's earlier values.
    Rule = Callable[[int, int, int, list[int]], int]

# Up to this width, scaling a float is uniform enough.
QUICK_WIDTH = 1 << 32

source = Random(0)
fraction = source.random
# The earlier values of each site.
pasts: "list[list[int]]" = []
_powers: "dict[tuple[int, int, int], list[int]]" = {}


def reset() -> None:
    """Forgets a game."""
    pasts.clear()
    _powers.clear()


def uniform(low: int, high: int, source: Random = source) -> int:
    width = high - low + 1
    if width < QUICK_WIDTH:
        return low + int(source.random() * width)
    return low + source.getrandbits(width.bit_length() + 16) % width


def clamp(low: int, high: int, value: int, _past: "list[int]") -> int:
    return value if low <= value <= high else low if value < low else high


def _simplest(low: int, high: int, count: int, _past: "list[int]") -> int:
    if count > high - low:
        return uniform(low, high)
    start = low if low >= 0 else max(low, min(high - count + 1, -((count - 1) // 2)))
    return start + int(fraction() * count) if count < QUICK_WIDTH else uniform(start, start + count - 1)


def _bits(low: int, high: int, most: int, past: "list[int]") -> int:
    return _simplest(low, high, 2 << int(fraction() * min(most, (high - low).bit_length())), past)


def _power(base: int, low: int, high: int) -> int:
    # Ranges of the same magnitude share a list, since a range may change with every draw.
    key = (base, low.bit_length() * (1 if low > 0 else -1), high.bit_length() * (1 if high > 0 else -1))
    if key not in _powers:
        powers = [1]
        while powers[-1] * base <= max(high, -low) + 1:
            powers.append(powers[-1] * base)
        signed = [power * sign for power in powers for sign in (1, -1)]
        _powers[key] = [power for power in signed if low - 1 <= power <= high + 1] or [low]
    powers = _powers[key]
    return powers[int(fraction() * len(powers))]


def _earlier(low: int, _high: int, step: int, _past: "list[int]") -> int:
    # Only the newest site can have no value yet.
    past = pasts[int(fraction() * len(pasts))] or pasts[int(fraction() * (len(pasts) - 1))]
    return past[int(fraction() * len(past))] + step if past else low - 1


BY_NAME: "dict[str, Rule]" = {
    "value": lambda low, high, value, past: value,
    "low": lambda low, high, step, past: low + step,
    "high": lambda low, high, step, past: high - step,
    "simplest": _simplest,
    "bits": _bits,
    "part": lambda low, high, parts, past: low + (high - low + 1) * int(fraction() * parts) // parts,
    "two": lambda low, high, step, past: _power(2, low, high) + step,
    "ten": lambda low, high, step, past: _power(10, low, high) + step,
    "square": lambda low, high, step, past: isqrt(abs(uniform(low, high))) ** 2 + step,
    "last": lambda low, high, step, past: past[-1] + step if past else low - 1,
    "back": lambda low, high, count, past: past[-1 - count % len(past)] if past else low - 1,
    "earlier": _earlier,
}
