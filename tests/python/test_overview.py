"""With no seeds, Python gives the tool's lines and picture, and they show the flow."""

import os
import re
import subprocess
from pathlib import Path

import clabi
import numpy as np
import pytest

AXES = {"x": np.linspace(0, 4, 41), "y": np.linspace(-1, 1, 21), "z": np.linspace(-1, 1, 23)}
Z, Y, X = np.meshgrid(AXES["z"], AXES["y"], AXES["x"], indexing="ij")
DIAGONAL = np.sqrt(24)
# The lines of SWIRL are closed, and slow near its axis.
SWIRL = 0 * X, -Z, Y


def lengths_of(lines):
    return np.array([np.linalg.norm(np.diff(line, axis=0), axis=1).sum() for line in lines])


@pytest.mark.filterwarnings("ignore::clabi.ClabiWarning")
@pytest.mark.parametrize(
    ("flags", "of_field", "of_trace"),
    [
        ("", {}, {}),
        ("--slice x=1", {"slice": {"x": 1}}, {}),
        ("--bounds 1,2,-1,1,0,1", {}, {"bounds": (1, 2, -1, 1, 0, 1)}),
    ],
)
def test_the_lines_and_the_picture_are_the_tools(tmp_path, monkeypatch, flags, of_field, of_trace):
    monkeypatch.chdir(tmp_path)
    is_solid = np.hypot(Y, Z) < 0.3
    u, v, w = (np.where(is_solid, np.nan, each) for each in SWIRL)
    np.savez("f.npz", **AXES, u=u, v=v, w=w)
    tool = Path(os.environ["CLABI_BIN"]) / "clabi-streamlines"
    subprocess.run([tool, "f.npz", *flags.split(), "-o", "t.npz", "--picture", "t.svg"], check=True)
    lines = clabi.trace("f.npz", **of_field, **of_trace)
    lines.write("own.npz")
    lines.write_picture("own.svg")
    assert len(lines) > 10
    np.testing.assert_array_equal(np.load("own.npz")["points"], np.load("t.npz")["points"])
    assert Path("own.svg").read_text() == Path("t.svg").read_text()


@pytest.mark.parametrize("scale", [1, 1e-12])
def test_a_thin_jet_is_found_in_noise_and_beside_a_spike(scale):
    vectors = np.random.default_rng(0).normal(0, 0.01, (3, *X.shape))
    vectors[0] += np.hypot(Y - 0.5, Z) < 0.2
    vectors[:, 3, 3, 3] = 1e4
    lines = clabi.trace(tuple(scale * vectors), **AXES)
    seeds = lines.points[lines.offsets[:-1] + lines.seed_place]
    is_in_jet = np.hypot(seeds[:, 1] - 0.5, seeds[:, 2]) < 0.25
    assert len(lines) == 100 and is_in_jet.mean() > 0.9
    # Lines that pass through the field are left whole.
    assert np.median(lengths_of(lines)) == pytest.approx(4, abs=0.05)


def test_lines_that_go_round_are_cut_at_the_time_that_is_told(caplog):
    with caplog.at_level("INFO", "clabi"):
        lines = clabi.trace(SWIRL, **AXES)
    assert lengths_of(lines).mean() == pytest.approx(0.6 * DIAGONAL, rel=0.1)
    [told] = [record.message for record in caplog.records if record.code == "default_max_time"]
    time = float(re.search(r"a time of ([\d.]+)", told)[1])
    np.testing.assert_array_equal(clabi.trace(SWIRL, **AXES, max_time=time).points, lines.points)


@pytest.mark.parametrize(
    ("limit", "length"), [({"max_length": 7}, 14), ({"min_speed": 0.01}, 4 * DIAGONAL)]
)
def test_a_limit_that_is_given_replaces_that_time(limit, length):
    lines = clabi.trace(SWIRL, **AXES, **limit)
    assert clabi.Reason.max_time not in lines.reason_forward
    assert lengths_of(lines).max() == pytest.approx(length, rel=0.01)


def test_random_seeds_keep_off_land_where_longitudes_jump_by_a_turn():
    lon, lat = np.meshgrid(np.arange(100.0, 261, 10), np.arange(0.0, 41, 10))
    lon = (lon + lat / 10 + 180) % 360 - 180
    u = np.where(lat < 25, 1.0, np.nan)
    field = clabi.VectorField(u, 0 * u, x=lon, y=lat, coordinates="lonlat")
    seeds = clabi.random_seeds(field, 2000)
    along = seeds[:, 0] % 360 - seeds[:, 1] / 10
    assert 99.9 < along.min() < along.max() < 260.1 and seeds[:, 1].max() < 20.1
    assert np.histogram(along, 4)[0] == pytest.approx([500] * 4, abs=75)
