"""Works out which index of an array runs along which axis, and refuses to guess."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _arguments as check
from . import _core
from ._arguments import Floats
from ._block import Block
from ._errors import refusal
from ._units import NO_UNIT, CommonUnit

Shape = tuple[int, ...]
# For each index of an array, the axis that it runs along.
Order = tuple[int, ...]

ORDER_KEYWORDS = ("indexing", "axis_order")


@dataclass(frozen=True)
class Layout:
    """How the arrays of one component lie on a grid, which may be curvilinear."""

    support: _core.Grid | _core.Mesh
    order: Order
    shape: Shape
    on_cells: bool
    unit: CommonUnit = NO_UNIT

    def along_axes(self, component: NDArray[Any]) -> NDArray[Any]:
        """A view that is indexed [x, y, z]."""
        absent = [axis for axis in range(3) if axis not in self.order]
        return component.reshape(self.shape + (1,) * len(absent)).transpose(
            np.argsort([*self.order, *absent])
        )

    def fit(self, name: str, values: Any, widths: Sequence[int]) -> list[Floats]:
        """The components of more values on this grid, each indexed [x, y, z]."""
        fitting = [way for way in splittings(name, values, widths) if way[0].shape == self.shape]
        if len(fitting) > 1:
            refuse_unclear_components(name)
        if not fitting:
            raise refusal(
                "shape_mismatch",
                f"{name} must have the shape {self.shape} for each component, like the field's "
                "vectors, with any components first, last or apart",
            )
        return [self.along_axes(component) for component in fitting[0]]

    def array(self, name: str, values: Any, widths: Sequence[int]) -> tuple[list[Floats], bool]:
        """With whether it is on cells."""
        return self.fit(name, values, widths), self.on_cells


@dataclass(frozen=True)
class _Axis:
    coordinates: Floats
    # If they came as a mesh: its shape, and the index along which it varies.
    mesh_shape: Shape = ()
    mesh_index: int | None = None


def splittings(name: str, values: Any, widths: Sequence[int]) -> list[list[Floats]]:
    """Each way to see `values` as one of `widths` components on a plane or in a volume."""
    if isinstance(values, tuple | list) and not any(isinstance(v, list) for v in values):
        unit = CommonUnit(is_open=True)
        apart = [check.floats(name, component, unit) for component in values]
        if len({component.shape for component in apart}) > 1:
            raise refusal(
                "shape_mismatch",
                f"the components of {name} have the shapes "
                f"{', '.join(str(component.shape) for component in apart)}; they must have one, "
                "so interpolate staggered components to the same places",
            )
        ways = [apart]
    else:
        array = check.floats(name, values)
        ends = [end for end in (0, -1) if array.ndim > 2 and array.shape[end] in widths]
        ways = [[array], *(list(np.moveaxis(array, end, 0)) for end in ends)]
    return [way for way in ways if len(way) in widths and way[0].ndim in (2, 3)]


def refuse_unclear_components(name: str) -> NoReturn:
    raise refusal(
        "components_unclear",
        f"the components of {name} could be its first or its last index; give them apart, as in "
        "(a[..., 0], a[..., 1]) or (a[0], a[1])",
    )


def _axis_of_mesh(name: str, mesh: Floats) -> _Axis | None:
    """None if the coordinate varies along more than one index."""
    if (found := _core.line_of_mesh(name, mesh)) is None:
        return None
    index, line = found[0], np.array(found[1])
    varies = bool((line != line[0]).any())
    return _Axis(line, mesh.shape, index) if varies else _Axis(line[:1], mesh.shape)


def _read_coordinates(name: str, given: Any, unit: CommonUnit) -> Floats:
    array = check.floats(name, given, unit)
    if array.size == 0 or array.ndim > 3:
        raise refusal(
            "invalid_option",
            f"{name} has the shape {array.shape}; give coordinates or a mesh of them",
            name,
        )
    return array


def _axes_along(coordinates: Mapping[int, Floats]) -> dict[int, _Axis] | None:
    """None if the grid is curvilinear."""
    axes = {}
    for a, array in coordinates.items():
        axis = _Axis(array.reshape(-1)) if array.ndim < 2 else _axis_of_mesh("xyz"[a], array)
        if axis is None:
            return None
        axes[a] = axis
    indices = [axis.mesh_index for axis in axes.values() if axis.mesh_index is not None]
    return axes if len(set(indices)) == len(indices) else None


def is_curvilinear(options: Mapping[str, Any]) -> bool:
    given = {a: check.floats(k, options[k]) for a, k in enumerate("xyz") if k in options}
    return _axes_along(given) is None


def _fits(shape: Shape, order: Order, axes: Mapping[int, _Axis], on_cells: bool) -> bool:
    if not axes:
        return len(order) == 3 or 2 not in order
    sizes = dict(zip(order, shape, strict=True))
    points = {axis: len(axes[axis].coordinates) if axis in axes else 1 for axis in range(3)}
    for axis, count in points.items():
        if sizes.get(axis, 1) != (max(count - 1, 1) if on_cells and axis in sizes else count):
            return False
    for axis, given in axes.items():
        if not given.mesh_shape:
            continue
        if len(given.mesh_shape) != len(order):
            return False
        if given.mesh_index is not None and order[given.mesh_index] != axis:
            return False
        if any(n not in (1, points[a]) for a, n in zip(order, given.mesh_shape, strict=True)):
            return False
    return True


def follows_names(order: Order, named: Sequence[int | None]) -> bool:
    """Whether the indices whose names give axes come in the order of those axes.

    So (z, x) may be traced as (y, x), but not as (x, y).
    """
    if len(named) != len(order):
        return True
    pairs = [(axis, name) for axis, name in zip(order, named, strict=True) if name is not None]
    return not any(a < b and m > n for (a, m), (b, n) in itertools.permutations(pairs, 2))


def possible_orders(rank: int, options: Mapping[str, Any]) -> list[Order]:
    """Those that the keywords allow. The first is on the axes x and y, or x, y and z."""
    if "indexing" in options and "axis_order" in options:
        raise refusal(
            "options_conflict",
            "indexing and axis_order both give the order of the indices; keep one",
            *ORDER_KEYWORDS,
        )
    rising = list(itertools.combinations(range(3), rank))
    if "indexing" in options:
        swapped = [(order[1], order[0], *order[2:]) for order in rising]
        return check.choice("indexing", options["indexing"], {"xy": swapped, "ij": rising})
    if "axis_order" in options:
        falling = [order[::-1] for order in rising]
        return check.choice("axis_order", options["axis_order"], {"xyz": rising, "zyx": falling})
    return [order for each in rising for order in itertools.permutations(each)]


def set_axes(grid: _core.Grid, axes: Sequence[Floats]) -> None:
    """Coordinates that are even but for a float32's rounding make a uniform axis, as in files."""
    for axis, coordinates in enumerate(axes):
        _core.set_axis(grid, axis, coordinates.tolist())


def _check_monotonic(name: str, coordinates: Floats) -> None:
    finite = np.isfinite(coordinates).all()
    if not (finite and abs(np.sign(np.diff(coordinates)).sum()) == len(coordinates) - 1):
        raise refusal(
            "invalid_coordinates",
            f"{name} must be finite, and rise or fall throughout; sort it together with the "
            "vectors, and drop repeats",
            name,
        )


def _grid(
    shape: Shape, order: Order, axes: Mapping[int, _Axis], options: Mapping[str, Any]
) -> _core.Grid:
    grid = _core.Grid()
    if axes:
        set_axes(grid, [axes[a].coordinates if a in axes else np.zeros(1) for a in range(3)])
        return grid
    more = int(options.get("centering") == "cells")
    grid.shape = [shape[order.index(a)] + more if a in order else 1 for a in range(3)]
    grid.origin = check.per_axis("origin", options.get("origin", [0, 0, 0]), sorted(order), 0)
    grid.spacing = check.per_axis("spacing", options.get("spacing", 1), sorted(order), 1)
    return grid


def _refuse_misfit(shapes: Sequence[Shape], axes: Mapping[int, _Axis], stated: str) -> NoReturn:
    told = [
        f"{'xyz'[a]} of the shape {axis.mesh_shape or axis.coordinates.shape}"
        for a, axis in axes.items()
    ]
    raise refusal(
        "shape_mismatch",
        f"components of the shape {' or '.join(map(str, shapes))} do not fit {', '.join(told)}"
        f"{stated}. Each axis needs a coordinate for each value, or one more with "
        "centering='cells'",
        "centering",
    )


def _refuse_unclear_order(shape: Shape) -> NoReturn:
    ways = (
        "indexing='xy' if they are [y, x], as in matplotlib and np.meshgrid's default, or "
        "indexing='ij' if they are [x, y]"
        if len(shape) == 2
        else "indexing='ij' if they are [x, y, z], indexing='xy' if they are [y, x, z] as in "
        "np.meshgrid's default, or axis_order='zyx' if they are [z, y, x]"
    )
    raise refusal(
        "order_unclear",
        f"nothing tells the order of the indices in components of the shape {shape}. Give {ways}. "
        "Whole meshes as x, y and z settle it too",
        *ORDER_KEYWORDS,
    )


def _spread(coordinates: Mapping[int, Floats], order: Order, points: Shape) -> list[Floats] | None:
    """x, y and z with a value for every point, or None if they do not fit this order.

    A list runs along its own axis, and in a volume two indices are those of x and y.
    """
    spread = []
    for a in range(3):
        array = coordinates.get(a, np.zeros(()))
        own = order if array.ndim >= len(order) else [(), (a,), (0, 1)][array.ndim]
        if array.ndim > len(order) or (array.size > 1 and not set(own) <= set(order)):
            return None
        if array.size == 1:
            array = array.reshape(())
        else:
            array = array[tuple(slice(None) if axis in own else None for axis in order)]
            if any(n not in (1, wanted) for n, wanted in zip(array.shape, points, strict=True)):
                return None
        spread.append(np.broadcast_to(array, points))
    return spread


def _curvilinear_layout(
    ways: Sequence[list[Floats]],
    coordinates: Mapping[int, Floats],
    options: Mapping[str, Any],
    on_cells: bool,
    unit: CommonUnit,
) -> tuple[Layout, list[Floats]]:
    """Unless a keyword orders them, the last index is the grid's first, as in files."""
    fitting = []
    for way in ways:
        shape = way[0].shape
        meshes = [each.shape for each in coordinates.values() if each.ndim == len(shape)]
        is_flat = [n == 1 and all(mesh[i] == 1 for mesh in meshes) for i, n in enumerate(shape)]
        points = tuple(1 if flat else n + on_cells for n, flat in zip(shape, is_flat, strict=True))
        orders = possible_orders(len(shape), options)
        orders.sort(key=lambda order: (max(order), [-axis for axis in order]))
        found = [(o, xyz) for o in orders if (xyz := _spread(coordinates, o, points)) is not None]
        if len({tuple(each.strides for each in xyz) for _, xyz in found}) > 1:
            _refuse_unclear_order(shape)
        if found:
            fitting.append((way, points, *found[0]))
    if not fitting:
        told = {a: _Axis(array) for a, array in coordinates.items()}
        _refuse_misfit([way[0].shape for way in ways], told, "")
    if len(fitting) > 1:
        refuse_unclear_components("the vectors")
    components, points, order, xyz = fitting[0]
    xyz = [Layout(_core.Grid(), order, points, False).along_axes(each) for each in xyz]
    mesh = _core.view_mesh([Block(xyz[0].shape, xyz)])
    layout = Layout(mesh, order, components[0].shape, on_cells, unit)
    return layout, [layout.along_axes(component) for component in components]


def find_layout(
    vectors: Any, options: Mapping[str, Any], named: Sequence[int | None] = ()
) -> tuple[Layout, list[Floats]]:
    """The layout of `vectors`, and their components indexed [x, y, z].

    `named` has the axis of each index of a component, where the indices have names.
    """
    ways = splittings("the vectors", vectors, [2, 3])
    if not ways:
        raise refusal(
            "not_vectors",
            "the vectors must be (u, v) or (u, v, w) with two or three indices each, or one such "
            f"array with the components first or last; these have the shape {np.shape(vectors)}. "
            "A row for each point needs points and cells",
        )
    centerings = {"points": False, "cells": True}
    on_cells = check.choice("centering", options.get("centering", "points"), centerings)
    unit = CommonUnit(is_open=True)
    given = {a: _read_coordinates(k, options[k], unit) for a, k in enumerate("xyz") if k in options}
    unit.is_open = False
    if given and {"origin", "spacing"} & set(options):
        raise refusal(
            "options_conflict",
            "give coordinates as x, y and z, or else origin and spacing, but not both",
            "x",
            "y",
            "z",
            "origin",
            "spacing",
        )
    if (axes := _axes_along(given)) is None:
        return _curvilinear_layout(ways, given, options, on_cells, unit)
    for a, axis in axes.items():
        _check_monotonic("xyz"[a], axis.coordinates)

    fitting = []
    for way in ways:
        shape = way[0].shape
        orders = [
            o
            for o in possible_orders(len(shape), options)
            if _fits(shape, o, axes, on_cells) and follows_names(o, named)
        ]
        if orders:
            fitting.append((way, orders))
    if not fitting:
        stated = "".join(f"{k}={options[k]!r}" for k in ORDER_KEYWORDS if k in options)
        shapes = [way[0].shape for way in ways]
        if any(
            _fits(s, order, axes, on_cells) for s in shapes for order in possible_orders(len(s), {})
        ):
            raise refusal(
                "shape_mismatch",
                f"the coordinates do not fit the components with {stated or 'their names'}, but "
                "do in another order of the indices; leave that out or correct it",
                *(k for k in ORDER_KEYWORDS if k in options),
            )
        _refuse_misfit(shapes, axes, stated and f" with {stated}")
    if len(fitting) > 1:
        refuse_unclear_components("the vectors")
    components, orders = fitting[0]
    shape = components[0].shape
    # It makes no difference where an index of one value goes.
    if len({tuple(a for a, n in zip(o, shape, strict=True) if n > 1) for o in orders}) > 1:
        _refuse_unclear_order(shape)
    layout = Layout(_grid(shape, orders[0], axes, options), orders[0], shape, on_cells, unit)
    return layout, [layout.along_axes(component) for component in components]
