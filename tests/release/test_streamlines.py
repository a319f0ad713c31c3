"""Each released flag of clabi-streamlines does what it did, and its JSON has the released keys."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from released import BIN, assert_common_flags, report, run

TOOL = "clabi-streamlines"


def trace(*flags):
    """The rows of seed, x, y and z."""
    run(TOOL, *flags, "--output lines.csv")
    return np.loadtxt("lines.csv", delimiter=",", skiprows=1, usecols=range(4), ndmin=2)


def test_the_common_flags():
    assert_common_flags(TOOL)
    run(TOOL, "flow.npz --device no-such-device", status=3)


@pytest.mark.parametrize(
    ("flags", "end"),
    [
        ("flow.npz --device all --memory-limit 1G", (8, 1, 1)),
        ("flow.npz --direction backward", (0, 1, 1)),
        ("flow.npz --direction both --max-length 2", (3, 1, 1)),
        ("flow.npz --integrator euler --step 0.5 --max-steps 3", (2.5, 1, 1)),
        ("flow.npz --integrator rk2 --time-step 0.25 --max-steps 2", (2, 1, 1)),
        ("flow.npz --integrator rk4 --min-step 0.25 --max-step 0.25 --max-steps 2", (1.5, 1, 1)),
        ("flow.npz --integrator rk45 --tolerance 1e-4", (8, 1, 1)),
        ("flow.npz --min-speed 3", (1, 1, 1)),
        ("flow.npz --bounds 0,5,0,4,0,3", (5, 1, 1)),
        ("flow.npz --periodic x --max-length 20", (21, 1, 1)),
        ("flow.npz --periodic x:distinct --periodic y:repeated --max-length 20", (21, 1, 1)),
        ("flow.npz --vectors v,u,w", (1, 4, 1)),
        ("flow.npz --vector-scale -1", (0, 1, 1)),
        ("flow.npz --mask solid", (5, 1, 1)),
        ("flow.npz --mask none", (8, 1, 1)),
        ("flow.npz --mask zero --spacing 1,1,2", (8, 1, 1)),
        ("flow.npz --origin -1,0,0 --spacing 0.5,1,1", (3, 1, 1)),
        ("series.npy --select time=1 --axis-order zyx", (0, 1, 1)),
        ("flow.raw --shape 9,5,4 --dtype >f8 --axis-order xyz", (8, 1, 1)),
    ],
)
def test_a_line_ends_where_its_flags_say(flags, end):
    direction = "" if "--direction" in flags else "--direction forward"
    np.testing.assert_allclose(trace(flags, direction, "--seed 1,1,1")[-1, 1:], end, atol=1e-4)


def seeds_of(flags):
    rows = trace("flow.npz --direction forward", flags)
    return rows[np.unique(rows[:, 0], return_index=True)[1], 1:]


def test_the_seeds_come_in_the_released_order():
    seeds = seeds_of(
        "--seed-plane x=1,2,1 --seed-plane 1,1,1,2,1,1,1,2,1,2,2 --seed-line 1,1,0,3,1,1,3 "
        "--seed-grid 2,1,1 --seeds seeds.csv --seed 5,1,0"
    )
    expected = [
        (5, 1, 0),
        *[(1, 2, 0.5), (3, 1, 1)],
        *[(2, 2, 1.5), (6, 2, 1.5)],
        *[(1, 1, 0), (2, 1, 0.5), (3, 1, 1)],
        *[(1, 1, 1.5), (1, 3, 1.5)],
        *[(x, y, 1) for y, x in product([1, 2], repeat=2)],
    ]
    np.testing.assert_allclose(seeds, expected, atol=1e-5)


def test_random_seeds():
    few, more, others = (seeds_of(f"--seed-random {value}") for value in ["3", "5,0", "3,1"])
    assert len(more) == 5 and (few == more[:3]).all() and (few != others).all()
    distances = np.linalg.norm(seeds_of("--seed-sphere 4,2,1,0.5,50") - (4, 2, 1), axis=1)
    assert len(distances) == 50 and 0.4 < distances.max() <= 0.5


def test_the_json_of_a_trace_and_the_default_output():
    result = run(TOOL, "flow.npz --seed 1,1,1 --seed 99,0,0 --max-length 3 --ends-only --json")
    found = report(result, "trace")
    assert (found["seeds"], found["lines"], found["points"]) == (2, 1, 2)
    assert found["reasons"] == {"left_domain": 1, "seed_outside": 1, "max_length": 1}
    assert Path("flow.streamlines.vtp").exists()


def test_the_json_of_a_file():
    found = report(run(TOOL, "flow.npz --info --json"), "info")
    assert (found["kind"], found["shape"]) == ("uniform", [9, 5, 4])
    assert found["bounds"] == [0, 8, 0, 4, 0, 3]
    (pressure,) = [array for array in found["arrays"] if array["name"] == "p"]
    assert (pressure["centering"], pressure["range"]) == ("points", [0, 24])


def test_the_json_of_ranks():
    if not (BIN.parent / "libexec" / "clabi" / "clabi-streamlines-mpi").exists():
        pytest.skip("clabi was built without MPI")
    on_ranks = Path(__file__).resolve().parents[1] / "on-ranks"
    found = report(
        run(on_ranks, "-n 2", [BIN / TOOL], "flow.npz --seeds seeds.csv --json"), "ranks"
    )
    assert sum(rank["seeds"] for rank in found["ranks"]) == len(found["ranks"]) == 2
    assert Path("flow.streamlines.pvtp").exists()


def test_a_line_is_explained():
    result = run(TOOL, "flow.npz --seed 1,1,1 --explain 0 --json")
    assert len(report(result, "trace", "explain")["explanation"]) > 1


@pytest.mark.parametrize("flag", ["-q", "--quiet"])
def test_quiet(flag):
    assert run(TOOL, "flow.npz --seed 1,1,1 -o lines.vtk", flag).stderr == ""


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("abc", [64] * 3),
        ("double-gyre", [129, 65, 1]),
        ("rotation", [33] * 3),
        ("tornado", [49] * 3),
    ],
)
def test_the_built_in_fields(name, shape):
    assert report(run(TOOL, "--info --json --example", name), "info")["shape"] == shape


def test_loops_and_evenly_spaced_lines():
    gyre = "--example double-gyre --seed 0.25,0.5 --json"
    assert "closed_loop" in report(run(TOOL, gyre, "--stop-at-loops"), "trace")["reasons"]
    assert report(run(TOOL, gyre, "--evenly-spaced 8"), "trace")["lines"] > 4
