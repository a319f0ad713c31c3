"""Runs clang-tidy on every file in a build.

Most of its time goes on the headers, so the files of one target are checked as one unit. That also
finds names that would clash in a unity build, wherever its batches happen to fall.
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


def findings(unit: Unit) -> str:
    sources, flags = unit
    with NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.writelines(f'#include "{source}"\n' for source in sources)
        joined.flush()
        tidy = ["clang-tidy", "--quiet", "--config-file=.clang-tidy", joined.name]
        result = subprocess.run([*tidy, "--", *flags], capture_output=True, text=True, check=False)
    return (result.stdout or result.stderr) if result.returncode else ""


def main(build: Path) -> int:
    targets: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        target = entry["command"].split("CMakeFiles/")[1].split(".dir/")[0]
        targets[target, compile_flags(entry["command"])].append(entry["file"])
    units = [(sources, flags) for (_, flags), sources in targets.items()]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        report = "".join(pool.map(findings, units))
    print(report, end="")
    return 1 if report else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
