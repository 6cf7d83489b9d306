"""What the judge has written to its `orak-log`."""

from __future__ import annotations

from .draws import Draws


def _unescape(text: str) -> str:
    return "\\".join(piece.replace("\\n", "\n") for piece in text.split("\\\\"))


class Log:
    def __init__(self, text: str) -> None:
        # A last line with no end was cut short.
        self.lines = [line.partition(" ")[::2] for line in text.split("\n")[:-1]]
        said = dict(self.lines)
        self.has_ended = any(keyword in said for keyword in ("reject", "crash", "unread"))
        self.rejects = "reject" in said
        self.rejection_kind, _, self.rejection = _unescape(said.get("reject", "")).strip().partition(" ")
        self.crash = _unescape(said["crash"]) if "crash" in said else None
        # `None` if the judge was still reading as it ended.
        self.unread_words = int(said["unread"]) if "unread" in said else None
        self.scores = [float(rest) for keyword, rest in self.lines if keyword == "score"]

    def draws(self) -> Draws:
        draws = Draws()
        values: list[str] = []
        for keyword, rest in self.lines:
            if keyword in ("draw", "chance"):
                values = draws.values["chosen" if keyword == "draw" else "chance"]
                values.append(rest.split()[1])
            elif keyword == "more":
                values += rest.split()
        return draws
