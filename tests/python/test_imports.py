"""No modules of the package import each other in a circle, not even inside functions."""

import ast
import graphlib
from pathlib import Path

import pytest

PACKAGE = Path(__file__).resolve().parents[2] / "python" / "clabi"


def names_in(node, importer):
    """The dotted names that one statement of a module imports."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        base = ["clabi", *importer.split(".")][: -node.level] if node.level else []
        module = [*base, *filter(None, [node.module])]
        return [".".join([*module, alias.name]) for alias in node.names]
    return []


def import_order(sources):
    """The modules, each after those that it imports. A circle raises CycleError."""
    graph = {module: set() for module in sources}
    for module, source in sources.items():
        for node in ast.walk(ast.parse(source)):
            for package, *inner in (name.split(".") for name in names_in(node, module)):
                if package == "clabi":
                    found = {".".join(inner[:2]), ".".join(inner[:1])} & set(sources)
                    graph[module] |= found or {"__init__"}
    return list(graphlib.TopologicalSorter(graph).static_order())


def test_the_modules_form_no_circle():
    paths = [*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.pyi")]
    sources = {".".join(p.relative_to(PACKAGE).with_suffix("").parts): p.read_text() for p in paths}
    order = import_order(sources)
    assert order.index("_core") < order.index("_time.series") < order.index("_tracer")
    assert order.index("_tracer") < order.index("__init__")


@pytest.mark.parametrize(
    "back",
    ["from . import a", "def late():\n    from .a import name", "import clabi.a", "import clabi"],
)
def test_a_circle_would_be_found(back):
    with pytest.raises(graphlib.CycleError):
        import_order({"__init__": "from .a import name", "a": "from .b import name", "b": back})
