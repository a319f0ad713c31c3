"""clabi-layout-check on the user's structs: reading and pairing them, with no device."""

import json

import pytest
from layout_check_support import (  # noqa: F401
    checker_fixture,
    comparisons,
    differences,
    needs_libclang,
    offsets,
)

pytestmark = needs_libclang

INT_AND_FLOAT = "typedef struct { int a; float b; } S;"


def reasons(report):
    return " ".join(
        report["not_checked"] + [r for s in report["structs"] for r in s["not_checked"]]
    )


@pytest.mark.parametrize(
    ("name", "host"),
    [
        ("a.hpp", "namespace x { class Y { struct S { int a; float b; }; }; }"),
        ("a.cpp", "void f() { missing(); struct S { int a; float b; } s; }"),
        ("a.c", "int main(void) { typedef struct { int a; float b; } S; }"),
        ("a.h", "typedef struct { int class; float new; } S;"),
        ("a.h", "typedef struct { cl_int a; cl_float b; } S;"),
        ("a.hpp", "template <class T> struct P { int a; T b; }; using S = P<float>;"),
        ("a.hpp", "struct E {}; struct A { int a; }; struct S : E, A { float b; };"),
        ("a.hpp", "struct S { enum class E : unsigned { e } a; float b; };"),
        ("a.hpp", "struct S { unsigned a : 3, more : 29; float b; };"),
        (
            "a.hpp",
            """#include <absent/library.h>
            struct Other { Unknown u; };
            struct S {
              int a = UNDEFINED;
              Unknown method(Unknown u) { return u.x; }
              static const Unknown constant;
              float b;
            };""",
        ),
    ],
)
def test_host_structs_are_found_wherever_they_are(checker, name, host):
    report = checker.pair_without_device(host, INT_AND_FLOAT, name=name)
    assert [(each["agrees"], each["host"]["size"]) for each in comparisons(report)] == [(True, 8)]


@pytest.mark.parametrize(
    ("host", "cause"),
    [
        ("struct S { unknown_t a; float b; };", "unknown_t"),
        ("typedef unknown_t count;\nstruct S { count a; float b; };", "unknown_t"),
        ("struct I { unknown_t a; };\nstruct S { I a; float b; };", "unknown_t"),
        ("struct S { int a; float b; char c[MISSING]; };", "MISSING"),
        ("enum { N = MISSING };\nstruct S { int a; float b[N + 1]; };", "MISSING"),
        ("struct S { int a; float b; union { unknown_t u; }; };", "unknown_t"),
        ("struct S { int a; glm::vec3 b; };", "glm::vec3"),
        ("struct S { int a; float b; } PACKED;", "PACKED"),
        ("struct S { int a; float b; virtual ~S(); };", "virtual"),
        ("struct S : Unknown { int a; float b; };", "host.hpp:1"),
    ],
)
def test_a_layout_that_clang_guessed_is_invalid(checker, host, cause):
    report = checker.pair_without_device(host, INT_AND_FLOAT, status=2)
    assert report["structs"][0]["verdict"] == "invalid"
    assert cause in reasons(report)


DEEP_IN_C = """
    #include "lib/real.h"
    typedef struct Early Early;
    typedef struct { real_t x; } Inner;
    struct Early { int i; Inner inner; };
    typedef struct { Early early[2]; } B;
    typedef B Alias;
    typedef struct { Alias b; } C;
    typedef struct { union { struct { C c; } in; }; } S;"""
DEEP_IN_CPP = """
    #include "lib/real.h"
    namespace geo { struct Inner { real_t x; }; struct Base { Inner inner; }; }
    struct Derived : geo::Base {};
    template <class T> struct Box { T content; };
    struct C { Box<Derived> box; };
    struct S { C c[2]; };"""


@pytest.mark.parametrize(
    ("host", "device"),
    [(DEEP_IN_C, INT_AND_FLOAT), (DEEP_IN_CPP, INT_AND_FLOAT), (INT_AND_FLOAT, DEEP_IN_C)],
    ids=["c", "c++", "kernel"],
)
def test_an_unknown_type_at_any_depth_is_named_with_its_struct_and_header(checker, host, device):
    [said] = checker.pair_without_device(host, device, status=2)["structs"][0]["not_checked"]
    for words in ["S cannot be laid out", "unknown type name 'real_t'", "Inner", "lib/real.h"]:
        assert words in said


def test_a_pointer_to_a_broken_struct_does_no_harm(checker):
    host = "struct Bad { unknown_t u; }; typedef Bad* Handle; struct S { Handle h; };"
    report = checker.pair_without_device(host, "typedef struct { ulong h; } S;")
    assert comparisons(report)[0]["agrees"]


def test_a_pointer_in_a_union_may_have_another_size_but_may_not_go_by_value(checker):
    shared = "typedef struct { union { void* p; int i[2]; } u[2]; } S;"
    report = checker.pair_without_device(shared, shared, "--target", "i386", takes="global S* s")
    assert [each["agrees"] for each in comparisons(report)] == [True, True]
    report = checker.pair_without_device(shared, shared, status=1)
    assert "in a buffer" in differences(report, "error")[0]["fix"]


@pytest.mark.parametrize("member", ["count a;", "int a : 3;"])
def test_an_invalid_struct_on_the_device_is_status_2(checker, member):
    device = f"typedef struct {{ {member} float b; }} S;"
    report = checker.pair_without_device(INT_AND_FLOAT, device, status=2)
    assert report["structs"][0]["verdict"] == "invalid"


@pytest.mark.parametrize(
    ("host", "device", "fix"),
    [
        ("bool m;", "bool m;", "uchar"),
        ("unsigned long m;", "size_t m;", "ulong"),
        ("float* m;", "global float* m;", "index"),
        ("int local; int m;", "int local; int m;", "keyword"),
        ("double m;", "float m;", "cl_float m;"),
        ("int v[131072];", "unsigned v[131072];", "`cl_uint v[131072];` on the host"),
        ("int m; int n;", "int n;", "add `int m;` on the device"),
    ],
)
def test_each_error_has_its_fix(checker, host, device, fix):
    report = checker.pair_without_device(
        f"struct S {{ {host} }};", f"typedef struct {{ {device} }} S;", status=1
    )
    assert fix in differences(report, "error")[0]["fix"]


def test_bytes_may_hold_the_place_of_a_hosts_pointer(checker):
    host = "struct Handle { void* p; }; struct S { Handle h[2]; float* raw; int n; };"
    device = "typedef struct { char8 h[2]; uchar raw[SIZE]; int n; } S;"
    report = checker.pair_without_device(host, device, "-DSIZE=8")
    assert all("pointer" in note["message"] for note in differences(report, "note"))
    checker.pair_without_device(host, device, "-DSIZE=4", status=1)


@pytest.mark.parametrize(
    ("form", "takes"), [("typedef struct {{ {} }} S;", "S s"), ("struct S {{ {} }};", "struct S s")]
)
def test_a_second_definition_is_invalid_but_a_second_reading_is_not(checker, form, takes):
    checker.write("first.h", form.format("int a; float b;"))
    arguments = ["--kernel", "first.h"]
    checker.pair_without_device(INT_AND_FLOAT, '#include "first.h"', *arguments, takes=takes)
    second = '#include "first.h"\n' + form.format("double other;")
    assert "redefinition" in reasons(
        checker.pair_without_device(INT_AND_FLOAT, second, takes=takes, status=2)
    )


def test_nothing_to_check_is_no_pass(checker):
    assert "no kernel takes a struct" in checker.pair("", "", takes="int n", status=2)["error"]
    assert "--struct HOST=S" in reasons(checker.pair("", INT_AND_FLOAT, status=2))
    report = checker.pair_without_device(
        INT_AND_FLOAT, INT_AND_FLOAT, takes="S s, global Unknown* u", status=2
    )
    assert "Unknown" in reasons(report)


def test_a_struct_without_a_twin_must_be_paired_or_ignored(checker):
    sides = INT_AND_FLOAT + "struct Mine { float t; };", INT_AND_FLOAT + "struct T { int t; };"
    takes = "S s, global struct T* t"
    checker.pair_without_device(*sides, takes=takes, status=2)
    report = checker.pair_without_device(*sides, "--ignore", "T", takes=takes)
    assert [each["name"] for each in report["structs"]] == ["S"]
    report = checker.pair_without_device(*sides, "--struct", "Mine=T", takes=takes, status=1)
    assert [each["agrees"] for each in comparisons(report)] == [True, False]


def test_namesakes_are_never_chosen_for_their_layout(checker):
    host = """
        namespace gpu { struct S { int a; float b; }; }
        void f(int) { struct S { int a; double b; }; }
        void f(float) { struct S { float b; int a; }; }"""
    said = reasons(checker.pair_without_device(host, INT_AND_FLOAT, status=2))
    for choice, status in {"gpu::S=S": 3, "f::S@3=S": 1, "f::S@4=S": 1}.items():
        assert f"--struct {choice}" in said
        checker.pair_without_device(host, INT_AND_FLOAT, "--struct", choice, status=status)


def test_an_unrelated_namesake_is_passed_over(checker):
    checker.write("ui.cpp", "struct S { const char* title; }; int main() {}")
    host = "struct S { int a; double b; }; int main() {}"
    report = checker.pair_without_device(
        host, INT_AND_FLOAT, "--host", "ui.cpp", name="gpu.cpp", status=1
    )
    assert comparisons(report)[0]["host"]["file"] == "gpu.cpp"


def test_struct_can_name_an_instance_of_a_template(checker):
    host = "template <class T> struct P { int a; T b; };"
    checker.pair_without_device(host, INT_AND_FLOAT, "--struct", "P<float>=S")
    checker.pair_without_device(host, INT_AND_FLOAT, "--struct", "P<int>=S", status=1)


def test_each_side_sees_only_its_own_flags(checker):
    shared = "#ifndef REAL\n#define REAL float\n#endif\ntypedef struct { REAL r; } S;"
    for flags, sizes, status in [
        (["--kernel-flags", "-D REAL=double -cl-nv-verbose"], (4, 8), 1),
        (["--host-flags", "-DREAL='long long'"], (8, 4), 1),
        (["-DREAL=double"], (8, 8), 3),
    ]:
        [found] = comparisons(checker.pair_without_device(shared, shared, *flags, status=status))
        assert (found["host"]["size"], found["device"]["size"]) == sizes


def test_a_header_borrows_flags_from_the_compilation_database(checker):
    checker.write("include/real.h", "typedef REAL real;")
    command = "g++ -DREAL=float -I../include -fno-such-flag -std=c++17 -o a.o -c ../src/a.cpp"
    entry = {"directory": str(checker.folder / "build"), "file": "../src/a.cpp", "command": command}
    checker.write("build/compile_commands.json", json.dumps([entry]))
    host = "#include <real.h>\nstruct S { int a; real b; };"
    checker.pair_without_device(host, INT_AND_FLOAT, name="src/a.h", status=2)
    checker.pair_without_device(host, INT_AND_FLOAT, "-p", "build", name="src/a.h")
    checker.write("build/compile_commands.json", "[{")
    assert "damaged" in checker.pair(host, INT_AND_FLOAT, "-p", "build", status=2)["error"]


def test_targets_follow_their_own_abis_without_their_headers(checker):
    checker.write(
        "a.hpp",
        """
        #include <CL/opencl.hpp>
        #include <cstdint>
        #include <stdio.h>
        #include <vector>
        struct Mixed { int a; std::int64_t b; double c; long d; };
        struct Wide { char c; cl_float8 v; std::array<std::size_t, 2> n; };""",
    )
    report = checker.report(
        "--host", "a.hpp", *(f"--target={t}" for t in ["i386", "aarch64", "windows"])
    )
    i386, aarch64, windows = (each["structs"] for each in report["platforms"][1:])
    assert (offsets(i386[0]), i386[0]["size"]) == ({"a": 0, "b": 4, "c": 12, "d": 20}, 24)
    assert [member["size"] for member in aarch64[0]["members"]] == [4, 8, 8, 8]
    assert [member["size"] for member in windows[0]["members"]] == [4, 8, 8, 4]
    assert [offsets(each[1])["v"] for each in (i386, aarch64, windows)] == [32, 32, 4]
    assert [each[1]["members"][2]["size"] for each in (i386, aarch64)] == [8, 16]


def test_a_target_that_disagrees_fails_the_check(checker):
    shared = "typedef struct { long n; } S;"
    report = checker.pair_without_device(shared, shared, "--target", "windows", status=1)
    assert [each["agrees"] for each in comparisons(report)] == [True, False]
    assert "target" in checker.pair(shared, shared, "--target", "abacus", status=2)["error"]


def test_a_sysroot_supplies_the_targets_headers(checker):
    checker.write("root/usr/include/board.h", "typedef short board_int;")
    checker.write("a.h", "#include <board.h>\nstruct S { board_int n; };")
    arguments = ["--host", "a.h", "--emit", "--target", "aarch64"]
    assert "board.h" in checker.run(*arguments, status=2).stderr
    assert "short n;" in checker.run(*arguments, "--sysroot", "root").stdout
