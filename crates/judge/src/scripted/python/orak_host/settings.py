"""What `orak export` found out about the judge."""

from __future__ import annotations

import json
import os

TOP = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

with open(os.path.join(TOP, "settings.json"), encoding="utf-8") as _file:
    _stated = json.load(_file)

# The script or the executable to start.
ENTRY = os.path.join(TOP, _stated["entry"])
IS_PYTHON: bool = _stated["is_python"]
OUTPUT_LIMIT_MIB: int = _stated["output_limit_mib"]
# The file in the feedback folder that takes the score, and what it holds for full marks.
SCORE_FILE: str | None = _stated["score_file"]
FULL_SCORE: int = _stated["full_score"]
# For each kind of draw that the judge makes in mid-game, the ends of all its ranges.
LATER_RANGES: dict[str, list[str]] = _stated["later_ranges"]
