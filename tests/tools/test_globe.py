"""Real winds and currents, traced on the globe and compared with an integration in float64."""

import numpy as np
import pytest

netcdf = pytest.importorskip("netCDF4")

METRES_IN_DEGREE = np.radians(6371000)
DAY = 86400


def arrays_in(path, *names):
    with netcdf.Dataset(path) as file:
        return [np.ma.filled(file[name][:].astype("f8"), np.nan) for name in names]


def interpolated(axes, values, at):
    """Multilinear, with NaN outside. `at` has an array for each axis."""
    lows, parts = [], []
    for axis, x in zip(axes, at, strict=True):
        low = np.clip(np.searchsorted(axis, x) - 1, 0, len(axis) - 2)
        part = (x - axis[low]) / (axis[low + 1] - axis[low])
        lows.append(low)
        parts.append(np.where(abs(part - 0.5) <= 0.5 + 1e-9, part, np.nan))
    total = 0
    for corner in np.ndindex(*[2] * len(axes)):
        weight = np.prod([p if c else 1 - p for c, p in zip(corner, parts, strict=True)], 0)
        total += weight[:, None] * values[tuple(np.add(lows, np.array(corner)[:, None]))]
    return total


def reference_ends(velocity, seeds, duration, steps):
    def rate(t, p):
        across = np.c_[np.cos(np.radians(p[:, 1])), np.ones(len(p))]
        return velocity(t, *p.T) / across / METRES_IN_DEGREE

    p, h = seeds, duration / steps
    for t in h * np.arange(steps):
        a = rate(t, p)
        b = rate(t + h / 2, p + h / 2 * a)
        c = rate(t + h / 2, p + h / 2 * b)
        p = p + h / 6 * (a + 2 * b + 2 * c + rate(t + h, p + h * c))
    return p


@pytest.fixture
def trace(streamlines, tmp_path):
    def run(path, seeds, *flags):
        np.save(tmp_path / "seeds.npy", np.c_[seeds, np.zeros(len(seeds))])
        streamlines(path, "--seeds", "seeds.npy", "--direction", "forward", "-o", "o.npz", *flags)
        return np.load(tmp_path / "o.npz")

    return run


def assert_within_a_hundredth_of_a_cell(lines, expected, cell):
    stays = np.isfinite(expected).all(1)
    assert stays.sum() > 100
    ends = lines["points"][lines["offsets"][1:].astype(int) - 1, :2]
    errors = np.linalg.norm((ends - expected) / cell, axis=1)[stays]
    print(
        stays.sum(), "stay; median and 95th percentile in cells:", np.percentile(errors, [50, 95])
    )
    assert np.percentile(errors, 95) < 0.01


def test_three_days_in_the_jet_streams(trace, real_field):
    path = real_field("nc4uvt.nc")
    lon, lat, u, v = arrays_in(path, "lon", "lat", "U", "V")
    wind = np.stack([u[0, 5], v[0, 5]], -1)
    axes, wind = (lat, np.append(lon, 180)), np.concatenate([wind, wind[:, :1]], 1)
    seeds = np.random.default_rng(0).uniform([-180, -85], [180, 85], (500, 2))
    expected = reference_ends(
        lambda _, x, y: interpolated(axes, wind, (y, (x + 180) % 360 - 180)), seeds, 3 * DAY, 1000
    )
    lines = trace(path, seeds, "--select", "lev=5", "--max-time", "3d")
    assert_within_a_hundredth_of_a_cell(lines, expected, [lon[1] - lon[0], lat[1] - lat[0]])


def test_a_series_of_currents_by_a_coast(trace, real_field):
    path = real_field("coast_currents.nc")
    hours, lon, lat, u, v = arrays_in(path, "time", "lon", "lat", "water_u", "water_v")
    times, current = 3600 * (hours - hours[0]), np.stack([u, v], -1)
    seeds = np.random.default_rng(0).uniform([lon[0], lat[0]], [lon[-1], lat[-1]], (600, 2))
    expected = reference_ends(
        lambda t, x, y: interpolated((times, lat, lon), current, (np.full(len(x), t), y, x)),
        seeds,
        times[-1],
        320,
    )
    lines = trace(path, seeds, "--pathlines")
    assert_within_a_hundredth_of_a_cell(lines, expected, [lon[1] - lon[0], lat[1] - lat[0]])


def test_no_particle_runs_aground_on_a_c_grid(trace, real_field):
    path = real_field("nordic_roms.nc")
    with netcdf.Dataset(path) as file:
        file.set_auto_mask(False)
        centres = np.stack([file["lon_rho"][:], file["lat_rho"][:]], -1)
        sea = file["mask_rho"][:] > 0.5
    rng = np.random.default_rng(0)
    j, i = np.repeat(np.argwhere(sea[1:-1, 1:-1]) + 1, 4, 0).T
    indices = [np.arange(n) for n in sea.shape]
    j, i = (x + rng.uniform(-0.48, 0.48, len(x)) for x in (j, i))
    lines = trace(path, interpolated(indices, centres, (j, i)), "--pathlines")
    ends = lines["points"][lines["offsets"][1:].astype(int) - 1, :2]
    distances = np.linalg.norm(
        (ends[:, None, None] - centres) * [np.cos(np.radians(67.3)), 1], axis=-1
    )
    j, i = np.unravel_index(distances.reshape(len(ends), -1).argmin(1), sea.shape)
    is_at_rim = (j <= 1) | (i <= 1) | (j == sea.shape[0] - 1) | (i == sea.shape[1] - 1)
    has_lasted = lines["reason_forward"] == 9
    print(len(ends), "seeds;", has_lasted.sum(), "last;", np.bincount(lines["reason_forward"]))
    assert (has_lasted | is_at_rim).all()
    assert has_lasted.mean() > 0.5
    # A particle on a coast is as near to the land's centre as to the sea's.
    assert (distances[:, sea].min(1) < distances[:, ~sea].min(1) + 1e-3).all()


def test_a_nest_that_moves_is_traced_at_each_time(trace, streamlines, real_field):
    path = real_field("katrina_wrf.nc")
    lon, lat, u, v = (a[3] for a in arrays_in(path, "XLONG", "XLAT", "U", "V"))
    j, i = 10, 30
    lines = trace(path, [[lon[j, i], lat[j, i]]], "--select", "Time=3", "--max-time", "5s")
    moved = (lines["points"][-1, :2] - lines["points"][0, :2]) * METRES_IN_DEGREE / 5
    expected = [
        u[0, j, i : i + 2].mean() / np.cos(np.radians(lat[j, i])),
        v[0, j : j + 2, i].mean(),
    ]
    np.testing.assert_allclose(moved, expected, atol=0.1)
    assert "moving" in streamlines(path, "--pathlines", status=2).stderr


def test_a_global_c_grid_is_crossed_at_its_seam(trace, tmp_path):
    lists = {"xh": (1, 360), "xq": (2, 361), "yh": (-89, 90), "yq": (-90, 91)}
    with netcdf.Dataset(tmp_path / "c.nc", "w") as file:
        for name, ends in lists.items():
            file.createDimension(name, len(range(*ends, 2)))
            file.createVariable(name, "f8", name)[:] = range(*ends, 2)
            file[name].units = "degrees_east" if name[0] == "x" else "degrees_north"
        for name, dimensions, speed in [("u", ("yh", "xq"), 10), ("v", ("yq", "xh"), 0)]:
            file.createVariable(name, "f4", dimensions)[:] = speed
            file[name].units = "m/s"
    end = trace("c.nc", [[355, 61]], "--max-time", "1d")["points"][-1, :2]
    covered = 10 * DAY / METRES_IN_DEGREE / np.cos(np.radians(61))
    np.testing.assert_allclose(end, [355 + covered, 61], atol=0.01)
