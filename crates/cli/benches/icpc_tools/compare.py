"""Holds orak to problemtools and BAPCtools, on seeded random packages: `compare.py ORAK [--packages N]`.

Run it with a Python that has both from pip. It prints each difference and the counts, and exits with 1 if
anything differs. The tools run the packages' programs unconfined, and all of those are written here.
"""

import argparse
import json
import logging
import math
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from importlib import import_module
from pathlib import Path
from typing import Any

from generated_packages import GeneratedPackage
from legacy_packages import LegacyPackage

TIME_LIMIT = 10
COLOUR = re.compile(r"\x1b\[[0-9;]*[a-zA-Z]")
BAPCTOOLS_VERDICT = re.compile(r"^\w+/(\S+): +([A-Z]+) *[0-9.]+s @ (\S+)(?!.*slowest)", re.MULTILINE)

# A value by the kind of thing that it is, and its place in the package.
Findings = dict[tuple[str, str], object]


def write_package(root: Path, files: dict[str, str]) -> None:
    shutil.rmtree(root, ignore_errors=True)
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def orak_results(orak: Path, root: Path, *flags: str) -> list[Any]:
    command = [str(orak), "run", root.name, *map(str, sorted(root.glob("submissions/*/*"))), *flags]
    command += ["--json", "-", "--jobs", "1", "--time-limit", str(TIME_LIMIT)]
    ran = subprocess.run(command, cwd=root.parent, capture_output=True, text=True, check=False)
    if not ran.stdout:
        sys.exit(f"orak gave no report:\n{ran.stderr}")
    return list(json.loads(ran.stdout)["results"])


def in_their_words(verdict: str) -> str:
    return "RTE" if verdict == "RE" else verdict


def legacy_by_orak(orak: Path, root: Path) -> Findings:
    found: Findings = {}
    for result in orak_results(orak, root):
        name = Path(result["submission"]).name
        whole = {"name": ".", "verdict": result.get("graded_verdict", result["verdict"])}
        played = [group for group in result.get("groups", []) if not group.get("skipped")]
        for part in [*result["cases"], *played, whole]:
            found["verdicts", f"{name} {part['name']}"] = in_their_words(part["verdict"])
        if "score" in result:
            for part in [*result["cases"], *played, whole | {"score": result["score"]}]:
                found["scores", f"{name} {part['name']}"] = part.get("score")
    return found


def legacy_by_problemtools(root: Path) -> Findings:
    """Its command line prints rounded scores, so this calls its judge."""
    model = import_module("problemtools.model")
    log = import_module("problemtools.diagnostics").LoggingDiagnostics.create("p", log_level=logging.ERROR)
    problem = model.load_problem(root, log)
    found: Findings = {}
    with tempfile.TemporaryDirectory() as work:
        judge = import_module("problemtools.judge").SubmissionsJudge(
            root=problem.testdata,
            output_validator=problem.output_validators.select(problem.format_version, problem.metadata),
            metadata=problem.metadata,
            base_dir=Path(work),
            context=import_module("problemtools.context").Context(),
            graders=problem.graders,
            diag=log,
        )
        judge.precompute(problem.submissions.submissions, TIME_LIMIT)
        for submission, own_judge in judge.judges().items():
            for result in own_judge.judge(TIME_LIMIT):
                node = result.test_node
                is_test = isinstance(node, model.TestCase)
                path = node.path if is_test else node.datadir.relative_to(root / "data")
                place = f"{submission.path.name} {path}"
                # orak reports groups only where they have scores.
                if is_test or node.is_root or problem.metadata.is_scoring():
                    found["verdicts", place] = result.verdict
                if problem.metadata.is_scoring():
                    found["scores", place] = float(result.score)
    return found


def generated_by_orak(orak: Path, root: Path) -> Findings:
    found: Findings = {}
    for result in orak_results(orak, root, "--keep-going"):
        for case in result["cases"]:
            place = f"{Path(result['submission']).name} {case['name']}"
            found["verdicts", place] = in_their_words(case["verdict"])
            if case["verdict"] == "AC":
                for extension, digits in zip(["in", "ans"], case["judge_message"].split(".")):
                    found["generated files", f"{case['name']}.{extension}"] = bytes.fromhex(digits)
    return found


def generated_by_bapctools(root: Path) -> Findings:
    def bt(*arguments: str) -> str:
        command = [sys.executable, "-m", "bapctools", *arguments, "--no-bar", "--jobs", "1"]
        ran = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
        return COLOUR.sub("", ran.stdout + ran.stderr)

    bt("generate", "--no-validators")
    found: Findings = {}
    for file in [*root.glob("data/**/*.in"), *root.glob("data/**/*.ans")]:
        found["generated files", str(file.relative_to(root / "data"))] = file.read_bytes()
    for submission, verdict, test in BAPCTOOLS_VERDICT.findall(bt("run", "--no-generate", "-v", "-aa")):
        found["verdicts", f"{submission} {test}"] = verdict
    bt("tmp", "--clean")
    return found


def are_equal(ours: object, theirs: object) -> bool:
    if isinstance(ours, float | int) and isinstance(theirs, float):
        # A double holds 15 digits, and a sum's last one depends on its order.
        return math.isclose(ours, theirs, rel_tol=1e-14)
    return ours == theirs


def compare(tool: str, seed: int, ours: Findings, theirs: Findings, counts: Counter[str]) -> None:
    if not theirs:
        sys.exit(f"{tool} gave no result for the seed {seed}")
    counts["packages"] += 1
    for key in sorted(ours.keys() | theirs.keys()):
        kind, place = key
        counts[kind] += 1
        if not are_equal(ours.get(key), theirs.get(key)):
            counts["differences"] += 1
            print(f"seed {seed}: {place}: orak has {ours.get(key)!r}, {tool} {theirs.get(key)!r}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("orak", type=Path)
    parser.add_argument("--packages", type=int, default=20, help="for each tool")
    parser.add_argument("--seed", type=int, default=0, help="of the first package")
    parser.add_argument("--tool", choices=["problemtools", "BAPCtools"], help="only this one")
    options = parser.parse_args()
    orak = options.orak.resolve()
    differences = 0
    for tool in [options.tool] if options.tool else ["problemtools", "BAPCtools"]:
        counts = Counter(differences=0)
        with tempfile.TemporaryDirectory() as contest:
            root = Path(contest).resolve() / "p"
            for seed in range(options.seed, options.seed + options.packages):
                # orak goes first, since BAPCtools writes into the package.
                if tool == "problemtools":
                    write_package(root, LegacyPackage(seed).files)
                    compare(tool, seed, legacy_by_orak(orak, root), legacy_by_problemtools(root), counts)
                else:
                    write_package(root, GeneratedPackage(seed).files)
                    compare(tool, seed, generated_by_orak(orak, root), generated_by_bapctools(root), counts)
        print(f"{tool}:", ", ".join(f"{count} {kind}" for kind, count in sorted(counts.items())))
        differences += counts["differences"]
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
