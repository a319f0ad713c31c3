"""The library's points have three coordinates. On a plane, Python's have two."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments as check
from . import _core
from ._errors import InputError


class Space:
    def __init__(self, grid: _core.Grid) -> None:
        self.grid = grid
        self.least, self.greatest = grid.bounds()
        flat = [axis for axis in range(3) if self.least[axis] == self.greatest[axis]]
        self.across = flat[-1] if flat else None
        self.axes = [axis for axis in range(3) if axis != self.across]

    def narrowed(self, points: NDArray[Any]) -> NDArray[Any]:
        """A view of the columns that Python's points have."""
        first, second = self.axes[:2]
        return points[:, first : self.axes[-1] + 1 : second - first]

    def widened(self, name: str, given: Any) -> NDArray[np.float64]:
        """Rows of three coordinates, from one point or an array of them."""
        points = check.floats(name, given)
        if points.shape == (0,):
            return np.empty((0, 3))
        if points.ndim == 0 or points.shape[-1] not in (3, len(self.axes)):
            raise InputError(
                f"{name} must have the shape (n, {len(self.axes)}), with a row for each point, but "
                f"the shape is {points.shape}"
            )
        rows = points.reshape(-1, points.shape[-1])
        if self.across is not None and rows.shape[1] == 2:
            rows = np.insert(rows.astype(np.float64), self.across, self.least[self.across], axis=1)
        return np.require(rows, np.float64, ["C", "A"])
