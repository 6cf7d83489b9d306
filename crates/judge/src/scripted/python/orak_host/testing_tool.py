"""Plays a contestant's program against the judge, on random games or on a test of their own."""

from __future__ import annotations

import argparse
import os
import random
import subprocess
import sys
from contextlib import closing, suppress

from . import settings
from .draws import Draws, InvalidTest, random_plan
from .game import Ending, Verdict, play
from .input_validator import check
from .relay import Run

_REJECTED, _USAGE, _JUDGE_ERROR = 1, 2, 3
_LONGEST_SHOWN_TEST = 1000
# A program that has closed its output is given this long to exit.
_EXIT_SECONDS = 1


class Solution:
    """One run of the contestant's program."""

    def __init__(self, command: list[str]) -> None:
        its_input, input_end = os.pipe()
        self.output, its_output = os.pipe()
        self.process = subprocess.Popen(command, stdin=its_input, stdout=its_output)
        os.close(its_input)
        os.close(its_output)
        self.run = Run(input_end, self.output)

    def crash(self, ending: Ending) -> str | None:
        """Its own failure, unless the judge had rejected something that it printed."""
        if ending.verdict in (Verdict.ACCEPTED, Verdict.NEXT_RUN):
            self.run.close_input()
            self.process.wait()
        elif ending.log.rejection_kind == "end":
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(_EXIT_SECONDS)
        status = self.process.returncode
        return f"your program ended with status {status}" if status else None

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self.run.close_input()
        os.close(self.output)


def _play_game(plan: str, arguments: argparse.Namespace) -> tuple[Ending, str | None]:
    """Returns the program's crash too."""
    earlier: list[bytes] = []
    while True:
        with closing(Solution(arguments.command)) as solution:
            if arguments.verbose:
                solution.run.watcher = _show
            ending = play(plan, earlier, solution.run)
            crash = solution.crash(ending)
        if crash or ending.verdict != Verdict.NEXT_RUN:
            return ending, crash
        earlier.append(bytes(solution.run.heard))
        if arguments.verbose:
            print("---")


def _show(marker: str, data: bytes) -> None:
    for line in data.decode(errors="replace").splitlines():
        print(marker, line, flush=True)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="testing_tool.py",
        description="Plays your program against the judge. It sets no limit on time or memory.",
        epilog="Example: python3 testing_tool.py -v ./solution",
    )
    parser.add_argument("-f", dest="test", metavar="FILE", help="play this test, such as a sample's input")
    parser.add_argument("--games", type=int, default=20, metavar="K", help="play K random games (default: 20)")
    parser.add_argument("--seed", type=int, metavar="S", help="the same seed gives the same games")
    parser.add_argument("-v", dest="verbose", action="store_true", help="show the dialogue")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="your program and its arguments")
    arguments = parser.parse_args()
    if arguments.command[:1] == ["--"]:
        del arguments.command[0]
    if not arguments.command:
        parser.error("name your program")
    if arguments.games < 1:
        parser.error("--games must be at least 1")
    return arguments


def _read_test(path: str) -> Draws:
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        test = Draws.parse(file.read())
    check(test)
    return test


def _play_games(plans: list[str], arguments: argparse.Namespace) -> int:
    lowest = 1.0
    for plan in plans:
        ending, crash = _play_game(plan, arguments)
        if ending.verdict == Verdict.JUDGE_ERROR:
            print(f"Judge error: {ending.message}")
            return _JUDGE_ERROR
        if crash or ending.verdict == Verdict.WRONG:
            test = ending.log.draws().text()
            if not arguments.test and len(test) <= _LONGEST_SHOWN_TEST:
                print(f"To play this game again, save this for -f:\n{test}", end="")
            print(f"Run-time error: {crash}" if crash else f"Wrong answer: {ending.message}")
            return _REJECTED
        lowest = min([lowest, *ending.log.scores])
    score = f", with {100 * lowest:g} points of 100" if settings.SCORE_FILE else ""
    print(f"Accepted in {len(plans)} game{'s' * (len(plans) > 1)}{score}")
    return 0


def main() -> int:
    arguments = _arguments()
    try:
        if arguments.test:
            return _play_games([_read_test(arguments.test).plan()], arguments)
        seed = random.randrange(10**9) if arguments.seed is None else arguments.seed
        print(f"Playing with --seed {seed}", flush=True)
        seeds = random.Random(seed)
        return _play_games([random_plan(seeds.getrandbits(63)) for _ in range(arguments.games)], arguments)
    except InvalidTest as error:
        print(f"{arguments.test}: {error}", file=sys.stderr)
    except OSError as error:
        print(error, file=sys.stderr)
    return _USAGE
