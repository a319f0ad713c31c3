"""The PolyData that vtkStreamTracer would give. It is imported only when PyVista is needed."""

from typing import Any

import numpy as np
import pyvista
from numpy.typing import NDArray
from vtkmodules.vtkCommonDataModel import vtkPolyLine

from .. import _vtk_blocks as vtk
from .._field import OWN
from .._line_arrays import LineArrays, Reason
from .halves import Halves


def cell_diagonals(dataset: Any) -> NDArray[Any]:
    """VTK's "cell length" is the diagonal of the box around a cell."""
    if (shape := vtk.shape_of(dataset)) is not None:
        squares = 0
        for coordinate in np.asarray(dataset.points).T:
            corners = np.array([coordinate.reshape(shape)[each] for each in vtk.corners(shape)])
            squares += np.ptp(corners, axis=0) ** 2
        return np.ravel(np.sqrt(squares))
    cells = dataset.cast_to_unstructured_grid()
    nodes = np.asarray(cells.points)[cells.cell_connectivity]
    starts = np.minimum(vtk.numbers(cells.GetCells().GetOffsetsArray())[:-1], len(nodes) - 1)
    sides = np.maximum.reduceat(nodes, starts) - np.minimum.reduceat(nodes, starts)
    return np.asarray(np.linalg.norm(sides, axis=1))


def _unit(vectors: NDArray[Any]) -> NDArray[Any]:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(np.divide(vectors, lengths, out=np.zeros_like(vectors), where=lengths > 0))


def _add_twist(output: Any, halves: Halves, lines: LineArrays, rotation_scale: float) -> None:
    """Adds the arrays from which ribbons are made."""
    vorticity = halves.at_points(lines._native.attribute("vorticity"))
    along = _unit(halves.at_points(lines._native.attribute("velocity")))
    spin = rotation_scale * np.einsum("ij,ij->i", vorticity, along)
    time = np.asarray(output.point_data["IntegrationTime"])
    angle = np.cumsum((spin + np.roll(spin, 1)) / 2 * (time - np.roll(time, 1)))
    angle -= angle[np.repeat(halves.offsets[:-1], halves.sizes)]

    sliding = pyvista.convert_array(np.zeros_like(along), deep=True)
    vtkPolyLine.GenerateSlidingNormals(output.GetPoints(), output.GetLines(), sliding)
    first = vtk.numbers(sliding)
    second = _unit(np.cross(first, along))
    normals = np.cos(angle)[:, None] * first + np.sin(angle)[:, None] * second
    twist = {"Vorticity": vorticity, "Rotation": angle, "AngularVelocity": spin, "Normals": normals}
    for name, values in twist.items():
        output.point_data.set_array(values, name)
    # vtkStreamTracer gives them this role, and not that of normals.
    output.GetPointData().SetActiveVectors("Normals")


def to_poly_data(
    dataset: Any, lines: LineArrays, halves: Halves, direction: str, rotation_scale: float | None
) -> Any:
    """Without a `rotation_scale` there is no vorticity."""
    output = pyvista.PolyData()
    kept = np.flatnonzero(halves.sizes)
    if len(kept) == 0:
        return output
    output.points = halves.at_points(lines._native.world_points())
    output.lines = np.insert(np.arange(output.n_points), halves.offsets[kept], halves.sizes[kept])

    for own in lines._names:
        name = own.removeprefix(OWN)
        source = dataset.point_data if name in dataset.point_data else dataset.cell_data
        if own != name and not name.startswith("vtk"):
            kind = source[name].dtype
            values = halves.at_points(lines._native.attribute(own))
            values = (values if kind.kind == "f" else np.rint(values)).astype(kind)
            output.point_data.set_array(values[:, 0] if values.shape[1] == 1 else values, name)
    time = halves.at_points(lines._native.attribute("time"))
    output.point_data.set_array(time[:, 0], "IntegrationTime")
    if rotation_scale is not None:
        _add_twist(output, halves, lines, rotation_scale)

    output.GetFieldData().ShallowCopy(dataset.GetFieldData())
    ends = {"forward": lines.reason_forward, "backward": lines.reason_backward}
    reasons = np.concatenate([ends[each] for each in ends if direction in (each, "both")])
    reasons = np.where(halves.is_cut, Reason.max_steps, reasons)
    output.cell_data.set_array(reasons[kept].astype(np.int32), "ReasonForTermination")
    output.cell_data.set_array((kept % len(lines.steps)).astype(np.int32), "SeedIds")
    return output
