"""Random 2025-09 packages whose tests are in `generators.yaml`, for BAPCtools."""

import json
from random import Random
from typing import Any

# The order of a set tells PyPy from CPython. It fails for some seeds if asked to, and may write its own files.
PYTHON_GENERATOR = """
import sys
arguments = sys.argv[1:]
if "picky" in arguments and int(arguments[-1]) % 2:
    sys.exit(1)
seen = set()
for number in (3, 1, 2):
    seen.add(number)
text = f"{arguments} {seen} {{first}}\\n"
if "testcase" in arguments:
    open("testcase.in", "w").write(text)
    open("testcase.ans", "w").write("written\\n")
else:
    print(text, end="")
"""

C_GENERATOR = r"""
#include <stdio.h>
int main(int count, char **arguments) {
    for (int i = 1; i < count; i++) printf("[%s]", arguments[i]);
    puts("{{second}}");
}
"""

# Prints its word, and then the length of the input.
SUBMISSION = r"""
#include <stdio.h>
int main(void) {
    int length = 0;
    while (getchar() != EOF) length++;
    printf("WORD %d\n", length);
    return CRASHES && length % 3 == 0;
}
"""

# Reports the test's files in hexadecimal. It rejects the word that is its last argument.
VALIDATOR = r"""
#include <stdio.h>
#include <string.h>
int main(int count, char **arguments) {
    char text[4096];
    snprintf(text, sizeof text, "%sjudgemessage.txt", arguments[3]);
    FILE *message = fopen(text, "a");
    for (int i = 1; i < 3; i++) {
        FILE *file = fopen(arguments[i], "rb");
        for (int byte; (byte = fgetc(file)) != EOF;) fprintf(message, "%02x", byte);
        fputc('.', message);
    }
    return scanf("%99s", text) == 1 && strcmp(text, arguments[count - 1]) ? 42 : 43;
}
"""

CONSTANTS = [
    "5",
    "1_000",
    "0x1F",
    "0o17",
    "-007",
    "+3",
    "1e9",
    "1e-6",
    "0.10",
    "2.5e+20",
    "'1_000'",
    "no",
    "true",
]
ARGUMENTS = [
    "7",
    "-n  3",
    "'a b'",
    r'"c\$\""',
    "x#y",
    r"p\ q",
    "''",
    "{{first}}",
    "{{second.value}}",
    "{name}",
]
SOLUTIONS = ["/submissions/accepted/one.c", "/submissions/accepted/two.c"]
TEXTS = ["1 2", "3\n", "a\n\nb", " x ", "é"]


class GeneratedPackage:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.serial = 0
        # The keys of finished entries that `include` can name.
        self.includable: list[str] = []
        first, second = self.random.choices(CONSTANTS, k=2)
        top = {"solution": SOLUTIONS[0], "data": {"sample": self.group(0), "secret": self.group(2)}}
        self.files = {
            "problem.yaml": "problem_format_version: 2025-09\nname: Random\nlimits: {time_limit: 10}\n"
            f"constants:\n  first: {first}\n  second:\n    value: {second}\n",
            "generators/generators.yaml": json.dumps(top, indent=1, ensure_ascii=False),
            "generators/g.py": PYTHON_GENERATOR,
            "generators/g.c": C_GENERATOR,
            "generators/manual/bare.in": "bare\n",
            "generators/manual/full.in": "full\n",
            "generators/manual/full.ans": "copied\n",
            "output_validator/v.c": VALIDATOR,
        }
        for name, crashes in [("accepted/one", "0"), ("accepted/two", "0"), ("rejected/odd", "1")]:
            source = SUBMISSION.replace("WORD", name.split("/")[1]).replace("CRASHES", crashes)
            self.files[f"submissions/{name}.c"] = source

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def settings(self) -> dict[str, Any]:
        return {"output_validator_args": self.random.choice([[], ["odd"], ["odd", "{{first}}"]])}

    def group(self, depth: int) -> dict[str, Any]:
        group: dict[str, Any] = {}
        if self.chance(0.3):
            group["random_salt"] = self.random.choice(["salt", "12", 12, ""])
        if self.chance(0.3):
            group["solution"] = self.random.choice(SOLUTIONS)
        if self.chance(0.4):
            group["test_group.yaml"] = self.settings()
        if self.includable and self.chance(0.4):
            group["include"] = [self.random.choice(self.includable)]
        children = {}
        is_numbered = self.chance(0.6)
        for _ in range(self.random.randint(1, 3)):
            self.serial += 1
            # A map is read in the order of the alphabet, which must be that of the includes.
            key = f"k{self.serial:02}"
            children[key] = self.group(depth - 1) if depth > 0 and self.chance(0.4) else self.test()
            if "count" not in children[key]:
                self.includable.append(key)
        group["data"] = [{key: child} for key, child in children.items()] if is_numbered else children
        return group

    def test(self) -> dict[str, Any]:
        test: dict[str, Any] = {}
        if self.chance(0.3):
            test["count"] = self.random.choice([1, 2, "9..=10", "-1..=1", [5, 20], [3, 2]])
        if self.chance(0.7):
            test["generate"] = self.command(has_count="count" in test)
            test["retries"] = 2
        elif self.chance(0.5):
            test["copy"] = self.random.choice(["manual/bare", "manual/full"])
        # BAPCtools makes equal rules only once, whatever their solutions. The serial number keeps them apart.
        if "generate" not in test and ("copy" not in test or self.chance(0.3)):
            test["in"] = f"{self.serial}{self.random.choice(TEXTS)}"
        if self.chance(0.2):
            test["ans"] = self.random.choice(TEXTS)
        if self.chance(0.2) or "copy" in test:
            test["yaml"] = {"description": f"test {self.serial}"} | (
                self.settings() if self.chance(0.5) else {}
            )
        return test

    def command(self, has_count: bool) -> str:
        words = ["g.py" if self.chance(0.3) else "g.c", str(self.serial), *self.random.sample(ARGUMENTS, 2)]
        if has_count and self.chance(0.5):
            words.append("n={count}")
        words.append(self.random.choice(["", "{seed}", "--seed={seed:2}", "picky {seed}"]))
        return " ".join(words)
