"""The steps of tests/bare-wheel. All but `write` run in the bare system."""

import re
import shutil
import sys
from pathlib import Path

import numpy as np

REAL = Path(__file__).resolve().parent.joinpath("../../../shared/fields")


def write(folder):
    """Writes an even flow of 2 m/s along x, in the formats that need a library."""
    import pyvista
    import xarray

    axes = {name: (name, np.linspace(0, 10, 11), {"units": "m"}) for name in "xy"}
    speeds = {"u": 2.0, "v": 0.0}
    flow = {n: (("y", "x"), np.full((11, 11), s), {"units": "m/s"}) for n, s in speeds.items()}
    xarray.Dataset(flow, axes).to_netcdf(f"{folder}/even.nc", encoding={"u": {"zlib": True}})
    grid = pyvista.ImageData(dimensions=(11, 11, 1))
    grid["flow"] = np.tile((2.0, 0, 0), (grid.n_points, 1))
    for compression in "zlib", "lz4", "lzma":
        grid.save(f"{folder}/{compression}.vti", compression=compression)
    for name in "nc4uvt.nc", "office.binary.vtk":
        if (REAL / name).exists():
            shutil.copy(REAL / name, f"{folder}/real_{name}")


def advice():
    """Files are read with no driver, so what the driver's packages bring cannot help."""
    import clabi

    assert clabi.devices() == []
    field = clabi.read_field("even.nc")
    try:
        clabi.trace(field)
    except clabi.DeviceError as error:
        print(re.search("`(.*?)`", str(error))[1])


def trace():
    import clabi

    lines = clabi.trace("even.nc", (1, 5), direction="forward", max_time="0.06min")
    np.testing.assert_allclose(lines[0][-1], (1 + 7.2, 5), rtol=1e-5)
    for compression in "zlib", "lz4", "lzma":
        lines = clabi.trace(f"{compression}.vti", (1, 5), direction="forward", max_time=3)
        np.testing.assert_allclose(lines[0][-1], (7, 5), rtol=1e-5)
    lines.write_picture("even.pdf", title="Even flow")
    assert "bundle/DejaVuSans.ttf" in Path("/proc/self/maps").read_text()
    if not (real := sorted(Path().glob("real_*"))):
        print("SKIPPED the real files: there is no ../shared")
    for path in real:
        field = clabi.read_field(path)
        lines = clabi.trace(field, attributes="speed")
        assert len(lines.points) > 10 * len(lines) > 0
        lines.write_picture(f"{path.stem}.png", field=field)
        print(path, lines)


if __name__ == "__main__":
    {"write": write, "advice": advice, "trace": trace}[sys.argv[1]](*sys.argv[2:])
