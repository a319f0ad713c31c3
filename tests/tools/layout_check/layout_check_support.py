"""What the tests of clabi-layout-check share."""

import json
import os
import subprocess
from pathlib import Path

import pytest

RUSTICL = {"RUSTICL_ENABLE": "llvmpipe", "CLABI_DEVICE": "rusticl"}
READER = Path(os.environ["CLABI_BIN"]).parent / "libexec" / "clabi" / "clabi-layout-reader"

needs_libclang = pytest.mark.skipif(not READER.exists(), reason="built without libclang")


class Checker:
    """Runs the tool on files in a scratch folder, on PoCL unless told otherwise."""

    def __init__(self, tool, folder):
        self.tool = tool
        self.folder = folder

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text + "\n")

    def run(self, *arguments, status=0, env=None):
        env = {"CLABI_DEVICE": "pocl", **(env or {})}
        return self.tool("clabi-layout-check", *arguments, status=status, env=env)

    def report(self, *arguments, status=0, env=None):
        report = json.loads(self.run("--json", *arguments, status=status, env=env).stdout)
        assert report["status"] == status
        return report

    def pair(self, host, device, *arguments, takes="S s", name="host.hpp", **options):
        """Checks `host` against `device` and a kernel with the parameters `takes`."""
        self.write(name, host)
        self.write("kernel.cl", f"{device}\nkernel void run({takes}, global int* out) {{}}")
        return self.report("--host", name, "--kernel", "kernel.cl", *arguments, **options)

    def pair_without_device(self, *arguments, status=3, **options):
        """Much quicker. Where the layouts agree, the status is 3 for want of a device."""
        return self.pair(*arguments, status=status, env={"CLABI_DEVICE": "no such"}, **options)

    def require_rusticl(self):
        program = Path(os.environ["CLABI_BIN"]) / "clabi-layout-check"
        env = {**os.environ, **RUSTICL}
        listing = subprocess.run([program, "--list-devices"], env=env, capture_output=True).stdout
        if b"rusticl" not in listing or b"22.3" not in listing:
            pytest.skip("rusticl 22.3, whose faults these are, is not installed")

    def faulty_driver(self, fault):
        """An environment in which the driver has this fault of faulty_driver.cpp."""
        library = self.folder / "faulty_driver.so"
        source = Path(__file__).with_name("faulty_driver.cpp")
        subprocess.run(["c++", "-shared", "-fPIC", source, "-o", library, "-ldl"], check=True)
        return {"LD_PRELOAD": str(library), "FAULT": fault}


def comparisons(report):
    return [each for struct in report["structs"] for each in struct["comparisons"]]


def differences(report, severity):
    found = [each for comparison in comparisons(report) for each in comparison["differences"]]
    return [each for each in found if each["severity"] == severity]


def offsets(layout):
    return {member["name"]: member["offset"] for member in layout["members"]}


@pytest.fixture(name="checker")
def checker_fixture(tool, tmp_path):
    return Checker(tool, tmp_path)
