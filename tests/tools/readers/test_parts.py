"""Several files make one field, as its components or as its blocks."""

import numpy as np
import pytest

VALUES = np.random.default_rng(0).integers(-9, 9, (4, 5, 6, 3)).astype("f4")


def save_grid(path, x0, **arrays):
    np.savez(path, x=x0 + np.arange(6.0), y=np.arange(5.0), z=np.arange(4.0), **arrays)


@pytest.mark.parametrize("flags", [[], ["--vectors", "u,v,w"]])
def test_bare_components_take_their_files_names(read_field, tmp_path, flags):
    for i, name in enumerate("uvw"):
        np.save(tmp_path / name, VALUES[..., i])
    field = read_field("w.npy", "--part", "u.npy", "v.npy", *flags)
    np.testing.assert_array_equal(field.vectors, VALUES)
    assert field.regions["in_file"]


@pytest.mark.parametrize("form", ["NETCDF3_CLASSIC", "NETCDF4"])
@pytest.mark.parametrize("flags", [[], ["--vectors", "uwnd,vwnd"]])
def test_netcdf_components_follow_the_rules_of_one_file(read_field, tmp_path, form, flags):
    netcdf = pytest.importorskip("netCDF4")
    for i, name in enumerate(["uwnd", "vwnd"]):
        with netcdf.Dataset(tmp_path / f"{i}.nc", "w", format=form) as file:
            for dimension, size in [("time", 4), ("y", 5), ("x", 6)]:
                file.createDimension(dimension, size)
                file.createVariable(dimension, "f8", [dimension])[:] = np.arange(size)
            file.createVariable(name, "f4", ["time", "y", "x"])[:] = VALUES[..., i]
            # Only a component is known to be negative in spite of this.
            file[name].valid_min = 0
    field = read_field("0.nc", "--part", "1.nc", "--select", "time=2", *flags)
    np.testing.assert_array_equal(field.vectors[0, ..., :2], VALUES[2, ..., :2])


def test_files_at_different_places_are_blocks(read_field, tmp_path):
    save_grid(tmp_path / "a", 0, velocity=VALUES, p=VALUES[..., 0])
    save_grid(tmp_path / "b", 5, velocity=-VALUES)
    field = read_field("a.npz", "--part", "b.npz", "--array", "p")
    z, y, x = np.indices((4, 5, 6))
    points = np.stack([x, y, z], -1).reshape(-1, 3)
    np.testing.assert_array_equal(field.points, [*points, *(points + np.array([5, 0, 0]))])
    np.testing.assert_array_equal(field.vectors.ravel(), np.ravel([VALUES, -VALUES]))
    np.testing.assert_array_equal(
        field.arrays["p"].ravel(), [*VALUES[..., 0].ravel(), *[np.nan] * len(points)]
    )


def test_snapshots_are_not_parts(refused, tmp_path):
    for name in "ab":
        save_grid(tmp_path / name, 0, velocity=VALUES)
    refused("a.npz", "both hold 'velocity'", "snapshots", flags=["--part", "b.npz"])
