"""Compiles the tracer's kernels with AMD's and Intel's GPU compilers, which need no GPU.

Run it with -s to see each kernel's registers and memory.
"""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from small_fields import lattice, turning, words

AMD_LIBRARIES = next(Path("/usr/lib").glob("*/amdgcn/bitcode"), None)
INTEL = Path(__file__).parents[2] / "build/drivers/ocloc/usr"

pytestmark = pytest.mark.skipif(
    not (AMD_LIBRARIES and shutil.which("clang-15") and INTEL.exists()),
    reason="the GPU compilers are missing; `.ci/run packages` installs them",
)

CUBE = lattice([0, 1], [0, 1], [0, 1])
BENT = f"POINTS 8 double\n{words(CUBE + 0.1 * np.roll(CUBE, 1, axis=1) * CUBE)}"
AXES = "".join(f"{a}_COORDINATES 2 double\n0 1\n" for a in "YZ")
GEOMETRIES = {
    "rectilinear": f"RECTILINEAR_GRID\nDIMENSIONS 3 2 2\nX_COORDINATES 3 double\n0 1 3\n{AXES}",
    "curvilinear": f"STRUCTURED_GRID\nDIMENSIONS 2 2 2\n{BENT}",
    "tetrahedra": f"UNSTRUCTURED_GRID\n{BENT}\nCELLS 1 5\n4 0 1 2 4\nCELL_TYPES 1\n10",
    "mixed": f"UNSTRUCTURED_GRID\n{BENT}\nCELLS 2 12\n4 4 5 6 7 6 0 2 1 4 6 5\nCELL_TYPES 2\n10 13",
    "surface": f"POLYDATA\n{BENT}\nPOLYGONS 2 9\n4 0 1 3 2 3 0 4 1",
}


def run(*command, env=None):
    result = subprocess.run(command, capture_output=True, text=True, check=False, env=env)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def for_amd(source):
    """The vector registers and the bytes of scratch memory of a program's hungriest kernels."""
    target = ["-target", "amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-O3", "-w", "-S", "-o", "-"]
    text = run("clang-15", "-x", "cl", *target, f"--rocm-device-lib-path={AMD_LIBRARIES}", source)
    keys = ["vgpr_count", "private_segment_fixed_size"]
    return [max(map(int, re.findall(rf"\.{key}: +(\d+)", text))) for key in keys]


def for_intel(source, flags):
    """The bytes of each kind of memory that the kernels need for want of registers."""
    binary = source.with_suffix(".bin")
    options = ["-options", f"-w {flags}", "-device", "dg2", "--format", "zebin"]
    place = ["-out_dir", binary.parent, "-output", binary.name, "-output_no_suffix"]
    env = {"LD_LIBRARY_PATH": str(next(INTEL.glob("lib/*/libocloc.so")).parent)}
    run(INTEL / "bin/ocloc", "compile", "-q", "-file", source, *options, *place, env=env)
    text = binary.read_bytes().decode("latin-1")
    assert "simd_size" in text
    return dict(re.findall(r"usage: +(\w+)\s+size: +(\d+)", text))


@pytest.fixture
def dump(streamlines, other_limits, tmp_path_factory):
    """The sources of the programs that the tool builds for a GPU, by their last kernel."""

    def sources(*arguments, status=0, **answers):
        folder = tmp_path_factory.mktemp("dump")
        env = other_limits(TYPE="4", CLABI_DUMP_DIR=str(folder), CLABI_DEVICE="gpu", **answers)
        streamlines(*arguments, "--seed-random", "4", env=env, status=status)
        return {path.name.split("-")[0]: path for path in folder.glob("*.cl")}

    return sources


@pytest.fixture
def intel_flags(dump):
    """The default kernel's flags on Intel's driver. The real driver refuses them, and says so."""
    source = dump("--example", "tornado", status=3, PLATFORM="Intel(R) OpenCL Graphics")
    return source["generateStreamlines"].read_text().rpartition("// Flags:")[2].strip()


def test_the_default_kernel_stays_in_registers(dump, intel_flags):
    for name, source in dump("--example", "tornado", "--attributes", "speed").items():
        amd, intel = for_amd(source), for_intel(source, intel_flags)
        print(f"\nuniform {name}: AMD {amd}, Intel {intel}")
        assert amd[1] == 0
        assert name != "generateStreamlines" or intel == {}


@pytest.mark.parametrize("geometry", GEOMETRIES)
def test_each_geometrys_kernels_compile(dump, intel_flags, tmp_path, geometry):
    points = lattice([0, 1, 3], [0, 1], [0, 1]) if geometry == "rectilinear" else CUBE
    (tmp_path / "f.vtk").write_text(
        f"# vtk DataFile Version 3.0\nsmall\nASCII\nDATASET {GEOMETRIES[geometry]}\n"
        f"POINT_DATA {len(points)}\nVECTORS v double\n{words(turning(points) + 1)}\n"
    )
    sources = dump("f.vtk", "--attributes", "speed")
    for name in ["generateStreamlines", "sampleArray"]:
        amd, intel = for_amd(sources[name]), for_intel(sources[name], intel_flags)
        print(f"\n{geometry} {name}: AMD {amd}, Intel {intel}")


@pytest.mark.parametrize(
    "flags",
    [
        ["--pathlines", "--max-time", "1"],
        ["--coordinates", "spherical", "--stop-at", "sphere=0,0,0,1", "--section", "phi=0"],
    ],
    ids=["pathlines", "spherical"],
)
def test_the_kernels_for_time_and_curved_coordinates_compile(dump, intel_flags, tmp_path, flags):
    np.savez(tmp_path / "f.npz", x=[1, 2], y=[1, 2], z=[1, 2], velocity=np.ones((2, 2, 2, 3)))
    source = dump("f.npz", *flags)["generateStreamlines"]
    print(f"\n{flags}: AMD {for_amd(source)}, Intel {for_intel(source, intel_flags)}")
