""".npy, .npz and raw binary, against what NumPy wrote."""

import io
import struct
import zipfile

import numpy as np
import pytest
from plain_support import check, flow, in_plane, rows_of

X, Y, Z = [-1, 0.5, 1, 3, 4, 6], [2, 1.5, 1, 0.5, 0], [10, 12, 14, 16]
V = flow(X, Y, Z)
APART = dict(zip("uvw", np.moveaxis(V, -1, 0), strict=True))
LINES = {"x": X, "y": Y, "z": Z}


@pytest.fixture
def read_npy(read_field, tmp_path):
    def read(array, *flags):
        np.save(tmp_path / "a.npy", array)
        return read_field("a.npy", *flags)

    return read


@pytest.fixture
def read_npz(read_field, tmp_path):
    def read(arrays, *flags, save=np.savez):
        save(tmp_path / "a.npz", **arrays)
        return read_field("a.npz", *flags)

    return read


@pytest.mark.parametrize(
    "dtype", ["f2", ">f2", "f4", ">f4", ">f8", "g", "i1", ">i2", "u4", "i8", "?"]
)
def test_types(read_npy, dtype):
    array = (np.abs(V) if dtype == "u4" else V - 3).astype(dtype)
    check(read_npy(array), array.astype(float))


def test_every_half_float(read_npy):
    array = np.arange(2**16, dtype="u2").view("f2").reshape(128, 256, 2)
    with np.errstate(invalid="ignore"):
        np.testing.assert_array_equal(read_npy(array).vectors[0, ..., :2], array.astype(float))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("component", [0, 3])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_layouts(read_npy, order, component, dtype):
    def laid(array):
        return np.moveaxis(array, 3, component).astype(dtype, order)

    field = read_npy(laid(V))
    check(field, V, [range(6), range(5), range(4)])
    assert "--axis-order xyz" in field.warnings
    turned = read_npy(laid(V.transpose(2, 1, 0, 3)), "--axis-order", "xyz")
    check(turned, V)
    assert "--axis-order" not in turned.warnings


def test_planes_and_times(read_npy):
    check(read_npy(V[0, ..., :2]), in_plane(V[:1]))
    check(read_npy(V[0].T, "--axis-order", "xyz"), V[:1])
    check(read_npy(V[..., :2], "--select", "time=3"), in_plane(V[3:]))
    series = np.stack([V * t for t in range(1, 6)])
    assert "first of its 5" in read_npy(series).warnings
    check(read_npy(np.asfortranarray(series, "f4"), "--select", "time=2"), 3 * V)
    check(read_npy(np.moveaxis(series, 4, 1).astype("f4", "C"), "--select", "time=4"), 5 * V)


@pytest.mark.parametrize("version", [(2, 0), (3, 0)])
def test_versions(read_field, tmp_path, version):
    with (tmp_path / "a.npy").open("wb") as file:
        np.lib.format.write_array(file, V, version)
    check(read_field("a.npy"), V)


def turned(order):
    return {name: array.transpose(order) for name, array in APART.items()}


def mesh(indexing, **options):
    return dict(zip("XYZ", np.meshgrid(X, Y, Z, indexing=indexing, **options), strict=True))


ARCHIVES = {
    "one array": {"velocity": V, "vorticity": 0 * V, "name": "run 1", **LINES},
    "component first": {"B": V.T.copy(), **LINES},
    "apart": {**APART, **LINES},
    "x first": {**turned((2, 1, 0)), **LINES},
    "y first": {**turned((1, 2, 0)), **LINES},
    "mesh ij": {**turned((2, 1, 0)), **mesh("ij")},
    "mesh xy": {**turned((1, 2, 0)), **mesh("xy")},
    "sparse mesh": {**turned((1, 2, 0)), **mesh("xy", sparse=True)},
    "lines and mesh": {**turned((2, 1, 0)), **mesh("ij"), **LINES},
    "points": {"points": rows_of(X, Y, Z)[:, :3].reshape(V.shape), "vel": V},
}


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("name", ARCHIVES)
def test_archives(read_npz, name, save):
    field = read_npz(ARCHIVES[name], save=save)
    check(field, V, [X, Y, Z])
    assert "assumed" not in field.warnings


def test_a_square_mesh_shows_its_order_and_lines_do_not(read_npz):
    x, y = np.meshgrid(X[:4], Z, indexing="ij")
    u, v = flow(X[:4], Z)[0].T[:2]
    expected = in_plane(flow(X[:4], Z))
    check(read_npz({"x": x, "y": y, "u": u, "v": v}), expected, [X[:4], Z])
    lines = {"x": X[:4], "y": Z, "u": u, "v": v}
    assert "--axis-order xyz" in read_npz(lines).warnings
    check(read_npz(lines, "--axis-order", "xyz"), expected)


def test_components_of_a_thin_grid(read_npz):
    check(read_npz({name: array[:3, :, :2] for name, array in APART.items()}), V[:3, :, :2])


def test_cells_spacing_times_and_further_arrays(read_npz):
    edges = {name: np.arange(len(line) + 1.0) ** 2 for name, line in LINES.items()}
    field = read_npz({**APART, **edges})
    assert field.on_cells
    check(field, V, edges.values())
    placed = read_npz(
        {"b": V, "p": V[..., 0], "spacing": [1, 2, 3], "origin": Y[:3]}, "--array", "p"
    )
    check(placed, V, [2 + np.arange(6), 1.5 + 2 * np.arange(5), 1 + 3 * np.arange(4)])
    np.testing.assert_array_equal(placed.arrays["p"], V[..., :1])
    series = {"u": V[..., 0], "v": V[..., 1], "x": X, "y": Y, "t": Z}
    check(read_npz(series), in_plane(V[:1]), [X, Y])


def test_lists_of_points(read_npy, read_npz):
    rows = np.random.default_rng(1).permutation(rows_of(X, Y, Z))
    records = np.rec.fromarrays(rows.T, np.dtype([(n, ">f4") for n in "xyzuvw"], align=True))
    for field in [
        read_npy(rows),
        read_npy(records),
        read_npz(dict(zip("xyzuvw", rows.T, strict=True))),
        read_npz({"points": rows[:, :3], "velocity": rows[:, 3:]}),
    ]:
        check(field, V[:, ::-1], [X, Y[::-1], Z])


def test_zip64(read_npz, tmp_path, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 10)
    check(read_npz(ARCHIVES["apart"], save=np.savez_compressed), V, [X, Y, Z])
    assert b"PK\6\6" in (tmp_path / "a.npz").read_bytes()


def saved(save, *array, **arrays):
    file = io.BytesIO()
    save(file, *array, **arrays)
    return file.getvalue()


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


NPY = saved(np.save, V)
NPZ = saved(np.savez, b=V)
PACKED = saved(np.savez_compressed, b=V)
SIZE_AT = PACKED.rindex(b"PK\1\2") + 24
REFUSALS = {
    "cut short": (NPY[:-1], "byte 128", "cut short"),
    "huge": (
        NPY.replace(b"(4, 5, 6, 3), }" + b" " * 18, b"(4%s, 5, 6, 3), }" % (b"0" * 18)),
        "needs",
    ),
    "header": (NPY.replace(b"'shape'", b"'shope'"), "'shope'"),
    "complex": (saved(np.save, V * 1j), "complex"),
    "pickled": (saved(np.save, {"u": V}), "pickled"),
    "empty": (saved(np.save, V[:0]), "no NumPy array"),
    "scalars": (saved(np.savez, p=APART["u"], T=APART["v"]), "no vectors", "'p'", "'T'"),
    "archive cut short": (NPZ[:-30], "cut short"),
    "bit flipped": (flipped(NPZ, 1000), "checksum"),
    "packed bit flipped": (flipped(PACKED, 400), "byte"),
    "bomb": (PACKED[:SIZE_AT] + b"\0\0\0\x7f" + PACKED[SIZE_AT + 4 :], "cannot hold"),
    "staggered": (saved(np.savez, u=np.ones((5, 7)), v=np.ones((5, 6))), "staggered"),
    "misfit": (saved(np.savez, b=V, x=X[:3], y=Y, z=Z), "3 coordinates along x"),
    "unsorted": (saved(np.savez, b=V, x=X, y=Y, z=[0, 2, 1, 3]), "rise or fall"),
}


@pytest.mark.parametrize("fault", REFUSALS)
def test_refusals(refused, tmp_path, fault):
    (tmp_path / "a.npz").write_bytes(REFUSALS[fault][0])
    refused("a.npz", *REFUSALS[fault][1:])


SHAPE = ["--shape", "6,5,4"]
RECORD = struct.pack("<I", V.size * 4)


@pytest.mark.parametrize(
    ("data", "flags", "expected"),
    [
        (V.astype("<f4").tobytes(), [], V),
        (V.astype("<f8").tobytes(), [], V),
        (V.astype(">f4").tobytes(), ["--dtype", ">f4"], V),
        (V[..., :2].astype("<i2").tobytes(), ["--dtype", "int16"], in_plane(np.trunc(V))),
        (V.transpose(2, 1, 0, 3).tobytes(), ["--dtype", "double", "--axis-order", "xyz"], V),
        (RECORD + V.astype("<f4").tobytes() + RECORD, ["--dtype", "float32"], V),
    ],
    ids=["float32", "float64", "big", "two components", "z fastest", "Fortran record"],
)
def test_raw(read_field, tmp_path, data, flags, expected):
    (tmp_path / "a.raw").write_bytes(data)
    field = read_field("a.raw", *SHAPE, *flags)
    check(field, expected)
    assert ("--axis-order" in field.warnings) != ("--axis-order" in flags)


def test_raw_refusals(refused, tmp_path):
    (tmp_path / "a.raw").write_bytes(V.astype("f4").tobytes()[:-4])
    refused("a.raw", "--shape")
    refused("a.raw", "1436 bytes", "1440", flags=SHAPE)
    refused("a.raw", "'complex64'", flags=[*SHAPE, "--dtype", "complex64"])
    refused("a.raw", "fits no memory", flags=["--shape", "1000000,1000000,1000000"])
