"""Plain HDF5 datasets and VTKHDF, as h5py writes them."""

import numpy as np
import pytest

h5py = pytest.importorskip("h5py")

VECTORS = np.random.default_rng(0).integers(-99, 99, (4, 5, 6, 3)).astype("f8")
UVW = dict(zip("uvw", np.moveaxis(VECTORS, -1, 0), strict=True))
XYZ = {"x": np.arange(6.0) ** 2, "y": -np.arange(5.0), "z": np.array([1, 2, 4, 8.0])}
AXES = [list(axis) for axis in XYZ.values()]


@pytest.fixture
def write(tmp_path):
    def write_file(datasets, **options):
        with h5py.File(tmp_path / "f.h5", "w", userblock_size=options.pop("block", 0)) as file:
            for name, values in datasets.items():
                file.create_dataset(name, data=values, **options)
        return tmp_path / "f.h5"

    return write_file


@pytest.fixture
def refusal(tool):
    return lambda path, *flags: tool("clabi-dump-field", path, "o", *flags, status=2).stderr


@pytest.mark.parametrize(
    "datasets",
    [
        {"a/b/velocity": VECTORS},
        {"velocity": np.moveaxis(VECTORS, -1, 0)},
        {"velocity": VECTORS.transpose(2, 1, 0, 3)},
        {"velocity": VECTORS.T},
        {"velocity": np.stack([VECTORS, 0 * VECTORS])},
        UVW,
        {name: values.T for name, values in UVW.items()},
        {name: values[..., None] for name, values in UVW.items()},
        dict(zip(["E/x", "E/y", "E/z"], UVW.values(), strict=True)),
    ],
)
def test_the_lengths_of_coordinates_show_the_order(read_field, write, datasets):
    field = read_field(write(datasets | {f"grid/{name}": axis for name, axis in XYZ.items()}))
    np.testing.assert_array_equal(field.vectors, VECTORS)
    assert field.axes == AXES


@pytest.mark.parametrize("dtype", ["<f2", ">f4", ">f8", "i1", ">i8"])
def test_types_after_a_user_block(read_field, write, dtype):
    np.testing.assert_array_equal(read_field(write(UVW, dtype=dtype, block=512)).vectors, VECTORS)


@pytest.mark.parametrize("chunks", [None, (1, 7, 50, 33), (2, 40, 64, 70)])
def test_chunks_of_any_shape(read_field, write, chunks):
    values = np.arange(3 * 40 * 64 * 70, dtype="f4").reshape(3, 40, 64, 70)
    filters = {"compression": 1, "shuffle": True, "chunks": chunks} if chunks else {}
    field = read_field(write({"B": values}, **filters))
    np.testing.assert_array_equal(field.vectors, np.moveaxis(values, 0, -1))


def test_bare_datasets_say_what_was_assumed(read_field, write):
    path = write({"run/a": UVW["u"], "run/b": UVW["v"], "wall": UVW["w"] > 0})
    field = read_field(path, "--vectors", "/run/a,/run/b", "--mask", "wall")
    expected = np.where(UVW["w"][..., None] > 0, np.nan, VECTORS * [1, 1, 0])
    np.testing.assert_array_equal(field.vectors, expected)
    assert "dim0 (4) for z" in field.warnings
    assert "--axis-order" in field.warnings
    turned = read_field(path, "--vectors", "run/a,run/b", "--axis-order", "xyz")
    np.testing.assert_array_equal(turned.vectors[..., 0], UVW["u"].T)
    plane = read_field(path, "--vectors", "a,b", "--select", "dim0=2")
    np.testing.assert_array_equal(plane.vectors[0, ..., 1], UVW["v"][2])


def test_meshgrids_and_scales_name_the_axes(read_field, write):
    mesh = dict(zip("XYZ", np.meshgrid(*XYZ.values()), strict=True))
    turned = {name: values.transpose(1, 2, 0) for name, values in UVW.items()}
    field = read_field(write(mesh | turned))
    np.testing.assert_array_equal(field.vectors, VECTORS)
    assert field.axes == AXES
    path = write(XYZ | turned)
    with h5py.File(path, "a") as file:
        for axis in XYZ:
            file[axis].make_scale()
    assert read_field("f.h5").axes == AXES
    with h5py.File(path, "a") as file:
        for place, axis in enumerate("yxz"):
            for name in "uvw":
                file[name].dims[place].attach_scale(file[axis])
    field = read_field("f.h5")
    np.testing.assert_array_equal(field.vectors, VECTORS)
    assert "does not name" not in field.notes + field.warnings


def test_refusals(refusal, write):
    assert "are staggered" in refusal(write({"u": np.ones((5, 7)), "v": np.ones((5, 6))}))
    assert "is unstructured" in refusal(write({"velocity": np.ones((50, 3))}))
    assert "no list of" in refusal(write(UVW | XYZ | {"x": np.arange(20.0)}))
    assert "no array 'a/B'" in refusal(write(UVW), "--vectors", "a/B")
    assert "HDF5_PLUGIN_PATH" in refusal(write(UVW, compression="lzf"))


def test_values_that_the_file_does_not_have_are_refused(refusal, write):
    with h5py.File(write({}), "a") as file:
        file.create_dataset("v", (4000, 4000, 4000, 3), "f4", chunks=(9, 9, 9, 3))
    assert "never written" in refusal("f.h5")
    layout = h5py.VirtualLayout(VECTORS.shape, "f8")
    layout[:] = h5py.VirtualSource("gone.h5", "v", VECTORS.shape)
    with h5py.File(write({}), "a") as file:
        file.create_virtual_dataset("v", layout)
    assert "in other files" in refusal("f.h5")


def test_a_damaged_chunk_is_refused_in_one_line(refusal, write):
    path = write(UVW, compression="gzip")
    with h5py.File(path) as file:
        place = file["v"].id.get_chunk_info(0).byte_offset + 9
    whole = path.read_bytes()
    path.write_bytes(whole[:place] + b"damage" + whole[place + 6 :])
    (line,) = refusal(path).splitlines()
    assert "f.h5: HDF5 cannot read 'v'" in line


def test_a_damaged_heap_of_attributes_is_refused(read_field, refusal, write):
    path = write(UVW, block=512)
    with h5py.File(path, "a") as file:
        file["u"].attrs["scale_factor"] = "2"
    np.testing.assert_array_equal(read_field(path).vectors, VECTORS * [2, 1, 1])
    whole = path.read_bytes()
    for offset in [0, 13, 16, 27]:
        place = whole.index(b"GCOL") + offset
        path.write_bytes(whole[:place] + b"\x77" + whole[place + 1 :])
        assert "the heap" in refusal(path)


def test_a_step_of_a_vtkhdf_image(read_field, write):
    vtk = pytest.importorskip("vtk")
    to_numpy = pytest.importorskip("vtk.util.numpy_support").vtk_to_numpy
    steps = np.stack([VECTORS, -VECTORS, 2 * VECTORS])
    path = write({"VTKHDF/PointData/B": steps, "VTKHDF/Steps/Values": [0, 0.5, 1]})
    with h5py.File(path, "a") as file:
        file["VTKHDF/Steps"].attrs["NSteps"] = 3
        file["VTKHDF"].attrs.update(
            Version=[2, 0],
            Type=np.bytes_("ImageData"),
            WholeExtent=[1, 6, 0, 4, 0, 3],
            Origin=[1.0, 2, 3],
            Spacing=[2.0, 1, 1],
            Direction=np.eye(3).ravel(),
        )
    reader = vtk.vtkHDFReader()
    reader.SetFileName(str(path))
    reader.SetStep(1)
    reader.Update()
    field = read_field(path, "--select", "time=1")
    theirs = to_numpy(reader.GetOutput().GetPointData().GetArray("B"))
    np.testing.assert_array_equal(field.vectors.reshape(-1, 3), theirs)
    assert tuple(axis[0] for axis in field.axes) == reader.GetOutput().GetPoint(0)


@pytest.mark.parametrize("as_attributes", [False, True])
def test_an_origin_and_a_spacing_place_the_grid(read_field, write, as_attributes):
    place = {"origin": [1, -2, 10], "spacing": [0.5, 0.25, 2]}
    path = write(UVW | ({} if as_attributes else place))
    with h5py.File(path, "a") as file:
        file.attrs.update(place if as_attributes else {})
    assert [axis[1] for axis in read_field(path).axes] == [1.5, -1.75, 12]


def test_an_order_that_lengths_do_not_settle_is_a_warning(read_field, write):
    square = {name: np.ones((4, 4)) for name in "uv"} | {name: XYZ["z"][:, None] for name in "xy"}
    path = write(square, block=512)
    assert "--axis-order" in read_field(path).warnings
    with h5py.File(path, "a") as file:
        file["u"].attrs["MATLAB_class"] = np.bytes_("double")
    assert "--axis-order xyz its meshgrid" in read_field(path).warnings
    assert not read_field(path, "--axis-order", "xyz").warnings
    assert not read_field(write(UVW | XYZ)).warnings


@pytest.mark.parametrize("order", ["C", "F"])
def test_an_openpmd_mesh(read_field, refusal, write, order):
    mesh = "data/1/meshes/B"
    path = write({f"{mesh}/{axis}": VECTORS[..., i].T for i, axis in enumerate("xyz")})
    step = 1 if order == "C" else -1
    with h5py.File(path, "a") as file:
        file[mesh].attrs.update(
            dataOrder=order,
            axisLabels=np.array(["x", "y", "z"], "S")[::step],
            gridSpacing=[2.0, 4, 8][::step],
            gridGlobalOffset=[20.0, 0, 0][::step],
            gridUnitSI=0.5,
        )
        for component in file[mesh].values():
            component.attrs.update(unitSI=2.0, position=[0, 0.5, 0])
    field = read_field(path)
    np.testing.assert_array_equal(field.vectors, 2 * VECTORS)
    assert [axis[:2] for axis in field.axes] == [[10, 11], [1, 3], [0, 4]]
    assert not field.warnings
    with h5py.File(path, "a") as file:
        file[f"{mesh}/x"].attrs["position"] = [0.5, 0, 0]
    assert "staggered" in read_field(path).warnings
    with h5py.File(path, "a") as file:
        file[mesh].attrs["geometry"] = "thetaMode"
    assert "cylindrical" in refusal(path)


def test_blocks_and_meshes_are_not_taken_for_grids(read_field, refusal, write):
    path = write(
        {"velx": np.ones((4, 1, 5, 6)), "vely": np.ones((4, 1, 5, 6)), "refine level": [1] * 4}
    )
    assert "4 blocks" in refusal(path)
    assert read_field(path, "--select", "dim0=1").shape == [6, 5, 1]
    series = {"mesh/velocity": np.ones((9, 20, 2)), "mesh/topology": np.ones((1, 50), "i4")}
    assert "is unstructured" in refusal(write(series))


@pytest.mark.parametrize("chunks", [None, (2, 5, 6)])
@pytest.mark.parametrize("fill", [-9999, 0])
def test_values_that_were_never_written(read_field, write, chunks, fill):
    with h5py.File(write(XYZ), "a") as file:
        for name, values in UVW.items():
            file.create_dataset(name, values.shape, "f4", chunks=chunks, fillvalue=fill)[:2] = (
                values[:2]
            )
    field = read_field("f.h5")
    np.testing.assert_array_equal(field.vectors[:2], VECTORS[:2])
    np.testing.assert_array_equal(field.vectors[2:], np.nan if fill else 0)
    assert ("never written" in field.warnings) == (fill == 0 and chunks is not None)
    np.testing.assert_array_equal(read_field("f.h5", "--mask", "none").vectors[2:], fill)


@pytest.mark.parametrize("dtype", ["c8", [("real", "f8"), ("imag", "f8")]])
def test_complex_numbers_are_named(refusal, write, dtype):
    waves = {name: np.zeros((4, 5, 6), dtype) for name in ["Ex", "Ey"]}
    assert "'Ex' holds complex numbers" in refusal(write(waves | XYZ))
    assert "'Ey' holds complex numbers" in refusal(write(waves | UVW), "--vectors", "u,ey")
