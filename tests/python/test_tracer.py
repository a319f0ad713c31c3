"""Options, results, seeds and devices."""

import copy
import gc
import logging
import pickle

import clabi
import numpy as np
import pytest
from clabi import Reason
from flows import CUBE, FORWARD, SEED, assert_helix, plane, volume


@pytest.fixture
def flat():
    return clabi.Tracer(plane(), x=CUBE, y=CUBE, indexing="xy")


@pytest.fixture
def solid():
    return clabi.Tracer(volume(), x=CUBE, y=CUBE, z=CUBE, indexing="ij")


def test_lines_are_a_sequence_by_seed(solid):
    with pytest.warns(clabi.ClabiWarning, match=r"1 of 3 seeds.* seed 1 is at 9, 0, 0") as told:
        lines = solid.trace([(0.5, 0, 0), (9, 0, 0), SEED], **FORWARD)
    assert told[0].filename == __file__
    assert [len(line) > 0 for line in lines] == [True, False, True]
    assert_helix(lines[-1])
    np.testing.assert_array_equal(lines[1:][1], lines.points[lines.offsets[2] :])
    assert list(lines.reason_forward) == [Reason.max_length, Reason.seed_outside, Reason.max_length]
    assert list(lines.reason_backward) == [Reason.not_traced] * 3
    assert "lines: 3" in repr(lines) and "1 seed_outside, 2 max_length" in repr(lines)
    with pytest.raises(IndexError):
        lines[3]
    assert solid.trace([], attributes="speed").points.shape == (0, 3)


def test_arrays_are_views_that_outlive_the_lines(solid):
    lines = solid.trace(SEED, **FORWARD, attributes="velocity")
    local, matrix, velocity = lines.local_points, lines.to_world, lines.attributes["velocity"]
    assert np.shares_memory(local, lines.local_points)
    assert np.shares_memory(velocity, lines.attributes["velocity"])
    assert np.shares_memory(lines[0], lines.points)
    assert not (local.flags.writeable or lines.points.flags.writeable)
    del lines
    gc.collect()
    solid.trace((0.3, 0.1, 0), **FORWARD, attributes="velocity")
    world = local @ matrix[:3, :3].T + matrix[:3, 3]
    assert_helix(world)
    np.testing.assert_allclose(velocity[:, 0], -2 * world[:, 1], atol=1e-5)


def test_attributes_on_a_plane(flat):
    lines = flat.trace((1, 0), max_length=1, attributes=["time", "velocity", "vorticity"])
    time, velocity, vorticity = lines.attributes.values()
    np.testing.assert_allclose(lines.points.T, [np.cos(time), 0.5 * np.sin(time)], atol=1e-3)
    np.testing.assert_allclose(velocity, lines.points[:, ::-1] * [-2, 0.5], atol=1e-5)
    np.testing.assert_allclose(vorticity, np.full(len(time), 2.5), atol=1e-5)
    assert time[lines.seed_place[0]] == 0 and time[0] < 0


def test_options_reach_the_library(flat):
    def end(**options):
        lines = flat.trace((1, 0), **{"direction": "forward", **options})
        return lines[0][-1], lines.reason_forward[0]

    point, reason = end(bounds=(-0.5, 2, -1, 1))
    assert (point[0], reason) == (pytest.approx(-0.5), Reason.left_domain)
    with pytest.warns(clabi.ClabiWarning, match="min_speed"):
        assert end(min_speed=0.6)[1] == Reason.stagnant
    with pytest.warns(clabi.ClabiWarning, match="short.*max_length"):
        assert end(direction="backward", max_length=0.5)[0][1] < 0
    with pytest.warns(clabi.ClabiWarning, match="short.*max_steps"):
        point, reason = end(integrator="euler", time_step=0.25, max_steps=2.0)
    assert (list(point), reason) == (pytest.approx([1 - 0.25 / 4, 0.25]), Reason.max_steps)
    lines = flat.trace((1, 0), integrator="euler", step=0.1, max_steps=7, max_length=None)
    assert lines.steps[0] == 14
    np.testing.assert_allclose(np.linalg.norm(np.diff(lines[0], axis=0), axis=1), 0.05, rtol=1e-4)
    steps = [
        flat.trace((1, 0), **o).steps[0] for o in [{}, {"tolerance": 1e-6}, {"max_step": 0.05}]
    ]
    assert steps[0] < steps[1] < steps[2]


def test_periodic_axes_and_notes(caplog):
    tracer = clabi.Tracer((np.ones((4, 4)), np.zeros((4, 4))), indexing="ij")
    with caplog.at_level(logging.INFO, "clabi"):
        lines = tracer.trace((1, 1), periodic={"x": "distinct"}, max_length=10, ends_only=True)
    np.testing.assert_allclose(lines[0], [(-9, 1), (11, 1)], atol=1e-4)
    assert "period" in caplog.text
    assert tracer.trace((1, 1), periodic="y", ends_only=True)[0][-1, 0] == pytest.approx(3)


def test_evenly_spaced_lines_keep_apart(flat):
    lines = flat.trace((1, 0), evenly_spaced=1)
    assert len(lines) > 3
    np.testing.assert_allclose(lines[0][lines.seed_place[0]], (1, 0), atol=1e-6)
    assert lines.reason_forward[0] == Reason.closed_loop
    others = lines.points[lines.offsets[1] :]
    assert np.linalg.norm(lines[0][:, None] - others, axis=2).min() > 0.99 * 0.25
    assert len(flat.trace(evenly_spaced=1)) > 3
    assert flat.trace((1, 0), stop_at_loops=True).reason_forward[0] == Reason.closed_loop


def test_vectors_are_replaced_or_changed_in_place():
    u, v = (-component for component in plane())
    tracer = clabi.Tracer((u, v), x=CUBE, y=CUBE, indexing="xy", arrays={"p": 0 * u + 3})
    tracer.set_vectors(np.stack(plane(), axis=-1))
    lines = tracer.trace((1, 0), **FORWARD, attributes="p")
    assert_helix(lines[0])
    np.testing.assert_allclose(lines.attributes["p"], 3)
    tracer.set_vectors(u, v)
    assert tracer.trace((1, 0), **FORWARD)[0][1, 1] < 0
    u *= -1
    v *= -1
    tracer.set_vectors(u, v)
    with pytest.raises(clabi.InputError, match=r"\(9, 9\)"):
        tracer.set_vectors(u[1:], v[1:])
    assert_helix(tracer.trace((1, 0), **FORWARD)[0])
    tracer.set_field(volume(), origin=-2, spacing=0.5, indexing="ij")
    assert (tracer.field.shape, tracer.field.bounds) == ((9, 9, 9), (-2, 2) * 3)
    assert_helix(tracer.trace(SEED, **FORWARD)[0])


def test_seed_helpers(flat, solid):
    assert (flat.field.shape, flat.field.bounds) == ((9, 9), (-2, 2, -2, 2))
    assert clabi.lattice_seeds(flat.field, (2, 1)).tolist() == [[-1, 0], [1, 0]]
    assert clabi.lattice_seeds(flat.field, 3).shape == (9, 2)
    assert clabi.lattice_seeds(solid.field, 2).shape == (8, 3)
    assert clabi.line_seeds((0, 1), (2, 1), 3).tolist() == [[0, 1], [1, 1], [2, 1]]
    corners = clabi.plane_seeds((0, 0, 1), (1, 0, 1), (0, 2, 1), (2, 2))
    assert corners.tolist() == [[0, 0, 1], [1, 0, 1], [0, 2, 1], [1, 2, 1]]
    random = clabi.random_seeds(solid.field, 100)
    assert random.shape == (100, 3) and 1.5 < abs(random).max() <= 2
    assert not np.array_equal(random, clabi.random_seeds(solid.field, 100, random_seed=1))
    circle = clabi.sphere_seeds(flat.field, (1, 0), 0.5, 100)
    assert 0.4 < np.linalg.norm(circle - (1, 0), axis=1).max() <= 0.5


def test_devices_are_listed_and_chosen(flat, monkeypatch):
    (best,) = flat.devices
    assert clabi.devices()[best.index] == best
    for name in [best, best.index, best.name, best.type]:
        assert clabi.Tracer(flat.field, device=name).devices == (best,)
    everything = clabi.Tracer(flat.field, device="all")
    assert set(everything.devices) == set(clabi.devices())
    monkeypatch.setenv("CLABI_DEVICE", "no such thing")
    with pytest.raises(clabi.DeviceError, match="no such thing"):
        clabi.Tracer(flat.field)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seeds": np.zeros((2, 5))}, r"\(n, 2\).*\(2, 5\)"),
        ({"direction": "up"}, "'forward', 'backward', 'both'"),
        ({"max_length": "far"}, "max_length is 'far'"),
        ({"max_length": -1}, "max_length is -1"),
        ({"max_steps": 2**32}, "max_steps is"),
        ({"max_steps": 1.5}, "whole"),
        ({"bounds": [(0, 1), (0, 1)]}, "x0, x1"),
        ({"periodic": True}, "'xy'"),
        ({"ends_only": "no"}, "True or False"),
        ({"attributes": "sped"}, "speed"),
        ({"on_progress": 1}, "function"),
    ],
)
def test_bad_options_are_value_errors(flat, options, message):
    with pytest.raises(ValueError, match=message) as raised:
        flat.trace(**{"seeds": (1, 0), **options})
    assert isinstance(raised.value, clabi.Error)


def test_a_misspelt_keyword_gets_a_suggestion(flat):
    with pytest.raises(TypeError, match="did you mean 'max_length'"):
        flat.trace((1, 0), maxlength=1)
    with pytest.raises(TypeError, match="did you mean 'seeds'"):
        clabi.trace(flat.field, start_points=[(1, 0)])
    with pytest.raises(TypeError, match="'select' is not a keyword for arrays"):
        clabi.trace(plane(), (1, 0), select={})
    with pytest.raises(TypeError, match="give spacing where"):
        clabi.trace(flat.field, (1, 0), spacing=2)


def test_lines_behave_as_an_immutable_sequence():
    seeds = [(1, 0), (0.5, 0), (1, 0)]
    lines = clabi.trace(plane(), seeds, x=CUBE, y=CUBE, indexing="xy")
    assert lines[1] in lines and lines[1][1:] not in lines
    assert (lines.index(lines[1]), lines.index(lines[0], 1), lines.count(lines[0])) == (1, 2, 2)
    assert copy.deepcopy(lines) is lines
    with pytest.raises(TypeError, match=r"list\(lines\)"):
        pickle.dumps(lines)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(list(lines)))[1], lines[1])
