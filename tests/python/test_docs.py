"""The docs' Python runs, and leaves out nothing that is public."""

import re
import shutil
from pathlib import Path

import clabi
import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def code_of(page):
    return "\n".join(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL))


@pytest.mark.parametrize("page", filter(code_of, PAGES), ids=lambda page: page.name)
def test_the_code_of_a_page_runs(page, tmp_path, monkeypatch):
    pytest.importorskip("pyvista")
    pytest.importorskip("xarray")
    shutil.copytree(ROOT / "docs" / "examples" / "tutorial", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    exec(compile(code_of(page), page, "exec"), {})


def test_every_public_name_is_documented():
    page = (ROOT / "docs" / "python.md").read_text()
    assert [name for name in clabi.__all__ if name not in page] == []
    assert [name for name in clabi.__all__ if not getattr(clabi, name).__doc__] == []
