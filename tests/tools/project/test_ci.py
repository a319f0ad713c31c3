"""The checks of .ci can fail: each is run on a small project that has the fault."""

import shutil
import sys

import pytest
from cmake_support import ROOT, configure, need, run

SKIPS = [sys.executable, ROOT / ".ci" / "skips.py"]
SOURCES = [sys.executable, ROOT / ".ci" / "sources.py"]


def project(folder, languages, text, *flags):
    head = f"cmake_minimum_required(VERSION 3.25)\nproject(p {languages})\nenable_testing()\n"
    (folder / "CMakeLists.txt").write_text(head + text)
    configure(folder, folder / "build", *flags)
    return folder / "build"


def judge_skips(folder, text, *options, ok):
    build = project(folder, "NONE", text)
    run("ctest", "--test-dir", build, "--output-junit", "tests.xml", *options)
    return run(*SKIPS, build / "tests.xml", ok=ok)


def test_every_kind_of_skip_is_named(tmp_path):
    (tmp_path / "test_cases.py").write_text(
        "import pytest\n"
        "def test_runs(): assert True\n"
        "def test_skips(): pytest.importorskip('absent_module')\n"
        "@pytest.mark.xfail(reason='known to fail')\n"
        "def test_fails(): assert False\n"
    )
    text = f"""
        add_test(NAME passes COMMAND true)
        add_test(NAME silent COMMAND sh -c "exit 77")
        set_tests_properties(silent PROPERTIES SKIP_RETURN_CODE 77)
        add_test(NAME disabled COMMAND true)
        set_tests_properties(disabled PROPERTIES DISABLED TRUE)
        add_test(NAME doctest COMMAND echo "SKIPPED: no reason")
        add_test(NAME pytest COMMAND "{ROOT}/tests/run-pytest" "{tmp_path}/test_cases.py")
        add_test(NAME long COMMAND seq 9999)"""
    report = judge_skips(tmp_path, text, "--test-output-size-passed", "5000", ok=False)
    for words in [
        "in silent: it did not run",
        "in disabled: it did not run",
        "in doctest: no reason",
        "could not import 'absent_module'",
        "known to fail",
        "in long: CTest cut its output short",
        "unexpected: 6.",
    ]:
        assert words in report


@pytest.mark.parametrize(("name", "ok"), [("compute.device", True), ("trace.grids", False)])
def test_a_listed_skip_is_allowed_only_in_its_own_test(tmp_path, name, ok):
    text = f'add_test(NAME {name} COMMAND echo "SKIPPED: there is no GPU")'
    assert "Skips: 1," in judge_skips(tmp_path, text, ok=ok)


def test_a_run_of_no_tests_fails(tmp_path):
    (tmp_path / "tests.xml").write_text("<testsuite/>")
    assert "Tests: 0." in run(*SKIPS, tmp_path / "tests.xml", ok=False)


@pytest.fixture
def unity_build(tmp_path):
    """A build in which b.cpp compiles only because a.cpp comes before it."""
    (tmp_path / "count.hpp").write_text("#pragma once\nusing Count = int;\n")
    (tmp_path / "a.cpp").write_text('#include "count.hpp"\n')
    (tmp_path / "b.cpp").write_text("Count count;\n")
    run("git", "init", tmp_path)
    flags = ["-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    return project(tmp_path, "CXX", "add_library(p a.cpp b.cpp)", *flags)


def test_an_include_that_a_unity_build_hides_is_found(tmp_path, unity_build):
    need("clang++")
    run("cmake", "--build", unity_build)
    assert "b.cpp:1:1: error" in run(*SOURCES, "alone", unity_build, ok=False)
    assert "Files checked: 1" in run(*SOURCES, "alone", unity_build, tmp_path / "a.cpp")
    (tmp_path / "b.cpp").write_text('#include "count.hpp"\nCount count;\n')
    assert "Files checked: 2" in run(*SOURCES, "alone", unity_build)


def test_a_file_in_no_target_and_a_path_with_no_file_fail(tmp_path, unity_build):
    need("clang++")
    (tmp_path / "lost_test.cpp").write_text("")
    run("git", "add", "lost_test.cpp", cwd=tmp_path)
    assert "lost_test.cpp is in no target" in run(*SOURCES, "alone", unity_build, ok=False)
    assert "Files checked: 0" in run(*SOURCES, "alone", unity_build, tmp_path / "c", ok=False)


def test_clang_tidy_reports_on_the_chosen_folder_only(tmp_path):
    need("clang-tidy-22")
    for folder, name in {"lib": "BadName", "tools": "good_name"}.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.cpp").write_text(f"int {name};\n")
    text = "add_library(p lib/a.cpp tools/a.cpp)"
    build = project(tmp_path, "CXX", text, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    assert "BadName" in run(*SOURCES, "tidy", build, tmp_path / "lib", ok=False)
    assert "Files checked: 1" in run(*SOURCES, "tidy", build, tmp_path / "tools")


def test_a_failed_stage_fails_the_run_but_lets_the_next_one_run(tmp_path):
    shutil.copytree(ROOT / ".ci", tmp_path / ".ci")
    (tmp_path / "tools").mkdir()
    shutil.copy(ROOT / "tools" / "packages.sh", tmp_path / "tools")
    (tmp_path / ".ci" / "lint").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / ".ci" / "sanitize").write_text("#!/bin/sh\n")
    ci = tmp_path / ".ci" / "run"
    report = run(ci, "lint", "sanitize", ok=False)
    assert "lint: FAILED" in report
    assert "sanitize: passed" in report
    assert "in all" in run(ci, "sanitize")
    assert "no stage 'lnit'" in run(ci, "lnit", ok=False)
