"""Damaged HDF5 and NetCDF 4 files neither crash nor hang the reader, and leave no trace in HDF5.

CLABI_FLIPS=0 tries every flip of every byte, where the suite takes a seeded sample.
"""

import os
import re

import numpy as np
import pytest

h5py = pytest.importorskip("h5py")
netcdf = pytest.importorskip("netCDF4")

U = np.arange(1, 21, dtype="f4").reshape(4, 5)


def write_plain(path, libver="earliest", **options):
    with h5py.File(path, "w", libver=libver) as file:
        for name in "uv":
            file.create_dataset(name, data=U, **options)


def write_described(path):
    """Groups, scales, links, and attributes of every class of type."""
    with h5py.File(path, "w") as file:
        group = file.create_group("flow")
        u = group.create_dataset("u", data=U, fillvalue=-9)
        group["v"] = h5py.SoftLink("/flow/u")
        group["x"] = np.arange(5.0)
        group["x"].make_scale("x")
        u.dims[1].attach_scale(group["x"])
        file["type"] = np.dtype("f8")
        u.attrs.create("add_offset", 1, dtype=file["type"])
        u.attrs.update(units="m/s", long_name=np.bytes_("u"), ok=True, valid_range=[-99, 99])
        u.attrs["pair"] = np.zeros(1, [("a", "i2", (2,)), ("b", "f4")])
        file.create_group("links")["elsewhere"] = h5py.ExternalLink("gone.h5", "u")


def write_netcdf(path, **options):
    with netcdf.Dataset(path, "w") as file:
        for name, size in {"time": None, "y": 4, "x": 5, "component": 2}.items():
            file.createDimension(name, size)
        file.createVariable("x", "f8", "x")[:] = np.arange(5)
        file.createVariable("component", str, "component")[:] = np.array(["u", "v"], object)
        wind = file.createVariable("wind", "f4", tuple(file.dimensions), **options)
        wind[0] = np.stack([U, U], -1)
        wind.setncattr_string("units", "m/s")


def write_crowded(path):
    """Past eight links or attributes, HDF5 keeps them in heaps and trees of another kind."""
    write_netcdf(path, zlib=True, chunksizes=(1, 2, 5, 2))
    with netcdf.Dataset(path, "a") as file:
        for name in "abcdefgh":
            file.createVariable(name, "i1")
            file["wind"].setncattr(name, 1)


def write_compact(path):
    with h5py.File(path, "w") as file:
        for name in "uv":
            layout = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
            layout.set_layout(h5py.h5d.COMPACT)
            file.create_dataset(name, data=U.astype(">i2"), dcpl=layout)


WRITERS = {
    "compact": write_compact,
    "contiguous": write_plain,
    "chunked": lambda path: write_plain(path, chunks=(2, 3), maxshape=(None, 5)),
    "compressed": lambda path: write_plain(
        path, chunks=(2, 3), compression="gzip", shuffle=True, fletcher32=True
    ),
    "scaled": lambda path: write_plain(path, chunks=(4, 3), scaleoffset=1),
    "newer": lambda path: write_plain(path, ("v110", "v110"), chunks=(2, 3), compression="gzip"),
    "described": write_described,
    "netcdf": write_netcdf,
    "netcdf_crowded": write_crowded,
}


@pytest.mark.parametrize("kind", WRITERS)
def test_no_flipped_byte_crashes_or_hangs(tool, read_field, tmp_path, kind):
    WRITERS[kind](tmp_path / "f.h5")
    offset = 1 if kind == "described" else 0
    np.testing.assert_array_equal(read_field("f.h5").vectors[0, ..., 1], U + offset)
    result = tool("clabi-flip-bytes", "f.h5", os.environ.get("CLABI_FLIPS", 400))
    cases, refused = map(int, re.findall(r"\d+", result.stdout)[:2])
    assert 0 < refused < cases
    assert result.stderr == ""


@pytest.mark.parametrize("maxshape", [None, (None, None)])
def test_a_chunk_larger_than_its_data_is_refused(refused, tmp_path, maxshape):
    path = tmp_path / "f.h5"
    write_plain(path, chunks=(2, 3), compression="gzip", maxshape=maxshape)
    chunk = np.array([2, 3, 4], "<u4")
    path.write_bytes(
        path.read_bytes().replace(chunk.tobytes(), (chunk ^ [0, 65536, 0]).astype("<u4").tobytes())
    )
    refused("f.h5", "chunks of 'u'", "damaged")


def test_a_newer_form_names_the_need_for_a_newer_library(refused, tmp_path):
    path = tmp_path / "f.h5"
    write_plain(path)
    whole = path.read_bytes()
    # These are the versions of the superblock, and of the message that locates a dataset.
    layout = whole.index(b"\x08\x00\x18\x00\x00\x00\x00\x00\x03\x01") + 8
    for place in [8, layout]:
        path.write_bytes(whole[:place] + b"\x09" + whole[place + 1 :])
        refused("f.h5", "needs a newer HDF5")


def test_an_application_that_uses_hdf5_sees_no_trace(tool, tmp_path):
    write_described(tmp_path / "whole.h5")
    whole = (tmp_path / "whole.h5").read_bytes()
    (tmp_path / "heap.h5").write_bytes(whole.replace(b"GCOL", b"GCOX"))
    (tmp_path / "cut.h5").write_bytes(whole[:-1])
    result = tool("clabi-hdf5-app", "whole.h5", "heap.h5", "cut.h5")
    assert result.stdout.split() == 2 * ["read", "damaged_file", "damaged_file"]
    assert result.stderr == ""
