"""What a judge gets from `import orak`."""

from .drawn_random import fair

__all__ = ["fair"]
