"""Streamlines in float64 on hexahedra or tetrahedra. It shares no code and no method with clabi.

It integrates in the world's coordinates, and inverts a cell's map at every sample by Newton's
method. VTK only lists the cells that lie near a point.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from harness import Lines
from reference import NEAR_CRITICAL, Array, distance_to_path, size
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkIdList
from vtkmodules.vtkCommonDataModel import VTK_HEXAHEDRON, VTK_TETRA, vtkStaticCellLocator
from vtkmodules.vtkFiltersCore import vtkAppendFilter

# In cells. The field has kinks on faces, so Runge-Kutta's error falls only with its square there.
STEP = 0.04
CORNERS = np.array([(x, y, z) for z in (0, 1) for x, y in [(0, 0), (1, 0), (1, 1), (0, 1)]])


def hexahedron_weights(t: Array) -> tuple[Array, Array]:
    """Each node's weight, and its derivatives, at each of these coordinates in a cell."""
    factors = np.where(CORNERS, t[:, None], 1 - t[:, None])
    others = factors[..., [1, 2, 0]] * factors[..., [2, 0, 1]]
    return factors[..., 0] * others[..., 0], others * (2 * CORNERS - 1)


def tetrahedron_weights(t: Array) -> tuple[Array, Array]:
    slopes = np.vstack([-np.ones(3), np.eye(3)])
    return np.column_stack([1 - t.sum(axis=1), t]), np.broadcast_to(slopes, (len(t), 4, 3))


def inverse(matrices: Array) -> Array:
    """It is NaN or infinite for a singular one, where NumPy's would raise."""
    adjugate = np.cross(matrices[:, [1, 2, 0]], matrices[:, [2, 0, 1]]).swapaxes(1, 2)
    determinant = np.einsum("ij,ij->i", matrices[:, 0], adjugate[..., 0])
    result: Array = adjugate / determinant[:, None, None]
    return result


@dataclass
class Sample:
    velocity: Array
    # These turn a step in the world into one in cells.
    to_cells: Array
    # The point is in a cell, and away from critical points.
    is_clear: Array

    def slope(self) -> Array:
        """How the position changes for each cell of travel."""
        speed = size(np.einsum("nij,nj->ni", self.to_cells, self.velocity))
        return np.where(self.is_clear[:, None], self.velocity / speed[:, None], 0)


class MeshField:
    """The active vectors on the points of a VTK data set with one type of cell."""

    def __init__(self, data: Any) -> None:
        as_cells = vtkAppendFilter()
        as_cells.AddInputData(data)
        as_cells.Update()
        grid = as_cells.GetOutput()
        nodes = {VTK_HEXAHEDRON: 8, VTK_TETRA: 4}[grid.GetCellType(0)]
        self.weights = hexahedron_weights if nodes == 8 else tetrahedron_weights
        connectivity = vtk_to_numpy(grid.GetCells().GetConnectivityArray())
        self.cells = connectivity.reshape(grid.GetNumberOfCells(), nodes)
        self.points = vtk_to_numpy(data.GetPoints().GetData()).astype(np.float64)
        self.vectors = vtk_to_numpy(data.GetPointData().GetVectors()).astype(np.float64)
        self.locator = vtkStaticCellLocator()
        self.locator.SetDataSet(grid)
        self.locator.BuildLocator()

    def invert(self, at: Array, cells: Array) -> tuple[Array, Array, Array]:
        """The nodes' weights at each point, the inverse Jacobian, and whether the cell holds it."""
        corners = self.points[self.cells[cells]] - at[:, None]
        t = np.full((len(at), 3), 0.4)
        for _ in range(12):
            weights, slopes = self.weights(t)
            inverted = inverse(corners.swapaxes(1, 2) @ slopes)
            change = np.einsum("nij,nj->ni", inverted, np.einsum("nk,nki->ni", weights, corners))
            t -= change
            if not np.any(np.abs(change) > 1e-10):
                break
        return weights, inverted, (weights.min(axis=1) > -1e-9) & (size(change) < 1e-8)

    def locate(self, at: Array) -> Array:
        """A cell that holds each point, or -1."""
        near = vtkIdList()
        pairs: list[tuple[int, int]] = []
        for i, (x, y, z) in enumerate(at.tolist()):
            self.locator.FindCellsWithinBounds([x, x, y, y, z, z], near)
            pairs.extend((i, near.GetId(k)) for k in range(near.GetNumberOfIds()))
        points, cells = np.array(pairs, np.intp).reshape(-1, 2).T
        corners = self.points[self.cells[cells]] - at[points, None]
        in_box = np.all((corners.min(axis=1) <= 0) & (corners.max(axis=1) >= 0), axis=1)
        points, cells = points[in_box], cells[in_box]
        holds = self.invert(at[points], cells)[2]
        found = np.full(len(at), -1)
        found[points[holds]] = cells[holds]
        return found

    def sample(self, at: Array, cells: Array) -> Sample:
        """`cells` has a guess for each point, and gets the cell that it is in."""
        weights, to_cells, is_inside = self.invert(at, cells)
        left = np.flatnonzero(~is_inside)
        if len(left):
            cells[left] = self.locate(at[left])
            weights[left], to_cells[left], is_inside[left] = self.invert(at[left], cells[left])
        if self.cells.shape[1] == 4:
            # A tetrahedron counts as the cube that six of it fill.
            to_cells = np.cbrt(np.abs(np.linalg.det(to_cells)))[:, None, None] * np.eye(3)
        at_nodes = self.vectors[self.cells[cells]]
        velocity = np.einsum("nk,nki->ni", weights, at_nodes)
        speed = size(np.einsum("nij,nj->ni", to_cells, velocity))
        greatest = np.linalg.norm(at_nodes @ to_cells.swapaxes(1, 2), axis=2).max(axis=1)
        return Sample(velocity, to_cells, is_inside & (speed > NEAR_CRITICAL * greatest))


class MeshYardstick:
    """Float64 curves from the seeds whose lines stay inside and away from critical points."""

    def __init__(self, field: MeshField, seeds: Array, travel: float, step: float = STEP) -> None:
        self.margin = round(1 / step)
        self.last = round(travel / step)
        self.paths = np.zeros((self.last + self.margin, len(seeds), 3))
        self.to_cells = np.zeros((*self.paths.shape, 3))
        self.clear = np.arange(len(seeds))
        at, cells = seeds, np.zeros(len(seeds), np.intp)
        with np.errstate(all="ignore"):
            for i in range(len(self.paths)):
                stages = [field.sample(at, cells)]
                self.paths[i, self.clear], self.to_cells[i, self.clear] = at, stages[0].to_cells
                for part in (0.5, 0.5, 1):
                    stages.append(field.sample(at + part * step * stages[-1].slope(), cells))
                k1, k2, k3, k4 = (stage.slope() for stage in stages)
                goes_on = np.all([stage.is_clear for stage in stages], axis=0)
                at = (at + step / 6 * (k1 + 2 * k2 + 2 * k3 + k4))[goes_on]
                cells, self.clear = cells[goes_on], self.clear[goes_on]

    def error(self, seed: int, line: Array) -> float:
        """In cells, from the line's last point within the travel to the curve.

        It is infinite for a line that ends over a cell too soon.
        """
        path = self.paths[:, seed]
        along_path, along_line = (np.cumsum(size(np.diff(p, axis=0))) for p in (path, line))
        if len(line) < 2 or along_line[-1] < along_path[self.last - self.margin]:
            return np.inf
        steps = int(np.searchsorted(along_line, along_path[self.last - 1]))
        near = int(np.searchsorted(along_path, along_line[max(steps - 1, 0)]))
        around = path[max(near - 2 * self.margin, 0) : near + 2 * self.margin]
        return distance_to_path(np.zeros(3), (around - line[steps]) @ self.to_cells[near, seed].T)

    def errors(self, lines: Lines) -> Array:
        return np.array([self.error(i, lines.line(i)) for i in self.clear.tolist()])
