"""The warped meshes of clabi-bench, as VTK's data sets."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from peers import with_vectors
from reference import Array
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import VTK_TYPE_INT32, vtkPoints
from vtkmodules.vtkCommonDataModel import (
    VTK_HEXAHEDRON,
    VTK_TETRA,
    vtkCellArray,
    vtkStructuredGrid,
    vtkUnstructuredGrid,
)

KINDS = ["curvilinear", "hexahedra", "tetrahedra"]
WAVENUMBER = 4 * np.pi / 95


@dataclass
class WarpedMesh:
    kind: str
    # Counts the points along an index.
    size: int

    @cached_property
    def points(self) -> Array:
        k, j, i = np.indices((self.size,) * 3).reshape(3, -1)
        si, sj, sk = np.sin(WAVENUMBER * np.array([i, j, k]))
        x = i + 3 * sj * sk + 0.1 * np.sin(1.7 * i + 2.3 * j + 3.1 * k)
        y = j + 3 * sk * si + 0.1 * np.sin(2.3 * i + 3.1 * j + 1.7 * k)
        z = k + 3 * si * sj + 0.1 * np.sin(3.1 * i + 1.7 * j + 2.3 * k)
        return np.column_stack([x, y, z]).astype(np.float32)

    @cached_property
    def vectors(self) -> Array:
        x, y, z = WAVENUMBER * self.points.T.astype(np.float64)
        u = 3**0.5 * np.sin(z) + np.cos(y)
        v = 2**0.5 * np.sin(x) + 3**0.5 * np.cos(z)
        w = np.sin(y) + 2**0.5 * np.cos(x)
        return np.column_stack([u, v, w]).astype(np.float32)

    @cached_property
    def cells(self) -> Array:
        """A row of nodes for each cell. The curvilinear grid lists none."""
        if self.kind == "curvilinear":
            return np.zeros((0, 8), np.int32)
        y, z = self.size, self.size**2
        firsts = np.arange(self.size**3, dtype=np.int32).reshape(y, y, y)[:-1, :-1, :-1]
        corners = np.array([0, 1, 1 + y, y, z, 1 + z, 1 + y + z, y + z], np.int32)
        if self.kind == "tetrahedra":
            ring = [1, 2, 3, 7, 4, 5, 1]
            corners = corners[[[0, ring[i], ring[i + 1], 6] for i in range(6)]]
        cells: Array = np.add.outer(firsts, corners).reshape(-1, corners.shape[-1])
        return cells

    @cached_property
    def data(self) -> Any:
        grid: Any
        if self.kind == "curvilinear":
            grid = vtkStructuredGrid()
            grid.SetDimensions(self.size, self.size, self.size)
        else:
            nodes = self.cells.shape[1]
            offsets = np.arange(0, self.cells.size + 1, nodes, dtype=np.int32)
            cells = vtkCellArray()
            cells.SetData(
                *(numpy_to_vtk(a.ravel(), True, VTK_TYPE_INT32) for a in (offsets, self.cells))
            )
            grid = vtkUnstructuredGrid()
            grid.SetCells(VTK_HEXAHEDRON if nodes == 8 else VTK_TETRA, cells)
        points = vtkPoints()
        points.SetData(numpy_to_vtk(self.points, deep=True))
        grid.SetPoints(points)
        return with_vectors(grid, self.vectors)

    def seeds(self, count: int) -> Array:
        return np.random.default_rng(1).uniform(4, self.size - 5, (count, 3))
