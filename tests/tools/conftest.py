import json
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from vtk_files import read_with

FIELDS = Path(__file__).resolve().parents[3] / "shared" / "fields"


def pytest_configure(config):
    config.addinivalue_line("markers", "streamlines: runs clabi-streamlines")


def pytest_itemcollected(item):
    """Marks the tests that .ci/sanitize must leave out, since it does not build their program."""
    if "streamlines" in item.fixturenames:
        item.add_marker("streamlines")


@pytest.fixture
def tool(tmp_path):
    """Runs one of the built programs in a scratch folder, and checks its exit status."""

    def run(name, *arguments, status=0, env=None, **options):
        result = subprocess.run(
            [Path(os.environ["CLABI_BIN"]) / name, *map(str, arguments)],
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=True,
            timeout=500,
            check=False,
            **options,
        )
        assert result.returncode == status, result.stdout + result.stderr
        return result

    return run


@pytest.fixture
def streamlines(tool):
    return lambda *arguments, **options: tool("clabi-streamlines", *arguments, **options)


@pytest.fixture
def save(tmp_path):
    """Writes arrays where the tool runs, and gives the file's name."""

    def write(**arrays):
        np.savez(tmp_path / "f.npz", **arrays)
        return "f.npz"

    return write


@pytest.fixture(scope="session")
def other_limits(tmp_path_factory):
    """Gives an environment in which PoCL answers as other_limits.cpp is told to."""
    library = tmp_path_factory.mktemp("driver") / "other_limits.so"
    source = Path(__file__).with_name("other_limits.cpp")
    subprocess.run(["c++", "-shared", "-fPIC", source, "-o", library], check=True)
    fixed = {"LD_PRELOAD": str(library), "CLABI_DEVICE": "pocl", "RUSTICL_ENABLE": ""}
    return lambda **answers: fixed | {"POCL_WORK_GROUP_SPECIALIZATION": "0"} | answers


def split_cells(stream):
    types, cells, face_sizes, at = [], [], [], 0
    while at < len(stream):
        kind, nodes, faces = stream[at : at + 3]
        at += 3 + nodes + faces
        types.append(kind)
        cells.append(stream[at - faces - nodes : at - faces])
        face_sizes.append(stream[at - faces : at])
    return {"types": types, "cells": cells, "face_sizes": face_sizes}


@pytest.fixture
def read_field(tool, tmp_path):
    """What the library reads from a file, given the tool's flags and `--array NAME`.

    `vectors` and each of `arrays` are indexed [z, y, x, component], `axes` has the points' x, y and
    z, and `notes` and `warnings` have a message a line. It fails if a field that stays in the file
    has other values, and `regions` tells how reading that went.

    A mesh has `points`, and for each cell its `types` (0 if hidden), `cells` and `face_sizes`.
    """

    def read(path, *flags):
        told = json.loads(tool("clabi-dump-field", path, "dump.bin", *flags).stdout)
        with (tmp_path / "dump.bin").open("rb") as dump:

            def take(dtype, shape, components):
                count = np.prod(shape) * components
                return np.fromfile(dump, dtype, count).reshape(*shape[::-1], components)

            told["vectors"] = take("f8", told["shape"], 3)
            told["arrays"] = {name: take("f4", **a) for name, a in told.get("arrays", {}).items()}
            if "mesh" in told:
                told["points"] = take("f8", [told["mesh"]["point_count"]], 3)
                told |= split_cells(np.fromfile(dump, "u4").tolist())
        for kind in ["notes", "warnings"]:
            told[kind] = "\n".join(told.get(kind, []))
        return SimpleNamespace(**told)

    return read


@pytest.fixture
def refused(tool):
    """Checks that a file gets status 2, with its name and each of `parts` in the message."""

    def run(name, *parts, flags=()):
        message = tool("clabi-dump-field", name, "dump.bin", *flags, status=2).stderr
        for part in [str(name), *parts]:
            assert part in message

    return run


@pytest.fixture
def real_field():
    def find(name):
        if not (FIELDS / name).exists():
            pytest.skip(f"{name} is not in ../shared/fields")
        return FIELDS / name

    return find


@pytest.fixture
def read_poly_data():
    """What VTK reads from a .vtp or .vtk of lines."""

    def read(path):
        if path.suffix == ".pvtp":
            reader = pytest.importorskip("vtkmodules.vtkIOXML").vtkXMLPPolyDataReader()
        elif path.suffix == ".vtp":
            reader = pytest.importorskip("vtkmodules.vtkIOXML").vtkXMLPolyDataReader()
        else:
            reader = pytest.importorskip("vtkmodules.vtkIOLegacy").vtkPolyDataReader()
        return read_with(reader, path)

    return read


@pytest.fixture
def read_points(read_poly_data):
    """The points in a file of lines, of any format."""

    def read(path):
        if path.suffix == ".npz":
            return np.load(path)["points"]
        if path.suffix == ".csv":
            return np.loadtxt(path, delimiter=",", skiprows=1, usecols=(1, 2, 3))
        return np.array(read_poly_data(path).GetPoints().GetData())

    return read
