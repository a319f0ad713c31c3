"""The other tracers, each with threads on and no work beyond the lines' points."""

import json
from functools import partial
from typing import Any

import numpy as np
import streamtracer
from harness import ROOT, Bench, Lines, RowFailed, timed
from reference import Array, Field
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints, vtkSMPTools, vtkVersion
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData, vtkRectilinearGrid
from vtkmodules.vtkFiltersFlowPaths import vtkStreamTracer

VTK = f"VTK {vtkVersion.GetVTKVersion()}"
VISKORES = ROOT / "build" / "viskores" / "viskores-peer"


def use_all_threads() -> None:
    if not (vtkSMPTools.SetBackend("TBB") or vtkSMPTools.SetBackend("STDThread")):
        raise RowFailed("this build of VTK has no threads")


def thread_backend() -> str:
    return str(vtkSMPTools.GetBackend())


def with_vectors(data: Any, vectors: Array) -> Any:
    array = numpy_to_vtk(vectors.astype(np.float32).reshape(-1, 3), deep=True)
    array.SetName("vectors")
    data.GetPointData().SetVectors(array)
    return data


def vtk_image(vectors: Array) -> Any:
    """`vectors` is indexed by z, y and x, at spacing 1."""
    image = vtkImageData()
    image.SetDimensions(vectors.shape[2::-1])
    return with_vectors(image, vectors)


def vtk_grid(field: Field) -> Any:
    """The kind of grid in which VTK finds cells fastest, whichever kind the file had."""
    if all(np.all(np.diff(axis) == 1) for axis in field.axes):
        image = vtk_image(field.vectors)
        image.SetOrigin([axis[0] for axis in field.axes])
        return image
    grid = vtkRectilinearGrid()
    grid.SetDimensions([len(axis) for axis in field.axes])
    x, y, z = (numpy_to_vtk(axis, deep=True) for axis in field.axes)
    grid.SetXCoordinates(x)
    grid.SetYCoordinates(y)
    grid.SetZCoordinates(z)
    return with_vectors(grid, field.vectors)


def lines_of(data: Any, seed_count: int | None = None) -> Lines:
    """With `seed_count`, the seeds that VTK dropped get empty lines."""
    cells = data.GetLines()
    points = vtk_to_numpy(data.GetPoints().GetData())[vtk_to_numpy(cells.GetConnectivityArray())]
    counts = np.diff(vtk_to_numpy(cells.GetOffsetsArray()))
    if seed_count is not None:
        seed_ids = vtk_to_numpy(data.GetCellData().GetArray("SeedIds"))
        if np.any(np.diff(seed_ids) <= 0):
            raise RowFailed("VTK's lines are not in the order of their seeds")
        counts = np.bincount(seed_ids, counts, seed_count).astype(np.intp)
    return Lines(points.astype(np.float64), np.concatenate([[0], np.cumsum(counts)]))


def trace_with_vtk(data: Any, seeds: Array, **settings: float) -> tuple[float, Lines]:
    """Forward, with these properties of vtkStreamTracer."""
    points = vtkPoints()
    points.SetData(numpy_to_vtk(seeds, deep=True))
    source = vtkPolyData()
    source.SetPoints(points)
    tracer = vtkStreamTracer()
    tracer.SetInputData(data)
    tracer.SetSourceData(source)
    tracer.SetComputeVorticity(False)
    for name, value in settings.items():
        getattr(tracer, "Set" + name)(value)
    seconds = timed(tracer.Update)
    return seconds, lines_of(tracer.GetOutput(), len(seeds))


def vtk_on_mesh(data: Any, seeds: Array, step: float, length: float) -> tuple[float, Lines]:
    """RK4 with VTK's cell locator, which is built off the clock and kept with the data."""
    data.BuildCellLocator()
    trace = partial(
        trace_with_vtk,
        data,
        InterpolatorType=vtkStreamTracer.INTERPOLATOR_WITH_CELL_LOCATOR,
        IntegratorType=vtkStreamTracer.RUNGE_KUTTA4,
        IntegrationStepUnit=vtkStreamTracer.LENGTH_UNIT,
        InitialIntegrationStep=step,
        MaximumPropagation=length,
    )
    trace(seeds[:1])
    return trace(seeds)


def viskores_on_mesh(
    bench: Bench,
    points: Array,
    cells: Array,
    vectors: Array,
    seeds: Array,
    step: float,
    length: float,
) -> tuple[float, float]:
    """RK4 on a cube of points, with listed cells or none. Gives seconds and the total length."""
    directions = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    for name, array in [("points", points), ("directions", directions), ("seeds", seeds)]:
        array.astype(np.float32).tofile(bench.folder / f"{name}.f32")
    cells.astype(np.int32).tofile(bench.folder / "cells.i32")
    size, nodes = round(len(points) ** (1 / 3)), cells.shape[1] if len(cells) else 0
    told = json.loads(bench.run(VISKORES, size, step, round(length / step), nodes))
    return told["seconds"], told["steps"] * step


class FixedSteps:
    """RK4 forward on a cube at spacing 1. Each method gives seconds, steps and the lines' ends."""

    def __init__(self, bench: Bench, vectors: Array, step: float, max_steps: int) -> None:
        self.bench, self.step, self.max_steps = bench, step, max_steps
        # They step in time, so they get unit vectors to take steps of the same length as ours.
        self.directions = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
        self.directions.astype(np.float32).tofile(bench.folder / "directions.f32")

    def vtk(self, seeds: Array) -> tuple[float, int, Array]:
        seconds, lines = trace_with_vtk(
            vtk_image(self.directions),
            seeds,
            IntegratorType=vtkStreamTracer.RUNGE_KUTTA4,
            IntegrationStepUnit=vtkStreamTracer.LENGTH_UNIT,
            InitialIntegrationStep=self.step,
            # It takes one more than it is told.
            MaximumNumberOfSteps=self.max_steps - 1,
            MaximumPropagation=1e9,
        )
        return seconds, int(lines.steps().sum()), lines.lasts()

    def streamtracer(self, seeds: Array) -> tuple[float, int, Array]:
        by_xyz = np.ascontiguousarray(self.directions.transpose(2, 1, 0, 3), dtype=np.float64)
        grid = streamtracer.VectorGrid(by_xyz, [1.0, 1.0, 1.0])
        tracer = streamtracer.StreamTracer(self.max_steps + 1, self.step)
        seconds = timed(lambda: tracer.trace(seeds, grid, direction=1))
        steps = sum(len(line) - 1 for line in tracer.xs)
        return seconds, steps, np.array([line[-1] for line in tracer.xs])

    def viskores(self, seeds: Array) -> tuple[float, int, Array]:
        seeds.astype(np.float32).tofile(self.bench.folder / "seeds.f32")
        told = json.loads(self.bench.run(VISKORES, len(self.directions), self.step, self.max_steps))
        ends = np.fromfile(self.bench.folder / "ends.f32", np.float32).reshape(-1, 3)
        return told["seconds"], told["steps"], ends
