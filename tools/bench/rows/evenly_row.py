"""Evenly spaced lines in a plane, against vtkEvenlySpacedStreamlines2D."""

import json

import numpy as np
import peers
from abc_rows import save_as_vtk
from harness import PROGRAMS, Bench, require_same_work, timed
from reference import Array
from vtkmodules.vtkFiltersFlowPaths import vtkEvenlySpacedStreamlines2D, vtkStreamTracer

SPACING = 2
STEP = 0.5


def eddies(size: int) -> Array:
    """Eddies, saddles, sources and sinks, some 50 cells apart, on a drift."""
    y, x = np.mgrid[:size, :size] / 16
    u = 0.4 + np.sin(y) + 0.3 * np.cos(0.75 * x)
    return np.stack([u, np.cos(0.85 * x), 0 * x], axis=-1)[None]


def against_vtk(bench: Bench) -> None:
    """Evenly spaced lines in a plane, against VTK, with RK4 at the same fixed step"""
    size = 128 if bench.quick else 512
    vectors = eddies(size)
    save_as_vtk(bench.folder / "eddies.vtk", vectors)
    flags = ["eddies.vtk", "--evenly-spaced", SPACING, "--step", STEP]
    lines = {"clabi": bench.our_lines(*flags)}

    def ours() -> float:
        told = json.loads(bench.run(PROGRAMS / "clabi-streamlines", *flags, "--json"))
        return float(told["seconds"]["trace"])

    def theirs() -> float:
        tracer = vtkEvenlySpacedStreamlines2D()
        tracer.SetInputData(peers.vtk_image(vectors))
        tracer.SetStartPosition(size / 2, size / 2, 0)
        tracer.SetIntegratorTypeToRungeKutta4()
        tracer.SetIntegrationStepUnit(vtkStreamTracer.LENGTH_UNIT)
        tracer.SetInitialIntegrationStep(STEP)
        tracer.SetClosedLoopMaximumDistance(STEP)
        tracer.SetSeparatingDistance(SPACING)
        tracer.SetSeparatingDistanceRatio(0.5)
        tracer.SetComputeVorticity(False)
        seconds = timed(tracer.Update)
        lines[peers.VTK] = peers.lines_of(tracer.GetOutput())
        return seconds

    seconds = bench.in_turns({"clabi": ours, peers.VTK: theirs})
    lengths = {name: lines[name].length() for name in seconds}
    for name, time in seconds.items():
        print(f"{name:<10}{time:>8.3f} s  a total length of {lengths[name]:.0f}")
    part = lengths[peers.VTK] / lengths["clabi"]
    require_same_work(abs(part - 1) < 0.15, f"VTK's lines have {part:.0%} of our total length")
    ratio = seconds[peers.VTK] / seconds["clabi"]
    print(f"{size} x {size} points at a spacing of {SPACING} cells: {ratio:.1f} times VTK")
