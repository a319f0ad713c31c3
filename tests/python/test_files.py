"""Fields and seeds from files, and lines into them."""

import errno
import pickle

import clabi
import numpy as np
import pytest
from flows import CUBE, FORWARD, SEED, assert_helix, plane, volume

PLACE = {"origin": -2, "spacing": 0.5}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_path_goes_in_with_its_options(tmp_path):
    x, y = np.meshgrid(CUBE, CUBE)
    u, v = plane()
    np.savez("flow.npz", x=x, y=y, a=[u * 0, -u], b=[v * 0, -v], p=[x * 0, x])
    np.savetxt("seeds.csv", [(1, 0)], delimiter=",", header="x,y", comments="")
    options = {"vectors": ["a", "b"], "select": {"time": 1}, "vector_scale": -1}
    lines = clabi.trace(tmp_path / "flow.npz", "seeds.csv", **options, **FORWARD, attributes="p")
    assert_helix(lines[0])
    np.testing.assert_allclose(lines.attributes["p"], lines.points[:, 0], atol=1e-5)
    field = clabi.read_field("flow.npz", **options)
    assert clabi.read_seeds("seeds.csv", field).tolist() == [[1, 0]]


def test_raw_binary():
    np.stack(volume(), axis=-1).astype(">f8").tofile("flow.raw")
    raw = {"shape": (9, 9, 9), "dtype": np.dtype(">f8"), "axis_order": "xyz"}
    with pytest.warns(clabi.ClabiWarning, match="components of each vector together"):
        assert_helix(clabi.trace("flow.raw", SEED, **raw, **PLACE, **FORWARD)[0])


def test_errors_fit_those_of_python(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"nowhere\.vti") as raised:
        clabi.read_field("nowhere.vti")
    copy = pickle.loads(pickle.dumps(raised.value))
    assert isinstance(copy, clabi.InputError) and copy.errno == errno.ENOENT
    (tmp_path / "bad\udcff.vtk").write_bytes(b"# vtk DataFile Version 3.0\n\n\xff\n")
    with pytest.raises(ValueError, match=r"bad.*\.vtk") as raised:
        clabi.read_field("bad\udcff.vtk")
    assert isinstance(raised.value, clabi.InputError) and not isinstance(raised.value, OSError)


def test_lines_and_pictures_are_written(tmp_path):
    lines = clabi.trace(plane(), (1, 0), **PLACE, indexing="xy", **FORWARD, attributes="speed")
    lines.write(tmp_path / "lines.csv")
    table = np.genfromtxt("lines.csv", delimiter=",", names=True)
    assert_helix(np.column_stack([table["x"], table["y"]]))
    np.testing.assert_allclose(table["speed"], np.hypot(2 * table["y"], table["x"] / 2), atol=1e-5)
    lines.write("bare.csv", attributes=[])
    assert "speed" not in (tmp_path / "bare.csv").read_text()
    lines.write_picture("lines.svg", color_by="speed", view=(30, 40))
    assert ">speed<" in (tmp_path / "lines.svg").read_text()
    with pytest.raises(FileNotFoundError, match="nowhere"):
        lines.write("nowhere/lines.vtp")
    with pytest.raises(clabi.InputError, match=r"\.vtp"):
        lines.write("lines.doc")
