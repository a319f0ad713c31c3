"""Runs clang-tidy on every file in a build.

Most of its time goes on parsing headers, so the files of one target are checked as one unit.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# What a file cannot share with its neighbours: the names in anonymous namespaces may clash.
CLASH = re.compile(r"\[clang-diagnostic-error\]")


def compile_flags(command: str) -> list[str]:
    words = shlex.split(command)
    return [word for word in words[1 : words.index("-o")] if not word.startswith("-W")]


def tidy(source: Path, flags: list[str]) -> str:
    command = ["clang-tidy", "--quiet", "--config-file=.clang-tidy", str(source), "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    return (result.stdout or result.stderr) if result.returncode else ""


def tidy_target(unit: Path, sources: list[Path], flags: list[str]) -> str:
    unit.write_text("".join(f'#include "{source}"  // NOLINT\n' for source in sources))
    findings = tidy(unit, flags)
    if CLASH.search(findings) and len(sources) > 1:
        half = len(sources) // 2
        return tidy_target(unit, sources[:half], flags) + tidy_target(unit, sources[half:], flags)
    return findings


def main(build: Path) -> int:
    sources: dict[str, list[Path]] = defaultdict(list)
    flags: dict[str, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        target = entry["command"].split("CMakeFiles/")[1].split(".dir/")[0]
        sources[target].append(Path(entry["file"]))
        flags[target] = compile_flags(entry["command"])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        findings = "".join(
            pool.map(lambda t: tidy_target(build / f"tidy-{t}.cpp", sources[t], flags[t]), sources)
        )
    print(findings, end="")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
