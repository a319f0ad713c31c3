"""The rows that trace meshes."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import peers
from abc_rows import PEAK_KIB
from command_rows import TOOL, times_pyvista
from harness import Bench, Lines, require_same_work
from mesh_reference import MeshField, MeshYardstick
from reference import Array
from vtkmodules.vtkIOXML import vtkXMLDataSetWriter, vtkXMLGenericDataObjectReader
from warped_mesh import KINDS, WarpedMesh

SEEDS = 16384
LENGTH = 100
PEER_STEP = 0.5
# Errors are those of this many lines, after this many cells of travel.
PROBES = 1000
TRAVEL = 20
TARGET = 30
GREATEST_ERROR = 0.002
FORWARD = ["--direction", "forward"]


def mesh_size(bench: Bench) -> int:
    return 32 if bench.quick else 96


def workloads(bench: Bench, *flags: object) -> dict[str, Any]:
    return bench.workloads(*flags, "--mesh-size", mesh_size(bench), "--seeds", bench.seeds(SEEDS))


def saved(bench: Bench, mesh: WarpedMesh) -> Path:
    """As VTK and PyVista save it by default, which is compressed."""
    path = bench.folder / (mesh.kind + (".vts" if mesh.kind == "curvilinear" else ".vtu"))
    if not path.exists():
        writer = vtkXMLDataSetWriter()
        writer.SetFileName(str(path))
        writer.SetInputData(mesh.data)
        writer.Write()
    return path


def with_seeds(bench: Bench, mesh: WarpedMesh, count: int) -> list[object]:
    """The tool's arguments for the mesh and its first seeds, which are in seeds.npy."""
    np.save(bench.folder / "seeds.npy", mesh.seeds(count))
    return [saved(bench, mesh), "--seeds", "seeds.npy", "--max-length", LENGTH]


def yardstick_for(data: Any, seeds: Array) -> MeshYardstick:
    yardstick = MeshYardstick(MeshField(data), seeds, TRAVEL)
    require_same_work(len(yardstick.clear) > 0, f"no line runs for {TRAVEL} cells")
    return yardstick


def compare_on(bench: Bench, mesh: WarpedMesh) -> None:
    seeds = mesh.seeds(bench.seeds(SEEDS) // 4)
    lines = bench.our_lines(*with_seeds(bench, mesh, len(seeds)), *FORWARD)
    mean_length = lines.length() / len(lines)
    yardstick = yardstick_for(mesh.data, seeds[: bench.seeds(PROBES)])
    notes = {}

    def error_of(traced: Lines) -> float:
        return float(np.percentile(yardstick.errors(traced), 95, method="lower"))

    def rate(name: str, count: int, seconds: float, length: float, text: str = "") -> float:
        notes[name] = f"{count} seeds, {length / count:.1f} cells a line{text}"
        # clabi-bench has other random seeds, and the peers stop up to a step short of the wall.
        part = length / count / mean_length
        require_same_work(abs(part - 1) < 0.15, f"{name} had {notes[name]}, not {mean_length:.1f}")
        return length / seconds

    def ours(name: str) -> float:
        told = workloads(bench, f"mesh-{mesh.kind}")[f"mesh-{mesh.kind}"]
        text = f", error {our_error:.2g}, set-up {told['upload_seconds']:.2f} s"
        return rate(name, told["seeds"], told["seconds"], told["length"], text)

    def vtk(name: str) -> float:
        seconds, theirs = peers.vtk_on_mesh(mesh.data, seeds, PEER_STEP, LENGTH)
        return rate(name, len(seeds), seconds, theirs.length(), f", error {error_of(theirs):.2g}")

    def viskores(name: str) -> float:
        arrays = mesh.points, mesh.cells, mesh.vectors
        seconds, length = peers.viskores_on_mesh(bench, *arrays, seeds, PEER_STEP, LENGTH)
        return rate(name, len(seeds), seconds, length)

    our_error = error_of(lines)
    their_runs: dict[str, Callable[[str], float]] = {f"{peers.VTK}, cell locator": vtk}
    if peers.VISKORES.exists():
        their_runs["Viskores, OpenMP"] = viskores
    else:
        print(f"Viskores is left out, since {peers.VISKORES} is not built")
    runs = {"clabi": ours} | their_runs
    rates = bench.in_turns({name: partial(run, name) for name, run in runs.items()})
    print(f"{mesh.kind}: errors are in cells, for 95% of {len(yardstick.clear)} lines")
    for name, cells in rates.items():
        print(f"  {name:<26}{cells / 1e6:>7.2f} M cells/s  {notes[name]}")
    fastest = max(their_runs, key=lambda name: rates[name])
    ratio = rates["clabi"] / rates[fastest]
    bench.judge(f"{mesh.kind}: {ratio:.1f} times {fastest}; target {TARGET}", ratio >= TARGET)
    bench.judge(
        f"{mesh.kind}: {our_error:.2g} cell off after {TRAVEL}; target {GREATEST_ERROR}",
        our_error <= GREATEST_ERROR,
    )


def against_peers(bench: Bench) -> None:
    """The three warped meshes at the default steps, against each peer and against float64"""
    for kind in KINDS:
        compare_on(bench, WarpedMesh(kind, mesh_size(bench)))


def against_pyvista(bench: Bench) -> None:
    """The whole command on each warped mesh, with 10 seeds, against a PyVista script"""
    for kind in KINDS:
        flags = with_seeds(bench, WarpedMesh(kind, mesh_size(bench)), 10)
        ratio = times_pyvista(bench, flags, LENGTH)
        bench.judge(f"a command on {kind}: {ratio:.1f} times PyVista; target 1", ratio >= 1)


def memory(bench: Bench) -> None:
    """Peak host memory on each warped mesh: 3 times its arrays, the lines, and 200 MB"""
    for kind in KINDS:
        flags = with_seeds(bench, WarpedMesh(kind, mesh_size(bench)), bench.seeds(SEEDS))
        command = [TOOL, *flags, *FORWARD, "-o", "mesh.vtp"]
        # The first run of each may compile kernels.
        for _ in range(2):
            told = workloads(bench, f"mesh-{kind}", "--repeats", 1)[f"mesh-{kind}"]
            command_peak = 1024 * int(bench.run(sys.executable, "-c", PEAK_KIB, *command))
        # A file of cells also has a type and an offset for each.
        listed = 0 if kind == "curvilinear" else 5 * told["cells"]
        for what, peak, allowed in [
            ("the library", told["peak_bytes"], told["allowed_bytes"]),
            ("the command", command_peak, told["allowed_bytes"] + 3 * listed),
        ]:
            bench.judge(
                f"peak memory of {what} on {kind}: {peak / 1e6:.0f} MB; "
                f"target {allowed / 1e6:.0f} MB",
                peak <= allowed,
            )


def growth(bench: Bench) -> None:
    """The set-up of each warped mesh at ten times the cells"""
    for kind in KINDS:
        told = workloads(bench, f"mesh-{kind}", f"tenfold-{kind}", "--repeats", 1)
        factors, verdict = told[f"tenfold-{kind}"]["remark"].split("; ")[-1].rsplit(": ", 1)
        times = " to ".join(f"{each['upload_seconds']:.2f}" for each in told.values())
        bench.judge(f"{kind}: {factors}, from {times} s", verdict == "met")


def real_meshes(bench: Bench) -> None:
    """The share of lines within 0.01 cell of float64 on comb.vts and fire_ug.vtu"""
    limit, target = 0.01, 0.95
    for name, vectors in [("comb.vts", "Momentum"), ("fire_ug.vtu", "uvw")]:
        path = bench.real_field(name)
        reader = vtkXMLGenericDataObjectReader()
        reader.SetFileName(str(path))
        reader.Update()
        data = reader.GetOutput()
        data.GetPointData().SetActiveVectors(vectors)
        count = bench.seeds(PROBES)
        lines = bench.our_lines(path, "--vectors", vectors, "--seed-random", count, *FORWARD)
        errors = yardstick_for(data, lines.firsts()).errors(lines)
        share = float(np.mean(errors <= limit))
        bench.judge(
            f"{name}: {share:.1%} within {limit} cell, of the {len(errors)} lines in {count} that "
            f"run for {TRAVEL} cells (median {np.median(errors):.2g}); target {target:.0%}",
            share >= target,
        )
