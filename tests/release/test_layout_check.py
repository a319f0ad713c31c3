"""Each released flag of clabi-layout-check does what it did, and its JSON has the released keys."""

import json
from pathlib import Path

import pytest
from cmake_support import need_layout_reader
from released import assert_common_flags, report, run

TOOL = "clabi-layout-check"
SHAPES = """streamlines two-ints two-doubles three-floats three-chars tail-padding inner-padding
packed float3 float8 over-aligned nested several array aligned-array 8-kb 64-kb bool size_t
keyword"""


@pytest.fixture
def write():
    need_layout_reader()

    def write_file(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)

    return write_file


def test_the_common_flags():
    assert_common_flags(TOOL)
    failed = run(TOOL, "--device no-such-device --json", status=3)
    assert report(failed, "error")["status"] == 3


def test_built_in_shapes():
    found = report(run(TOOL, "--shape two-ints --device 0 --timeout 300 --json"), "shapes")
    (shape,) = found["shapes"]
    assert (shape["shape"], shape["clabi"]["outcome"]) == ("two-ints", "intact")
    choices = run(TOOL, "--shape no-such-shape", status=2).stderr.replace(",", " ").split()
    assert set(SHAPES.split()) - set(choices) == set()


def test_a_project_is_read_with_its_flags(write):
    write("include/count.h", "typedef int count_t;")
    write(
        "host.h",
        """#include <count.h>
        struct Good { count_t n[BOTH]; HOST_TYPE a; DATABASE_TYPE b; };
        struct Bad { float position[3]; float mass; };""",
    )
    write(
        "device.cl",
        """#include <count.h>
        typedef struct { count_t n[BOTH]; DEVICE_TYPE a; int b; } good_t;
        typedef struct { float3 position; float mass; } Bad;
        kernel void good(good_t g, global float* out) { *out = g.a; }
        kernel void bad(Bad b, global float* out) { *out = b.mass; }""",
    )
    command = {"directory": str(Path.cwd()), "file": "host.h"}
    command["command"] = "c++ -DDATABASE_TYPE=int -c host.h"
    write("build/compile_commands.json", json.dumps([command]))
    flags = """--host host.h --kernel device.cl -I include -D BOTH=2 -p build --struct Good=good_t
        --host-flags -DHOST_TYPE=float --kernel-flags -DDEVICE_TYPE=float --device 0 --json"""

    found = report(run(TOOL, flags, "--ignore bad"), "sources")
    assert [(each["name"], each["verdict"]) for each in found["structs"]] == [("good_t", "agrees")]
    host = found["structs"][0]["comparisons"][0]["host"]
    assert [(m["name"], m["offset"]) for m in host["members"]] == [("n", 0), ("a", 8), ("b", 12)]
    assert [(t["kernels"], t["outcome"]) for t in found["trips"]] == [(["good"], "intact")]

    found = report(run(TOOL, flags, "--struct Bad", status=1), "sources")
    (bad,) = [each for each in found["structs"] if each["verdict"] == "differs"]
    errors = [d for d in bad["comparisons"][0]["differences"] if d["severity"] == "error"]
    assert (found["status"], bad["name"], errors[0]["members"]) == (1, "Bad", ["mass"])


@pytest.mark.parametrize(
    ("target", "size"),
    [
        *[("i386", 12), ("aarch64", 16), ("armv7", 16), ("windows", 16), ("macos", 16)],
        ("i686-linux-gnu", 12),
    ],
)
def test_other_platforms(write, target, size):
    write("host.h", "struct S { int n; double x; };")
    found = report(run(TOOL, "--host host.h --emit --json --target", target), "platforms")
    assert found["platforms"][-1]["structs"][0]["size"] == size
    assert "double x" in found["declarations"]


def test_a_sysroot(write):
    write("root/usr/include/board.h", "typedef short board_int;")
    write("host.h", "#include <board.h>\nstruct S { board_int n; };")
    assert "short n;" in run(TOOL, "--host host.h --emit --target aarch64 --sysroot root").stdout
