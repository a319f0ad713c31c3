"""Small meshes of VTK's, and a comparison of what clabi reads with what VTK holds."""

import numpy as np
import pytest

model = pytest.importorskip("vtkmodules.vtkCommonDataModel")
core = pytest.importorskip("vtkmodules.vtkCommonCore")
sources = pytest.importorskip("vtkmodules.vtkFiltersSources")
numpy_support = pytest.importorskip("vtkmodules.util.numpy_support")
to_numpy = numpy_support.vtk_to_numpy

# Structured blocks list their cells' nodes as pixels and voxels do.
AS_LATTICE = {9: [0, 1, 3, 2], 12: [0, 1, 3, 2, 4, 5, 7, 6]}


def add_array(arrays, name, values):
    array = numpy_support.numpy_to_vtk(np.asarray(values), deep=True)
    array.SetName(name)
    arrays.AddArray(array)


def as_points(xyz):
    points = core.vtkPoints()
    points.SetData(numpy_support.numpy_to_vtk(np.asarray(xyz), deep=True))
    return points


def with_arrays(data):
    """Eighths survive being printed, and no two of the vectors are alike."""
    rng = np.random.default_rng(data.GetNumberOfPoints())
    data.GetPointData().Initialize()
    for arrays, name, count in [
        (data.GetPointData(), "velocity", data.GetNumberOfPoints()),
        (data.GetCellData(), "B", data.GetNumberOfCells()),
    ]:
        add_array(arrays, name, rng.integers(-800, 800, (count, 3)) / 8)
    return data


def cells_of_type(number, order=1, shape=(2, 1, 1)):
    source = sources.vtkCellTypeSource()
    source.SetCellType(number)
    source.SetCellOrder(order)
    source.SetBlocksDimensions(*shape)
    source.Update()
    return with_arrays(source.GetOutput())


def mixed_cells(length=2):
    data = cells_of_type(42, shape=(length, 1, 1))
    for number, count in [(10, 4), (5, 3), (12, 8), (3, 2), (13, 6), (14, 5)]:
        data.InsertNextCell(number, count, list(range(count)))
    faces = core.vtkIdList()
    for number in [4, 3, 0, 1, 2, 3, 0, 1, 4, 3, 1, 2, 4, 3, 2, 0, 4]:
        faces.InsertNextId(number)
    data.InsertNextCell(42, faces)
    return with_arrays(data)


def surface(count=9):
    """PolyData with all four of its lists."""
    data = model.vtkPolyData()
    data.SetPoints(as_points(np.random.default_rng(0).integers(0, 99, (count, 3)) / 4))
    for name, cells in {
        "Strips": [[0, 1, 2, 3, 4]],
        "Polys": [[0, 1, 2], [3, 4, 5, 6], [4, 5, 6, 7, count - 1]],
        "Lines": [[0, 1, 2]],
        "Verts": [[1, 2], [3, 4]],
    }.items():
        listed = model.vtkCellArray()
        for cell in cells:
            listed.InsertNextCell(len(cell), cell)
        getattr(data, f"Set{name}")(listed)
    return with_arrays(data)


def sheared_grid(shape=(4, 3, 3), shift=0.0):
    data = model.vtkStructuredGrid()
    data.SetDimensions(shape)
    z, y, x = np.indices(shape[::-1])
    data.SetPoints(as_points(np.stack([x + y / 4 + shift, y, z], -1).reshape(-1, 3)))
    return with_arrays(data)


def image(origin=(0, 0, 0), spacing=1.0, shape=(3, 4, 2)):
    data = model.vtkImageData()
    data.SetDimensions(shape)
    data.SetOrigin(origin)
    data.SetSpacing([spacing] * 3)
    return with_arrays(data)


def leaves(data):
    if data.IsA("vtkDataSet"):
        return [data]
    walk = data.NewIterator()
    walk.InitTraversal()
    found = []
    while not walk.IsDoneWithTraversal():
        found.append(walk.GetCurrentDataObject())
        walk.GoToNextItem()
    return found


def described_cell(data, i):
    """Its type, its nodes and the sizes of its faces."""
    number, ids = data.GetCellType(i), core.vtkIdList()
    (data.GetFaceStream if number == 42 else data.GetCellPoints)(i, ids)
    nodes = [ids.GetId(n) for n in range(ids.GetNumberOfIds())]
    if data.IsA("vtkStructuredGrid"):
        return number - 1, [nodes[n] for n in AS_LATTICE[number]], []
    if number != 42:
        return number, nodes, []
    stream, nodes, sizes = nodes[1:], [], []
    while stream:
        sizes.append(stream[0])
        nodes += stream[1 : 1 + stream[0]]
        stream = stream[1 + stream[0] :]
    return number, nodes, sizes


def check_mesh(field, blocks, name="velocity", hidden=(), rtol=1e-6):
    """The field has the blocks' points, cells and vectors, in their order."""
    points, cells, vectors = [], [], []
    for data in blocks:
        for i in range(data.GetNumberOfCells()):
            number, nodes, sizes = (0, [], []) if len(cells) in hidden else described_cell(data, i)
            cells.append((number, [len(points) + node for node in nodes], sizes))
        points += [data.GetPoint(i) for i in range(data.GetNumberOfPoints())]
        arrays = data.GetCellData() if field.on_cells else data.GetPointData()
        vectors.append(to_numpy(arrays.GetArray(name)))

    def alike(cell):
        # A PolyData's vertices and lines are all taken for the kinds with any number of points.
        return {1: 2, 3: 4}.get(cell[0], cell[0]), *cell[1:]

    ours = zip(field.types, field.cells, field.face_sizes, strict=True)
    assert list(map(alike, ours)) == list(map(alike, cells))
    np.testing.assert_allclose(field.points, points, rtol=rtol)
    expected = np.concatenate(vectors)
    expected = np.pad(expected, [(0, 0), (0, 3 - expected.shape[1])])
    np.testing.assert_allclose(field.vectors.reshape(-1, 3), expected, rtol=rtol, atol=1e-30)
