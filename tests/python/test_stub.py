"""mypy's stubtest cannot read nanobind's functions, so the names are compared here."""

import ast
from pathlib import Path

from clabi import _core

STUB = Path(__file__).resolve().parents[2] / "python" / "clabi" / "_core.pyi"


def declared(body):
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.AnnAssign):
            yield node.target.id
        elif isinstance(node, ast.Assign):
            yield node.targets[0].id


def public(names):
    return {name for name in names if not name.startswith("_")}


def test_the_stub_has_the_modules_names():
    body = ast.parse(STUB.read_text()).body
    assert public(declared(body)) == public(vars(_core))
    for node in body:
        if isinstance(node, ast.ClassDef):
            assert public(declared(node.body)) == public(vars(getattr(_core, node.name)))
