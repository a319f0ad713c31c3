"""Arrays in: their layouts, types and coordinates."""

import gc
import itertools
import weakref

import clabi
import numpy as np
import pytest
from flows import CUBE, FORWARD, SEED, assert_helix, plane, volume

AXES = {"x": CUBE, "y": CUBE, "z": CUBE}
SQUARE = {"x": CUBE, "y": CUBE, "indexing": "xy"}


def line(vectors, seed=SEED, **options):
    return clabi.trace(vectors, seed, **FORWARD, **options)[0]


@pytest.mark.parametrize("indexing", ["xy", "ij"])
@pytest.mark.parametrize("pack", [tuple, list, np.array, lambda v: np.stack(v, axis=-1)])
def test_both_indexings_on_a_cube_and_a_square(indexing, pack):
    assert_helix(line(pack(volume(indexing=indexing)), **AXES, indexing=indexing))
    flat = line(pack(plane(indexing=indexing)), (1, 0), x=CUBE, y=CUBE, indexing=indexing)
    assert flat.shape[1] == 2
    assert_helix(flat)


def test_axis_order_is_that_of_files():
    assert_helix(line([c.T for c in volume()], origin=-2, spacing=0.5, axis_order="zyx"))
    assert_helix(line(volume(), origin=(-2, -2, -2), spacing=0.5, axis_order="xyz"))
    assert_helix(line(plane(), origin=(-2, -2), spacing=(0.5, 0.5), axis_order="zyx"))


@pytest.mark.parametrize(
    ("vectors", "options"),
    [
        (volume(), AXES),
        (volume(z=CUBE[:5]), {**AXES, "z": CUBE[:5]}),
        (volume(z=CUBE[:5]), {"spacing": 0.5}),
        (plane(), {"x": CUBE, "y": CUBE}),
        (plane(y=CUBE[:5]), {}),
    ],
)
def test_an_open_order_is_never_guessed(vectors, options):
    with pytest.raises(clabi.InputError, match="indexing='xy'"):
        clabi.VectorField(vectors, **options)


@pytest.mark.parametrize("order", itertools.permutations(range(3)))
def test_lengths_or_meshes_settle_the_order(order):
    x, y, z = CUBE, CUBE[1:], CUBE[2:]
    assert_helix(line([c.transpose(order) for c in volume(x, y, z)], x=x, y=y, z=z))
    for sparse in [False, True]:
        mesh = np.meshgrid(CUBE, CUBE, CUBE, indexing="ij", sparse=sparse)
        x, y, z = (each.transpose(order) for each in mesh)
        assert_helix(line([c.transpose(order) for c in volume()], x=x, y=y, z=z))


def test_components_at_either_end_are_not_guessed():
    ends = np.array([-2.0, 2.0])
    vectors = np.stack(plane(y=ends), axis=-1)
    with pytest.raises(clabi.InputError, match="first or its last"):
        clabi.VectorField(vectors, indexing="xy")
    assert_helix(line(vectors, x=CUBE, y=ends, indexing="xy"))


def unaligned(component):
    records = np.zeros(component.shape, [("flag", "u1"), ("value", "f8")])
    records["value"] = component
    return records["value"]


@pytest.mark.parametrize(
    "store",
    [
        np.asfortranarray,
        unaligned,
        np.ma.masked_invalid,
        lambda c: c.astype("f4"),
        lambda c: np.repeat(c, 2, axis=1)[:, ::2],
        lambda c: c[::-1].copy()[::-1],
    ],
)
def test_floats_of_any_strides_are_not_copied(store):
    vectors = [store(-c) for c in volume()]
    field = clabi.VectorField(*vectors, **AXES, indexing="ij")
    for component in vectors:
        component *= -1
    assert_helix(line(field))


@pytest.mark.parametrize("dtype", ["i1", ">i4", "i8", "f2", ">f4", ">f8", np.longdouble])
def test_other_types_are_converted(dtype):
    assert_helix(line((4 * np.array(volume())).astype(dtype), **AXES, indexing="ij"))


def test_lists_and_read_only_broadcasts():
    u, v, _ = volume()
    assert_helix(line((u, v, np.broadcast_to(0.25, u.shape)), **AXES, indexing="ij"))
    assert_helix(line((u.tolist(), v.tolist(), 0 * u + 0.25), **AXES, indexing="ij"))
    assert_helix(line(np.array(volume()).tolist(), **AXES, indexing="ij"))


def test_a_tracer_holds_the_arrays_until_it_lets_go():
    vectors = np.ascontiguousarray(np.stack([c.T for c in volume()], axis=-1), "f4")
    held = weakref.ref(vectors)
    tracer = clabi.Tracer(vectors, **AXES, axis_order="zyx")
    del vectors
    gc.collect()
    assert held() is not None
    assert_helix(tracer.trace(SEED, **FORWARD)[0])
    tracer.set_field(volume(), **AXES, indexing="ij")
    assert held() is None


def test_uneven_and_descending_coordinates():
    x, y, z = np.array([-2, -1.2, -0.1, 0.3, 1.5]), CUBE[::-1], np.array([2, 0.7, 0.1, -1])
    assert_helix(line(volume(x, y, z), x=x, y=y, z=z))


def test_float32_linspace_is_uniform():
    x = np.linspace(-2.1, 2.3, 30, dtype="f4")
    assert len(set(np.diff(x))) > 1
    step = (float(x[-1]) - float(x[0])) / 29
    uniform = line(plane(x, x), origin=(x[0], x[0]), spacing=step, indexing="xy")
    np.testing.assert_array_equal(line(plane(x, x), x=x, y=x, indexing="xy"), uniform)


def test_cells_lie_between_their_faces():
    centres = CUBE[1:] - 0.25
    vectors = volume(centres, centres, centres)
    assert_helix(line(vectors, **AXES, indexing="ij", centering="cells"))
    assert_helix(line(vectors, origin=-2, spacing=0.5, indexing="ij", centering="cells"))


def test_a_plane_in_x_and_z_keeps_its_place():
    lines = clabi.trace(plane(), (1, 0), x=CUBE, y=7, z=CUBE, indexing="xy", **FORWARD)
    assert_helix(lines[0])
    np.testing.assert_allclose(lines.local_points @ lines.to_world[1, :3] + lines.to_world[1, 3], 7)


@pytest.mark.parametrize("dtype", ["f8", "i4"])
def test_lines_end_before_masked_vectors(dtype):
    x = np.meshgrid(CUBE, CUBE)[0]
    u, v = np.ones(x.shape, dtype), np.ma.array(np.zeros(x.shape, dtype), mask=x == 1)
    for vectors in [(u, v), np.ma.stack([u, v], axis=-1)]:
        with pytest.warns(clabi.ClabiWarning, match="masked"):
            lines = clabi.trace(vectors, (-1, 0.1), **SQUARE)
        np.testing.assert_allclose(lines[0][[0, -1]], [(-2, 0.1), (0.5, 0.1)], atol=1e-5)
        assert lines.reason_forward[0] == clabi.Reason.invalid_value
        assert lines.reason_backward[0] == clabi.Reason.left_domain
    assert not v.data.any()


def test_more_arrays_are_laid_out_like_the_vectors():
    x, y = np.meshgrid(CUBE, CUBE)
    arrays = {"p": x + 3 * y, "first": np.array([x, y]), "last": np.stack([x, y], axis=-1)}
    lines = clabi.trace(plane(), (1, 0), x=x, y=y, arrays=arrays, attributes=list(arrays))
    np.testing.assert_allclose(lines.attributes["p"], lines.points @ [1, 3], atol=1e-5)
    np.testing.assert_allclose(lines.attributes["first"], lines.points, atol=1e-5)
    np.testing.assert_allclose(lines.attributes["last"], lines.points, atol=1e-5)


X, Y = np.meshgrid(CUBE, CUBE)


@pytest.mark.parametrize(
    ("vectors", "options", "message"),
    [
        (X, {}, r"\(9, 9\)"),
        ((X, X, X, X), {}, "must be"),
        ((X, X[1:]), {}, "staggered"),
        ((X, 1j * X), {}, "complex"),
        ((X, None), {}, "real numbers"),
        ((X, X), {"x": CUBE}, "do not fit"),
        ((X[1:, 1:], X[1:, 1:]), SQUARE, "centering='cells'"),
        ((X, X), {"x": X, "y": Y, "indexing": "ij"}, "with indexing='ij'"),
        ((X, X), {"x": X + 0.1 * Y, "y": Y[1:]}, "do not fit"),
        ((X, X), {**SQUARE, "x": abs(CUBE)}, "rise or fall"),
        ((X, X), {**SQUARE, "x": np.ma.masked_equal(CUBE, 0)}, "finite"),
        ((X, X), {**SQUARE, "spacing": 1}, "not both"),
        ((X, X), {**SQUARE, "axis_order": "zyx"}, "keep one"),
        ((X, X), {"indexing": "yx"}, "'xy', 'ij'"),
        ((X, X), {"indexing": "xy", "spacing": 0}, "spacing is 0"),
        ((X[:0], X[:0]), {"indexing": "xy"}, "no points"),
        ((X, X), {**SQUARE, "arrays": {"p": X[1:]}}, r"'p' must have the shape \(9, 9\)"),
        ((X, X), {**SQUARE, "arrays": {"speed": X}}, "rename"),
    ],
)
def test_bad_arrays_are_refused(vectors, options, message):
    with pytest.raises(clabi.InputError, match=message):
        clabi.VectorField(vectors, **options)
