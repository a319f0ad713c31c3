"""Lines as VTK's PolyData."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._block import offsets_of, ranges
from ._field import DERIVED, OWN
from ._line_arrays import LineArrays, Reason

try:
    from vtkmodules.util.numpy_support import numpy_to_vtk
    from vtkmodules.vtkCommonCore import VTK_TYPE_INT64, vtkPoints
    from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData
except ImportError as error:
    raise ImportError("PolyData needs PyVista or VTK: pip install pyvista") from error


def _array(name: str, values: NDArray[Any]) -> Any:
    # VTK's users change arrays in place, so these are copies.
    array = numpy_to_vtk(values, deep=True)
    array.SetName(name)
    return array


def _cells(starts: NDArray[np.int64], sizes: NDArray[np.int64]) -> Any:
    offsets, connectivity = offsets_of(sizes), ranges(starts, sizes)
    cells = vtkCellArray()
    cells.SetData(*(numpy_to_vtk(ids, True, VTK_TYPE_INT64) for ids in (offsets, connectivity)))
    return cells


def to_poly_data(
    lines: LineArrays, active_vectors: str | None = None, active_scalars: str | None = None
) -> Any:
    poly_data = vtkPolyData()
    points = vtkPoints()
    points.SetData(_array("Points", lines._native.world_points()))
    poly_data.SetPoints(points)

    # VTK refuses a line of one point, so those are vertices, which it lists first.
    sizes = np.diff(lines.offsets)
    vertices, curves = np.flatnonzero(sizes == 1), np.flatnonzero(sizes > 1)
    poly_data.SetVerts(_cells(lines.offsets[vertices], sizes[vertices]))
    poly_data.SetLines(_cells(lines.offsets[curves], sizes[curves]))
    seeds = np.concatenate([vertices, curves])
    poly_data.GetCellData().AddArray(_array("SeedIds", seeds))
    ends = [lines.reason_forward, lines.reason_backward]
    traced = [end for end in ends if len(end) == 0 or end[0] != Reason.not_traced]
    for name, reasons in zip(["ReasonForTermination", "ReasonBackward"], traced, strict=False):
        poly_data.GetCellData().AddArray(_array(name, reasons[seeds].astype(np.int32)))

    for name in lines._names:
        vtk_name = DERIVED.get(name, name.removeprefix(OWN))
        poly_data.GetPointData().AddArray(_array(vtk_name, lines._native.attribute(name)))
    vectors = poly_data.GetPointData().GetArray(active_vectors or "velocity")
    if vectors is not None and vectors.GetNumberOfComponents() == 3:
        poly_data.GetPointData().SetActiveVectors(vectors.GetName())
    if active_scalars and poly_data.GetPointData().HasArray(active_scalars):
        poly_data.GetPointData().SetActiveScalars(active_scalars)
    return poly_data
