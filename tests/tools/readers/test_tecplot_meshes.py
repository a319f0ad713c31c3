"""Tecplot's curvilinear and finite-element zones, and files of several zones."""

import numpy as np
import pytest
from plain_support import bent_points, check_mesh, flow_at, table_text
from small_fields import words

HEAD = "VARIABLES = X Y Z U V W\n"
BENT = bent_points((3, 4, 5))
CUBE = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]] * 2, float)
CUBE[4:, 2] = 1
STRIP = np.array([[0, 0, 0], [1, 0, 0], [2.5, 0, 0], [0, 1, 0], [1.2, 1, 0], [2, 1.5, 0]])
QUADS = np.array([[0, 1, 4, 3], [1, 2, 5, 4]])


def rows(points, scale=1):
    points = np.reshape(points, (-1, 3))
    return np.column_stack([points, scale * flow_at(points)])


def by_point(points, scale=1):
    return table_text(rows(points, scale), None, " ")


def by_block(values):
    return "".join(words(column) + "\n" for column in np.transpose(values))


def listed(cells):
    return table_text(np.array(cells) + 1, None, " ")


def ordered(points, settings="", scale=1):
    counts = " ".join(f"{i}={n}" for i, n in zip("IJK", points.shape[-2::-1], strict=False))
    return f"ZONE {counts} F=POINT {settings}\n{by_point(points, scale)}"


def elements(points, cells, kind, settings=""):
    header = f"ZONE N={len(points)} E={len(cells)} F=FEPOINT ET={kind} {settings}\n"
    return header + by_point(points) + listed(cells)


@pytest.fixture
def read(read_field, tmp_path):
    def read_text(text, *flags):
        (tmp_path / "t.dat").write_text(text)
        return read_field("t.dat", *flags)

    return read_text


SIX_A_LINE = table_text(rows(BENT).T.reshape(-1, 6), None, " ")
CURVILINEAR = {
    "point": HEAD + ordered(BENT),
    "block": f"{HEAD}ZONE I=5 J=4 K=3 DATAPACKING=BLOCK\n{by_block(rows(BENT))}",
    "block by default, six a line": f"{HEAD}ZONE I=5 J=4 K=3\n{SIX_A_LINE}",
    "point by default": HEAD + ordered(BENT).replace("F=POINT", ""),
    "no variables": ordered(BENT),
}


@pytest.mark.parametrize("form", CURVILINEAR)
def test_curvilinear_zones(read, form):
    field = read(CURVILINEAR[form])
    assert field.shape == [5, 4, 3]
    check_mesh(field, BENT)
    assert bool(field.warnings) == (form == "no variables")


def test_values_on_the_cells_of_a_curvilinear_zone(read):
    points = BENT[0]
    centres = (points[1:, 1:] + points[1:, :-1] + points[:-1, 1:] + points[:-1, :-1]) / 4
    field = read(
        f"{HEAD}ZONE I=5 J=4 VARLOCATION=([4-6]=CELLCENTERED)\n"
        + by_block(rows(points)[:, :3])
        + by_block(rows(centres)[:, 3:])
    )
    assert field.on_cells
    check_mesh(field, points)


NEW = "ZONE NODES=6, ELEMENTS=2, ZONETYPE=FEQuadrilateral"
IN_BLOCKS = by_block(rows(STRIP)) + listed(QUADS)
CENTRES = STRIP[QUADS].mean(axis=1)
ELEMENT_FORMS = {
    "old, by point": HEAD + elements(STRIP, QUADS, "QUADRILATERAL"),
    "old, in blocks": f"{HEAD}ZONE N=6 E=2 F=FEBLOCK ET=QUAD\n{IN_BLOCKS}",
    "oldest": f"{HEAD}ZONE I=6 J=2 F=FEBLOCK ET=QUADRILATERAL\n{IN_BLOCKS}",
    "new, by point": f"{HEAD}{NEW} DATAPACKING=POINT\n{by_point(STRIP)}{listed(QUADS)}",
    "new, in blocks": f"{HEAD}{NEW}\nDATAPACKING=BLOCK\n{IN_BLOCKS}",
    "nodes as decimals": HEAD + elements(STRIP, 1.0 * QUADS, "QUADRILATERAL"),
    "neighbours": f"{HEAD}{NEW} DATAPACKING=BLOCK FACENEIGHBORCONNECTIONS=1\n{IN_BLOCKS}1 2 2\n",
    "on cells": f"{HEAD}{NEW} VARLOCATION=([1-3]=NODAL, [4,5,6]=CELLCENTERED)\n"
    + by_block(STRIP)
    + by_block(flow_at(CENTRES))
    + listed(QUADS),
    "with a boundary": HEAD
    + elements(STRIP, QUADS, "QUADRILATERAL")
    + "ZONE N=6 E=1 ZONETYPE=FELINESEG VARSHARELIST=([1-6]=1)\n1 2\n"
    + ordered(STRIP[[0, 1, 4, 3, 0]]),
}


@pytest.mark.parametrize("form", ELEMENT_FORMS)
def test_finite_elements(read, form):
    field = read(ELEMENT_FORMS[form])
    assert (field.types, field.cells) == ([9, 9], QUADS.tolist())
    assert field.on_cells == (form == "on cells")
    check_mesh(field, STRIP)
    assert not field.warnings
    assert ("2 zones of a lower dimension" in field.notes) == (form == "with a boundary")


def test_a_guessed_packing_is_warned_of(read):
    field = read(f"{HEAD}{NEW}\n{table_text(rows(STRIP).T.reshape(-1, 4), None)}{listed(QUADS)}")
    check_mesh(field, STRIP)
    assert "read as BLOCK" in field.warnings


@pytest.mark.parametrize(
    ("kind", "nodes", "cell_type", "cell"),
    [
        ("TRIANGLE", "013", 5, "013"),
        ("QUADRILATERAL", "0133", 5, "013"),
        ("QUADRILATERAL", "0130", 5, "013"),
        ("TETRAHEDRON", "0134", 10, "0134"),
        ("BRICK", "01234567", 12, "01234567"),
        ("BRICK", "01334444", 10, "0134"),
        ("BRICK", "01236666", 14, "01236"),
        ("BRICK", "01334577", 13, "013457"),
        ("BRICK", "01234477", 13, "014327"),
        ("BRICK", "01234566", 12, "01234566"),
    ],
)
def test_repeated_nodes_make_simpler_cells(read, kind, nodes, cell_type, cell):
    field = read(HEAD + elements(CUBE, [list(map(int, nodes))], kind))
    assert (field.types, field.cells) == ([cell_type], [list(map(int, cell))])


POLYGONS = (
    f"{HEAD}ZONE NODES=6 ELEMENTS=2 FACES=7 ZONETYPE=FEPOLYGON NUMCONNECTEDBOUNDARYFACES=0\n"
    + by_block(rows(STRIP))
    + "2 5  1 2  6 5  2 3  5 4  3 6  4 1\n1 1 2 2 1 2 1\n2 6*0\n"
)
POLYHEDRA = (
    f"{HEAD}ZONE NODES=8 ELEMENTS=2 FACES=8 TOTALNUMFACENODES=25 ZONETYPE=FEPOLYHEDRON\n"
    + "NUMCONNECTEDBOUNDARYFACES=1 TOTALNUMBOUNDARYCONNECTIONS=1\n"
    + by_block(rows(CUBE))
    + "4 7*3\n1 2 3 4  1 2 5  2 3 5  3 4 5  4 1 5  2 3 7  3 5 7  5 2 7\n"
    + "5*1 3*2\n0 0 2 0 0 0 0 -1\n1\n1\n0\n"
)


def test_polygons(read):
    field = read(POLYGONS)
    assert (field.types, field.cells) == ([7, 7], QUADS.tolist())
    check_mesh(field, STRIP)


def test_polyhedra(read):
    field = read(POLYHEDRA)
    assert (field.types, field.face_sizes) == ([42, 42], [[4, 3, 3, 3, 3], [3, 3, 3, 3]])
    assert field.cells[1] == [1, 2, 6, 2, 4, 6, 4, 1, 6, 1, 2, 4]
    check_mesh(field, CUBE)


LEFT, RIGHT = BENT[:, :, :3], BENT[:, :, 2:]
BOTH = np.concatenate([LEFT.reshape(-1, 3), RIGHT.reshape(-1, 3)])


def test_zones_are_blocks(read):
    text = HEAD + ordered(LEFT) + ordered(BENT[0], scale=0) + ordered(RIGHT)
    field = read(text)
    assert field.mesh["blocks"] == 2
    assert not field.warnings
    check_mesh(field, BOTH)
    check_mesh(read(text, "--select", "zone=2"), RIGHT)


def test_blocks_along_the_axes_keep_their_points(read):
    box = np.stack(np.indices((2, 3, 3))[::-1], axis=-1) * [0.333, 1, 1]
    box[:, 1, 2, 0] += 0.004
    beside = box[:, :, ::-1] * [-1, 1, 1] + [1.332, 0, 0]
    check_mesh(read(HEAD + ordered(box) + ordered(beside)), np.concatenate([box, beside]))


def test_solution_times_choose_among_blocks(read):
    text = HEAD + ordered(LEFT, "STRANDID=0 SOLUTIONTIME=0")
    for time, scale in [(2.5, 1), (0.5, 3)]:
        text += ordered(RIGHT, f"STRANDID=1 SOLUTIONTIME={time}", scale)
    first = read(text)
    assert "time is at the first of its 2 values" in first.warnings
    np.testing.assert_allclose(first.vectors[0, 0, -1], 3 * flow_at(RIGHT[-1, -1, -1]), rtol=1e-6)
    check_mesh(read(text, "--select", "time=1"), BOTH)


def test_zones_that_repeat_a_place_are_times(read):
    field = read(HEAD + "".join(ordered(p, scale=s) for s in (1, 2) for p in (LEFT, RIGHT)))
    check_mesh(field, BOTH)
    assert "2 of the 4 zones" in field.warnings


def test_zones_that_may_be_a_moving_mesh_are_warned_of(read):
    assert "span the same box" in read(HEAD + ordered(BENT) + ordered(1.01 * BENT)).warnings


@pytest.mark.parametrize(
    "sharing", ["VARSHARELIST=([1-3]=1) CONNECTIVITYSHAREZONE=1", "D=(1,2,3,FECONNECT)"]
)
def test_shared_elements(read, sharing):
    text = (
        f"{HEAD}{NEW} DATAPACKING=BLOCK\n{by_block(rows(STRIP, 2))}{listed(QUADS)}"
        f"{NEW} DATAPACKING=POINT {sharing}\n{words(flow_at(STRIP))}\n"
    )
    assert "first of 2 zones" in read(text).warnings
    field = read(text, "--select", "zone=1")
    assert field.cells == QUADS.tolist()
    check_mesh(field, STRIP)


def test_blocks_that_share_all_their_nodes(read):
    field = read(
        HEAD
        + elements(STRIP, QUADS[:1], "QUADRILATERAL")
        + "ZONE N=6 E=2 ZONETYPE=FETRIANGLE VARSHARELIST=([1-6])\n2 3 6\n2 6 5\n"
    )
    assert field.types == [9, 5, 5]
    assert not field.warnings
    check_mesh(field, [STRIP, STRIP])


GOOD = HEAD + elements(STRIP, QUADS, "QUADRILATERAL")
MANY = "".join(
    f"ZONE N=5000 E=1 ET=TRIANGLE D=(1,2,3,4,5,6)\n1 2 {node}\n" for node in range(4, 400)
)
REFUSALS = {
    "numbered from 0": (GOOD.replace("1 2 5 4", "0 1 4 3"), "line 9", "element 1", "1 to 6"),
    "no such node": (GOOD.replace("2 3 6 5", "2 3 7 5"), "line 10", "element 2 has '7'"),
    "cut short": (GOOD[:-4], "44 numbers", "2 elements", "cut short"),
    "wrong type": (GOOD.replace("QUADRILATERAL", "TRIANGLE"), "42 numbers", "after 44"),
    "unknown type": (GOOD.replace("QUADRILATERAL", "PRISM"), "'prism'", "FEBRICK"),
    "no type": (GOOD.replace("ET=QUADRILATERAL", ""), "missing", "ZONETYPE"),
    "no count": (GOOD.replace("E=2", ""), "ELEMENTS="),
    "huge": (GOOD.replace("E=2", "E=4000000000"), "declares"),
    "only lines": (HEAD + elements(STRIP, [[0, 1]], "LINESEG"), "more than a point or a line"),
    "shared with none": (GOOD.replace("E=2", "E=2 CONNECTIVITYSHAREZONE=1"), "no earlier zone"),
    "shared with another type": (
        GOOD + "ZONE N=6 E=2 ET=TRIANGLE D=(1,2,3,4,5,6,FECONNECT)",
        "line 11",
        "another size",
    ),
    "open polygon": (POLYGONS.replace("4 1\n", "4 2\n"), "element 1", "do not enclose"),
    "face sizes": (POLYHEDRA.replace("4 7*3", "5 7*3"), "26 nodes", "TOTALNUMFACENODES"),
    "no such element": (POLYHEDRA.replace("3*2", "3*3"), "face 6 has '3'"),
    "time": (HEAD + ordered(LEFT, "SOLUTIONTIME=soon") + ordered(RIGHT), "'soon'"),
    "too much sharing": (
        f"{HEAD}ZONE N=5000 E=1 F=FEBLOCK ET=TRIANGLE\n30000*1\n1 2 3\n{MANY}",
        "for each byte",
    ),
}


@pytest.mark.parametrize("fault", REFUSALS)
def test_refusals(refused, tmp_path, fault):
    (tmp_path / "t.dat").write_text(REFUSALS[fault][0])
    refused("t.dat", *REFUSALS[fault][1:])


def test_a_real_file_of_triangles(read_field, real_field):
    path = real_field("cavity_triangles.tec")
    field = read_field(path)
    nodes = np.loadtxt(path, skiprows=3, max_rows=441)
    np.testing.assert_array_equal(field.points.reshape(-1, 3)[:, :2], nodes[:, :2])
    np.testing.assert_allclose(field.vectors.reshape(-1, 3)[:, :2], nodes[:, 3:], atol=1e-7)
    np.testing.assert_array_equal(field.cells, np.loadtxt(path, skiprows=444) - 1)
    assert not field.warnings
