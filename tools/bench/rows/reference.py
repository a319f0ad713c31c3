"""Streamlines in float64, for the accuracy test and the benchmark. It shares no code with clabi.

Positions are grid indices, so that distances are in cells.
"""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOLegacy import vtkDataSetReader
from vtkmodules.vtkIOXML import vtkXMLImageDataReader

Array = NDArray[Any]

# A line is near a critical point where its speed, in cells, is below this part of the greatest at
# its cell's corners. For a simple zero, that is within a few hundredths of a cell.
NEAR_CRITICAL = 0.02


def read_with_vtk(path: Path) -> Any:
    reader = vtkXMLImageDataReader() if path.suffix == ".vti" else vtkDataSetReader()
    reader.SetFileName(str(path))
    reader.Update()
    data = reader.GetOutput()
    arrays = data.GetPointData()
    if arrays.GetVectors() is None:
        arrays.SetActiveVectors(arrays.GetScalars().GetName())
    return data


@dataclass
class Field:
    """Point data on rising axes, interpolated trilinearly. `vectors` is indexed by z, y and x."""

    axes: list[Array]
    vectors: Array

    @staticmethod
    def from_vtk(data: Any) -> "Field":
        nx, ny, nz = np.diff(data.GetExtent())[::2] + 1
        axes = [
            np.array([data.GetPoint(i * stride)[axis] for i in range(count)])
            for axis, (count, stride) in enumerate([(nx, 1), (ny, nx), (nz, nx * ny)])
        ]
        vectors = vtk_to_numpy(data.GetPointData().GetVectors())
        return Field(axes, vectors.astype(np.float64).reshape(nz, ny, nx, 3))

    def __post_init__(self) -> None:
        self.last = np.array([len(axis) - 1 for axis in self.axes])
        nx, ny, nz = self.last
        corners = [
            self.vectors[k : k + nz, j : j + ny, i : i + nx].reshape(-1, 3)
            for k, j, i in product([0, 1], repeat=3)
        ]
        self.corners = np.stack(corners, axis=1)
        widths = np.meshgrid(*(np.diff(axis) for axis in self.axes[::-1]), indexing="ij")
        self.widths = np.stack(widths[::-1], axis=-1).reshape(-1, 3)
        speeds = np.linalg.norm(self.corners / self.widths[:, None], axis=2)
        self.greatest_speeds = speeds.max(axis=1) + 1e-300

    def to_cells(self, world: Array) -> Array:
        indices = [np.interp(world[:, i], a, np.arange(len(a))) for i, a in enumerate(self.axes)]
        return np.column_stack(indices)

    def random_seeds(self, count: int) -> Array:
        low, high = ([axis[end] for axis in self.axes] for end in (0, -1))
        return np.random.default_rng(1).uniform(low, high, (count, 3))

    def cell_at(self, at: Array) -> Array:
        cell: Array = np.clip(at.astype(np.intp), 0, self.last - 1)
        return cell

    def number_of(self, cell: Array) -> Array:
        number: Array = cell @ [1, self.last[0], self.last[0] * self.last[1]]
        return number

    def velocity(self, at: Array, cell: Array) -> Array:
        """By the polynomial of `cell`, which goes on beyond its faces."""
        values: Array = self.corners[self.number_of(cell)]
        for part in (at - cell).T[::-1]:
            half = values.shape[1] // 2
            values = values[:, :half] + part[:, None, None] * (values[:, half:] - values[:, :half])
        return values[:, 0]

    def relative_speed(self, at: Array, cell: Array) -> Array:
        number = self.number_of(cell)
        part: Array = size(self.velocity(at, cell) / self.widths[number])
        part /= self.greatest_speeds[number]
        return part


@dataclass
class Curves:
    """`path` is indexed by step and then by line. A line that has ended stays where it is."""

    path: Array
    # Arc lengths in the world, and in cells.
    lengths: Array
    travels: Array
    # The line stayed inside the grid, and away from critical points.
    is_clear: Array


def size(vectors: Array) -> Array:
    sizes: Array = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return sizes


def slope(field: Field, state: Array, cell: Array) -> Array:
    """How the position and the length in the world change for each cell of travel."""
    velocity = field.velocity(state[:, :3], cell)
    in_cells = velocity / field.widths[field.number_of(cell)]
    change: Array = np.column_stack([in_cells, size(velocity)]) / (size(in_cells)[:, None] + 1e-300)
    return change


def follow(
    field: Field, seeds: Array, step: float, travel: float, lengths: Array | float
) -> Curves:
    """Follows the flow from world positions for `travel` cells, or to `lengths` if that is sooner.

    It takes classical Runge-Kutta steps of up to `step` cells. They end on the cells' faces, where
    the field has kinks, so that the method keeps its order.
    """
    state = np.column_stack([field.to_cells(seeds), np.zeros(len(seeds))])
    limits = np.broadcast_to(lengths, len(seeds))
    travels = np.zeros(len(seeds))
    is_clear = np.ones(len(seeds), dtype=bool)
    path = [state[:, :3].copy()]
    live = np.arange(len(seeds))
    while len(live):
        here = state[live]
        cell = field.cell_at(here[:, :3])
        k1 = slope(field, here, cell)
        speeds = field.relative_speed(here[:, :3], cell)
        is_inside = np.all((here[:, :3] >= 0) & (here[:, :3] <= field.last), axis=1)
        is_clear[live] = is_inside & (speeds > NEAR_CRITICAL)
        # A step aims a hair past the face, so that the next one starts in the next cell.
        to_faces = np.abs(cell + (k1[:, :3] > 0) - here[:, :3]) + 1e-7
        h = np.min(to_faces / (np.abs(k1[:, :3]) + 1e-30), axis=1)
        h = np.minimum(h, (limits[live] - here[:, 3]) / (k1[:, 3] + 1e-300))
        # The path bends, so it nears a face or its end in several steps.
        h = np.minimum(np.where(h < 1e-2 * step, h, 0.9 * h), travel - travels[live])
        # Slow flow can turn sharply.
        h = np.minimum(h, step * np.minimum(1, 4 * speeds))[:, None]
        k2 = slope(field, here + h / 2 * k1, cell)
        k3 = slope(field, here + h / 2 * k2, cell)
        k4 = slope(field, here + h * k3, cell)
        state[live] = here = here + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
        travels[live] += h[:, 0]
        path.append(state[:, :3].copy())

        goes_on = (travels[live] < travel - 1e-9) & (here[:, 3] < limits[live] * (1 - 1e-10))
        live = live[is_clear[live] & goes_on]
    return Curves(np.array(path), state[:, 3], travels, is_clear)


def clear_seeds(field: Field, tries: int, travel: float) -> tuple[Array, Array]:
    """The random seeds whose lines are clear for `travel` cells, and those lines' lengths."""
    seeds = field.random_seeds(tries)
    curves = follow(field, seeds, 0.2, travel, np.inf)
    return seeds[curves.is_clear], curves.lengths[curves.is_clear]


def distance_to_path(point: Array, path: Array) -> float:
    along = np.diff(path, axis=0)
    parts = np.einsum("ij,ij->i", point - path[:-1], along) / (size(along) ** 2 + 1e-300)
    return float(size(path[:-1] + np.clip(parts, 0, 1)[:, None] * along - point).min())
