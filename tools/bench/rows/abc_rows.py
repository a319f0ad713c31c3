"""The rows that trace the ABC flow and the other fields that clabi-bench makes."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import large_rows
import numpy as np
import peers
from harness import PROGRAMS, Bench, require_same_work
from reference import Array, size

SEEDS = 16384
STEP = 0.25
MAX_STEPS = 1000
TARGET = 18

# A program's peak counts that of the process which started it, so a small one must do that.
PEAK_KIB = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def abc_vectors() -> Array:
    return large_rows.abc_vectors(256)


def save_as_vtk(path: Path, vectors: Array) -> None:
    """`vectors` is indexed by z, y and x, at spacing 1."""
    nz, ny, nx, _ = vectors.shape
    header = (
        "# vtk DataFile Version 3.0\nfield\nBINARY\nDATASET STRUCTURED_POINTS\n"
        f"DIMENSIONS {nx} {ny} {nz}\nORIGIN 0 0 0\nSPACING 1 1 1\n"
        f"POINT_DATA {nx * ny * nz}\nVECTORS vectors float\n"
    )
    path.write_bytes(header.encode() + vectors.astype(">f4").tobytes() + b"\n")


def abc_command(bench: Bench, vectors: Array) -> list[object]:
    """The ABC workload as arguments of clabi-streamlines."""
    save_as_vtk(bench.folder / "abc.vtk", vectors)
    limits = ["--direction", "forward", "--step", STEP, "--max-steps", MAX_STEPS]
    return ["abc.vtk", "--seed-random", bench.seeds(SEEDS), *limits]


def against_peers(bench: Bench) -> None:
    """The ABC workload, with lines in host memory, against each peer"""
    vectors = abc_vectors()
    lines = bench.our_lines(*abc_command(bench, vectors))
    fixed = peers.FixedSteps(bench, vectors, STEP, MAX_STEPS)
    checks = {}

    def check(name: str, count: int, steps: int, text: str = "") -> None:
        part = steps / lines.steps()[:count].sum()
        checks[name] = f"{count} seeds, {steps} steps, {part:.1%} of the tool's{text}"
        require_same_work(abs(part - 1) < 0.01, f"{name} had {checks[name]}")

    def ours(name: str, workload: str) -> float:
        told = bench.workloads(workload, "--seeds", len(lines))[workload]
        check(name, len(lines), told["steps"])
        return float(told["steps"] / told["seconds"])

    def theirs(name: str, trace: Callable[[Array], tuple[float, int, Array]], count: int) -> float:
        seconds, steps, ends = trace(lines.firsts()[:count])
        gap = np.median(size(ends - lines.lasts()[:count]))
        check(name, count, steps, f", ends {gap:.2f} cell from its in the median")
        # They stop up to a step short of the wall.
        require_same_work(bool(gap < STEP), f"{name} had {checks[name]}")
        return steps / seconds

    our_runs = {"clabi, new result": "abc-new", "clabi, reused result": "abc-reused"}
    their_runs = {
        "Viskores, OpenMP": (fixed.viskores, len(lines)),
        f"{peers.VTK}, threads": (fixed.vtk, len(lines) // 4),
        "streamtracer": (fixed.streamtracer, len(lines) // 4),
    }
    rates = bench.in_turns(
        {name: partial(ours, name, workload) for name, workload in our_runs.items()}
        | {name: partial(theirs, name, *how) for name, how in their_runs.items()}
    )
    for name, rate in rates.items():
        print(f"{name:<22}{rate / 1e6:>7.2f} M steps/s  {checks[name]}")
    fastest = max(their_runs, key=lambda name: rates[name])
    new, reused = (rates[name] / rates[fastest] for name in our_runs)
    bench.judge(
        f"ABC in a new result: {new:.1f} times {fastest} ({reused:.1f} reused); target {TARGET}",
        new >= TARGET,
    )


def memory(bench: Bench) -> None:
    """Peak host memory on ABC: 1.3 times field and lines, and 200 MB for the driver"""
    command = [PROGRAMS / "clabi-streamlines", *abc_command(bench, abc_vectors()), "-o", "abc.vtp"]
    # The first run of each may compile kernels.
    for _ in range(2):
        told = bench.workloads("abc-new", "--seeds", bench.seeds(SEEDS), "--repeats", 1)["abc-new"]
        command_peak = 1024 * int(bench.run(sys.executable, "-c", PEAK_KIB, *command))
    allowed = told["allowed_bytes"]
    for what, peak in [("the library", told["peak_bytes"]), ("the command", command_peak)]:
        bench.judge(
            f"peak memory of {what}: {peak / 1e6:.0f} MB; target {allowed / 1e6:.0f} MB",
            peak <= allowed,
        )


def growth(bench: Bench) -> None:
    """Time and memory at ten times the seeds, steps and cells"""
    for name, told in bench.workloads("scale", "--seeds", bench.seeds(SEEDS)).items():
        if told["remark"]:
            factors, verdict = told["remark"].rsplit(": ", 1)
            what = name.removeprefix("scale-")
            bench.judge(f"ten times the {what}: {factors}", verdict == "met")


def blocks(bench: Bench) -> None:
    """ABC with a quarter of the field resident, against all of it"""
    names = ["abc-new", "abc-blocks", "abc-limit"]
    workloads = bench.workloads(*names, "--seeds", bench.seeds(SEEDS), "--repeats", 7)
    for name in names[1:]:
        part, verdict = workloads[name]["remark"].rsplit(": ", 1)
        bench.judge(f"{name}: {part}", verdict == "met")


def other_workloads(bench: Bench) -> None:
    """clabi alone: end points, turbulence, 512^3, a rectilinear grid and unequal lines"""
    names = ["abc-ends", "retrace", "adaptive", "turbulent", "large", "rectilinear", "unequal"]
    print(bench.run(PROGRAMS / "clabi-bench", *names, "--seeds", bench.seeds(SEEDS)), end="")
