"""Meshes from the library's readers and from VTK's."""

import os
import sys
from pathlib import Path

import clabi
import numpy as np
import pytest
from flows import FORWARD, SEED, assert_helix, flow_at, helix, warped

pv = pytest.importorskip("pyvista")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def line(path, seed=SEED, **options):
    return clabi.trace(path, seed, **FORWARD, **options)[0]


def test_a_list_of_paths_has_the_blocks_of_one_field():
    grid = pv.StructuredGrid(*warped(3))
    grid["flow"], grid["x"] = -flow_at(grid.points), grid.points[:, 0]
    parts = [grid.extract_subset([*ends, 0, 8, 0, 8]) for ends in [(0, 4), (4, 8)]]
    parts[0].save("left.vts")
    parts[1].cast_to_unstructured_grid().save("right.vtu")
    assert_helix(line(["left.vts", Path("right.vtu")], vector_scale=-1))
    tracer = clabi.Tracer(("left.vts", "right.vtu"), arrays=["x"])
    tracer.set_vectors(-np.concatenate([part["flow"] for part in parts]))
    lines = tracer.trace(SEED, **FORWARD, attributes="x")
    assert_helix(lines[0])
    np.testing.assert_allclose(lines.attributes["x"], lines.points[:, 0], atol=1e-5)


def write_plot3d(rank, dtype, has_markers, blocks, has_blanking):
    """The helix in `blocks` blocks, with a density that varies. No dtype stands for text."""
    whole = warped(rank)
    cuts = [slice(None)] if blocks == 1 else [slice(5), slice(4, None)]
    meshes = [[each[cut] for each in whole] for cut in cuts]
    header = [[[blocks]]] * (blocks > 1) + [[mesh[0].shape for mesh in meshes]]
    grid, solution = [*header], [*header]
    for mesh in meshes:
        density = 3 + mesh[0]
        grid.append(mesh + [np.ones(density.shape, int)] * has_blanking)
        momentum = [density * each for each in helix(*[*mesh, density][:3])[:rank]]
        solution += [[[0.5, 0, 1e6, 0]], [density, *momentum, density]]
    for name, records in [("flow.xyz", grid), ("flow.q", solution)]:
        with Path(name).open("wb") as file:
            for record in records:
                runs = [np.ravel(each, "F") for each in record]
                if dtype is None:
                    file.writelines(f"{' '.join(map(str, run))}\n".encode() for run in runs)
                    continue
                integer = f"{dtype[0]}i4"
                data = b"".join(
                    r.astype(dtype if r.dtype.kind == "f" else integer).tobytes() for r in runs
                )
                marker = np.array(len(data), integer).tobytes() * has_markers
                file.write(marker + data + marker)


@pytest.mark.parametrize(
    "layout",
    [
        (3, None, False, 2, False),
        (2, None, False, 1, True),
        (3, "<f8", True, 2, True),
        (3, ">f4", False, 1, True),
        (2, ">f4", True, 1, False),
        (2, "<f8", False, 2, False),
    ],
    ids=str,
)
def test_the_layout_of_plot3d_is_found(layout):
    write_plot3d(*layout)
    for paths in [["flow.q", "flow.xyz"], "flow.xyz"]:
        assert_helix(line(paths, SEED[: layout[0]]))
    for name, message in [("flow.q", "too short"), ("flow.xyz", "whole grid")]:
        os.truncate(name, Path(name).stat().st_size - 400)
        with pytest.raises(clabi.InputError, match=message):
            clabi.read_field(["flow.xyz", "flow.q"])


def write_ensight():
    """The helix at the last of two times, and its reverse at the first."""

    def column(values):
        return "".join(f"{each:12.5e}\n" for each in np.ravel(values))

    xyz = [each.T for each in warped(3)]
    start = "helix\nmesh\nnode id off\nelement id off\npart\n1\nfluid\nblock\n"
    Path("flow.geo").write_text(start + f"{9:10}" * 3 + "\n" + column(xyz))
    for time, sign in enumerate([-1, 1]):
        Path(f"U{time}").write_text("U\npart\n1\nblock\n" + column(sign * np.array(helix(*xyz))))
    Path("flow.case").write_text(
        "FORMAT\ntype: ensight gold\nGEOMETRY\nmodel: flow.geo\nVARIABLE\n"
        "vector per node: 1 U U*\nTIME\ntime set: 1\nnumber of steps: 2\n"
        "filename start number: 0\nfilename increment: 1\ntime values: 0 0.5\n"
    )


def test_the_last_time_is_the_default():
    write_ensight()
    with pytest.warns(clabi.ClabiWarning, match="time is 0.5, the last of its 2"):
        assert_helix(line("flow.case"))
    assert_helix(line("flow.case", select={"time": 0}, vector_scale=-1))
    for select, message in [({"time": 2}, "0 to 1"), ({"level": 0}, "only 'time'")]:
        with pytest.raises(clabi.InputError, match=message):
            clabi.read_field("flow.case", select=select)


def test_what_vtk_would_print_is_the_error(capfd):
    write_ensight()
    Path("flow.geo").unlink()
    with pytest.raises(clabi.InputError, match=r"flow\.case: VTK cannot read it as EnSight"):
        clabi.read_field("flow.case")
    assert capfd.readouterr().err == ""


def test_without_vtk_the_error_says_how_to_get_it(monkeypatch):
    write_ensight()
    monkeypatch.setitem(sys.modules, "vtkmodules.vtkIOEnSight", None)
    with pytest.raises(clabi.InputError, match="pip install vtk"):
        clabi.read_field("flow.case")


def test_xdmf_is_read_unless_it_would_crash_vtk():
    x, y, z = warped(3)
    points = np.stack([x, y, z], axis=-1).reshape(-1, 3)

    def write(vectors):
        Path("flow.xdmf").write_text(
            '<Xdmf Version="2.0"><Domain><Grid>'
            '<Topology TopologyType="3DSMesh" Dimensions="9 9 9"/>'
            f'<Geometry GeometryType="XYZ">{inline(points)}</Geometry>'
            f'<Attribute Name="U" AttributeType="Vector">{vectors}</Attribute>'
            "</Grid></Domain></Xdmf>"
        )

    def inline(values):
        return f'<DataItem Dimensions="9 9 9 3">{" ".join(map(str, values.ravel()))}</DataItem>'

    write(inline(flow_at(points)))
    assert_helix(line("flow.xdmf"))
    for place, message in [("gone.h5:/U", "beside it"), ("a.h5:/U|0:1:3:3", "save the field")]:
        write(f'<DataItem Format="HDF" Dimensions="9 9 9 3">{place}</DataItem>')
        with pytest.raises(clabi.InputError, match=message):
            clabi.read_field("flow.xdmf")


FIELDS = Path(__file__).resolve().parents[3] / "shared" / "fields"
# Each with the vectors, where the default would be another array or a guess.
REAL_MESHES = {
    "bend_wall_shear_su2.vtu": "Skin_Friction_Coefficient",
    "can_hexes.hdf": "VEL",
    "cavity_ensight/cavity.case": None,
    "cavity_ensight/cavity_with_quotes_in_filenames.case": None,
    "cavity_foamtovtk.vtk": None,
    "cavity_openfoam/case.foam": None,
    "cavity_triangles.tec": None,
    "channel_12block.cgns": None,
    "channel_tets_dumux.vtu": None,
    "column_openfoam_binary": None,
    "comb.vts": None,
    "combustor_3block/*.vts": None,
    "convection_moose.e": None,
    "cylinder_openfoam_poly": None,
    "enzo_amr/moving7_0010": None,
    "fin_2block_plot3d/multi-ascii.*": None,
    "fin_2block_plot3d/multi-bin-2D.*": None,
    "fin_2block_plot3d/multi-bin-C.*": None,
    "fin_2block_plot3d/multi-bin.*": None,
    "fire_ug.vtu": None,
    "lox_post_plot3d/*.bin": None,
    "pipe_quadratic_tets.vtk": None,
    "polygons_pvtu/*.pvtu": "pvector",
    "sphere_surface_machline.vtk": "v",
    "step_2d_vtm/bfs.vtm": None,
}


def real(pattern):
    return sorted(FIELDS.glob(pattern)) or pytest.skip(f"{pattern} is not in ../shared/fields")


@pytest.mark.filterwarnings("ignore::clabi.ClabiWarning")
@pytest.mark.parametrize("pattern", REAL_MESHES)
def test_lines_follow_the_vectors_of_a_real_mesh(pattern):
    options = {"direction": "forward", "max_steps": 20, "attributes": "velocity"}
    lines = clabi.trace(real(pattern), vectors=REAL_MESHES[pattern], **options)
    assert clabi.Reason.seed_outside not in lines.reason_forward
    starts = np.delete(np.arange(len(lines.points)), lines.offsets[1:] - 1)
    steps, velocity = lines.points[starts + 1] - lines.points[starts], lines.attributes["velocity"]
    assert len(starts) > 50
    assert np.mean((steps * (velocity[starts] + velocity[starts + 1])).sum(axis=1) > 0) > 0.9


def test_the_real_plot3d_in_text_has_the_field_of_its_binary_twin():
    text, binary = (real(f"fin_2block_plot3d/multi-{form}.*") for form in ["ascii", "bin"])
    seeds = clabi.random_seeds(clabi.read_field(binary), 20)
    ours, theirs = (clabi.trace(each, seeds, step=0.25, max_steps=1) for each in (text, binary))
    np.testing.assert_allclose(ours.points, theirs.points, atol=1e-3)


@pytest.mark.filterwarnings("ignore::clabi.ClabiWarning")
def test_a_real_series_has_flow_after_its_first_time():
    lines = clabi.trace(real("fracture_ogs_pvd/*.pvd"))
    assert clabi.Reason.left_domain in lines.reason_forward


def test_the_real_xdmf_is_refused():
    with pytest.raises(clabi.InputError, match=r"XDMF cannot read.*\.vtu"):
        clabi.read_field(real("fracture_ogs_xdmf/*.xdmf"))
