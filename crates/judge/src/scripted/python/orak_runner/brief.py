"""A value as a report shows it: short, and the same in every run."""

from itertools import islice

_LISTED_ITEMS = 12
_LONGEST_WORD = 42
_DEEPEST = 2


def brief(value: object, depth: int = 0) -> str:
    """Never calls the judge's own `__repr__`, which may be slow or tell an address."""
    if isinstance(value, (list, tuple, set, frozenset)):
        items = [brief(item, depth + 1) for item in islice(value, _LISTED_ITEMS if depth < _DEEPEST else 0)]
        if len(value) > len(items):
            items.append(f"… {len(value) - len(items)} more")
        opening, closing = "[]" if isinstance(value, list) else "()" if isinstance(value, tuple) else "{}"
        return opening + ", ".join(items) + closing
    if type(value) in (str, bytes, int, float, bool, complex, range, type(None)):
        text = repr(value)
    elif type(value).__module__ in ("fractions", "decimal"):
        text = str(value)
    else:
        text = f"<{type(value).__name__}>"
    return text if len(text) <= _LONGEST_WORD else text[:_LONGEST_WORD] + "…"
