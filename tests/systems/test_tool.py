"""clabi-streamlines on any system. CLABI_COMMAND has the words that start it, parted by |."""

import json
import os
import subprocess

import numpy as np


def test_circles_are_traced_between_files_with_any_names(tmp_path):
    folder = tmp_path / "strömung 流れ"
    folder.mkdir()
    y, x = np.mgrid[-8:9, -8:9].reshape(2, -1)
    rows = "".join(f"{a},{b},{-b},{a}\r\n" for a, b in zip(x, y, strict=True))
    (folder / "поле.csv").write_text("x,y,u,v\r\n" + rows, encoding="utf-16", newline="")
    command = [*os.environ["CLABI_COMMAND"].split("|"), "поле.csv", "--seeds", "-", "--json"]
    command += ["--max-length", "6", "--direction", "forward", "-o", "línea.csv"]

    def trace(*more, status=0):
        env = {**os.environ, "CLABI_CACHE_DIR": str(folder / "caché")}
        result = subprocess.run(
            [*command, *more], cwd=folder, env=env, input=b"3,0\n0,5\n", capture_output=True
        )
        assert result.returncode == status, result.stderr.decode()
        return result

    assert json.loads(trace().stdout)["seeds"] == 2
    seed, x, y = np.loadtxt(folder / "línea.csv", delimiter=",", skiprows=1, usecols=(0, 1, 2)).T
    np.testing.assert_allclose(np.hypot(x, y), np.where(seed == 0, 3, 5), atol=2e-3)
    np.testing.assert_allclose(
        [x[seed == 0][-1], y[-1]], [3 * np.cos(2), 5 * np.cos(1.2)], atol=5e-3
    )

    first, cached = (folder / "línea.csv").read_bytes(), sorted((folder / "caché").iterdir())
    trace()
    assert (folder / "línea.csv").read_bytes() == first
    assert cached
    assert sorted((folder / "caché").iterdir()) == cached
    assert sorted(path.name for path in folder.iterdir()) == ["caché", "línea.csv", "поле.csv"]
    assert "fehlt_ü.csv" in trace("--seeds", "fehlt_ü.csv", status=2).stderr.decode()
