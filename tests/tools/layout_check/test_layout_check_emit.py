"""--emit keeps enumerators, and its dtypes carry values to a kernel through PyOpenCL."""

import numpy as np
import pytest
from layout_check_support import checker_fixture, needs_libclang  # noqa: F401

pytestmark = needs_libclang

SCENE = """
    typedef enum { MATTE, MIRROR = 7, GLASS = -2 } Finish;
    enum { DEPTH = 5, pass };
    typedef struct { char tag; float3 albedo; Finish finish; } Material;
    typedef struct __attribute__((packed)) { char flag; int count; } Tight;
    typedef struct {
      short cone[2][3];
      Material materials[2];
      float3 corners[2];
      Tight tight;
      union { uint bits; float weight; };
      ulong lambda;
    } Scene;"""

HOST = """
    #include <cstdint>
    namespace a { enum class Mode : std::uint8_t { off, fast = 200 }; }
    namespace b { enum class Mode : std::int64_t { least = INT64_MIN, None = 1 }; }
    enum Wide : std::uint64_t { top = 1ULL << 63 };
    enum { LIMIT = 9 };
    struct S { a::Mode mode; double when; };"""


def emitted_module(checker, *arguments):
    names = {}
    exec(checker.run(*arguments, "--emit", "numpy").stdout, names)
    return names


def evaluate(source, parameters, expressions, *arguments):
    """The expressions' values as longs, from a kernel with these parameters."""
    cl = pytest.importorskip("pyopencl")
    platform = next(each for each in cl.get_platforms() if "Portable" in each.name)
    context = cl.Context(platform.get_devices()[:1])
    queue = cl.CommandQueue(context)
    body = "".join(f"*out++ = {each};" for each in expressions)
    text = f"{source}\nkernel void k({parameters}, global long* out) {{ {body} }}"
    out = np.zeros(len(expressions), "i8")
    copied = cl.mem_flags.COPY_HOST_PTR
    *given, result = (
        cl.Buffer(context, copied, hostbuf=each) if np.ndim(each) else each
        for each in (*arguments, out)
    )
    cl.Program(context, text).build(cache_dir=False).k(queue, (1,), None, *given, result)
    cl.enqueue_copy(queue, out, result)
    return out.tolist()


def test_a_kernels_dtypes_carry_every_member(checker):
    checker.write("scene.h", SCENE)
    parameters = "Material one, global const Scene* all"
    checker.write("k.cl", f'#include "scene.h"\nkernel void k({parameters}) {{}}')
    module = emitted_module(checker, "--kernel", "k.cl")
    assert (module["DEPTH"], module["pass_"]) == (5, 6)
    assert "memory_order" not in module

    one = np.array((3, (4, 5, 6), module["Finish"].GLASS), module["Material"])[()]
    scenes = np.zeros(2, module["Scene"])
    scenes["cone"][1, 1, 2] = 11
    scenes["materials"]["albedo"][1, 1] = (12, 13, 14)
    scenes["corners"][1, 1, :3] = (15, 16, 17)
    scenes["tight"]["count"] = 18
    scenes["bits"] = 19
    scenes["lambda"] = 2**40
    expected = {
        "one.albedo.z": 6,
        "one.finish == GLASS": 1,
        "all[1].cone[1][2]": 11,
        "all[1].materials[1].albedo.y": 13,
        "all[1].corners[1].z": 17,
        "all[1].tight.count": 18,
        "all[1].bits": 19,
        "all[1].lambda": 2**40,
        "sizeof(Scene)": module["Scene"].itemsize,
    }
    assert evaluate(SCENE, parameters, expected, one, scenes) == list(expected.values())


def test_the_hosts_enumerators_reach_opencl_and_python(checker):
    checker.write("host.hpp", HOST)
    source = checker.run("--host", "host.hpp", "--emit").stdout
    module = emitted_module(checker, "--host", "host.hpp")
    assert module["Wide"].top == 2**63
    assert module["b_Mode"]["None"] == 1
    value = np.array((module["a_Mode"].fast, 2.5), module["S"])[()]
    expected = {
        "s.mode == a_Mode_fast": 1,
        "2 * s.when": 5,
        "b_Mode_least": -(2**63),
        "Wide_top >> 60": 8,
        "LIMIT": 9,
    }
    assert evaluate(source, "S s", expected, value) == list(expected.values())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--kernel", "k.cl", "--emit"], "--emit numpy"),
        (["--emit", "numpy"], "--host"),
        (["--kernel", "k.cl", "--emit", "rust"], "numpy"),
        (["--host", "k.cl", "--kernel", "k.cl", "--emit"], "not both"),
        (["--kernel", "k.cl", "--emit", "numpy"], "no kernel takes a struct"),
        (["--kernel", "k.cl", "--emit", "numpy", "--struct", "T"], "no struct T"),
    ],
)
def test_bad_usage_names_the_fix(checker, arguments, words):
    checker.write("k.cl", "kernel void k(int n) {}")
    assert words in checker.run(*arguments, status=2).stderr
