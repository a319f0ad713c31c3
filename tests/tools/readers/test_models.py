"""Ocean and weather models: one flow, written as each model would write it, is read back."""

import json

import numpy as np
import pytest

netcdf = pytest.importorskip("netCDF4")

LON = {"units": "degrees_east"}
LAT = {"units": "degrees_north"}
SPEED = {"units": "m s-1"}
NI, NJ = 7, 6
TURN = np.radians(30)


def place(i, j):
    """Cells of a degree, turned by 30 degrees at the equator, with a centre at each whole index."""
    a, b = np.radians(np.broadcast_arrays(i - 3.0, j - 2.5))
    x, y, z = np.cos(b) * np.cos(a), np.cos(b) * np.sin(a), np.sin(b)
    y, z = y * np.cos(TURN) - z * np.sin(TURN), y * np.sin(TURN) + z * np.cos(TURN)
    return 179 + np.degrees(np.arctan2(y, x)), np.degrees(np.arcsin(z))


def east_along_grid(i, j):
    """The components along i and j of a flow of 1 to the east."""
    lon, lat = place(i, j)
    steps = [place(i + 1e-6, j), place(i, j + 1e-6)]
    steps = [((a - lon) * np.cos(np.radians(lat)), b - lat) for a, b in steps]
    return [east / np.hypot(east, north) for east, north in steps]


def located(lon_name, lat_name, dimensions, i, j, bare=False):
    lon, lat = place(i, j[:, None])
    return {
        lon_name: (dimensions, (lon + 180) % 360 - 180, {} if bare else LON),
        lat_name: (dimensions, lat, {} if bare else LAT),
    }


@pytest.fixture
def write(tmp_path):
    """Each variable is (dimensions, values, attributes), and its values size the dimensions."""

    def write_file(variables, name="f.nc", form="NETCDF3_CLASSIC", **attributes):
        with netcdf.Dataset(tmp_path / name, "w", format=form) as file:
            file.setncatts(attributes)
            for key, (names, given, told) in variables.items():
                values = np.asarray(given)
                for dimension, size in zip(names.split(), values.shape, strict=True):
                    if dimension not in file.dimensions:
                        file.createDimension(dimension, size)
                dtype = "i4" if values.dtype.kind in "ib" else "f8"
                file.createVariable(key, dtype, names.split())[...] = values
                file[key].setncatts(told)
        return name

    return write_file


@pytest.fixture
def refusal(tool):
    return lambda path, *flags: tool("clabi-dump-field", path, "o", *flags, status=2).stderr


I, J = np.arange(NI), np.arange(NJ)  # noqa: E741
ONES = np.ones((NJ, NI))


def collocated(told, follows_grid):
    u, v = east_along_grid(I, J[:, None]) if follows_grid else (ONES, 0 * ONES)
    components = {"u": ("y x", u, SPEED | told), "v": ("y x", v, SPEED)}
    return components | located("lon", "lat", "y x", I, J)


def assert_eastward(field):
    np.testing.assert_allclose(field.vectors - [1, 0, 0], 0, atol=2e-4)


@pytest.mark.parametrize(
    ("told", "follows_grid", "is_guess"),
    [
        ({"standard_name": "eastward_wind"}, False, False),
        ({"standard_name": "sea_water_x_velocity"}, True, False),
        ({"standard_name": "grid_eastward_wind"}, True, False),
        ({"standard_name": "eastward_wind", "GRIB_uvRelativeToGrid": 1}, True, False),
        ({"long_name": "Velocity in grid-x direction"}, True, False),
        ({"long_name": "i-current"}, True, False),
        ({"long_name": "Zonal velocity"}, False, True),
        ({}, True, True),
    ],
)
def test_components_follow_the_grid_or_the_compass(read_field, write, told, follows_grid, is_guess):
    field = read_field(write(collocated(told, follows_grid)))
    assert_eastward(field)
    lon, lat = place(I, J[:, None])
    np.testing.assert_allclose(field.points[:, :2], np.c_[lon.ravel(), lat.ravel()], atol=1e-9)
    assert bool(field.warnings) == is_guess


def test_a_westward_component_is_reversed(read_field, write):
    field = read_field(write(collocated({"standard_name": "westward_wind"}, False)))
    assert (field.vectors == [-1, 0, 0]).all()


def test_the_order_of_the_indices_does_not_matter(read_field, write):
    variables = collocated({"standard_name": "x_wind"}, True)
    assert_eastward(read_field(write({k: ("x y", v.T, a) for k, (_, v, a) in variables.items()})))
    mirrored = read_field(write({k: (d, v[::-1], a) for k, (d, v, a) in variables.items()}))
    assert_eastward(mirrored)
    assert "mirrored" in mirrored.warnings


def test_a_projection_stays_flat_if_the_components_follow_it(read_field, write):
    axes = {"x": ("x", 1e5 * I, {"units": "m"}), "y": ("y", 1e5 * J, {"units": "m"})}
    variables = collocated({"standard_name": "x_wind"}, True) | axes
    assert read_field(write(variables)).axes[0][1] == 1e5
    assert_eastward(read_field("f.nc", "--coordinates", "lonlat"))
    falling = {k: (d, v if k == "x" else v[::-1], a) for k, (d, v, a) in variables.items()}
    field = read_field(write(falling), "--coordinates", "lonlat")
    assert_eastward(field)
    assert not field.warnings
    assert read_field(write(collocated({"standard_name": "eastward_wind"}, False) | axes)).mesh
    assert read_field("f.nc", "--vector-scale", "2").axes[0][1] == 1e5


def test_a_global_grid_is_closed(read_field, write):
    lat, lon = np.meshgrid([-10.0, 0, 10], np.arange(0.0, 390, 30), indexing="ij")
    for count in [12, 13]:
        east = {"standard_name": "eastward_wind"} | SPEED
        given = {"u": (lon % 360, east), "v": (lat, SPEED), "lon": (lon + lat, LON)}
        given["lat"] = (lat, LAT)
        field = read_field(write({k: ("j i", v[:, :count], a) for k, (v, a) in given.items()}))
        np.testing.assert_allclose(field.points[:, 0], (lon + lat).ravel(), atol=1e-9)
        np.testing.assert_array_equal(field.vectors[..., 0].ravel(), lon.ravel() % 360)


@pytest.mark.parametrize(
    ("values", "told", "surface"),
    [
        ([50.0, 5, 500], {"positive": "down", "units": "m"}, 1),
        ([-0.9, -0.5, -0.1], {"formula_terms": "s: s", "positive": "up"}, 2),
        ([500.0, 850, 1000], {"units": "hPa"}, 2),
        ([0.1, 0.5, 0.9], {"standard_name": "atmosphere_sigma_coordinate", "axis": "Z"}, 2),
    ],
)
def test_one_level_is_traced(read_field, refusal, write, values, told, surface):
    levels = np.arange(3.0)[:, None, None] * ONES
    variables = located("lon", "lat", "y x", I, J) | {"n": ("n", values, told)}
    variables |= {c: ("n y x", levels, SPEED | {"long_name": "eastward"}) for c in "uvw"}
    field = read_field(write(variables))
    assert (field.vectors == [surface, surface, 0]).all()
    assert f"n {surface}, the nearest to the surface" in field.warnings
    assert not read_field("f.nc", "--select", "n=0").vectors.any()
    assert "--vectors u,v and --select n=INDEX" in refusal("f.nc", "--vectors", "u,v,w")


SEA = np.ones((NJ, NI))
SEA[2, 3] = SEA[3, 3:5] = 0
LOW, HIGH, INNER, OUTER = np.s_[:-1], np.s_[1:], np.s_[1:-1], np.s_[:]


def faces(part):
    """The indices of some of the faces, and on them values that tell where they are."""
    i, j = np.arange(NI + 1)[part] - 0.5, np.arange(NJ + 1)[part] - 0.5
    return i, j, 100 + i + 10 * J[:, None], 200 + I + 10 * j[:, None]


def roms(write, part=INNER, kinds="rho", masks=False):
    i, j, u, v = faces(part)
    variables = {"u": ("eta_u xi_u", u, SPEED), "v": ("eta_v xi_v", v, SPEED)}
    variables["mask_rho"] = ("eta_rho xi_rho", SEA, {})
    variables["temp"] = ("eta_rho xi_rho", I + 10.0 * J[:, None], {})
    at = {"rho": (I, J), "u": (i, J), "v": (I, j), "psi": (i, j)}
    for k in kinds.split():
        variables |= located(f"lon_{k}", f"lat_{k}", f"eta_{k} xi_{k}", *at[k])
    if masks:
        wide = np.pad(SEA, 1, constant_values=1)
        variables["mask_u"] = ("eta_u xi_u", (wide[1:-1, 1:] * wide[1:-1, :-1])[:, part], {})
        variables["mask_v"] = ("eta_v xi_v", (wide[1:, 1:-1] * wide[:-1, 1:-1])[part], {})
    return [write(variables, form="NETCDF4")]


def on_shared_dimensions(write, part, u_told=None, v_told=None, **others):
    _, _, u, v = faces(part)
    variables = {
        "U": ("j i_g", u, SPEED | (u_told or {})),
        "V": ("j_g i", v, SPEED | (v_told or {})),
    }
    variables |= located("XC", "YC", "j i", I, J) | {"hFacC": ("j i", SEA / 10, {})}
    return [write(variables | others)]


def comodo(write):
    left = {"c_grid_axis_shift": -0.5}
    return on_shared_dimensions(write, LOW, i_g=("i_g", I, left), j_g=("j_g", J, left))


def sgrid(write):
    cells = {"face_dimensions": "i: i_g (padding: low) j: j_g (padding: low)"}
    return on_shared_dimensions(write, HIGH, {"grid": "g"}, {"grid": "g"}, g=("", 0, cells))


def nemo(write, with_mesh_mask=True):
    i, j, u, v = faces(HIGH)
    wide = np.pad(SEA, [(0, 1), (0, 1)], constant_values=1)
    u = np.ma.masked_where(SEA * wide[:-1, 1:] == 0, u).filled(np.nan)
    v = np.ma.masked_where(SEA * wide[1:, :-1] == 0, v).filled(np.nan)
    names = []
    for name, c, values, at in [("vozocrtx", "u", u, (i, J)), ("vomecrty", "v", v, (I, j))]:
        variables = {name: (f"depth{c} y x", [values, 0 * values], SPEED)}
        variables[f"depth{c}"] = (f"depth{c}", [1.0, 9], {"positive": "down"})
        names.append(write(variables | located("nav_lon", "nav_lat", "y x", *at), f"{c}.nc"))
    if with_mesh_mask:
        grid = {"tmask": ("t z y x", [[SEA, 0 * SEA]], {})}
        grid |= located("nav_lon", "nav_lat", "y x", I, J)
        for c, at in {"t": (I, J), "u": (i, J), "v": (I, j), "f": (i, j)}.items():
            grid |= located(f"glam{c}", f"gphi{c}", "y x", *at, bare=True)
        names.insert(0, write(grid, "mesh_mask.nc"))
    return [names[0], *(f"--part={name}" for name in names[1:]), "--select", "depthu=0"]


C_GRIDS = {
    "ROMS": (lambda write: roms(write, kinds="rho u v psi"), INNER),
    "ROMS with centres alone": (roms, INNER),
    "cropped, by its places": (lambda write: roms(write, LOW, "u v"), LOW),
    "cropped, by its masks": (lambda write: roms(write, LOW, masks=True), LOW),
    "all faces, as WRF has": (lambda write: on_shared_dimensions(write, OUTER), OUTER),
    "COMODO": (comodo, LOW),
    "SGRID": (sgrid, HIGH),
    "NEMO": (nemo, HIGH),
    "NEMO with no mesh_mask": (lambda write: nemo(write, False), HIGH),
}


@pytest.mark.parametrize(("make", "part"), C_GRIDS.values(), ids=C_GRIDS)
def test_c_grids(read_field, write, make, part):
    field = read_field(*make(write))
    assert not field.warnings
    i, j, _, _ = faces(part)
    lon, lat = place(i, j[:, None])
    np.testing.assert_allclose(field.points[:, :2], np.c_[lon.ravel(), lat.ravel()], atol=5e-3)
    columns, rows = (i[:-1] + 0.5).astype(int), (j[:-1, None] + 0.5).astype(int)
    np.testing.assert_array_equal(np.array(field.types) > 0, SEA[rows, columns].ravel())
    wide = np.pad(SEA, 1, constant_values=1)[1:, 1:]
    u = (100 + columns - 0.5 + 10 * rows) * SEA[rows, columns] * wide[rows, columns - 1]
    v = (200 + columns + 10 * (rows - 0.5)) * SEA[rows, columns] * wide[rows - 1, columns]
    found = field.vectors.reshape(len(j), len(i), 3)[:-1, :-1, :2]
    np.testing.assert_array_equal(found, np.stack([u, v], -1))


def test_other_arrays_of_a_c_grid_are_on_its_cells(read_field, write):
    field = read_field(*roms(write), "--array", "temp")
    np.testing.assert_array_equal(
        field.arrays["temp"].ravel(), (I + 10 * J[:, None])[1:-1, 1:-1].ravel()
    )


def test_the_arrays_of_the_grid_are_not_taken_for_components(read_field, write):
    i, j, u, v = faces(INNER)
    variables = {"mask_u": ("eta_u xi_u", 0 * u, {}), "mask_v": ("eta_v xi_v", 0 * v, {})}
    variables["ubar"] = ("ocean_time eta_u xi_u", [0 * u, u], SPEED)
    variables["vbar"] = ("ocean_time eta_v xi_v", [0 * v, v], SPEED)
    variables |= located("lon_rho", "lat_rho", "eta_rho xi_rho", I, J)
    field = read_field(write(variables), "--select", "time=1")
    assert field.vectors.reshape(len(j), len(i), 3)[0, 0].tolist() == [u[1, 0], v[0, 1], 0]


def test_a_numbering_of_faces_that_the_file_does_not_show(read_field, refusal, write):
    assert "cropped to as many faces" in read_field(*roms(write, HIGH)).warnings
    assert "staggered" in refusal(*on_shared_dimensions(write, LOW))


def test_a_global_c_grid_with_lists_of_coordinates(read_field, write):
    x, y = np.arange(15.0, 360, 30), np.array([-10.0, 0, 10])
    lists = {"xh": (x, LON), "xq": (x + 15, LON), "yh": (y, LAT), "yq": (y + 5, LAT)}
    variables = {name: (name, *given) for name, given in lists.items()}
    variables |= {"uo": ("yh xq", [x + 15] * 3, SPEED), "vo": ("yq xh", [x] * 3, SPEED)}
    field = read_field(write(variables))
    corners = np.arange(30, 391, 30)
    np.testing.assert_allclose(field.points[:13, :2], np.c_[corners, [-5] * 13])
    np.testing.assert_array_equal(field.vectors.reshape(-1, 3)[:13, 0], [*corners[:-1], 30])
    np.testing.assert_array_equal(field.vectors.reshape(-1, 3)[:12, 1], (corners[:-1] + 15) % 360)


NODES = np.array([[179.0, 50], [180, 50], [-179, 50], [179, 51], [180, 51]])
POLYGONS = [[0, 1, 4, 3], [1, 2, 4]]


def ugrid(location="node", start=0, transposed=False, units=(LON, LAT)):
    table = np.array([np.add(POLYGONS[0], start), [*np.add(POLYGONS[1], start), -9]])
    topology = {"cf_role": "mesh_topology", "node_coordinates": "a b"}
    topology |= {"face_node_connectivity": "cells", "face_dimension": "face"}
    told = {"start_index": start, "missing_value": -9}
    values = np.arange({"node": 5.0, "face": 2.0, "edge": 6.0}[location])
    on_mesh = SPEED | {"mesh": "m", "location": location}
    return {
        "m": ("", 0, topology),
        "cells": ("corner face", table.T, told) if transposed else ("face corner", table, told),
        "a": ("node", NODES[:, 0], units[0]),
        "b": ("node", NODES[:, 1], units[1]),
        "sigma": ("layer", [-0.7, -0.2], {"positive": "up"}),
        "u": (f"{location} layer", np.c_[0 * values, values], on_mesh),
        "v": (f"{location} layer", np.c_[0 * values, -values], on_mesh),
    }


@pytest.mark.parametrize(
    ("location", "start", "transposed"), [("node", 0, False), ("face", 1, True)]
)
def test_ugrid(read_field, write, location, start, transposed):
    field = read_field(write(ugrid(location, start, transposed)))
    assert field.cells == POLYGONS
    np.testing.assert_array_equal(field.points[:, :2], NODES % 360)
    values = np.arange(5 if location == "node" else 2)
    np.testing.assert_array_equal(field.vectors.reshape(-1, 3), values[:, None] * [1, -1, 0])


def test_ugrid_in_metres_and_its_faults(read_field, refusal, write):
    field = read_field(write(ugrid(units=[{"units": "m"}] * 2)), "--select", "layer=1")
    np.testing.assert_array_equal(field.points[:, :2], NODES)
    assert not field.warnings
    assert "location 'edge'" in refusal(write(ugrid("edge")))
    variables = ugrid(start=1)
    variables["cells"][2]["start_index"] = 0
    assert "start_index" in refusal(write(variables))


def test_fvcom_and_adcirc(read_field, write):
    triangles = np.array([[0, 4, 1], [0, 3, 4], [1, 4, 2]])
    east = SPEED | {"standard_name": "eastward_sea_water_velocity"}
    fvcom = {"nv": ("three nele", triangles.T + 1, {}), "lonc": ("nele", [1.0, 2, 3], LON)}
    fvcom |= {name: ("node", np.zeros(5), {"units": "meters"}) for name in "xy"}
    fvcom |= {"lon": ("node", NODES[:, 0], LON), "lat": ("node", NODES[:, 1], LAT)}
    fvcom |= {c: ("siglay nele", [[1.0, 2, 3], [0, 0, 0]], east) for c in "uv"}
    field = read_field(write(fvcom))
    assert field.cells == triangles.tolist()
    np.testing.assert_array_equal(field.points[:, :2], NODES % 360)
    assert field.vectors[..., 0].ravel().tolist() == [1, 2, 3]
    adcirc = {"element": ("nele nvertex", triangles + 1, {})}
    adcirc |= {"x": fvcom["lon"], "y": fvcom["lat"]}
    dry = east | {"dry_Value": -99999.0}
    adcirc |= {f"{c}-vel": ("node", [1.0, 2, -99999, 4, 5], dry) for c in "uv"}
    field = read_field(write(adcirc))
    assert field.cells == triangles.tolist()
    np.testing.assert_array_equal(field.vectors[..., 0].ravel(), [1, 2, np.nan, 4, 5])


@pytest.mark.parametrize(
    ("name", "cells", "times"),
    [
        ("pop.nc", 320 * 383, 0),
        ("nordic_roms.nc", 30 * 20, 3),
        ("katrina_wrf.nc", 48 * 48, 4),
        ("adcirc_ugrid.nc", 23860, 2),
    ],
)
def test_real_files_are_described(streamlines, real_field, name, cells, times):
    info = json.loads(streamlines(real_field(name), "--info", "--json").stdout)
    assert info["cells"] == cells
    assert len(info.get("times", [])) == times
