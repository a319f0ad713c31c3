"""What netCDF4 writes is read with the values that it reads back."""

import json
import re

import numpy as np
import pytest

netcdf = pytest.importorskip("netCDF4")

FORMATS = ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA", "NETCDF4"]
AXES = {"z": [0, 1, 4.0], "y": [9, 7, 6, 2, 1.0], "x": np.arange(7) / 2}
ZYX = ("z", "y", "x")


@pytest.fixture
def write(tmp_path):
    """Axes are sizes, values or (values, attributes). Variables are (dimensions, attributes)."""

    def write_file(axes, variables, form="NETCDF3_CLASSIC", dtype="f4", **attributes):
        rng = np.random.default_rng(0)
        with netcdf.Dataset(tmp_path / "f.nc", "w", format=form) as file:
            file.setncatts(attributes)
            sizes = {}
            for name, axis in axes.items():
                values, told = axis if isinstance(axis, tuple) else (axis, {})
                sizes[name] = values if isinstance(values, int) else len(values)
                file.createDimension(name, None if name == "time" else sizes[name])
                if not isinstance(values, int):
                    file.createVariable(name, "f8", name).setncatts(told)
                    file[name][:] = values
            for name, (dimensions, given) in variables.items():
                told = dict(given)
                shape = [sizes[dimension] for dimension in dimensions]
                values = told.pop("values", rng.integers(-99, 99, shape))
                variable = file.createVariable(
                    name, dtype, dimensions, fill_value=told.pop("_FillValue", None), zlib=True
                )
                variable[:] = values
                variable.setncatts(told)
        return tmp_path / "f.nc"

    return write_file


@pytest.fixture
def refusal(tool):
    return lambda path, *flags: tool("clabi-dump-field", path, "o", *flags, status=2).stderr


def theirs(path, names, index=...):
    with netcdf.Dataset(path) as file:
        parts = [np.ma.filled(file[name][index].astype("f8"), np.nan) for name in names]
    return np.stack(parts + [np.zeros_like(parts[0])] * (3 - len(parts)), -1)


def on(dimensions, names, **attributes):
    return dict.fromkeys(names, (dimensions, attributes))


@pytest.mark.parametrize("form", [*FORMATS, "NETCDF4_CLASSIC"])
@pytest.mark.parametrize("dtype", ["i1", "i2", "f4", "f8"])
def test_every_form_with_records(read_field, write, form, dtype):
    path = write({"time": 4, **AXES}, on(("time", *ZYX), "puvw"), form, dtype)
    field = read_field(path, "--select", "time=2", "--array", "p")
    np.testing.assert_array_equal(field.vectors, theirs(path, "uvw", 2))
    np.testing.assert_array_equal(field.arrays["p"][..., 0], theirs(path, "p", 2)[..., 0])
    assert field.axes == [list(AXES[name]) for name in "xyz"]
    first = read_field(path)
    np.testing.assert_array_equal(first.vectors, theirs(path, "uvw", 0))
    assert "--select time=INDEX" in first.warnings


@pytest.mark.parametrize("form", ["NETCDF3_CLASSIC", "NETCDF4"])
def test_one_variable_of_vectors_in_records(read_field, write, form):
    axes = {"time": 3, "component": 3, **AXES}
    path = write(axes, on(tuple(axes), ["flow"]), form, "i1")
    expected = np.moveaxis(theirs(path, ["flow"], 2)[..., 0], 0, -1)
    np.testing.assert_array_equal(read_field(path, "--select", "time=2").vectors, expected)


@pytest.mark.parametrize("form", ["NETCDF3_CLASSIC", "NETCDF4"])
@pytest.mark.parametrize(
    "attributes",
    [
        {"scale_factor": 0.25, "add_offset": -3.0, "_FillValue": 7},
        {"missing_value": np.array([7, 8], "i2")},
        {"valid_range": np.array([-50, 60], "i2"), "scale_factor": -2.0},
        {"valid_max": np.int16(20)},
        {"_Unsigned": "true", "_FillValue": -2},
        {"values": np.where(np.arange(105).reshape(3, 5, 7) % 9, 1, -32767)},
    ],
)
def test_packing_and_missing_values(read_field, write, form, attributes):
    values = np.arange(-52, 53).reshape(3, 5, 7)
    path = write(AXES, on(ZYX, "uvw", **{"values": values, **attributes}), form, "i2")
    expected = theirs(path, "uvw")
    assert np.isnan(expected).any()
    np.testing.assert_array_equal(read_field(path).vectors, expected)


def test_a_range_from_zero_does_not_mask_a_component(read_field, write):
    path = write(AXES, on(ZYX, "uv", valid_range=np.array([0, 90], "f4")))
    field = read_field(path)
    plain = read_field(path, "--mask", "none").vectors
    np.testing.assert_array_equal(field.vectors, np.where(abs(plain) > 90, np.nan, plain))
    assert plain.min() < -90
    assert "negative values are kept" in field.warnings
    assert "negative values are kept" in field.regions["notes"]


@pytest.mark.parametrize(
    "names",
    [
        "U V W",
        "ua va wa",
        "u10 v10",
        "uwnd vwnd",
        "water_u water_v",
        "UGRD_10m VGRD_10m",
        "vx vy vz",
        "velocity_x velocity_y velocity_z",
        "x_wind y_wind",
        "Bx By Bz",
        "vel1 vel2 vel3",
        "eastward_wind northward_wind",
    ],
)
def test_the_usual_spellings(read_field, write, names):
    path = write(AXES, on(ZYX, ["t2m", "t3m", *names.split()[::-1], "salt"]))
    np.testing.assert_array_equal(read_field(path).vectors, theirs(path, names.split()))


def test_standard_names_come_first_and_depth_grows_downward(read_field, write):
    axes = {"a": ([0, 5, 9], {"positive": "down"}), "b": (AXES["y"], {"axis": "X"})}
    axes["c"] = (AXES["x"], {"standard_name": "projection_y_coordinate"})
    variables = on(tuple("abc"), "uv")
    for name, way in zip("pqr", ["eastward", "northward", "upward"], strict=True):
        variables |= on(tuple("abc"), name, standard_name=f"{way}_sea_water_velocity")
    path = write(axes, variables)
    field = read_field(path)
    np.testing.assert_array_equal(field.vectors, theirs(path, "pqr").swapaxes(1, 2) * [1, 1, -1])
    assert "--vectors can choose 'u', 'v'" in field.notes


def test_a_level_of_the_globe_across_the_date_line(read_field, refusal, write):
    axes = {"level": [1000, 850, 500], "lat": [10, 0, -10]}
    axes["lon"] = ([340, 350, 0, 10], {"units": "degrees_east"})
    path = write(axes, on(tuple(axes), "uv"), "NETCDF4")
    field = read_field(path, "--select", "LEVEL=1")
    np.testing.assert_array_equal(field.vectors[0], theirs(path, "uv", 1))
    assert field.axes == [[340, 350, 360, 370], [10, 0, -10], [850]]
    assert "flat x and y" not in field.warnings
    assert "flat x and y" in read_field(path, "--vector-scale", "2").warnings
    assert "each line keeps its level" in read_field(path).warnings
    assert "only x and y components" in refusal(path, "--select", "lat=0")
    assert "are 0 to 2" in refusal(path, "--select", "level=850")
    assert "'level'" in refusal(path, "--select", "height=0")


def test_components_that_a_variable_numbers(read_field, write):
    path = write({**AXES, "n": [1, 2, 3]}, on((*ZYX, "n"), ["B"]))
    np.testing.assert_array_equal(read_field(path).vectors, theirs(path, "B")[..., 0])


def test_a_vertical_plane(read_field, write):
    path = write(AXES, on(("z", "x"), "uw"))
    np.testing.assert_array_equal(
        read_field(path).vectors[:, 0], theirs(path, "uw")[..., [0, 2, 1]]
    )


def test_units_that_disagree_warn(read_field, write):
    axes = {name: (values, {"units": "km"}) for name, values in AXES.items()}
    path = write(axes, on(ZYX, "uvw", units="m s-1"))
    assert "--vector-scale 0.001" in read_field(path).warnings
    assert not read_field(path, "--vector-scale", "0.001").warnings
    path = write({**axes, "z": (AXES["z"], {"units": "m"})}, on(ZYX, "uvw"))
    assert "units of the axes disagree" in read_field(path).warnings
    path = write(AXES, on(ZYX, "uv", units="m/s") | on(ZYX, "w", units="Pa/s"))
    assert "units of the components disagree" in read_field(path).warnings


def test_coordinates_for_every_point(read_field, refusal, write):
    lat, lon = np.meshgrid(AXES["y"], AXES["x"], indexing="ij")

    def sheared(bend):
        mesh = on(("j", "i"), ["a"], units="degrees_east", values=lon + bend * lat)
        mesh |= on(("j", "i"), ["b"], units="degrees_north", values=lat)
        return write({"j": 5, "i": 7}, mesh | on(("j", "i"), "uv"))

    assert read_field(sheared(0)).axes == [list(AXES["x"]), AXES["y"], [0]]
    assert read_field(sheared(0.01)).mesh
    assert "is curvilinear" in refusal(sheared(0.01), "--coordinates", "cartesian")


@pytest.mark.parametrize(
    ("axes", "variables", "attributes", "cause"),
    [
        ({**AXES, "xu": 7}, on(("y", "xu"), "u") | on(("y", "x"), "v"), {}, "are staggered"),
        (AXES, on(ZYX, ["u_r", "u_theta", "u_phi"]), {}, "--coordinates spherical"),
        (
            {"z": 4, "n": 9},
            on(("z", "n"), "uv") | on(("n",), ["lon", "lat"]),
            {},
            "is unstructured",
        ),
        ({"node": 9}, on(("node",), "uv"), {}, "is unstructured"),
        (AXES, on(ZYX, ["salt", "ice"]), {}, "'ice' (1 component"),
        ({**AXES, "z": [0, 2, 1]}, on(ZYX, "uv"), {}, "in 'z', z coordinates 1 and 2"),
    ],
)
def test_refusals(refusal, write, axes, variables, attributes, cause):
    assert cause in refusal(write(axes, variables, **attributes))


@pytest.mark.parametrize("form", FORMATS)
def test_a_file_cut_anywhere_is_refused_in_one_line(refusal, write, form):
    path = write({"time": 2, **AXES}, on(("time", *ZYX), "uvp"), form)
    whole = path.read_bytes()
    # NetCDF 3 may leave spare bytes at the end.
    last = theirs(path, "p", 1)[..., 0].astype(">f4").tobytes()
    end = len(whole) if form == "NETCDF4" else whole.index(last) + len(last)
    for size in np.geomspace(9, end - 1, 8).astype(int):
        path.write_bytes(whole[:size])
        assert re.fullmatch(r".*f\.nc.*cut short.*\n", refusal(path))


def test_real_files(read_field, real_field, streamlines):
    path = real_field("nc4uvt.nc")
    field = read_field(path, "--select", "lev=5")
    np.testing.assert_array_equal(field.vectors[0], theirs(path, "UV", (0, 5)))
    with netcdf.Dataset(path) as file:
        np.testing.assert_allclose(field.axes[1], file["lat"][:])
    info = json.loads(streamlines(path, "--info", "--json").stdout)
    assert info["dimensions"] == {"time": 1, "lev": 14, "lat": 64, "lon": 128}
    with netcdf.Dataset(real_field("rita.nc")) as file:
        file.set_auto_mask(False)
        expected = np.stack([file["sfc_u"][:], file["sfc_v"][:]], -1)
    np.testing.assert_array_equal(read_field(real_field("rita.nc")).vectors[..., :2], expected)


@pytest.mark.parametrize("form", ["NETCDF3_CLASSIC", "NETCDF4"])
def test_labels_give_the_order_of_the_components(read_field, write, refusal, form):
    def labelled(labels):
        path = write(AXES | {"component": 3}, on((*ZYX, "component"), ["velocity"]), form)
        with netcdf.Dataset(path, "a") as file:
            if form == "NETCDF4":
                file.createVariable("component", str, "component")[:] = np.array([*labels], object)
            else:
                file.createDimension("letters", 1)
                letters = np.array([[label] for label in labels], "S1")
                file.createVariable("component", "S1", ("component", "letters"))[:] = letters
            return path, np.array(file["velocity"][:])

    for labels in ["wuv", "zxy"]:
        path, stored = labelled(labels)
        assert np.array_equal(read_field(path).vectors, stored[..., [1, 2, 0]])
    assert "not those of one vector" in refusal(labelled("Tuv")[0])
    assert "labelled 'a', 'b', 'c'" in read_field(labelled("abc")[0]).warnings


def test_axes_may_be_numbered(read_field, write):
    axes = {"x1": AXES["x"], "x2": AXES["y"], "x3": AXES["z"]}
    path = write(axes, on(("x1", "x2", "x3"), ["v1", "v2", "v3"]))
    expected = theirs(path, ["v1", "v2", "v3"]).transpose(2, 1, 0, 3)
    assert np.array_equal(read_field(path).vectors, expected)
