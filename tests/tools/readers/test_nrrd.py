"""NRRD, written as its specification has it."""

import gzip

import numpy as np
import pytest
from plain_support import check, flow, in_plane
from small_fields import words

V = flow(range(6), range(5), range(4))
DATA = V.astype("<f4").tobytes()
FIELDS = {
    "type": "float",
    "dimension": 4,
    "sizes": "3 6 5 4",
    "kinds": "vector domain domain domain",
    "endian": "little",
    "encoding": "raw",
}
SPACE = {
    "space": "left-posterior-superior",
    "space_directions": "none (0.5,0,0) (0, -2, 0) (0,0,3)",
    "space_origin": "(1,2,3)",
}
AXES = [1 + np.arange(6) / 2, 2 - 2 * np.arange(5), 3 + 3 * np.arange(4)]


def nrrd(data=DATA, **changes):
    fields = {**FIELDS, **changes}
    lines = [f"{name.replace('_', ' ')}: {v}\n" for name, v in fields.items() if v is not None]
    return f"NRRD0005\n# a comment\nmade by:=a: b\n{''.join(lines)}\n".encode() + data


@pytest.fixture
def read_nrrd(read_field, tmp_path):
    def read(content, *flags):
        (tmp_path / "a.nrrd").write_bytes(content)
        return read_field("a.nrrd", *flags)

    return read


ENCODINGS = {
    "raw": nrrd(**SPACE),
    "big": nrrd(V.astype(">f8").tobytes(), type="double", endian="big", **SPACE),
    "gzip": nrrd(gzip.compress(DATA[:99]) + gzip.compress(DATA[99:]), encoding="gz", **SPACE),
    "ascii": nrrd(words(V).encode(), encoding="ASCII", endian=None, **SPACE),
    "hex": nrrd(DATA.hex("\n", 30).encode(), encoding="hex", **SPACE),
    "skips": nrrd(b"a\nb\n123" + DATA, line_skip=2, byte_skip=3, **SPACE),
    "tail": nrrd(b"12345" + DATA, byte_skip=-1, **SPACE),
    "skip in gzip": nrrd(gzip.compress(b"123" + DATA), encoding="gzip", byte_skip=3, **SPACE),
    "crlf": nrrd(b"", **SPACE).replace(b"\n", b"\r\n") + DATA,
    "stray empty line": nrrd(**SPACE).replace(b"space:", b"\nspace:"),
    "component last": nrrd(
        np.moveaxis(V, 3, 0).astype("<f4").tobytes(),
        **{**SPACE, "space_directions": "(0.5,0,0) (0,-2,0) (0,0,3) none"},
        sizes="6 5 4 3",
        kinds=None,
    ),
    "spacings": nrrd(spacings="nan 0.5 -2 3", axis_mins="nan 1 2 3", kinds=None),
    "ends": nrrd(axis_mins="nan 1 2 3", axis_maxs="nan 3.5 -6 12", centers="??? node node node"),
}


@pytest.mark.parametrize("name", ENCODINGS)
def test_forms(read_nrrd, name):
    check(read_nrrd(ENCODINGS[name]), V, AXES)


@pytest.mark.parametrize(
    ("name", "dtype"),
    [("uchar", "u1"), ("signed short int", "<i2"), ("int64_t", "<i8")],
)
def test_types(read_nrrd, name, dtype):
    array = (np.abs(V) * 2 if dtype == "u1" else V).astype(dtype)
    check(read_nrrd(nrrd(array.tobytes(), type=name)), array.astype(float))


def test_bytes_left_over_are_warned_of(read_nrrd):
    assert "1440 bytes follow" in read_nrrd(nrrd(V.tobytes())).warnings


def test_detached(read_field, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a b.raw.gz").write_bytes(gzip.compress(DATA))
    header = nrrd(b"", encoding="gzip", data_file="a b.raw.gz", **SPACE).rstrip()
    (tmp_path / "in" / "a.nhdr").write_bytes(header)
    check(read_field("in/a.nhdr"), V, AXES)


def test_cells(read_nrrd):
    centers = "none cell cell cell"
    edges = [0.75 + np.arange(7) / 2, 3 - 2 * np.arange(6), 1.5 + 3 * np.arange(5)]
    for content in [
        nrrd(centerings=centers, **SPACE),
        nrrd(centers=centers, axis_mins="nan 0.75 3 1.5", axis_maxs="nan 3.75 -7 13.5"),
    ]:
        field = read_nrrd(content)
        assert field.on_cells
        check(field, V, edges)


def test_turned_grid_and_measurement_frame(read_nrrd):
    field = read_nrrd(
        nrrd(
            space_dimension=3,
            space_directions="none (3,4,0) (-0.8,0.6,0) (0,0,1)",
            measurement_frame="(0,1,0) (-1,0,0) (0,0,1)",
            space_units='"mm" "mm" "mm"',
            sample_units='"m/s"',
        )
    )
    check(field, V[..., [1, 0, 2]] * [-1, 1, 1], [5 * np.arange(6), range(5), range(4)])
    np.testing.assert_allclose(field.direction, [[0.6, -0.8, 0], [0.8, 0.6, 0], [0, 0, 1]])
    assert "--vector-scale 1000" in field.warnings


def test_a_plane_through_time(read_nrrd):
    content = nrrd(
        V[..., :2].astype("<f4").tobytes(),
        sizes="2 6 5 4",
        kinds="2-vector space space time",
        space_dimension=2,
        space_directions="none (0.5,0) (0,-2) none",
        space_origin="(1,2)",
    )
    assert "first of its 4" in read_nrrd(content).warnings
    check(read_nrrd(content, "--select", "time=2"), in_plane(V[2:3]), AXES[:2])


PACKED = gzip.compress(DATA)
REFUSALS = {
    "cut short": (nrrd(DATA[:-1]), "1440 bytes", "cut short"),
    "gzip cut short": (nrrd(PACKED[:-20], encoding="gzip"), "byte", "cut short"),
    "gzip checksum": (nrrd(PACKED[:-8] + bytes(8), encoding="gzip"), "damaged"),
    "huge": (nrrd(PACKED, encoding="gzip", sizes="3 9999 9999 9999"), "cut short"),
    "text cut short": (nrrd(words(V)[:-20].encode(), encoding="txt"), "line 11", "360 numbers"),
    "decimal commas": (nrrd(words(V).replace(".", ",").encode(), encoding="txt"), "decimal points"),
    "no endian": (nrrd(endian=None), "'endian' is missing"),
    "sizes": (nrrd(sizes="3 6 5"), "line 6", "should have 4"),
    "unknown field": (nrrd(spacing="1 1 1 1"), "line 10", "'spacing"),
    "type": (nrrd(type="block"), "line 4", "'block'"),
    "bzip2": (nrrd(encoding="bzip2"), "'bzip2'", "unu"),
    "no data file": (nrrd(data_file="gone.raw"), "'gone.raw'"),
    "scalars": (nrrd(dimension=3, sizes="18 5 4", kinds=None), "no vectors"),
    "colours": (nrrd(kinds="RGB-color domain domain domain"), "not vectors"),
    "sheared": (nrrd(space="RAS", space_directions="none (1,0,0) (1,1,0) (0,0,1)"), "shears"),
}


@pytest.mark.parametrize("fault", REFUSALS)
def test_refusals(refused, tmp_path, fault):
    (tmp_path / "a.nrrd").write_bytes(REFUSALS[fault][0])
    refused("a.nrrd", *REFUSALS[fault][1:])


@pytest.mark.parametrize(
    ("fields", "doubt"),
    [
        ({"axis_mins": "nan 0 0 0", "axis_maxs": "nan 6 5 4"}, "'centers'"),
        ({"axis_mins": "nan 0 0 0", "spacings": "nan 1 1 1"}, "'centers'"),
        (
            {"axis_maxs": "nan 6 5 4", "spacings": "nan 1 1 1", "centers": "??? node ??? node"},
            "Teem",
        ),
        ({"axis_mins": "nan 0 0 0", "axis_maxs": "nan 6 5 4", "centers": "??? cell cell cell"}, ""),
        ({"spacings": "nan 1 1 1"}, ""),
        ({"spacings": "nan 1 nan 1"}, "no coordinates for y"),
        (SPACE, ""),
    ],
)
def test_a_guess_at_where_samples_lie_is_a_warning(read_nrrd, fields, doubt):
    warnings = read_nrrd(nrrd(**fields)).warnings
    assert doubt in warnings and bool(warnings) == bool(doubt)
