"""Arrays of seeds, with a row for each. On a plane they have two columns."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as check
from . import _core
from ._arguments import Path
from ._dataset import Dataset, DatasetLayout, checked_leaves, is_dataset, seeds_of
from ._field import VectorField
from ._messages import tell
from ._options import is_path
from ._space import Space
from ._time.series import Series, head_of

Seeds = NDArray[np.float64]
SeedsLike = ArrayLike | Mapping[str, ArrayLike] | Dataset | Path
Domain = VectorField | Series | Dataset


def _read(path: Path, space: Space, columns: Sequence[str] = ()) -> Seeds:
    seeds, messages = _core.read_seeds(check.path(path), space.still, columns)
    tell(messages)
    return seeds


def world_seeds(seeds: Any, space: Space) -> Seeds:
    if is_path(seeds):
        return _read(seeds, space)
    return space.widened("the seeds", seeds_of(seeds) if is_dataset(seeds) else seeds)


def pathline_seeds(first: VectorField, options: dict[str, Any]) -> Seeds:
    """The default seeds of pathlines whose series is not known yet."""
    seeds, messages = _core.pathline_seeds(first._native, options)
    tell(messages)
    return np.array(seeds, np.float64).reshape(-1, 3)


def _space_of(field: Domain) -> Space:
    if is_dataset(field):
        return Space(DatasetLayout(checked_leaves(field), False).support)
    if not isinstance(field, VectorField | Series):
        raise TypeError(
            f"the field is of the type {type(field).__name__}; make it a clabi.VectorField first"
        )
    return head_of(field)._space


def _corners(**points: ArrayLike) -> tuple[list[list[float]], int]:
    """Each with three coordinates, and how many they came with."""
    lengths = [2, 3]
    corners = []
    for name, point in points.items():
        coordinates = check.listed(name, point, lengths)
        lengths = [len(coordinates)]
        corners.append([*coordinates, 0][:3])
    return corners, lengths[0]


def lattice_counts(space: Space, counts: ArrayLike) -> list[int]:
    """Gives three counts, from one for all axes or one for each."""
    axes = space.axes
    if isinstance(space.support, _core.Grid) and 1 in space.support.shape:
        axes = [axis for axis, points in enumerate(space.support.shape) if points > 1]
    each = np.repeat(counts, len(axes)) if np.ndim(counts) == 0 else counts
    return check.counts("counts", check.per_axis("counts", each, axes, 1), [3])


def lattice_seeds(field: Domain, counts: ArrayLike) -> Seeds:
    """The centres of equal boxes that fill the grid: one count for all axes, or one for each.

    They fill the bounds of a mesh, so some may miss its cells.
    """
    space = _space_of(field)
    return space.narrowed(_core.lattice_seeds(space.still, lattice_counts(space, counts)))


def random_seeds(field: Domain, count: int, random_seed: int = 0) -> Seeds:
    """Uniform in the cells. One `random_seed` gives the same points on every platform."""
    space = _space_of(field)
    key = check.whole("random_seed", random_seed)
    native = head_of(field)._native if isinstance(field, VectorField | Series) else space.still
    return space.narrowed(_core.random_seeds(native, check.whole("count", count), key))


def line_seeds(start: ArrayLike, end: ArrayLike, count: int) -> Seeds:
    """Evenly along a segment, with one on each end. A single seed lies in the middle."""
    (first, last), width = _corners(start=start, end=end)
    return _core.line_seeds(first, last, check.whole("count", count))[:, :width]


def plane_seeds(corner: ArrayLike, first: ArrayLike, second: ArrayLike, counts: ArrayLike) -> Seeds:
    """A lattice on the parallelogram whose edges run from `corner` to `first` and to `second`."""
    (origin, one, other), width = _corners(corner=corner, first=first, second=second)
    return _core.plane_seeds(origin, one, other, check.counts("counts", counts, [2]))[:, :width]


def sphere_seeds(
    field: Domain, center: ArrayLike, radius: float, count: int, random_seed: int = 0
) -> Seeds:
    """Uniform inside a sphere, or a circle on a plane. On a curved surface they lie in that."""
    space = _space_of(field)
    middle = space.widened("center", center)
    if len(middle) != 1:
        check.refuse("center", center, "one point")
    seeds = _core.sphere_seeds(
        space.still,
        middle[0].tolist(),
        check.number("radius", radius),
        check.whole("count", count),
        check.whole("random_seed", random_seed),
    )
    return space.narrowed(seeds)


def read_seeds(path: Path, field: Domain, *, columns: Sequence[str] | None = None) -> Seeds:
    """A seed for each row of a table or of a NumPy file, or for each point of a VTK file.

    `columns` has a name for each column of a table, in place of its header.
    """
    space = _space_of(field)
    names = [] if columns is None else check.words("columns", columns)
    return space.narrowed(_read(path, space, names))
