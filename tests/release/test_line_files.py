"""Version 1 of each output format, read with no library that would forgive a change.

Seed 0 gives a line from x = 0, where it leaves the grid, to x = 4.5, where it has its length.
Seed 1 is outside, and gives no points. Seed 2 is in still flow, and gives one.
"""

import csv
import re
import struct
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from released import BIN, run

SEEDS = "--seed 1.5,1,0.5 --seed 99,0,0 --seed 1,1,2.5 --max-length 3"
ATTRIBUTES = "--attributes time,arc_length,speed --attributes velocity,vorticity,p"
WIDTHS = {"IntegrationTime": 1, "arc_length": 1, "speed": 1, "velocity": 3, "Vorticity": 3, "p": 1}
# Vertices come before lines.
CELL_DATA = {"SeedIds": [2, 0], "ReasonForTermination": [6, 4], "ReasonBackward": [6, 1]}


def written(name, flags=ATTRIBUTES, flag="-o"):
    run("clabi-streamlines", "flow.npz", SEEDS, flags, flag, name)
    return Path(name)


def assert_lines(points, attributes):
    """That these are the points of seeds 0 and 2, and the values there."""
    points = np.reshape(points, (-1, 3))
    x = points[:-1, 0]
    np.testing.assert_allclose(
        points[[0, -2, -1]], [(0, 1, 0.5), (4.5, 1, 0.5), (1, 1, 2.5)], atol=1e-5
    )
    assert (np.diff(x) > 0).all()
    expected = {
        "IntegrationTime": (x - 1.5) / 2,
        "arc_length": x - 1.5,
        "speed": 2 + 0 * x,
        "velocity": np.outer(1 + 0 * x, [2, 0, 0]),
        "Vorticity": np.zeros((len(x), 3)),
        "p": 3 * x,
    }
    assert list(attributes) == list(expected)
    for name, values in attributes.items():
        rows = np.reshape(values, (len(points), WIDTHS[name]))[:-1]
        np.testing.assert_allclose(rows.squeeze(), expected[name], atol=1e-4, err_msg=name)


def test_csv():
    header, *rows = csv.reader(written("lines.csv").read_text().splitlines())
    assert ",".join(header) == (
        "seed,x,y,z,IntegrationTime,arc_length,speed,velocity:0,velocity:1,velocity:2,"
        "Vorticity:0,Vorticity:1,Vorticity:2,p,reason"
    )
    assert [row[0] for row in rows] == ["0"] * (len(rows) - 1) + ["2"]
    reasons = ["left_domain", *[""] * (len(rows) - 3), "max_length", "stagnant"]
    assert [row[-1] for row in rows] == reasons
    numbers = np.array([row[1:-1] for row in rows], float)
    points, *columns = np.split(numbers, np.cumsum([3, *WIDTHS.values()])[:-1], axis=1)
    assert_lines(points, dict(zip(WIDTHS, columns, strict=True)))


def test_npz():
    with zipfile.ZipFile(written("lines.npz")) as archive:
        assert archive.testzip() is None
    arrays = dict(np.load("lines.npz"))
    n = len(arrays["points"])
    assert {name: (array.dtype.str[1:], array.shape) for name, array in arrays.items()} == {
        "points": ("f8", (n, 3)),
        "offsets": ("i8", (4,)),
        "reason_forward": ("u1", (3,)),
        "reason_backward": ("u1", (3,)),
        **{name: ("f4", (n, 3) if width == 3 else (n,)) for name, width in WIDTHS.items()},
    }
    assert list(arrays["offsets"]) == [0, n - 1, n - 1, n]
    assert list(arrays["reason_forward"]) == [4, 2, 6]
    assert list(arrays["reason_backward"]) == [1, 2, 6]
    assert_lines(arrays["points"], {name: arrays[name] for name in WIDTHS})


def assert_xml_root(root, kind):
    assert root.tag == "VTKFile" and root.attrib == {
        "type": kind,
        "version": "1.0",
        "byte_order": "LittleEndian" if np.little_endian else "BigEndian",
        "header_type": "UInt64",
    }


def read_vtp(path):
    """The piece's XML, and each of its sections' arrays by name."""
    xml, data = path.read_bytes().split(b'<AppendedData encoding="raw">\n_', 1)
    assert data.endswith(b"</AppendedData>\n</VTKFile>\n")
    root = ElementTree.fromstring(xml + b"</VTKFile>")
    assert_xml_root(root, "PolyData")
    (piece,) = root.find("PolyData")

    def values(array):
        assert array.get("format") == "appended"
        start = int(array.get("offset")) + 8
        (size,) = struct.unpack_from("=Q", data, start - 8)
        numbers = np.frombuffer(data[start : start + size], array.get("type").lower())
        return numbers.reshape(-1, int(array.get("NumberOfComponents")))

    return piece, {part.tag: {a.get("Name"): values(a) for a in part} for part in piece}


def assert_vtp(path):
    piece, parts = read_vtp(path)
    n = int(piece.get("NumberOfPoints"))
    counts = [piece.get(f"NumberOf{kind}") for kind in ["Verts", "Lines", "Strips", "Polys"]]
    assert counts == ["1", "1", "0", "0"]
    floats = {**parts["Points"], **parts["PointData"]}
    assert {name: (a.dtype.name, a.shape) for name, a in floats.items()} == {
        name: ("float32", (n, width)) for name, width in {"Points": 3, **WIDTHS}.items()
    }
    assert_lines(parts["Points"]["Points"], parts["PointData"])
    for section, expected in {
        "CellData": CELL_DATA,
        "Verts": {"connectivity": [n - 1], "offsets": [1]},
        "Lines": {"connectivity": list(range(n - 1)), "offsets": [n - 1]},
    }.items():
        assert {name: list(a.ravel()) for name, a in parts[section].items()} == expected
        assert {a.dtype.name for a in parts[section].values()} == {"int32"}
    return piece


def test_vtp():
    assert_vtp(written("lines.vtp"))


def test_a_vtp_far_from_the_origin_and_traced_one_way():
    run(
        "clabi-streamlines",
        "flow.npz --origin 1e9,0,0 --seed 1000000001.5,1,1",
        "--direction backward -o far.vtp",
    )
    _, parts = read_vtp(Path("far.vtp"))
    np.testing.assert_allclose(parts["Points"]["Points"][[0, -1], 0] - 1e9, [1.5, 0], atol=1e-5)
    cell_data = {name: list(array.ravel()) for name, array in parts["CellData"].items()}
    assert cell_data == {"SeedIds": [0], "ReasonForTermination": [1]}


def test_pvtp():
    root = ElementTree.parse(written("lines.pvtp")).getroot()
    assert_xml_root(root, "PPolyData")
    index = root.find("PPolyData")
    (source,) = [piece.get("Source") for piece in index.findall("Piece")]
    assert re.fullmatch(r"lines-[0-9a-f]{8}_0\.vtp", source)
    piece = assert_vtp(Path(source))
    keys = ["type", "Name", "NumberOfComponents"]
    for section in ["Points", "PointData", "CellData"]:
        declared = [array.attrib for array in index.findall(f"P{section}/PDataArray")]
        assert declared == [{key: array.get(key) for key in keys} for array in piece.find(section)]


def test_legacy_vtk():
    with written("lines.vtk").open("rb") as file:

        def line():
            return file.readline().decode().strip()

        def numbers(dtype, count):
            values = np.frombuffer(file.read(4 * count), dtype)
            assert file.read(1) == b"\n"
            return values

        head = ["# vtk DataFile Version 3.0", "clabi streamlines", "BINARY", "DATASET POLYDATA"]
        assert [line() for _ in head] == head
        n = int(re.fullmatch(r"POINTS (\d+) float", line())[1])
        points = numbers(">f4", 3 * n)
        assert (line(), list(numbers(">i4", 2))) == ("VERTICES 1 2", [1, n - 1])
        assert (line(), list(numbers(">i4", n))) == (f"LINES 1 {n}", [n - 1, *range(n - 1)])
        assert (line(), line()) == ("CELL_DATA 2", "FIELD FieldData 3")
        for name, values in CELL_DATA.items():
            assert (line(), list(numbers(">i4", 2))) == (f"{name} 1 2 int", values)
        assert (line(), line()) == (f"POINT_DATA {n}", "FIELD FieldData 6")
        attributes = {}
        for name, width in WIDTHS.items():
            assert line() == f"{name} {width} {n} float"
            attributes[name] = numbers(">f4", width * n)
        assert file.read() == b""
    assert_lines(points, attributes)


def test_ends_only_adds_the_length_and_the_time():
    lines = np.load(written("ends.npz", "--ends-only"))
    assert list(lines["offsets"]) == [0, 2, 2, 3]
    np.testing.assert_allclose(lines["arc_length"], [-1.5, 3, 0], atol=1e-4)
    np.testing.assert_allclose(lines["IntegrationTime"], [-0.75, 1.5, 0], atol=1e-4)


def test_an_svg_has_paths_and_its_labels_as_text():
    views = [
        written("lines.svg", f"--color-by p --view {view}", flag="--picture").read_text()
        for view in ["30,20", "-60,22"]
    ]
    assert views[0] != views[1]
    root = ElementTree.fromstring(views[0].encode())
    svg = "{http://www.w3.org/2000/svg}"
    assert root.tag == f"{svg}svg" and root.find(f".//{svg}path") is not None
    assert {"x", "y", "z", "p"} <= {text.text for text in root.iter(f"{svg}text")}


def test_a_png_is_about_2000_pixels_wide():
    if "CLABI_CAIRO_FOUND:INTERNAL=1" not in (BIN.parent / "CMakeCache.txt").read_text():
        pytest.skip("clabi was built without Cairo")
    head = written("lines.png", "", flag="--picture").read_bytes()[:24]
    assert head[:16] == b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
    assert 1500 < struct.unpack(">I", head[16:20])[0] < 2500
