"""Tecplot ASCII."""

import numpy as np
import pytest
from plain_support import check, flow, in_plane, rows_of, table_text
from small_fields import words

X, Y, Z = [-1, 0.5, 1, 3], [0.75, 0.5, 0.25], [10, 12]
ROWS = rows_of(X, Y, Z)
EXPECTED = flow(X, Y[::-1], Z), [X, Y[::-1], Z]
HEAD = 'TITLE = "C:\\runs\\"\nVARIABLES = "X" "Y" "Z"\n"U" "V" "W"\n'
POINTS = table_text(ROWS, None, " ")
BLOCKS = table_text(ROWS.T.reshape(-1, 9), None, " ")
POINT = HEAD + 'ZONE T="a, b", I=4, J=3, K=2, F=POINT\n' + POINTS
BLOCK = HEAD + "ZONE\n I=4 J=3 K=2\n DATAPACKING = BLOCK\n DT=(DOUBLE DOUBLE)\n" + BLOCKS

FORMS = {
    "point": POINT,
    "block": BLOCK,
    "point by default": POINT.replace(", F=POINT", ""),
    "point by default, over lines": HEAD + "ZONE I=4 J=3 K=2\n" + words(ROWS),
    "block by default": BLOCK.replace("DATAPACKING = BLOCK", ""),
    "block by default, six a line": HEAD
    + "ZONE I=4 J=3 K=2\n"
    + table_text(ROWS.T.reshape(-1, 6), None, " "),
    "numbers that touch": BLOCK.replace(" -", "-"),
    "one line": BLOCK.replace("\n", " "),
    "lower case and bare names": POINT.lower().replace('"x" "y" "z"\n"u" "v" "w"', "x,y,z,u,v,w"),
    "commas": POINT.replace(POINTS, POINTS.replace(" ", ",")),
    "decimal commas": POINT.replace(POINTS, POINTS.replace(" ", ", ").replace(".", ",")),
    "repeats": BLOCK.replace("10.0 10.0 10.0", "3*10.0"),
    "no counts": HEAD + "ZONE\n" + POINTS,
    "no zone": HEAD + POINTS,
    "no variables": "ZONE I=4 J=3 K=2\n" + POINTS,
    "other records": "A title\n# note\n"
    + POINT.replace("ZONE", 'VARAUXDATA 4 I="9"\nTEXT X=1 Y=2 T="ZONE"\nZONE AUXDATA J="7"')
    + "GEOMETRY X=0, Y=0, T=LINE\n1\n2\n0 0\n1 1\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(read_field, tmp_path, form):
    (tmp_path / "t.dat").write_text(FORMS[form])
    check(read_field("t.dat"), *EXPECTED)


def test_utf16_blocks(read_field, tmp_path):
    (tmp_path / "t.dat").write_text(BLOCK.replace("\n", "\r\n"), "utf-16")
    check(read_field("t.dat"), *EXPECTED)


def test_blocks_longer_than_a_batch(read_field, tmp_path):
    x, y = np.arange(200.0), np.arange(180.0)
    columns = rows_of(x, y)[:, [0, 1, 3, 4]].T
    (tmp_path / "t.dat").write_text(f"VARIABLES=X Y U V ZONE I=200 J=180 F=BLOCK {words(columns)}")
    check(read_field("t.dat"), in_plane(flow(x, y)), [x, y])


def test_values_on_cells(read_field, tmp_path):
    """I runs down y, and J along x."""
    y, x = np.meshgrid(Y, X)
    u = np.arange(6.0).reshape(3, 2)
    (tmp_path / "t.dat").write_text(
        "VARIABLES = X Y U V P\nZONE I=3, J=4, F=BLOCK, VARLOCATION=([3-4]=CELLCENTERED)\n"
        + "\n".join(words(block) for block in [x, y, u, -u, x * y])
    )
    field = read_field("t.dat", "--array", "P")
    assert field.on_cells
    check(field, np.stack([u, -u, 0 * u], axis=-1).swapaxes(0, 1)[None, ::-1], [X, Y[::-1]])
    np.testing.assert_array_equal(field.arrays["P"][0, ..., 0], np.outer(Y[::-1], X))


def test_zones_that_share_their_coordinates(read_field, tmp_path):
    zone = "ZONE I=4 J=3 K=2 F=POINT "
    (tmp_path / "t.dat").write_text(
        f"{BLOCK}{zone}D=(1,2,3)\n{words(2 * ROWS[:, 3:])}\n"
        f"{zone}VARSHARELIST=([1-3]=2, [4]) PASSIVEVARLIST=[6]\n{words(3 * ROWS[:, 4])}\n"
    )
    first = read_field("t.dat")
    check(first, *EXPECTED)
    assert "first of 3 zones" in first.warnings
    check(read_field("t.dat", "--select", "zone=2"), EXPECTED[0] * [2, 3, 0], EXPECTED[1])


REFUSALS = {
    "cut short": (BLOCK[:-30], "line 23", "144 numbers", "cut short"),
    "too many": (POINT.replace("K=2", "K=1"), "72 numbers", "144"),
    "short row": (POINT.replace("\n3.0 0.75 10.0", "\n3.0 0.75"), "line 8", "this line has 5"),
    "word": (POINT.replace("\n3.0 0.75 10.0", "\n3.0 oops 10.0"), "line 8", "'oops'"),
    "huge": (POINT.replace("I=4", "I=4000000000"), "line 4", "declares"),
    "negative": (POINT.replace("I=4", "I=-4"), "line 4", "I is '-4'"),
    "repeated record": (POINT + "6*ZONE", "after 150"),
    "no data": (HEAD, "no data"),
    "shared with none": (POINT.replace("F=POINT", "D=(1)"), "no earlier zone"),
    "binary": ("#!TDV112", "binary Tecplot"),
}


@pytest.mark.parametrize("fault", REFUSALS)
def test_refusals(refused, tmp_path, fault):
    (tmp_path / "t.dat").write_text(REFUSALS[fault][0])
    refused("t.dat", *REFUSALS[fault][1:])
