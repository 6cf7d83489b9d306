"""What a judge gets from `import orak`."""

import os
import time
from math import inf, isfinite

from . import channel, streams
from .drawn_random import fair

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["fair", "read", "restart", "score", "target"]

_MOST_RESTARTS = 255
_POLL_SECONDS = 0.001


def read(kind: "Callable[[str], Any]" = str) -> "Any":
    """The contestant's next word, converted by `kind`. It is WA if there is none, or if it does not convert."""
    word = streams.next_word()
    try:
        value = kind(word)
    except (ValueError, ArithmeticError, LookupError):
        pass
    else:
        # Python takes `1_0` for a number. It takes `nan` too, which no test of the form `error > limit` rejects.
        is_plain = word.isascii() and "_" not in word and (kind is not float or isfinite(value))
        if is_plain or kind not in (int, float):
            return value
    wanted = "an integer" if kind is int else "a number" if kind is float else "another word"
    raise streams.Rejected("unreadable", f"the judge expected {wanted}, but you printed", word)


def score(share: float) -> None:
    """Gives this game a share of full marks. Of several calls, the lowest counts."""
    if not 0 <= share <= 1:
        raise ValueError(f"a score must be from 0 to 1, not {share}")
    channel.tell("score", repr(float(share)))


def target(value: float) -> None:
    """Asks the search for games in which `value` is larger. Of several calls, the largest counts."""
    try:
        number = float(value)
    except OverflowError:
        number = inf if value > 0 else -inf
    channel.tell("target", repr(number))


def restart() -> None:
    """Waits for the contestant to end, and starts a new one that knows nothing."""
    streams.end_dialogue()
    folder = os.environ["TMPDIR"]
    numbers = range(1, _MOST_RESTARTS + 1)
    number = next((number for number in numbers if not os.path.exists(f"{folder}/orak-restart-{number}")), None)
    if number is None:
        raise RuntimeError(f"a game can have at most {_MOST_RESTARTS} restarts")
    os.close(os.open(f"{folder}/orak-restart-{number}", os.O_WRONLY | os.O_CREAT, 0o600))
    if inherited := os.environ.get(f"ORAK_RESTART_{number}"):
        streams.begin_dialogue(*map(int, inherited.split()))
        return
    while not os.path.exists(f"{folder}/.channel-out-{number}"):
        time.sleep(_POLL_SECONDS)
    outgoing = os.open(f"{folder}/.channel-out-{number}", os.O_WRONLY)
    streams.begin_dialogue(os.open(f"{folder}/.channel-in-{number}", os.O_RDONLY), outgoing)
