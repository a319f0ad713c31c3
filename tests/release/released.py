"""What the release shipped, and ways to hold today's programs to it."""

import json
import os
import re
import subprocess
from pathlib import Path

BIN = Path(os.environ["CLABI_BIN"])
EXAMPLES = Path(os.environ["CLABI_RELEASED_EXAMPLES"])


def shipped(name):
    return json.loads((Path(__file__).parent / "shipped" / f"{name}.json").read_text())


def run(program, *words, status=0):
    """Runs a program, with each of `words` split at its spaces unless it is a list."""
    split = [each for w in words for each in (w if isinstance(w, list) else str(w).split())]
    result = subprocess.run(
        [BIN / program, *split], capture_output=True, text=True, timeout=500, check=False
    )
    assert result.returncode == status, result.stdout + result.stderr
    return result


def assert_common_flags(tool):
    """That the help lists each released flag, and that those which both tools have work."""
    for flag in ["-h", "--help"]:
        listed = re.findall(r"(?<![\w-])--?[A-Za-z][a-z-]*", run(tool, flag).stdout)
        assert set(shipped("flags")[tool]) - set(listed) == set()
    assert re.fullmatch(rf"{tool} \d+\.\d+\.\d+\n", run(tool, "--version").stdout)
    assert len(report(run(tool, "--list-devices --json"), "devices")) > 0
    run(tool, "--no-such-flag", status=2)


def _assert_like(found, model, path):
    if isinstance(model, dict):
        assert isinstance(found, dict) and set(model) - set(found) == set(), path
        for key, value in model.items():
            _assert_like(found[key], value, f"{path}.{key}")
    elif isinstance(model, list):
        assert isinstance(found, list), path
        for item in found:
            _assert_like(item, model[0], f"{path}[]")
    else:
        assert type(found) in ([int, float] if type(model) is int else [type(model)]), path


def report(result, *kinds):
    """A run's JSON, which must have the released keys and types of these kinds of report."""
    found = json.loads(result.stdout)
    for kind in kinds:
        _assert_like(found, shipped("json-keys")[kind], kind)
    return found
