import numpy as np
import pytest

pytest.register_assert_rewrite("released")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, which holds one flow in several files.

    The grid spans 8 by 4 by 3 with a spacing of 1. The flow is (2, 0, 0) up to z = 1, and still
    from z = 2.
    """
    monkeypatch.chdir(tmp_path)
    x, y, z = np.arange(9.0), np.arange(5.0), np.arange(4.0)
    Z, _, X = np.meshgrid(z, y, x, indexing="ij")
    u, zero = np.where(Z < 2, 2.0, 0), 0 * Z
    np.savez("flow.npz", x=x, y=y, z=z, u=u, v=zero, w=zero, p=3 * X, solid=1.0 * (X > 5))
    vectors = np.stack([u, zero, zero], axis=-1)
    np.save("series.npy", [vectors, -vectors])
    vectors.transpose(2, 1, 0, 3).astype(">f8").tofile("flow.raw")
    np.savetxt("seeds.csv", [(1, 2, 0.5), (3, 1, 1)], delimiter=",", header="x,y,z", comments="")
