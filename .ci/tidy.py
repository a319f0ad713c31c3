"""Runs clang-tidy on every file in a build.

Most of its time goes on the headers, so the files of one target are checked as one unit, or as few
as the names in their anonymous namespaces allow.
"""

import json
import os
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import NamedTemporaryFile

Unit = tuple[list[str], tuple[str, ...]]


def compile_flags(command: str) -> tuple[str, ...]:
    words = shlex.split(command)
    return tuple(word for word in words[1 : words.index("-o")] if not word.startswith("-W"))


def findings(unit: Unit, *options: str) -> str:
    sources, flags = unit
    with NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.writelines(f'#include "{source}"  // NOLINT\n' for source in sources)
        joined.flush()
        tidy = ["clang-tidy", "--quiet", "--config-file=.clang-tidy", *options, joined.name]
        result = subprocess.run([*tidy, "--", *flags], capture_output=True, text=True, check=False)
    return (result.stdout or result.stderr) if result.returncode else ""


def without_clashes(unit: Unit) -> list[Unit]:
    sources, flags = unit
    # With one idle check it does little more than parse.
    if len(sources) == 1 or not findings(unit, "--checks=-*,bugprone-no-escape"):
        return [unit]
    half = len(sources) // 2
    return without_clashes((sources[:half], flags)) + without_clashes((sources[half:], flags))


def main(build: Path) -> int:
    targets: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        target = entry["command"].split("CMakeFiles/")[1].split(".dir/")[0]
        targets[target, compile_flags(entry["command"])].append(entry["file"])
    whole = [(sources, flags) for (_, flags), sources in targets.items()]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        units = [unit for parts in pool.map(without_clashes, whole) for unit in parts]
        report = "".join(pool.map(findings, units))
    print(report, end="")
    return 1 if report else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
