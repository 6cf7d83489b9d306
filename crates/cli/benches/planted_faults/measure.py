"""Plants faults in sound judges, and counts those that `orak check` finds: `measure.py ORAK [--verifyproblem PATH]`.

A tool finds a fault if it says something about the faulty package that it does not say about the sound one. The
exit status is 1 if orak has anything against a sound package, or finds fewer than nine faults in ten.
verifyproblem runs the packages' programs unconfined, and all of those are written here.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import tomllib

HERE = Path(__file__).parent
PROBLEMS = tomllib.loads((HERE / "problems.toml").read_text(encoding="utf-8"))
PROGRAMS = tomllib.loads((HERE / "programs.toml").read_text(encoding="utf-8"))["program"]
POLYGON_TYPES = {".c": "c.gcc", ".cpp": "cpp.g++17"}
ACCEPTS_ALL = "int main(void) { return 0; }\n"
SOUND_CHECKER = next(own["source"] for own in PROGRAMS if own["name"] == "testlib checker, C++")

Files = dict[str, str]
# A table of `programs.toml` or `problems.toml`.
Table = dict[str, Any]


def icpc_package(program: Table, problem: Table, source: str) -> Files:
    validation = "custom interactive" if problem["is_interactive"] else "custom"
    folder = "output_validators"
    if program.get("validates_input"):
        validation, folder = "default", "input_validators"
    files = {
        "problem.yaml": f"name: Planted\nvalidation: {validation}\n",
        ".timelimit": "2\n",
        f"{folder}/own/{program['file']}": source,
        "submissions/accepted/right.c": problem["solution"],
    }
    for number, (test, answer) in enumerate(problem["tests"]):
        name = f"data/{'secret' if number else 'sample'}/{number}"
        files |= {f"{name}.in": test, f"{name}.ans": answer}
    return files


def polygon_package(program: Table, problem: Table, source: str) -> Files:
    own = f"<source path='{program['file']}' type='{POLYGON_TYPES[Path(program['file']).suffix]}'/>"
    assets = f"<checker type='testlib'>{own}</checker>"
    if program.get("validates_input"):
        assets = "<checker type='testlib'><source path='sound.cpp' type='cpp.g++17'/></checker>"
        assets += f"<validators><validator>{own}</validator></validators>"
    elif problem["is_interactive"]:
        assets = "<checker type='testlib'><source path='ok.c' type='c.gcc'/></checker>"
        assets += f"<interactor>{own}</interactor>"
    count = len(problem["tests"])
    descriptor = f"""<problem short-name='planted'><judging><testset name='tests'>
        <time-limit>2000</time-limit><memory-limit>268435456</memory-limit><test-count>{count}</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests>{"<test method='manual'/>" * count}</tests></testset></judging><assets>{assets}
        <solutions><solution tag='main'><source path='right.c' type='c.gcc'/></solution></solutions></assets></problem>"""
    files = {"problem.xml": descriptor, "right.c": problem["solution"], program["file"]: source}
    files |= {"ok.c": ACCEPTS_ALL, "sound.cpp": SOUND_CHECKER}
    for number, (test, answer) in enumerate(problem["tests"], 1):
        files |= {f"tests/{number:02}": test, f"tests/{number:02}.a": answer}
    return files


def task_maker_package(program: Table, problem: Table, source: str) -> Files:
    files = {
        "task.yaml": "name: planted\ntime_limit: 2\nmemory_limit: 256\ninfile: ''\noutfile: ''\nuser_io: std_io\n",
        f"check/{program['file']}": source,
        "sol/solution.c": problem["solution"],
    }
    for number, (test, answer) in enumerate(problem["tests"]):
        files |= {f"input/input{number}.txt": test, f"output/output{number}.txt": answer}
    return files


def short_judge(program: Table, problem: Table, source: str) -> Files:
    return {program["file"]: source, "accepted/right.c": problem["solution"]}


LAYOUTS = {"icpc": icpc_package, "polygon": polygon_package, "task-maker": task_maker_package, "short": short_judge}


def write_package(root: Path, program: Table, source: str) -> Path:
    for name, text in LAYOUTS[program["layout"]](program, PROBLEMS[program["problem"]], source).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def by_orak(orak: Path, root: Path) -> tuple[str, str]:
    """`fails`, `warns` or `misses`, and the first thing that it says."""
    command = [str(orak), "check", root.name, "--json", "-"]
    ran = subprocess.run(command, cwd=root.parent, capture_output=True, text=True, check=False)
    report = json.loads(ran.stdout) if ran.stdout else {}
    if not report.get("attacks") or any(result["verdict"] != "AC" for result in report["results"]):
        sys.exit(f"the right solution alone must show nothing, and be attacked:\n{ran.stderr}")
    findings = [found for attack in report["attacks"] for found in attack["findings"]]
    if not findings:
        return "misses", ""
    return "fails" if ran.returncode else "warns", findings[0]["message"].splitlines()[0]


def by_verifyproblem(verifyproblem: Path, root: Path) -> set[str]:
    """Its errors and warnings, without their numbers, paths and unordered sets."""
    command = [str(verifyproblem), root.name, "--parts", "validators", "data", "submissions"]
    ran = subprocess.run(command, cwd=root.parent, capture_output=True, text=True, check=False)
    if "tested:" not in ran.stdout:
        sys.exit(f"verifyproblem did not finish:\n{ran.stdout}{ran.stderr}")
    complaints = re.findall(r"^(?:ERROR|WARNING).*", ran.stdout + ran.stderr, re.MULTILINE)
    return {re.sub(r"/\S+|\d+|{.*}", "", line) for line in complaints}


def measure(program: Table, orak: Path, verifyproblem: Path | None, counts: Counter[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        sound = write_package(Path(folder, "sound", "planted"), program, program["source"])
        result, said = by_orak(orak, sound)
        print(f"{program['name']}: {said or 'nothing against the sound one'}")
        counts["false alarms"] += result != "misses"
        peer = verifyproblem if program["layout"] == "icpc" else None
        usual = by_verifyproblem(peer, sound) if peer else set()
        for number, (fault, (old, new)) in enumerate(program["faults"].items()):
            if program["source"].count(old) != 1:
                sys.exit(f"`{old}` must occur once")
            root = write_package(Path(folder, str(number), "planted"), program, program["source"].replace(old, new))
            result, said = by_orak(orak, root)
            counts.update(["faults", f"orak {result}"])
            print(f"  {fault}: orak {result}{said and ': '}{said}", flush=True)
            if peer:
                news = sorted(by_verifyproblem(peer, root) - usual)
                counts["ICPC faults"] += 1
                counts["ICPC faults that orak finds"] += result != "misses"
                counts["ICPC faults that verifyproblem finds"] += bool(news)
                print(f"    verifyproblem: {news[0] if news else 'misses'}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("orak", type=Path)
    parser.add_argument("--verifyproblem", type=Path)
    parser.add_argument("--only", default="", help="a part of the names of the programs to try")
    arguments = parser.parse_args()
    verifyproblem = arguments.verifyproblem and arguments.verifyproblem.absolute()
    counts: Counter[str] = Counter()
    for program in PROGRAMS:
        if arguments.only in program["name"]:
            measure(program, arguments.orak.resolve(), verifyproblem, counts)
    for name, count in sorted(counts.items()):
        print(f"{count:3} {name}")
    return int(counts["false alarms"] > 0 or 10 * counts["orak misses"] > counts["faults"])


if __name__ == "__main__":
    sys.exit(main())
