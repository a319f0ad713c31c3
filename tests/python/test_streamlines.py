"""clabi.streamlines and streamlines_from_source beside PyVista's."""

import inspect

import clabi
import numpy as np
import pytest
from flows import CUBE, codes_of, flow_at, warped
from numpy.testing import assert_allclose, assert_array_equal

pv = pytest.importorskip("pyvista")

SEEDS = pv.PolyData([(1.0, 0, 0), (0.1, 0.4, 0.3)])


def filled(dataset):
    dataset["count"] = np.full(dataset.n_points, 3, np.int16)
    dataset["time"] = dataset.points @ (1, 2, 3)
    dataset["flow"] = flow_at(dataset.points)
    return dataset


DATASETS = {
    "image": lambda: pv.ImageData(dimensions=(9, 17, 9), origin=[-2] * 3, spacing=(0.5, 0.25, 0.5)),
    "rectilinear": lambda: pv.RectilinearGrid(CUBE, CUBE[::2], CUBE),
    "hexahedra": lambda: pv.StructuredGrid(*warped(3)).cast_to_unstructured_grid(),
}


def cube():
    return filled(DATASETS["image"]())


def both(dataset, **options):
    ours = clabi.streamlines_from_source(dataset, SEEDS, "flow", **options)
    return ours, dataset.streamlines_from_source(SEEDS, "flow", **options)


def ends(lines):
    return np.array([cell.points[[0, -1]] for cell in lines.cell])


@pytest.mark.parametrize("name", ["streamlines", "streamlines_from_source"])
def test_the_arguments_are_pyvistas(name):
    def listed(function):
        parameters = list(inspect.signature(function).parameters.values())[1:]
        return [(p.name, p.default) for p in parameters if p.kind == p.POSITIONAL_OR_KEYWORD]

    assert listed(getattr(clabi, name)) == listed(getattr(pv.DataSetFilters, name))


@pytest.mark.parametrize("kind", DATASETS)
def test_fixed_steps_give_pyvistas_points_and_arrays(kind):
    steps = {"integrator_type": 4, "step_unit": "l", "initial_step_length": 0.02, "max_steps": 50}
    ours, theirs = both(filled(DATASETS[kind]()), **steps, rotation_scale=2)
    assert_array_equal(ours.lines, theirs.lines)
    assert_allclose(ours.points, theirs.points, atol=2e-3)
    for own, other in (ours.point_data, theirs.point_data), (ours.cell_data, theirs.cell_data):
        assert {n: own[n].dtype for n in own} == {n: other[n].dtype for n in other}
        for name in other:
            assert_allclose(own[name], other[name], atol=0.03, err_msg=name)
    assert ours.active_scalars_name == theirs.active_scalars_name
    assert ours.active_vectors_name == theirs.active_vectors_name


@pytest.mark.parametrize("kind", DATASETS)
def test_steps_in_cells_reach_as_far_as_pyvistas(kind):
    steps = {"integrator_type": 4, "initial_step_length": 0.05, "max_steps": 20}
    ours, theirs = both(filled(DATASETS[kind]()), **steps, integration_direction="backward")
    assert_array_equal(ours.lines, theirs.lines)
    assert_allclose(ends(ours), ends(theirs), atol=0.03)


def test_the_defaults_run_to_the_edge_and_leave_the_dataset_alone():
    dataset = cube()
    before = dataset.copy()
    lines = clabi.streamlines(dataset, start_position=(1, 0, 0), compute_vorticity=False)
    assert dataset == before
    assert_allclose(
        ends(lines)[:, 1], [(np.cos(t), np.sin(t) / 2, t / 4) for t in (8, -8)], 0, 2e-3
    )
    assert lines["ReasonForTermination"].tolist() == [1, 1]
    assert set(lines.point_data) == {"count", "time", "flow", "IntegrationTime"}
    assert lines.tube(radius=0.1).n_cells > 0


def test_the_sources_are_pyvistas():
    line = {"pointa": (0.2, 0, 0), "pointb": (1, 0, 0), "n_points": 4, "return_source": True}
    line |= {"max_length": 1, "integrator_type": 4, "initial_step_length": 0.05}
    lines, source = clabi.streamlines(cube(), "flow", **line)
    theirs, their_source = cube().streamlines("flow", **line)
    assert_array_equal(source.points, their_source.points)
    assert_array_equal(lines["SeedIds"], theirs["SeedIds"])
    assert_allclose(ends(lines), ends(theirs), atol=0.03)
    starts = ends(clabi.streamlines(cube(), "flow", (1, 0, 0), 0.1, 7))[:, 0]
    assert len(starts) == 14 and np.linalg.norm(starts - (1, 0, 0), axis=1).max() <= 0.1


def test_what_cannot_be_honoured_is_told():
    for wrong in {"surface_streamlines": True}, {"max_time": 1}, {"integrator_type": 3}:
        with pytest.raises(ValueError, match=next(iter(wrong))):
            clabi.streamlines(cube(), **wrong)
    assert codes_of(clabi.streamlines, cube(), max_error=1e-12) == ["option_unheeded"]
    with pytest.warns(clabi.ClabiWarning, match="outside"):
        assert clabi.streamlines(cube(), start_position=(9, 9, 9)).n_points == 0
