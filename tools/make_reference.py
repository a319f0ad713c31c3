"""Writes docs/reference from the public headers, the tools' --help and the Python docstrings.

`tools/quickstart reference` builds what this needs, and runs it. The headers must be formatted by
clang-format, since their indentation shows where a declaration ends.
"""

import argparse
import enum
import importlib
import inspect
import re
import subprocess
import sys
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
NOTICE = "<!-- `tools/quickstart reference` writes this page. Edit its sources instead. -->"
TOOLS = ["clabi-streamlines", "clabi-layout-check"]

# What a caller does not need, in the order in which it is removed from a header.
HIDDEN = [
    r"^namespace (clabi::)?detail \{\n([^{}]*\}\n|(.*\n)*?\}  // namespace.*\n)",
    r"^(#|namespace |\}  // namespace| *// NOLINT).*\n",
    r"^template <>\nstruct detail::(.*\n)*?\};\n",
    r"^( (private|protected):|(?<=\{\n)  using Traits .*)\n(.*\n)*?(?=\};| public:)",
    r"^ *static_assert\((.*\n)*?.*\);\n",
    r"(?<=\n\n)(template .*\n)?(class|struct) \w+;\n",
]
# A function's member initialisers and body, on one line or down to the brace that closes it.
BODY = r"(?<=\))( const)?(\s+: [^;]*?\))?\s\{(\}| .* \}|\n(.*\n)*? {0,2}\})$"
# The name that a line declares, if it begins at the left margin.
NAME = r"^(?:(?:enum class|class|struct) (?:\S+\]\] )?(\w+) [:{]|\w.*? (\w+)(?:\(| =|\{|;))"


def declarations(header: Path) -> str:
    """The public declarations of a header, with their comments."""
    text = header.read_text()
    for pattern in HIDDEN:
        text = re.sub(pattern, "", text, flags=re.MULTILINE)
    text = re.sub(BODY, r"\1;", text, flags=re.MULTILINE)
    return re.sub(r"\n{3,}", "\n\n", text.replace("\n\n};", "\n};")).strip()


def names_in(code: str) -> list[str]:
    """The names for the table of contents. The many aliases of Vector would swamp it."""
    code = re.sub(r"^template.*|^.*= Vector<.*|alignas\(.*\) ", "", code, flags=re.MULTILINE)
    return list(dict.fromkeys(map("".join, re.findall(NAME, code, re.MULTILINE))))


def cpp_page() -> Iterator[str]:
    folder = ROOT / "include"
    headers = [path for path in folder.rglob("*.hpp") if "detail" not in path.parts[-2:]]
    headers.sort(key=lambda path: (path.parent == folder / "clabi", path))
    codes = {path.relative_to(folder).as_posix(): declarations(path) for path in headers}
    codes = {name: code for name, code in codes.items() if code}
    yield "# C++ reference"
    yield (
        "These are the public declarations of the namespace `clabi`, header by header. Include\n"
        "`clabi/compute.hpp`, `clabi/field.hpp`, `clabi/trace.hpp` or `clabi/io.hpp` to get a "
        "whole part.\n`Ranks` is in `clabi::mpi`."
    )
    rows = ["| Header | Declares |", "|---|---|"]
    for name, code in codes.items():
        names = ", ".join(f"`{each}`" for each in names_in(code))
        rows.append(f"| [{name}](#{re.sub('[/.]', '', name)}) | {names} |")
    yield "\n".join(rows)
    for name, code in codes.items():
        yield f"## {name}\n\n```cpp\n{code}\n```"


def signature(function: Any) -> str:
    """The parameters without their types, which would hide them. `help()` shows the types."""
    parameters = inspect.signature(function).parameters.values()
    plain = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return str(inspect.Signature(plain))


def entry(heading: str, declaration: str, docstring: str | None) -> str:
    text = f"{declaration}\n\n{inspect.cleandoc(docstring or '')}".strip()
    return f"{heading}\n\n```text\n{text}\n```"


def class_entries(kind: type) -> Iterator[str]:
    name = kind.__name__
    own = [base for base in reversed(kind.__mro__) if base.__module__.startswith("clabi")]
    members = {key: value for base in own for key, value in vars(base).items()}
    lines = [f"class {name}"]
    if issubclass(kind, enum.Enum):
        lines += [f"    {each.name} = {each.value}" for each in kind]
    elif issubclass(kind, BaseException):
        lines[0] += f"({', '.join(base.__name__ for base in kind.__bases__)})"
    elif "_core." not in str(inspect.signature(kind)):
        # A constructor that takes the compiled module's objects is not for users.
        lines[0] = name + signature(kind)
    lines += [f"    {key}" for key in inspect.get_annotations(kind) if key[0] != "_"]
    yield entry(f"## {name}", "\n".join(lines), kind.__doc__)
    for key, value in members.items():
        if key[0] != "_" and inspect.isfunction(value):
            yield entry(f"### {name}.{key}", key + signature(value), value.__doc__)
        elif key[0] != "_" and isinstance(value, property | cached_property):
            yield entry(f"### {name}.{key}", key, value.__doc__)


def python_page() -> Iterator[str]:
    package = importlib.import_module("clabi")
    yield "# Python reference"
    yield "These are the docstrings of the package `clabi`. [Python](../python.md) is the guide."
    yield ",\n".join(f"[`{name}`](#{name.lower()})" for name in package.__all__)
    for name in package.__all__:
        value = getattr(package, name)
        if inspect.isclass(value):
            yield from class_entries(value)
        else:
            yield entry(f"## {name}", name + signature(value), value.__doc__)


def tools_page(programs: Path) -> Iterator[str]:
    yield "# Command-line reference"
    yield "This is what each tool prints with `--help`."
    for name in TOOLS:
        text = subprocess.check_output([programs / name, "--help"], text=True)
        yield f"## {name}\n\n```text\n{re.sub(r' +$', '', text, flags=re.MULTILINE).strip()}\n```"


def whole(page: Iterator[str]) -> str:
    return "\n\n".join([NOTICE, *page]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder with the tools and the package")
    build = parser.parse_args().build
    sys.path.insert(0, str(build / "python"))
    pages = {"cpp": cpp_page(), "python": python_page(), "tools": tools_page(build / "bin")}
    for name, page in pages.items():
        (ROOT / "docs" / "reference" / f"{name}.md").write_text(whole(page))


if __name__ == "__main__":
    main()
