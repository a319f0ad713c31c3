"""Configuring clabi anew: with parts left out, and inside another project. Nothing of it is
compiled here; tests/all-builds does that."""

import json
import shutil

import pytest
from cmake_support import ROOT, configure, need, run, write_project

NO_BRIDGES = [f"-DCLABI_BUILD_{part}=OFF" for part in ["VTK", "PYTHON", "TESTS"]]
NO_MPI = "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON"


def test_a_missing_part_is_reported_and_is_an_error_when_asked_for(tmp_path):
    flags = [*NO_BRIDGES, NO_MPI, "-DCMAKE_DISABLE_FIND_PACKAGE_EXPAT=ON", "--log-level=NOTICE"]
    report = configure(ROOT, tmp_path, *flags)
    assert "left out: mpi, for want of MPI" in report
    assert "left out: reading VTK XML, for want of expat" in report
    message = configure(ROOT, tmp_path, "-DCLABI_BUILD_MPI=ON", ok=False)
    assert "CLABI_BUILD_MPI is ON, but that needs MPI" in message


@pytest.fixture
def repository(tmp_path):
    need("git")
    folder = tmp_path / "clabi"
    for name in ["cl", "cmake", "include", "lib", "tools"]:
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "CMakeLists.txt", folder)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--message=All")
    return folder.as_uri()


def test_fetch_content_leaves_the_parent_as_it_was(repository, tmp_path):
    source, build = tmp_path / "parent", tmp_path / "build"
    text = f"""
        include(FetchContent)
        FetchContent_Declare(clabi GIT_REPOSITORY {repository} GIT_TAG main)
        FetchContent_MakeAvailable(clabi)
        add_executable(plain plain.cpp)
        clabi_embed_kernels(plain kernels k.cl)
        install(TARGETS plain)
        add_executable(linked EXCLUDE_FROM_ALL linked.cpp)
        target_link_libraries(linked PRIVATE clabi::trace clabi::io)"""
    main = '#include "kernels.hpp"\nint main() { return kernels::k_cl[0] != 35; }'
    write_project(source, text, {"plain.cpp": main, "linked.cpp": "", "k.cl": ""})
    configure(source, build, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")

    entries = json.loads((build / "compile_commands.json").read_text())
    for entry in entries:
        flags = [word for word in entry["command"].split() if word[:2] in ["-W", "-w", "-O", "-f"]]
        if entry["file"].startswith(str(source)):
            assert flags == []
        else:
            assert "-O2" in flags
    assert any("clabi_trace" in entry["command"] for entry in entries)
    assert "CMAKE_BUILD_TYPE:STRING=\n" in (build / "CMakeCache.txt").read_text()
    assert "Total Tests: 0" in run("ctest", "--test-dir", build, "--show-only")
    assert not (build / "CPackConfig.cmake").exists()

    run("cmake", "--build", build)
    assert list(build.rglob("libclabi*")) == []
    run("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    assert [path.name for path in (tmp_path / "prefix").rglob("*")] == ["bin", "plain"]
    run(tmp_path / "prefix" / "bin" / "plain")
