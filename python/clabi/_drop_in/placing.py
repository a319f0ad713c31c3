"""Chooses the lines of a streamplot, in a square whose sides are 1 long.

As in matplotlib, the square is cut into slots, and a line ends before a slot that has one already.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import quietly
from .._line_arrays import Line
from .._tracer import Tracer
from .halves import Halves

# Most seeds of a larger batch would be covered by the lines of its first ones.
_BATCH = 128


@dataclass
class Placing:
    tracer: Tracer
    # The slots along x and y.
    counts: NDArray[np.int64]
    direction: Any
    min_length: float
    max_length: float
    is_broken: bool
    step_scale: float
    error_scale: float

    def lines(self, seeds: Line | None) -> Iterator[Line]:
        """Gives lines that run with the flow. By default each free slot in turn has a seed."""
        every = self._rim_inwards() if seeds is None else seeds
        slots = self._slots(every)
        taken: set[int] = set()

        def is_open(seed: int) -> bool:
            return slots[seed] not in taken or (seeds is not None and not self.is_broken)

        waiting = filter(is_open, range(len(every)))
        while batch := list(islice(waiting, _BATCH)):
            for seed, halves in zip(batch, self._trace(every[batch]), strict=True):
                if not is_open(seed):
                    continue
                own = {slots[seed]}
                behind, ahead = (self._free_part(half, taken, own) for half in halves)
                line = np.concatenate([behind[::-1], ahead[min(len(behind), 1) :]])
                if np.linalg.norm(np.diff(line, axis=0), axis=1).sum() > max(self.min_length, 0):
                    taken |= own
                    yield line

    def _rim_inwards(self) -> Line:
        """The slots' centres, ring by ring and anticlockwise from the lower left."""
        right, top = self.counts - 1
        x, y = (each.ravel() for each in np.indices(self.counts.tolist()))
        gaps = np.array([y, right - x, top - y, x])
        side = gaps.argmin(axis=0)
        order = np.lexsort([np.choose(side, [x, y, -x, -y]), side, gaps.min(axis=0)])
        return np.column_stack([x / max(right, 1), y / max(top, 1)])[order]

    def _slots(self, points: Line) -> list[int]:
        x, y = np.rint(points * (self.counts - 1)).astype(np.int64).T
        return list((x + self.counts[0] * y).tolist())

    def _trace(self, seeds: Line) -> Iterator[tuple[Line, Line]]:
        """Gives the backward and the forward half from each seed."""
        step = self.step_scale / max(*self.counts, 10)
        length = self.max_length / (2 if self.direction == "both" else 1)
        with quietly():
            lines = self.tracer.trace(
                seeds,
                direction=self.direction,
                # A broken line has run out of slots by then.
                max_length=min(length, 2 * self.counts.max()) if self.is_broken else length,
                max_step=float(np.clip(step * min(self.tracer.field.shape) / 4, 0.01, 1)),
                tolerance=max(5e-5 * self.error_scale, 1e-7),
            )
        halves = Halves(lines, self.direction, step / 8, step)
        points = halves.at_points(lines.points)
        parts = [points[start:end] for start, end in pairwise(halves.offsets.tolist())]
        nothing = [points[:0]] * len(seeds)
        if self.direction == "both":
            return zip(parts[len(seeds) :], parts[: len(seeds)], strict=True)
        pair = (nothing, parts) if self.direction == "forward" else (parts, nothing)
        return zip(*pair, strict=True)

    def _free_part(self, half: Line, taken: set[int], own: set[int]) -> Line:
        """Adds the slots that the half passes to `own`."""
        for index, (before, slot) in enumerate(pairwise(self._slots(half)), 1):
            if self.is_broken and slot != before and (slot in taken or slot in own):
                return half[:index]
            own.add(slot)
        return half
