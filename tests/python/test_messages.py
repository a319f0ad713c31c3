"""Errors, warnings and notes are data, and their options are spelled as keywords."""

import errno
import logging
import pickle
import struct
from pathlib import Path

import clabi
import numpy as np
import pytest
from clabi._messages import Option
from flows import CUBE, FORWARD, SEED, assert_helix, codes_of, plane, volume

SQUARE = {"x": CUBE, "y": CUBE, "indexing": "xy"}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_table(header, *columns):
    rows = np.column_stack([np.ravel(column) for column in columns])
    np.savetxt("table.csv", rows, delimiter=",", header=header, comments="")
    return "table.csv"


@pytest.mark.parametrize(
    ("option", "spelled"),
    [
        (Option("origin", "", ""), "origin"),
        (Option("max_length", "2.5", ""), "max_length=2.5"),
        (Option("spacing", "1,2,3", ""), "spacing=(1, 2, 3)"),
        (Option("mask", "it's 1,2", ""), 'mask="it\'s 1,2"'),
        (Option("vectors", "U,V", ""), "vectors=['U', 'V']"),
        (Option("select", "3", "time"), "select={'time': 3}"),
        (Option("memory", "100", ""), "memory_limit=100"),
    ],
)
def test_an_option_is_spelled_as_an_argument(option, spelled):
    assert str(option) == spelled


def test_a_warning_has_its_code_and_keywords():
    np.save("flow.npy", np.stack([c.T for c in volume()], axis=-1))
    with pytest.warns(clabi.ClabiWarning, match="axis_order='xyz'") as told:
        assert_helix(clabi.trace("flow.npy", SEED, origin=-2, spacing=0.5, **FORWARD)[0])
    warning = pickle.loads(pickle.dumps(told[0].message))
    assert (warning.code, warning.options) == ("axis_order_guessed", ("axis_order",))
    assert told[0].filename == __file__


@pytest.mark.parametrize("value", [-1, "far"])
def test_an_error_has_its_code_and_keywords(value):
    with pytest.raises(clabi.InputError, match="max_length is") as raised:
        clabi.trace(plane(), (1, 0), **SQUARE, max_length=value)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.code, error.options) == ("invalid_option", ("max_length",))


def test_a_note_is_logged_with_its_code(caplog):
    table = write_table("x,y,u,v,Fx,Fy", *np.meshgrid(CUBE, CUBE), *plane(), *plane())
    with caplog.at_level(logging.INFO, "clabi"):
        clabi.read_field(table)
    assert ("vectors",) in [record.options for record in caplog.records]
    assert all(record.code.isidentifier() for record in caplog.records)


@pytest.mark.parametrize(
    "cell",
    [
        "No such file or directory",
        "a: No such file or directory",
        "a: Permission denied",
        "--mask zero",
    ],
)
def test_a_files_text_is_quoted_and_never_interpreted(cell):
    Path("table.csv").write_text(f"x,y,u,v\n0,0,1,0\n1,0,1,0\n0,1,{cell},0\n1,1,1,0\n")
    with pytest.raises(clabi.InputError) as raised:
        clabi.read_field("table.csv")
    assert cell in str(raised.value) and not isinstance(raised.value, OSError)


def test_a_full_disk_is_told_by_its_errno():
    resource = pytest.importorskip("resource")
    lines = clabi.trace(plane(), (1, 0), **SQUARE)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(clabi.FileError) as raised:
            lines.write("lines.csv")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert raised.value.errno == errno.EFBIG and not isinstance(raised.value, clabi.InputError)


def test_a_chunk_far_larger_than_its_dataset_raises():
    h5py = pytest.importorskip("h5py")
    with h5py.File("flow.h5", "w", libver="earliest") as file:
        file.create_dataset("velocity", data=np.ones((6, 7, 8, 3), "f4"), chunks=(3, 5, 4, 3))
    whole, chunk = Path("flow.h5").read_bytes(), struct.pack("<5I", 3, 5, 4, 3, 4)
    assert whole.count(chunk) == 1
    Path("flow.h5").write_bytes(whole.replace(chunk, struct.pack("<5I", 3 + 2**16, 5, 4, 3, 4)))
    with pytest.raises(clabi.InputError, match=r"flow\.h5"):
        clabi.read_field("flow.h5", axis_order="zyx", spacing=1)


def test_longitudes_and_a_frozen_time_in_a_table_warn():
    time, y, x = np.meshgrid([0, 1], CUBE, CUBE, indexing="ij")
    table = write_table("time,lon,lat,u,v", time, x, y, -2 * y, x / 2)
    assert sorted(codes_of(clabi.read_field, table)) == ["first_of_several", "speed_unit_guessed"]
    assert codes_of(clabi.read_field, table, select={"time": 1}, vector_scale=2) == ["flat_globe"]


def test_seeds_that_do_not_move_warn():
    assert codes_of(clabi.trace, plane(), [(1, 0), (0, 0)], **SQUARE) == ["seeds_stagnant"]
    with pytest.warns(clabi.ClabiWarning, match="min_speed") as told:
        clabi.trace(plane(), (1, 0), **SQUARE, min_speed=100)
    assert told[0].message.options == ("min_speed",)


def test_columns_are_named_and_a_value_is_masked():
    x, y = np.meshgrid(CUBE, CUBE)
    table = write_table("", x, y, 5 + 0 * x, np.where(x == 1, -9999, 1), 0 * x)
    field = clabi.read_field(table, columns=["x", "y", "p", "u", "v"], fill_value=-9999)
    with pytest.warns(clabi.ClabiWarning, match="masked"):
        lines = clabi.trace(field, (-2, 0.1), **FORWARD)
    np.testing.assert_allclose(lines[0][-1], (0.5, 0.1), atol=1e-5)


def test_a_file_of_seeds_takes_columns_and_gives_warnings():
    field = clabi.VectorField(plane(), **SQUARE)
    Path("seeds.txt").write_text("7 0.5 1\n8 0.25 2\n")
    seeds = clabi.read_seeds("seeds.txt", field, columns=["id", "y", "x"])
    assert seeds.tolist() == [[1, 0.5], [2, 0.25]]
    Path("seeds.csv").write_text("x,y\n-,-\n1,0\n")
    assert len(codes_of(clabi.trace, field, "seeds.csv")) == 1
