"""--device all."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from test_meshes import write_ring

LINES = ["--example", "rotation", "--step", "0.25", "--max-steps", "20", "--seed-random", "40000"]


@pytest.fixture
def pocl_devices(streamlines):
    """An environment in which PoCL has these devices, and there is no other."""

    def make(names):
        env = {"POCL_DEVICES": names, "RUSTICL_ENABLE": ""}
        listing = json.loads(streamlines("--list-devices", "--json", env=env).stdout)
        if [device["platform"] for device in listing] != ["Portable Computing Language"] * 2:
            pytest.skip("this needs PoCL as the only driver")
        return env

    return make


def test_two_devices_write_the_file_of_one(streamlines, pocl_devices, tmp_path):
    env = pocl_devices("pthread pthread")
    assert "the device is" in streamlines(*LINES, "-o", "one.vtp", env=env).stderr
    told = streamlines(*LINES, "-o", "two.vtp", "--device", "all", env=env).stderr
    shares = [int(count) for count in re.findall(r"device \d of 2 traced (\d+) seeds", told)]
    assert (len(shares), sum(shares)) == (2, 40000)
    assert (tmp_path / "two.vtp").read_bytes() == (tmp_path / "one.vtp").read_bytes()


def test_two_devices_share_a_mesh(streamlines, pocl_devices, tmp_path):
    env = pocl_devices("pthread pthread")
    lines = [write_ring(tmp_path / "ring.vtk", [0, 0.5, 1]), "--seed-random", "40000"]
    lines += ["--max-steps", "20", "--attributes", "height"]
    streamlines(*lines, "-o", "one.vtp", env=env)
    told = streamlines(*lines, "-o", "two.vtp", "--device", "all", env=env).stderr
    shares = [int(count) for count in re.findall(r"device \d of 2 traced (\d+) seeds", told)]
    assert (len(shares), sum(shares)) == (2, 40000)
    assert min(shares) > 0
    assert (tmp_path / "two.vtp").read_bytes() == (tmp_path / "one.vtp").read_bytes()


def test_a_device_that_cannot_build_is_left_out(streamlines, pocl_devices, tmp_path):
    env = pocl_devices("pthread pthread")
    source = Path(__file__).with_name("no_second_compiler.cpp")
    subprocess.run(["c++", "-shared", "-fPIC", source, "-o", tmp_path / "fault.so"], check=True)
    env |= {"LD_PRELOAD": str(tmp_path / "fault.so"), "ASAN_OPTIONS": "verify_asan_link_order=0"}
    result = streamlines(*LINES, "--device", "all", "--json", env=env)
    assert "is left out" in result.stderr
    assert json.loads(result.stdout)["seeds"] == 40000


def test_a_second_driver_for_the_same_cores_is_left_out(streamlines):
    env = {"RUSTICL_ENABLE": "llvmpipe"}
    listing = json.loads(streamlines("--list-devices", "--json", env=env).stdout)
    if len({device["platform"] for device in listing if device["type"] == "cpu"}) < 2:
        pytest.skip("this needs two drivers for the CPU, such as PoCL and rusticl")
    told = streamlines(*LINES, "--device", "all", env=env).stderr
    assert "is left out: it would add no speed" in told


def test_two_devices_give_the_pathlines_of_one(streamlines, pocl_devices, tmp_path):
    env = pocl_devices("pthread pthread")
    paths = ["--example", "double-gyre", "--pathlines", "--max-time", 2, "--record-every", 1]
    paths += ["--seed-random", 20000, "--release-every", 1]
    streamlines(*paths, "-o", "one.vtp", env=env)
    told = streamlines(*paths, "-o", "two.vtp", "--device", "all", env=env).stderr
    shares = [int(count) for count in re.findall(r"device \d of 2 traced (\d+) seeds", told)]
    assert len(shares) == 2
    assert min(shares) > 0
    assert (tmp_path / "two.vtp").read_bytes() == (tmp_path / "one.vtp").read_bytes()
