"""Curvilinear grids in NumPy's archives, plain HDF5 and tables."""

import numpy as np
import pytest
from plain_support import bent_points, check_mesh, flow_at, table_text

SOLID, PLANE = bent_points((4, 5, 6)), bent_points((5, 6))


def apart(array, names):
    return dict(zip(names, np.moveaxis(array, -1, 0), strict=False))


def with_flow(points, axes="xyz"):
    return apart(points, axes) | apart(flow_at(points), "uvw"[: len(axes)])


def centres(points):
    for index in range(points.ndim - 1):
        points = (np.delete(points, 0, index) + np.delete(points, -1, index)) / 2
    return points


def terrain(shape):
    z, y, x = np.indices(shape, float)
    return np.stack([x, 2 * y, z + np.sin(x + y / 2) / (1 + z)], axis=-1)


def with_lists(points):
    return with_flow(points) | {"x": points[0, 0, :, 0], "y": points[0, :, 0, 1]}


@pytest.fixture(params=["npz", "h5"])
def save(request, tmp_path):
    def save_arrays(arrays):
        path = tmp_path / f"a.{request.param}"
        if request.param == "npz":
            np.savez(path, **arrays)
        else:
            with pytest.importorskip("h5py").File(path, "w") as file:
                file.update(arrays)
        return path

    return save_arrays


HEIGHTS = np.array([0, 1, 3, 4.0])
EXTRUDED = PLANE + np.outer(HEIGHTS, [0, 0, 1])[:, None, None]
ON_CELLS = flow_at(centres(SOLID))
ARRAYS = {
    "solid": (with_flow(SOLID), SOLID),
    "plane": (with_flow(PLANE, "xy"), PLANE),
    "surface": (with_flow(SOLID[0]), SOLID[0]),
    "Fortran order": ({k: np.asfortranarray(v) for k, v in with_flow(SOLID).items()}, SOLID),
    "components last": (apart(SOLID, "xyz") | {"velocity": flow_at(SOLID)}, SOLID),
    "components first": (apart(SOLID.swapaxes(0, 2), "XYZ") | {"B": flow_at(SOLID).T}, None),
    "one array of points": ({"points": SOLID, "velocity": flow_at(SOLID)}, SOLID),
    "extruded": (with_flow(EXTRUDED) | apart(PLANE, "xy") | {"z": HEIGHTS}, EXTRUDED),
    "terrain": (with_lists(terrain((4, 5, 6))), terrain((4, 5, 6))),
    "on cells": (apart(SOLID, "xyz") | apart(ON_CELLS, "uvw"), SOLID),
}


@pytest.mark.parametrize("form", ARRAYS)
def test_arrays(read_field, save, form):
    arrays, points = ARRAYS[form]
    field = read_field(save(arrays))
    assert field.on_cells == (form == "on cells")
    check_mesh(field, points)
    assert "index" not in field.warnings


@pytest.mark.parametrize("moves", [False, True])
def test_times(read_field, save, moves):
    points = np.stack([PLANE * (1 + time * moves) for time in range(4)])
    vectors = flow_at(points)
    vectors[0] = 1
    path = save(apart(points if moves else PLANE, "xy") | apart(vectors, "uv"))
    assert "first of its 4 values" in read_field(path).warnings
    chosen = "time=2" if path.suffix == ".npz" else "dim0=2"
    check_mesh(read_field(path, "--select", chosen), points[2])


def test_lists_that_fit_two_indices_are_warned_of(read_field, save):
    points = terrain((5, 5, 5))
    field = read_field(save(with_lists(points)))
    check_mesh(field, points)
    assert "--axis-order xyz" in field.warnings
    turned = {name: array.T for name, array in with_lists(points).items()}
    field = read_field(save(turned), "--axis-order", "xyz")
    check_mesh(field, points.swapaxes(0, 2))
    assert not field.warnings


def test_other_arrays_and_masks(read_field, save):
    path = save(with_flow(PLANE, "xy") | {"p": PLANE[..., 0], "wall": PLANE[..., 1] > 3})
    field = read_field(path, "--array", "p")
    np.testing.assert_allclose(field.arrays["p"][0, ..., 0], PLANE[..., 0], rtol=1e-6)
    path = save(with_flow(PLANE, "xy") | {"wall": 1.0 * (PLANE[..., 1] > 3)})
    masked = np.isnan(read_field(path, "--mask", "wall").vectors[0, ..., 0])
    np.testing.assert_array_equal(masked, PLANE[..., 1] > 3)


def test_arrays_that_are_refused(refused, save):
    refused(save(apart(PLANE, ["lon", "lat"]) | apart(PLANE, "uv")), "is curvilinear")
    broken = PLANE.copy()
    broken[3, 3, 0] = np.nan
    refused(save(apart(broken, "xy") | apart(PLANE, "uv")), "finite")


def test_values_that_do_not_fit(refused, tmp_path):
    np.savez(tmp_path / "a.npz", **apart(PLANE, "xy"), **apart(PLANE.swapaxes(0, 1), "uv"))
    refused("a.npz", "does not fit the curvilinear coordinates", "(5, 6)")


def rows(points):
    points = points.reshape(-1, 3)
    return np.column_stack([points, flow_at(points)])


def ring(rounds):
    radius, angle = np.meshgrid(1 + np.arange(6) / 5, np.arange(12) * np.pi / 6, indexing="ij")
    points = np.stack([radius * np.cos(angle), radius * np.sin(angle), 0 * angle], axis=-1)
    return points if rounds == "first" else points.swapaxes(0, 1)


@pytest.fixture
def read_table(read_field, tmp_path):
    def read(values, header, *flags):
        (tmp_path / "t.csv").write_text(table_text(values, header))
        return read_field("t.csv", *flags)

    return read


TUBE = np.stack([ring("first")[0] + [0, 0, z] for z in range(6)])
PIPE = np.stack([TUBE.swapaxes(0, 1) * [r, r, 1] for r in (1, 1.1, 1.2)])
LATTICES = {
    "solid": SOLID,
    "plane": PLANE,
    "surface": SOLID[0],
    "terrain": terrain((4, 5, 6)),
    "ring": ring("first"),
    "ring, radius first": ring("last"),
    "tube": TUBE,
    "pipe": PIPE,
}


@pytest.mark.parametrize("name", LATTICES)
def test_rows_in_the_order_of_a_lattice(read_table, name):
    points = LATTICES[name]
    field = read_table(rows(points), "x,y,z,u,v,w")
    assert field.shape == [*points.shape[-2::-1], 1][:3]
    check_mesh(field, points)
    assert "by their order" in field.warnings


def test_rows_with_no_header(read_table):
    check_mesh(read_table(rows(PLANE)[:, [0, 1, 3, 4, 0, 1]], None), PLANE)
    for points in [SOLID, terrain((4, 5, 6))]:
        check_mesh(read_table(rows(points), None), points)


@pytest.mark.parametrize("points", [SOLID, PLANE])
def test_rows_with_indices_in_any_order(read_table, points):
    """On the plane, k is an energy."""
    indices = [1 + index.ravel() for index in np.indices(points.shape[:-1])[::-1]]
    i, j, k, *_ = *indices, indices[0] / 7
    table = np.column_stack([i, j, k, rows(points)])
    field = read_table(np.random.default_rng(0).permutation(table), "i,j,k,x,y,z,u,v,w")
    check_mesh(field, points)
    assert not field.warnings


def test_rows_of_several_times(read_table):
    table = np.concatenate([np.insert(rows(PLANE) * [1, 1, 1, t, t, t], 0, t, 1) for t in (1, 2)])
    field = read_table(table, "t,x,y,z,u,v,w")
    check_mesh(field, PLANE)
    assert "first of its 2 values" in field.warnings


def test_rows_that_are_refused(refused, tmp_path):
    shuffled = np.random.default_rng(0).permutation(rows(SOLID))
    for table, header, cause in [
        (shuffled, "x,y,z,u,v,w", "columns i, j and k"),
        (rows(SOLID)[:-1], "x,y,z,u,v,w", "scattered"),
        (rows(PLANE)[:, [0, 1, 3, 4]], "lon,lat,u,v", "is curvilinear"),
    ]:
        (tmp_path / "t.csv").write_text(table_text(table, header))
        refused("t.csv", cause)
