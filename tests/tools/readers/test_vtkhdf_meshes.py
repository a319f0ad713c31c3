"""Meshes in VTKHDF: partitions, time steps, blocks and AMR."""

import numpy as np
import pytest
from vtk_files import read_with, write
from vtk_meshes import (
    cells_of_type,
    check_mesh,
    image,
    leaves,
    mixed_cells,
    model,
    sheared_grid,
    surface,
    to_numpy,
)

h5py = pytest.importorskip("h5py")
hdf = pytest.importorskip("vtkmodules.vtkIOHDF")
algorithms = pytest.importorskip("vtkmodules.util.vtkAlgorithm")
pipeline = pytest.importorskip("vtkmodules.vtkCommonExecutionModel")
version = pytest.importorskip("vtkmodules.vtkCommonCore").vtkVersion
writes_all = pytest.mark.skipif(
    (version.GetVTKMajorVersion(), version.GetVTKMinorVersion()) < (9, 7),
    reason="this VTK does not write every dataset as VTKHDF",
)
TIMES = pipeline.vtkStreamingDemandDrivenPipeline


class Series(algorithms.VTKPythonAlgorithmBase):
    def __init__(self, snapshots):
        super().__init__(0, outputType=snapshots[0].GetClassName())
        self.snapshots = snapshots

    def RequestInformation(self, _request, _inputs, outputs):
        count = len(self.snapshots)
        outputs.GetInformationObject(0).Set(TIMES.TIME_STEPS(), list(range(count)), count)
        outputs.GetInformationObject(0).Set(TIMES.TIME_RANGE(), [0, count - 1], 2)
        return 1

    def RequestData(self, _request, _inputs, outputs):
        output = outputs.GetInformationObject(0)
        snapshot = self.snapshots[int(output.Get(TIMES.UPDATE_TIME_STEP()))]
        output.Get(model.vtkDataObject.DATA_OBJECT()).ShallowCopy(snapshot)
        return 1


def partitioned(*pieces):
    data = model.vtkPartitionedDataSet()
    for i, piece in enumerate(pieces):
        data.SetPartition(i, piece)
    return data


def check_both(read_field, path, blocks, *flags):
    check_mesh(read_field(path, *flags), blocks)
    check_mesh(read_field(path, "--vectors", "B", *flags), blocks, "B")


@writes_all
@pytest.mark.parametrize("make", [mixed_cells, surface, sheared_grid])
def test_one_mesh(read_field, tmp_path, make):
    data = make()
    check_both(read_field, write(hdf.vtkHDFWriter(), data, tmp_path / "f.vtkhdf"), [data])


@writes_all
@pytest.mark.parametrize("make", [mixed_cells, lambda n: surface(9 + n)])
def test_partitions_that_change_with_time(read_field, tmp_path, make):
    snapshots = [partitioned(make(time + 1), make(time + 3)) for time in range(3)]
    series, writer = Series(snapshots), hdf.vtkHDFWriter()
    writer.SetInputConnection(series.GetOutputPort())
    path = write(writer, None, tmp_path / "f.vtkhdf")
    for time, data in enumerate(snapshots):
        check_both(read_field, path, leaves(data), "--select", f"time={time}")
    assert "first of its 3" in read_field(path).warnings


@writes_all
def test_blocks(read_field, tmp_path):
    blocks = [cells_of_type(10), surface()]
    data = model.vtkMultiBlockDataSet()
    for i, block in enumerate(blocks):
        data.SetBlock(i, block)
    check_both(read_field, write(hdf.vtkHDFWriter(), data, tmp_path / "f.vtkhdf"), blocks)


@writes_all
def test_too_few_rows_are_refused(refused, tmp_path):
    path = write(hdf.vtkHDFWriter(), cells_of_type(10), tmp_path / "f.vtkhdf")
    with h5py.File(path, "r+") as file:
        file["VTKHDF/NumberOfPoints"][0] = 10**9
    refused(path, "'VTKHDF/Points' has 14 rows")


def test_overlapping_amr(read_field, tmp_path):
    patches = [image(shape=(4, 3, 3)), image((1, 0, 0), 0.5, (3, 3, 5))]
    path = tmp_path / "f.vtkhdf"
    with h5py.File(path, "w") as file:
        root = file.create_group("VTKHDF")
        root.attrs.update(Type=np.bytes_("OverlappingAMR"), Version=[2, 0], Origin=[0.0] * 3)
        for i, box in enumerate([[0, 2, 0, 1, 0, 1], [2, 3, 0, 1, 0, 3]]):
            level = root.create_group(f"Level{i}")
            level.attrs["Spacing"] = patches[i].GetSpacing()
            level["AMRBox"] = [box]
            level["CellData/B"] = to_numpy(patches[i].GetCellData().GetArray("B"))
            for name in ["PointData", "FieldData"]:
                level.create_group(name)
    check_mesh(read_field(path), leaves(read_with(hdf.vtkHDFReader(), path)), "B", hidden={1, 7})


def test_a_real_file(read_field, real_field):
    path = real_field("can_hexes.hdf")
    check_mesh(read_field(path), leaves(read_with(hdf.vtkHDFReader(), path)), "VEL")
