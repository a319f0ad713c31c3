"""Faults in the sources that neither the compiler nor the linker reports."""

import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
NAMESPACE = re.compile(r"namespace ([\w:]*) ?\{$")
TYPE = re.compile(r"(?:class|struct|union|enum class) (?:\[\[\w+\]\] )?(\w+)(?: final)? [:{]")


def types_in(text):
    """Gives the full names of the types that a file defines for other files to see."""
    namespaces = []
    for line in text.splitlines():
        if opened := NAMESPACE.match(line):
            namespaces.append(opened[1])
        elif line.startswith("}  // namespace"):
            namespaces.pop()
        elif (defined := TYPE.match(line)) and all(namespaces):
            yield "::".join([*namespaces, defined[1]])


def test_no_two_types_of_the_library_share_a_name():
    # The linker would silently keep one of their destructors for both.
    files = defaultdict(set)
    for folder in ["include", "lib"]:
        for path in (ROOT / folder).rglob("*.[ch]pp"):
            for name in types_in(path.read_text()):
                files[name].add(str(path.relative_to(ROOT)))
    assert files["clabi::detail::Geometry"] == {"lib/trace/geometry.hpp"}
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}
