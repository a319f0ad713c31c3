"""The docs quote programs that the tests run, and their commands and links work."""

import doctest
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[3]
EXAMPLES = ROOT / "docs" / "examples"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BUILD = Path(os.environ["CLABI_BIN"]).parent


def blocks_of(page, language):
    return re.findall(rf"```(?:{language})\n(.*?)```", page.read_text(), re.DOTALL)


def test_quoted_code_is_in_an_example():
    def unindented(code):
        return re.sub(r"(?m)^ +", "", code)

    sources = [path for path in EXAMPLES.rglob("*") if path.suffix in {".cpp", ".h", ".cl"}]
    examples = [unindented(path.read_text()) for path in sources]
    blocks = [block for page in PAGES for block in blocks_of(page, "c|cpp")]
    assert blocks
    for block in blocks:
        parts = unindented(block).split("// ...\n")
        assert any(all(part in example for part in parts) for example in examples), block


def anchors_of(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize(
    "page",
    [*PAGES, *sorted((ROOT / "docs" / "reference").glob("*.md"))],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_links_lead_somewhere(page):
    def exists(path, anchor):
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors_of(target))

    # A C++ lambda looks like a link.
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    links = re.findall(r'(?:\]\(|src=")(?!https:)([^)#"]*)#?([^)"]*)', prose)
    assert [link for link in links if not exists(*link)] == []


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name})" not in readme] == []


def test_commands_use_only_flags_that_the_tools_have(tool):
    for name in ["clabi-streamlines", "clabi-layout-check"]:
        flag = r"(?<![\w-])--[a-z][a-z-]*"
        code = "".join(block for page in PAGES for block in blocks_of(page, "sh|console"))
        commands = re.findall(rf"{name} ([^#|\n]*)", code.replace("\\\n", " "))
        used = set(re.findall(flag, " ".join(commands)))
        assert used
        assert used - set(re.findall(flag, tool(name, "--help").stdout)) == set()


def follow(tutorial, folder):
    """Runs each `$ command` of a tutorial, and compares what it prints. `...` matches any text."""
    shutil.copytree(EXAMPLES / "tutorial", folder, dirs_exist_ok=True)
    path = os.pathsep.join(map(str, [BUILD / "bin", BUILD / "tests/examples", os.environ["PATH"]]))
    session = "".join(blocks_of(ROOT / "docs" / tutorial, "console"))
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE)
    assert len(steps) > 2
    for command, shown in steps:
        printed = subprocess.run(
            command,
            shell=True,
            cwd=folder,
            env=os.environ | {"PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ).stdout
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), (
            f"$ {command}\n{printed}"
        )


def test_the_tutorial_on_structs(tmp_path):
    if not (BUILD / "libexec" / "clabi" / "clabi-layout-reader").exists():
        pytest.skip("built without libclang")
    follow("tutorial-structs.md", tmp_path)


def test_the_tutorial_on_tracing(streamlines, tmp_path):
    if "Cairo" in streamlines("missing.vtk", "--picture", "p.png", status=2).stderr:
        pytest.skip("built without Cairo")
    follow("tutorial-tracing.md", tmp_path)
    # A streamline keeps the stream function of its seed, but for the error of this coarse grid.
    seed, x, y = np.loadtxt(tmp_path / "two.csv", delimiter=",", skiprows=1, usecols=(0, 1, 2)).T
    at_seeds = np.log(np.cosh(1 + seed) + 0.7 * np.cos(3))
    assert np.log(np.cosh(y) + 0.7 * np.cos(x)) == pytest.approx(at_seeds, abs=0.02)
