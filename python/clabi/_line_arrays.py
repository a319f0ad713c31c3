"""The arrays of a trace's result, which plots and PolyData are made from."""

import enum
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._field import VectorField
from ._space import Space
from ._values import as_attribute

Line = NDArray[np.float64]


class Reason(enum.IntEnum):
    """Why a line ends, numbered as in VTK."""

    not_traced = 0
    left_domain = 1
    seed_outside = 2
    invalid_value = 3
    max_length = 4
    max_steps = 5
    stagnant = 6
    closed_loop = 7
    too_close = 8
    max_time = 9
    stop_condition = 10
    max_crossings = 11


class LineArrays:
    """The base of `Streamlines`."""

    def __init__(
        self,
        native: _core.Lines,
        space: Space,
        options: Mapping[str, Any],
        field: VectorField | None = None,
    ) -> None:
        """Lines come from `trace` and `Tracer.trace`, which ran with these options."""
        self._native = native
        self._space = space
        self._names: list[str] = list(options.get("attributes", []))
        # A picture follows these.
        self._shape = {name: options[name] for name in ("section", "bounds") if name in options}
        self._field = field

    @cached_property
    def _world_points(self) -> Line:
        points = self._native.world_points()
        points.flags.writeable = False
        return points

    @cached_property
    def _offsets(self) -> NDArray[np.int64]:
        return self._native.offsets()[:, 0]

    @property
    def points(self) -> Line:
        """The world points of all lines, a row for each. They are computed on first use."""
        return self._space.narrowed(self._world_points)

    @property
    def offsets(self) -> NDArray[np.int64]:
        """Line i is `points[offsets[i]:offsets[i + 1]]`."""
        return self._offsets

    @property
    def local_points(self) -> NDArray[np.float32]:
        """The points as they were traced, not copied: three columns in the grid's own frame."""
        return self._native.local_points()

    @property
    def to_world(self) -> NDArray[np.float64]:
        """The 4 x 4 matrix that takes `local_points`, as columns with a 1 below, to the world."""
        matrix = np.identity(4)
        matrix[:3, :3], matrix[:3, 3] = self._native.to_world()
        return matrix

    @property
    def reason_forward(self) -> NDArray[np.uint8]:
        """For each line, the `Reason` that it ends downstream."""
        return self._native.forward()

    @property
    def reason_backward(self) -> NDArray[np.uint8]:
        """For each line, the `Reason` that it ends upstream."""
        return self._native.backward()

    @property
    def seed_place(self) -> NDArray[np.uint32]:
        """For each line, how many of its points come before the seed."""
        return self._native.seed_place()

    @property
    def steps(self) -> NDArray[np.uint32]:
        """For each line, its steps in both directions together."""
        return self._native.steps()

    @property
    def attributes(self) -> dict[str, NDArray[np.float32]]:
        """The values at `points`, by the names that asked for them.

        On a plane, velocity has two components, and vorticity is the one across it.
        """
        return {n: as_attribute(n, self._native.attribute(n), self._space) for n in self._names}
