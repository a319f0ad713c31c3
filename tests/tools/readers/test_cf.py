"""What a NetCDF file says of its directions, units and coordinates is followed, or warned of."""

import numpy as np
import pytest

netcdf = pytest.importorskip("netCDF4")

METRES = {"units": "m"}
SPEED = {"units": "m s-1"}
EAST = {"standard_name": "eastward_wind"}
NORTH = {"standard_name": "northward_wind"}
UP = {"standard_name": "upward_air_velocity"}
OMEGA = {"standard_name": "lagrangian_tendency_of_air_pressure", "units": "Pa s**-1"}


@pytest.fixture
def write(tmp_path):
    """`axes` gives the attributes of each dimension's variable, 0, 1, 2, or None for no variable.

    The n-th of `components` has the value n everywhere. `others` are (dimensions, values,
    attributes).
    """

    def write_file(axes, components, **others):
        with netcdf.Dataset(tmp_path / "f.nc", "w") as file:
            for name, told in axes.items():
                file.createDimension(name, 3)
                if told is not None:
                    others[name] = ((name,), [0, 1, 2], told)
            for n, (name, told) in enumerate(components.items(), 1):
                others[name] = (tuple(axes), n, told)
            for name, (dimensions, values, told) in others.items():
                file.createVariable(name, "f8", dimensions).setncatts(told)
                file[name][...] = values
        return tmp_path / "f.nc"

    return write_file


def vector_of(field):
    return field.vectors[0, 0, 0]


@pytest.mark.parametrize(
    ("name", "z", "w", "sign", "is_guess"),
    [
        ("lev", {"units": "hPa"}, UP, -1, False),
        ("p", {"units": "mb"}, UP, -1, False),
        ("p", {"units": "decibar"}, {"positive": "up"}, -1, False),
        ("lev", {"units": "hPa", "positive": "up"}, UP, 1, False),
        ("lev", {"units": "hPa"}, OMEGA, 1, False),
        ("lev", {"units": "hPa"}, {"units": "Pa/s"}, 1, False),
        ("lev", {"units": "hPa"}, SPEED, -1, True),
        ("a", {"standard_name": "depth"}, UP, -1, False),
        ("z", {"positive": "DOWN"}, {"long_name": "Upward velocity"}, -1, False),
        ("z", {"positive": "down"}, {"standard_name": "downward_air_velocity"}, 1, False),
        ("z", {"positive": "up"}, {"standard_name": "downward_air_velocity"}, -1, False),
        ("z", {"standard_name": "height"}, OMEGA, -1, False),
        ("z", {"standard_name": "depth", "positive": "up"}, UP, 1, True),
        ("z", {"positive": "down"}, {}, 1, True),
        ("depth", METRES, UP, -1, True),
        ("level", {}, UP, 1, True),
        ("z", METRES, UP, 1, False),
    ],
)
def test_the_vertical_component_follows_its_axis(read_field, write, name, z, w, sign, is_guess):
    field = read_field(write({name: z, "y": {}, "x": {}}, {"u": {}, "v": {}, "w": w}))
    np.testing.assert_array_equal(vector_of(field), [1, 2, 3 * sign])
    assert ("positive = " in field.warnings) == is_guess


def test_a_vertical_plane_has_its_sense_too(read_field, write):
    path = write({"z": {"positive": "down"}, "x": {}}, {"u": EAST, "w": UP})
    np.testing.assert_array_equal(vector_of(read_field(path)), [1, 0, -2])


@pytest.mark.parametrize("across", ["x", "y"])
def test_a_horizontal_component_is_not_taken_as_vertical(read_field, write, across):
    field = read_field(write({"z": {}, across: {}}, {"u": EAST, "v": NORTH}))
    np.testing.assert_array_equal(vector_of(field), [1, 2, 0])
    assert "out of the grid's plane" in field.warnings
    path = write({"z": {}, across: {}}, {"u": {}, "v": {}})
    assert "'v' is traced along z" in read_field(path).warnings
    assert not read_field(path, "--vectors", "u,v").warnings


def test_standard_names_place_and_reverse_components(read_field, write):
    axes = {"z": {}, "y": {}, "x": {}}
    path = write(axes, {"u": {"standard_name": "westward_wind"}, "v": NORTH, "w": UP})
    np.testing.assert_array_equal(vector_of(read_field(path)), [-1, 2, 3])
    np.testing.assert_array_equal(vector_of(read_field(path, "--vectors", "v,w")), [0, 2, 3])
    swapped = read_field(path, "--vectors", "v,u")
    np.testing.assert_array_equal(vector_of(swapped), [2, 1, 0])
    assert "'v' is along y, but it is traced along x" in swapped.warnings
    path = write({"lat": {}, "lon": {"units": "degrees_west"}}, {"u": EAST, "v": NORTH})
    np.testing.assert_array_equal(vector_of(read_field(path)), [-1, 2, 0])


@pytest.mark.parametrize(
    ("unit", "factor"),
    [
        ("m day-1", 1 / 86400),
        ("cm/s", 0.01),
        ("cms-1", 0.01),
        ("KM/H", 1 / 3.6),
        ("[mm/s]", 1e-3),
        ("\u00b5m/s", 1e-6),
        ("\u03bcm/s", 1e-6),
        ("knots", 1852 / 3600),
        ("meters per second", 1),
        ("m\ns**-1", 1),
    ],
)
def test_components_are_converted_to_one_unit(read_field, write, unit, factor):
    path = write(dict.fromkeys("zyx", METRES), {"u": SPEED, "v": SPEED, "w": {"units": unit}})
    field = read_field(path, "--array", "w")
    np.testing.assert_allclose(vector_of(field), [1, 2, 3 * factor], rtol=1e-6)
    assert field.arrays["w"].max() == 3
    assert not field.warnings


@pytest.mark.parametrize("unit", ["m/fortnite", "kg", "s/m", "lg(re 1 m/s)", "(((", "0 m/s"])
def test_units_that_cannot_be_converted_warn(read_field, write, unit):
    field = read_field(write(dict.fromkeys("yx", METRES), {"u": SPEED, "v": {"units": unit}}))
    np.testing.assert_array_equal(vector_of(field), [1, 2, 0])
    assert "slopes are wrong" in field.warnings


def test_axes_in_different_units(read_field, write):
    axes = {"z": METRES, "y": {"units": "km"}, "x": {"units": "kilometres"}}
    path = write(axes, dict.fromkeys("uvw", SPEED))
    field = read_field(path, "--vector-scale", "0.001")
    np.testing.assert_allclose(vector_of(field), [1e-3, 2e-3, 3], rtol=1e-6)
    assert "mix the units" in field.warnings
    np.testing.assert_array_equal(vector_of(read_field(path, "--spacing", "1,1,1")), [1, 2, 3])
    axes = {"z": {"units": "1"}, "lat": {"units": "degrees_north"}, "lon": {"units": "degrees_E"}}
    field = read_field(write(axes, dict.fromkeys("uvw", SPEED)))
    np.testing.assert_array_equal(vector_of(field), [1, 2, 0])
    assert "keeps its level" in field.warnings
    field = read_field(write(axes, dict.fromkeys("uvw", SPEED)), "--coordinates", "cartesian")
    np.testing.assert_array_equal(vector_of(field), [1, 2, 3])
    assert field.warnings.count("slopes are wrong") == 1


def test_omega_moves_a_line_in_the_unit_of_the_levels(read_field, write):
    axes = {"lev": {"units": "hPa"}, "y": METRES, "x": METRES}
    path = write(axes, {"ua": SPEED, "va": SPEED, "wap": OMEGA})
    assert "--vectors ua,va,wap" in read_field(path).warnings
    field = read_field(path, "--vectors", "ua,va,wap")
    np.testing.assert_allclose(vector_of(field), [1, 2, 0.03], rtol=1e-6)


def test_east_and_north_on_a_turned_grid_warn(read_field, write):
    axes = {name: {"standard_name": f"projection_{name}_coordinate"} for name in "yx"}
    y, x = np.mgrid[:3, :3]

    def warns(u, v, turn=None, mapping=None):
        others = {}
        if turn is not None:
            others["lon"] = (("y", "x"), x - turn * y, {"units": "degrees_east"})
            others["lat"] = (("y", "x"), y + turn * x, {"units": "degrees_north"})
        if mapping:
            others["crs"] = ((), 0, {"grid_mapping_name": mapping})
            u = u | {"grid_mapping": "crs: x y"}
        return (
            "point east and north" in read_field(write(axes, {"u": u, "v": v}, **others)).warnings
        )

    assert not warns(EAST, NORTH, turn=0.5)
    assert warns({"long_name": "Zonal wind"}, {}, mapping="polar_stereographic")
    assert warns(EAST, NORTH)
    assert not warns(EAST, NORTH, turn=0)
    assert not warns(EAST, NORTH, mapping="mercator")
    assert not warns({"standard_name": "x_wind"}, {"standard_name": "y_wind"}, turn=0.5)


def test_levels_that_follow_the_terrain_warn(read_field, write):
    sigma = {"positive": "down", "formula_terms": "sigma: s ps: ps"}
    path = write({"s": sigma, "y": {}, "x": {}}, {"u": {}, "v": {}, "w": UP})
    assert "levels are traced as flat" in read_field(path).warnings
    assert not read_field(path, "--select", "s=1").warnings


def test_the_coordinates_attribute_names_the_positions(read_field, write):
    told = {"coordinates": "label gx gone /gy h"}
    lists = {"gx": (("x",), [10, 12, 15], {}), "gy": (("y",), [3, 2, 1], {})}
    lists |= {"label": (("x",), [1, 1, 2], {}), "h": (("n",), [5, 6, 8], {"positive": "up"})}
    field = read_field(write(dict.fromkeys("xny"), {"u": told, "v": told}, **lists))
    assert field.axes == [[10, 12, 15], [3, 2, 1], [5, 6, 8]]
    assert "coordinates" not in field.warnings
    y, x = np.mgrid[:3, :3]
    meshes = {"gx": (("y", "x"), 2 * x, {}), "gy": (("y", "x"), 3 * y, {})}
    field = read_field(write(dict.fromkeys("yx"), {"u": told, "v": told}, **meshes))
    assert field.axes == [[0, 2, 4], [0, 3, 6], [0]]
    meshes["gy"] = (("y", "x"), 3 * y + x, {})
    field = read_field(write(dict.fromkeys("yx"), {"u": told, "v": told}, **meshes))
    assert "'gy' are not used" in field.warnings


def test_components_at_different_points_warn(read_field, write):
    y, x = np.mgrid[:3, :3]
    meshes = {"lon_v": x + 0.5, "lat_v": y + 0.5, "lon_u": x, "lat_u": y}
    units = {"lon": "degrees_east", "lat": "degrees_north"}
    others = {name: (("j", "i"), at, {"units": units[name[:3]]}) for name, at in meshes.items()}
    components = {name: {"coordinates": f"lon_{name} lat_{name}"} for name in "uv"}
    assert read_field(write(dict.fromkeys("ji"), components, **others)).mesh
    others["lat_v"] = others["lat_u"]
    field = read_field(write(dict.fromkeys("ji"), components, **others))
    assert field.axes[0] == [0, 1, 2]
    assert "name different coordinates" in field.warnings


def test_a_run_that_stopped_between_two_variables(read_field, tmp_path):
    values = np.arange(36.0).reshape(3, 3, 4)
    with netcdf.Dataset(tmp_path / "f.nc", "w") as file:
        for name, size in {"time": None, "y": 3, "x": 4}.items():
            file.createDimension(name, size)
        file.createVariable("u", "f4", ("time", "y", "x"))[:3] = values
        file.createVariable("v", "f4", ("time", "y", "x"))[:2] = -values[:2]
    field = read_field("f.nc", "--select", "time=1")
    np.testing.assert_array_equal(field.vectors[0], values[1, ..., None] * [1, -1, 0])
    assert np.isnan(read_field("f.nc", "--select", "time=2").vectors[..., 1]).all()


def test_with_no_database_of_units_none_is_converted(read_field, write, monkeypatch):
    monkeypatch.setenv("UDUNITS2_XML_PATH", "gone.xml")
    axes = dict.fromkeys("yx", METRES)
    assert not read_field(write(axes, {"u": SPEED, "v": SPEED})).warnings
    field = read_field(write(axes, {"u": SPEED, "v": {"units": "cm/s"}}))
    np.testing.assert_array_equal(vector_of(field), [1, 2, 0])
    assert "converts no units" in field.warnings
    axes = {name: {"units": "km"} for name in "yx"}
    assert "converts no units" in read_field(write(axes, {"u": SPEED, "v": SPEED})).warnings
