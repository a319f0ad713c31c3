"""The pictures, measured against their own axes and colour bars."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from small_fields import write_constant_field, write_rotation
from vtk_files import read_with

SVG = "{http://www.w3.org/2000/svg}"
CIRCLES = ["--seed", "4,0,0", "--seed", "8,0,0", "--seed", "12,0,0", "--max-length", "40"]


class Picture:
    def __init__(self, path):
        root = ElementTree.parse(path).getroot()
        self.size = np.array(root.get("viewBox").split()[2:], dtype=float)
        self.texts = [text.text for text in root.iter(SVG + "text")]
        self.greys, self.strokes, self.fills = [], [], []
        for element in root.iter(SVG + "path"):
            spots = np.array(re.findall(r"[-\d.]+", element.get("d")), float).reshape(-1, 2)
            color = element.get("stroke") or element.get("fill")
            rgb = np.frombuffer(bytes.fromhex(color[1:]), np.uint8).astype(int)
            kind = self.strokes if element.get("stroke") else self.fills
            (self.greys if np.ptp(rgb) < 8 else kind).append((spots, rgb))
        self.arrowheads = [spots for spots, _ in self.fills if len(spots) == 4]

    def to_world(self, spots, low, high):
        """In a flat picture whose frame spans `low` to `high` both ways."""
        frame = next(spots for spots, _ in self.greys if len(spots) == 5)
        parts = (spots - frame.min(axis=0)) / np.ptp(frame, axis=0)
        return low + (high - low) * np.c_[parts[:, 0], 1 - parts[:, 1]]


@pytest.fixture
def draw(streamlines, tmp_path):
    def run(*arguments):
        streamlines(*arguments, "--picture", "p.svg")
        return Picture(tmp_path / "p.svg")

    return run


@pytest.fixture
def plane(tmp_path):
    return [write_rotation(tmp_path / "f.vtk"), "--bounds", "-16,16,-16,16,0,0"]


@pytest.mark.parametrize("direction", ["both", "backward"])
def test_a_plane_has_lines_in_place_and_arrowheads_with_the_flow(draw, plane, direction):
    picture = draw(*plane, *CIRCLES, "--direction", direction)
    assert {"x", "y", "speed", "10", "\N{MINUS SIGN}10"} <= set(picture.texts)
    lightness = {}
    for spots, rgb in picture.strokes:
        radii = np.hypot(*picture.to_world(spots, -16, 16).T)
        np.testing.assert_allclose(radii, round(radii[0]), atol=0.02)
        lightness[round(radii[0])] = rgb @ [2, 7, 1]
    assert sorted(lightness, key=lightness.get) == [4, 8, 12]
    assert len(picture.arrowheads) >= 3
    for spots in picture.arrowheads:
        tip, _, notch, _ = picture.to_world(spots, -16, 16)
        assert notch[0] * tip[1] - notch[1] * tip[0] > 0


def test_a_picture_alone_is_the_only_file_and_fills_a_plane_evenly(streamlines, tmp_path):
    assert "evenly spaced" in streamlines("--example", "double-gyre", "--picture", "p.svg").stderr
    assert [path.name for path in tmp_path.iterdir()] == ["p.svg"]


@pytest.mark.parametrize(("azimuth", "elevation"), [(-60, 22), (30, 50), (160, -20)])
def test_the_view_turns_the_lines_and_far_ones_are_paler(draw, tmp_path, azimuth, elevation):
    field = write_constant_field(tmp_path / "f.vtk", "1 0 0")
    picture = draw(field, "--seed", "2,2,2", "--view", f"{azimuth},{elevation}")
    assert {"x", "y", "z"} <= set(picture.texts)
    (far, far_color), (near, near_color) = picture.strokes[0], picture.strokes[-1]
    a, e = np.radians([azimuth, elevation])
    towards_eye = np.sign(np.cos(a)) * np.array([-np.sin(a), np.sin(e) * np.cos(a)])
    run = near[0] - far[0]
    np.testing.assert_allclose(
        run / np.hypot(*run), towards_eye / np.hypot(*towards_eye), atol=1e-3
    )
    assert far_color.sum() > near_color.sum()


def test_an_array_colours_the_lines_under_its_own_name_and_is_not_written(draw, tmp_path):
    name = '</text><a b="&">, T'
    field = write_rotation(tmp_path / "f.vtk", {name: lambda p: 500 + 10 * p[:, 0]})
    picture = draw(field, *CIRCLES, "--color-by", name, "-o", "l.csv")
    assert {name, "400", "600"} <= set(picture.texts)
    assert (tmp_path / "l.csv").read_text().startswith("seed,x,y,z,reason\n")


def test_ends_are_dots_and_no_lines_still_give_axes(draw, plane):
    dots = draw(*plane, *CIRCLES, "--ends-only", "--color-by", "time").strokes
    assert [np.ptp(spots, axis=0).max() for spots, _ in dots] == [0] * 6
    assert {"no lines", "x", "y"} <= set(draw(*plane, "--seed", "99,0,0").texts)


def test_a_png_shows_the_svgs_lines_with_soft_edges(streamlines, draw, plane, tmp_path):
    if "Cairo" in streamlines("missing.vtk", "--picture", "p.png", status=2).stderr:
        pytest.skip("built without Cairo")
    picture = draw(*plane, *CIRCLES)
    streamlines(*plane, *CIRCLES, "--picture", "p.png")
    reader = pytest.importorskip("vtkmodules.vtkIOImage").vtkPNGReader()
    image = read_with(reader, tmp_path / "p.png")
    width, height, _ = image.GetDimensions()
    pixels = np.array(image.GetPointData().GetScalars()).reshape(height, width, 3)[::-1]
    assert width > 1200
    for spots, rgb in picture.strokes:
        x, y = (spots[0] * width / picture.size[0]).astype(int)
        np.testing.assert_allclose(pixels[y, x], rgb, atol=10)
    around = pixels[y - 9 : y + 9, x - 9 : x + 9].reshape(-1, 3)
    assert len(np.unique(around, axis=0)) > 8
