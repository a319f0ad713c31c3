"""clabi-layout-check on the user's structs: what takes a real driver."""

import pytest
from layout_check_support import (  # noqa: F401
    RUSTICL,
    checker_fixture,
    comparisons,
    differences,
    needs_libclang,
    offsets,
)

pytestmark = needs_libclang

THREE_FLOATS = "typedef struct { float x, y, z; } S;"


def outcomes(report):
    return [trip["outcome"] for trip in report["trips"]]


def test_a_shared_header_passes_by_value_in_buffers_and_as_constants(checker):
    checker.write(
        "include/shared.h",
        """
        #ifndef __OPENCL_VERSION__
        #include <CL/cl_platform.h>
        typedef cl_float4 float4;
        #endif
        typedef struct { char tag; float4 v[COUNT]; union { int i; float f; }; } S;
        struct Item { short id; struct { float u, v; } uv[2]; };
        """,
    )
    checker.write("first.cl", "#define KERNEL __kernel\n#include <shared.h>")
    checker.write(
        "second.cl",
        """
        KERNEL void a(int n, S s, global struct Item* items, local float* scratch) {}
        #define tag 7
        KERNEL void b(constant S* s, read_only image2d_t picture, sampler_t sampler) {}
        """,
    )
    files = ["--host", "include/shared.h", "--kernel", "first.cl", "--kernel", "second.cl"]
    report = checker.report(*files, "-I", "include", "-D", "COUNT=3")
    assert [each["device"]["size"] for each in comparisons(report)] == [80, 20]
    assert offsets(comparisons(report)[0]["device"]) == {"tag": 0, "v": 16, "i": 64, "f": 64}
    assert [trip["kernels"] for trip in report["trips"]] == [["a"], ["b"]]
    assert outcomes(report) == ["intact", "intact"]
    assert report["notes"] == []


def test_the_text_sets_the_sides_beside_each_other_with_a_fix(checker):
    host = "struct S { float position[3]; float mass; };"
    checker.pair(host, "typedef struct { float3 position; float mass; } S;", status=1)
    text = checker.run("--host", "host.hpp", "--kernel", "kernel.cl", status=1).stdout
    rows = [" ".join(line.split()) for line in text.splitlines()]
    assert "! 12 4 float mass | 16 4 float mass" in rows
    assert "cl_float3 position;" in text
    assert rows[-1].startswith("Failed.")


def test_members_may_have_the_names_of_built_ins_and_of_macros(checker):
    """PoCL renames its built-in functions by macro, and so any member of such a name."""
    members = "float length, step; struct { int max[2]; } dot; int min, clamp, mix, tag;"
    device = f"""
        #undef min
        #define min(a, b) ((a) < (b) ? (a) : (b))
        #undef clamp
        typedef struct {{ {members} }} S;
        #undef mix
        #define mix 3
        #define tag min"""
    report = checker.pair(f"struct S {{ {members} }};", device)
    assert offsets(comparisons(report)[0]["device"])["tag"] == 28
    assert outcomes(report) == ["intact"]
    assert report["notes"] == []


def test_a_difference_of_sign_alone_makes_its_trip_and_can_be_accepted(checker):
    host = "struct S { int n; unsigned char c[4]; short a, b; int v[131072]; };"
    device = "typedef struct { uint n; char c[4]; ushort2 ab; uint v[131072]; } S;"
    report = checker.pair(host, device, takes="global S* s", status=1)
    assert outcomes(report) == ["intact"]
    assert all("--ignore-sign" in error["fix"] for error in differences(report, "error"))
    report = checker.pair(host, device, "--ignore-sign", takes="global S* s")
    assert outcomes(report) == ["intact"]
    assert len(differences(report, "note")) == 4


def test_a_sign_does_not_excuse_other_differences(checker):
    host = "struct S { int n; int x; };"
    for flags in [[], ["--ignore-sign"]]:
        report = checker.pair(host, "typedef struct { uint n; float x; } S;", *flags, status=1)
        assert outcomes(report) == ["not_run"]
        assert all("--ignore-sign" not in error["fix"] for error in differences(report, "error"))


def test_shortened_padding_and_a_pointer_in_a_union_are_notes(checker):
    union = "union { void* body; int index; };"
    report = checker.pair(
        f"struct S {{ {union} int m_padding[3]; int last; }};",
        f"typedef struct {{ {union} int uid; int m_padding[2]; int last; }} S;",
        takes="global S* s",
    )
    noted = {member for note in differences(report, "note") for member in note["members"]}
    assert {"body", "uid"} <= noted
    assert outcomes(report) == ["intact"]


def test_the_text_has_the_differences_and_one_line_for_each_struct_that_agrees(checker):
    members = " ".join(f"int m{i};" for i in range(40))
    shared = "".join(f"typedef struct {{ {members} }} A{i};\n" for i in range(5))
    odd = members.replace("int m20", "float m20")
    takes = ", ".join(f"global {name}* {name}_" for name in ["S", "A0", "A1", "A2", "A3", "A4"])
    checker.write("host.h", f"{shared}typedef struct {{ {members} }} S;")
    checker.write("kernel.cl", f"{shared}typedef struct {{ {odd} }} S; kernel void k({takes}) {{}}")
    files = ["--host", "host.h", "--kernel", "kernel.cl"]
    lines = checker.run(*files, status=1).stdout.splitlines()
    assert [line for line in lines if "A3" in line] == ["struct A3: agrees (160 bytes)"]
    assert "  error: m20 is int on the host and float on the device" in lines
    assert len(lines) < 25
    assert checker.run(*files, "--verbose", status=1).stdout.count(" m39") == 12


def test_the_driver_has_the_last_word(checker):
    """Only a real compiler for this machine defines one of these macros."""
    device = """
        #if defined(__x86_64__) || defined(__aarch64__)
        typedef long count;
        #else
        typedef int count;
        #endif
        typedef struct { count n; } S;"""
    report = checker.pair("struct S { int n; };", device, status=1)
    assert comparisons(report)[0]["device"]["size"] == 8
    assert outcomes(checker.pair("struct S { long long n; };", device)) == ["intact"]


def test_errors_outside_the_structs_do_not_stop_the_check(checker):
    shared = """
        #include "absent.h"
        #pragma pack(push, 2)
        typedef struct { char c; union { int i; struct { short lo, hi; }; }; } S;
        #pragma pack(pop)
        int broken(unknown_t x) { return UNDEFINED; }"""
    report = checker.pair(shared, shared)
    assert offsets(comparisons(report)[0]["device"]) == {"c": 0, "i": 2, "lo": 2, "hi": 4}
    assert outcomes(report) == ["intact"]
    assert any("only the structs" in note for note in report["notes"])


def test_a_struct_that_the_driver_cannot_build_is_no_pass(checker):
    device = """
        #if !defined(__x86_64__) && !defined(__aarch64__)
        typedef int count;
        #endif
        typedef struct { count n; } S;"""
    report = checker.pair("struct S { int n; };", device, status=3)
    assert "unknown type name 'count'" in report["structs"][0]["not_checked"][0]


def test_half_by_value_is_no_pass_where_the_driver_forbids_it(checker):
    report = checker.pair(
        "struct S { unsigned short h; };", "typedef struct { half h; } S;", status=3
    )
    assert "kernel parameter" in report["structs"][0]["not_checked"][0]


def test_bool_size_t_and_pointers_may_lie_in_buffers(checker):
    host = "#include <cstddef>\nstruct S { bool flag; std::size_t n; unsigned long long scratch; };"
    device = "typedef struct { bool flag; size_t n; global int* scratch; } S;"
    report = checker.pair(host, device, takes="global S* s")
    assert outcomes(report) == ["intact"]
    assert {note["members"][0] for note in differences(report, "note")} == {"flag", "n", "scratch"}


def test_emitted_declarations_match_on_the_device(checker):
    host = """
        #include <CL/cl.h>
        #include <array>
        #pragma pack(push, 1)
        struct Tight { char c; double d; };
        #pragma pack(pop)
        namespace sim {
        struct S {
          bool on;
          cl_float3 rest;
          std::array<Tight, 3> tight;
          union { long long whole; struct { int low, high; }; };
          unsigned red : 5, green : 6;
          cl_half weight;
          int local;
        };
        }"""
    checker.write("host.hpp", host)
    report = checker.pair(host, checker.run("--host", "host.hpp", "--emit").stdout)
    expected = {"rest": 16, "tight": 32, "tight[0].d": 33, "high": 68, "red_word": 72, "local_": 76}
    assert expected.items() <= offsets(comparisons(report)[0]["device"]).items()
    assert outcomes(report) == ["intact"]


def test_emitted_declarations_have_padding_members_only_where_no_alignment_serves(checker):
    plain = "struct S { int id; long long count; alignas(16) char tag; alignas(8) char last; };"
    checker.write("plain.hpp", plain)
    emitted = checker.run("--host", "plain.hpp", "--emit").stdout
    assert "padding" not in emitted
    assert outcomes(checker.pair(plain, emitted)) == ["intact"]

    gap = "struct S { int first; int : 32; int : 32; int second; };"
    checker.write("gap.hpp", gap)
    emitted = checker.run("--host", "gap.hpp", "--emit").stdout
    assert "CLABI_PADDING;" in emitted
    assert outcomes(checker.pair(gap, emitted)) == ["intact"]


@pytest.mark.parametrize(
    ("fault", "outcome", "status"),
    [
        ("mangle", "wrong_values", 1),
        ("refuse", "refused", 1),
        ("crash", "crashed", 3),
        ("hang", "timed_out", 3),
    ],
)
def test_a_faulty_driver_is_a_row_and_no_pass(checker, fault, outcome, status):
    env = checker.faulty_driver(fault)
    limit = ["--timeout", "10"] if fault == "hang" else []
    report = checker.pair(THREE_FLOATS, THREE_FLOATS, *limit, env=env, status=status)
    assert differences(report, "error") == []
    assert outcomes(report) == [outcome]
    assert report["trips"][0]["fix"]


def test_rusticl_fails_a_struct_whose_offsets_are_right(checker):
    checker.require_rusticl()
    shared = "typedef struct __attribute__((packed)) { char c; int i; } S;"
    report = checker.pair(shared, shared, env=RUSTICL, status=1)
    assert report["structs"][0]["verdict"] == "agrees"
    assert outcomes(report) == ["wrong_values"]


def test_a_device_without_double_is_no_pass(checker):
    checker.require_rusticl()
    shared = "typedef struct { double d; } S;"
    report = checker.pair(shared, shared, env=RUSTICL, status=3)
    assert "no double" in report["structs"][0]["not_checked"][0]
