"""What VTK writes is read with the values that VTK holds."""

import json
import re
import zlib

import numpy as np
import pytest
from vtk_files import write

vtk = pytest.importorskip("vtk")
numpy_support = pytest.importorskip("vtk.util.numpy_support")
to_numpy = numpy_support.vtk_to_numpy

AXES = [np.array([0, 1, 3, 4, 8, 9, 11.0]), np.array([5, 4, 2, 1, -2.0]), np.array([1, 2, 4, 8.0])]
EXTENT = (-2, 4, 1, 5, 0, 3)
KINDS = {"vti": "ImageData", "vtr": "RectilinearGrid", "vts": "StructuredGrid"}


def to_vtk(values, name=None):
    array = numpy_support.numpy_to_vtk(values, deep=True)
    array.SetName(name)
    return array


def random_grid(suffix):
    data = getattr(vtk, "vtk" + KINDS[suffix])()
    data.SetExtent(EXTENT)
    if suffix == "vti":
        data.SetOrigin(1, 2, 3)
        data.SetSpacing(0.5, 2, 0.25)
    elif suffix == "vtr":
        for letter, axis in zip("XYZ", AXES, strict=True):
            getattr(data, f"Set{letter}Coordinates")(to_vtk(axis))
    else:
        z, y, x = np.meshgrid(*AXES[::-1], indexing="ij")
        data.SetPoints(vtk.vtkPoints())
        data.GetPoints().SetData(to_vtk(np.stack([x, y, z], -1).reshape(-1, 3)))
    rng = np.random.default_rng(0)
    points, cells = data.GetNumberOfPoints(), data.GetNumberOfCells()
    data.GetPointData().AddArray(to_vtk(rng.integers(-99, 99, points, np.int16), "level"))
    data.GetPointData().AddArray(to_vtk(rng.normal(size=(points, 3)).astype("f4"), "velocity"))
    data.GetCellData().AddArray(to_vtk(rng.normal(size=(cells, 3)), "B field"))
    return data


def write_xml(data, path, settings=""):
    return write(getattr(vtk, f"vtkXML{KINDS[path.suffix[1:]]}Writer")(), data, path, settings)


def check_same(field, data, names, on_cells=False, rtol=1e-7):
    arrays = data.GetCellData() if on_cells else data.GetPointData()
    expected = np.column_stack([to_numpy(arrays.GetArray(name)) for name in names])
    assert field.on_cells == on_cells
    np.testing.assert_allclose(field.vectors.reshape(-1, 3), expected, rtol=rtol, atol=1e-30)
    nx, ny, nz = (len(axis) for axis in field.axes)
    assert nx * ny * nz == data.GetNumberOfPoints()
    for axis, stride in enumerate([1, nx, nx * ny]):
        theirs = [data.GetPoint(i * stride)[axis] for i in range(len(field.axes[axis]))]
        np.testing.assert_allclose(field.axes[axis], theirs, atol=1e-6 * np.abs(theirs).max())


def check_all(read_field, path, data, rtol=1e-7):
    field = read_field(path, "--array", "level")
    check_same(field, data, ["velocity"], rtol=rtol)
    levels = to_numpy(data.GetPointData().GetArray("level"))
    np.testing.assert_array_equal(field.arrays["level"].ravel(), levels)
    check_same(read_field(path, "--vectors", "B field"), data, ["B field"], True, rtol)


@pytest.mark.parametrize("suffix", KINDS)
@pytest.mark.parametrize("mode", ["SetDataModeToBinary", "", "EncodeAppendedDataOff"])
@pytest.mark.parametrize("compressor", ["None", "ZLib", "LZ4", "LZMA"])
def test_every_encoding(read_field, tmp_path, suffix, mode, compressor):
    data = random_grid(suffix)
    for width, order in [("32", "Big"), ("64", "Little"), ("32", "Little"), ("64", "Big")]:
        writer = getattr(vtk, f"vtkXML{KINDS[suffix]}Writer")()
        writer.SetBlockSize(240)
        settings = f"{mode} SetCompressorTypeTo{compressor} SetHeaderTypeToUInt{width}"
        path = write(writer, data, tmp_path / "f", f"{settings} SetByteOrderTo{order}Endian")
        field = read_field(path)
        check_same(field, data, ["velocity"])
        assert field.regions["in_file"] == (compressor == "None")
    check_all(read_field, path, data)


@pytest.mark.parametrize("suffix", KINDS)
@pytest.mark.parametrize("encoding", ["ASCII", "Binary"])
@pytest.mark.parametrize("version", [42, 51])
def test_legacy_files(read_field, tmp_path, suffix, encoding, version):
    data = random_grid(suffix)
    writer = vtk.vtkDataSetWriter()
    writer.SetFileVersion(version)
    path = write(writer, data, tmp_path / "f.vtk", f"SetFileTypeTo{encoding}")
    check_all(read_field, path, data, rtol=1e-5)


def test_a_legacy_file_with_an_extent(read_field, tmp_path):
    data = random_grid("vti")
    path = write(vtk.vtkStructuredPointsWriter(), data, tmp_path / "f.vtk", "WriteExtentOn")
    assert "EXTENT" in path.read_text()
    check_all(read_field, path, data, rtol=1e-5)


@pytest.mark.parametrize("suffix", KINDS)
def test_text_and_vtkhdf(read_field, tmp_path, suffix):
    data = random_grid(suffix)
    check_all(read_field, write_xml(data, tmp_path / f"f.{suffix}", "SetDataModeToAscii"), data)
    if vtk.vtkVersion.GetVTKMinorVersion() < 7 and vtk.vtkVersion.GetVTKMajorVersion() == 9:
        pytest.skip("this VTK does not write grids as VTKHDF")
    check_all(read_field, write(vtk.vtkHDFWriter(), data, tmp_path / "f.vtkhdf"), data)


def piece_of(data, extent, own):
    """With ghosts around the extent `own`, which hold nonsense."""
    piece = data.NewInstance()
    piece.DeepCopy(data)
    piece.Crop(extent)
    for arrays, cells in [(piece.GetPointData(), 0), (piece.GetCellData(), 1)]:
        ranges = [np.arange(extent[2 * a], extent[2 * a + 1] + 1 - cells) for a in (2, 1, 0)]
        x = np.meshgrid(*ranges, indexing="ij")[2].ravel()
        is_ghost = (x < own[0]) | (x > own[1] - cells)
        for i in range(arrays.GetNumberOfArrays()):
            to_numpy(arrays.GetArray(i))[is_ghost] = 77
        arrays.AddArray(to_vtk(is_ghost.astype("u1"), "vtkGhostType"))
    return piece


@pytest.mark.parametrize("suffix", KINDS)
def test_pieces_in_other_files_with_stale_ghosts(read_field, tool, tmp_path, suffix):
    data = random_grid(suffix)
    (tmp_path / "parts").mkdir()
    listed = []
    for i, (held, own) in enumerate([((-2, 2), (-2, 1)), ((0, 4), (1, 4))]):
        extent = (*held, *EXTENT[2:])
        piece = piece_of(data, extent, own)
        write_xml(piece, tmp_path / f"parts/{i}.{suffix}", "SetCompressorTypeToNone")
        listed.append(f'<Piece Extent="{" ".join(map(str, extent))}" Source="parts/{i}.{suffix}"/>')

    def parallel(pieces):
        kind = "P" + KINDS[suffix]
        (tmp_path / "f").write_text(
            f'<VTKFile type="{kind}"><{kind} WholeExtent="-2 4 1 5 0 3" Origin="1 2 3" '
            f'Spacing="0.5 2 0.25" GhostLevel="1">{"".join(pieces)}</{kind}></VTKFile>'
        )
        return tmp_path / "f"

    assert read_field(parallel(listed)).regions["in_file"]
    check_all(read_field, parallel(listed), data)
    check_all(read_field, parallel(listed[::-1]), data)
    for pieces, cause in [
        (listed[:1] * 2, "no Piece holds"),
        ([listed[0], listed[1].replace("1.", "9.")], f"'parts/9.{suffix}' is missing"),
    ]:
        assert cause in tool("clabi-dump-field", parallel(pieces), "out", status=2).stderr


@pytest.mark.parametrize("name", ["f.vti", "f.pvti"])
@pytest.mark.parametrize(("count", "compressor"), [(7, "ZLib"), (7, "None"), (20, "None")])
def test_pieces_as_vtk_cuts_them(read_field, tmp_path, name, count, compressor):
    source = vtk.vtkRTAnalyticSource()
    source.SetWholeExtent(-9, 9, -7, 8, 0, 11)
    gradient = vtk.vtkImageGradient()
    gradient.SetDimensionality(3)
    gradient.SetInputConnection(source.GetOutputPort())
    writer = vtk.vtkXMLPImageDataWriter() if name == "f.pvti" else vtk.vtkXMLImageDataWriter()
    writer.SetInputConnection(gradient.GetOutputPort())
    writer.SetNumberOfPieces(count)
    if name == "f.pvti":
        writer.SetEndPiece(count - 1)
        writer.SetGhostLevel(1)
    path = write(writer, None, tmp_path / name, f"SetCompressorTypeTo{compressor}")
    assert path.read_bytes().count(b"<Piece") == count
    gradient.UpdateWholeExtent()
    field = read_field(path)
    check_same(field, gradient.GetOutput(), ["RTDataGradient"])
    assert field.regions["in_file"] == (compressor == "None")


def test_one_large_compressed_block(read_field, tool, tmp_path):
    values = np.random.default_rng(0).integers(0, 9, (50, 90, 90, 3)).astype("<f4")
    packed = zlib.compress(values.tobytes(), 1)
    header = np.array([1, values.nbytes, values.nbytes, len(packed)], "<u4").tobytes()
    text = (
        b'<VTKFile type="ImageData" compressor="vtkZLibDataCompressor">'
        b'<ImageData WholeExtent="0 89 0 89 0 49"><Piece Extent="0 89 0 89 0 49"><PointData>'
        b'<DataArray Name="v" type="Float32" NumberOfComponents="3" format="appended" offset="0"/>'
        b'</PointData></Piece></ImageData><AppendedData encoding="raw">_%b</AppendedData></VTKFile>'
    )
    (tmp_path / "f.vti").write_bytes(text % (header + packed))
    np.testing.assert_array_equal(read_field("f.vti").vectors, values)
    (tmp_path / "f.vti").write_bytes(text % (header + packed[:-1] + bytes([packed[-1] ^ 1])))
    assert "block 1 of 'v' is damaged" in tool("clabi-dump-field", "f.vti", "o", status=2).stderr


def test_a_structured_grid_whose_indices_run_along_other_axes(read_field, tmp_path):
    data = random_grid("vts")
    points = to_numpy(data.GetPoints().GetData())
    points[:] = points[:, [2, 0, 1]]
    data.GetPointData().AddArray(to_vtk(points.copy(), "velocity"))
    field = read_field(write_xml(data, tmp_path / "f.vts"))
    z, y, x = np.meshgrid(*field.axes[::-1], indexing="ij")
    np.testing.assert_array_equal(field.vectors, np.stack([x, y, z], -1))


def test_what_vtk_hides_is_masked(read_field, tmp_path):
    data = random_grid("vts")
    data.BlankPoint(9)
    data.BlankCell(4)
    path = write_xml(data, tmp_path / "f.vts")
    cells = read_field(path, "--vectors", "B field")
    hidden = [not data.IsCellVisible(i) for i in range(data.GetNumberOfCells())]
    assert np.isnan(cells.vectors[..., 0]).ravel().tolist() == hidden
    assert "--mask none" in cells.notes
    check_same(read_field(path, "--mask", "none"), data, ["velocity"])


@pytest.mark.parametrize(
    ("suffix", "settings"),
    [("vtr", ""), ("vti", "SetDataModeToAscii"), ("vti", "SetDataModeToBinary"), ("vtk", "")],
)
def test_declared_coordinates_are_followed(tool, tmp_path, suffix, settings):
    data = random_grid("vti" if suffix == "vti" else "vtr")
    system = vtk.vtkStringArray()
    system.SetName("coordinate_system")
    system.InsertNextValue("Spherical")
    data.GetFieldData().AddArray(system)
    writer = vtk.vtkDataSetWriter() if suffix == "vtk" else vtk.vtkXMLDataSetWriter()
    path = write(writer, data, tmp_path / f"f.{suffix}", settings)
    assert "colatitude runs from" in tool("clabi-dump-field", path, "o", status=2).stderr


@pytest.mark.parametrize("settings", ["", "EncodeAppendedDataOff SetCompressorTypeToNone"])
def test_a_file_cut_anywhere_in_its_data_is_refused(tool, tmp_path, settings):
    path = write_xml(random_grid("vti"), tmp_path / "f.vti", settings)
    whole = path.read_bytes()
    for size in np.linspace(50, whole.rindex(b"</AppendedData>") - 12, 12).astype(int):
        path.write_bytes(whole[:size])
        said = tool("clabi-dump-field", path, "o", status=2).stderr
        assert re.search(r"f\.vti, (line|byte) \d+: .*(cut short|too soon)", said)


@pytest.mark.parametrize(
    ("name", "arrays", "on_cells"),
    [
        ("carotid.vtk", "vectors", False),
        ("Plane.vtk", "Velocity", False),
        ("chem_cgk_input.vtk", "velocity", True),
        ("RectGrid2.vtk", "vectors", False),
        ("data.0001.vtk", "vx1,vx2,vx3", True),
        ("kitchen.vtk", "velocity", False),
        ("office.binary.vtk", "vectors", False),
        ("1.vti", "ImageScalars", False),
        ("RectilinearGrid.vtr", "X Velocity,Y Velocity,Z Velocity", True),
        ("pointdata_appended_binary_with_trailing_whitespace.vtr", "velocity [cm/yr]", False),
    ],
)
def test_real_files_need_no_flags(read_field, streamlines, real_field, name, arrays, on_cells):
    path = real_field(name)
    reader = vtk.vtkXMLGenericDataObjectReader()
    if path.suffix == ".vtk":
        reader = vtk.vtkDataSetReader()
        reader.ReadAllScalarsOn()
        reader.ReadAllVectorsOn()
    reader.SetFileName(str(path))
    reader.Update()
    data = reader.GetOutput()
    check_same(read_field(path), data, arrays.split(","), on_cells, rtol=2e-7)
    info = json.loads(streamlines(path, "--info", "--json").stdout)
    np.testing.assert_allclose(info["bounds"], data.GetBounds(), rtol=1e-6, atol=1e-7)
    for array in info["arrays"]:
        held = data.GetCellData() if array["centering"] == "cells" else data.GetPointData()
        theirs = held.GetArray(array["name"]).GetRange(0 if array["components"] == 1 else -1)
        np.testing.assert_allclose(array["range"], theirs, rtol=1e-6)


@pytest.mark.parametrize("suffix", KINDS)
@pytest.mark.parametrize("spelling", ["append", "binary"])
def test_an_offset_makes_an_array_appended(read_field, tmp_path, suffix, spelling):
    data = random_grid(suffix)
    path = write_xml(data, tmp_path / f"a.{suffix}")
    path.write_text(path.read_text().replace('"appended"', f'"{spelling}"'))
    check_same(read_field(path), data, ["velocity"])


@pytest.mark.parametrize("suffix", KINDS)
def test_time_steps_in_one_file(read_field, refused, tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    data = random_grid(suffix)
    velocity = data.GetPointData().GetArray("velocity")
    writer = getattr(vtk, f"vtkXML{KINDS[suffix]}Writer")()
    writer.SetInputData(data)
    writer.SetFileName(str(path))
    writer.SetNumberOfTimeSteps(3)
    writer.Start()
    steps = []
    for time in range(3):
        to_numpy(velocity)[:] += 1
        velocity.Modified()
        steps.append(to_numpy(velocity).copy())
        writer.WriteNextTime(time / 2)
    writer.Stop()

    for index, expected in enumerate(steps):
        field = read_field(path, "--select", f"time={index}")
        np.testing.assert_array_equal(field.vectors.reshape(-1, 3), expected)
        assert not field.warnings
    first = read_field(path)
    np.testing.assert_array_equal(first.vectors.reshape(-1, 3), steps[0])
    assert "first of its 3" in first.warnings
    refused(path, "0 to 2", flags=["--select", "time=3"])
