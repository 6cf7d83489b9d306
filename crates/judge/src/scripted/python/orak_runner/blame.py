"""Decides whose fault an exception is. It is imported only once there is one."""

import os

from . import channel, streams
from .assertions import Compared
from .streams import Heard, Rejected

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType

_LONGEST_QUOTE = 100
_OUR_FOLDER = os.path.dirname(__file__)


def explain(error: BaseException, folder: str) -> bool:
    """Logs a rejection and returns true, or prints the traceback of the judge's own fault."""
    steps = _steps(error)
    own = [step for step in steps if _is_in(step, folder)]
    has_ended = Heard.reads_at_end > 0
    unread = len(streams.take_unread())
    heard = b"".join(Heard.chunks)
    heard = heard[: max(0, len(heard) - unread)]
    rejection = _rejection(error, own[-1], own[-1] is steps[-1], heard, has_ended, folder) if own else None
    if rejection is not None:
        channel.tell("reject", rejection)
        return True
    import traceback

    frames = traceback.extract_tb(own[0] if own else error.__traceback__)
    shown = traceback.format_list([frame for frame in frames if not frame.filename.startswith(_OUR_FOLDER)])
    last = "".join(traceback.format_exception_only(type(error), error))
    os.write(2, "".join(["Traceback (most recent call last):\n", *shown, last]).encode())
    cause = last.strip().splitlines()[-1]
    if own:
        cause += f" ({_place(own[-1])})"
    if heard.strip() and isinstance(error, (LookupError, ArithmeticError, ValueError)):
        cause += (
            f"\nthe contestant's last line was `{_quote(_last_line(heard))}`; "
            "if that breaks a rule, reject it with an assert"
        )
    channel.tell("crash", cause)
    return False


def _steps(error: BaseException) -> "list[TracebackType]":
    steps, step = [], error.__traceback__
    while step is not None:
        steps.append(step)
        step = step.tb_next
    return steps


def _is_in(step: "TracebackType", folder: str) -> bool:
    path = step.tb_frame.f_code.co_filename
    return path.startswith(folder + os.sep) and not path.startswith(_OUR_FOLDER) and "orak_main" not in path


def _place(step: "TracebackType") -> str:
    return f"{os.path.basename(step.tb_frame.f_code.co_filename)}, line {step.tb_lineno}"


def _rejection(
    error: BaseException, step: "TracebackType", is_direct: bool, heard: bytes, has_ended: bool, folder: str
) -> "str | None":
    """A word that names the kind of failure, and the message. `None` if the contestant is not at fault."""
    line = step.tb_lineno
    if isinstance(error, SystemExit):
        if isinstance(error.code, int):
            return f"{line} the judge rejected it ({_place(step)})" if error.code == 1 else None
        return f"{line} {error.code}"
    if isinstance(error, Rejected):
        return f"{error.kind}-{line} {error.complaint} `{_quote(error.quoted)}` ({_place(step)})"
    if isinstance(error, AssertionError):
        return f"{line} {str(error) or _failed_assert(error, step)}" if is_direct else None
    if not Heard.has_tried:
        return None
    ended = "end your output ended while the judge was waiting for more"
    if heard.strip():
        ended += f"; your last line was `{_quote(_last_line(heard.rstrip()))}`"
    if isinstance(error, EOFError):
        return ended if has_ended else None
    from . import parsing

    if not parsing.is_to_blame(error, step, heard, folder):
        return None
    culprit = _line_with(parsing.bad_word(error), heard)
    if culprit is None and has_ended and (not heard.strip() or parsing.wants_more(error)):
        return ended
    quoted = _quote(_last_line(heard) if culprit is None else culprit)
    why = f"{_quote(_describe(error))} ({_place(step)})"
    if not quoted.strip():
        return f"blank-{line} the judge could not read your empty line: {why}"
    return f"unreadable-{line} the judge could not read your line `{quoted}`: {why}"


def _describe(error: BaseException) -> str:
    if isinstance(error, KeyError):
        return f"it did not expect {error}"
    if isinstance(error, (IndexError, StopIteration)):
        return "it is too short"
    return str(error) if isinstance(error, ValueError) else "it has the wrong form"


def _failed_assert(error: AssertionError, step: "TracebackType") -> str:
    with open(step.tb_frame.f_code.co_filename, "rb") as file:
        source = file.read().splitlines()[step.tb_lineno - 1]
    values = "".join(f": {part.falsehood()}" for part in error.args if isinstance(part, Compared))
    return f"`{_quote(source.decode(errors='replace').strip())}` failed ({_place(step)}){values}"


def _last_line(heard: bytes) -> str:
    whole = heard[:-1] if heard.endswith(b"\n") else heard
    return whole.rpartition(b"\n")[2].rstrip(b"\r").decode(errors="replace")


def _line_with(word: "str | None", heard: bytes) -> "str | None":
    """The latest line that holds `word`, because a judge may read many lines before it parses one."""
    if not word or not word.strip():
        return None
    word = word.strip().splitlines()[0]
    lines = [line for line in reversed(heard.decode(errors="replace").splitlines()) if word in line]
    return next((line for line in lines if word in line.split()), lines[0] if lines else None)


def _quote(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."
