"""Lets Hypothesis make the draws of a judge: `driver.py JUDGE GAMES SEED find|shrink COMMAND...`.

The judge runs in this process, unconfined, and only the contestant is started for each game, which is the
fastest way to use Hypothesis here. The result is one line of JSON.
"""

import builtins
import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from random import Random
from types import CodeType, SimpleNamespace
from typing import Any

from hypothesis import HealthCheck, Phase, given, seed, settings, strategies, target
from hypothesis.errors import Unsatisfiable


class Watched:
    """Stands in for the `random` module, and keeps the first draw."""

    def __init__(self, source: Random) -> None:
        self.source = source
        self.first: object = None

    def __getattr__(self, name: str) -> Any:
        method = getattr(self.source, name)
        if self.first is not None:
            return method

        def first_draw(*arguments: Any, **keywords: Any) -> object:
            self.first = method(*arguments, **keywords)
            return self.first

        return first_draw


def play(judge: CodeType, contestant: list[str], random: Watched) -> None:
    with subprocess.Popen(contestant, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        to_contestant, from_contestant = process.stdin, process.stdout
        assert to_contestant and from_contestant

        def read() -> str:
            to_contestant.flush()
            line: str = from_contestant.readline()
            assert line, "the contestant's output ended"
            return line.rstrip("\n")

        def load(name: str, *rest: Any) -> object:
            modules = {"random": random, "orak": SimpleNamespace(target=target)}
            return modules.get(name) or __import__(name, *rest)

        own = {"input": read, "print": lambda *words: print(*words, file=to_contestant), "__import__": load}
        try:
            exec(judge, {"__builtins__": {**vars(builtins), **own}})  # noqa: S102
            with suppress(BrokenPipeError):
                to_contestant.close()
            assert process.wait() == 0, "the contestant crashed"
        finally:
            process.kill()
            with suppress(BrokenPipeError):
                to_contestant.close()


def main() -> None:
    path, games, number, task, *contestant = sys.argv[1:]
    judge = compile(Path(path).read_text(), path, "exec")
    played: list[Watched] = []

    @seed(int(number))
    @settings(
        max_examples=int(games),
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.target, *([Phase.shrink] if task == "shrink" else [])],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    @given(strategies.randoms())
    def check(source: Random) -> None:
        played.append(Watched(source))
        play(judge, contestant, played[-1])

    started, least = time.perf_counter(), None
    try:
        with suppress(Unsatisfiable):
            check()
    except AssertionError:
        # Hypothesis ends by playing its smallest failure again.
        least = str(played[-1].first)
    print(json.dumps({"least": least, "games": len(played), "seconds": time.perf_counter() - started}))


main()
