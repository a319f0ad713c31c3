"""Lines as matplotlib and VTK give them: a half for each direction, with a point at each step."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._block import offsets_of, ranges
from .._line_arrays import LineArrays

# Where steps adapt, a line turns by about this many radians at a point.
_TURN = 0.1


class Halves:
    """Each half starts at its seed. The forward ones of all seeds come before the backward ones.

    The points are put along the traced lines, from `least` to `most` apart and closest in bends.
    Those lengths are multiples of `unit`, which may have a value for each traced point. A half ends
    after `max_steps`.
    """

    def __init__(
        self,
        lines: LineArrays,
        direction: str,
        least: float,
        most: float,
        unit: Any = 1.0,
        max_steps: float = np.inf,
    ) -> None:
        seeds = lines.offsets[:-1] + lines.seed_place
        sizes = lines.offsets[1:] - seeds
        senses = np.ones(len(seeds), np.int64)
        if direction == "both":
            behind = np.where(sizes > 0, lines.seed_place + 1, 0)
            seeds, sizes, senses = np.tile(seeds, 2), np.r_[sizes, behind], np.r_[senses, -senses]
        along = ranges(np.zeros_like(sizes), sizes)
        traced = np.repeat(seeds, sizes) + np.repeat(senses, sizes) * along
        units = np.broadcast_to(unit, len(lines.points))[traced]
        progress = np.cumsum(_steps(lines.points[traced], along == 0, least * units, most * units))

        offsets = offsets_of(sizes)
        first, last = np.zeros((2, len(sizes)))
        first[sizes > 0] = progress[offsets[:-1][sizes > 0]]
        last[sizes > 0] = progress[offsets[1:][sizes > 0] - 1]
        # A last step that is only rounding is joined to the one before.
        steps = np.maximum(np.ceil(last - first - 1e-3), last > first)
        self.is_cut = steps > max_steps
        self.sizes = np.where(steps > 0, np.minimum(steps, max_steps) + 1, 0).astype(np.int64)
        self.offsets = offsets_of(self.sizes)
        marks = np.repeat(first, self.sizes) + ranges(np.zeros_like(self.sizes), self.sizes)
        whole = (self.sizes > 0) & ~self.is_cut
        marks[self.offsets[1:][whole] - 1] = last[whole]

        places = np.interp(marks, progress, np.arange(len(traced))) if len(marks) else marks
        self._before = traced[np.floor(places).astype(np.int64)]
        self._after = traced[np.ceil(places).astype(np.int64)]
        self._part = (places % 1)[:, None]

    def at_points(self, rows: NDArray[Any]) -> NDArray[np.float64]:
        """Interpolates values that have a row for each traced point."""
        before = rows[self._before].astype(np.float64)
        return np.asarray(before + self._part * (rows[self._after] - before))


def _steps(points: NDArray[Any], is_seed: NDArray[Any], least: Any, most: Any) -> NDArray[Any]:
    """Says how many steps it takes to each point from the one before, and 1 for a seed."""
    chords = np.diff(points, axis=0, prepend=points[:1])
    lengths = np.sqrt(np.einsum("ij,ij->i", chords, chords))
    lengths[is_seed] = 0
    pairs = lengths * np.roll(lengths, 1)
    cosines = np.einsum("ij,ij->i", chords, np.roll(chords, 1, axis=0))
    cosines = np.divide(cosines, pairs, out=np.ones_like(pairs), where=pairs > 0)
    turns = np.arccos(np.clip(cosines, -1, 1))
    return np.where(is_seed, 1, np.clip(turns / _TURN, lengths / most, lengths / least))
