"""Random packages in the legacy format, for problemtools. Line i of a test tells submission i what to do."""

from random import Random

SUBMISSIONS = 3

SUBMISSION = r"""
#include <stdio.h>
#include <string.h>
int main(void) {
    char line[200];
    for (int i = 0; i <= INDEX; i++)
        if (!fgets(line, sizeof line, stdin)) return 1;
    if (!strcmp(line, "crash\n")) return 1;
    fputs(line, stdout);
}
"""

# Accepts any number, as the score. With the argument `strict`, it must be 1 or more.
VALIDATOR = r"""
#include <signal.h>
#include <stdio.h>
#include <string.h>
int main(int count, char **arguments) {
    char text[4096];
    double score;
    signal(SIGPIPE, SIG_IGN);
    if (INTERACTIVE) {
        fwrite(text, 1, fread(text, 1, sizeof text, fopen(arguments[1], "r")), stdout);
        fflush(stdout);
    }
    if (scanf("%lf", &score) != 1) return 43;
    for (int i = 4; i < count; i++)
        if (!strcmp(arguments[i], "strict") && score < 1) return 43;
    snprintf(text, sizeof text, "%sscore.txt", arguments[3]);
    if (SCORES) fprintf(fopen(text, "w"), "%.17g\n", score);
    return 42;
}
"""

GRADER = r"""
#include <stdio.h>
#include <string.h>
int main(int count, char **arguments) {
    char verdict[9], last[9] = "AC";
    double score, total = count;
    while (scanf("%8s %lf", verdict, &score) == 2) {
        total = total / 2 + score;
        if (strcmp(verdict, "AC")) strcpy(last, verdict);
    }
    printf("%s %.9f\n", last, total);
}
"""

ANSWER = "Yes 100.0"
NEAR_ANSWERS = [
    "yes 100.0",
    "Yes  100.0",
    " Yes 100.0",
    "Yes 100",
    "Yes 1e2",
    "Yes 100.05",
    "Yes 100.0 0",
    "Yes",
]
COMPARE_FLAGS = [
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance 1e-3",
    "float_absolute_tolerance 0.01",
]
SCORES = ["0", "0.5", "1", "7", "33.3333333", "0.0000004", "999999999.5"]
NAMES = ["1", "1-big", "10", "2", "a", "a.b", "a_1", "B"]


class LegacyPackage:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.is_scoring = self.chance(0.75)
        self.is_custom = self.chance(0.6)
        self.files: dict[str, str] = {}
        self.add_problem()
        for index in range(SUBMISSIONS):
            self.files[f"submissions/accepted/s{index}.c"] = SUBMISSION.replace("INDEX", str(index))
        self.add_settings("data")
        self.add_group("data/sample", depth=0)
        self.add_group("data/secret", depth=2)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def add_problem(self) -> None:
        lines = ["name: Random", "type: scoring" if self.is_scoring else "type: pass-fail"]
        if self.is_custom:
            is_interactive = self.chance(0.3)
            scores = self.is_scoring and self.chance(0.6)
            lines.append("validation: custom" + " interactive" * is_interactive + " score" * scores)
            source = VALIDATOR.replace("INTERACTIVE", str(int(is_interactive)))
            self.files["output_validators/v.c"] = source.replace("SCORES", str(int(scores)))
        if self.chance(0.2):
            lines.append("validator_flags: " + ("strict" if self.is_custom else "case_sensitive"))
        self.files["problem.yaml"] = "\n".join(lines) + "\n"

    def add_settings(self, folder: str) -> None:
        choices = {"output_validator_flags": ["", "strict"] if self.is_custom else ["", *COMPARE_FLAGS]}
        if self.is_scoring:
            choices |= {
                "on_reject": ["break", "continue", "continue"],
                "accept_score": SCORES,
                "reject_score": ["0", "-1", "0.25"],
                "grading": ["default", "default", "custom"],
            }
        settings = {key: self.random.choice(values) for key, values in choices.items() if self.chance(0.4)}
        # No group may inherit `ignore_sample`, so the two below the top always state their flags.
        if self.is_scoring and (folder.count("/") < 2 or self.chance(0.5)):
            flags = [
                self.random.choice(["", "sum", "avg", "min", "max"]),
                self.random.choice(["", "worst_error", "first_error", "always_accept"]),
                self.random.choice(["", "accept_if_any_accepted"]),
            ]
            if folder == "data" and self.chance(0.5):
                flags.append("ignore_sample")
                settings["on_reject"] = "continue"
            settings["grader_flags"] = " ".join(flags)
        if settings.get("grading") == "custom":
            self.files["graders/g.c"] = GRADER
        lines = [f"{key}: '{value}'\n" for key, value in settings.items()]
        self.files[f"{folder}/testdata.yaml"] = "".join(lines)

    def add_group(self, folder: str, depth: int) -> None:
        self.add_settings(folder)
        for name in self.random.sample(NAMES, self.random.randint(1, 3)):
            if depth > 0 and self.chance(0.5):
                self.add_group(f"{folder}/{name}", depth - 1)
            else:
                self.files[f"{folder}/{name}.in"] = "".join(self.move() + "\n" for _ in range(SUBMISSIONS))
                self.files[f"{folder}/{name}.ans"] = ANSWER + "\n"

    def move(self) -> str:
        if self.chance(0.15):
            return self.random.choice(["crash", "wrong"])
        if self.is_custom:
            return self.random.choice(SCORES)
        return self.random.choice(NEAR_ANSWERS) if self.chance(0.4) else ANSWER
