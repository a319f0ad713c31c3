"""What a picture shows besides its lines, and the flags for its looks."""

import base64
import io
import re
import struct
import zlib
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import colormaps
from matplotlib.image import imread
from small_fields import lattice, turning, words, write_legacy
from test_picture import SVG, Picture

SQUARE = lattice(range(-4, 5), range(-4, 5), [0])
CUBE = lattice(*[range(-4, 5)] * 3)


class PictureWithImage(Picture):
    def __init__(self, path):
        super().__init__(path)
        self.image = ElementTree.parse(path).find(f".//{SVG}image")

    def pixels(self):
        kind, text = self.image.get("{http://www.w3.org/1999/xlink}href").split(",")
        pixels = imread(io.BytesIO(base64.b64decode(text)), "png" if "png" in kind else "bmp")
        pixels = pixels if "png" in kind else pixels / 255
        return np.dstack([pixels, np.ones(pixels.shape[:2])])[..., :4]

    def colors_at(self, places):
        """Red, green, blue and opacity, in an image that spans -4 to 4 both ways."""
        pixels = self.pixels()
        x, y = (np.array(places).T + 4) / 8
        return pixels[((1 - y) * pixels.shape[0]).astype(int), (x * pixels.shape[1]).astype(int)]


@pytest.fixture
def draw(streamlines, tmp_path):
    def run(*arguments):
        streamlines(*arguments, "--picture", "p.svg", "--picture-size", "400,320")
        return PictureWithImage(tmp_path / "p.svg")

    return run


@pytest.fixture
def field(tmp_path):
    def write(points, vectors, **arrays):
        shape = [len(set(axis)) for axis in points.T]
        return write_legacy(tmp_path / "f.vtk", shape, {"v": vectors, **arrays}, points[0])

    return write


def write_blocks(path, corners):
    """Cubes, each given by its lowest corner and its side. The array T is x + 2 y + z."""
    unit = lattice([0, 1], [0, 1], [0, 1])[[0, 1, 3, 2, 4, 5, 7, 6]]
    points = np.concatenate([low + side * unit for *low, side in corners])
    count = len(corners)
    cells = np.c_[np.full(count, 8), np.arange(8 * count).reshape(-1, 8)]
    path.write_text(
        "# vtk DataFile Version 3.0\nblocks\nASCII\nDATASET UNSTRUCTURED_GRID\n"
        f"POINTS {8 * count} double\n{words(points)}\nCELLS {count} {9 * count}\n{words(cells)}\n"
        f"CELL_TYPES {count}\n{'12 ' * count}\nPOINT_DATA {8 * count}\n"
        f"VECTORS v double\n{'1 0 0 ' * 8 * count}\n"
        f"SCALARS T double\nLOOKUP_TABLE default\n{words(points @ [1, 2, 1])}\n"
    )
    return path


PLACES = np.array([[-3.3, -1.2], [-0.4, 2.6], [1.5, -2.5], [3.1, -0.3]])


@pytest.mark.parametrize("name", ["T", "speed", "vorticity"])
def test_a_background_has_the_colours_of_its_values(draw, field, name):
    x, y, _ = SQUARE.T
    path = field(SQUARE, np.c_[5 - y * y / 4, 0 * x, 0 * x], T=x + y / 2)
    x, y = PLACES.T
    values = {"T": x + y / 2, "speed": 5 - y * y / 4, "vorticity": y / 2}[name]
    picture = draw(
        path,
        "--seed",
        "0,0,0",
        "--background",
        name,
        "--color-range",
        "-5,5",
        "--color-map",
        "coolwarm_r",
    )
    assert name in picture.texts
    assert not picture.strokes, "the line is black or white"
    expected = colormaps["coolwarm_r"]((values + 5) / 10)
    np.testing.assert_allclose(picture.colors_at(PLACES), expected, atol=0.025)


def test_a_slice_of_a_mesh_has_a_background_and_its_gap_is_shaded(draw, tmp_path):
    corners = [(x, y, z, 4) for x, y in [(-4, -4), (0, -4), (-4, 0)] for z in [-4, 0]]
    path = write_blocks(tmp_path / "f.vtk", corners)
    picture = draw(
        path, "--slice", "z=1", "--seed", "-1,-1,1", "--background", "T", "--color-range", "-8,8"
    )
    expected = colormaps["coolwarm"]((PLACES @ [1, 2] + 1 + 8) / 16)
    np.testing.assert_allclose(picture.colors_at(PLACES), expected, atol=0.025)
    gap = picture.colors_at([[1, 1], [3, 3]])
    assert gap[0, 3] == 1
    assert (gap[0] == gap[1]).all()


@pytest.mark.parametrize("solid", [np.nan, 0, 1e-19])
def test_an_obstacle_in_a_plane_is_shaded(draw, field, solid):
    vectors = turning(SQUARE)
    vectors[np.abs(SQUARE - [2, 2, 0]).max(axis=1) <= 1] = solid
    picture = draw(field(SQUARE, vectors), "--seed", "-1,0,0")
    places = [[1.1, 1.1], [2.9, 2.9], [0.4, 2], [2, 3.6], [0, 0], [-2, -2]]
    assert picture.colors_at(places)[:, 3].tolist() == [1, 1, 0, 0, 0, 0]


def test_an_obstacle_in_a_volume_dims_the_line_behind_it(draw, field):
    vectors = np.tile([1.0, 0, 0], (len(CUBE), 1))
    vectors[np.abs(CUBE).max(axis=1) <= 1] = 0
    flags = [field(CUBE, vectors), "--seed", "-3,3,0"]
    behind, in_front = (draw(*flags, "--view", view) for view in ["-90,0", "90,0"])
    assert behind.pixels()[..., 3].mean() == pytest.approx(1 / 16, rel=0.05)
    assert len({tuple(rgb) for _, rgb in in_front.strokes}) == 1
    palest = max(rgb.sum() for _, rgb in behind.strokes)
    lengths = [(np.ptp(spots[:, 0]), rgb.sum() == palest) for spots, rgb in behind.strokes]
    lengths, is_dim = np.array(lengths).T
    assert lengths @ is_dim / lengths.sum() == pytest.approx(1 / 4, abs=0.03)


def test_a_meshs_walls_are_drawn_but_not_where_cells_of_two_sizes_meet(draw, tmp_path):
    small = [(2, y, z, 1) for y in [0, 1] for z in [0, 1]]
    flags = ["--seed", "1,0.5,0.5", "--view", "0,0"]
    assert draw(write_blocks(tmp_path / "f.vtk", [(0, 0, 0, 2), *small]), *flags).image is None
    # A second layer of small cubes lacks one, which leaves a wall.
    path = write_blocks(
        tmp_path / "f.vtk", [(0, 0, 0, 2), *small, *[(3, *c[1:]) for c in small[1:]]]
    )
    seen = draw(path, *flags[:-1], "180,0").pixels()[..., 3]
    assert seen.mean() == pytest.approx(1 / 4, rel=0.05)


def test_a_volume_has_arrowheads_with_the_flow_and_a_ring_at_each_seed(draw, field):
    path = field(CUBE, np.tile([-1.0, 0, 0], (len(CUBE), 1)))
    picture = draw(path, "--seed", "2,0,0", "--view", "-90,30")
    assert picture.arrowheads
    assert all(tip[0] < notch[0] for tip, _, notch, _ in picture.arrowheads)
    x = np.concatenate([spots[:, 0] for spots, _ in picture.strokes])
    (ring,) = {spots[0, 0] for spots, _ in picture.greys if np.ptp(spots, axis=0).max() == 0}
    assert (ring - x.min()) / np.ptp(x) == pytest.approx(3 / 4, abs=0.01)


def test_vorticity_in_a_plane_keeps_its_sign(draw, field):
    y = SQUARE[:, 1]
    path = field(SQUARE, np.c_[5 - y * y / 4, 0 * y, 0 * y])
    picture = draw(path, "--seed", "0,-2,0", "--seed", "0,2,0", "--color-by", "vorticity")
    assert "vorticity" in picture.texts
    sides = {
        (picture.to_world(spots, -4, 4)[0, 1] > 0, red > blue)
        for spots, (red, _, blue) in picture.strokes
    }
    assert sides == {(True, True), (False, False)}


def test_each_format_has_the_title_and_the_size(streamlines, field, tmp_path):
    title = "</text> & <b>"
    flags = [field(SQUARE, turning(SQUARE)), "--seed", "1,0,0", "--title", title]
    flags += ["--picture-size", "480,960", "--picture"]
    streamlines(*flags, "p.svg")
    picture = Picture(tmp_path / "p.svg")
    assert title in picture.texts
    assert picture.size[1] == pytest.approx(2 * picture.size[0], abs=0.02)
    assert 'width="480px" height="960px"' in (tmp_path / "p.svg").read_text()
    if "Cairo" in streamlines("missing.vtk", "--picture", "p.pdf", status=2).stderr:
        pytest.skip("built without Cairo")
    streamlines(*flags, "p.png")
    assert struct.unpack(">II", (tmp_path / "p.png").read_bytes()[16:24]) == (480, 960)
    streamlines(*flags, "p.pdf")
    assert re.search(rb"/MediaBox \[ 0 0 360 720 \]", inflated((tmp_path / "p.pdf").read_bytes()))


def inflated(pdf):
    """Newer versions of Cairo compress a PDF's objects too."""
    streams = re.findall(rb">>\s*stream\r?\n(x.*?)endstream", pdf, re.DOTALL)
    return pdf + b"".join(zlib.decompressobj().decompress(stream) for stream in streams)


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--color-map jet", "--color-map is 'jet'; it takes one of viridis"),
        ("--color-range 2,1", "--color-range is 2,1"),
        ("--picture-size 6,4", "in pixels, each from 100"),
        ("--background speed", "choose a plane with --slice"),
        ("--background time --slice z=0", "--background is 'time'"),
        ("--background U --slice z=0", "'U'"),
    ],
)
def test_bad_flags_are_refused(streamlines, field, tmp_path, flags, advice):
    path = field(CUBE, turning(CUBE))
    assert advice in streamlines(path, "--picture", "p.svg", *flags.split(), status=2).stderr
    assert not (tmp_path / "p.svg").exists()
    assert "add --picture" in streamlines(path, *flags.split(), status=2).stderr


def test_a_section_is_drawn_as_dots_in_its_plane(streamlines, tmp_path):
    r, phi, z = np.linspace(1, 3, 5), np.arange(8) * np.pi / 4, np.linspace(-1, 1, 3)
    ones = np.ones((5, 8, 3))
    np.savez(tmp_path / "f.npz", r=r, phi=phi, z=z, Br=ones / 500, Bphi=ones, Bz=ones / 500)
    crossings = ["--section", "phi=1", "--max-crossings", 12, "--direction", "forward"]
    streamlines("f.npz", "--seed", "2,0,0", *crossings, "--picture", "p.svg")
    svg = (tmp_path / "p.svg").read_text()
    assert "along (0.54, 0.841, 0)" in svg
    assert len(re.findall(r'd="M([\d.]+ [\d.]+)L\1"', svg)) == 12


def test_a_map_has_the_files_units(streamlines, tmp_path):
    rows = [f"{lon},{lat},5,1" for lon in range(0, 360, 30) for lat in (-30, 0, 30)]
    (tmp_path / "f.csv").write_text("\n".join(["lon,lat,u (m/s),v (m/s)", *rows]))
    streamlines("f.csv", "--seed", "350,0", "--picture", "p.svg")
    svg = (tmp_path / "p.svg").read_text()
    assert "speed (m/s)" in svg
    assert "120°E" in svg
