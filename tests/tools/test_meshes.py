"""The tool on meshes and on slices: seeds, evenly spaced lines, pictures and reports."""

import json
from itertools import pairwise

import numpy as np
import pytest
from small_fields import lattice, turning, words, write_legacy
from test_picture import Picture
from test_ranks import TOOL, launch_words, needs_mpi


def write_curvilinear(path, shape, points, vectors):
    path.write_text(
        "# vtk DataFile Version 3.0\nsmall\nASCII\nDATASET STRUCTURED_GRID\n"
        f"DIMENSIONS {words(shape)}\nPOINTS {len(points)} double\n{words(points)}\n"
        f"POINT_DATA {len(points)}\nVECTORS v double\n{words(vectors)}\n"
        f"SCALARS height double\nLOOKUP_TABLE default\n{words(points[:, 2])}\n"
    )
    return path


def rising(points):
    return turning(points) + np.array([0, 0, 0.5])


def write_ring(path, heights, first_angle=0, last_angle=2 * np.pi):
    """A helical flow between the radii 1 and 2, in 8 x 64 cells a layer."""
    r, angle, z = lattice(np.linspace(1, 2, 9), np.linspace(first_angle, last_angle, 65), heights).T
    points = np.c_[r * np.cos(angle), r * np.sin(angle), z].round(12)
    return write_curvilinear(path, (9, 65, len(heights)), points, rising(points))


@pytest.fixture
def ring(tmp_path):
    return write_ring(tmp_path / "ring.vtk", np.linspace(0, 1, 5))


@pytest.fixture
def lines(streamlines, tmp_path):
    def run(*arguments):
        streamlines(*arguments, "-o", "lines.npz")
        data = np.load(tmp_path / "lines.npz")
        points = data["points"]
        return [points[first:last] for first, last in pairwise(data["offsets"])]

    return run


def radii(points):
    return np.hypot(points[:, 0], points[:, 1])


def dotted(line, pitch):
    """Points along a line, at most `pitch` apart."""
    arcs = np.r_[0, np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1))]
    places = np.linspace(0, arcs[-1], 2 + int(arcs[-1] / pitch))
    return np.column_stack([np.interp(places, arcs, line[:, axis]) for axis in range(3)])


def check_spacing(lines, probes, spacing):
    """No lines come within half the spacing, and no probe is far from all of them."""
    dots = [dotted(line, spacing / 8) for line in lines]

    def distances(some, others):
        return np.linalg.norm(some[:, None] - others, axis=2).min(axis=1)

    for i in range(1, len(dots)):
        assert distances(dots[i], np.concatenate(dots[:i])).min() > 0.49 * spacing
    assert distances(probes, np.concatenate(dots)).max() < 1.45 * spacing


def test_info_counts_the_parts_of_a_mesh(streamlines, ring, tmp_path):
    info = json.loads(streamlines(ring, "--info", "--json").stdout)
    assert (info["kind"], info["shape"], info["dimension"]) == ("curvilinear", [9, 65, 5], 3)
    assert info["cell_types"] == {"hexahedron": 8 * 64 * 4}
    assert info["bounds"] == [-2, 2, -2, 2, 0, 1]
    text = streamlines(ring, write_ring(tmp_path / "top.vtk", [1, 2]), "--info").stdout
    assert "multiblock, a volume in 2 blocks" in text
    assert f"hexahedron: {8 * 64 * 5}" in text
    assert "z 0 to 2" in text


def test_lines_cross_from_one_file_to_the_next(lines, ring, tmp_path):
    top = write_ring(tmp_path / "top.vtk", [1, 2])
    (line,) = lines(ring, top, "--seed", "1.5,0,0.5")
    assert line[[0, -1], 2] == pytest.approx([0, 2], abs=1e-5)
    assert radii(line) == pytest.approx(1.5, abs=2e-3)


def test_default_seeds_lie_in_the_cells_and_the_bounds(streamlines, lines, ring):
    run = json.loads(streamlines(ring, "--json").stdout)
    assert run["seeds"] == run["lines"] == 1000
    bounded = lines(ring, "--bounds", "0,2,0,2,0.5,1")
    assert min(map(len, bounded)) > 1
    assert np.all(np.concatenate(bounded) > [-1e-5, -1e-5, 0.5 - 1e-5])


@pytest.mark.parametrize("heights", [[0], [0, 0.1]], ids=["flat", "one cell thick"])
def test_two_coordinates_do_for_a_flat_mesh(lines, tmp_path, heights):
    flat = write_ring(tmp_path / "flat.vtk", heights)
    (tmp_path / "seeds.csv").write_text("x,y\n0,1.25\n")
    found = lines(flat, "--seed", "1.5,0", "--seeds", "seeds.csv", "--direction", "forward")
    middle = np.mean(heights)
    assert np.allclose(
        [line[0] for line in found], [[1.5, 0, middle], [0, 1.25, middle]], atol=1e-5
    )


@pytest.mark.parametrize("height", [0, 0.3, 0.5, 1])
def test_a_slice_of_a_helical_flow_has_circles(streamlines, lines, ring, height):
    flags = [ring, "--slice", f"z={height}", "--seed", "1.5,0,0.9", "--seed-random", 20]
    found = lines(*flags, "--direction", "forward", "--max-length", 3)
    assert found[0][-1] == pytest.approx([1.5 * np.cos(2), 1.5 * np.sin(2), height], abs=3e-3)
    assert np.concatenate(found)[:, 2] == pytest.approx(height, abs=1e-5)
    assert "misses 1 of the seeds" in streamlines(*flags).stderr


def test_a_slanting_slice_keeps_its_lines_and_its_picture_faces_it(streamlines, lines, ring):
    flags = [ring, "--slice", "0,0,0.5,0.1,0,1"]
    points = np.concatenate(lines(*flags, "--seed-random", 50))
    assert points @ [0.1, 0, 1] == pytest.approx(0.5, abs=1e-3)
    streamlines(*flags, "--picture", "p.svg")
    picture = Picture(ring.with_name("p.svg"))
    assert {"y", "along (0.995, 0, -0.1)"} <= set(picture.texts)
    assert picture.arrowheads


def test_a_slice_of_a_field_that_stays_in_its_file(lines, tmp_path):
    points = lattice(*[np.arange(-32, 33)] * 3)
    np.save(tmp_path / "v.npy", rising(points).reshape(65, 65, 65, 3).astype("f4"))
    flags = ["v.npy", "--axis-order", "zyx", "--origin", "-32,-32,-32", "--slice", "z=3.5"]
    (line,) = lines(*flags, "--seed", "20,0", "--memory-limit", "2M")
    assert len(line) > 100
    assert radii(line) == pytest.approx(20, abs=0.01)
    assert line[:, 2] == pytest.approx(3.5)


def test_bad_slices_are_refused(streamlines, ring, tmp_path):
    for value, words_ in [("z=3", "span z 0 to 1"), ("1,2", "z=0.5"), ("0,0,0,0,0,0", "not zero")]:
        assert words_ in streamlines(ring, "--slice", value, status=2).stderr
    flat = write_ring(tmp_path / "flat.vtk", [0])
    assert "cuts across" in streamlines(flat, "--slice", "x=0", status=2).stderr


@pytest.mark.parametrize("sliced", [False, True])
def test_evenly_spaced_circles_are_whole_mean_cells_apart(lines, ring, tmp_path, sliced):
    field = [ring, "--slice", "z=0.3"] if sliced else [write_ring(tmp_path / "flat.vtk", [0])]
    found = lines(*field, "--evenly-spaced", 1.5, "--seed", "1.05,0")
    spacing = 1.5 * np.sqrt(3 * np.pi / (8 * 64))
    assert sorted(radii(line).mean() for line in found) == pytest.approx(
        1.05 + spacing * np.arange(5), abs=0.01
    )


def test_evenly_spaced_lines_fill_a_sphere(lines, tmp_path):
    polar, angle, _ = lattice(np.linspace(0, np.pi, 33), np.linspace(0, 2 * np.pi, 65), [0]).T
    points = np.c_[np.sin(polar) * np.cos(angle), np.sin(polar) * np.sin(angle), np.cos(polar)]
    points = points.round(12)
    sphere = write_curvilinear(tmp_path / "s.vtk", (33, 65, 1), points, np.cross([1, 0, 1], points))
    found = lines(sphere, "--evenly-spaced", 3)
    spacing = 3 * np.sqrt(4 * np.pi / (32 * 64))
    assert np.linalg.norm(np.concatenate(found), axis=1) == pytest.approx(1, abs=3e-3)
    check_spacing(found, points[::5], spacing)
    # Circles one spacing apart would cover the sphere with this length.
    length = sum(np.linalg.norm(np.diff(line, axis=0), axis=1).sum() for line in found)
    assert length == pytest.approx(4 * np.pi / spacing, rel=0.1)


def test_evenly_spaced_lines_fill_a_volume(lines, ring):
    probes = lattice([1.1, 1.5, 1.9], [0], [0.1, 0.5, 0.9])
    spacing = 3 * np.cbrt(3 * np.pi / (8 * 64 * 4))
    check_spacing(lines(ring, "--evenly-spaced", 3), np.r_[probes, probes * [-1, 1, 1]], spacing)


@pytest.mark.parametrize(("normal", "width"), [("0,0,1", 1), ("0,1,1", 2**-0.25)])
def test_evenly_spaced_lines_fill_a_slice_of_a_grid(lines, tmp_path, normal, width):
    vectors = np.tile([1, 1, 1] if normal == "0,1,1" else [1, 0, 1], (9**3, 1))
    grid = write_legacy(tmp_path / "grid.vtk", (9, 9, 9), {"v": vectors})
    found = lines(grid, "--slice", f"4,4,4,{normal}", "--evenly-spaced", 1.5)
    starts = np.array(sorted(line[0].tolist()[1:] for line in found))
    assert np.linalg.norm(np.diff(starts, axis=0), axis=1) == pytest.approx(1.5 * width, abs=1e-3)
    assert np.ptp(starts[:, 0]) > 5


def test_a_picture_outlines_a_mesh_but_not_where_its_blocks_meet(streamlines, tmp_path):
    halves = [write_ring(tmp_path / f"{i}.vtk", [0], i * np.pi, (i + 1) * np.pi) for i in range(2)]
    streamlines(*halves, "--picture", "p.svg")
    picture = Picture(tmp_path / "p.svg")
    edges = [picture.to_world(spots, -2, 2) for spots, _ in picture.greys if len(spots) == 2]
    ends = np.array([radii(edge) for edge in edges if np.abs(edge).max() < 2.005])
    for radius in [1, 2]:
        assert np.all(np.abs(ends - radius) < 0.005, axis=1).sum() == 128
    assert np.ptp(ends, axis=1).max() < 0.01


def test_attributes_and_the_explanation_follow_the_line(streamlines, ring, tmp_path):
    flags = [ring, "--seed", "1.5,0,0.5", "--direction", "forward"]
    streamlines(*flags, "--attributes", "height,time", "-o", "line.npz")
    line = np.load(tmp_path / "line.npz")
    assert line["height"].ravel() == pytest.approx(line["points"][:, 2], abs=1e-5)
    assert line["IntegrationTime"].ravel()[-1] == pytest.approx(1, abs=1e-3)
    assert "left_domain" in streamlines(*flags, "--explain", 0).stdout


@needs_mpi
def test_ranks_give_the_same_lines_in_a_slice_of_a_mesh(tool, lines, ring, tmp_path):
    flags = [ring, "--slice", "z=0.3", "--seed", "1.5,0,0.9", "--seed-random", 300]
    tool(*launch_words(*[[TOOL, *flags, "-o", "ranks.npz"]] * 2))
    assert np.array_equal(np.load(tmp_path / "ranks.npz")["points"], np.concatenate(lines(*flags)))
