"""The gallery's recipes run, on their samples and on real files, and what they find is true."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import clabi
import numpy as np
import pytest

xr = pytest.importorskip("xarray")
pv = pytest.importorskip("pyvista")
plt = pytest.importorskip("matplotlib.pyplot")

ROOT = Path(__file__).resolve().parents[2]
RECIPES = ROOT / "docs" / "recipes"
FIELDS = ROOT.parent / "shared" / "fields"

# Real files lose particles at coasts and walls, and the recipes rightly pass that on.
pytestmark = pytest.mark.filterwarnings("ignore::clabi.ClabiWarning")


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        runpy.run_path(str(RECIPES / "samples.py"), run_name="__main__")
    return folder


@pytest.fixture
def cook(samples, tmp_path, monkeypatch):
    """Runs a recipe on a sample or a real file, and gives its variables."""
    monkeypatch.chdir(tmp_path)

    def run(recipe, name, *arguments):
        path = samples / name if (samples / name).exists() else FIELDS / name
        if not path.exists():
            pytest.skip(f"{name} is not in ../shared/fields")
        command = [str(part) for part in (RECIPES / recipe, path, *arguments)]
        if recipe.endswith(".py"):
            monkeypatch.setattr(sys, "argv", command)
            return SimpleNamespace(**runpy.run_path(command[0]))
        monkeypatch.setenv("PATH", os.environ["CLABI_BIN"], prepend=os.pathsep)
        subprocess.run(command, check=True)
        return SimpleNamespace(path=path)

    return run


def colored_share(picture):
    """The share of a picture's pixels that are not grey."""
    return (np.ptp(plt.imread(picture)[..., :3], axis=-1) > 0.1).mean()


def interpolated(values, axes, places):
    """Multilinear interpolation, with a row of `places` for each axis."""
    indices = [np.interp(p, axis, range(len(axis))) for p, axis in zip(places, axes, strict=True)]
    firsts = np.minimum(np.floor(indices).astype(int), np.array(values.shape)[:, None] - 2)
    total = 0
    for corner in np.ndindex(*[2] * len(axes)):
        at = firsts + np.array(corner)[:, None]
        total += np.prod(1 - abs(at - indices), axis=0) * values[tuple(at)]
    return total


def test_the_gallery_shows_every_recipe():
    page = (ROOT / "docs" / "gallery.md").read_text()
    assert set(re.findall(r"\(recipes/(.+?)\)", page)) == {
        p.name for p in RECIPES.glob("*.[ps][yh]")
    }


def test_residence_times_round_a_ball(cook):
    made = cook("residence.py", "obstacle.vtr", 0.9, -4, 0, 0)
    assert made.has_left.mean() > 0.98

    def slopes(x, off_axis):
        """Gives d(off_axis)/dx and dt/dx of Stokes's flow."""
        r = np.hypot(x, off_axis)
        outward = 0.75 * x * (r**-5 - r**-3)
        return np.array([outward * off_axis, x**0]) / (1 - 0.75 / r - 0.25 / r**3 + outward * x)

    seeds = made.seeds[made.has_left]
    x, state = seeds[:, 0], np.array([np.hypot(*seeds[:, 1:].T), np.zeros(len(seeds))])
    is_resolved, step = state[0] > 0.4, (5 - x) / 1000
    for _ in range(1000):
        state = state + step * slopes(x + step / 2, (state + step / 2 * slopes(x, state[0]))[0])
        x = x + step
    assert made.times[is_resolved] == pytest.approx(state[1, is_resolved], rel=0.02)
    assert Path("flow.pdf").read_bytes().startswith(b"%PDF")
    assert colored_share("flow.png") > 0.02


def test_the_air_of_the_office_leaves_by_its_outlet(cook):
    made = cook("residence.py", "office.binary.vtk", 0.08, 0.1, 2.1, 0.5)
    exits = made.ends.points[made.ends.offsets[1:][made.has_left] - 1]
    assert made.has_left.mean() > 0.9
    # The outlet is high in the wall that has the inlet.
    assert np.mean((exits[:, 0] < 0.011) & (exits[:, 2] > 1.8)) > 0.95


def test_residence_times_behind_a_cylinder(cook):
    made = cook("residence.py", "cylinder_openfoam_poly", 1, -3, 0, 0.1125)
    # The stream has a speed of 1, and the outlet lies at x = 30.
    assert made.has_left.mean() > 0.9
    assert 30 < np.median(made.times) < 42


@pytest.mark.parametrize(
    ("name", "days", "vectors"),
    [("sea.nc", 3, ["u", "v"]), ("coast_currents.nc", 2, ["water_u", "water_v"])],
)
def test_drifters_move_with_the_currents(cook, name, days, vectors):
    made = cook("drifters.py", name, f"{days}d")
    sea, tracks = made.dataset, made.tracks
    hours = (tracks.time - sea.time[0]).values / np.timedelta64(1, "h")
    assert np.nanmax(hours) == 24 * days
    is_hour = np.diff(hours) == 1
    assert is_hour.sum() > 500
    lon, lat = tracks.lon.values, tracks.lat.values
    middles = [(a[:, 1:] + a[:, :-1])[is_hour] / 2 for a in (hours, lat, lon)]
    axes = [
        (sea.time - sea.time[0]).values / np.timedelta64(1, "h"),
        sea.lat.values,
        sea.lon.values,
    ]
    metres = np.radians(6371e3)
    moved = np.diff(lon)[is_hour] * np.cos(np.radians(middles[1])), np.diff(lat)[is_hour]
    for degrees, component in zip(moved, vectors, strict=True):
        current = interpolated(sea[component].values, axes, middles)
        assert np.nanpercentile(abs(degrees * metres / 3600 - current), 99) < 0.01
    # Neighbours cannot part faster than the currents shear them.
    shear = max(
        np.nanmax(abs(sea[c].differentiate(axis))) / (0.6 * metres)
        for c in vectors
        for axis in ("lon", "lat")
    )
    assert 0.03 * shear < np.nanmax(made.exponents.values) < shear
    made.paths.write_picture("time.svg", color_by="time")
    unit, last_tick = {2: ("hours", "40"), 3: ("days", "2.5")}[days]
    assert {f"time ({unit})", last_tick} < set(re.findall(">(.*?)<", Path("time.svg").read_text()))
    assert colored_share("drifters.png") > 0.02 and colored_share("ftle.png") > 0.1


@pytest.mark.parametrize("arguments", [["sunspots.npz"], ["chem_cgk_input.vtk", "cell_centered_B"]])
def test_footpoints_lead_back_to_their_seeds(cook, arguments):
    made = cook("footpoints.py", *arguments)
    seeds, far_ends = made.seeds[made.is_closed][::20], made.far_ends[made.is_closed][::20]
    assert len(seeds) > 20
    back = clabi.trace(made.field, far_ends, ends_only=True, attributes="arc_length")
    misses = np.linalg.norm(back.points.reshape(-1, 2, 3) - seeds[:, None], axis=2).min(axis=1)
    assert np.percentile(misses, 90) < 1e-3 * (made.x1 - made.x0)
    if arguments[0] == "sunspots.npz":
        # The charges change their sign across x = 0, so a line that crosses it is symmetric.
        crosses = seeds[:, 0] * far_ends[:, 0] < 0
        assert 0.1 < crosses.mean() < 0.9
        np.testing.assert_allclose(far_ends[crosses], seeds[crosses] * (-1, 1, 1), atol=0.02)
    assert colored_share("footpoints.png") > 0.02


def test_crossings_keep_to_their_flux_surfaces(cook):
    cook("poincare.sh", "torus.npz", 3.03, 3.75)
    line, x, y, z = np.loadtxt("crossings.csv", delimiter=",", skiprows=1, usecols=range(4)).T
    assert np.bincount(line.astype(int)).tolist() == [400] * 24 and abs(y).max() < 1e-5
    minor = (x - 3 + 1j * z).reshape(24, 400)
    # In a field of helical symmetry, this flux is the same all along a line.
    flux = 0.35 * abs(minor) ** 2 - 0.2 * abs(minor) ** 4 + 0.01 * (minor**2).real
    flux -= 0.25 * abs(minor) ** 2
    assert np.ptp(flux, axis=1).max() < 0.1 * np.ptp(flux)
    # The lines in the two islands never come to the top of the torus.
    assert 2 < (abs(minor.real).min(axis=1) > 0.2).sum() < 12
    assert colored_share("poincare.png") > 0.02


@pytest.mark.parametrize("name", ["piv.csv", "B00001.txt"])
def test_piv_lines_follow_the_vectors_in_a_pdf_of_one_column(cook, name):
    table = cook("piv.sh", name).path.read_text()
    rows = table.replace(",", ".") if name.endswith(".txt") else table.replace(",", " ")
    x, y, u, v = np.loadtxt(rows.splitlines()[1:]).T
    axes = np.unique(y), np.unique(x)
    flow = (u + 1j * v)[np.lexsort([x, y])].reshape(len(axes[0]), -1)
    lines = np.load("piv.npz")
    points = lines["points"][:, 0] + 1j * lines["points"][:, 1]
    steps, middles = np.diff(points), (points[1:] + points[:-1]) / 2
    is_step = steps != 0
    is_step[lines["offsets"][1:-1] - 1] = False
    vectors = interpolated(flow, axes, [middles.imag[is_step], middles.real[is_step]])
    assert is_step.sum() > 1000
    assert np.percentile(abs(np.angle(steps[is_step] / vectors, deg=True)), 95) < 2
    box = re.search(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", Path("piv.pdf").read_bytes())
    assert float(box[1]) / 72 == pytest.approx(3.4, abs=0.01)


@pytest.mark.parametrize("name", ["obstacle.vtr", "office.binary.vtk"])
def test_the_calls_that_drop_in(cook, name):
    made = cook("drop_in.py", name)
    vectors = made.mesh.active_vectors_name
    probed = pv.PolyData(made.places[1:-1, 1:-1].reshape(-1, 3)).sample(made.mesh)[vectors]
    np.testing.assert_allclose(made.u[1:-1, 1:-1].ravel(), probed[:, 0], atol=1e-4)
    on_lines = pv.PolyData(made.lines.points).sample(made.mesh)[vectors]
    assert np.percentile(abs(made.lines[vectors] - on_lines), 95) < 1e-4
    assert pv.read("tubes.vtp").n_points > made.lines.n_points > 1000
    assert colored_share("streamplot.png") > 0.05
    assert "<canvas" in Path("flow.html").read_text()
