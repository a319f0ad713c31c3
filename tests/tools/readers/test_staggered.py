"""Components on faces are held at the points where those faces begin."""

import json

import numpy as np
import pytest

X, Y, Z = np.array([0, 1, 3, 4, 6.0]), np.array([1, 2, 3, 5.0]), np.array([0, 2, 3.0])


def centres(edges):
    return (edges[1:] + edges[:-1]) / 2


def on_faces(*edges):
    """A component for each axis that tells its faces apart, indexed [z, y, x]."""
    faces = []
    for own in range(len(edges)):
        axes = [axis if i == own else centres(axis) for i, axis in enumerate(edges)]
        grids = np.meshgrid(*axes, indexing="ij")
        faces.append(sum(10**i * grid for i, grid in enumerate(grids)).T + own)
    return faces


U, V, W = on_faces(X, Y, Z)
U2, V2 = on_faces(X, Y)


def check(field, edges, faces):
    assert field.staggered
    for found, axis in zip(field.axes, edges, strict=False):
        np.testing.assert_allclose(found, axis, atol=1e-12)
    for axis, given in enumerate(faces):
        values = given.reshape(-1, *given.shape[-2:])
        held = field.vectors[(*map(slice, values.shape), axis)]
        np.testing.assert_allclose(held, values, rtol=1e-6)


@pytest.fixture
def netcdf(tmp_path):
    """Variables are their dimensions, as words, and their values."""

    def write(axes, **variables):
        with pytest.importorskip("netCDF4").Dataset(tmp_path / "f.nc", "w") as file:
            for name, axis in axes.items():
                file.createDimension(name, len(axis))
                file.createVariable(name, "f8", name)[:] = axis
            for name, (dimensions, values) in variables.items():
                file.createVariable(name, "f8", dimensions.split())[:] = values
        return "f.nc"

    return write


@pytest.mark.parametrize("arrange", [np.array, np.transpose, lambda a: a.T.copy()])
def test_shapes_show_the_order_of_the_axes(read_field, save, arrange):
    pressure = U[..., 1:]
    arrays = {"bx": U, "by": V, "bz": W, "p": pressure}
    path = save(x=X, y=Y, z=Z, **{name: arrange(values) for name, values in arrays.items()})
    field = read_field(path, "--array", "p")
    check(field, [X, Y, Z], [U, V, W])
    np.testing.assert_array_equal(field.arrays["p"][..., 0], pressure)
    assert not field.warnings


def test_hdf5_with_centres_or_a_spacing(read_field, tmp_path):
    h5py = pytest.importorskip("h5py")
    edges = [np.arange(5) / 2, np.arange(4) / 2]
    for places in [{"x": centres(edges[0]), "y": centres(edges[1])}, {"dx": 0.5}]:
        with h5py.File(tmp_path / "f.h5", "w") as file:
            file.update({"u": U2, "v": V2} | places)
        check(read_field("f.h5"), edges, [U2, V2])


def test_ghost_cells_look_like_the_other_order(read_field, save):
    path = save(u=np.pad(U2.T, [(0, 0), (1, 1)]), v=np.pad(V2.T, [(1, 1), (0, 0)]))
    assert "--axis-order xyz" in read_field(path).warnings
    check(read_field(path, "--axis-order", "xyz"), [np.arange(1, 6), np.arange(1, 5)], [U2, V2])


def test_missing_values_and_masks_close_faces(read_field, save, refused):
    solid = np.zeros((3, 4))
    solid[1, 2] = 1
    u, v = U2.copy(), V2.copy()
    u[0, 0] = np.nan
    field = read_field(save(x=X, y=Y, u=u, v=v, solid=solid), "--mask", "solid")
    u[0, 0] = u[1, 2:4] = v[1:3, 2] = 0
    check(field, [X, Y], [u, v])
    refused("f.npz", "lies on faces", flags=["--array", "u"])


@pytest.mark.parametrize("kept", [slice(None, -1), slice(1, None)])
def test_a_periodic_axis_may_lack_a_face(read_field, netcdf, kept):
    u = U2.copy()
    u[:, -1] = u[:, 0]
    axes = {"xc": centres(X), "xf": X[kept], "yc": centres(Y), "yf": Y}
    field = read_field(netcdf(axes, u=("yc xf", u[:, kept]), v=("yf xc", V2)))
    check(field, [X, Y], [u, V2])
    assert "as on a periodic axis" in field.warnings


def test_longitudes_wrap_and_latitudes_do_not(read_field, netcdf):
    lon = np.linspace(0, 360, 5)
    u = U2.copy()
    u[:, -1] = u[:, 0]
    axes = {"lon": centres(lon), "lon_u": lon[:-1], "lat": centres(Y), "lat_v": Y[:-1]}
    field = read_field(netcdf(axes, u=("lat lon_u", u[:, :-1]), v=("lat_v lon", V2[:-1])))
    assert field.coordinates == "lonlat"
    check(field, [lon, Y[:-1]], [u[:-1], V2[:-1]])


def test_times_and_levels_can_be_selected(read_field, netcdf, save):
    axes = {"x": centres(X), "xu": X, "y": centres(Y), "yv": Y, "z": centres(Z), "time": [0, 5]}
    path = netcdf(axes, u=("time z y xu", [U, 2 * U]), v=("time z yv x", [V, 2 * V]))
    field = read_field(path, "--select", "time=1", "--select", "z=1")
    check(field, [X, Y, [2.5]], [2 * U[1], 2 * V[1]])
    path = save(x=X, y=Y, t=[0, 5], u=[U2, 2 * U2], v=[V2, 2 * V2])
    check(read_field(path, "--select", "time=1"), [X, Y], [2 * U2, 2 * V2])


def test_polar_faces(read_field, save):
    r, theta, phi = X + 1, Y / 2, Z * 2 * np.pi / 3
    field = read_field(save(r=r, theta=theta, phi=phi, Br=U, Bt=V, Bp=W))
    assert field.coordinates == "spherical"
    check(field, [r, theta, phi], [U, V, W])


def test_other_staggerings_are_refused(refused, save, netcdf):
    refused(save(u=U2, v=V2[1:]), "staggered")
    refused(save(x=np.arange(9), y=Y, u=U2, v=V2), "staggered")
    axes = {"x": centres(X), "xu": centres(X), "y": centres(Y), "yv": Y}
    refused(netcdf(axes, u=("y xu", U2[:, 1:]), v=("yv x", V2)), "do not lie between")


@pytest.fixture
def trace(streamlines, tmp_path):
    def run(path, *flags):
        streamlines(path, "-o", "lines.npz", "--direction", "forward", *flags)
        return np.load(tmp_path / "lines.npz")["points"]

    return run


def test_flow_towards_a_coast_never_lands(trace, save, streamlines):
    x, y = np.linspace(0, 8, 9), np.linspace(-1, 2, 4)
    u, v = np.tile(x, (3, 1)), np.tile(-y, (8, 1)).T
    u[0], v[:2] = np.nan, np.nan
    path = save(x=x, y=y, t=[0, 9], u=[u, u], v=[v, v])
    points = trace(path, "--seed", "0.1,1.5", "--pathlines", "--max-time", 4)
    np.testing.assert_allclose(points[-1, :2], [0.1 * np.exp(4), 1.5 * np.exp(-4)], rtol=1e-3)
    info = json.loads(streamlines(path, "--info", "--json").stdout)
    assert (info["staggered"], info["times"]) == (True, [0, 9])
    assert info["arrays"][0]["centering"] == "faces"


def test_loops_of_a_stream_function_close(trace, save):
    x = np.linspace(0, np.pi, 13)
    psi = np.outer(np.sin(x), np.sin(x))
    path = save(x=x, y=x, u=np.diff(psi, axis=0) / x[1], v=-np.diff(psi, axis=1) / x[1])
    points = trace(path, "--seed", "0.6,1.4", "--section", "y=1.5", "--max-crossings", 20)
    left = points[points[:, 0] < np.pi / 2, 0]
    assert len(left) >= 10
    assert np.ptp(left) < 1e-3
