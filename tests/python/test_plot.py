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
