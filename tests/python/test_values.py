"""A field gives back its coordinates and its arrays, and is sampled anywhere."""

import clabi
import numpy as np
import pytest
from flows import CUBE, flow_at, helix, plane, volume, warped
from numpy.testing import assert_allclose, assert_array_equal

UNEVEN = np.array([2, 1.2, 0.1, -0.3, -2])
INSIDE = np.random.default_rng(0).uniform(-1.4, 1.4, (4, 5, 3))


def depth(x, y, z):
    return x + 2 * y - z


def on_points(x, y, z, **grid):
    return clabi.VectorField(*helix(x, y, z), x=x, y=y, z=z, arrays={"d": depth(x, y, z)}, **grid)


def tetrahedra():
    mesh = pytest.importorskip("pyvista").StructuredGrid(*warped(3)).triangulate()
    return clabi.VectorField(
        flow_at(mesh.points),
        points=mesh.points,
        cells=mesh.cells.reshape(-1, 5)[:, 1:],
        arrays={"d": depth(*mesh.points.T)},
    )


FIELDS = {
    "uniform": lambda: on_points(*np.meshgrid(CUBE, CUBE[::2], CUBE)),
    "rectilinear": lambda: on_points(*np.meshgrid(CUBE, UNEVEN, CUBE[::4], indexing="ij")),
    "curvilinear": lambda: on_points(*warped(3)),
    "tetrahedra": tetrahedra,
}


@pytest.mark.parametrize("kind", FIELDS)
def test_a_linear_field_is_given_back_and_sampled_exactly(kind):
    field = FIELDS[kind]()
    x, y, z = np.moveaxis(field.points, -1, 0)
    assert x.size == np.prod(field.shape)
    assert_allclose(field.vectors, np.stack(helix(x, y, z), -1), atol=1e-6)
    assert_allclose(field.arrays["d"], depth(x, y, z), atol=1e-6)
    if kind in ("uniform", "rectilinear"):
        assert_allclose(np.meshgrid(field.z, field.y, field.x, indexing="ij"), (z, y, x))
    else:
        assert_array_equal((field.x, field.y, field.z), (x, y, z))

    tracer = clabi.Tracer(field)
    x, y, z = np.moveaxis(INSIDE, -1, 0)
    assert_allclose(tracer.sample(INSIDE), np.stack(helix(x, y, z), -1), atol=1e-5)
    assert_allclose(tracer.sample(INSIDE, "d"), depth(x, y, z), atol=1e-5)
    assert_allclose(tracer.sample(INSIDE[0, 0], "vorticity"), (0, 0, 2.5), atol=1e-4)
    assert_allclose(tracer.sample(field.points), field.vectors, atol=1e-5)
    assert np.isnan(tracer.sample([(2.1, 0, 0), (np.nan, 0, 0)])).all()
    assert tracer.sample([]).shape == (0, 3)


def test_a_plane_has_two_components_and_masked_cells_give_nan():
    u, v = plane(y=UNEVEN)
    u = np.ma.masked_where((u == 0.6) & (v == 0), u)
    field = clabi.VectorField(u, v, x=CUBE, y=UNEVEN, arrays={"v": v})
    assert_allclose(field.vectors, np.stack([u.filled(np.nan), v], -1), atol=1e-6)
    assert_allclose(field.y, UNEVEN)
    points = {"y": [-0.2, 1.5], "x": [0.2, 1]}
    assert_allclose(field.sample(points), [(np.nan, np.nan), (-3, 0.5)], atol=1e-6)
    assert_allclose(field.sample(points, "v"), [np.nan, 0.5], atol=1e-6)
    with pytest.raises(clabi.InputError, match="no attribute 'w'"):
        field.sample((0, 0), "w")


def test_values_on_cells_and_faces_lie_at_the_centres():
    middle = (CUBE[1:] + CUBE[:-1]) / 2
    x, y = np.meshgrid(middle, middle)
    grid = {"x": CUBE, "y": CUBE, "indexing": "xy"}
    on_cells = clabi.VectorField(x, -y, **grid, centering="cells")
    on_faces = clabi.VectorField(
        np.tile(CUBE, (8, 1)), -np.tile(CUBE, (8, 1)).T, **grid, centering="faces"
    )
    for field in on_cells, on_faces:
        assert_allclose(field.x, middle)
        assert_allclose(field.vectors, np.stack([x, -y], -1), atol=1e-6)
        assert_allclose(field.sample((0.3, 0.9)), (0.3, -0.9), atol=1e-6)


def test_a_polar_field_is_given_in_x_y_and_z():
    r, phi, z = np.meshgrid([1, 1.5, 2], np.linspace(0, 2 * np.pi, 17), [0, 1], indexing="ij")
    field = clabi.VectorField(0 * r, r, z, x=r, y=phi, z=z, coordinates="cylindrical")
    assert_allclose(field.x, (r * np.cos(phi)).T, atol=1e-12)
    assert_allclose(field.vectors, np.stack([-field.y, field.x, field.z], -1), atol=1e-6)
    assert_allclose(field.sample([(-1, 1, 0.3), (0, 0, 0)]), [(-1, -1, 0.3), [np.nan] * 3], 1e-5)


def test_a_globe_is_sampled_in_any_turn():
    lon, lat = np.meshgrid(np.arange(0, 360, 10), np.arange(-80, 81, 10))
    field = clabi.VectorField(lat, 0 * lat + 3, x=lon, y=lat, coordinates="lonlat")
    assert_allclose(field.sample([(-5, 12), (715, -33)]), [(12, 3), (-33, 3)], 1e-5)


def test_a_cell_across_the_seam_has_its_centre_there():
    corners = [(178, -1), (-176, -1), (-176, 1), (178, 1)]
    field = clabi.VectorField([(1, 2)], points=corners, cells=[(0, 1, 2, 3)], coordinates="lonlat")
    assert_allclose(field.points, [(181, 0)], atol=1e-9)
    assert_allclose(field.sample(field.points), [(1, 2)], 1e-2)


def test_a_series_is_sampled_between_its_snapshots():
    u, v = plane()
    grid = {"x": CUBE, "y": CUBE, "indexing": "xy"}
    tracer = clabi.Tracer(clabi.Series([1, 3], np.stack([u, 3 * u]), np.stack([v, v]), **grid))
    for time, factor in (None, 1), (1.5, 1.5), (3, 3):
        assert_allclose(tracer.sample((1, 1), time=time), (-2 * factor, 0.5), 1e-6)
    with pytest.raises(clabi.InputError, match=r"^time is 4, but the series runs from 1 to 3"):
        tracer.sample((1, 1), time=4)
    with pytest.raises(clabi.InputError, match="steady; leave out time"):
        clabi.Tracer((u, v), **grid).sample((1, 1), time=0)


def test_a_slice_is_sampled_in_its_plane():
    field = clabi.VectorField(*volume(), x=CUBE, y=CUBE, z=CUBE, indexing="ij", slice={"y": 1})
    assert_allclose(field.sample((1, 0)), (-2, 0.25), 1e-6)
    assert field.vectors.shape == (9, 9, 9, 3)
