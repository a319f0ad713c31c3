"""Inputs that go wrong in other tracers, from the file to the written lines."""

import json

import numpy as np
import pytest
from small_fields import (
    lattice,
    turning,
    words,
    write_constant_field,
    write_image,
    write_legacy,
)

AXIS = np.arange(-16, 17)
CUBE = lattice(AXIS, AXIS, AXIS)


@pytest.fixture
def trace(streamlines, tmp_path):
    """Forward unless `flags` say otherwise. Gives the arrays of the .npz, and `messages`."""

    def run(field, flags):
        direction = [] if "--direction" in flags else ["--direction", "forward"]
        result = streamlines(field, *flags.split(), *direction, "-o", "l.npz")
        return {**np.load(tmp_path / "l.npz"), "messages": result.stderr}

    return run


def test_the_component_across_a_plane_is_ignored_with_one_note(trace, tmp_path):
    field = write_constant_field(tmp_path / "f.vtk", "1 0 0.1", (33, 33, 1))
    lines = trace(field, "--seed 1,16 --seed 1,8")
    assert not lines["points"][:, 2].any()
    np.testing.assert_allclose(lines["points"][-1], [32, 8, 0], atol=1e-4)
    assert sum("ignored" in message for message in lines["messages"].splitlines()) == 1


@pytest.mark.parametrize("suffix", ["npz", "csv", "vtp", "vtk"])
def test_a_circle_far_from_the_origin_keeps_its_radius_in_the_file(
    streamlines, read_points, tmp_path, suffix
):
    write_legacy(tmp_path / "f.vtk", (33,) * 3, {"v": turning(CUBE)}, (5e6,) * 3, (0.1,) * 3)
    centre = np.full(3, 5e6 + 1.6)
    seed = words(np.add(centre, [1, 0, 0])).replace(" ", ",")
    streamlines("f.vtk", "--seed", seed, "--max-length", "6.3", "-o", f"l.{suffix}")
    offsets = read_points(tmp_path / f"l.{suffix}") - centre
    assert np.ptp(offsets[:, 0]) > 1.99
    np.testing.assert_allclose(np.linalg.norm(offsets, axis=1) / 0.1, 10, atol=0.01)


def test_a_zero_field_gives_one_stagnant_point_a_seed_and_says_so(trace, tmp_path):
    lines = trace(write_constant_field(tmp_path / "f.vtk", "0 0 0"), "--seed-random 7")
    assert lines["offsets"].tolist() == list(range(8))
    assert lines["reason_forward"].tolist() == [6] * 7
    assert "zero everywhere" in lines["messages"]


@pytest.mark.parametrize(("points", "form"), [(9, "x"), (9, "x:repeated"), (8, "x:distinct")])
def test_periodic_lines_are_not_wrapped(trace, tmp_path, points, form):
    field = write_constant_field(tmp_path / "f.vtk", "1 0 0", (points, 3, 3))
    lines = trace(field, f"--seed 1,1,1 --direction backward --max-length 20 --periodic {form}")
    np.testing.assert_allclose(lines["points"][-1], [-19, 1, 1], atol=1e-4)
    assert "period 8" in lines["messages"]


@pytest.mark.parametrize("points", [9, 8])
def test_the_vectors_tell_whether_the_last_point_repeats_the_first(trace, tmp_path, points):
    x = lattice(range(points), range(5), range(3))[:, 0]
    sway = 0.2 * np.array([0, 1, 2, 1, 0, -1, -2, -1])[x.astype(int) % 8]
    write_legacy(tmp_path / "f.vtk", (points, 5, 3), {"v": np.c_[1 + 0 * x, sway, 0 * x]})
    lines = trace(
        "f.vtk",
        "--seed 1,2,1 --periodic x --bounds -15,9,0,4,0,2 --direction backward --max-length 20",
    )
    np.testing.assert_allclose(lines["points"][-1], [-15, 2, 1], atol=1e-2)
    assert "period 8" in lines["messages"]


def test_a_descending_axis_gives_the_lines_of_the_ascending_one(trace, tmp_path):
    def shear(y):
        p = lattice(range(9), y, range(3))
        return {"v": np.c_[1 + 0.3 * p[:, 1], np.sin(p[:, 0]), 0 * p[:, 0]]}

    up, down = np.arange(9), np.arange(9)[::-1]
    write_legacy(tmp_path / "up.vtk", (9, 9, 3), shear(up))
    negative = write_legacy(tmp_path / "neg.vtk", (9, 9, 3), shear(down), (0, 8, 0), (1, -1, 1))
    axes = zip("XYZ", [up, down, up[:3]], strict=True)
    coordinates = "".join(f"{n}_COORDINATES {len(a)} float\n{words(a)}\n" for n, a in axes)
    (tmp_path / "listed.vtk").write_text(
        negative.read_text()
        .replace("STRUCTURED_POINTS", "RECTILINEAR_GRID")
        .replace("ORIGIN 0 8 0\nSPACING 1 -1 1\n", coordinates)
    )
    flags = "--seed 0.5,2,1 --seed 1,6.5,1 --step 0.25"
    expected = trace("up.vtk", flags)["points"]
    assert len(expected) > 50
    for name in ["neg.vtk", "listed.vtk"]:
        np.testing.assert_allclose(trace(name, flags)["points"], expected, atol=1e-4)


def test_a_negative_extent_keeps_its_place(trace, tmp_path):
    field = write_image(tmp_path / "f.vti", [-16, 16] * 3, np.tile([1, 0, 0], (33**3, 1)))
    points = trace(field, "--seed 0,0,0 --direction both")["points"]
    np.testing.assert_allclose(points[[0, -1]], [[-16, 0, 0], [16, 0, 0]], atol=1e-4)


def test_a_turned_grid_gives_world_positions_and_vorticity(trace, tmp_path):
    c, s = np.cos(np.pi / 6), np.sin(np.pi / 6)
    turn = np.array([[1, 0, 0], [0, c, -s], [0, s, c]])
    field = write_image(tmp_path / "f.vti", [-16, 16] * 3, turning(CUBE) @ turn.T, turn)
    lines = trace(field, "--seed 10,0,0 --max-length 50 --attributes time,vorticity")
    angle = lines["IntegrationTime"]
    assert angle[-1] == pytest.approx(5, rel=1e-3)
    circle = 10 * np.c_[np.cos(angle), np.sin(angle), 0 * angle]
    np.testing.assert_allclose(lines["points"], circle @ turn.T, atol=5e-3)
    np.testing.assert_allclose(lines["Vorticity"] - 2 * turn[:, 2], 0, atol=1e-4)


def test_a_shuffled_table_gives_its_lattice(streamlines, trace, tmp_path):
    points = lattice(AXIS[::2], AXIS[::4], [0, 0.5, 1])
    rows = np.random.default_rng(1).permutation(np.c_[points, turning(points)])
    np.savetxt(tmp_path / "f.csv", rows, delimiter=",", header="x,y,z,u,v,w", comments="")
    assert json.loads(streamlines("f.csv", "--info", "--json").stdout)["shape"] == [17, 9, 3]
    end = trace("f.csv", "--seed 10,0,0.25 --max-length 20")["points"][-1]
    np.testing.assert_allclose(end, [10 * np.cos(2), 10 * np.sin(2), 0.25], atol=5e-3)


def test_a_file_of_scalars_is_refused_with_its_arrays(streamlines, tmp_path):
    write_legacy(tmp_path / "f.vtk", (2, 2, 2), {"pressure": np.ones(8), "density": np.ones(8)})
    refusal = streamlines("f.vtk", status=2).stderr
    assert "pressure" in refusal
    assert "density" in refusal
