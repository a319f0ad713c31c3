"""Files that VTK wrote go in, and VTK opens what comes out."""

import json

import numpy as np
import pytest
from vtk_files import read_with, write

vtk = pytest.importorskip("vtk")
numpy_support = pytest.importorskip("vtk.util.numpy_support")
to_numpy = numpy_support.vtk_to_numpy


def read(path):
    readers = {
        ".vtp": vtk.vtkXMLPolyDataReader,
        ".vti": vtk.vtkXMLImageDataReader,
        ".vtk": vtk.vtkStructuredPointsReader,
    }
    return read_with(readers[path.suffix](), path)


def cell_points(data, cell):
    return to_numpy(data.GetCell(cell).GetPoints().GetData()).copy()


def cell_array(data, name):
    return to_numpy(data.GetCellData().GetArray(name)).tolist()


def rotating_image(origin=(0, 0, 0), spacing=1.0, tilt=0.0):
    """Circles about the z axis through `origin`, with other arrays around the vectors."""
    image = vtk.vtkImageData()
    image.SetExtent(-16, 16, -12, 12, -6, 6)
    image.SetOrigin(origin)
    image.SetSpacing(spacing, spacing, spacing)
    c, s = np.cos(tilt), np.sin(tilt)
    image.SetDirectionMatrix(1, 0, 0, 0, c, -s, 0, s, c)
    p = np.array([image.GetPoint(i) for i in range(image.GetNumberOfPoints())]) - origin
    arrays = {
        "height": p[:, 2].astype(np.int16),
        "air velocity": np.column_stack([-p[:, 1], p[:, 0], 0 * p[:, 0]]),
        "position": p.astype(np.float32),
    }
    for name, values in arrays.items():
        array = numpy_support.numpy_to_vtk(values, deep=True)
        array.SetName(name)
        array.SetComponentName(0, "first")
        array.GetRange(-1)  # leaves an information key to be written
        image.GetPointData().AddArray(array)
    notes = vtk.vtkStringArray()
    notes.SetName("notes")
    for note in ["two words", "x" * 100]:
        notes.InsertNextValue(note)
    image.GetFieldData().AddArray(notes)
    return image


def check_circle(streamlines, field, origin=(0, 0, 0), spacing=1.0):
    seed = ",".join(map(str, np.add(origin, [10 * spacing, 0, 0])))
    flags = ["--direction", "forward", "--step", "0.5", "--max-steps", "120", "-o", "l.vtp"]
    streamlines(field, "--seed", seed, *flags)
    angles = np.linspace(0, 6, 121)
    circle = 10 * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    points = cell_points(read(field.parent / "l.vtp"), 0)
    np.testing.assert_allclose((points - origin) / spacing, circle, atol=1e-3)


@pytest.mark.parametrize(
    "settings",
    [
        "SetDataModeToAscii",
        "SetDataModeToBinary SetCompressorTypeToNone",
        "SetDataModeToBinary SetHeaderTypeToUInt64 SetByteOrderToBigEndian",
        "SetDataModeToAppended",
        "SetDataModeToAppended SetCompressorTypeToNone SetHeaderTypeToUInt64",
        "EncodeAppendedDataOff SetCompressorTypeToNone SetByteOrderToBigEndian",
        "EncodeAppendedDataOff SetCompressorTypeToLZ4",
        "EncodeAppendedDataOff SetCompressorTypeToLZMA",
    ],
)
def test_every_encoding_of_image_data(streamlines, tmp_path, settings):
    field = write(vtk.vtkXMLImageDataWriter(), rotating_image(), tmp_path / "f.vti", settings)
    check_circle(streamlines, field)


@pytest.mark.parametrize("settings", ["SetFileTypeToASCII", "SetFileTypeToBinary"])
def test_both_encodings_of_legacy_files(streamlines, tmp_path, settings):
    field = write(vtk.vtkStructuredPointsWriter(), rotating_image(), tmp_path / "f.vtk", settings)
    check_circle(streamlines, field)


def test_a_turned_grid_far_from_the_origin_keeps_its_precision(streamlines, tmp_path):
    place = {"origin": (5e6, -5e6, 5e6), "spacing": 0.1}
    field = write(
        vtk.vtkXMLImageDataWriter(), rotating_image(**place, tilt=0.5), tmp_path / "f.vti"
    )
    check_circle(streamlines, field, **place)


def test_vtp_has_seed_ids_and_reasons(streamlines, tmp_path):
    seeds = ["--seed", "99,0,0", "--seed", "15.9,5,0", "--seed", "0,0,0", "--seed", "5,0,0"]
    streamlines("--example", "rotation", *seeds, "--max-length", "3", "-o", "l.vtp")
    lines = read(tmp_path / "l.vtp")
    assert (lines.GetNumberOfVerts(), lines.GetNumberOfLines()) == (1, 2)
    assert cell_array(lines, "SeedIds") == [2, 1, 3]
    assert cell_array(lines, "ReasonForTermination") == [6, 4, 4]
    assert cell_array(lines, "ReasonBackward") == [6, 1, 4]
    assert cell_points(lines, 0).tolist() == [[0, 0, 0]]
    end = [5 * np.cos(0.6), 5 * np.sin(0.6), 0]
    np.testing.assert_allclose(cell_points(lines, 2)[-1], end, atol=1e-4)

    streamlines("--example", "rotation", *seeds[:2], "-o", "l.vtp")
    assert read(tmp_path / "l.vtp").GetNumberOfCells() == 0


@pytest.mark.parametrize("name", ["carotid.vtk", "1.vti", "Plane.vtk", "chem_cgk_input.vtk"])
def test_real_files_give_lines_inside_their_grids(streamlines, real_field, tmp_path, name):
    field = real_field(name)
    summary = json.loads(streamlines(field, "--json").stdout)
    lines = read(tmp_path / f"{field.stem}.streamlines.vtp")
    assert lines.GetNumberOfCells() == summary["seeds"]
    assert lines.GetNumberOfPoints() == summary["points"] > 3 * summary["seeds"]
    bounds, expected = np.array(lines.GetBounds()), np.array(read(field).GetBounds())
    assert np.all(bounds[::2] >= expected[::2] - 1e-4)
    assert np.all(bounds[1::2] <= expected[1::2] + 1e-4)


@pytest.mark.parametrize(("name", "array"), [("carotid.vtk", "vectors"), ("1.vti", "ImageScalars")])
def test_real_lines_match_vtk(streamlines, real_field, tmp_path, name, array):
    field = real_field(name)
    flags = ["--direction", "forward", "--max-length", "3", "--tolerance", "1e-6", "-o", "l.npz"]
    streamlines(field, "--seed-random", "60", *flags)
    ours = np.load(tmp_path / "l.npz")
    image = read(field)
    image.GetPointData().SetActiveVectors(array)
    tracer = vtk.vtkStreamTracer()
    tracer.SetInputData(image)
    tracer.SetIntegratorTypeToRungeKutta4()
    tracer.SetIntegrationStepUnit(vtk.vtkStreamTracer.LENGTH_UNIT)
    tracer.SetInitialIntegrationStep(0.002)
    tracer.SetMaximumPropagation(3)
    gaps = []
    for line in np.flatnonzero(ours["reason_forward"] == 4):
        tracer.SetStartPosition(ours["points"][ours["offsets"][line]])
        tracer.Update()
        theirs = to_numpy(tracer.GetOutput().GetPoints().GetData())[-1]
        gaps.append(np.linalg.norm(theirs - ours["points"][ours["offsets"][line + 1] - 1]))
    assert len(gaps) > 30
    assert np.percentile(gaps, 90) < 2e-3
