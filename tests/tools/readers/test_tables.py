"""Fields from delimited tables and PIV exports."""

import numpy as np
import pytest
from plain_support import check, flow, in_plane, rows_of, table_text

X, Y, Z = [-1, 0.5, 1, 3], [0.25, 0.5, 0.75], [10, 12]
ROWS = rows_of(X, Y, Z)
PLANE = rows_of(X, Y)[:, [0, 1, 3, 4]]
CLEAN = table_text(ROWS, "x,y,z,u,v,w")


@pytest.fixture
def read_text(read_field, tmp_path):
    def read(text, *flags):
        (tmp_path / "t.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_field("t.csv", *flags)

    return read


@pytest.fixture
def refused_text(refused, tmp_path):
    def run(text, *parts, flags=()):
        (tmp_path / "t.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        refused("t.csv", *parts, flags=flags)

    return run


def shuffled(rows):
    return np.random.default_rng(1).permutation(rows)


def test_shuffled_rows_give_the_lattice(read_text):
    field = read_text(table_text(shuffled(ROWS)[:, [4, 2, 0, 5, 3, 1]], "V,Z,X,W,U,Y"))
    check(field, flow(X, Y, Z), [X, Y, Z])
    assert field.uniform == [False, True, True]
    assert not field.warnings


def quoted(text):
    return "".join('"' + '","'.join(line.split(",")) + '"\n' for line in text.splitlines())


SAVED_AS = {
    "tabs": lambda t: t.replace(",", "\t"),
    "spaces": lambda t: t.replace(",", "   "),
    "bars": lambda t: t.replace(",", " | "),
    "decimal commas": lambda t: t.replace(",", ";").replace(".", ","),
    "decimal commas and spaces": lambda t: t.replace(",", " ").replace(".", ","),
    "decimal commas in quotes": lambda t: quoted(t).replace(".", ","),
    "utf-8 mark": lambda t: t.encode("utf-8-sig"),
    "utf-16": lambda t: t.encode("utf-16"),
    "utf-16 big": lambda t: ("\ufeff" + t).encode("utf-16-be"),
    "crlf": lambda t: t.replace("\n", "\r\n"),
    "cr": lambda t: t.replace("\n", "\r"),
    "upper case": str.upper,
    "blank rows": lambda t: t.replace("\n", "\n\n,,,,,\n"),
    "title": lambda t: "Run 12, 3 May 2020\nzone,north\n\n" + t,
    "commented header": lambda t: "# made by hand\n# " + t,
    "no header": lambda t: t.partition("\n")[2],
    "trailing separators": lambda t: t.replace("\n", ",\n").rstrip("\n"),
    "column of text": lambda t: t.replace("\n", ',"a, b"\n'),
    "ParaView": lambda t: t.replace("x,y,z,u,v,w", "Points:0,Points:1,Points:2,U:0,U:1,U:2"),
    "Fluent": lambda t: t.replace(
        "x,y,z,u,v,w", "x-coordinate,y-coordinate,z-coordinate,x-velocity,y-velocity,z-velocity"
    ),
    "STAR-CCM+": lambda t: t.replace(
        "u,v,w", "Velocity[i] (m/s),Velocity[j] (m/s),Velocity[k] (m/s)"
    ),
    "joined twice": lambda t: t + t,
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_as_people_save_them(read_text, way):
    check(read_text(SAVED_AS[way](CLEAN)), flow(X, Y, Z), [X, Y, Z])


def test_a_table_too_large_to_hold(read_text):
    padded = CLEAN.replace("\n", "\n#" + " " * 200_000 + "\n")
    check(read_text(padded), flow(X, Y, Z), [X, Y, Z])


@pytest.mark.parametrize("digits", ["%.2f", "%.3g", "%.4e"])
def test_print_rounding_leaves_the_grid_uniform(read_text, digits):
    x, y = np.linspace(0, 2, 31), np.linspace(-1, 1, 13)
    field = read_text(table_text(shuffled(rows_of(x, y)), "x,y,z,u,v,w", digits=digits))
    assert all(field.uniform)
    np.testing.assert_allclose(field.axes[0], x, atol=1e-12)


def test_noise_in_coordinates_makes_no_more_lines(read_text):
    rows = rows_of(X, Y)
    rows[:, :3] += np.random.default_rng(2).uniform(-1e-6, 1e-6, (len(rows), 3))
    field = read_text(table_text(rows, "x,y,z,u,v,w"))
    check(field, flow(X, Y))
    np.testing.assert_allclose(field.axes[0], X, atol=1e-6)


@pytest.mark.parametrize(
    "x", [[0, 1e-5, 2e-5, 1, 2], [0, 10, 21, 30, 40], [5e6, 5e6 + 0.1, 5e6 + 0.3]]
)
@pytest.mark.parametrize("left_out", [0, 1])
def test_uneven_lines_stay_as_they_are(read_text, x, left_out):
    field = read_text(table_text(rows_of(x, Y)[left_out:], "x,y,z,u,v,w"))
    np.testing.assert_allclose(field.axes[0], x, rtol=1e-14)
    assert np.isnan(field.vectors).sum() == 3 * left_out


def test_missing_rows_and_cells_are_masked(read_text):
    x = np.arange(8.0)
    expected = flow(x, Y)
    expected[0, :, 3] = expected[0, 1, 6] = np.nan
    rows = rows_of(x, Y)[np.isfinite(expected[..., 0]).ravel()]
    rows[0, 3] = rows[1, 4] = expected[0, 0, 0, 0] = expected[0, 0, 1, 1] = np.nan
    text = table_text(rows, "x,y,z,u,v,w").replace("nan", "", 1).replace("nan", "#N/A")
    field = read_text(text)
    check(field, expected, [x, Y])
    assert "4 of the 24 points" in field.warnings


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [("CHC", 1, -3), ("flags", 0, 1), ("mask", 0, 1), ("Vector type [-]", 1, 0), ("isValid", 1, 0)],
)
def test_flagged_vectors_are_masked(read_text, name, good, bad):
    rows = np.column_stack([PLANE, np.where(np.arange(12) == 5, bad, good)])
    text = table_text(rows, f"x [mm],y [mm],u [m/s],v [m/s],{name}")
    expected = in_plane(flow(X, Y))
    check(read_text(text, "--mask", "none", "--vectors", "u [m/s],v"), expected)
    expected[0, 1, 1] = np.nan
    field = read_text(text)
    check(field, expected)
    assert "1 of 12 vectors are masked" in field.notes
    assert "--vector-scale 1000" in field.warnings


def test_columns_with_no_names(read_text):
    flags = np.arange(12) % 2
    field = read_text(table_text(np.column_stack([PLANE, flags, np.sin(np.arange(12))]), None))
    check(field, in_plane(flow(X, Y)), [X, Y])
    assert "columns 1, 2 are taken for x, y" in field.warnings
    assert "--columns" in field.warnings
    assert "--mask 5" in field.warnings
    counted = table_text(np.column_stack([np.arange(24), ROWS]), None)
    check(read_text(counted, "--vectors", "7,6,5"), flow(X, Y, Z)[..., ::-1], [X, Y, Z])


def test_a_plane_of_x_and_z(read_text):
    field = read_text(table_text(rows_of(X, [0], Z)[:, [0, 2, 3, 5]], "x,z,u,w"))
    check(field, flow(X, [0], Z) * [1, 0, 1], [X, [0], Z])


def test_a_time_is_selected(read_text):
    rows = np.vstack([np.column_stack([PLANE * [1, 1, t, t], np.full(12, t)]) for t in [1, 4, 2]])
    text = table_text(rows, "x,y,u,v,Time")
    first = read_text(text)
    check(first, in_plane(flow(X, Y)))
    assert "--select Time=INDEX" in first.warnings
    check(read_text(text, "--select", "time=2"), 4 * in_plane(flow(X, Y)))


def test_a_temperature_is_not_a_time(read_text):
    text = table_text(np.column_stack([ROWS, np.arange(24)]), "x,y,z,u,v,w,T")
    check(read_text(text + text), flow(X, Y, Z))


def test_what_may_mislead_is_warned_of(read_text):
    assert "-9999" in read_text("x,y,u,v\n0,0,1,1\n1,0,-9999,1\n0,1,1,1\n1,1,1,1\n").warnings
    assert (
        "'w' has no values"
        in read_text(table_text(PLANE, "x,y,u,v,w").replace("\n", ",\n")).warnings
    )
    assert "coordinates disagree" in read_text(table_text(PLANE, "x (mm),y (m),u,v")).warnings
    assert "taken to be in m/s" in read_text(table_text(PLANE, "lon,lat,u,v")).warnings


RANDOM = np.random.default_rng(3).uniform(0, 1, (200, 4))
SHEARED = rows_of(range(9), range(9))[:, [0, 1, 3, 4]] @ (np.eye(4) + np.eye(4, k=-1) / 2)
LINES = CLEAN.splitlines(keepends=True)
COMPLEX = "".join(f"{x} {y} 1+0.1i 0-2e-3i\n" for x in X for y in Y)
REFUSALS = {
    "scattered": (table_text(RANDOM, "x,y,u,v"), "scattered", "griddata"),
    "scattered and rounded": (table_text(RANDOM, "x,y,u,v", digits="%.2f"), "scattered"),
    "sheared, out of order": (
        table_text(SHEARED[np.argsort(RANDOM[:81, 0])], None),
        "scattered",
        "--columns",
    ),
    "scalars": (table_text(ROWS, "x,y,z,p,T,rho"), "no vectors", "'rho'"),
    "two of x": (table_text(ROWS, "x,X,y,u,v,w"), "'x' and 'X'", "--columns"),
    "two of one name": (table_text(ROWS, "x,y,x,u,v,w"), "'x' and 'x'", "--columns"),
    "short header": (table_text(ROWS, "x,y,z,u"), "line 1", "names 4 columns", "--columns"),
    "complex": ("% x y Bx (T) By (T)\n" + COMPLEX, "line 2", "'Bx (T)'", "complex number"),
    "complex with no header": (COMPLEX, "line 1", "complex number"),
    "all complex": ("(0+0j) (0+0j) (1+2j) (1+2j)\n", "complex number"),
    "units in cells": ("x,y,u,v\n0,0,1m/s,1m/s\n1,0,1m/s,1m/s\n", "line 2", "no unit"),
    "error in German": (CLEAN.replace(LINES[3], "#WERT!,0.25,10,1,1,1\n"), "line 4", "#WERT!"),
    "cut in a row": (CLEAN[:-12], "line 25", "6 columns"),
    "word": (CLEAN.replace(LINES[3], "1,0.25,10,fast,1,1\n"), "line 4", "'u'", "'fast'"),
    "no coordinate": (CLEAN.replace(LINES[3], "1,,10,1,1,1\n"), "line 4", "'y' is missing"),
    "two values": (CLEAN + "-1,0.25,10,0,0,0\n", "line 26", "repeated from line 2"),
    "commas for all": (CLEAN.replace(".", ","), "decimal commas"),
    "thousands": ("x y u v\n0 0 1,000 1\n1 0 2 1\n0 1 3 1\n1 1 4 1\n", "line 2", "thousands"),
    "open quote": (CLEAN + '"1,2\n', "line 26", "quote"),
    "header alone": ("x,y,u,v\n", "line 1", "no row of numbers"),
    "Latin-1": (CLEAN.replace("10.0", "dix-huité", 1).encode("latin-1"), "'dix-huité'"),
    "binary": (bytes(range(256)), "binary", "--shape"),
    "gzip": (b"\x1f\x8b\x08", "compressed"),
    "half a character": (CLEAN.encode("utf-16")[:-1], "UTF-16"),
}


@pytest.mark.parametrize("fault", REFUSALS)
def test_refusals(refused_text, fault):
    refused_text(*REFUSALS[fault])


def test_a_bad_selection_is_refused(refused_text):
    refused_text(CLEAN, "0 to 1", flags=["--select", "z=2"])
    refused_text(CLEAN, "no dimension 'level'", flags=["--select", "z=0", "--select", "level=0"])


@pytest.mark.parametrize(
    ("name", "skipped", "places", "components", "shape"),
    [
        ("Run000001.T000.D000.P000.H001.L.vec", 1, [0, 1], [2, 3], [63, 63, 1]),
        ("exp1_001_b.txt", 0, [0, 1], [2, 3], [30, 22, 1]),
        ("B00001.txt", 1, [0, 1], [2, 3], [64, 64, 1]),
        ("streamtube-wind.csv", 1, [4, 5, 6], [1, 2, 3], [41, 35, 15]),
    ],
)
def test_real_tables(read_field, real_field, name, skipped, places, components, shape):
    text = real_field(name).read_text().replace(",", "." if name == "B00001.txt" else " ")
    rows = np.loadtxt(text.splitlines(), skiprows=skipped)
    if name.endswith(".vec"):
        rows[rows[:, 4] < 0, 2:4] = np.nan
    rows = rows[np.lexsort(rows[:, places].T)]
    field = read_field(real_field(name))
    assert field.shape == shape
    assert all(field.uniform)
    found = field.vectors.reshape(-1, 3)[:, : len(components)]
    np.testing.assert_allclose(found, rows[:, components], rtol=1e-7)
    for axis, column in zip(field.axes, places, strict=False):
        np.testing.assert_allclose(
            axis, np.unique(rows[:, column]), atol=5e-3 * (axis[1] - axis[0])
        )
    assert ("disagree" in field.warnings) == (name[0] in "RB")


def test_what_pandas_and_r_add_is_passed_over(read_text):
    rows = [" ".join(f"{number:.6f}" for number in row) for row in ROWS]
    numbered = [f'"{i}" {row}' for i, row in enumerate(rows, 1)]
    ended = [f"{row} ".replace(" ", ",") for row in ["0 1 2 3 4 5", *rows]]
    for lines in [["0 1 2 3 4 5", *rows], ended, ["x y z u v w", *numbered]]:
        check(read_text("\n".join(lines)), flow(X, Y, Z), [X, Y, Z])


def test_dates_tell_times_apart(read_text):
    later = [f"2020-02-01 06:00,{x},{y},{u},{v}" for x, y, u, v in PLANE]
    earlier = [f"2020-01-31 18:00,{x},{y},7,7" for x, y, _, _ in PLANE]
    text = "\n".join(["time,x,y,u,v", *later, *earlier])
    assert (read_text(text).vectors[..., :2] == 7).all()
    chosen = read_text(text, "--select", "time=1").vectors
    assert np.allclose(chosen[..., :2].reshape(-1, 2), PLANE[:, 2:])


def test_a_missing_third_component_is_noted(read_text):
    assert "no third component" in read_text(table_text(ROWS, "x,y,z,u,v,other")).warnings
    assert "no third component" not in read_text(CLEAN).warnings


WITH_PRESSURE = np.insert(PLANE, 2, np.sin(np.arange(12)), axis=1)


@pytest.mark.parametrize(
    ("header", "separator"),
    [
        ("% x    y    p (Pa) @ t=0    u (m/s) @ t=0    v (m/s) @ t=0", " "),
        ("% x y p (Pa) @ t=0, Re=9 u (m/s) @ t=0, Re=9 v (m/s) @ t=0, Re=9", " "),
        ("% x,y,p (Pa) @ t=0, Re=9,u (m/s) @ t=0, Re=9,v (m/s) @ t=0, Re=9", ","),
        ("# x   y   Total pressure   Velocity x   Velocity y", " "),
        ("x y p (kg / m s^2) u v", " "),
        ("x,y,p(x,y),u(x,y),v(x,y)", ","),
        ("# 1:x 2:y 3:p 4:u.x 5:u.y", " "),
        ("# [1]=x [2]=y [3]=p [4]=vx [5]=vy", " "),
        ('Min: [0mm 0mm] Max: [1mm 1mm]\nX, Y, p, Vector data "<Bx,By>"', " "),
    ],
)
def test_labels_that_are_not_one_word_each(read_text, header, separator):
    field = read_text(table_text(WITH_PRESSURE, header, separator))
    check(field, in_plane(flow(X, Y)), [X, Y])
    assert "--columns" not in field.warnings


def test_a_header_that_is_not_understood_is_named(read_text):
    field = read_text(table_text(WITH_PRESSURE, "% x y total pressure u v", " "))
    assert "line 1, '% x y total pressure u v'" in field.warnings
    assert "--columns" in field.warnings


@pytest.mark.parametrize(
    "header", [None, "% x y total pressure u v", "x y u v", "y x u v p", "x x a b c", "r phi a b c"]
)
def test_columns_settle_any_table(read_text, header):
    field = read_text(table_text(WITH_PRESSURE, header, " "), "--columns", "x,y,,u,v")
    check(field, in_plane(flow(X, Y)), [X, Y])
    assert not field.warnings


def test_columns_name_an_array_that_is_a_table(read_field, refused, tmp_path):
    np.save(tmp_path / "t.npy", WITH_PRESSURE)
    check(read_field("t.npy", "--columns", "x,y,p,u,v"), in_plane(flow(X, Y)), [X, Y])
    refused("t.npy", "names 4 columns, but the table has 5", flags=["--columns", "x,y,u,v"])
    np.save(tmp_path / "t.npy", flow(X, Y, Z))
    refused("t.npy", "--columns does not apply", flags=["--columns", "x,y,u,v"])


def test_a_named_column_also_goes_by_its_number(read_text):
    field = read_text(table_text(WITH_PRESSURE, "x,y,u,a,b"), "--vectors", "4,5")
    check(field, in_plane(flow(X, Y)))


def test_coordinates_may_be_given_twice(read_text):
    check(read_text(table_text(PLANE[:, [0, 1, 2, 3, 0, 1]], "x,y,u,v,x,y")), in_plane(flow(X, Y)))


@pytest.mark.parametrize("digits", ["%14.7E", "%8.4f"])
def test_columns_that_touch(read_text, digits):
    text = table_text(PLANE * [1, 1, 1, -1] - [0, 0, 0, 10], "x y u v", "", digits)
    assert "0-" in text
    check(read_text(text), in_plane(flow(X, Y)) * [1, -1, 1] - [0, 10, 0], [X, Y])


@pytest.mark.parametrize("names", ["mf.Br (T)  mf.Bz (T)", "u  w", "V_R  V_Z"])
def test_a_plane_of_r_and_z(read_text, names):
    r = [0, 1, 3]
    field = read_text(table_text(rows_of(r, [0], Z)[:, [0, 2, 3, 5]], f"% r  z  {names}", " "))
    check(field, flow(r, [0], Z) * [1, 0, 1], [r, [0], Z])
    assert ("is taken to be along r" in field.warnings) == (names == "u  w")


@pytest.mark.parametrize(("number", "doubted"), [("1.346", 1), ("1,346", 1), ("1.34", 0)])
def test_a_mark_that_may_stand_between_thousands(read_text, number, doubted):
    field = read_text(f"x;y;u;v\n0;0;565;1\n1;0;{number};1\n0;1;565;1\n1;1;565;1\n")
    assert (f"line 3: '{number}'" in field.warnings and "thousands" in field.warnings) == doubted


def test_a_damaged_first_row_is_named(read_text):
    assert "line 2, '?,?,?,?,?,?'" in read_text(CLEAN.replace("\n", "\n?,?,?,?,?,?\n", 1)).warnings


@pytest.mark.parametrize("fill", ["1e+30", "-9999", "-1e+300", "9.96921e+36"])
def test_the_warning_of_a_fill_value_says_how_to_mask_it(read_text, fill):
    rows = PLANE.copy()
    rows[5, 2:] = float(fill)
    text = table_text(rows, "x,y,u,v")
    assert f"--fill-value {fill}" in read_text(text).warnings
    expected = in_plane(flow(X, Y))
    expected[0, 1, 1, :2] = np.nan
    field = read_text(text, "--fill-value", fill)
    check(field, expected)
    assert not field.warnings


def test_a_fill_value_is_masked_in_floats_read_whole_or_by_blocks(read_field, tmp_path):
    vectors = flow(X, Y, Z).astype("f4")
    vectors[1, 1, 1] = 1e30
    np.save(tmp_path / "f.npy", vectors)
    assert "--fill-value 1e+30" in read_field("f.npy").warnings
    check(
        read_field("f.npy", "--fill-value", "1e30"), np.where(vectors > 1e9, np.nan, flow(X, Y, Z))
    )


def test_a_name_may_have_a_comma(streamlines, tmp_path):
    rows = np.column_stack([PLANE, np.full(12, 7), np.full(12, 9)])
    header = "x;y;u, mean;v, mean;p, mean;speed, rms"
    (tmp_path / "t.csv").write_text(table_text(rows, header, ";"))
    names = ["--vectors", "u, mean,v, mean", "--attributes", "p, mean,time,speed, rms"]
    streamlines("t.csv", *names, "--seed", "0,0.5", "-o", "l.npz")
    lines = np.load(tmp_path / "l.npz")
    np.testing.assert_allclose(lines["p, mean"], 7, rtol=1e-6)
    np.testing.assert_allclose(lines["speed, rms"], 9, rtol=1e-6)
    assert "IntegrationTime" in lines
    assert "speed" not in lines
