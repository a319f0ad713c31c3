"""Devices unlike those at hand, made by changing a real driver's answers."""

import numpy as np
import pytest
from small_fields import write_rotation

GPU = "4"
CIRCLES = ["--example", "rotation", "--step", "0.25", "--max-steps", "40", "--seed-random", "100"]


@pytest.mark.parametrize(
    ("answers", "reason"),
    [
        ({"LANGUAGE_VERSION": "OpenCL C 1.1 Mesa"}, "unusable without OpenCL C 1.2"),
        ({"PROFILE": "EMBEDDED_PROFILE"}, "unusable without 64-bit integers"),
    ],
)
def test_a_device_that_lacks_something_is_passed_over(streamlines, other_limits, answers, reason):
    env = other_limits(TYPE=GPU, POCL_DEVICES="pthread pthread", **answers)
    first, second = streamlines("--list-devices", env=env).stdout.splitlines()[:2]
    assert reason in first
    assert second.endswith("the best")
    assert reason in streamlines(*CIRCLES, "--device", "gpu", env=env, status=3).stderr
    assert reason in streamlines(*CIRCLES, env=other_limits(**answers), status=3).stderr


def test_gpus_are_ranked_by_lanes_and_not_by_units(streamlines, other_limits):
    env = other_limits(
        POCL_DEVICES="pthread pthread pthread",
        TYPE=f"{GPU},{GPU},{GPU}",
        VENDOR="Intel(R) Corporation,NVIDIA Corporation,Advanced Micro Devices",
        UNITS="128,28,32",
    )
    assert streamlines("--list-devices", env=env).stdout.splitlines()[1].endswith("the best")


@pytest.mark.parametrize("kind", ["", GPU], ids=["cpu", "gpu"])
def test_a_kernels_own_group_limit_changes_no_line(streamlines, other_limits, tmp_path, kind):
    files = set()
    for limit in ["", "64", "16", "3"]:
        streamlines(*CIRCLES, "-o", "lines.csv", env=other_limits(TYPE=kind, KERNEL_GROUP=limit))
        files.add((tmp_path / "lines.csv").read_text())
    assert len(files) == 1


def test_a_wide_attribute_is_cut_to_the_largest_allocation(streamlines, other_limits, tmp_path):
    field = write_rotation(tmp_path / "f.vtk", {"wide": lambda points: np.tile(points, 12)})
    lines = [field, "--vectors", "v", "--attributes", "wide", *CIRCLES[2:-1], "2000"]
    streamlines(*lines, "-o", "lines.npz", env=other_limits(LARGEST_ALLOCATION=str(4 << 20)))
    result = np.load(tmp_path / "lines.npz")
    assert result["wide"].nbytes > 16 << 20
    np.testing.assert_allclose(result["wide"], np.tile(result["points"], 12), atol=1e-4)


def test_the_self_test_passes_a_sound_driver_and_not_a_broken_one(streamlines, other_limits):
    assert streamlines("--self-test", "--device", "pocl").stdout.count(" ok ") == 4
    broken = other_limits(LARGEST_ALLOCATION="4096")
    result = streamlines("--self-test", env=broken, status=3)
    assert result.stdout.count("FAILED") == 4
    assert "4 traces failed" in result.stderr
