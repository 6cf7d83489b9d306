"""Standard streams that flush for the judge, and remember what the contestant sent.

Output is buffered, because a batch test may have 200,000 lines. It goes out before anything that could
wait for the contestant, and before anything goes to stderr.
"""

import builtins
import io
import os
import sys
import time

from . import channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

# A judge that skips empty lines would otherwise never notice the end.
_MOST_READS_AT_END = 1000
_SPACES = frozenset(" \t\n\r\v\f")
_system_read, _close, _open, _system_exit = os.read, os.close, builtins.open, os._exit
_read = _system_read


class Heard:
    """What the judge has been given of the contestant's output."""

    chunks: "list[bytes]" = []  # noqa: RUF012
    reads_at_end = 0
    has_tried = False
    # Whether a thread is inside a read, and so holds the stream's lock.
    is_waiting = False
    judges_process = 0
    # Whether `next_word` has left the rest of a line.
    is_in_line = False


class Rejected(BaseException):
    """WA for a reason of the runner's own. A judge's `except Exception` must not hide it."""

    def __init__(self, kind: str, complaint: str, quoted: str) -> None:
        self.kind = kind
        self.complaint = complaint
        self.quoted = quoted


def flush() -> None:
    channel.flush()
    for stream in (sys.stdout, _stdout):
        try:
            stream.flush()
        except (ValueError, BrokenPipeError, AttributeError):
            # It is closed, or the contestant has stopped reading.
            pass


def _receive(size: int) -> bytes:
    Heard.has_tried = True
    flush()
    Heard.is_waiting = True
    try:
        data = _read_past_blank_lines(size) if channel.skips_blank_lines else _read(0, size)
    finally:
        Heard.is_waiting = False
    if data:
        Heard.chunks.append(data)
    else:
        Heard.reads_at_end += 1
        if Heard.reads_at_end > _MOST_READS_AT_END:
            raise EOFError
    return data


def _read_past_blank_lines(size: int) -> bytes:
    while data := _read(0, size):
        *lines, unended = data.split(b"\n")
        ends_earlier_line = bool(Heard.chunks) and not Heard.chunks[-1].endswith(b"\n")
        kept = [
            line for place, line in enumerate(lines) if line.strip() or (place == 0 and ends_earlier_line)
        ]
        if kept or unended:
            return b"\n".join([*kept, unended])
    return b""


class _RawInput(io.RawIOBase):
    name = "<stdin>"

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: "Any") -> int:
        data = _receive(len(buffer))
        buffer[: len(data)] = data
        return len(data)


class _Unseekable(io.FileIO):
    def seekable(self) -> bool:
        # The descriptor may lead elsewhere by the time that a game starts.
        return False


class _RawOutput(_Unseekable):
    def write(self, data: "Any") -> int:
        # The judge may be stopped while it waits here.
        channel.flush()
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)


class _RawErrors(_Unseekable):
    def write(self, data: "Any") -> int:
        flush()
        return super().write(data)


def _text(buffer: "Any", line_buffering: bool = False) -> "io.TextIOWrapper[Any]":
    return io.TextIOWrapper(buffer, "utf-8", "replace", line_buffering=line_buffering)


def _new_stdout() -> "io.TextIOWrapper[Any]":
    return _text(io.BufferedWriter(_RawOutput(1, "w"), 1 << 16))


def _new_streams() -> "tuple[io.TextIOWrapper[Any], ...]":
    stdin = _text(io.BufferedReader(_RawInput(), 1 << 16))
    # Closing it, as `with open(0)` does, would hide what the judge has left unread.
    vars(stdin)["close"] = vars(stdin.buffer)["close"] = lambda: None
    return (
        stdin,
        _new_stdout(),
        _text(io.BufferedWriter(_RawErrors(2, "w", closefd=False)), line_buffering=True),
    )


# They are made on import, which happens once for many forks.
_stdin, _stdout, _stderr = _new_streams()


def _input(prompt: object = "", /) -> str:
    # The built-in flushes at every call, and does not stop at the end if a stream was replaced.
    if prompt:
        sys.stdout.write(str(prompt))
    line = sys.stdin.readline()
    if Heard.is_in_line:
        Heard.is_in_line = False
        if line.isspace():
            line = sys.stdin.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line[:-1] if line[-1] == "\n" else line


def next_word() -> str:
    """Reads letter by letter, so that all after the word is left for any other way of reading."""
    read = _stdin.read
    letter = read(1)
    while letter in _SPACES:
        letter = read(1)
    if not letter:
        raise EOFError
    letters = []
    while letter and letter not in _SPACES:
        letters.append(letter)
        letter = read(1)
    Heard.is_in_line = letter != "\n"
    return "".join(letters)


def end_dialogue() -> None:
    """Ends the contestant's input, and waits for the end of its output."""
    flush()
    nothing = os.open(os.devnull, os.O_WRONLY)
    _move(nothing, 1)
    # Line by line, since a contestant that goes on asking would never come to an end.
    while line := _stdin.readline():
        if line.strip():
            raise Rejected("extra", "the judge expected your program to end, but you printed", line.strip())


def begin_dialogue(incoming: int, outgoing: int) -> None:
    """Puts these pipes behind the standard streams, to which the judge may hold references."""
    global _stdout
    _move(outgoing, 1)
    _move(incoming, 0)
    if _stdout.closed:
        _stdout = _new_stdout()
        install()
    Heard.chunks, Heard.reads_at_end, Heard.is_in_line = [], 0, False


def _move(descriptor: int, place: int) -> None:
    if descriptor != place:
        os.dup2(descriptor, place)
        _close(descriptor)


def _open_standard(file: "Any", mode: str = "r", *arguments: "Any", **keywords: "Any") -> "Any":
    stream = _stdin if file in (0, "/dev/stdin") else _stdout if file in (1, "/dev/stdout") else None
    if stream is None:
        return _open(file, mode, *arguments, **keywords)
    return stream.buffer if "b" in mode else stream


def _after_flush(function: "Callable[..., Any]") -> "Callable[..., Any]":
    def flushing(*arguments: "Any") -> "Any":
        flush()
        return function(*arguments)

    return flushing


def exit_at_once(status: int) -> "NoReturn":
    flush()
    _system_exit(status)


def _judges_exit(status: int) -> "NoReturn":
    # A child that the judge has forked does not end the game.
    if status == 0 and os.getpid() == Heard.judges_process:
        log_unread_words()
    exit_at_once(status)


_REPLACEMENTS: "list[tuple[dict[str, Any], dict[str, Any]]]" = [
    (vars(builtins), {"input": _input, "open": _open_standard}),
    (vars(io), {"open": _open_standard}),
    (vars(os), {"read": lambda fd, size: _receive(size) if fd == 0 else _read(fd, size)}),
    (vars(os), {name: _after_flush(vars(os)[name]) for name in ("write", "close")}),
    (vars(os), {"_exit": _judges_exit}),
    (vars(time), {"sleep": _after_flush(time.sleep)}),
]


def install() -> None:
    Heard.judges_process = os.getpid()
    for names, replacements in _REPLACEMENTS:
        names.update(replacements)
    vars(sys).update(stdin=_stdin, __stdin__=_stdin, stdout=_stdout, __stdout__=_stdout, stderr=_stderr)


def flush_each_line() -> None:
    """For a judge that may wait where we cannot see it."""
    if not _stdout.closed:
        _stdout.reconfigure(line_buffering=True)


def close() -> None:
    """Closes all three streams and their descriptors."""
    _stderr.close()
    _stdout.close()
    _close(0)
    _close(2)


def renew() -> None:
    """Makes the streams for another game, once its descriptors are there."""
    global _stdin, _stdout, _stderr, _read
    _stdin, _stdout, _stderr = _new_streams()
    _read = _system_read
    Heard.chunks, Heard.reads_at_end, Heard.has_tried, Heard.is_in_line = [], 0, False, False


def take_unread() -> bytes:
    """What has arrived and is still in a buffer. Afterwards, nothing more can be read."""
    global _read
    if Heard.is_waiting or not Heard.chunks:
        return b""
    _read = lambda fd, size: b""
    Heard.reads_at_end = 0
    try:
        return sys.stdin.read().encode()
    except (ValueError, AttributeError, OSError):
        return b""


def log_unread_words() -> None:
    """Lets orak tell where the judge stopped reading."""
    # A thread that still reads would have taken any later word, so no word counts as left over.
    if not Heard.is_waiting:
        channel.tell("unread", str(len(take_unread().split())))
