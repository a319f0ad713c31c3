"""clabi.streamplot beside matplotlib's."""

import inspect

import clabi
import numpy as np
import pytest
from flows import codes_of
from numpy.testing import assert_allclose

plt = pytest.importorskip("matplotlib.pyplot")

x, y = np.linspace(-4, 4, 41), np.linspace(9, 11, 31)
X, Y = np.meshgrid(x, y)
# Ellipses that are circles in the axes' own square.
U, V = -4 * (Y - 10), X / 4


def radius(points):
    return np.hypot(points[..., 0] / 4, points[..., 1] - 10)


def length(drawn):
    steps = np.concatenate([np.diff(line, axis=0) for line in drawn.lines.get_segments()])
    return np.linalg.norm(steps / (8, 2), axis=1).sum()


def test_the_arguments_are_matplotlibs():
    theirs = inspect.signature(plt.streamplot).parameters
    ours = inspect.signature(clabi.streamplot).parameters
    assert [name for name in ours if name in theirs] == list(theirs)
    for name, parameter in theirs.items():
        assert (ours[name].kind, ours[name].default) == (parameter.kind, parameter.default)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"density": (0.5, 2)},
        {"density": 0.4, "broken_streamlines": False},
        {"minlength": 0.6},
        {"maxlength": 0.5, "integration_direction": "backward"},
    ],
    ids=str,
)
def test_the_lines_are_as_many_and_as_long_as_matplotlibs(options):
    ours, theirs = (each.streamplot(X, Y, U, V, **options) for each in (clabi, plt))
    lines = ours.lines.get_segments()
    assert len(lines) == pytest.approx(len(theirs.lines.get_segments()), rel=0.25)
    assert length(ours) == pytest.approx(length(theirs), rel=0.15)
    assert len(ours.arrows.get_paths()) == len(lines)
    for line in lines:
        assert np.ptp(radius(line)) < 2e-3
        a, b = line[:2] - (0, 10)
        assert a[0] * b[1] > a[1] * b[0]


def test_start_points_and_lengths():
    starts = [(2, 10), (2.01, 10), (0, 10)]
    options = {"start_points": starts, "maxlength": np.pi / 4, "integration_direction": "forward"}
    [line] = clabi.streamplot(x, y, U, V, **options).lines.get_segments()
    assert_allclose(line[[0, -1]], [(2, 10), (-2, 10)], atol=2e-3)
    unbroken = clabi.streamplot(x, y, U, V, **options, broken_streamlines=False, num_arrows=3)
    assert (len(unbroken.lines.get_segments()), len(unbroken.arrows.get_paths())) == (2, 6)
    finer = clabi.streamplot(x, y, U, V, **options, integration_max_step_scale=0.1)
    assert len(finer.lines.get_segments()[0]) > 3 * len(line)


def test_colours_and_widths_follow_the_grid_and_masks_end_lines():
    hole = (abs(X) < 0.9) & (Y > 10.3)
    data = {"x": x[::-1], "u": np.ma.masked_where(hole, U)[:, ::-1]}
    drawn = clabi.streamplot(
        "x", y, "u", V[:, ::-1], 1, Y - 8, 1e9 + X[:, ::-1], "plasma", data=data, zorder=7
    )
    middles = np.mean(drawn.lines.get_segments(), axis=1)
    assert_allclose(drawn.lines.get_array() - 1e9, middles[:, 0], atol=1e-4)
    assert_allclose(drawn.lines.get_linewidth(), middles[:, 1] - 8, atol=1e-4)
    assert not ((abs(middles[:, 0]) < 0.999) & (middles[:, 1] > 10.27)).any()
    assert plt.colorbar().mappable is drawn.lines
    assert drawn.lines.get_clim() == (1e9 - 4, 1e9 + 4)
    assert {each.zorder for each in [drawn.lines, *plt.gcf().axes[0].patches]} == {7}
    assert plt.gcf().axes[0].axis() == (-4, 4, 9, 11)
    plt.gcf().canvas.draw()


@pytest.mark.parametrize("u", [0 * U, np.nan * U])
def test_a_field_without_lines_is_drawn_empty(u):
    drawn = clabi.streamplot(x, y, u, 0 * V, color=u, ax=plt.subplot())
    assert drawn.lines.get_segments() == []
    plt.gcf().canvas.draw()


@pytest.mark.parametrize(
    "wrong",
    [
        {"u": U.T},
        {"x": X + Y},
        {"color": X[1:]},
        {"density": 0},
        {"start_points": [(0, 0)]},
        {"integration_direction": "up"},
        {"integration_max_error_scale": 0},
        {"num_arrows": -1},
    ],
    ids=lambda wrong: next(iter(wrong)),
)
def test_a_bad_argument_is_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        clabi.streamplot(**{"x": x, "y": y, "u": U, "v": V, **wrong})


def test_a_colour_map_without_an_array_is_warned_of():
    assert codes_of(clabi.streamplot, x, y, U, V, 0.2, cmap="plasma") == ["option_unheeded"]
