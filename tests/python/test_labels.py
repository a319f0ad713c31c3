"""Names, coordinates, masks and units that xarray, pandas and pint keep beside their numbers."""

import clabi
import numpy as np
import pytest
from flows import CUBE, FORWARD, SEED, assert_helix, codes_of, plane, volume

pd = pytest.importorskip("pandas")
xr = pytest.importorskip("xarray")
Quantity = pytest.importorskip("pint").UnitRegistry().Quantity

SQUARE = {"x": CUBE, "y": CUBE, "indexing": "xy"}
X, Y = np.meshgrid(CUBE, CUBE)


def line(vectors, seed=(1, 0), **options):
    return clabi.trace(vectors, seed, **FORWARD, **options)[0]


def labelled(components, dims=("y", "x"), **attrs):
    coords = dict.fromkeys(dims, CUBE)
    return [xr.DataArray(each, dims=dims, coords=coords, attrs=attrs) for each in components]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda u, v: (Quantity(u, "m/s"), Quantity(v, "m/s")),
        lambda u, v: (Quantity(u, "m/s"), Quantity(v, "km/h")),
        lambda u, v: Quantity(np.ma.stack([u, v]), "m/s"),
        lambda u, v: labelled([Quantity(u, "m/s"), Quantity(v, "m/s")]),
        lambda u, v: [list(u), list(v)],
    ],
)
def test_a_mask_inside_a_wrapper_ends_lines(wrap):
    u, v = np.ma.array(1 + 0 * X), np.ma.array(0 * X, mask=X == 1)
    with pytest.warns(clabi.ClabiWarning, match="masked"):
        np.testing.assert_allclose(line(wrap(u, v), (-2, 0.1), **SQUARE)[-1], (0.5, 0.1), atol=1e-5)


def test_quantities_are_brought_to_one_unit():
    u, v = plane()
    vectors = Quantity(u, "m/s"), Quantity(100 * v, "cm/s")
    axes = {"x": Quantity(CUBE, "km"), "y": Quantity(1000 * CUBE, "m"), "indexing": "xy"}
    for seed in [Quantity([1000, 0], "m"), [(Quantity(1000, "m"), Quantity(0, "km"))], (1, 0)]:
        assert_helix(line(vectors, seed, **axes))
    cut = line(vectors, **axes, bounds=Quantity([500, 2000, -2000, 2000], "m"))
    assert cut[-1, 0] == pytest.approx(0.5)
    assert codes_of(line, vectors, Quantity([1, 0], "km"), **SQUARE) == ["unit_dropped"]
    assert codes_of(line, (vectors[0], Quantity(v, "Pa/s")), **SQUARE) == ["units_disagree"]


@pytest.mark.parametrize(
    "seeds",
    [
        pd.DataFrame({"y": [0], "x": [1]}),
        pd.DataFrame({"name": ["inlet"], "id": [7], "Y [m]": [0.0], "X [m]": [1.0]}),
        pd.DataFrame({"lat": [0], "lon": [1]}),
        pd.DataFrame([(1, 0)]),
        pd.Series({"y": 0, "x": 1}),
        {"y": 0, "x": [1]},
        np.array([(0, 1)], [("y", "f4"), ("x", "f8")]),
        xr.Dataset({"y": ("seed", [0]), "x": ("seed", [1])}),
        xr.DataArray([[0], [1]], dims=("axis", "seed"), coords={"axis": ["y", "x"]}),
    ],
)
def test_the_columns_of_seeds_are_found_by_name(seeds):
    assert_helix(line(plane(), seeds, **SQUARE))


def test_columns_that_are_unclear_or_missing():
    assert codes_of(line, plane(), pd.DataFrame({"b": [1], "a": [0]}), **SQUARE) == [
        "columns_guessed"
    ]
    tracer = clabi.Tracer(volume(), origin=-2, spacing=0.5, indexing="ij")
    assert_helix(tracer.trace(pd.DataFrame({"z": [0], "x": [1], "y": [0]}), **FORWARD)[0])
    with pytest.raises(clabi.InputError, match="lack one of x and y and z"):
        tracer.trace(pd.DataFrame({"y": [0], "x": [1]}))


@pytest.mark.parametrize(
    "options",
    [{}, {"x": CUBE, "y": CUBE}, {"origin": -2, "spacing": 0.5}, {"x": X, "y": Y}],
    ids=str,
)
@pytest.mark.parametrize(
    "arrange",
    [
        lambda u, v: (u, v),
        lambda u, v: (u, v.T),
        lambda u, v: (u, v.isel(y=slice(None, None, -1)).T),
        lambda u, v: (u, v.values),
        lambda u, v: xr.concat([v, u], pd.Index(["v", "u"], name="part")),
        lambda u, v: xr.concat([u, v], "part").transpose("y", "part", "x"),
    ],
)
def test_data_arrays_are_followed(arrange, options):
    assert_helix(line(arrange(*labelled(plane())), **options))


def test_the_names_settle_the_order():
    u, v = labelled(plane())
    assert_helix(line((u.T, v)))
    assert_helix(line((u.T, v), x=CUBE, y=CUBE))
    assert_helix(line((u, v.T), indexing="xy"))
    assert_helix(line([each.drop_vars(["x", "y"]) for each in (u.T, v)], origin=-2, spacing=0.5))
    for options in [{"indexing": "xy"}, SQUARE]:
        with pytest.warns(clabi.ClabiWarning, match="whose names are followed"):
            assert_helix(line((u.T, v.T), **options))
    components = labelled(volume(), ("x", "y", "z"))
    orders = [("y", "z", "x"), ("z", "x", "y"), ("x", "y", "z")]
    assert_helix(line([c.transpose(*o) for c, o in zip(components, orders, strict=True)], SEED))


def test_names_that_tell_nothing_leave_the_order_to_the_keywords():
    for dims in [("row", "column"), ("i", "j")]:
        assert_helix(line(labelled(plane(), dims), indexing="xy"))
        assert_helix(line(labelled(plane(indexing="ij"), dims), indexing="ij"))
    assert "axis_order_guessed" in codes_of(line, labelled(plane(), ("row", "column")))
    with pytest.raises(clabi.InputError, match="indexing='xy'"):
        clabi.VectorField(*map(xr.DataArray, plane()))


def test_staggered_components_are_refused():
    u, v = labelled(plane())
    shifted = v.assign_coords(x=CUBE + 0.25)
    with pytest.raises(clabi.InputError, match="other coordinates in 'x'"):
        clabi.VectorField(u, shifted)
    with pytest.raises(clabi.InputError, match="staggered"):
        clabi.VectorField(u, shifted.rename(x="xv"))
    assert codes_of(clabi.VectorField, u, shifted, x=CUBE, y=CUBE) == ["grids_differ"]


@pytest.mark.parametrize("options", [{}, SQUARE], ids=str)
def test_more_arrays_and_new_vectors_are_aligned_too(options):
    u, v, p = labelled([*plane(), X + 3 * Y])
    tracer = clabi.Tracer((-u, -v), arrays={"p": p.T, "bare": p.values}, **options)
    for vectors in [(u.T, v.T), (u.values, v.values), [np.stack([u, v], axis=-1)]]:
        tracer.set_vectors(*vectors)
        lines = tracer.trace((1, 0), **FORWARD, attributes=["p", "bare"])
        assert_helix(lines[0])
        for values in lines.attributes.values():
            np.testing.assert_allclose(values, lines.points @ [1, 3], atol=1e-5)


@pytest.fixture
def winds():
    """The helix at the second of two times, on longitudes and latitudes."""
    times = pd.date_range("2020-01-01", periods=2, name="time")
    u, v = (xr.concat([-each, each], times) for each in labelled(plane(), ("lat", "lon")))
    return xr.Dataset({"u": u, "v": v, "p": 0 * u + u.lon})


def test_data_arrays_warn_as_their_file_does(winds, tmp_path):
    winds.to_netcdf(tmp_path / "winds.nc", format="NETCDF3_64BIT")
    of_file = codes_of(line, tmp_path / "winds.nc")
    assert sorted(of_file) == ["first_of_several", "speed_unit_guessed"]
    assert codes_of(line, winds) == codes_of(line, (winds.u, winds.v)) == of_file
    now = winds.isel(time=1)
    for vectors in [(now.u, now.v), (now.u.values, now.v.values)]:
        assert codes_of(line, vectors, x=now.lon, y=now.lat, indexing="xy") == ["flat_globe"]
    assert codes_of(line, (now.u, now.v), x=2 * CUBE, y=2 * CUBE) == []
    as_volume = {"origin": -2, "spacing": 0.5, "axis_order": "zyx"}
    assert codes_of(clabi.VectorField, winds.u, winds.v, **as_volume) == ["time_as_axis"]


@pytest.mark.filterwarnings("ignore:longitude")
def test_a_time_is_selected_from_a_dataset_that_stays_in_its_file(winds, tmp_path):
    packing = {"dtype": "i2", "scale_factor": 1 / 16, "add_offset": -8, "_FillValue": -1}
    winds.u.attrs["valid_range"] = np.array([1, 255], "i2")
    winds.to_netcdf(tmp_path / "winds.nc", encoding={"u": packing})
    with xr.open_dataset(tmp_path / "winds.nc") as opened:
        lines = clabi.trace(
            opened, (1, 0), **FORWARD, select={"time": 1}, attributes="p", coordinates="cartesian"
        )
        assert_helix(line((opened.u, opened.v), select={"time": 0}, vector_scale=-1))
    assert_helix(lines[0])
    np.testing.assert_allclose(lines.attributes["p"], lines.points[:, 0], atol=1e-5)


def test_an_upward_component_rises_through_depths():
    u, v, w = labelled(volume(), ("x", "y", "depth"))
    u.depth.attrs |= {"positive": "down", "units": "m"}
    w = (-w).assign_attrs(standard_name="upward_sea_water_velocity")
    assert_helix(line((u, v, w), SEED))
