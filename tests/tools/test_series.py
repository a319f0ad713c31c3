"""Series in every kind of file, traced by the tool."""

import json

import numpy as np
import pytest

TIMES = np.array([0.0, 1.0, 4.0])
X, Y = np.linspace(-20, 20, 9), np.linspace(-2, 2, 5)
# The flow is u = t, which moves a particle by 8 in all.
U = TIMES[:, None, None] * np.ones((3, len(Y), len(X)))
PATHLINE = ["--pathlines", "--seed", "0,0", "-o", "out.npz"]


def write_vti(path, u, time=None):
    stamp = f'<DataArray type="Float64" Name="TimeValue" format="ascii">{time}</DataArray>'
    path.write_text(
        '<VTKFile type="ImageData"><ImageData WholeExtent="0 8 0 4 0 0" Origin="-20 -2 0" '
        f'Spacing="5 1 1"><FieldData>{"" if time is None else stamp}</FieldData>'
        '<Piece Extent="0 8 0 4 0 0"><PointData><DataArray type="Float32" Name="v" '
        f'NumberOfComponents="3" format="ascii">{f"{u} 0 0 " * 45}</DataArray></PointData></Piece>'
        "</ImageData></VTKFile>"
    )
    return path.name


def write_netcdf(path, times, u, time_unit="s", length_unit="m"):
    netcdf = pytest.importorskip("netCDF4")
    with netcdf.Dataset(path, "w") as file:
        for name, values, unit in [("time", times, time_unit), ("y", Y, None), ("x", X, None)]:
            file.createDimension(name, len(values))
            file.createVariable(name, "f8", name)[:] = values
            file[name].units = unit or length_unit
        for name, values in [("u", u), ("v", 0 * u)]:
            file.createVariable(name, "f4", ("time", "y", "x"))[:] = values
            file[name].units = "m/s"
    return path.name


def pvd(folder):
    entries = [
        f'<DataSet timestep="{t}" file="{write_vti(folder / f"s{i}.vti", t)}"/>'
        for i, t in enumerate(TIMES)
    ]
    text = f'<VTKFile type="Collection"><Collection>{"".join(entries)}</Collection></VTKFile>'
    (folder / "flow.pvd").write_text(text)
    return ["flow.pvd"]


def series_list(folder):
    files = [{"name": write_vti(folder / f"s{i}.vti", t), "time": t} for i, t in enumerate(TIMES)]
    text = json.dumps({"file-series-version": "1.0", "files": files})
    (folder / "flow.vti.series").write_text(text)
    return ["flow.vti.series"]


def stamped_files(folder):
    return ["--series", *(write_vti(folder / f"s{t:g}.vti", t, t) for t in TIMES)]


def numbered_files(folder):
    names = [write_vti(folder / f"s{8 + t}.vti", t) for t in range(5)]
    return ["--series", "--times", "0,1", *sorted(names)]


def legacy_files(folder):
    for i, t in enumerate(TIMES):
        (folder / f"s{i}.vtk").write_text(
            f"# vtk DataFile Version 3.0\n\nASCII\nDATASET STRUCTURED_POINTS\nFIELD f 1\n"
            f"TIME 1 1 double\n{t}\nDIMENSIONS 9 5 1\nORIGIN -20 -2 0\nSPACING 5 1 1\n"
            f"POINT_DATA 45\nVECTORS v float\n{f'{t} 0 0 ' * 45}"
        )
    return ["--series", "s0.vtk", "s1.vtk", "s2.vtk"]


def npz(folder):
    np.savez_compressed(folder / "flow.npz", x=X, y=Y, t=TIMES, u=U, v=0 * U)
    return ["flow.npz"]


def table(folder):
    rows = [f"{t},{x},{y},{t},0" for t in TIMES for y in Y for x in X]
    (folder / "flow.csv").write_text("\n".join(["t,x,y,u,v", *rows]))
    return ["flow.csv"]


def hdf5(folder):
    with pytest.importorskip("h5py").File(folder / "flow.h5", "w") as file:
        file.update({"x": X, "y": Y, "t": TIMES, "u": U, "v": 0 * U})
    return ["flow.h5"]


def vtkhdf(folder):
    with pytest.importorskip("h5py").File(folder / "flow.vtkhdf", "w") as file:
        root = file.create_group("VTKHDF")
        root.attrs.update({"Version": [2, 0], "Type": np.bytes_("ImageData")})
        root.attrs.update({"WholeExtent": [0, 8, 0, 4, 0, 0], "Origin": [-20.0, -2, 0]})
        root.attrs["Spacing"] = [5.0, 1, 1]
        root["PointData/v"] = np.stack([U, 0 * U, 0 * U], -1)[:, None]
        root["Steps/Values"] = TIMES
    return ["flow.vtkhdf"]


def netcdf_in_hours(folder):
    return [write_netcdf(folder / "flow.nc", TIMES, U / 3600, "hours since 2020-01-01")]


def netcdf_in_kilometres(folder):
    return [write_netcdf(folder / "flow.nc", TIMES, U * 1000, length_unit="km")]


def netcdf_files_with_own_epochs(folder):
    first = write_netcdf(folder / "a.nc", [0, 1], U[:2], "seconds since 2020-01-01 00:00:00")
    return [first, write_netcdf(folder / "b.nc", [1], U[2:], "seconds since 2020-01-01 00:00:03")]


WRITERS = [pvd, series_list, stamped_files, numbered_files, legacy_files, npz, table, hdf5, vtkhdf]
WRITERS += [netcdf_in_hours, netcdf_in_kilometres, netcdf_files_with_own_epochs]


@pytest.fixture
def end_of(streamlines, tmp_path):
    def trace(*arguments):
        streamlines(*arguments)
        return np.load(tmp_path / "out.npz")["points"][-1, 0]

    return trace


@pytest.mark.parametrize("write", WRITERS)
def test_each_kind_of_series_gives_its_times(write, end_of, tmp_path):
    assert end_of(*write(tmp_path), *PATHLINE) == pytest.approx(8, abs=1e-4)


@pytest.mark.parametrize("write", [series_list, stamped_files])
def test_a_series_of_files_is_traced_at_one_time_by_default(write, streamlines, end_of, tmp_path):
    files = write(tmp_path)
    flags = ["--seed", "0,0", "--max-time", 2, "-o", "out.npz"]
    assert end_of(*files, "--select", "time=2", *flags) == pytest.approx(8, abs=1e-4)
    assert "--select time=INDEX" in streamlines(*files, *flags).stderr
    assert json.loads(streamlines(*files, "--info", "--json").stdout)["times"] == list(TIMES)


def test_times_take_units_and_dates(streamlines, end_of, tmp_path):
    files = netcdf_in_hours(tmp_path)
    for start in ["2020-01-01T02:00", "2", "120min"]:
        end = end_of(*files, *PATHLINE, "--start-time", start, "--max-time", "1h")
        assert end == pytest.approx(2.5, abs=1e-4)
    refusal = streamlines(*npz(tmp_path), *PATHLINE, "--max-time", "3d", status=2).stderr
    assert "--max-time" in refusal
    assert "plain number" in refusal


def test_a_table_of_seeds_gives_each_its_time(streamlines, tmp_path):
    (tmp_path / "seeds.csv").write_text("x,y,t\n0,0,2\n0,1,0\n")
    streamlines(*npz(tmp_path), "--pathlines", "--seeds", "seeds.csv", "-o", "out.npz")
    lines = np.load(tmp_path / "out.npz")
    last = lines["offsets"][1:] - 1
    assert lines["points"][last, 0] == pytest.approx([6, 8], abs=1e-4)
    assert list(lines["release_time"][last]) == [2, 0]
    assert list(lines["reason_forward"]) == [9, 9]


def test_guessed_times_and_gaps_are_warned_of(streamlines, tmp_path):
    names = [write_vti(tmp_path / f"s{i}.vti", 1) for i in [0, 1, 3]]
    told = streamlines("--series", *names, *PATHLINE).stderr
    assert "--times" in told
    assert "'s1.vti' to 's3.vti'" in told


@pytest.mark.parametrize("damage", ["missing", "cut", "moved"])
def test_a_bad_snapshot_is_named_and_leaves_the_old_output(damage, streamlines, tmp_path):
    files, last = pvd(tmp_path), tmp_path / "s2.vti"
    text = last.read_text()
    last.write_text(text[:400] if damage == "cut" else text.replace("-20 -2", "-19 -2"))
    if damage == "missing":
        last.unlink()
    (tmp_path / "out.npz").write_text("old")
    told = streamlines(*files, *PATHLINE, status=2).stderr
    assert "snapshot 2" in told
    assert ("moving" if damage == "moved" else "s2.vti") in told
    assert (tmp_path / "out.npz").read_text() == "old"


def test_the_ftle_of_a_steady_shear(streamlines, tmp_path):
    x, y = np.linspace(-5, 5, 11), np.linspace(0, 1, 401)
    u = y[:, None] ** 2 + 0 * x
    np.savez(tmp_path / "shear.npz", x=x, y=y, u=u, v=0 * u)
    told = streamlines("shear.npz", "--ftle", "10,20", "--max-time", 2, "-o", "ftle.npz").stderr
    field = np.load(tmp_path / "ftle.npz")
    y = field["y"][:, None]
    stays = field["x"] + 2 * y**2 < 5
    expected = np.where(stays, np.arcsinh(2 * y) / 2, np.nan)
    np.testing.assert_allclose(field["ftle"][0], expected, atol=1e-3)
    assert f"{np.sum(~stays)} of 200" in told


def test_a_solvers_times_are_a_series(streamlines, real_field, tmp_path):
    case = real_field("cavity_openfoam") / "case.foam"
    seed = ["--seed", "0.05,0.08,0.005", "--attributes", "time"]
    streamlines(case, "--pathlines", "--start-time", 1, *seed, "-o", "out.npz")
    assert np.load(tmp_path / "out.npz")["IntegrationTime"][-1] == pytest.approx(1.5)
