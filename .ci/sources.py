#!/usr/bin/env python3
"""Usage: .ci/sources.py tidy|alone BUILD [PATH...]

Checks the .cpp files of a build that has been made, with the flags of that build: all of them, or
those that the PATHs name or hold. Checking all fails if the project has a file that no target has.

tidy   runs clang-tidy. Most of its time goes on the headers, so the files of one target are checked
       as one unit. That also finds names that would clash in a unity build, wherever its batches
       happen to fall.
alone  compiles each file on its own, which finds the missing includes that a unity build hides.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from precompiled import groups_of, headers_of, text_of

ROOT = Path(__file__).resolve().parents[1]

# The files that no target can have.
NOT_IN_THE_BUILD = [
    "docs/examples/app/*",  # A project of its own, which the tests build.
    "lib/support/platform/*windows*",  # Code that tests/systems/run builds.
    "tests/refused/*",  # Code that must not compile.
    "tools/bench/viskores/*",  # Code that needs Viskores.
]

# This version leaves the system's headers unmatched, which saves most of the time.
CLANG_TIDY = "clang-tidy-22"

Flags = tuple[str, ...]
Unit = tuple[list[Path], Flags]
# A job returns what it found wrong.
Job = Callable[[], str]


def compile_flags(command: str) -> Flags:
    words = shlex.split(command)
    return tuple(word for word in words[1 : words.index("-o")] if not word.startswith("-W"))


def units_of(build: Path) -> list[Unit]:
    """The sources of each target's unity batches together, and every other source on its own."""
    units: dict[tuple[Path, Flags], list[Path]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file, flags = Path(entry["file"]), compile_flags(entry["command"])
        if file.parent.name == "Unity":
            included = re.findall(r'^#include "(.*)"$', file.read_text(), re.MULTILINE)
            units[file.parent, flags] += [Path(source).resolve() for source in included]
        else:
            units[file, flags] = [file.resolve()]
    return [(sources, flags) for (_, flags), sources in units.items()]


def only_under(paths: list[Path], units: list[Unit]) -> list[Unit]:
    chosen = [
        ([source for source in sources if any(map(source.is_relative_to, paths))], flags)
        for sources, flags in units
    ]
    return [unit for unit in chosen if unit[0]]


def files_left_out(build: Path, units: list[Unit]) -> str:
    """Names the project's files that no target has. A test among them would never run."""
    cache = (build / "CMakeCache.txt").read_text()
    project = Path(re.findall(r"^CMAKE_HOME_DIRECTORY:\w+=(.*)", cache, re.MULTILINE)[0])
    listing = subprocess.check_output(["git", "ls-files", "*.cpp"], cwd=project, text=True)
    built = {source for sources, _ in units for source in sources}
    return "".join(
        f"{name} is in no target; add it to one, or to NOT_IN_THE_BUILD in .ci/sources.py\n"
        for name in listing.splitlines()
        if (project / name).resolve() not in built
        and not any(fnmatchcase(name, pattern) for pattern in NOT_IN_THE_BUILD)
    )


def failure_of(*command: str) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode == 0:
        return ""
    return result.stdout or result.stderr or f"{shlex.join(command)} failed\n"


def tidy(unit: Unit) -> str:
    sources, flags = unit
    with NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.writelines(f'#include "{source}"\n' for source in sources)
        joined.flush()
        config = f"--config-file={ROOT / '.clang-tidy'}"
        return failure_of(CLANG_TIDY, "--quiet", config, joined.name, "--", *flags)


def alone(sources: list[Path], flags: Flags, shared_headers: str) -> str:
    compiler = ["clang++", *flags, "-w", "-O0"]
    with TemporaryDirectory() as folder:
        header = Path(folder, "shared.hpp")
        header.write_text(shared_headers)
        output = f"{header}.pch"
        return failure_of(
            *compiler, "-fpch-instantiate-templates", str(header), "-o", output
        ) or failure_of(*compiler, "-include-pch", output, "-fsyntax-only", *map(str, sources))


def alone_jobs(unit: Unit) -> list[Job]:
    sources, flags = unit
    folders = [Path(flag[2:]) for flag in flags if flag.startswith("-I")]
    groups = groups_of({source: headers_of(source, folders) for source in sources})
    return [partial(alone, files, flags, text_of(shared)) for files, shared in groups]


def main(mode: str, build: Path, paths: list[Path]) -> int:
    units = only_under(paths, units_of(build)) if paths else units_of(build)
    report = "" if paths else files_left_out(build, units)
    # The largest targets start first, so that no core idles at the end.
    units.sort(key=lambda unit: -len(unit[0]))
    if mode == "tidy":
        jobs: list[Job] = [partial(tidy, unit) for unit in units]
    else:
        # A target's only file has been compiled alone by the build or by clang-tidy.
        jobs = [job for unit in units if paths or len(unit[0]) > 1 for job in alone_jobs(unit)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        report += "".join(pool.map(lambda job: job(), jobs))
    count = sum(len(sources) for sources, _ in units)
    print(f"{report}Files checked: {count}")
    return 1 if report or count == 0 else 0


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in ["tidy", "alone"]:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), [Path(path).resolve() for path in sys.argv[3:]]))
