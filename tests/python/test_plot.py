"""Lines on matplotlib's axes."""

import clabi
import numpy as np
import pytest
from flows import FORWARD, SEED, assert_helix, plane, volume

plt = pytest.importorskip("matplotlib.pyplot")
PLACE = {"origin": -2, "spacing": 0.5, "indexing": "xy"}


@pytest.fixture(autouse=True)
def drawn_at_the_end():
    yield
    plt.gcf().canvas.draw()


@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
def test_arrows_point_along_the_flow(direction):
    with pytest.warns(clabi.ClabiWarning, match="1 of 3 seeds did not move"):
        lines = clabi.trace(plane(), [(1, 0), (0, 0), (0, 0.7)], **PLACE, direction=direction)
    drawn = lines.plot(color="red")
    np.testing.assert_array_equal(drawn.get_segments()[1], lines[2])
    arrows = plt.gca().collections[1]
    flow = arrows.get_offsets()[:, ::-1] * [-2, 0.5]
    cosines = (arrows.U * flow[:, 0] + arrows.V * flow[:, 1]) / np.hypot(*flow.T)
    np.testing.assert_allclose(cosines, [1, 1], atol=0.01)
    assert plt.xlim()[0] < -1.4 and plt.xlim()[1] > 1.4


def test_segments_are_coloured_by_an_attribute():
    lines = clabi.trace(plane(), [(1, 0), (0, 0.7)], **PLACE, max_step=0.1, attributes="velocity")
    drawn = lines.plot(color_by="velocity", arrows=False)
    x, y = np.mean(drawn.get_segments(), axis=1).T
    assert len(x) == len(lines.points) - 2
    np.testing.assert_allclose(drawn.get_array(), np.hypot(2 * y, x / 2), atol=0.01)
    assert plt.colorbar().mappable is drawn
    with pytest.raises(clabi.InputError, match="velocity"):
        lines.plot(color_by="time")


def test_a_volume_needs_axes_in_three_dimensions():
    lines = clabi.trace(volume(indexing="xy"), SEED, **PLACE, **FORWARD)
    assert_helix(lines[0])
    assert lines.plot().axes.get_zlim()[1] > lines.points[:, 2].max()
    with pytest.raises(clabi.InputError, match="projection='3d'"):
        lines.plot(plt.figure().gca())


def test_no_lines_draw_nothing():
    lines = clabi.trace(plane(), [], **PLACE, attributes="speed")
    assert lines.plot().get_segments() == lines.plot(color_by="speed").get_segments() == []


def test_any_values_colour_the_lines_within_given_limits():
    lines = clabi.trace(plane(), [(1, 0)], **PLACE)
    drawn = lines.plot(color_by=lines.points[:, 0], vmin=-5)
    np.testing.assert_allclose(drawn.get_array(), np.mean(drawn.get_segments(), axis=1)[:, 0])
    assert drawn.get_clim() == pytest.approx((-5, 1), abs=0.05)
    with pytest.raises(clabi.InputError, match="a row for each"):
        lines.plot(color_by=[1, 2])


@pytest.fixture
def uneven_lines():
    """The second has no points, and the third has one."""
    with pytest.warns(clabi.ClabiWarning):
        return clabi.trace(plane(), [(1, 0), (9, 9), (0, 0), (0, 0.7)], **PLACE, **FORWARD)


@pytest.mark.parametrize("keyword", ["linewidth", "linewidths", "lw"])
@pytest.mark.parametrize("colored", [False, True])
def test_a_width_for_each_point(uneven_lines, keyword, colored):
    x, y = uneven_lines.points.T
    drawn = uneven_lines.plot(color_by=y if colored else None, **{keyword: 3 + x})
    middles = np.mean(drawn.get_segments(), axis=1)
    assert len(middles) == len(x) - 3
    np.testing.assert_allclose(drawn.get_linewidth(), 3 + middles[:, 0])


def test_a_colour_and_an_opacity_for_each_point(uneven_lines):
    x, y = (uneven_lines.points.T + 2) / 4
    drawn = uneven_lines.plot(color=np.column_stack([x, 0 * x, 0 * x]), alpha=y)
    arrows = plt.gca().collections[1]
    for colors, places in [
        (drawn.get_edgecolor(), np.mean(drawn.get_segments(), axis=1)),
        (arrows.get_facecolor(), arrows.get_offsets()),
    ]:
        np.testing.assert_allclose(colors[:, [0, 3]], (places + 2) / 4)


@pytest.mark.parametrize("colored", [False, True])
def test_a_width_for_each_line_follows_its_seed(uneven_lines, colored):
    color_by = uneven_lines.points[:, 0] if colored else None
    drawn = uneven_lines.plot(color_by=color_by, linewidth=[1, 2, 3, 4])
    x, y = np.array([stroke[0] for stroke in drawn.get_segments()]).T
    is_first = np.isclose(np.hypot(x, 2 * y), 1, atol=0.01)
    assert 0 < is_first.sum() < len(x)
    np.testing.assert_array_equal(drawn.get_linewidth(), np.where(is_first, 1, 4))


def test_widths_that_fit_nothing_are_refused(uneven_lines):
    for widths in [np.ones(len(uneven_lines.points) - 1), np.ones((9, 9))]:
        with pytest.raises(clabi.InputError, match=r"each.* point") as raised:
            uneven_lines.plot(linewidth=widths)
        assert raised.value.options == ("linewidth",)
