"""Works out how a pair of PLOT3D files is laid out, which the files do not say.

VTK's own guess misreads some. Here a layout counts only if it accounts for the grid's every number.
"""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ._errors import note, refusal

_GRID_ENDINGS = [".xyz", ".x", ".g", ".grd", ".grid", ".p3d"]
_SOLUTION_ENDINGS = [".q", ".sol"]
_HEAD_BYTES = 1 << 20
_TEXT_START = re.compile(rb"\s*\d+([ \t,]+\d+){0,2}[ \t,]*\r?\n|\s*(\d+[\s,]+){4}")


class Header(NamedTuple):
    # "<" or ">", or None for text.
    byte_order: str | None
    has_markers: bool
    has_block_count: bool
    shapes: list[tuple[int, ...]]

    def size(self, per_point: int, per_block: int = 0, records: int = 1) -> int:
        """Of the whole file: bytes, or for text numbers. A block has that many records."""
        blocks = len(self.shapes)
        whole_numbers = self.has_block_count + blocks * len(self.shapes[0])
        whole_numbers += self.has_markers * 2 * (self.has_block_count + 1 + records * blocks)
        values = per_point * sum(map(math.prod, self.shapes)) + per_block * blocks
        return whole_numbers * (4 if self.byte_order else 1) + values


class Pair(NamedTuple):
    grid: Path
    solution: Path
    header: Header
    is_double: bool
    has_blanking: bool


def _headers(path: Path) -> Iterator[Header]:
    """Each way to read the file's start as the sizes of its blocks."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    starts: list[tuple[str | None, list[int]]]
    if _TEXT_START.match(head):
        words = itertools.takewhile(bytes.isdigit, head.replace(b",", b" ").split())
        starts = [(None, [int(word[:18]) for word in words])]
    else:
        starts = [(o, np.frombuffer(head, f"{o}i4", len(head) // 4).tolist()) for o in "<>"]
    flags = [False, True]
    for (order, all_words), markers, counted, rank in itertools.product(
        starts, flags, flags, [3, 2]
    ):
        if len(all_words) < 5 - 3 * (order is None) or (markers and order is None):
            continue
        blocks = all_words[markers] if counted else 1
        first = (1 + 2 * markers) * counted + markers
        sizes = all_words[first : first + rank * max(blocks, 0)]
        if not sizes or len(sizes) != rank * blocks or min(sizes) < 1:
            continue
        if not markers or all_words[first - 1] == 4 * len(sizes):
            shapes = [tuple(sizes[i : i + rank]) for i in range(0, len(sizes), rank)]
            yield Header(order, markers, counted, shapes)


def _size(path: Path, header: Header) -> int:
    if header.byte_order:
        return path.stat().st_size
    with path.open("rb") as file:
        return sum(len(line.replace(b",", b" ").split()) for line in file)


def _pairs(grid: Path, solution: Path) -> Iterator[Pair]:
    """The layouts that the grid fills exactly, and whose sizes the solution repeats."""
    others = list(_headers(solution))
    headers = [header for header in _headers(grid) if header in others]
    if not headers:
        return
    size = _size(grid, headers[0])
    for header, blanking in itertools.product(headers, [False, True]):
        rank = len(header.shapes[0])
        for width in [4, 8] if header.byte_order else [1]:
            if size != header.size(rank * width + blanking * min(width, 4)):
                continue
            # OVERFLOW adds numbers to a solution.
            if _size(solution, header) < header.size((rank + 2) * width, 4 * width, records=2):
                text = f"{solution}: it is too short for a PLOT3D solution on the grid {grid}"
                raise refusal("malformed_file", f"{text}; give the whole Q file")
            yield Pair(grid, solution, header, width != 4, blanking)


def _partners(path: Path) -> list[Path]:
    """The files beside one whose names would make a pair with it."""
    endings = {each: _SOLUTION_ENDINGS for each in _GRID_ENDINGS}
    endings |= {each: _GRID_ENDINGS for each in _SOLUTION_ENDINGS}
    found = [path.with_suffix(ending) for ending in endings.get(path.suffix.lower(), [])]
    for own, other in [("xyz", "q"), ("q", "xyz")]:
        if path.stem.endswith(own):
            found.append(path.with_name(path.stem.removesuffix(own) + other + path.suffix))
    return [each for each in found if each.is_file()]


def find_pair(paths: Sequence[Path]) -> Pair | None:
    """From a grid and its solution in either order, or from one whose partner lies beside it."""
    if len(paths) not in (1, 2) or not all(path.is_file() for path in paths):
        return None
    for other in paths[1:] or _partners(paths[0]):
        if pair := next(itertools.chain(_pairs(paths[0], other), _pairs(other, paths[0])), None):
            if len(paths) == 1:
                note("partner_found", f"{paths[0]} is read together with {other}")
            return pair
    if any(path.suffix.lower() in (".q", ".p3d") for path in paths):
        raise refusal(
            "parts_disagree",
            f"{' and '.join(map(str, paths))}: PLOT3D needs a whole grid and a solution with the "
            "same blocks; give the two paths in a list",
        )
    return None
