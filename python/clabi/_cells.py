"""Meshes from points and cells in plain arrays."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from . import _arguments as check
from . import _core
from ._arguments import Floats
from ._block import (
    HEXAHEDRON,
    POLYGON,
    POLYHEDRON,
    QUAD,
    TETRAHEDRON,
    TRIANGLE,
    Block,
    Cells,
    Indices,
    Rows,
    columns,
    joined,
    offsets_of,
)
from ._errors import refusal, warn
from ._units import CommonUnit

# meshio's names for VTK's numbers.
_TYPES = {
    "vertex": 1,
    "line": 3,
    "triangle": TRIANGLE,
    "polygon": POLYGON,
    "pixel": 8,
    "quad": QUAD,
    "tetra": TETRAHEDRON,
    "tetrahedron": TETRAHEDRON,
    "voxel": 11,
    "hexahedron": HEXAHEDRON,
    "wedge": 13,
    "pyramid": 14,
    "penta_prism": 15,
    "hexa_prism": 16,
    "line3": 21,
    "triangle6": 22,
    "quad8": 23,
    "tetra10": 24,
    "hexahedron20": 25,
    "wedge15": 26,
    "pyramid13": 27,
    "quad9": 28,
    "hexahedron27": 29,
    "quad6": 30,
    "wedge12": 31,
    "wedge18": 32,
    "hexahedron24": 33,
    "triangle7": 34,
    "line4": 35,
    "polyhedron": POLYHEDRON,
    "VTK_LAGRANGE_CURVE": 68,
    "VTK_LAGRANGE_TRIANGLE": 69,
    "VTK_LAGRANGE_QUADRILATERAL": 70,
    "VTK_LAGRANGE_TETRAHEDRON": 71,
    "VTK_LAGRANGE_HEXAHEDRON": 72,
    "VTK_LAGRANGE_WEDGE": 73,
}
# By the number of points: the types of cell with an area, and the one with a volume.
_FLAT = {3: ["triangle"], 4: ["quad"], 5: ["polygon"]}
_FLAT |= {n: [name, "polygon"] for n, name in [(6, "triangle6"), (7, "triangle7")]}
_FLAT |= {n: [name, "polygon"] for n, name in [(8, "quad8"), (9, "quad9")]}
_SOLID = {4: "tetra", 5: "pyramid", 6: "wedge", 8: "hexahedron", 10: "tetra10", 13: "pyramid13"}
_SOLID |= {15: "wedge15", 18: "wedge18", 20: "hexahedron20", 27: "hexahedron27"}


def _indices(name: str, value: Any) -> Indices:
    """Copies only what is not contiguous integers in the machine's byte order."""
    try:
        array = np.asarray(value)
    except ValueError:
        check.refuse(name, value, "an array of whole numbers")
    if np.ma.is_masked(value):
        check.refuse(name, value, "free of masked entries; give a list of each cell's points")
    if array.dtype.kind == "f" and (np.abs(array) < 2**53).all() and (array % 1 == 0).all():
        array = array.astype(np.int64)
    if array.dtype.kind not in "iu":
        check.refuse(name, value, "an array of whole numbers")
    return np.require(array, array.dtype.newbyteorder("="), ["C"])


def _types(name: str, value: Any) -> Indices:
    """VTK's numbers, from one name or number, or from several."""
    given = np.atleast_1d(value)
    if given.dtype.kind != "U":
        return _indices(name, given).reshape(-1)
    names, places = np.unique(given, return_inverse=True)
    # meshio ends these two with their number of points.
    bare = [n.rstrip("0123456789") if n.startswith("poly") else n for n in names.tolist()]
    return np.array([check.choice(name, each, _TYPES) for each in bare])[places.reshape(-1)]


def _most_shared(cells: Cells, size: int) -> int:
    """The most points that one of a few cells of this size shares with a different cell."""
    offsets = np.asarray(cells.offsets, np.int64)
    own = np.flatnonzero(np.diff(offsets) == size)
    most = 0
    for cell in own[:: len(own) // 4 + 1]:
        points = cells.connectivity[offsets[cell] : offsets[cell + 1]]
        holders = [
            np.unique(np.searchsorted(offsets, np.flatnonzero(cells.connectivity == p), "right"))
            for p in np.unique(points)
        ]
        shared = np.unique(np.concatenate(holders), return_counts=True)[1]
        most = max(most, shared[shared < len(holders)].max(initial=0))
    return most


def _type_by_size(cells: Cells, size: int, is_flat: bool) -> int:
    fitting = _FLAT.get(size, ["polygon"] if size > 2 else ["line" if size == 2 else "vertex"])
    if not is_flat and size in _SOLID:
        # The cells of a surface share at most an edge, and those of a volume share a face.
        shared = _most_shared(cells, size)
        if shared > (2 if size < 6 else 3) or (shared < 2 and size > 4):
            return _TYPES[_SOLID[size]]
        fitting = [_SOLID[size], *fitting]
    if len(fitting) > 1:
        raise refusal(
            "cell_type_unclear",
            f"cells of {size} points could be of several types; give "
            + " or ".join(f"cell_types={name!r}" for name in fitting),
            "cell_types",
        )
    return _TYPES[fitting[0]]


def _face_entries(faces: Any) -> list[Any]:
    try:
        return [len(faces), *itertools.chain.from_iterable([len(face), *face] for face in faces)]
    except TypeError:
        check.refuse("cells", faces, "a list of faces for a polyhedron, each a list of points")


def _listed(rows: Any, types: Indices) -> Cells:
    """From an array with a row for each cell, or from lists of any lengths."""
    if types.size == 1 and types[0] == POLYHEDRON:
        rows = [_face_entries(faces) for faces in rows]
    if isinstance(rows, list | tuple) and all(hasattr(row, "__len__") for row in rows):
        entries = _indices("cells", list(itertools.chain.from_iterable(rows)))
        if entries.ndim == 1:
            return Cells(types, offsets_of([len(row) for row in rows]), entries)
    table = _indices("cells", rows)
    if table.ndim != 2:
        raise refusal(
            "shape_mismatch",
            f"cells has the shape {table.shape}; give a row for each cell, or else give offsets "
            "into one list of the cells' points",
            "cells",
            "offsets",
        )
    return Cells(types, np.arange(len(table) + 1) * table.shape[1], table.reshape(-1))


def _by_offsets(connectivity: Any, given: Any, types: Indices) -> Cells:
    entries, offsets = _indices("cells", connectivity).reshape(-1), _indices("offsets", given)
    if offsets.ndim != 1 or offsets.size == 0 or offsets[-1] != entries.size:
        wanted = f"a list of where each cell starts, and last the {entries.size} entries of cells"
        check.refuse("offsets", given, wanted)
    # The files of VTK leave out the first offset.
    return Cells(types, offsets if offsets[0] == 0 else np.insert(offsets, 0, 0), entries)


def _typed_blocks(cells: Any) -> list[tuple[Any, Any]]:
    """Each block's type and rows, or nothing if the cells do not come in blocks."""
    if isinstance(cells, Mapping):
        return list(cells.items())
    if not isinstance(cells, list | tuple):
        return []
    blocks = [(b.type, b.data) if hasattr(b, "type") else b for b in cells]
    is_typed = all(
        isinstance(b, list | tuple) and len(b) == 2 and hasattr(b[1], "__len__") for b in blocks
    )
    return blocks if is_typed else []


def _cells(options: Mapping[str, Any], is_flat: bool) -> Cells:
    given = options["cells"]
    if blocks := _typed_blocks(given):
        if extra := sorted({"cell_types", "offsets"} & set(options)):
            text = f"the blocks of cells have their own types and sizes; leave out {extra[0]}"
            raise refusal("options_conflict", text, "cells", extra[0])
        return joined([_listed(rows, _types("a block's type", [kind])) for kind, rows in blocks])
    types = _types("cell_types", options.get("cell_types", []))
    if "offsets" in options:
        cells = _by_offsets(given, options["offsets"], types)
    else:
        cells = _listed(given, types)
    if "cell_types" in options:
        return cells
    sizes = np.diff(np.asarray(cells.offsets, np.int64))
    if (sizes < 0).any():
        check.refuse("offsets", options["offsets"], "rising")
    distinct = np.unique(sizes)
    types = np.array([_type_by_size(cells, int(n), is_flat) for n in distinct], np.uint8)
    return cells._replace(types=types[np.searchsorted(distinct, sizes)])


def _coordinates(points: Any, unit: CommonUnit) -> Sequence[Floats]:
    if isinstance(points, tuple) and all(hasattr(each, "shape") for each in points):
        axes = [check.floats("points", each, unit) for each in points]
    else:
        table = check.floats("points", points, unit)
        axes = list(table.T) if table.ndim == 2 and table.shape[1] <= 3 else []
    if len(axes) not in (2, 3) or axes[0].ndim != 1 or len({each.shape for each in axes}) > 1:
        check.refuse("points", points, "a row of 2 or 3 coordinates for each point, or (x, y, z)")
    return axes


def find_rows(vectors: Any, options: Mapping[str, Any]) -> tuple[Rows, list[Floats]]:
    """The mesh that `points` and `cells` make, and the components of the vectors on it."""
    if not {"points", "cells"} <= set(options):
        text = "a mesh needs both points and cells; for scattered points, scipy.spatial.Delaunay"
        raise refusal("invalid_mesh", f"{text}(points).simplices gives cells", "points", "cells")
    unit = CommonUnit(is_open=True)
    points = _coordinates(options["points"], unit)
    unit.is_open = False
    is_flat = len(points) == 2 or any((axis == axis[:1]).all() for axis in points)
    mesh = _core.view_mesh([Block(_cells(options, is_flat), points)])
    counts = mesh.point_count(), mesh.cell_count()
    places = [False, True]
    if "centering" in options:
        places = [check.choice("centering", options["centering"], {"points": False, "cells": True})]
    elif counts[0] == counts[1]:
        text = f"there are {counts[0]} points and as many cells, and the vectors are put on points"
        warn("centering_guessed", f"{text}; centering says where they are", "centering")
    components, on_cells = columns("the vectors", vectors, [2, 3], counts, places)
    return Rows(mesh, on_cells, unit), components
