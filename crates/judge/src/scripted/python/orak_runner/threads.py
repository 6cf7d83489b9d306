"""Makes an exception in any of the judge's threads end the game, as one in its main thread does."""

import sys
import threading

from . import streams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_start_thread = threading.Thread.start
_has_started_one = False
_is_watching_pools = False
# A pool keeps a task's exception in its future. These are the ones that the judge has not asked for.
_unseen: "dict[object, BaseException]" = {}


def watch(on_failure: "Callable[[BaseException], object]") -> None:
    """Calls `on_failure` with what a thread raises, whichever module started it."""

    def hook(failure: "Any") -> None:
        error = failure.exc_value
        # A plain `sys.exit()` ends only its own thread.
        if not (isinstance(error, SystemExit) and error.code in (None, 0)):
            on_failure(error)

    def hook_for_bare_threads(failure: "Any") -> None:
        if "thread" in (failure.err_msg or ""):
            hook(failure)
        else:
            sys.__unraisablehook__(failure)

    threading.excepthook = hook
    sys.unraisablehook = hook_for_bare_threads
    threading.Thread.start = _start  # type: ignore[method-assign]


def _start(self: threading.Thread) -> None:
    global _has_started_one
    if not _has_started_one:
        _has_started_one = True
        streams.flush_each_line()
    if "concurrent.futures" in sys.modules and not _is_watching_pools:
        _watch_pools(sys.modules["concurrent.futures"].Future)
    _start_thread(self)


def _watch_pools(future_type: "Any") -> None:
    global _is_watching_pools
    _is_watching_pools = True
    set_exception = future_type.set_exception

    def note(future: object, error: BaseException) -> None:
        _unseen[future] = error
        set_exception(future, error)

    def seeing(ask: "Callable[..., object]") -> "Callable[..., object]":
        def method(future: object, timeout: "float | None" = None) -> object:
            try:
                return ask(future, timeout)
            finally:
                _unseen.pop(future, None)

        return method

    future_type.set_exception = note
    future_type.result = seeing(future_type.result)
    future_type.exception = seeing(future_type.exception)


def finish() -> "BaseException | None":
    """Waits for the threads as Python does at its exit. Returns an exception that a pool has kept quiet."""
    if _has_started_one:
        threading._shutdown()  # type: ignore[attr-defined]
    return next(iter(_unseen.values()), None)
