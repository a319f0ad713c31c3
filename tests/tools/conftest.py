import os
import subprocess
from pathlib import Path

import pytest

FIELDS = Path(__file__).resolve().parents[3] / "shared" / "fields"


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
def real_field():
    def find(name):
        if not (FIELDS / name).exists():
            pytest.skip(f"{name} is not in ../shared/fields")
        return FIELDS / name

    return find
