"""docs/reference is up to date, and has every public name."""

import json
import os
import re
import runpy
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ["CLABI_BIN"]).parent
SCRIPT = runpy.run_path(str(ROOT / "tools" / "make_reference.py"))
STALE = "the reference is out of date; run tools/quickstart reference"

RECORDS = {"CXXRecordDecl", "EnumDecl"}
OTHERS = {"FunctionDecl", "CXXMethodDecl", "FieldDecl", "VarDecl", "TypeAliasDecl"}
OTHERS |= {"EnumConstantDecl", "ConceptDecl"}


def page(name):
    return (ROOT / "docs" / "reference" / f"{name}.md").read_text()


def test_the_cpp_page_is_up_to_date():
    assert page("cpp") == SCRIPT["whole"](SCRIPT["cpp_page"]()), STALE


def test_the_tools_page_is_up_to_date():
    def words(text):
        # Versions of CLI11 lay the same help out differently.
        return Counter(re.findall(r"\w+", text.lower()))

    assert words(page("tools")) == words(SCRIPT["whole"](SCRIPT["tools_page"](BUILD / "bin"))), (
        STALE
    )


def test_the_python_page_is_up_to_date_and_has_every_public_name(monkeypatch):
    if not any((BUILD / "python" / "clabi").glob("_core.*.so")):
        pytest.skip("built without the Python package")
    monkeypatch.syspath_prepend(BUILD / "python")
    import clabi

    assert page("python") == SCRIPT["whole"](SCRIPT["python_page"]()), STALE
    sections = dict(re.findall(r"^## (\w+)\n(.*?)(?=^## |\Z)", page("python"), re.M | re.S))
    assert set(sections) == {name for name in dir(clabi) if name[0] != "_"}
    for name, text in sections.items():
        inherited = {*dir(OSError), *dir(int), *dir(tuple), "characters_written"}
        members = {each for each in dir(getattr(clabi, name)) if each[0] != "_"} - inherited
        assert {each for each in members if not re.search(rf"\b{each}\b", text)} <= {
            "code",
            "options",  # Error describes these two for all its subclasses.
        }, name


def names_under(node, scope=()):
    """Gives the scope and name of each declaration in clang's tree, and whether it is public."""
    is_public = node.get("tagUsed") != "class"
    for child in node.get("inner", []):
        kind, name = child.get("kind", ""), child.get("name", "")
        if kind == "AccessSpecDecl":
            is_public = child["access"] == "public"
        elif child.get("isImplicit") or name == "detail":
            continue
        elif kind == "NamespaceDecl" or (kind.endswith("TemplateDecl") and is_public):
            yield from names_under(child, scope)
        elif kind in RECORDS | OTHERS and name.isidentifier():
            yield scope, name, is_public
            if kind in RECORDS and is_public:
                yield from names_under(child, (*scope, name))


def test_the_cpp_page_has_the_names_that_clang_finds_public(tmp_path):
    if not shutil.which("clang++"):
        pytest.skip("clang++ is not installed")
    # clang reports the unknown types of these two libraries, and still lists the names.
    headers = sorted((ROOT / "include" / "clabi").glob("*.hpp"))
    for name in re.findall(r"<((?:vtk\w+|mpi)\.h)>", "".join(map(Path.read_text, headers))):
        (tmp_path / name).write_text("#define vtkTypeMacro(...)\nclass vtkStreamTracer {};\n")
    flags = ["-std=c++20", "-fsyntax-only", "-ferror-limit=0", f"-I{ROOT / 'include'}", "-I."]
    dump = ["-Xclang", "-ast-dump=json", "-Xclang", "-ast-dump-filter=clabi", "-xc++", "-"]
    source = "".join(f'#include "{header}"\n' for header in headers)
    trees = subprocess.run(
        ["clang++", *flags, *dump], input=source, cwd=tmp_path, capture_output=True, text=True
    ).stdout
    trees = [json.loads(tree) for tree in re.findall(r"^\{\n.*?^\}", trees, re.M | re.S)]
    names = {each for tree in trees if tree["name"] == "clabi" for each in names_under(tree)}
    assert {(("Tracer",), "trace", True), (("Ranks",), "rank", True)} < names
    assert {(("StreamTracer",), "SetDevice", True), (("Buffer",), "memory_", False)} < names

    code = re.sub(r"//.*", "", "".join(re.findall(r"```cpp\n(.*?)```", page("cpp"), re.S)))
    statements = re.split(r"(?<=;)\n+(?=\w)", re.sub(r"(?m)^\s*\n", "", code))

    def is_shown(scope, name):
        owner = rf"^(enum|class|struct) .*\b{scope[0]}\b" if scope else ""
        return any(re.search(owner, s, re.M) and re.search(rf"\b{name}\b", s) for s in statements)

    assert [(s, name) for s, name, is_public in names if is_public and not is_shown(s, name)] == []
    assert [name for s, name, _ in names if name.endswith("_") and is_shown(s, name)] == []
