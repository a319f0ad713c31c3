"""Pathlines against those of VTK's particle tracer."""

import itertools

import clabi
import numpy as np
import pytest

pv = pytest.importorskip("pyvista")
paths = pytest.importorskip("vtkmodules.vtkFiltersFlowPaths")

from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase  # noqa: E402
from vtkmodules.vtkCommonExecutionModel import (  # noqa: E402
    vtkStreamingDemandDrivenPipeline as Pipeline,
)

CELL = 1 / 16


def gyre_at(time):
    """The double gyre, in a slab with a rising flow."""
    data = pv.ImageData(dimensions=(33, 17, 9), spacing=[CELL] * 3)
    x, y, _ = np.pi * data.points.T
    a = 0.25 * np.sin(2 * np.pi * time / 10)
    f, slope = a * x**2 / np.pi + (1 - 2 * a) * x, 2 * a * x / np.pi + 1 - 2 * a
    flow = [-np.sin(f) * np.cos(y), np.cos(f) * np.sin(y) * slope, a * np.sin(x) ** 2]
    data.point_data.set_vectors(0.1 * np.pi * np.column_stack(flow), "flow")
    return data


class Source(VTKPythonAlgorithmBase):
    def __init__(self, times, snapshots):
        super().__init__(nInputPorts=0, outputType="vtkImageData")
        self.times, self.snapshots = times, snapshots

    def RequestInformation(self, request, inputs, outputs):
        info = outputs.GetInformationObject(0)
        info.Set(Pipeline.WHOLE_EXTENT(), self.snapshots[0].GetExtent(), 6)
        info.Set(Pipeline.TIME_STEPS(), self.times, len(self.times))
        info.Set(Pipeline.TIME_RANGE(), [self.times[0], self.times[-1]], 2)
        return 1

    def RequestData(self, request, inputs, outputs):
        time = outputs.GetInformationObject(0).Get(Pipeline.UPDATE_TIME_STEP())
        output = self.GetOutputData(outputs, 0)
        output.ShallowCopy(self.snapshots[self.times.index(time)])
        output.GetInformation().Set(output.DATA_TIME_STEP(), time)
        return 1


def ends_by_vtk(times, snapshots, seeds, parts):
    """VTK gets the same flow, with each interval of time cut into `parts`."""
    finer = []
    for before, after in itertools.pairwise(snapshots):
        for share in np.arange(parts) / parts:
            finer.append(before.copy())
            finer[-1]["flow"][:] += share * (after["flow"] - before["flow"])
    finer.append(snapshots[-1])
    times = np.interp(np.arange(len(finer)) / parts, range(len(times)), times).tolist()
    source, tracer = Source(times, finer), paths.vtkParticleTracer()
    tracer.SetInputConnection(0, source.GetOutputPort())
    tracer.SetInputData(1, pv.PolyData(seeds))
    tracer.SetInputArrayToProcess(0, 0, 0, 0, "flow")
    tracer.SetIntegratorType(tracer.RUNGE_KUTTA4)
    tracer.SetComputeVorticity(False)
    tracer.UpdateTimeStep(times[-1])
    particles = pv.wrap(tracer.GetOutput())
    return particles.points[np.argsort(particles["InjectedPointId"])]


def test_pathlines_end_where_vtks_particles_do():
    times = [0, 0.4, 1.2, 2]
    snapshots = [gyre_at(time) for time in times]
    seeds = np.random.default_rng(0).uniform((0.1, 0.1, 0.1), (1.9, 0.9, 0.2), (40, 3))
    # VTK's error is proportional to the time between snapshots, so it is extrapolated away.
    coarse, fine = (ends_by_vtk(times, snapshots, seeds, parts) for parts in [16, 32])
    ends = np.array([line[-1] for line in clabi.trace(clabi.Series(times, snapshots), seeds)])
    assert np.median(np.linalg.norm(fine - seeds, axis=1)) > 4 * CELL
    np.testing.assert_allclose(ends, 2 * fine - coarse, rtol=0, atol=0.005 * CELL)
