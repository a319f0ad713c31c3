"""PyVista's and VTK's meshes and composites."""

import clabi
import numpy as np
import pytest
from flows import FORWARD, SEED, assert_helix, codes_of, flow_at, warped

pv = pytest.importorskip("pyvista")


def curved():
    return pv.StructuredGrid(*warped(3))


def polyhedra():
    """Every other hexahedron is given by its faces."""
    grid = curved().cast_to_unstructured_grid()
    faces = [(0, 3, 2, 1), (4, 5, 6, 7), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7)]
    entries, types = [], []
    for i, nodes in enumerate(grid.cell_connectivity.reshape(-1, 8)):
        own = [6, *np.insert(nodes[np.array(faces)], 0, 4, axis=1).ravel()] if i % 2 else nodes
        entries += [len(own), *own]
        types.append(pv.CellType.POLYHEDRON if i % 2 else pv.CellType.HEXAHEDRON)
    return pv.UnstructuredGrid(entries, types, grid.points)


def halves():
    return [curved().extract_subset([*ends, 0, 8, 0, 8]) for ends in [(0, 4), (4, 8)]]


def with_flow(dataset, on_cells=False):
    if isinstance(dataset, list):
        return [with_flow(each, on_cells) for each in dataset]
    if on_cells:
        dataset.cell_data["flow"] = flow_at(dataset.cell_centers().points)
    else:
        dataset.point_data["flow"] = flow_at(dataset.points)
    return dataset


def line(dataset, seed=SEED, **options):
    return clabi.Tracer(dataset, **options).trace(seed, **FORWARD)[0]


@pytest.mark.parametrize("on_cells", [False, True])
@pytest.mark.parametrize(
    "make",
    [
        lambda flow: flow(curved()),
        lambda flow: flow(curved().cast_to_explicit_structured_grid()),
        lambda flow: flow(curved().triangulate()),
        lambda flow: flow(polyhedra()),
        lambda flow: pv.PartitionedDataSet(flow(halves())),
        lambda flow: pv.MultiBlock(
            [
                flow(curved().extract_surface(algorithm="dataset_surface")),
                pv.MultiBlock([flow(halves()[0]), None, pv.Line()]),
                flow(halves()[1].cast_to_unstructured_grid()),
            ]
        ),
    ],
)
def test_any_dataset_gives_poly_data(make, on_cells):
    lines = clabi.trace(make(lambda dataset: with_flow(dataset, on_cells)), SEED, **FORWARD)
    assert isinstance(lines, pv.PolyData)
    assert_helix(lines.points)
    np.testing.assert_allclose(lines.active_vectors, flow_at(lines.points), atol=1e-3)
    np.testing.assert_allclose(lines["Vorticity"] - (0, 0, 2.5), 0, atol=1e-2)


def test_poly_data_with_all_kinds_of_cell():
    square = pv.Plane(i_size=4, j_size=4, i_resolution=8, j_resolution=8)
    square.clear_data()
    quads = square.regular_faces
    padded = np.insert(quads, 0, 4, axis=1)
    mixed = pv.PolyData(
        square.points,
        verts=[1, 0],
        lines=[2, 0, 1],
        faces=padded[:32].ravel(),
        strips=padded[32:, [0, 1, 2, 4, 3]].ravel(),
    )
    centres = np.vstack([np.full((2, 3), 99), square.points[quads].mean(axis=1)])
    mixed.cell_data["flow"] = flow_at(centres)
    assert_helix(line(mixed, (1, 0)))


def test_lines_follow_a_sphere_whose_normals_are_not_its_vectors():
    sphere = pv.Sphere(radius=1, theta_resolution=60, phi_resolution=60)
    sphere.point_data.set_array(np.cross((0, 0, 1), sphere.points), "spin")
    points = line(sphere, (0.75**0.5, 0, 0.5))
    np.testing.assert_allclose(points[:, 2], 0.5, atol=5e-3)
    assert np.arctan2(points[-1, 1], points[-1, 0]) % (2 * np.pi) == pytest.approx(3.464, abs=0.02)


@pytest.mark.parametrize("make", [curved, polyhedra])
@pytest.mark.parametrize(("on_cells", "flag"), [(True, 1), (True, 32), (False, 2)])
def test_ghosts_are_left_out(make, on_cells, flag):
    mesh = make()
    mesh["flow"] = np.tile((1.0, 0, 0), (mesh.n_points, 1))
    places = mesh.cell_centers().points if on_cells else mesh.points
    data = mesh.cell_data if on_cells else mesh.point_data
    data["vtkGhostType"] = flag * (places[:, 0] > (0 if on_cells else 0.25)).astype("u1")
    assert line(mesh, (-1, 0.1, 0.1))[-1, 0] == pytest.approx(0, abs=0.1)


def test_the_finest_cells_of_amr_are_traced():
    from vtkmodules.vtkCommonDataModel import vtkAMRBox, vtkOverlappingAMR, vtkUniformGrid

    amr = vtkOverlappingAMR()
    amr.Initialize([1, 1])
    amr.SetOrigin((0, 0, 0))
    for level, (corner, spacing, speed) in enumerate([(0, 1, 1), (1, 0.5, 4)]):
        image = pv.ImageData(dimensions=(5, 5, 5), origin=[corner] * 3, spacing=[spacing] * 3)
        image["flow"] = np.tile((speed, 0.0, 0), (125, 1))
        patch = vtkUniformGrid()
        patch.ShallowCopy(image)
        amr.SetSpacing(level, [spacing] * 3)
        amr.SetAMRBox(level, 0, vtkAMRBox(*[2 * level] * 3, *[2 * level + 3] * 3))
        amr.SetDataSet(level, 0, patch)
    lines = clabi.Tracer(amr).trace((0.1, 2.1, 2.1), direction="forward", attributes="speed")
    x, speed = lines.points[:, 0], lines.attributes["speed"]
    assert x[-1] == pytest.approx(4)
    np.testing.assert_allclose(speed[abs(x - 2) < 0.51], 4, rtol=1e-5)
    assert (abs(x - 2) < 0.51).sum() > 1
    assert patch.GetCellData().GetNumberOfArrays() == 0


def test_a_block_without_the_vectors_is_left_out_with_a_warning():
    left, right = halves()
    blocks = pv.MultiBlock([left, with_flow(right)])
    assert codes_of(clabi.VectorField, blocks) == ["blocks_left_out"]
    assert clabi.random_seeds(blocks, 100)[:, 0].min() < -1
    with pytest.warns(clabi.ClabiWarning):
        assert clabi.VectorField(blocks).bounds[0] > -0.2
    with pytest.raises(clabi.InputError, match="no points"):
        clabi.VectorField(pv.MultiBlock())
    with pytest.raises(clabi.InputError, match="area or a volume"):
        clabi.VectorField(with_flow(pv.PolyData(curved().points)))


@pytest.mark.parametrize(
    "make",
    [
        lambda: with_flow(polyhedra()),
        lambda: pv.MultiBlock(with_flow(halves())),
        lambda: with_flow(pv.ImageData(dimensions=(5, 5, 5), origin=(-2, -2, -2))),
    ],
)
def test_new_vectors_come_as_rows_or_in_a_dataset(make):
    dataset = make()
    tracer = clabi.Tracer(dataset)
    support = tracer.field._space.support
    parts = dataset if isinstance(dataset, pv.MultiBlock) else [dataset]
    tracer.set_vectors(-np.concatenate([part["flow"] for part in parts]))
    assert_helix(tracer.trace(SEED, **FORWARD | {"direction": "backward"})[0])
    tracer.set_vectors(make())
    assert_helix(tracer.trace(SEED, **FORWARD)[0])
    assert tracer.field._space.support is support
    with pytest.raises(clabi.InputError, match="set_field"):
        tracer.set_vectors(with_flow(curved().scale(2)))
