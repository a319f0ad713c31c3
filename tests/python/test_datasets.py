"""PyVista's and VTK's grids in, and PolyData out."""

import clabi
import numpy as np
import pytest
from flows import CUBE, FORWARD, SEED, assert_helix, flow_at

pv = pytest.importorskip("pyvista")


def image():
    grid = pv.ImageData(dimensions=(9, 9, 9), origin=(-2, -2, -2), spacing=(0.5, 0.5, 0.5))
    grid.point_data.set_vectors(flow_at(grid.points), "flow")
    return grid


def turned_image():
    grid = pv.ImageData(spacing=(0.5, 0.6, 0.7))
    grid.SetExtent(-3, 9, 2, 12, -7, 3)
    grid.SetDirectionMatrix(0.6, 0, 0.8, 0.8, 0, -0.6, 0, 1, 0)
    grid.SetOrigin(*-np.array(grid.center))
    return grid


@pytest.mark.parametrize("on_cells", [False, True])
@pytest.mark.parametrize(
    "make",
    [
        turned_image,
        lambda: pv.RectilinearGrid([-2, -1.3, -0.1, 0.4, 1.4, 2], CUBE, CUBE[2:]),
        lambda: pv.StructuredGrid(*np.meshgrid(CUBE, CUBE, CUBE)),
    ],
)
def test_a_grid_gives_poly_data(make, on_cells):
    grid = make()
    places = [grid.GetPoint(i) for i in range(grid.n_points)]
    if on_cells:
        grid.cell_data["flow"] = flow_at(grid.cell_centers().points)
    else:
        grid.point_data["flow"] = flow_at(places)
    lines = clabi.trace(grid, pv.PolyData(np.array([SEED], float)), **FORWARD, attributes="flow")
    assert isinstance(lines, pv.PolyData)
    assert_helix(lines.points)
    np.testing.assert_allclose(lines.active_vectors, flow_at(lines.points), atol=1e-4)


def test_the_arrays_are_those_of_vtk():
    grid = image()
    grid["velocity"] = grid.points[:, ::-1]
    grid["p"] = grid.points[:, 0]
    grid.set_active_vectors("flow")
    source = pv.PolyData(np.array([SEED], float))
    theirs = grid.streamlines_from_source(source, integration_direction="forward", max_length=3)
    ours = clabi.trace(grid, source, **FORWARD)
    assert set(theirs.array_names) - set(ours.array_names) <= {
        "Rotation",
        "AngularVelocity",
        "Normals",
    }
    assert ours.point_data.active_vectors_name == "flow"
    assert list(ours["ReasonForTermination"]) == list(theirs["ReasonForTermination"]) == [4]
    np.testing.assert_allclose(ours["IntegrationTime"], 4 * ours.points[:, 2], atol=1e-3)
    np.testing.assert_allclose(ours["Vorticity"] - theirs["Vorticity"][0], 0, atol=1e-4)
    np.testing.assert_allclose(ours["velocity"], ours.points[:, ::-1], atol=1e-5)
    assert ours.tube(radius=0.1).n_cells > 0


def test_plain_vtk_gives_plain_vtk():
    from vtkmodules.vtkCommonDataModel import vtkImageData

    grid = vtkImageData()
    grid.DeepCopy(image())
    seeds = pv.ImageData(dimensions=(1, 1, 1), origin=SEED)
    lines = clabi.trace(grid, seeds, **FORWARD, attributes=[])
    assert lines.IsA("vtkPolyData") and lines.GetNumberOfLines() == 1
    assert lines.GetPointData().GetNumberOfArrays() == 0
    assert_helix(np.array([lines.GetPoint(i) for i in range(lines.GetNumberOfPoints())]))


@pytest.mark.filterwarnings("ignore:1 of 3 seeds")
@pytest.mark.parametrize("direction", ["both", "backward"])
def test_poly_data_is_what_vtk_reads_from_the_file(tmp_path, direction):
    grid = image()
    grid["flow"][:, 2] = 0
    seeds = [SEED, (9, 9, 9), (0, 0, 0)]
    lines = clabi.Tracer(grid).trace(seeds, direction=direction, attributes=["time", "velocity"])
    lines.write(tmp_path / "lines.vtp")
    read, made = pv.read(tmp_path / "lines.vtp"), lines.to_polydata()
    assert list(made["SeedIds"]) == [2, 0]
    assert sorted(made.array_names) == sorted(read.array_names)
    for name in ["points", "verts", "lines"]:
        np.testing.assert_allclose(getattr(made, name), getattr(read, name), atol=1e-6)
    for name in read.array_names:
        np.testing.assert_array_equal(made[name], read[name])


@pytest.mark.parametrize("hide", ["points", "cells", "invalid"])
def test_lines_end_where_vtk_hides_the_grid(hide):
    grid = image()
    grid["flow"][:] = (1, 0, 0)
    if hide == "cells":
        grid.cell_data["vtkGhostType"] = 32 * (grid.cell_centers().points[:, 0] > 0.5).astype("u1")
    elif hide == "points":
        grid.point_data["vtkGhostType"] = 2 * (grid.points[:, 0] > 0.5).astype("u1")
    else:
        grid.point_data["vtkValidPointMask"] = (grid.points[:, 0] <= 0.5).astype("i1")
    with pytest.warns(clabi.ClabiWarning, match="masked"):
        lines = clabi.trace(grid, (-1, 0.1, 0.1), **FORWARD, attributes=[])
    assert lines.points[-1, 0] == pytest.approx(0.5, abs=1e-5)
    assert list(lines["ReasonForTermination"]) == [clabi.Reason.invalid_value]
    assert np.isfinite(grid["flow"]).all()


def test_vectors_are_named_or_else_unmistakable():
    grid = image()
    grid["u"], grid["v"], grid["w"] = grid["flow"].T
    grid.point_data.set_array(-grid["flow"], "other")
    grid.GetPointData().SetActiveVectors(None)
    with pytest.raises(clabi.InputError, match=r"(?s)vectors=NAME.*'other'"):
        clabi.Tracer(grid)
    for vectors in ["flow", ["u", "v", "w"]]:
        assert_helix(clabi.Tracer(grid, vectors=vectors).trace(SEED, **FORWARD)[0])
    for vectors, message in [("gone", "no array 'gone'"), ("u", "two or three")]:
        with pytest.raises(clabi.InputError, match=message):
            clabi.Tracer(grid, vectors=vectors)


def test_active_scalars_stay_active_and_a_grid_takes_seeds():
    grid = image()
    grid.point_data["other"] = grid.points[:, 0]
    grid.point_data.set_scalars(grid.points[:, 2], "height")
    seeds = clabi.lattice_seeds(grid, 2)
    np.testing.assert_allclose(abs(seeds), np.ones((8, 3)))
    lines = clabi.trace(grid, seeds)
    np.testing.assert_allclose(lines.point_data.active_scalars, lines.points[:, 2], atol=1e-5)
