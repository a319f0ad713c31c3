"""Using the build under test as another project would."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ["CLABI_BIN"]).parent
EXAMPLE_APP = ROOT / "docs" / "examples" / "app"
GENERATOR = {"CMAKE_GENERATOR": "Ninja"} if shutil.which("ninja") else {}


def run(*command, ok=True, env=None, cwd=None):
    """The command's output, with the line breaks that CMake puts in messages taken out."""
    result = subprocess.run(
        list(map(str, command)),
        env={**os.environ, **GENERATOR, **(env or {})},
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    assert (result.returncode == 0) == ok, result.stdout
    return " ".join(result.stdout.split())


def need(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


def need_layout_reader():
    if not (BUILD / "libexec" / "clabi" / "clabi-layout-reader").exists():
        pytest.skip("clabi was built without libclang")


def install_and_move(folder):
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


def write_project(folder, text, files=None):
    head = "cmake_minimum_required(VERSION 3.25)\nproject(user CXX)\nenable_testing()\n"
    for name, content in {"CMakeLists.txt": head + text, **(files or {})}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def configure(source, build, *flags, **options):
    return run("cmake", "-S", source, "-B", build, *flags, **options)
