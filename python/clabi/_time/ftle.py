"""A field of finite-time Lyapunov exponents."""

from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from .. import _arguments as check
from .. import _core
from .._arguments import Path
from .._options import PictureOptions, for_drawing
from .._space import Space


class FtleField:
    """Finite-time Lyapunov exponents: ln of the flow's greatest stretch, over the duration.

    `x`, `y` and `z` list where the particles started. On a turned grid or slice, they have the
    shape of `values`.
    """

    def __init__(self, native: _core.Ftle, space: Space) -> None:
        """The exponents come from `ftle` and `Tracer.ftle`."""
        self._native = native
        self._space = space

    def _coordinate(self, axis: int) -> NDArray[np.float64]:
        grid = self._native.grid
        steps = np.multiply(grid.direction, grid.spacing) * (np.array(grid.shape) > 1)
        if np.array_equal(steps, np.diag(steps.diagonal())):
            return np.asarray(grid.origin[axis] + steps[axis, axis] * np.arange(grid.shape[axis]))
        indices = np.indices(self.values.shape)[::-1]
        return np.asarray(grid.origin[axis] + np.tensordot(steps[axis], indices, 1))

    @property
    def x(self) -> NDArray[np.float64]:
        """Where the particles started along x."""
        return self._coordinate(0)

    @property
    def y(self) -> NDArray[np.float64]:
        """As `x`."""
        return self._coordinate(1)

    @property
    def z(self) -> NDArray[np.float64]:
        """As `x`."""
        return self._coordinate(2)

    @property
    def values(self) -> NDArray[np.float32]:
        """The exponents, read-only and indexed [z, y, x]. Those of lost particles are NaN."""
        return self._native.values()

    @property
    def lost(self) -> int:
        """How many particles started outside, left the domain, or ended early."""
        return self._native.lost

    def write(self, path: Path) -> None:
        """Writes .vti or .npz. An old file stays whole until the new one is complete."""
        self._native.write(check.path(path))

    def write_picture(self, path: Path, **options: Unpack[PictureOptions]) -> None:
        """Draws as `Streamlines.write_picture` does. Of a volume it draws the middle layer."""
        self._native.write_picture(check.path(path), self._space.still, for_drawing(options))

    def __repr__(self) -> str:
        shape = " x ".join(map(str, self._native.grid.shape))
        return f"<clabi.FtleField of {shape} points; lost: {self.lost}>"
