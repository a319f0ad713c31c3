"""What VTK, NumPy and a CSV reader find in the files of lines."""

import csv
import json

import numpy as np
import pytest
from small_fields import turning, write_rotation

SEEDS = ["--seed", "10,0,0", "--seed", "99,0,0", "--seed", "0,0,0", "--seed", "0,5,0.5"]


@pytest.fixture
def read_attributes(read_poly_data):
    """By name, in the file's order, each with a row a point."""

    def read(path):
        if path.suffix == ".npz":
            arrays = list(np.load(path).items())[4:]
        elif path.suffix == ".csv":
            with path.open(encoding="utf-8", newline="") as file:
                header, *rows = csv.reader(file)
            assert header[:4] + header[-1:] == ["seed", "x", "y", "z", "reason"]
            assert len(set(header)) == len(header)
            numbers = np.array([row[4:-1] for row in rows], dtype=float)
            names = np.array([column.rsplit(":", 1)[0] for column in header[4:-1]])
            arrays = [(name, numbers[:, names == name]) for name in dict.fromkeys(names)]
        else:
            data = read_poly_data(path).GetPointData()
            count = data.GetNumberOfArrays()
            arrays = [(data.GetArrayName(i), np.array(data.GetArray(i))) for i in range(count)]
        return {name: values.squeeze() for name, values in arrays}

    return read


@pytest.mark.parametrize("suffix", ["vtp", "vtk", "csv", "npz"])
def test_attributes_have_vtks_names_and_the_flows_values(
    streamlines, read_points, read_attributes, tmp_path, suffix
):
    field = write_rotation(tmp_path / "f.vtk", {"heat": lambda p: p @ [1, 2, 3], "p": np.negative})
    asked = "time,arc_length,speed,velocity,vorticity,heat,p"
    flags = ["--direction", "forward", "--max-length", "7", "--attributes", asked]
    streamlines(field, *SEEDS, *flags, "-o", f"l.{suffix}")
    p = read_points(tmp_path / f"l.{suffix}")
    radius = np.hypot(p[:, 0], p[:, 1])
    angle = np.arctan2(p[:, 1], p[:, 0]) - np.where(p[:, 2] > 0, np.pi / 2, 0)
    expected = {
        "IntegrationTime": angle,
        "arc_length": angle * radius,
        "speed": radius,
        "velocity": turning(p),
        "Vorticity": np.tile([0, 0, 2], (len(p), 1)),
        "heat": p @ [1, 2, 3],
        "p": -p,
    }
    found = read_attributes(tmp_path / f"l.{suffix}")
    assert list(found) == list(expected)
    assert found["arc_length"].max() == pytest.approx(7)
    for name, values in expected.items():
        np.testing.assert_allclose(found[name], values, atol=2e-3, err_msg=name)


def test_legacy_files_have_the_cells_of_vtp_files(streamlines, read_poly_data, tmp_path):
    def cells(name):
        streamlines("--example", "rotation", *SEEDS, "--max-length", "3", "-o", name)
        lines = read_poly_data(tmp_path / name)
        arrays = ["SeedIds", "ReasonForTermination", "ReasonBackward"]
        return [np.array(lines.GetCellData().GetArray(array)).tolist() for array in arrays] + [
            np.array(lines.GetCell(i).GetPoints().GetData()).tolist() for i in range(3)
        ]

    legacy = cells("l.vtk")
    assert legacy[:4] == [[2, 0, 3], [6, 4, 4], [6, 4, 4], [[0, 0, 0]]]
    assert legacy == cells("l.vtp")
    streamlines("--example", "rotation", "--seed", "99,0,0", "-o", "l.vtk")
    assert read_poly_data(tmp_path / "l.vtk").GetNumberOfCells() == 0


@pytest.mark.parametrize(
    ("suffix", "written"),
    [
        ("vtp", ['=A1 <b a="&">', "T °C/../s"]),
        ("vtk", ['=A1 <b a="&">', "T °C/../s"]),
        ("csv", ['\'=A1 <b a="&">', "T °C/../s"]),
        ("npz", ['=A1 <b a="&">', "T °C_.._s"]),
    ],
)
def test_names_from_a_file_stay_plain_text(streamlines, read_attributes, tmp_path, suffix, written):
    names = ['=A1 <b a="&">', "T °C/../s"]
    field = write_rotation(tmp_path / "f.vtk", dict.fromkeys(names, lambda p: p[:, 2]))
    streamlines(field, "--seed", "5,0,0.5", "--attributes", ",".join(names), "-o", f"l.{suffix}")
    found = read_attributes(tmp_path / f"l.{suffix}")
    assert list(found) == written
    np.testing.assert_allclose(list(found.values()), 0.5, atol=1e-6)


def test_ends_only_keeps_the_ends_with_length_and_time(streamlines, tmp_path):
    flags = ["--example", "rotation", *SEEDS[:4], "--max-length", "10"]
    whole = json.loads(streamlines(*flags, "--json").stdout)
    summary = json.loads(streamlines(*flags, "--ends-only", "--json", "-o", "l.npz").stdout)
    assert (summary["points"], summary["steps"]) == (2, whole["points"] - 1)
    ends = np.load(tmp_path / "l.npz")
    assert ends["offsets"].tolist() == [0, 2, 2]
    expected = [[10 * np.cos(angle), 10 * np.sin(angle), 0] for angle in (-1, 1)]
    np.testing.assert_allclose(ends["points"], expected, atol=1e-3)
    np.testing.assert_allclose(np.diff(ends["arc_length"]), 20, rtol=1e-4)
    np.testing.assert_allclose(ends["IntegrationTime"], [-1, 1], rtol=1e-4)
