"""Precompiled headers for compiling files apart, which otherwise spends its time on headers.

A file is given only headers that it includes anyway, so a missing include is still found.
"""

import re
from functools import cache
from pathlib import Path

# Smaller groups share more headers, but each group's headers must be compiled once.
LEAST_GROUP = 7

# A header of the project is its path, and any other is its name.
Header = Path | str
Group = tuple[list[Path], set[Header]]


@cache
def includes_of(file: Path) -> list[str]:
    always = re.sub(r"^#if.*?^#endif", "", file.read_text(), flags=re.MULTILINE | re.DOTALL)
    return re.findall(r'^#include [<"](.*)[>"]', always, re.MULTILINE)


def headers_of(source: Path, folders: list[Path]) -> set[Header]:
    """What a file includes, directly or through the project's headers, which lie in `folders`."""
    headers: set[Header] = set()
    waiting = [source]
    while waiting:
        file = waiting.pop()
        for name in includes_of(file):
            places = [(folder / name).resolve() for folder in [file.parent, *folders]]
            path = next(filter(Path.is_file, places), None)
            if path and path not in headers:
                waiting.append(path)
            headers.add(path or name)
    return headers


def groups_of(headers: dict[Path, set[Header]]) -> list[Group]:
    """Gathers files that include much the same, and gives each group's common headers."""
    groups = []
    waiting = sorted(headers, key=lambda file: -len(headers[file]))
    while waiting:
        files = [waiting.pop(0)]
        common = headers[files[0]].copy()
        while waiting:
            nearest = max(waiting, key=lambda file: len(common & headers[file]))
            kept = common & headers[nearest]
            # One more file must share more than the others lose, once the group repays its cost.
            if len(files) >= LEAST_GROUP and len(kept) <= len(files) * len(common - kept):
                break
            waiting.remove(nearest)
            files.append(nearest)
            common = kept
        groups.append((files, common))
    return groups


def text_of(headers: set[Header]) -> str:
    """Includes the project's headers first, since they may configure the others."""
    ordered = sorted(headers, key=lambda header: (isinstance(header, str), str(header)))
    return "".join(f'#include "{header}"\n' for header in ordered)
