"""The package's output validator: `interactor INPUT ANSWER FEEDBACK_FOLDER`.

No process outlives a pass. So the input of a later pass also holds what the solution printed in the earlier ones,
and the judge is played up to that point again.
"""

from __future__ import annotations

import os
import sys
from typing import NoReturn

from . import settings
from .draws import Draws
from .game import Verdict, play
from .relay import Run

_EARLIER_RUN = "heard "
_STATUS = {Verdict.ACCEPTED: 42, Verdict.NEXT_RUN: 42, Verdict.WRONG: 43, Verdict.JUDGE_ERROR: 3}


def _judge(test: str, feedback: str) -> int:
    def leave(name: str, text: str) -> None:
        with open(os.path.join(feedback, name), "w", encoding="utf-8") as file:
            file.write(text)

    with open(test, encoding="utf-8") as file:
        text, *outputs = file.read().split(_EARLIER_RUN)
    draws = Draws.parse(text)
    earlier = [bytes.fromhex(output) for output in outputs]
    run = Run(its_input=1, its_output=0)
    verdict, message, log = play(draws.plan(), earlier, run, feedback)
    if message:
        leave("judgemessage.txt", message + "\n")
    if verdict == Verdict.NEXT_RUN:
        earlier.append(bytes(run.heard))
        leave("nextpass.in", draws.text() + "".join(f"{_EARLIER_RUN}{heard.hex()}\n" for heard in earlier))
    elif verdict == Verdict.ACCEPTED and settings.SCORE_FILE:
        leave(settings.SCORE_FILE, f"{settings.FULL_SCORE * min(log.scores, default=1):.12f}\n")
    return _STATUS[verdict]


def main() -> NoReturn:
    # Which side ends first can decide the verdict, so there is no time for a shutdown.
    os._exit(_judge(sys.argv[1], sys.argv[3]))
