"""--memory-limit gives the plain run's file, from a field that stays in its own."""

import numpy as np
import pytest

X, Y, Z = np.meshgrid(*(np.arange(n) * 2 * np.pi / n for n in (70, 45, 52)), indexing="ij")
ABC = np.stack([np.sin(Z) + np.cos(Y), np.sin(X) + np.cos(Z), np.sin(Y) + np.cos(X)], -1)


@pytest.mark.parametrize("order", ["xyz", "zyx"])
@pytest.mark.parametrize("more", [[], ["--periodic", "xyz", "--attributes", "velocity"]])
def test_the_file_is_the_plain_runs(streamlines, tmp_path, order, more):
    stored = ABC if order == "xyz" else ABC.transpose(2, 1, 0, 3)
    np.save(tmp_path / "abc.npy", stored.astype("f4", "C"))
    flags = ["abc.npy", "--axis-order", order, "--seed-random", "500", "--max-length", "90", *more]
    streamlines(*flags, "-o", "whole.vtp")
    told = streamlines(*flags, "-o", "blocks.vtp", "--memory-limit", "400K").stderr
    assert "only the blocks that lines reach are read" in told
    assert (tmp_path / "whole.vtp").stat().st_size > 100_000
    assert (tmp_path / "blocks.vtp").read_bytes() == (tmp_path / "whole.vtp").read_bytes()
