"""Meshes in legacy VTK, VTK XML and VTKHDF to start from."""

import base64
import zlib
from collections.abc import Iterator
from itertools import accumulate, product

import numpy as np

POINTS = np.array([(x + y / 4, y, z) for z, y, x in product(range(3), repeat=3)], "f4")
FACES = [[0, 1, 3], [0, 1, 9], [1, 3, 9], [3, 0, 9]]
POLYHEDRON = [len(FACES), *(number for face in FACES for number in [len(face), *face])]
CELLS = {10: [0, 1, 3, 9], 5: [0, 1, 3], 42: POLYHEDRON, 72: list(range(27))}
POLY_CELLS = [[[0]], [[0, 1]], [[0, 1, 3], [1, 2, 5, 8, 4]], [[3, 4, 6, 7]]]
Lists = list[list[int]]


def flat(lists: Lists) -> list[int]:
    return [number for one in lists for number in one]


def ends(lists: Lists) -> list[int]:
    return list(accumulate(map(len, lists)))


def legacy_mesh(form: bytes, has_offsets: bool, is_poly_data: bool) -> bytes:
    def numbers(head: str, values: object, dtype: str = ">i4") -> bytes:
        array = np.array(values, dtype).ravel()
        data = array.tobytes() if form == b"BINARY" else " ".join(map(str, array)).encode()
        return b"%b\n%b\n" % (head.encode(), data)

    def cells(name: str, lists: Lists) -> bytes:
        if has_offsets:
            head = f"{name} {len(lists) + 1} {len(flat(lists))}\nOFFSETS int"
            return numbers(head, [0, *ends(lists)]) + numbers("CONNECTIVITY int", flat(lists))
        stream = flat([[len(one), *one] for one in lists])
        return numbers(f"{name} {len(lists)} {len(stream)}", stream)

    kind = b"POLYDATA" if is_poly_data else b"UNSTRUCTURED_GRID"
    text = b"title\n%b\nDATASET %b\n" % (form, kind) + numbers("POINTS 27 float", POINTS, ">f4")
    if is_poly_data:
        text += b"".join(
            map(cells, ["VERTICES", "LINES", "POLYGONS", "TRIANGLE_STRIPS"], POLY_CELLS)
        )
    else:
        text += cells("CELLS", list(CELLS.values())) + numbers("CELL_TYPES 4", list(CELLS))
    count = 5 if is_poly_data else 4
    return (
        text
        + numbers(f"CELL_DATA {count}\nSCALARS vtkGhostType int", [0, 1, 0, 0, 32][:count])
        + numbers("VECTORS HigherOrderDegrees int", [2] * 3 * count)
        + numbers("POINT_DATA 27\nVECTORS v float", POINTS, ">f4")
    )


def legacy_vtk() -> Iterator[bytes]:
    for form, offsets, poly in product([b"ASCII", b"BINARY"], [False, True], [False, True]):
        yield legacy_mesh(form, offsets, poly)


def xml_meshes(is_packed: bool) -> Iterator[str]:
    def array(name: str, values: object) -> str:
        numbers = np.array(values, "<f4")
        text = " ".join(f"{number:g}" for number in numbers.ravel())
        if is_packed:
            data = zlib.compress(numbers.tobytes())
            header = np.array([1, numbers.nbytes, 0, len(data)], "<u4").tobytes()
            text = base64.b64encode(header + data).decode()
        return (
            f'<DataArray Name="{name}" type="Float32" NumberOfComponents="{numbers[0].size}" '
            f'format="{"binary" if is_packed else "ascii"}">{text}</DataArray>'
        )

    def lists(values: Lists, entries: str = "connectivity", offsets: str = "offsets") -> str:
        return array(entries, flat(values)) + array(offsets, ends(values))

    def file(kind: str, counts: str, cells: str, pieces: int = 1) -> str:
        flags = array("vtkGhostType", [0] * 26 + [2])
        piece = (
            f'<Piece NumberOfPoints="27" Extent="0 2 0 2 0 2" {counts}>'
            f"<Points>{array('', POINTS)}</Points>{cells}"
            f"<PointData>{array('v', POINTS)}{flags}</PointData></Piece>"
        )
        packing = ' compressor="vtkZLibDataCompressor"' if is_packed else ""
        return f'type="{kind}"{packing}><{kind} WholeExtent="0 2 0 2 0 2">{piece * pieces}</{kind}>'

    nodes = lists(list((CELLS | {42: [0, 1, 3, 9]}).values())) + array("types", list(CELLS))
    degrees = f"<CellData>{array('HigherOrderDegrees', [[2] * 3] * 4)}</CellData>"
    for faces in [
        array("faces", POLYHEDRON) + array("faceoffsets", [-1, -1, len(POLYHEDRON), -1]),
        lists(FACES, "face_connectivity", "face_offsets")
        + lists([[], [], [0, 1, 2, 3], []], "polyhedron_to_faces", "polyhedron_offsets"),
    ]:
        yield file(
            "UnstructuredGrid", 'NumberOfCells="4"', f"<Cells>{nodes}{faces}</Cells>{degrees}"
        )
    sections = list(zip(["Verts", "Lines", "Polys", "Strips"], POLY_CELLS, strict=True))
    yield file(
        "PolyData",
        " ".join(f'NumberOf{name}="{len(cells)}"' for name, cells in sections),
        "".join(f"<{name}>{lists(cells)}</{name}>" for name, cells in sections),
        2,
    )
    yield file("StructuredGrid", "", "", 2)


def vtk_xml() -> Iterator[bytes]:
    listed = '<DataSet timestep="1" part="0" file="f.vtu"/>'
    sets = [
        f'type="{kind}"><{kind}>{listed}<Block level="0">{listed}</Block></{kind}>'
        for kind in ["Collection", "vtkMultiBlockDataSet", "vtkOverlappingAMR", "PPolyData"]
    ]
    for text in [*xml_meshes(False), *xml_meshes(True), *sets]:
        yield f"{text}</VTKFile>".encode()


def vtkhdf() -> Iterator[bytes]:
    """In the text that targets/vtkhdf.cpp reads in place of HDF5."""

    def dataset(path: str, values: object) -> str:
        group, _, name = path.rpartition("/")
        array = np.array(values)
        words = [*array.shape, ":", *(f"{number:g}" for number in array.ravel())]
        return f"{group} = {name} {' '.join(map(str, words))}\n"

    def lists(group: str, values: Lists, *names: str) -> str:
        names = names or ("NumberOfCells", "NumberOfConnectivityIds", "Offsets", "Connectivity")
        parts = [[len(values)], [len(flat(values))], [0, *ends(values)], flat(values)]
        return "".join(dataset(f"{group}/{n}", part) for n, part in zip(names, parts, strict=True))

    def points(group: str, kind: str) -> str:
        named = {"NumberOfPoints": [27], "Points": POINTS, "PointData/v": POINTS}
        return f"{group} @ Type {kind}\n" + "".join(
            dataset(f"{group}/{name}", values) for name, values in named.items()
        )

    def unstructured(group: str) -> str:
        of_faces = "NumberOfFaces NumberOfFaceConnectivityIds FaceOffsets FaceConnectivity"
        of_cells = "NumberOfCells NumberOfPolyhedronToFaceIds PolyhedronOffsets PolyhedronToFaces"
        return (
            points(group, "UnstructuredGrid")
            + lists(group, list((CELLS | {42: [0, 1, 3, 9]}).values()))
            + dataset(f"{group}/Types", list(CELLS))
            + lists(group, FACES, *of_faces.split())
            + lists(group, [[], [], [0, 1, 2, 3], []], *of_cells.split())
        )

    sections = zip(["Vertices", "Lines", "Polygons", "Strips"], POLY_CELLS, strict=True)
    steps = ["Values", "PartOffsets", "PointOffsets", "CellOffsets", "PointDataOffsets/v"]
    cube = POINTS.reshape(3, 3, 3, 3)
    on_grid = "VTKHDF @ Dimensions 3 3 3\n" + dataset("VTKHDF/PointData/v", cube)
    for text in [
        unstructured("VTKHDF"),
        unstructured("VTKHDF") + "".join(dataset(f"VTKHDF/Steps/{name}", [0]) for name in steps),
        "VTKHDF @ Type MultiBlockDataSet\n" + unstructured("VTKHDF/a") + unstructured("VTKHDF/b"),
        points("VTKHDF", "PolyData") + "".join(lists(f"VTKHDF/{n}", c) for n, c in sections),
        on_grid + "VTKHDF @ WholeExtent 0 2 0 2 0 2\n",
        on_grid + "VTKHDF @ Type StructuredGrid\n" + dataset("VTKHDF/Points", cube),
        on_grid
        + "VTKHDF @ Type RectilinearGrid\n"
        + "".join(dataset(f"VTKHDF/{axis}Coordinates", [0, 1, 3]) for axis in "XYZ"),
        "VTKHDF @ Type OverlappingAMR\nVTKHDF @ Origin 0 0 0\n"
        + "".join(
            f"VTKHDF/Level{level} @ Spacing {size} {size} {size}\n"
            + dataset(f"VTKHDF/Level{level}/AMRBox", [[0, 1] * 3])
            + dataset(f"VTKHDF/Level{level}/CellData/v", POINTS[:8])
            for level, size in enumerate([2, 1])
        ),
    ]:
        yield text.encode()


SAMPLES = {make.__name__: make for make in [legacy_vtk, vtk_xml, vtkhdf]}
