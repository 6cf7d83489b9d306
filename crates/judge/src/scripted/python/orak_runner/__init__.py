"""Runs a user's judge or generator, with orak making its draws.

One import may serve many games, in forks or in turn, so it does all that does not depend on the game.
"""

import _imp
import _signal  # type: ignore[import-not-found, unused-ignore]
import marshal
import os
import sys
from _thread import allocate_lock

from . import api, assertions, channel, drawn_random, names, residence, streams, threads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, NoReturn

# With these, a judge can wait for the contestant without reading from `sys.stdin`.
_WAYS_TO_WAIT = frozenset(("asyncio", "select", "selectors", "subprocess"))
_PYC_HEADER = 16
_REJECTED, _CRASHED = 1, 3
# Of several threads that fail at once, the first decides.
_deciding = allocate_lock()

drawn_random.install()
sys.modules["orak"] = api
if hasattr(sys, "set_int_max_str_digits"):
    sys.set_int_max_str_digits(0)


def _load(path: str) -> "CodeType":
    """The script's code, from the build's byte code where that will do."""
    tree: Any = names.tree_of(path)
    if assertions.rewrite(tree):
        rewritten: CodeType = compile(tree, path, "exec", dont_inherit=True)
        return rewritten
    folder, name = os.path.split(path)
    try:
        cached = f"{folder}/__pycache__/{name.rpartition('.')[0]}.{sys.implementation.cache_tag}.pyc"
        code: CodeType = marshal.loads(channel.read_file(cached)[_PYC_HEADER:])
        _imp._fix_co_filename(code, path)  # type: ignore[attr-defined, unused-ignore]
        return code
    except OSError:
        return compile(channel.read_file(path), path, "exec", dont_inherit=True)


def _conclude(error: "BaseException | None", path: str) -> int:
    """Logs how the script ended, and returns the exit code for that."""
    status = 0
    if "atexit" in vars(sys.modules["__main__"]):
        sys.modules["atexit"]._run_exitfuncs()
    assertions.log_nearest()
    if error is None:
        streams.log_unread_words()
    else:
        from . import blame

        status = _REJECTED if blame.explain(error, os.path.dirname(path)) else _CRASHED
    if "numpy.random" in sys.modules and _mentions_numpy_random(path):
        channel.tell("outside", "numpy.random")
    return status


def _exit(status: int) -> "NoReturn":
    try:
        sys.stderr.flush()
    finally:
        # Shutting the interpreter down would take longer than most games.
        streams.exit_at_once(status)


def _mentions_numpy_random(path: str) -> bool:
    source = channel.read_file(path)
    return any(words in source for words in (b"np.random", b"numpy.random", b"numpy import random"))


def _play(code: "CodeType", path: str) -> int:
    """Runs the script once as the main module, and returns the exit code."""
    channel.start()
    streams.install()
    if not _WAYS_TO_WAIT.isdisjoint(code.co_names):
        streams.flush_each_line()
    # A judge that hangs is killed, and the draws that led there must not be lost. Windows has no such timer.
    if hasattr(_signal, "setitimer"):
        _signal.signal(_signal.SIGVTALRM, lambda *_: channel.flush())
        _signal.setitimer(_signal.ITIMER_VIRTUAL, 0.5, 0.5)
    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = sys.argv[0] = path
    error = _run(code, vars(module))
    if error is None:
        error = threads.finish()
    with _deciding:
        return _conclude(error, path)


def _run(code: "CodeType", variables: "dict[str, object]") -> "BaseException | None":
    """What the script's main thread raised, unless it ended well."""
    try:
        exec(code, variables)  # noqa: S102
    except BaseException as error:  # noqa: BLE001
        if not (isinstance(error, SystemExit) and error.code in (None, 0)):
            return error
    return None


def _end_from_thread(error: BaseException, path: str) -> "NoReturn":
    with _deciding:
        _exit(_conclude(error, path))


def main(path: str) -> "NoReturn":
    """Runs the script at `path`, for one game or for many, and exits."""
    path = os.path.normpath(path)
    code = _load(path)
    stay = residence.accept(path)
    threads.watch(lambda error: _end_from_thread(error, path))
    while True:
        status = _play(code, path)
        if status == _CRASHED or stay is None or not stay.until_next_game(status):
            _exit(status)
