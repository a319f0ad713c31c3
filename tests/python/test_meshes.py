"""Curvilinear coordinates, and points with cells."""

import gc
import weakref
from types import SimpleNamespace

import clabi
import numpy as np
import pytest
from flows import CUBE, FORWARD, SEED, assert_helix, codes_of, flow_at, helix, volume, warped


def lattice(rank):
    """The warped points of a square or a cube, with its quads or hexahedra."""
    points = np.stack(warped(rank), axis=-1)
    ids = np.arange(points[..., 0].size).reshape(points.shape[:-1])
    low, high = slice(-1), slice(1, None)
    square = [(low, low), (high, low), (high, high), (low, high)]
    corners = square if rank == 2 else [(*each, k) for k in (low, high) for each in square]
    return points.reshape(-1, rank), np.column_stack([ids[each].ravel() for each in corners])


XY, QUADS = lattice(2)
XYZ, HEXAHEDRA = lattice(3)
TRIANGLES = QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
WEDGES = HEXAHEDRA[:, [0, 1, 2, 4, 5, 6, 0, 2, 3, 4, 6, 7]].reshape(-1, 6)
AROUND_DIAGONAL = [(0, a, b, 6) for a, b in [(1, 2), (2, 3), (3, 7), (7, 4), (4, 5), (5, 1)]]
TETRAHEDRA = HEXAHEDRA[:, AROUND_DIAGONAL].reshape(-1, 4)
FACES = [(0, 3, 2, 1), (4, 5, 6, 7), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7)]
UV = flow_at(np.column_stack([XY, 0 * XY[:, 0]]))[:, :2]


def line(vectors, seed=SEED, **options):
    return clabi.trace(vectors, seed, **FORWARD, **options)[0]


@pytest.mark.parametrize("rank", [2, 3])
def test_curvilinear_coordinates_in_any_order(rank):
    for order in [range(rank), np.roll(range(rank), 1)]:
        mesh = [each.transpose(order) for each in warped(rank)]
        vectors = helix(*[*mesh, mesh[0]][:3])[:rank]
        points = line(vectors, SEED[:rank], **dict(zip("xyz", mesh, strict=False)))
        assert points.shape[1] == rank
        assert_helix(points)


def test_lists_and_planes_of_coordinates_spread_over_a_volume():
    x, y, z = np.meshgrid(CUBE, CUBE, CUBE, indexing="ij")
    terrain = {"x": CUBE, "y": CUBE, "z": z + 0.1 * x * y}
    assert_helix(line(volume(), **terrain, indexing="ij"))
    assert_helix(
        line([each.T for each in volume()], **terrain | {"z": terrain["z"].T}, axis_order="zyx")
    )
    with pytest.raises(clabi.InputError, match="order of the indices"):
        clabi.VectorField(volume(), **terrain)
    x, y = warped(2)
    extruded = [np.broadcast_to(each, (5, 9, 9)) for each in helix(x, y, x)]
    assert_helix(line(extruded, x=x, y=y, z=CUBE[::2]))


def test_values_on_curvilinear_cells():
    x, y = warped(2)
    u, v = (UV[:, i][QUADS].mean(axis=1).reshape(8, 8) for i in range(2))
    assert_helix(line((u, v), (1, 0), x=x, y=y, centering="cells"))
    with pytest.raises(clabi.InputError, match="centering='cells'"):
        clabi.VectorField(u, v, x=x, y=y)


def test_periodic_closes_the_last_index_as_x():
    radius, angle = np.meshgrid([1, 1.5, 2], np.arange(64) * np.pi / 32, indexing="ij")
    x, y = radius * np.cos(angle), radius * np.sin(angle)
    lines = clabi.trace(
        (-y, x), (0, 1.4), x=x, y=y, periodic="x", direction="forward", max_length=12
    )
    assert lines.reason_forward[0] == clabi.Reason.max_length
    np.testing.assert_allclose(np.hypot(*lines.points.T), 1.4, atol=1e-3)


def test_a_height_makes_a_surface():
    x, y = np.meshgrid(CUBE, CUBE)
    u, v, _ = helix(x, y, x)
    points = line((u, v, 0.5 * u), (1, 0, 0.5), x=x, y=y, z=0.5 * x)
    np.testing.assert_allclose(points[:, 2], 0.5 * points[:, 0], atol=1e-5)
    np.testing.assert_allclose(np.hypot(points[:, 0], 2 * points[:, 1]), 1, atol=1e-3)
    assert points[-1, 0] < 0


def test_curvilinear_coordinates_of_xarray():
    xr = pytest.importorskip("xarray")
    x, y = warped(2)
    dims = ("eta", "xi")
    coords = {"x": (dims, x), "y": (dims, y)}
    u, v = (xr.DataArray(each, dims=dims, coords=coords) for each in helix(x, y, x)[:2])
    assert_helix(line((u, v.T), (1, 0), x=u.x, y=u.y.T))
    assert_helix(line(xr.Dataset({"u": u, "v": v}), (1, 0)))
    turned = xr.Dataset({"u": u, "v": v, "angle": 0 * u})
    assert codes_of(clabi.VectorField, turned) == ["components_guessed"]
    tracer = clabi.Tracer((-u, -v))
    tracer.set_vectors(u.values, v.values)
    assert_helix(tracer.trace((1, 0), **FORWARD)[0])
    u, v = (each.rename(x="lon", y="lat") for each in (u, v))
    assert "component_frame_guessed" in codes_of(clabi.VectorField, u, v)
    with pytest.raises(clabi.InputError, match="curvilinear"):
        clabi.VectorField(u, v, x=u.lon, y=u.lat)


@pytest.mark.parametrize(
    "cells",
    [
        {"cells": TETRAHEDRA},
        {"cells": WEDGES.astype(">i4")},
        {"cells": HEXAHEDRA.astype(np.uint16)},
        {"cells": np.asfortranarray(HEXAHEDRA, float), "cell_types": 12},
        {"cells": HEXAHEDRA[:, FACES].tolist(), "cell_types": "polyhedron"},
        {"cells": [("hexahedron", HEXAHEDRA[:256]), ("tetra", TETRAHEDRA[6 * 256 :])]},
        {"cells": [SimpleNamespace(type="wedge", data=WEDGES), ("line", [(0, 1)])]},
        {"cells": {10: TETRAHEDRA}},
        {"cells": TETRAHEDRA.ravel(), "offsets": np.arange(0, TETRAHEDRA.size + 1, 4)},
        {
            "cells": HEXAHEDRA.ravel(),
            "offsets": np.arange(8, HEXAHEDRA.size + 1, 8),
            "cell_types": np.full(len(HEXAHEDRA), 12, np.uint8),
        },
    ],
)
def test_points_with_cells_in_a_volume(cells):
    assert_helix(line(flow_at(XYZ), points=XYZ, **cells))


@pytest.mark.parametrize("cells", [TRIANGLES, QUADS, QUADS[:32].tolist() + TRIANGLES[64:].tolist()])
def test_points_with_cells_in_a_plane(cells):
    assert_helix(line(UV, (1, 0), points=XY, cells=cells))
    upright = np.insert(XY, 1, 7, axis=1)
    assert_helix(line(tuple(UV.T), (1, 0), points=tuple(upright.T), cells=cells))


def test_the_length_of_an_array_tells_points_from_cells():
    centres = XY[QUADS].mean(axis=1)
    on_cells = UV[QUADS].mean(axis=1)
    arrays = {"x": XY[:, 0], "centre": [centres[:32], centres[32:]]}
    blocks = [("quad", QUADS[:32]), ("quad", QUADS[32:])]
    tracer = clabi.Tracer([on_cells[:32], on_cells[32:]], points=XY, cells=blocks, arrays=arrays)
    lines = tracer.trace((1, 0), **FORWARD, attributes=["x", "centre", "vorticity"])
    assert_helix(lines[0])
    np.testing.assert_allclose(lines.attributes["x"], lines.points[:, 0], atol=1e-5)
    np.testing.assert_allclose(lines.attributes["centre"], lines.points, atol=0.5)
    np.testing.assert_allclose(lines.attributes["vorticity"], 2.5, atol=1e-3)
    fan = {"points": XY[[0, 1, 9, 10]], "cells": [(0, 1, 2), (1, 3, 2), (0, 0, 0), (1, 1, 1)]}
    assert codes_of(clabi.VectorField, np.ones((4, 2)), **fan) == ["centering_guessed"]


def test_quads_on_a_surface_are_not_taken_for_tetrahedra():
    tilted = np.column_stack([XY, XY[:, 0]])
    vectors = np.column_stack([UV, UV[:, 0]])
    with pytest.raises(clabi.InputError, match="cell_types='tetra' or cell_types='quad'"):
        clabi.VectorField(vectors, points=tilted, cells=QUADS)
    points = line(vectors, (1, 0, 1), points=tilted, cells=QUADS, cell_types="quad")
    np.testing.assert_allclose(np.hypot(points[:, 2], 2 * points[:, 1]), 1, atol=1e-3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cells": None}, "both points and cells"),
        ({"cells": QUADS + 1}, "cell 63 names the point 81"),
        ({"cells": QUADS - 1}, "cell 0 names the point -1"),
        ({"cells": QUADS / 2}, "whole numbers"),
        ({"cells": QUADS.ravel()}, "give offsets"),
        ({"cells": QUADS[:0]}, "cells"),
        ({"cells": QUADS.ravel(), "offsets": [0, 4]}, "the 256 entries"),
        ({"cells": QUADS.ravel(), "offsets": [0, 8, 4, 256]}, "rising"),
        ({"cells": np.tile(TRIANGLES, 2)}, "'triangle6' or cell_types='polygon'"),
        ({"cell_types": "square"}, "'quad'"),
        ({"cell_types": [9, 9]}, "2 types"),
        ({"cell_types": "triangle"}, "cell 0 has 4 points"),
        ({"cells": {"quad": QUADS}, "cell_types": 9}, "leave out cell_types"),
        ({"points": XY.T}, "2 or 3 coordinates"),
        ({"points": XY * [1, np.nan]}, "finite"),
        ({"centering": "cells"}, r"64 cells, but the shape is \(81, 2\)"),
        ({"arrays": {"p": np.ones(5)}}, "81 points or 64 cells"),
        ({"slice": {"w": 1}}, "a plane such as"),
    ],
)
def test_bad_meshes_are_refused(options, message):
    with pytest.raises(clabi.InputError, match=message):
        clabi.VectorField(UV, **{"points": XY, "cells": QUADS, **options})


def test_a_mesh_views_its_arrays_and_keeps_them_for_new_vectors():
    points, cells, vectors = XYZ.astype("f4"), TETRAHEDRA.astype("i4", "C"), -flow_at(XYZ)
    viewed = [weakref.ref(each) for each in (points, cells, vectors)]
    tracer = clabi.Tracer(vectors, points=points, cells=cells, arrays={"z": XYZ[:, 2]})
    assert tracer.field.shape == (729,)
    mesh = tracer.field._space.support
    vectors *= -1
    tracer.set_vectors(vectors)
    del points, cells, vectors
    gc.collect()
    assert all(each() is not None for each in viewed)
    lines = tracer.trace(SEED, **FORWARD, attributes="z")
    assert_helix(lines[0])
    np.testing.assert_allclose(lines.attributes["z"], lines.points[:, 2], atol=1e-5)
    assert tracer.field._space.support is mesh
    with pytest.raises(clabi.InputError, match="729 points"):
        tracer.set_vectors(UV)


@pytest.mark.parametrize(
    "field",
    [
        lambda **plane: clabi.VectorField(flow_at(XYZ), points=XYZ, cells=HEXAHEDRA, **plane),
        lambda **plane: clabi.VectorField(volume(), origin=-2, spacing=0.5, indexing="ij", **plane),
    ],
)
def test_a_slice_has_the_flow_within_its_plane(field):
    level = field(slice={"z": 0.3})
    assert len(level.bounds) == 4 and clabi.random_seeds(level, 5).shape == (5, 2)
    lines = clabi.trace(level, (1, 0), **FORWARD)
    assert_helix(lines[0])
    np.testing.assert_allclose(lines._world_points[:, 2], 0.3, atol=1e-5)
    tilted = line(field(), slice=((1, 0, 0), (0, 1, 2)))
    np.testing.assert_allclose(tilted @ (0, 1, 2), 0, atol=1e-4)
    np.testing.assert_allclose(
        np.hypot(tilted[:, 0] - 0.25, 5**0.5 * tilted[:, 1]), 0.75, atol=1e-3
    )
    assert tilted[:, 0].min() < 0
    with pytest.raises(clabi.InputError, match="slice"):
        field(slice={"z": 9})


def test_seeds_pictures_and_explanations_on_a_mesh(tmp_path):
    half = TRIANGLES[(XY[TRIANGLES, 1] > -0.2).all(axis=1)]
    tracer = clabi.Tracer(UV, points=XY, cells=half)
    lines = tracer.trace(**FORWARD)
    assert len(lines) > 20 and clabi.Reason.seed_outside not in lines.reason_forward
    assert tracer.trace(bounds=(-2, 2, 0.5, 2)).points[:, 1].min() >= 0.5 - 1e-6
    assert clabi.lattice_seeds(tracer.field, (3, 2)).shape == (6, 2)
    assert len(lines.plot().get_segments()) == (np.diff(lines.offsets) > 1).sum()
    lines.write_picture(tmp_path / "lines.svg")
    assert "<path" in (tmp_path / "lines.svg").read_text()
    assert "left_domain" in tracer.explain((1, 0.3), direction="forward", max_length=9)[-1]


def test_evenly_spaced_lines_on_a_mesh():
    lines = clabi.trace(UV * 0 + (1, 0), points=XY, cells=QUADS, evenly_spaced=1)
    heights = np.sort([each[0, 1] for each in lines if np.ptp(each[:, 0]) > 3])
    assert len(heights) >= 6 and np.diff(heights).min() > 0.2
