"""One game, and what the judge's ending means. The rules are those of `orak run --judge`."""

from __future__ import annotations

from contextlib import closing
from enum import Enum, auto
from typing import NamedTuple

from . import settings
from .judge import Judge
from .log import Log
from .relay import Diverged, Run, TooMuchOutput, relay

# A judge that says one of these and then accepts cannot be believed.
_COMPLAINTS = ("wrong answer", "traceback (most recent call last)")


class Verdict(Enum):
    ACCEPTED = auto()
    WRONG = auto()
    JUDGE_ERROR = auto()
    # The judge wants the solution to be started again.
    NEXT_RUN = auto()


class Ending(NamedTuple):
    verdict: Verdict
    message: str
    log: Log


def play(plan: str, earlier: list[bytes], run: Run, scratch: str | None = None) -> Ending:
    """Plays the judge through what the solution printed in its `earlier` runs, and then against this one."""
    ending = _play_once(plan, earlier, run, scratch)
    if not _has_tripped_on_blank_line(ending.log):
        return ending
    # A blank line may stand for an empty list, so they are skipped only once the judge has tripped on one.
    try:
        again = _play_once(plan + "skip-blank-lines\n", earlier, run, scratch)
    except Diverged:
        return ending
    return ending if again.log.rejection_kind == "end" else again


def _has_tripped_on_blank_line(log: Log) -> bool:
    return log.rejection_kind.startswith("blank-")


def _play_once(plan: str, earlier: list[bytes], run: Run, scratch: str | None) -> Ending:
    with closing(Judge(plan, earlier, scratch)) as judge:
        try:
            unread = relay(judge, run)
            if unread is None:
                return Ending(Verdict.NEXT_RUN, "", judge.log())
            if judge.has_reached_last_run() or _has_tripped_on_blank_line(judge.log()):
                return _conclude(judge, run, unread)
        except TooMuchOutput:
            return Ending(Verdict.WRONG, f"you printed more than {settings.OUTPUT_LIMIT_MIB} MiB", Log(""))
        return Ending(Verdict.JUDGE_ERROR, "the judge played an earlier run in another way", judge.log())


def _conclude(judge: Judge, run: Run, unread: bytes) -> Ending:
    status, log, said = judge.process.wait(), judge.log(), judge.errors()
    if log.rejects or (status == 1 and not settings.IS_PYTHON):
        return Ending(Verdict.WRONG, log.rejection or said or "the judge rejected it", log)
    fault = _fault(status, log, said, run)
    if fault is not None:
        return Ending(Verdict.JUDGE_ERROR, f"the judge failed: {fault}\n{said}".strip(), log)
    if log.unread_words is None:
        while run.next_words():
            pass
    elif log.unread_words or unread.strip() or run.next_words():
        return Ending(Verdict.WRONG, "you printed more after the judge's last read", log)
    return Ending(Verdict.ACCEPTED, said, log)


def _fault(status: int, log: Log, said: str, run: Run) -> str | None:
    if log.crash is not None:
        return log.crash
    if status != 0:
        return f"it ended with status {status}"
    if not all(0 <= score <= 1 for score in log.scores):
        return "a score must be from 0 to 1"
    for words in _COMPLAINTS:
        if words in said.lower() and words.encode() not in run.heard.lower():
            return f"it said `{words}`, and yet accepted"
    return None
