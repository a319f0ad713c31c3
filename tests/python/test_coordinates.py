"""Globes, polar grids, C-grids, stops and sections, and trajectories for xarray."""

import clabi
import numpy as np
import pytest
from flows import codes_of
from numpy.testing import assert_allclose

LON, LAT = np.arange(0.0, 360, 5), np.arange(-70.0, 71, 5)
# A day at 10 m/s is this many degrees along the equator.
DAY = np.degrees(10 * 86400 / 6371000)


@pytest.fixture
def wind():
    """A westerly wind that rises from 0 to 20 m/s in a day, and then stays."""
    xr = pytest.importorskip("xarray")
    dates = np.datetime64("2020-02-28T06", "ns") + np.array([0, 1, 3]) * np.timedelta64(1, "D")
    u = np.multiply.outer([0.0, 20, 20], np.ones((len(LAT), len(LON))))
    dimensions = ("time", "lat", "lon")
    return xr.Dataset(
        {
            "u": (dimensions, u, {"units": "m s-1"}),
            "v": (dimensions, 0 * u, {"units": "m s-1"}),
            "heat": (dimensions, 0 * u + LON, {"units": "K"}),
        },
        {
            "time": dates,
            "lat": ("lat", LAT, {"units": "degrees_north"}),
            "lon": ("lon", LON, {"units": "degrees_east"}),
        },
    )


def test_xarray_gives_trajectories_with_dates(wind, tmp_path):
    wind.to_netcdf(tmp_path / "wind.nc")
    seeds = {"lon": [359, -20], "lat": [60, 0]}
    for source in [wind, (wind.u, wind.v), tmp_path / "wind.nc"]:
        lines = clabi.trace(source, seeds, pathlines=True, max_time="2d", record_every="1d")
        paths = lines.to_xarray()
        expected = [359 + 2 * DAY * np.array([0, 1, 3]), -20 + DAY * np.array([0, 1, 3])]
        assert_allclose(paths.lon, expected, atol=1e-3)
        late = paths.time - wind.time[0] - np.arange(3) * np.timedelta64(1, "D")
        assert abs(late).max() < np.timedelta64(1, "s")
        assert (paths.featureType, paths.lat.units) == ("trajectory", "degrees_north")


def test_dates_of_another_calendar_and_lines_of_unequal_length(wind):
    pytest.importorskip("cftime")
    wind = wind.convert_calendar("360_day", align_on="date").isel(time=[0, 1])
    options = {"pathlines": True, "record_every": "6h", "release_times": ["0h", "12h"]}
    paths = clabi.trace(wind, [(0, 60), (0, 60)], **options).to_xarray()
    assert paths.lon.notnull().sum("obs").values.tolist() == [5, 3]
    assert paths.time.values[0, -1].strftime("%m-%d %H") == "02-29 06"


def test_a_series_from_a_coordinate_keeps_its_dates(wind):
    lines = clabi.trace(clabi.Series(wind.time, wind), (0, 0), start_time="2020-02-29T06")
    last = lines.to_xarray().isel(trajectory=0, obs=-1)
    assert abs(last.time - wind.time[-1]) < np.timedelta64(1, "s")
    assert_allclose(last.lon, 4 * DAY, atol=1e-3)


def test_arrays_on_a_globe_have_units_and_stops(wind):
    now = wind.isel(time=1)
    u, v = now.u.to_numpy(), now.v.to_numpy()
    tracer = clabi.Tracer((u, v), x=LON, y=LAT, coordinates="lonlat", radius=6371000 / 2)
    forward = {"direction": "forward", "ends_only": True}
    assert_allclose(tracer.trace((0, 0), max_time="1d", **forward)[0][-1], (4 * DAY, 0), atol=1e-3)
    tracer.set_vectors(-u, v)
    assert_allclose(tracer.trace((0, 0), max_time="1d", **forward)[0][-1], (-4 * DAY, 0), atol=1e-3)
    [line] = clabi.trace(now, (0, 0), max_length="1000km", **forward)
    assert_allclose(line[-1], (np.degrees(1000 / 6371), 0), atol=1e-3)
    lines = clabi.trace(now, (0, 30), stop_at="heat > 42.5", **forward)
    assert_allclose(lines[0][-1], (42.5, 30), atol=1e-3)
    assert lines.reason_forward[0] == clabi.Reason.stop_condition
    assert codes_of(clabi.VectorField, now.u, now.v, x=now.lon, y=now.lat) == ["flat_globe"]


def test_a_dipoles_line_lands_on_the_star():
    r, theta = np.geomspace(0.9, 3, 120), np.linspace(0, np.pi, 181)
    R, T = np.meshgrid(r, theta, indexing="ij")
    dipole = 2 * np.cos(T) / R**3, np.sin(T) / R**3
    phi = np.arange(8) * np.pi / 4
    b_r, b_theta = (np.repeat(each[..., None], len(phi), axis=2) for each in dipole)
    field = clabi.VectorField(b_r, b_theta, 0 * b_r, x=r, y=theta, z=phi, coordinates="spherical")
    assert_allclose(field.bounds, [-3, 3] * 3, atol=1e-6)
    seed = {"r": [2], "theta": [np.pi / 2], "phi": [np.pi / 2]}
    [line] = clabi.trace(field, seed, stop_at=clabi.Sphere((0, 0, 0), 1), ends_only=True)
    assert_allclose(line, np.array([[0, 1, 1], [0, 1, -1]]) / np.sqrt(2), atol=1e-3)


def test_a_section_keeps_the_crossings():
    r, phi = np.linspace(1, 3, 5), np.arange(16) * np.pi / 8
    R = np.broadcast_to(r, (16, 5))
    disk = clabi.VectorField(0.01 * R, R, x=r, y=phi, coordinates="cylindrical")
    lines = clabi.trace(disk, (0, 1.5), section={"phi": 0}, max_crossings=3, direction="forward")
    turned = 2 * np.pi * np.array([0.75, 1.75, 2.75])
    assert_allclose(lines[0], np.column_stack([1.5 * np.exp(0.01 * turned), [0] * 3]), atol=1e-3)
    assert lines.reason_forward[0] == clabi.Reason.max_crossings


@pytest.mark.parametrize("indexing", ["xy", "ij"])
def test_a_particle_on_a_c_grid_never_lands(indexing):
    x, y = np.linspace(0, 40, 9), np.linspace(0, 1, 5)
    u, v = np.tile(x, (4, 1)), np.tile(-y[:, None], (1, 8))
    vectors = (u, v) if indexing == "xy" else (u.T, v.T)
    options = {"x": x, "y": y, "indexing": indexing, "centering": "faces"}
    [line] = clabi.trace(vectors, (0.5, 0.9), max_time=4, direction="forward", **options)
    assert_allclose(line[-1], (0.5 * np.exp(4), 0.9 * np.exp(-4)), rtol=2e-3)


def test_bad_keywords_are_refused():
    ones = np.ones((4, 5))
    field = clabi.VectorField(ones, ones, indexing="xy")
    for words, call in {
        "a threshold such as": lambda: clabi.trace(field, (1, 1), stop_at="depth = 5"),
        "x, y, z and phi": lambda: clabi.trace(field, (1, 1), section={"r": 1}),
        "a clabi.Series": lambda: clabi.trace(field, (1, 1), pathlines=True),
        "positions none": lambda: clabi.trace(field, (1, 1), max_length="5km"),
        "coordinates='lonlat'": lambda: clabi.VectorField(ones, ones, indexing="xy", radius=1),
        "faces that it crosses": lambda: clabi.VectorField(
            ones, ones, indexing="xy", centering="faces"
        ),
    }.items():
        with pytest.raises(clabi.InputError, match=words):
            call()
