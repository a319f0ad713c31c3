"""Adaptive steps on real fields: clabi's defaults against VTK's RK45 at a like error."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import peers
from harness import Bench, Lines, require_same_work
from reference import Array, Field, distance_to_path, follow, read_with_vtk, size
from vtkmodules.vtkFiltersFlowPaths import vtkStreamTracer

SEEDS = 8192
# Errors are those of the first of the seeds, after this many cells of travel.
PROBES = 1000
TRAVEL = 20
TARGET = 10
# Speed does not count with a greater error than this.
GREATEST_ERROR = 0.02


@dataclass(frozen=True)
class Setting:
    """Of VTK's RK45, whose steps are in cell diagonals. The defaults are VTK's own."""

    error: float = 1e-6
    least_step: float = 0.01
    greatest_step: float = 1

    def __str__(self) -> str:
        return f"{peers.VTK}, error {self.error:g}, steps {self.least_step} to {self.greatest_step}"

    def trace(self, grid: object, seeds: Array, length: float) -> tuple[float, Lines]:
        return peers.trace_with_vtk(
            grid,
            seeds,
            IntegratorType=vtkStreamTracer.RUNGE_KUTTA45,
            MaximumError=self.error,
            MinimumIntegrationStep=self.least_step,
            MaximumIntegrationStep=self.greatest_step,
            InitialIntegrationStep=min(0.5, self.greatest_step),
            MaximumPropagation=length,
        )


SETTINGS = [
    *(Setting(error) for error in (1e-2, 1e-3, 1e-4, 1e-5, 1e-6)),
    *(Setting(error, greatest_step=step) for step in (0.3, 0.1) for error in (1e-3, 1e-5)),
    Setting(1e-7, 0.001),
]


class Yardstick:
    """Float64 curves from the seeds whose lines stay inside and away from critical points."""

    def __init__(self, field: Field, seeds: Array) -> None:
        self.field = field
        self.curves = follow(field, seeds, 0.02, TRAVEL + 1, np.inf)
        self.clear = np.flatnonzero(self.curves.is_clear)

    def error(self, lines: Lines) -> float:
        """In cells, for 95% of lines: from the last point within the travel to the curve.

        A line that falls short is not blamed for that, since speed is measured by length.
        """
        errors = []
        for i in self.clear.tolist():
            line = self.field.to_cells(lines.line(i))
            if len(line) > 0:
                last = np.searchsorted(np.cumsum(size(np.diff(line, axis=0))), TRAVEL)
                errors.append(distance_to_path(line[last], self.curves.path[:, i]))
        return float(np.percentile(errors, 95))


def limit_for(total: float, setting: Setting, grid: object, seeds: Array, limit: float) -> float:
    """VTK's lines fall short of their limit, so it needs a greater one for the same total."""
    for _ in range(4):
        limit *= total / setting.trace(grid, seeds, limit)[1].length()
    return limit


def choose_setting(
    errors: dict[Setting, float], steps: dict[Setting, float], ours: float
) -> Setting:
    """The one with the fewest steps of those as exact as clabi, or else about as exact as any."""
    best = min(errors.values())
    enough = ours if best <= ours else 1.1 * best
    return min((s for s in errors if errors[s] <= enough), key=lambda s: steps[s])


def compare_on(bench: Bench, path: Path) -> None:
    field = Field.from_vtk(read_with_vtk(path))
    grid = peers.vtk_grid(field)
    forward = [path, "--direction", "forward", "--seed-random"]
    ample = TRAVEL * float(field.widths.max())
    probe_lines = bench.our_lines(*forward, PROBES, "--max-length", ample)
    probes = probe_lines.firsts()
    yardstick = Yardstick(field, probes)
    our_error = yardstick.error(probe_lines)
    length = float(f"{np.median(yardstick.curves.lengths[yardstick.clear]):.2g}")

    print(f"{path.name}: error in cells for 95% of {len(yardstick.clear)} lines; steps a length")
    our_steps = probe_lines.steps().sum() / probe_lines.length()
    print(f"  {'clabi':<46}{our_error:>9.4f}{our_steps:>8.1f}")
    errors, steps = {}, {}
    for setting in SETTINGS:
        _, lines = setting.trace(grid, probes, 3 * ample)
        errors[setting] = yardstick.error(lines)
        steps[setting] = lines.steps().sum() / lines.length()
        print(f"  {setting!s:<46}{errors[setting]:>9.4f}{steps[setting]:>8.1f}")
    matched = choose_setting(errors, steps, our_error)

    count = bench.seeds(SEEDS)
    lines = bench.our_lines(*forward, count, "--max-length", length)
    total = lines.length()
    probe_total = Lines(lines.points, lines.offsets[: PROBES + 1]).length()

    def ours() -> float:
        told = bench.workloads("--field", path, "--seeds", count, "--max-length", length)["file"]
        require_same_work(told["steps"] == lines.steps().sum(), "clabi-bench and the tool differ")
        return float(told["seconds"])

    def theirs(setting: Setting, limit: float) -> float:
        seconds, their_lines = setting.trace(grid, lines.firsts(), limit)
        part = their_lines.length() / total
        require_same_work(abs(part - 1) < 0.1, f"VTK's lines have {part:.0%} of our total length")
        return seconds / part

    limits = {s: limit_for(probe_total, s, grid, probes, length) for s in (matched, Setting())}
    seconds = bench.in_turns(
        {"clabi": ours} | {str(s): partial(theirs, s, limit) for s, limit in limits.items()}
    )
    print(f"{count} seeds forward for {length:g}, a total length of {total:.0f}")
    for name, time in seconds.items():
        print(f"  {name:<46}{1e3 * time:>9.1f} ms")
    ratio, to_default = (seconds[str(s)] / seconds["clabi"] for s in (matched, Setting()))
    bench.judge(
        f"adaptive {path.name}: {ratio:.1f} times VTK, with an error of {our_error:.2g} to its "
        f"{errors[matched]:.2g} ({to_default:.1f} times its defaults, {errors[Setting()]:.2g}); "
        f"target {TARGET}",
        ratio >= TARGET and our_error < GREATEST_ERROR,
    )


def against_vtk(bench: Bench) -> None:
    """Default adaptive steps on two real fields, against VTK's RK45 at no greater error"""
    for name in ["carotid.vtk", "kitchen.vtk"]:
        compare_on(bench, bench.real_field(name))
