"""Fields that stay in their files. `read_field` holds every region against the whole field."""

import base64
import itertools

import numpy as np
import pytest

RNG = np.random.default_rng(0)
# Of 3.9 MB, so that a few buffers of 64 KiB are a small part.
LARGE = RNG.normal(size=(120, 44, 61, 3)).astype("f4")
SMALL = RNG.integers(-99, 99, (7, 8, 9, 3)).astype("f4")


def components(vectors):
    return dict(zip("uvw", np.moveaxis(vectors, -1, 0).copy(), strict=True))


def npy(path, vectors):
    with path.open("wb") as file:
        np.save(file, vectors)


def npz(path, vectors, save=np.savez):
    with path.open("wb") as file:
        save(file, **components(vectors))


def nrrd(path, vectors, more=""):
    sizes = " ".join(map(str, vectors.shape[::-1]))
    header = f"NRRD0004\ntype: float\ndimension: 4\nsizes: {sizes}\nendian: big\nencoding: raw\n"
    path.write_bytes(f"{header}{more}\n".encode() + vectors.astype(">f4").tobytes())


def legacy(path, vectors, on_cells=False, flags=None, encoding="BINARY"):
    """`flags` lie on the points if the vectors are on the cells, and the other way round."""
    points = np.add(vectors.shape[2::-1], on_cells * (np.array(vectors.shape[2::-1]) > 1))
    sections = ["CELL_DATA", "POINT_DATA"][:: 1 if on_cells else -1]

    def block(section, title, values, width):
        data = values.astype(">f4").tobytes()
        if encoding == "ASCII":
            data = " ".join(map(str, values.ravel())).encode()
        return f"\n{section} {values.size // width}\n{title} float\n".encode() + data

    head = f"# vtk DataFile Version 3.0\nt\n{encoding}\nDATASET STRUCTURED_POINTS\nDIMENSIONS "
    content = (head + " ".join(map(str, points))).encode()
    content += block(sections[0], "VECTORS v", vectors, 3)
    if flags is not None:
        content += block(sections[1], "SCALARS wall", flags, 1)
    path.write_bytes(content)


def vti(path, vectors, encoding="raw", encode=bytes):
    extent = " ".join(f"0 {size - 1}" for size in vectors.shape[2::-1])
    head = (
        f'<VTKFile type="ImageData"><ImageData WholeExtent="{extent}"><Piece Extent="{extent}">'
        '<PointData><DataArray type="Float32" Name="v" NumberOfComponents="3" format="appended" '
        f'offset="0"/></PointData></Piece></ImageData><AppendedData encoding="{encoding}">_'
    )
    data = encode(np.uint32(vectors.nbytes).tobytes() + vectors.tobytes())
    path.write_bytes(head.encode() + data + b"\n</AppendedData></VTKFile>")


def netcdf(path, vectors, form, **storage):
    with pytest.importorskip("netCDF4").Dataset(path, "w", format=form) as file:
        for name, size in zip(["time", *"zyx"], [None, *vectors.shape[:3]], strict=True):
            file.createDimension(name, size)
        for name, values in components(vectors).items():
            file.createVariable(name, "f4", ["time", *"zyx"], **storage)[0] = values


def hdf5(path, vectors, block=0, **storage):
    with pytest.importorskip("h5py").File(path, "w", userblock_size=block) as file:
        file.create_dataset("velocity", data=vectors, **storage)


def vtkhdf(path, vectors, **storage):
    with pytest.importorskip("h5py").File(path, "w") as file:
        root = file.create_group("VTKHDF")
        root.attrs["WholeExtent"] = [end for n in vectors.shape[2::-1] for end in (0, n - 1)]
        root.create_dataset("PointData/v", data=vectors, **storage)


WRITERS = {
    "npy": npy,
    "npy, Fortran": lambda path, v: npy(path, np.asfortranarray(v)),
    "npy, components first": lambda path, v: npy(path, np.moveaxis(v, -1, 0).astype(">f8", "C")),
    "npz": npz,
    "NRRD": nrrd,
    "legacy VTK": legacy,
    "vti, raw": vti,
    "vti, base64": lambda path, v: vti(path, v, "base64", base64.b64encode),
    "NetCDF 3": lambda path, v: netcdf(path, v, "NETCDF3_64BIT_OFFSET"),
    "NetCDF 4": lambda path, v: netcdf(path, v, "NETCDF4", zlib=True, chunksizes=(1, 9, 9, 20)),
    "HDF5": lambda path, v: hdf5(path, v, block=512, dtype=">f4"),
    "HDF5, chunks": lambda path, v: hdf5(path, v, chunks=(9, 9, 20, 1), compression="gzip"),
    "VTKHDF": vtkhdf,
    "VTKHDF, chunks": lambda path, v: vtkhdf(path, v, chunks=(9, 9, 20, 3)),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_one_vector_costs_little_of_the_file(read_field, refused, tmp_path, writer):
    path = tmp_path / "field"
    WRITERS[writer](path, LARGE)
    field = read_field(path)
    np.testing.assert_array_equal(field.vectors, LARGE)
    assert field.regions["in_file"]
    assert "only the blocks that lines reach are read" in field.regions["notes"]
    if field.regions["bytes_for_one_vector"] == 0:
        pytest.skip("this kernel has no /proc/self/io")
    assert field.regions["bytes_for_one_vector"] < LARGE.nbytes / 4

    path.write_bytes(path.read_bytes()[:-5000])
    refused(path, "short", flags=["--only-open"])


@pytest.mark.parametrize(
    ("write", "reason"),
    [
        (lambda path, v: npz(path, v, np.savez_compressed), "compressed"),
        (lambda path, v: legacy(path, v, encoding="ASCII"), "written as text"),
        (lambda path, v: vti(path, v, "base64", base64.encodebytes), "broken into lines"),
        (
            lambda path, v: nrrd(path, -v, "measurement frame: (-1,0,0) (0,-1,0) (0,0,-1)\n"),
            "frame",
        ),
    ],
)
def test_other_files_are_read_whole_with_a_note(read_field, tmp_path, write, reason):
    write(tmp_path / "field", SMALL)
    field = read_field(tmp_path / "field")
    np.testing.assert_array_equal(field.vectors, SMALL)
    assert not field.regions["in_file"]
    for part in ["must be read whole", reason, "NumPy"]:
        assert part in field.regions["notes"]


@pytest.mark.parametrize("dtype", ["i1", ">u2", "<i8", "f2", ">f4", "g"])
@pytest.mark.parametrize("order", "CF")
def test_any_type_at_any_time(read_field, tmp_path, dtype, order):
    times = np.stack([np.abs(SMALL) + t for t in range(5)])
    npy(tmp_path / "f", times.astype(dtype, order))
    field = read_field(tmp_path / "f", "--select", "time=3", "--vector-scale", "-0.1")
    np.testing.assert_array_equal(field.vectors, (times[3].astype("f8") * -0.1).astype("f4"))
    assert field.regions["in_file"]


@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_numbers_beyond_a_float(read_field, tmp_path, size):
    npy(tmp_path / "f", SMALL.astype("f8") * size)
    field = read_field(tmp_path / "f")
    np.testing.assert_allclose(field.vectors, SMALL.astype("f8") * size, rtol=1e-7)
    assert field.regions["in_file"]


@pytest.mark.parametrize("dtype", ["f2", "?", ">i2"])
def test_hdf5_types_that_the_library_converts(read_field, tmp_path, dtype):
    hdf5(tmp_path / "f", SMALL.astype(dtype))
    field = read_field(tmp_path / "f")
    np.testing.assert_array_equal(field.vectors, SMALL.astype(dtype))
    assert field.regions["in_file"]


@pytest.mark.parametrize(("on_cells", "depth"), itertools.product([False, True], [1, 7]))
@pytest.mark.parametrize("density", [0.05, 0.8])
def test_a_mask_of_the_other_centering(read_field, tmp_path, on_cells, depth, density):
    vectors = SMALL[:depth]
    shape = [n if n == 1 else n + (1 if on_cells else -1) for n in vectors.shape[:3]]
    legacy(tmp_path / "f", vectors, on_cells, np.random.default_rng(1).random(shape) < density)
    field = read_field(tmp_path / "f", "--mask", "wall", "--array", "wall")
    assert np.isnan(field.vectors).any()
    assert field.regions["in_file"]
    assert "masked where 'wall' is not 0" in field.regions["notes"]


def test_zero_vectors_of_two_components(read_field, tmp_path):
    plane = np.sign(SMALL[0, ..., :2]) + 1
    npy(tmp_path / "f", plane)
    field = read_field(tmp_path / "f", "--mask", "zero")
    np.testing.assert_array_equal(np.isnan(field.vectors[0, ..., 2]), ~plane.any(-1))
    assert field.regions["in_file"]
