"""The parts of a mesh as the compiled module takes them, and the arrays that lie on a mesh."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arguments as check
from . import _core
from ._arguments import Floats
from ._errors import refusal
from ._units import NO_UNIT, CommonUnit

Indices = NDArray[np.integer[Any]]

# VTK's numbers for these types of cell.
TRIANGLE, POLYGON, QUAD, TETRAHEDRON, HEXAHEDRON, POLYHEDRON = 5, 7, 9, 10, 12, 42


class Cells(NamedTuple):
    """As in clabi::UnstructuredGrid. Each array is contiguous, and in the machine's byte order."""

    types: Indices
    offsets: Indices | None
    connectivity: Indices


class Block(NamedTuple):
    """The twin of clabi::MeshBlock."""

    # A grid, the cells, or the points along each index of a curvilinear grid.
    layout: _core.Grid | Cells | tuple[int, ...]
    # x, y and perhaps z. Each has one index, or is indexed [i, j, k].
    points: Sequence[Floats] = ()
    hidden: Indices | None = None


def offsets_of(sizes: Any) -> Indices:
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def ranges(starts: Indices, sizes: Indices) -> Indices:
    """The indices from each start on, as many as its size, one run after another."""
    offsets = offsets_of(sizes)
    return np.asarray(np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], sizes))


def joined(parts: Sequence[Cells]) -> Cells:
    """The cells of all parts in turn. Each part has offsets, and one part alone is not copied."""
    if len(parts) == 1:
        return parts[0]
    offsets = [np.asarray(part.offsets, np.int64) for part in parts]
    sizes = [np.diff(each) for each in offsets]
    types = [np.broadcast_to(part.types, n.shape) for part, n in zip(parts, sizes, strict=True)]
    entries = [part.connectivity[o[0] : o[-1]] for part, o in zip(parts, offsets, strict=True)]
    return Cells(
        np.concatenate(types, dtype=np.int64),
        offsets_of(np.concatenate(sizes)),
        np.concatenate(entries, dtype=np.int64),
    )


@dataclass(frozen=True)
class Rows:
    """How arrays with a row for each point or cell lie on a mesh."""

    support: _core.Mesh
    on_cells: bool
    unit: CommonUnit = NO_UNIT

    @property
    def counts(self) -> tuple[int, int]:
        return self.support.point_count(), self.support.cell_count()

    def fit(self, name: str, values: Any, widths: Sequence[int]) -> list[Floats]:
        return columns(name, values, widths, self.counts, [self.on_cells])[0]

    def array(self, name: str, values: Any, widths: Sequence[int]) -> tuple[list[Floats], bool]:
        """With whether it is on cells, which its length tells."""
        return columns(name, values, widths, self.counts, [self.on_cells, not self.on_cells])


def columns(
    name: str, values: Any, widths: Sequence[int], counts: Sequence[int], places: Sequence[bool]
) -> tuple[list[Floats], bool]:
    """The components of `values`, and the first of `places` that they fit: True for cells.

    They come as rows or as columns, or as a list with the rows of each block of cells.
    """
    if isinstance(values, tuple | list) and values and all(hasattr(v, "shape") for v in values):
        unit = CommonUnit(is_open=True)
        parts = [check.floats(name, each, unit) for each in values]
        ways, shape = [parts], str([part.shape for part in parts])
        if len({part.shape[1:] for part in parts}) == 1 and all(p.ndim in (1, 2) for p in parts):
            length = sum(map(len, parts))
            if length == counts[True]:
                rows = parts[0] if len(parts) == 1 else np.concatenate(parts)
                ways.append(list(rows.reshape(length, -1).T))
    else:
        array = check.floats(name, values)
        tables = [array.T, array] if array.ndim == 2 else [array[np.newaxis]]
        ways, shape = [list(table) for table in tables if len(table) in widths], str(array.shape)
    for on_cells in places:
        for way in ways:
            if len(way) in widths and all(each.shape == (counts[on_cells],) for each in way):
                return way, on_cells
    wanted = " or ".join(f"{counts[p]} {'cells' if p else 'points'}" for p in sorted(places))
    raise refusal(
        "shape_mismatch",
        f"{name} must have a row of {widths[0]} to {widths[-1]} components for each of the "
        f"{wanted}, but the shape is {shape}",
    )
