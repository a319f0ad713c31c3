#!/usr/bin/env python3
"""Usage: .ci/skips.py JUNIT_FILE

Fails if a run of CTest skipped anything that .ci/expected-skips.txt does not list.
"""

import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from xml.etree import ElementTree

EXPECTED = Path(__file__).with_name("expected-skips.txt")


def skips_in(test: ElementTree.Element) -> Iterator[str]:
    """The reasons for all that one CTest test skipped: itself, or cases of pytest or doctest."""
    output = test.findtext("system-out", "")
    reasons = re.findall(r"\b(?:SKIPPED|XFAIL)\b:? *(.*)", output)
    yield from reasons
    if not reasons and test.get("status") not in ["run", "fail"]:
        yield f"it did not run ({test.get('status')})"
    if "the test output was removed since it exceeds" in output:
        yield "CTest cut its output short, which could hide a skip"


def is_expected(test: str, reason: str) -> bool:
    lines = [line for line in EXPECTED.read_text().splitlines() if line and line[0] != "#"]
    entries = [line.split(maxsplit=1) for line in lines]
    return any(fnmatchcase(test, tests) and words in reason for tests, words in entries)


def main(results: Path) -> int:
    tests = ElementTree.parse(results).findall("testcase")
    skips = [(test.attrib["name"], reason) for test in tests for reason in skips_in(test)]
    unexpected = [skip for skip in skips if not is_expected(*skip)]
    for test, reason in unexpected:
        print(f"Unexpected skip in {test}: {reason}")
    print(f"Tests: {len(tests)}. Skips: {len(skips)}, of which unexpected: {len(unexpected)}.")
    if unexpected:
        print(f"Install what they need. What no CI machine can do belongs in .ci/{EXPECTED.name}.")
    return 1 if unexpected or not tests else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
