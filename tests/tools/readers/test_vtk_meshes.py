"""Meshes in VTK's formats are read with the points, cells and values that VTK holds."""

import re

import numpy as np
import pytest
from vtk_files import read_with, write
from vtk_meshes import (
    add_array,
    as_points,
    cells_of_type,
    check_mesh,
    image,
    leaves,
    mixed_cells,
    model,
    sheared_grid,
    surface,
    to_numpy,
)

xml = pytest.importorskip("vtkmodules.vtkIOXML")
legacy = pytest.importorskip("vtkmodules.vtkIOLegacy")

MESHES = {
    "mixed": mixed_cells,
    "tetrahedra": lambda: cells_of_type(10),
    "surface": surface,
    "sheared": sheared_grid,
}


def save(data, path, settings="SetDataModeToAscii"):
    return write(xml.vtkXMLDataSetWriter(), data, path, settings)


def save_legacy(data, path, version=42, settings=""):
    writer = legacy.vtkDataSetWriter()
    writer.SetFileVersion(version)
    return write(writer, data, path, settings)


def edit(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text(), count=1, flags=re.DOTALL)
    assert count == 1
    path.write_text(text)
    return path


def check_both(read_field, path, blocks, *flags):
    check_mesh(read_field(path, *flags), blocks)
    check_mesh(read_field(path, "--vectors", "B", *flags), blocks, "B")


def set_of(path, kind, body):
    path.write_text(f'<VTKFile type="{kind}"><{kind}>{body}</{kind}></VTKFile>')
    return path


@pytest.mark.parametrize("mesh", MESHES)
@pytest.mark.parametrize(
    "settings",
    [
        "SetDataModeToAscii",
        "SetDataModeToBinary SetIdTypeToInt32",
        "SetCompressorTypeToLZ4 SetHeaderTypeToUInt64",
        "EncodeAppendedDataOff SetCompressorTypeToNone SetByteOrderToBigEndian",
    ],
)
def test_xml(read_field, tmp_path, mesh, settings):
    data = MESHES[mesh]()
    check_both(read_field, save(data, tmp_path / "f", settings), [data])


@pytest.mark.parametrize("mesh", MESHES)
@pytest.mark.parametrize("encoding", ["ASCII", "Binary"])
@pytest.mark.parametrize("version", [42, 51])
def test_legacy(read_field, tmp_path, mesh, encoding, version):
    data = MESHES[mesh]()
    # VTK then writes METADATA after the points.
    data.GetPoints().GetData().GetRange(-1)
    path = save_legacy(data, tmp_path / "f.vtk", version, f"SetFileTypeTo{encoding}")
    check_both(read_field, path, [data])


def test_legacy_cell_data_begins_with_the_lines_wherever_they_are_listed(read_field, tmp_path):
    path = tmp_path / "f.vtk"
    path.write_text(
        "# vtk DataFile Version 2.0\n\nASCII\nDATASET POLYDATA\nPOINTS 3 float\n0 0 0 1 0 0 0 1 0\n"
        "POLYGONS 1 4\n3 0 1 2\nLINES 1 3\n2 0 1\nCELL_DATA 2\nVECTORS v float\n1 2 3 4 5 6\n"
    )
    check_mesh(read_field(path), [read_with(legacy.vtkPolyDataReader(), path)], "v")


def test_polyhedra_as_vtk_wrote_them_before_9_4(read_field, tmp_path):
    data = mixed_cells()
    stream, ends = [], []
    for i in range(data.GetNumberOfCells()):
        if data.GetCellType(i) == 42:
            ids = data.GetCell(i).GetPointIds().NewInstance()
            data.GetFaceStream(i, ids)
            stream += [ids.GetId(n) for n in range(ids.GetNumberOfIds())]
        ends.append(len(stream) if data.GetCellType(i) == 42 else -1)
    arrays = "".join(
        f'<DataArray type="Int64" Name="{name}" format="ascii">{" ".join(map(str, of))}</DataArray>'
        for name, of in [("faces", stream), ("faceoffsets", ends)]
    )
    path = save(data, tmp_path / "f.vtu")
    if "face_connectivity" in path.read_text():
        edit(path, '<DataArray type="Int64" Name="face_connectivity".*(?=</Cells>)', arrays)
    check_both(read_field, path, [data])


def test_degrees_that_differ_by_direction_are_refused(read_field, refused, tmp_path):
    data = cells_of_type(72, 3)
    add_array(data.GetCellData(), "HigherOrderDegrees", [[3, 3, 3], [3, 3, 3]])
    check_mesh(read_field(save(data, tmp_path / "f.vtu")), [data])
    add_array(data.GetCellData(), "HigherOrderDegrees", [[3, 3, 3], [1, 3, 7]])
    refused(save(data, tmp_path / "f.vtu"), "cell 1 has the degree 1", "Tessellate")


@pytest.mark.parametrize("mesh", ["mixed", "sheared"])
def test_flagged_cells_are_hidden(read_field, tmp_path, mesh):
    data = MESHES[mesh]()
    cells, points = np.zeros(data.GetNumberOfCells(), "u1"), np.ones(data.GetNumberOfPoints(), "u1")
    cells[2:6] = [1, 8, 32, 16]
    points[-1] = 2
    add_array(data.GetCellData(), "vtkGhostType", cells)
    add_array(data.GetPointData(), "vtkGhostType", points)
    path = save(data, tmp_path / "f")
    at_last_point = 1 if mesh == "mixed" else len(cells) - 1
    check_mesh(read_field(path), [data], hidden={2, 3, 4, at_last_point})
    check_mesh(read_field(path, "--mask", "none"), [MESHES[mesh]()], hidden={2, 3})


def test_a_mask_on_points_masks_the_cells_at_them(read_field, tmp_path):
    data = cells_of_type(10)
    add_array(data.GetPointData(), "solid", np.eye(data.GetNumberOfPoints())[0])
    field = read_field(save(data, tmp_path / "f.vtu"), "--vectors", "B", "--mask", "solid")
    assert np.isnan(field.vectors[0, 0, :, 0]).tolist() == [0 in cell for cell in field.cells]


def test_two_components_lie_in_a_plane_and_else_get_a_warning(read_field, refused, tmp_path):
    data = cells_of_type(5)
    data.SetPoints(as_points(to_numpy(data.GetPoints().GetData())[:, [0, 2, 1]]))
    add_array(data.GetPointData(), "velocity", np.tile([1.0, 2], (data.GetNumberOfPoints(), 1)))
    field = read_field(save(data, tmp_path / "f.vtu"))
    assert (field.vectors == [1, 0, 2]).all()
    assert not field.warnings
    to_numpy(data.GetPoints().GetData())[0, 1] = 0.5
    assert "no third component" in read_field(save(data, tmp_path / "f.vtu")).warnings
    refused("f.vtu", "--spacing does not apply", flags=["--spacing", "1,1,1"])


def test_numbered_components_on_a_curvilinear_grid_get_a_warning(read_field, tmp_path):
    data = sheared_grid((3, 3, 1))
    for name in ["vx1", "vx2"]:
        add_array(data.GetCellData(), name, np.ones(4))
    field = read_field(save_legacy(data, tmp_path / "f.vtk"), "--vectors", "vx1,vx2")
    assert "taken to be along x, y and z" in field.warnings


def test_pieces_in_one_file_and_in_several(read_field, tmp_path):
    for kind, blocks in [
        ("UnstructuredGrid", [mixed_cells(), model.vtkUnstructuredGrid(), cells_of_type(13)]),
        ("PolyData", [surface(), model.vtkPolyData(), surface(11)]),
    ]:
        paths = [save(data, tmp_path / str(i)) for i, data in enumerate(blocks)]
        listed = "".join(f'<Piece Source="{path.name}"/>' for path in paths)
        check_both(read_field, set_of(tmp_path / "p", f"P{kind}", listed), blocks[::2])
        pieces = "".join(re.search("(?s)<Piece.*</Piece>", p.read_text())[0] for p in paths)
        check_both(read_field, set_of(tmp_path / "f", kind, pieces), blocks[::2])


def test_nested_blocks_of_every_kind(read_field, tmp_path):
    blocks = [mixed_cells(), image(), sheared_grid(), surface()]
    inner, outer = model.vtkMultiBlockDataSet(), model.vtkMultiBlockDataSet()
    inner.SetBlock(0, blocks[1])
    inner.SetBlock(2, blocks[2])
    for i, block in enumerate([blocks[0], inner, blocks[3]]):
        outer.SetBlock(i, block)
    path = write(xml.vtkXMLMultiBlockDataWriter(), outer, tmp_path / "f.vtm")
    check_both(read_field, path, blocks)

    for boundary_or_not, is_told in [(blocks[3], False), (blocks[1], True)]:
        boundary_or_not.GetPointData().RemoveArray("velocity")
        blocks.remove(boundary_or_not)
        field = read_field(write(xml.vtkXMLMultiBlockDataWriter(), outer, path))
        check_mesh(field, blocks)
        assert ("left out for lack of 'velocity'" in field.warnings) == is_told


def test_a_boundary_does_not_decide_the_centering(read_field, tmp_path):
    volume, boundary = cells_of_type(10), surface()
    add_array(boundary.GetPointData(), "B", np.ones((9, 3)))
    body = "".join(
        f'<DataSet file="{save(data, tmp_path / str(i)).name}"/>'
        for i, data in enumerate([boundary, volume])
    )
    field = read_field(set_of(tmp_path / "f.vtm", "vtkMultiBlockDataSet", body), "--vectors", "B")
    assert field.on_cells
    check_mesh(field, [boundary, volume], "B")


def test_a_collection_is_read_at_one_time(read_field, refused, tmp_path):
    meshes = [cells_of_type(10), cells_of_type(12), cells_of_type(13), image()]
    body = "".join(
        f'<DataSet timestep="{time}" part="{part}" file="{save(data, tmp_path / str(i)).name}"/>'
        for i, (data, time, part) in enumerate(zip(meshes, [2, 2, 0.5, 10], "0100", strict=True))
    )
    path = set_of(tmp_path / "f.pvd", "Collection", body)
    check_mesh(read_field(path, "--select", "time=0"), meshes[2:3])
    check_both(read_field, path, meshes[:2], "--select", "time=1")
    last = read_field(path)
    assert last.shape == [3, 4, 2]
    assert "time is at 10, the last of its 3" in last.warnings
    refused(path, "0 to 2", flags=["--select", "time=3"])


def test_time_steps_in_one_file(read_field, tmp_path):
    data = cells_of_type(10)
    writer = xml.vtkXMLUnstructuredGridWriter()
    writer.SetInputData(data)
    writer.SetFileName(str(tmp_path / "f.vtu"))
    writer.SetNumberOfTimeSteps(2)
    writer.Start()
    velocity = data.GetPointData().GetArray("velocity")
    for time in range(2):
        to_numpy(velocity)[:] += 1
        velocity.Modified()
        writer.WriteNextTime(time)
    writer.Stop()
    check_mesh(read_field("f.vtu", "--select", "time=1"), [data])


def test_amr_hides_the_cells_that_finer_ones_cover(read_field, tmp_path):
    levels = [image(shape=(4, 3, 3)), image((1, 0, 0), 0.5, (3, 3, 5))]
    body = "".join(
        f'<Block level="{i}"><DataSet file="{save(data, tmp_path / str(i)).name}"/></Block>'
        for i, data in enumerate(levels)
    )
    field = read_field(set_of(tmp_path / "f.vthb", "vtkOverlappingAMR", body))
    check_mesh(field, levels, hidden={1, 7})


def test_named_files_are_missing_outside_or_the_set_itself(read_field, refused, tmp_path):
    (tmp_path / "set").mkdir()
    save(cells_of_type(10), tmp_path / "out.vtu")
    (tmp_path / "private").write_text('<VTKFile type="secret"/>')

    def naming(name):
        return set_of(tmp_path / "set/f.vtm", "vtkMultiBlockDataSet", f'<DataSet file="{name}"/>')

    assert "outside its folder" in read_field(naming("../out.vtu")).warnings
    refused(naming("../private"), "its text is not quoted")
    refused(naming("gone.vtu"), "'gone.vtu' is missing")
    refused(naming("f.vtm"), "it has no cells")


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        (r'(?<=Name="connectivity")(.*?>\s*)0', r"\g<1>-1", "cell 0 names the point -1"),
        (r'(?<=Name="connectivity")(.*?>\s*)0', r"\g<1>0.5", "0.5 where a whole number"),
        (r'(?<=Name="offsets")(.*?>\s*)4', r"\g<1>5", "cell 0 has 5 points"),
        (r'(?<=Name="types")(.*?>\s*)10', r"\g<1>99", "cell 0 has the type 99"),
        (r'(?<=Name="types")(.*?>\s*)10', r"\g<1>42", "lacks Cells 'faceoffsets'"),
        ('NumberOfCells="', 'NumberOfCells="9999999', "more numbers than the file has room for"),
        ('NumberOfCells="24"', 'NumberOfCells="0"', "it has no cells"),
    ],
)
def test_bad_xml_cells_are_refused(refused, tmp_path, pattern, replacement, cause):
    refused(edit(save(cells_of_type(10), tmp_path / "f.vtu"), pattern, replacement), cause)


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        ("CELLS 24", "CELLS 25", "cell 24 reaches past"),
        ("CELL_DATA 24", "CELL_DATA 23", "the data is for 23 cells, but there are 24"),
        ("CELL_TYPES 24\n10", "CELL_TYPES 23", "24 cells, but 23 types"),
    ],
)
def test_bad_legacy_cells_are_refused(refused, tmp_path, pattern, replacement, cause):
    refused(edit(save_legacy(cells_of_type(10), tmp_path / "f.vtk"), pattern, replacement), cause)


@pytest.mark.parametrize(
    ("name", "vectors", "on_cells"),
    [
        ("comb.vts", "Momentum", False),
        ("fire_ug.vtu", "uvw", False),
        ("channel_tets_dumux.vtu", "velocity_liq (m/s)", True),
        ("bend_wall_shear_su2.vtu", "Skin_Friction_Coefficient", False),
        ("pipe_quadratic_tets.vtk", "velocity", False),
        ("cavity_foamtovtk.vtk", "U", False),
        ("sphere_surface_machline.vtk", "v", True),
        ("step_2d_vtm/bfs.vtm", "UMean", True),
    ],
)
def test_real_meshes_need_no_flags(read_field, real_field, name, vectors, on_cells):
    path = real_field(name)
    reader = xml.vtkXMLGenericDataObjectReader()
    if path.suffix == ".vtk":
        reader = legacy.vtkDataSetReader()
        reader.ReadAllVectorsOn()
    field = read_field(path)
    assert field.on_cells == on_cells
    check_mesh(field, leaves(read_with(reader, path)), vectors)


@pytest.mark.parametrize(("speed", "height", "chosen"), [(0, 1, 7), (2, 1, 2), (0, 0, 0)])
def test_a_curved_wall_at_rest_gives_its_shear_stress(read_field, tmp_path, speed, height, chosen):
    (tmp_path / "wall.vtk").write_text(
        "# vtk DataFile Version 3.0\nwall\nASCII\nDATASET POLYDATA\n"
        f"POINTS 4 float\n0 0 0 1 0 0 0 1 0 1 1 {height}\nPOLYGONS 2 8\n3 0 1 2\n3 1 3 2\n"
        f"POINT_DATA 4\nVECTORS U float\n{f'{speed} 0 0 ' * 4}\n"
        f"VECTORS wallShearStress float\n{'7 0 0 ' * 4}\n"
    )
    field = read_field("wall.vtk")
    assert (field.vectors[..., 0] == chosen).all()
    assert ("as on a wall" in field.warnings) == (chosen == 7)


def test_real_sets_of_files(read_field, real_field):
    def held(paths):
        return [read_with(xml.vtkXMLGenericDataObjectReader(), path) for path in sorted(paths)]

    folder = real_field("polygons_pvtu")
    field = read_field(*folder.glob("*.pvtu"), "--vectors", "pvector")
    check_mesh(field, held(folder.glob("*.vtu")), "pvector")
    folder = real_field("fracture_ogs_pvd")
    field = read_field(*folder.glob("*.pvd"), "--select", "time=1")
    check_mesh(field, held(folder.glob("*/*_0_1.vtu")), "darcy_velocity")
    paths = sorted(real_field("combustor_3block").glob("*.vts"))
    check_mesh(read_field(paths[0], "--part", *paths[1:]), held(paths), "Momentum")
