"""Lines as CF trajectories, read back by the NetCDF library."""

import numpy as np
import pytest

netCDF4 = pytest.importorskip("netCDF4")

RADIUS = 6371000
WIND = 10


@pytest.fixture
def wind(tmp_path):
    """A steady westerly wind, on two days of a calendar without leap years."""
    with netCDF4.Dataset(tmp_path / "wind.nc", "w", format="NETCDF3_CLASSIC") as file:
        axes = [
            ("time", [48, 72, 96], "hours since 2020-02-26"),
            ("lat", np.arange(-70, 71, 10), "degrees_north"),
            ("lon", np.arange(0, 360, 10), "degrees_east"),
        ]
        for name, values, unit in axes:
            file.createDimension(name, len(values))
            file.createVariable(name, "f8", name)[:] = values
            file[name].units = unit
        file["time"].calendar = "noleap"
        for name, value, unit in [("u", WIND, "m/s"), ("v", 0, "m/s"), ("heat", 280, "K")]:
            file.createVariable(name, "f4", ("time", "lat", "lon"))[:] = value
            file[name].units = unit
    return "wind.nc"


def test_pathlines_have_dates_and_degrees(streamlines, wind, tmp_path):
    seeds = ["--seed", "355,60", "--seed", "0,89", "--seed", "20,0"]
    times = ["--start-time", 60, "--max-time", "1d", "--record-every", "6h"]
    result = streamlines(
        wind, "--pathlines", *seeds, *times, "--attributes", "heat,velocity", "-o", "paths.nc"
    )
    if "UDUNITS" in result.stderr:
        pytest.skip("clabi was built without UDUNITS-2")
    with netCDF4.Dataset(tmp_path / "paths.nc") as file:
        assert (file.featureType, file["trajectory"].cf_role) == ("trajectory", "trajectory_id")
        assert file["rowSize"][:].tolist() == [5, 0, 5]
        meanings = file["reason_forward"].flag_meanings.split()
        reasons = [meanings[code] for code in file["reason_forward"][:]]
        assert reasons == ["max_time", "seed_outside", "max_time"]
        time = file["time"]
        assert (time.units, time.calendar) == ("hours since 2020-02-26", "noleap")
        np.testing.assert_allclose(time[:], [60, 66, 72, 78, 84] * 2, atol=1e-4)
        turned = np.degrees(WIND * np.arange(5) * 6 * 3600 / RADIUS)
        np.testing.assert_allclose(file["lon"][:], [*(355 + 2 * turned), *(20 + turned)], atol=1e-3)
        assert (file["lon"].units, file["lat"].standard_name) == ("degrees_east", "latitude")
        assert (file["heat"].units, file["heat"].coordinates) == ("K", "time lon lat level")
        np.testing.assert_allclose(file["velocity"][:], [[WIND, 0, 0]] * 10, atol=1e-4)


def test_streamlines_have_the_points_of_any_other_file(streamlines, tmp_path):
    job = ["--example", "tornado", "--seed-random", 300, "--attributes", "time", "--max-steps", 50]
    streamlines(*job, "-o", "lines.nc")
    streamlines(*job, "-o", "lines.npz")
    expected = np.load(tmp_path / "lines.npz")
    with netCDF4.Dataset(tmp_path / "lines.nc") as file:
        points = np.column_stack([file[name][:] for name in "xyz"])
        np.testing.assert_array_equal(points, expected["points"])
        np.testing.assert_array_equal(file["rowSize"][:], np.diff(expected["offsets"]))
        np.testing.assert_array_equal(file["time"][:], expected["IntegrationTime"])


def test_lines_without_points_give_a_file_that_opens(streamlines, wind, tmp_path):
    streamlines(wind, "--seed", "0,89", "--attributes", "velocity", "-o", "none.nc")
    with netCDF4.Dataset(tmp_path / "none.nc") as file:
        assert (file["rowSize"][:].tolist(), file["velocity"].shape) == ([0], (0, 3))


def test_any_name_of_an_array_is_one_for_netcdf(streamlines, tmp_path):
    ones = np.ones((4, 4))
    np.savez(tmp_path / "f.npz", u=ones, v=ones, **{"=a b": 2 * ones, "obs": 3 * ones})
    streamlines(
        "f.npz", "--vectors", "u,v", "--seed", "1,1", "--attributes", "=a b,obs", "-o", "l.nc"
    )
    with netCDF4.Dataset(tmp_path / "l.nc") as file:
        assert (file["_=a b"][0], file["obs_2"][0]) == (2, 3)
