"""The tool's lines on real fields, against float64 curves. `-rP` shows the figures."""

import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("vtkmodules")
sys.path.append(str(Path(__file__).resolve().parents[2] / "tools" / "bench" / "rows"))
from reference import Field, clear_seeds, follow, read_with_vtk, size

# Enough random seeds for about 400 lines that stay inside and away from critical points.
TRIES = {"carotid.vtk": 2200, "1.vti": 1200, "office.binary.vtk": 600, "kitchen.vtk": 500}
TRAVEL = 20
STEP = 0.05


@dataclass
class Case:
    field: Field
    seeds: np.ndarray
    lengths: np.ndarray
    ends: np.ndarray
    travels: np.ndarray
    step_effects: np.ndarray


@cache
def case_for(path):
    field = Field.from_vtk(read_with_vtk(path))
    seeds, lengths = clear_seeds(field, TRIES[path.name], TRAVEL)
    # A run of the tool has one length, in world units. Where cells vary, lines are grouped by the
    # length that comes nearest to their 20 cells.
    middle = np.median(lengths)
    lengths = middle * 1.12 ** np.round(np.log(lengths / middle) / np.log(1.12))
    fine, coarse = (follow(field, seeds, step, np.inf, lengths) for step in (STEP, 2 * STEP))
    step_effects = size(fine.path[-1] - coarse.path[-1])
    parts = [seeds, lengths, fine.path[-1], fine.travels, step_effects]
    return Case(field, *(part[fine.is_clear] for part in parts))


def percentiles(values):
    return ", ".join(f"{p}% {np.percentile(values, p):.2g}" for p in (50, 90, 95, 99, 100))


def trace(streamlines, folder, path, case, flags):
    """Each line's last point, the length of its polyline, and its steps."""
    ends, (lengths, steps) = np.empty_like(case.ends), np.empty((2, len(case.ends)))
    for length in np.unique(case.lengths):
        group = np.flatnonzero(case.lengths == length)
        seeds = [f"--seed={x},{y},{z}" for x, y, z in case.seeds[group]]
        limit = ["--direction", "forward", "--max-length", length]
        streamlines(path, *seeds, *limit, *flags, "-o", "l.npz")
        with np.load(folder / "l.npz") as result:
            lines = np.split(result["points"].astype(float), result["offsets"][1:-1].astype(int))
        ends[group] = [line[-1] for line in lines]
        lengths[group] = [size(np.diff(line, axis=0)).sum() for line in lines]
        steps[group] = [len(line) - 1 for line in lines]
    return ends, lengths, steps


def test_the_reference_follows_a_helix_across_uneven_cells():
    axes = [np.sinh(np.linspace(-2, 2, n)) for n in (9, 14, 11)]
    z, y, x = np.meshgrid(*axes[::-1], indexing="ij")
    field = Field(axes, np.stack([-y, x, 0 * z + 0.25], axis=-1))
    curves = follow(field, np.array([[2.0, 0, -1]]), STEP, np.inf, 7 * np.hypot(2, 0.25))
    exact = field.to_cells(np.array([[2 * np.cos(7), 2 * np.sin(7), 0.75]]))
    assert curves.travels[0] > TRAVEL
    assert size(curves.path[-1] - exact)[0] < 1e-5


@pytest.mark.parametrize("name", TRIES)
def test_the_reference_is_far_more_exact_than_the_limits(real_field, name):
    case = case_for(real_field(name))
    print(f"{name}: {len(case.seeds)} lines, {len(case.seeds) / TRIES[name]:.0%} of the seeds")
    print("cells of travel:", percentiles(case.travels))
    print("change in the ends with twice the step:", percentiles(case.step_effects))
    assert len(case.seeds) > 300
    assert np.median(case.travels) == pytest.approx(TRAVEL, rel=0.05)
    # The method is of order 4, so this change is about 15 times its own error.
    assert np.percentile(case.step_effects, 95) / 15 < 1e-4


@pytest.mark.parametrize(
    ("flags", "limit"), [([], 0.02), (["--tolerance", "1e-6"], 0.005)], ids=["default", "1e-6"]
)
@pytest.mark.parametrize("name", TRIES)
def test_lines_end_where_the_float64_curves_do(
    streamlines, real_field, tmp_path, name, flags, limit
):
    case = case_for(real_field(name))
    ends, lengths, steps = trace(streamlines, tmp_path, real_field(name), case, flags)
    errors = size(case.field.to_cells(ends) - case.ends)
    length_errors = np.abs(lengths / case.lengths - 1)
    print(f"{name}: {len(errors)} lines of {steps.mean():.1f} steps on average")
    print("error of the ends in cells:", percentiles(errors))
    print("relative error of the lengths:", percentiles(length_errors))
    assert np.percentile(errors, 95) < limit
    assert length_errors.max() < 0.01
