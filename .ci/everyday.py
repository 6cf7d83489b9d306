"""Uses an installed orak as a contestant would, on any system: `everyday.py ORAK [CHECK...]`.

It needs gcc, g++ and Python on the PATH. Each check works in its own copy of the fixtures.
"""

from __future__ import annotations

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

ORAK = os.path.abspath(sys.argv[1])
FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
CHECKS: dict[str, Callable[[], None]] = {}
# On Windows: as in a terminal, and Ctrl-C there reaches nothing else.
OWN_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)
SOON = ("--interactor-time-limit", "3")

CPP_JUDGE = """#include "orak.h"
int main() {
    int n = orak::randint(1, 20), twice, again;
    printf("%d\\n", n);
    scanf("%d", &twice);
    assert(twice == 2 * n);
    std::cout << n << '\\n';
    std::cin >> again;
    orak::check(again == n, "it was ", n);
}
"""
# It and its child each add to a file, for a minute at most.
BEATS = """import subprocess, sys, time
if len(sys.argv) == 1:
    subprocess.Popen([sys.executable, __file__, "child"])
for _ in range(1200):
    with open(FILE + str(len(sys.argv)), "a") as file:
        file.write(".")
    time.sleep(0.05)
"""
# Presses Ctrl-C in the console of the process that it is given.
CTRL_C = """import ctypes, sys
system = ctypes.windll.kernel32
system.FreeConsole()
assert system.AttachConsole(int(sys.argv[1])) and system.SetConsoleCtrlHandler(None, True)
assert system.GenerateConsoleCtrlEvent(0, 0)
"""


def check(function: Callable[[], None]) -> None:
    CHECKS[function.__name__] = function


def put(name: str, text: str) -> str:
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode())
    return name


def c_program(name: str, body: str, before: str = "") -> str:
    includes = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
    return put(name, f"{includes}{before}\nint main(void) {{ {body} return 0; }}\n")


def unflushed() -> str:
    """It does without `printf`, which under Wine flushes each line."""
    return c_program("unflushed.c", 'int n; scanf("%d", &n); puts("50"); while (getchar() != EOF) {}')


def orak(status: int, *words: str, typed: str = "") -> str:
    """Its stdout and then its stderr."""
    ran = subprocess.run(
        [ORAK, *words],
        input=typed.encode(),
        capture_output=True,
        timeout=300,
        check=False,
        creationflags=OWN_CONSOLE,
    )
    said = (ran.stdout + ran.stderr).decode()
    assert ran.returncode == status, f"orak {' '.join(words)}: status {ran.returncode}\n{said}"
    return said


def says(text: str, *parts: str) -> None:
    assert all(part in text for part in parts), f"not all of {parts} in\n{text}"


def judged(expected: dict[str, str], *words: str) -> str:
    """Holds each submission to its verdict, and returns the text of the report."""
    status = int(set(expected.values()) != {"AC"})
    said = orak(status, "run", "--json", "report.json", *words, *expected)
    verdicts = {result["submission"]: result["verdict"] for result in report()["results"]}
    assert verdicts == expected, f"{verdicts}\n{said}"
    return said


def report() -> Any:
    return json.loads(Path("report.json").read_bytes())


def offered(said: str, label: str) -> str:
    return next(
        line.split(label, 1)[1].strip() for line in said.splitlines() if line.strip().startswith(label)
    )


@check
def built_in_problems() -> None:
    for problem, cases in [("9660", "n1?"), ("31541", "group1/*"), ("28697", "n[4-6]/*")]:
        says(orak(0, "run", problem, "--case", cases), "1 accepted")


@check
def strangers() -> None:
    words = ("run", "9660", "fixtures/9660/accepted/mod7.c", "--case", "n1", "--sandbox", "on")
    if sys.platform == "win32":
        says(orak(2, *words), "--sandbox off", "WSL2")
        orak(0, "run", "9660", "--case", "n1", "--json", "report.json")
        assert report()["sandbox"]["backend"] == "windows"
        says(orak(2, "export", "9660", "package"), "needs Linux")
        return
    orak(0, *words, "--json", "report.json")
    assert report()["sandbox"]["confined"]
    canary = json.dumps(os.path.abspath(put("canary", "")))
    spy = c_program("spy.c", f'puts(fopen({canary}, "r") ? "read" : "SK");')
    judged({spy: "AC"}, "9660", "--case", "n1")


@check
def batch_fixtures() -> None:
    expected = {
        "compile_error/missing_semicolon.c": "CE",
        "memory_limit_exceeded/table.c": "MLE",
        "run_time_error/divides_by_zero.py": "RE",
        "time_limit_exceeded/counts_up.c": "TLE",
        "wrong_answer/parity.py": "WA",
    }
    judged({f"fixtures/9660/{name}": verdict for name, verdict in expected.items()}, "9660", "--no-shrink")


@check
def interactive_fixtures() -> None:
    expected = {
        "accepted/evens_first.cpp": "AC",
        "output_limit_exceeded/blank_lines.c": "OLE",
        "run_time_error/exits_with_3.c": "RE",
        "time_limit_exceeded/spins_after_winning.c": "TLE",
        "wrong_answer/always_first.c": "WA",
        "wrong_answer/wrong_then_crashes.c": "WA",
    }
    paths = {f"fixtures/28697/{name}": verdict for name, verdict in expected.items()}
    judged({**paths, unflushed(): "ILE"}, "28697", "--case", "n[4-5]/*", "--no-shrink")


@check
def python_judge() -> None:
    judge = ("--judge", "fixtures/judges/guess/judge.py", *SOON)
    judged({"fixtures/judges/guess/accepted/halves.py": "AC"}, *judge, "--games", "3")
    put("judge.py", "import random\nn = random.randint(1, 20)\nprint(n)\nassert int(input()) == n\n")
    wrong = c_program("wrong.c", 'int n; scanf("%d", &n); printf("%d\\n", n < 7 ? n : 0);')
    says(judged({wrong: "WA"}, "--judge", "judge.py"), "n=7")
    put("broken.py", "print(1)\ninput()\n{}[1]\n")
    says(orak(3, "run", "--judge", "broken.py", wrong, "--games", "1"), "KeyError")


@check
def cpp_judge() -> None:
    def player(name: str, twice: str, last: str) -> str:
        first = f'int n; scanf("%d", &n); printf("%d\\n", {twice}); fflush(stdout); scanf("%d", &n);'
        return c_program(name, first + last)

    judge = ("--judge", put("judge.cpp", CPP_JUDGE), *SOON)
    echo = 'printf("%d\\n", n);'
    judged({player("right.c", "2 * n", echo): "AC"}, *judge, "--games", "5")
    says(judged({player("wrong.c", "n < 7 ? 2 * n : 0", echo): "WA"}, *judge), "n=7", "failed on line 6")
    others = [
        player("junk.c", "2 * n", 'puts("some junk");'),
        player("more.c", "2 * n", 'printf("%d 7\\n", n);'),
    ]
    says(judged(dict.fromkeys(others, "WA"), *judge, "--games", "1", "--no-shrink"), "`some junk`")


@check
def packages() -> None:
    says(orak(0, "check", "fixtures/packages/halve"), "3 as expected")
    names = {"accepted/bisect.c": "AC", "wrong_answer/counts_up.c": "WA"}
    paths = {f"fixtures/packages/guess/submissions/{name}": verdict for name, verdict in names.items()}
    judged({**paths, unflushed(): "ILE"}, "fixtures/packages/guess", *SOON)


@check
def plain_tests() -> None:
    put("tests/1.in", "2000000\r\n")
    put("tests/1.out", "2000000 달걀\r\n")
    deep = "int down(int n) { volatile char room[40] = {1}; return n ? down(n - 1) + room[0] : 0; }"
    read = 'int n; scanf("%d", &n);'
    expected = {
        c_program("깊은 재귀.c", read + 'printf("%d 달걀\\n", down(n));', deep): "AC",
        put("all.cpp", '#include <bits/stdc++.h>\nint main() { std::cout << "2000000 달걀\\n"; }\n'): "AC",
        put("hangul.py", 'print(input(), "달걀")\n'): "AC",
        c_program("prints_on.c", 'for (;;) puts("1");'): "OLE",
        c_program("null.c", "*(volatile int *)0 = 1;"): "RE",
        c_program("endless.c", "return down(-1);", deep): "MLE",
    }
    says(judged(expected, "--tests", "tests", "--memory-limit", "256"), "SIGSEGV")
    overflow = c_program("overflow.c", read + 'volatile int big = n * n; printf("%d 달걀\\n", n);')
    judged({overflow: "RE"}, "--tests", "tests", "--sanitize")


@check
def replay_and_reports() -> None:
    shutil.copyfile("fixtures/28697/wrong_answer/always_first.c", "my first.c")
    said = judged({"my first.c": "WA"}, "28697", "--case", "n[4-5]/*", "--html", "r.html", "--junit", "r.xml")
    says(Path("r.html").read_text("utf-8"), "my first.c")
    assert ElementTree.parse("r.xml").find(".//failure") is not None
    path = os.path.dirname(ORAK) + os.pathsep + os.environ["PATH"]
    for label in ("repeat:", "replay:"):
        line = offered(said, label)
        ran = subprocess.run(
            line, shell=True, capture_output=True, env={**os.environ, "PATH": path}, check=False
        )
        assert ran.returncode == 1 and b"1 rejected" in ran.stdout, f"{line}\n{ran}"
    says(orak(1, "again"), "my first.c")
    transcript = offered(said, "replay:").split()[-1]
    assert b"\\r" not in Path(transcript).read_bytes()
    says(orak(0, "replay", "fixtures/transcripts/28697-won-1.jsonl"), "1 accepted")


@check
def typed_dialogue() -> None:
    says(orak(0, "play", "--against", put("twice.py", "print(2 * int(input()))\n"), typed="21\r\n"), "42")


def leaves_no_process(end: Callable[[subprocess.Popen[bytes]], object]) -> int:
    put("beats.py", f"FILE = {os.path.abspath('beat')!r}\n{BEATS}")
    words = [ORAK, "run", "9660", "beats.py", "--case", "n1", "--time-limit", "60", "--sandbox", "off"]
    run = subprocess.Popen(words, stdout=subprocess.DEVNULL, creationflags=OWN_CONSOLE)
    try:
        deadline = time.monotonic() + 60
        while not (os.path.exists("beat1") and os.path.exists("beat2")):
            assert time.monotonic() < deadline, "the program did not start"
            time.sleep(0.05)
        end(run)
        status = run.wait(20)
    finally:
        run.kill()
    sizes = []
    for _ in range(2):
        time.sleep(1)
        sizes.append([os.path.getsize(name) for name in ("beat1", "beat2")])
    assert sizes[0] == sizes[1], "a process is left"
    return status


@check
def ctrl_c() -> None:
    def press(run: subprocess.Popen[bytes]) -> None:
        if sys.platform == "win32":
            subprocess.run([sys.executable, "-c", CTRL_C, str(run.pid)], check=True)
        else:
            run.send_signal(signal.SIGINT)

    assert leaves_no_process(press) == 130


@check
def killed() -> None:
    leaves_no_process(subprocess.Popen.kill)


def passes(name: str, folder: Path) -> bool:
    shutil.copytree(FIXTURES, folder / "fixtures", copy_function=shutil.copyfile)
    os.chdir(folder)
    try:
        CHECKS[name]()
    except (AssertionError, OSError, subprocess.SubprocessError):
        traceback.print_exc(file=sys.stdout)
        return False
    finally:
        os.chdir(FIXTURES)
    return True


def main() -> int:
    failures = 0
    with tempfile.TemporaryDirectory() as work:
        os.environ.update(XDG_CONFIG_HOME=work, ORAK_CACHE_DIR=f"{work}/cache")
        # The commands that orak prints are run by the system's own shell, whichever started us.
        os.environ.pop("MSYSTEM", None)
        if sys.platform == "win32":
            put(f"{work}/orak/orak.toml", 'sandbox = "off"\n')
        for name in sys.argv[2:] or CHECKS:
            began = time.monotonic()
            has_passed = passes(name, Path(work, name))
            print(
                f"{'ok' if has_passed else 'FAILED':6} {name} ({time.monotonic() - began:.0f} s)", flush=True
            )
            failures += not has_passed
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main())
