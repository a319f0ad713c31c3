"""The docs quote programs that the tests build and run, and their links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_quoted_code_is_in_an_example():
    examples = "".join(path.read_text() for path in (ROOT / "docs" / "examples").glob("*.cpp"))
    pages = "".join(page.read_text() for page in PAGES)
    blocks = re.findall(r"```c(?:pp)?\n(.*?)```", pages, re.DOTALL)
    assert blocks
    for block in blocks:
        assert block in examples


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    # A C++ lambda looks like a link.
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
