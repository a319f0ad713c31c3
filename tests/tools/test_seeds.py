"""Where each flag puts its seeds."""

import numpy as np
import pytest
from small_fields import lattice, write_legacy


@pytest.fixture
def seeds_of(streamlines, tmp_path):
    def run(example, flags):
        streamlines("--example", example, *flags.split(), "--max-steps", "0", "-o", "l.npz")
        return np.load(tmp_path / "l.npz")["points"]

    return run


@pytest.mark.parametrize(
    ("example", "flags", "expected"),
    [
        ("rotation", "--seed-line -1,0,2,3,2,2,3", [[-1, 0, 2], [1, 1, 2], [3, 2, 2]]),
        ("double-gyre", "--seed-line 0,0,2,1,2", [[0, 0, 0], [2, 1, 0]]),
        ("rotation", "--seed-plane Y=-3,2,1", [[-8, -3, 0], [8, -3, 0]]),
        (
            "rotation",
            "--seed-plane -1,0,0,1,0,0,-1,2,3,2,2",
            [[-1, 0, 0], [1, 0, 0], [-1, 2, 3], [1, 2, 3]],
        ),
    ],
)
def test_shapes(seeds_of, example, flags, expected):
    np.testing.assert_allclose(seeds_of(example, flags), expected, atol=1e-5)


def test_a_sphere_is_filled(seeds_of):
    seeds = seeds_of("rotation", "--seed-sphere -1,2,3,4,500") - [-1, 2, 3]
    assert len(seeds) == 500
    assert 3.9 < np.linalg.norm(seeds, axis=1).max() < 4.0001
    assert np.ptp(seeds, axis=0).min() > 7


def test_seeds_are_numbered_in_the_order_of_the_help(seeds_of, tmp_path):
    (tmp_path / "s.csv").write_text("x,y\n1.25,0.25\n")
    seeds = seeds_of(
        "double-gyre", "--seed-random 5 --seed-grid 2,1 --seeds s.csv --seed 0.25,0.75"
    )
    assert len(seeds) == 9
    assert seeds[:4, :2].tolist() == [[0.25, 0.75], [1.25, 0.25], [0.5, 0.5], [1.5, 0.5]]


def test_random_seeds_repeat_until_the_key_changes(seeds_of):
    first, again, other = (seeds_of("rotation", f"--seed-random {n}") for n in ["5", "9", "5,1"])
    assert first.tolist() == again[:5].tolist() != other.tolist()


def test_the_default_seeds_lie_inside_the_bounds(seeds_of):
    assert len(seeds_of("rotation", "--bounds 1,2,-inf,-15,0,99")) == 1000


def test_the_default_seeds_find_the_flow_in_a_mostly_still_field(streamlines, tmp_path):
    y = lattice(range(3), range(40, 0, -1), range(3))[:, 1]
    vectors = np.outer((y == 9) | (y == 10), [1, 0, 0])
    write_legacy(tmp_path / "f.vtk", (3, 40, 3), {"v": vectors}, (0, 40, 0), (1, -1, 1))
    streamlines("f.vtk", "--max-steps", "0", "-o", "l.npz")
    seeds = np.load(tmp_path / "l.npz")["points"]
    assert len(seeds) == 1000
    np.testing.assert_allclose([seeds[:, 1].min(), seeds[:, 1].max()], [8.5, 10.5], atol=0.05)


@pytest.mark.parametrize(
    ("centering", "speed", "flags"),
    [
        ("POINT", 1, []),
        ("POINT", 0, []),
        ("CELL", 1, []),
        ("CELL", 1, ["--periodic", "x:distinct"]),
    ],
)
def test_no_default_seed_is_masked(streamlines, tmp_path, centering, speed, flags):
    vectors = np.tile([float(speed), 0, 0], (8**3, 1))
    vectors[np.random.default_rng(1).random(8**3) < 0.1] = np.nan
    path = write_legacy(tmp_path / "f.vtk", (8, 8, 8), {"v": vectors}, spacing=(1, -2, 3))
    if centering == "CELL":
        text = path.read_text().replace("DIMENSIONS 8 8 8", "DIMENSIONS 9 9 9")
        path.write_text(text.replace("POINT_DATA", "CELL_DATA"))
    streamlines(path, *flags, "--max-steps", "1", "-o", "l.npz")
    lines = np.load(tmp_path / "l.npz")
    assert len(lines["offsets"]) == 1001
    stuck = np.diff(lines["offsets"]) == 1
    invalid_value = 3
    assert not np.any(stuck & (lines["reason_forward"] == invalid_value))


def test_evenly_spaced_circles_start_from_the_given_seed(streamlines, tmp_path):
    flags = ["--example", "rotation", "--bounds", "-9,9,-9,9,0,0.5", "--seed", "5,0,0.25"]
    streamlines(*flags, "--evenly-spaced", "2", "-o", "l.npz")
    lines = np.load(tmp_path / "l.npz")
    radii = np.hypot(*lines["points"][lines["offsets"][:-1], :2].T)
    assert radii[0] == pytest.approx(5, abs=1e-2)
    np.testing.assert_allclose(np.sort(radii[(radii > 2) & (radii < 8)]), [3, 5, 7], atol=0.1)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--seed 1,2", "--seed: the point 1, 2 has two coordinates"),
        ("--seed 1,2,x", "X,Y[,Z]"),
        ("--seed 1,2,inf", "--seed is"),
        ("--seed-grid 0,1,1", "--seed-grid has 0"),
        ("--seed-grid 2,2", "three counts"),
        ("--seed-line 0,0,0,1,1,1", "--seed-line is"),
        ("--seed-line 0,0,0,1,1,1,2.5", "--seed-line has 2.5"),
        ("--seed-plane w=1,2,2", "z=0.5,10,10"),
        ("--seed-sphere 0,0,0,-1,5", "--seed-sphere: radius is -1"),
        ("--seeds missing.csv", "missing.csv"),
    ],
)
def test_bad_seeds_are_refused(streamlines, flags, cause):
    assert cause in streamlines("--example", "rotation", *flags.split(), status=2).stderr


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_seeds_come_through_a_pipe(streamlines, tmp_path, name):
    flags = ["--example", "rotation", "--seeds", name, "--max-steps", "0", "-o", "l.npz"]
    streamlines(*flags, input="y,x,z\n1,2,3\n4,5,6\n")
    assert np.load(tmp_path / "l.npz")["points"].tolist() == [[2, 1, 3], [5, 4, 6]]
    assert "line 3" in streamlines(*flags, input="x,y,z\n1,2,3\n4,,6\n", status=2).stderr


@pytest.mark.parametrize("name", ["s.vtp", "s.vtk"])
def test_the_points_of_a_vtk_file_are_seeds(streamlines, seeds_of, name):
    flags = ["--seed", "1,2,3", "--seed", "-4,5,6", "--step", "0.5", "--max-steps", "1"]
    streamlines("--example", "rotation", *flags, "--direction", "forward", "-o", name)
    seeds = seeds_of("rotation", f"--seeds {name}")
    assert len(seeds) == 4
    np.testing.assert_allclose(seeds[::2], [[1, 2, 3], [-4, 5, 6]], atol=1e-5)


@pytest.mark.parametrize("header", [False, True])
@pytest.mark.parametrize(
    ("separator", "cells"),
    [
        (";", ["1.300,25", "900,5", "2,5"]),
        (";", ["1 300,25", "1 900,5", "2,5"]),
        (";", ["1\u00a0300,25", "900,5"]),
        ("\t", ["1'300.25", "900.5", "2.5"]),
        (",", ['"1,300.25"', "900.5"]),
        (",", ['"1,300.25"', "900.5", "2.5"]),
    ],
)
def test_marks_between_thousands_are_named(streamlines, header, separator, cells):
    rows = ["xyz"[: len(cells)]] * header + [cells] * 3
    text = "".join(separator.join(row) + "\n" for row in rows)
    result = streamlines("--example", "double-gyre", "--seeds", "-", input=text, status=2)
    assert f"line {1 + header}" in result.stderr
    assert "between thousands" in result.stderr


def test_an_empty_column_of_seeds_is_named(streamlines):
    flags = ["--example", "double-gyre", "--seeds", "-"]
    assert "one column" in streamlines(*flags, input="x,y\n1,\n2,\n", status=2).stderr
