"""clabi-layout-check with no files, and its command line."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from layout_check_support import READER, RUSTICL, checker_fixture, needs_libclang  # noqa: F401


def shapes(checker, *names, **options):
    report = checker.report(*(word for name in names for word in ("--shape", name)), **options)
    assert [row["shape"] for row in report["shapes"]] == list(names)
    return [(row["plain"]["outcome"], row["remedy"]) for row in report["shapes"]]


def test_legal_shapes_arrive_and_illegal_ones_do_not(checker):
    assert shapes(checker, "streamlines", "array", "bool", "keyword") == [
        ("intact", "ok"),
        ("intact", "ok"),
        ("build_failed", "refuses"),
        ("wrong_values", "refuses"),
    ]


def test_the_table_has_a_column_for_the_device(checker):
    lines = checker.run("--shape", "streamlines").stdout.splitlines()
    assert any(line.split() == ["shape", "passed", "by", "value", "device", "0"] for line in lines)
    assert any("UniformGridInfo" in line and line.endswith("intact") for line in lines)


def test_clabi_repairs_what_rusticl_does(checker):
    checker.require_rusticl()
    assert shapes(checker, "tail-padding", "packed", "array", "two-doubles", env=RUSTICL) == [
        ("refused", "repairs"),
        ("wrong_values", "repairs"),
        ("crashed", "repairs"),
        ("unsupported", "refuses"),
    ]


def test_a_crash_that_clabi_does_not_know_is_a_row_and_no_pass(checker):
    rows = shapes(checker, "three-floats", "two-ints", env=checker.faulty_driver("crash"), status=3)
    assert rows == [("crashed", "fails"), ("intact", "ok")]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--shape", "round"], 2, "choose among streamlines"),
        (["--device", "no such"], 3, "no OpenCL device matches"),
        (["--timeout", "0"], 2, "above 0"),
        (["--kernel", "a.h"], 2, "--host"),
        (["--host", "a.h"], 2, "add --kernel"),
        (["--host", "absent.h", "--emit"], 2, "no file 'absent.h'"),
        (["--host", "a.h", "--emit", "--struct", "A=B=C"], 2, "HOST=DEVICE"),
        (["--host", "a.h", "--emit", "--host-flags", "-D 'open"], 2, "quote"),
        (["--host", "a.h", "--emit", "-p", "."], 2, "compile_commands.json"),
    ],
)
def test_bad_usage_names_the_cause(checker, arguments, status, words):
    checker.write("a.h", "")
    assert words in checker.run(*arguments, status=status).stderr


def test_help_version_and_devices(checker):
    assert "Examples:" in checker.run("--help").stdout
    assert checker.run("--version").stdout.startswith("clabi-layout-check ")
    assert "Portable Computing Language" in checker.run("--list-devices").stdout


def emit_with_a_copy(checker):
    (checker.folder / "moved/bin").mkdir(parents=True)
    program = Path(os.environ["CLABI_BIN"]) / "clabi-layout-check"
    checker.write("a.h", "struct A { int a; };")
    copy = shutil.copy(program, checker.folder / "moved/bin")
    command = [copy, "--host", checker.folder / "a.h", "--emit"]
    return subprocess.run(command, capture_output=True, text=True)


def test_without_the_reader_it_says_what_is_missing(checker):
    result = emit_with_a_copy(checker)
    assert result.returncode == 3
    assert "libclang-dev" in result.stderr


@needs_libclang
def test_the_reader_is_found_beside_a_moved_tool(checker):
    shutil.copytree(READER.parent, checker.folder / "moved/libexec/clabi")
    assert "int a;" in emit_with_a_copy(checker).stdout
