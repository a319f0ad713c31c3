"""Runs in pvpython, with the path of the plugin as its argument."""

import inspect
import sys

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringOutputWindow

# ParaView 5.11.0 loads no Python plugin without this function, which Python 3.11 has dropped.
inspect.getargspec = inspect.getfullargspec
simple.LoadPlugin(sys.argv[1], ns=vars(simple))


def result(source):
    source.UpdatePipeline()
    return servermanager.Fetch(source)


def points_of(data):
    return vtk_to_numpy(data.GetPoints().GetData())


def calculated(source, name, function):
    return simple.Calculator(Input=source, ResultArrayName=name, Function=function)


grid = simple.Wavelet()
helix = calculated(grid, "helix", "-coordsY*iHat + coordsX*jHat + 0.5*kHat")
flows = calculated(helix, "even", "iHat")
seeds = simple.Line(Point1=[2, 0, 0], Point2=[6, 0, 0], Resolution=4)
settings = {"IntegrationDirection": "FORWARD", "MaximumStreamlineLength": 8}

for field in flows, simple.Tetrahedralize(Input=flows), simple.GroupDatasets(Input=[flows]):
    tracer = simple.ClabiStreamlinesFromSource(Input=field, SeedSource=seeds, **settings)
    tracer.Vectors = "helix"
    lines = result(tracer)
    assert_array_equal(vtk_to_numpy(lines.GetCellData().GetArray("SeedIds")), range(5))
    time = vtk_to_numpy(lines.GetPointData().GetArray("IntegrationTime"))
    radius = 1 + np.cumsum(time == 0)
    exact = np.column_stack([radius * np.cos(time), radius * np.sin(time), time / 2])
    assert_allclose(points_of(lines), exact, atol=2e-3)
    assert_allclose(time.max(), 8 / np.hypot(2, 0.5), rtol=1e-3)
    assert all(map(lines.GetPointData().HasArray, ["RTData", "helix", "even", "Vorticity"]))

# New settings, new seeds and a new field each reach the lines.
tracer.Vectors = "even"
assert_allclose(points_of(result(tracer))[-1], (10, 0, 0), atol=1e-4)
seeds.Point2 = [0, 1, 0]
assert_allclose(points_of(result(tracer))[-1], (8, 1, 0), atol=1e-4)
flows.Function = "jHat"
assert_allclose(points_of(result(tracer))[-1], (0, 9, 0), atol=1e-4)

alone = simple.ClabiStreamlines(Input=helix)
assert result(alone).GetNumberOfLines() > 10
alone.EvenSpacing = 4
lines = result(alone)
points, starts = points_of(lines), vtk_to_numpy(lines.GetLines().GetOffsetsArray())
assert np.linalg.norm(points[: starts[1], None] - points[starts[1] :], axis=-1).min() > 1.9

window = vtkStringOutputWindow()
vtkOutputWindow.SetInstance(window)
seeds.Point2 = [20, 0, 0]
result(tracer)
assert "outside" in window.GetOutput()
tracer.Device = "no such device"
assert result(tracer).GetNumberOfPoints() == 0
assert "no such device" in window.GetOutput()
print(f"The plugin works in {simple.GetParaViewSourceVersion()}.", file=sys.__stdout__)
