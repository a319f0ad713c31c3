"""What the rows of the benchmark share: running programs, taking turns, and keeping verdicts."""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

ROOT = Path(__file__).resolve().parents[3]
PROGRAMS = ROOT / "build" / "release" / "bin"


class RowFailed(Exception):
    pass


class RowSkipped(Exception):
    pass


@dataclass
class Lines:
    """Line i has the points from offsets[i] up to offsets[i + 1]."""

    points: Array
    offsets: Array

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def line(self, index: int) -> Array:
        return self.points[self.offsets[index] : self.offsets[index + 1]]

    def firsts(self) -> Array:
        firsts: Array = self.points[self.offsets[:-1]]
        return firsts

    def lasts(self) -> Array:
        lasts: Array = self.points[self.offsets[1:] - 1]
        return lasts

    def steps(self) -> Array:
        steps: Array = np.maximum(np.diff(self.offsets) - 1, 0)
        return steps

    def length(self) -> float:
        steps = (np.diff(self.line(i), axis=0) for i in range(len(self)))
        return sum(float(np.linalg.norm(step, axis=-1).sum()) for step in steps)


def require_same_work(holds: bool, what: str) -> None:
    if not holds:
        raise RowFailed(f"they did not do the same work, so a ratio would mean nothing: {what}")


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@dataclass
class Bench:
    folder: Path
    fields: Path
    device: str
    quick: bool
    verdicts: list[tuple[str, bool]] = field(default_factory=list)

    def seeds(self, count: int) -> int:
        return count // 8 if self.quick else count

    def real_field(self, name: str) -> Path:
        if not (self.fields / name).exists():
            raise RowSkipped(f"{name} is not in {self.fields}; --fields names another folder")
        return self.fields / name

    def judge(self, text: str, is_met: bool) -> None:
        print(text)
        self.verdicts.append((text, is_met))

    def run(self, *command: object, **environment: str) -> str:
        words = [str(word) for word in command]
        result = subprocess.run(
            words,
            cwd=self.folder,
            env={**os.environ, "CLABI_DEVICE": self.device, **environment},
            capture_output=True,
            text=True,
            check=False,
        )
        if result.returncode != 0:
            raise RowFailed(f"{' '.join(words)} gave status {result.returncode}: {result.stderr}")
        return result.stdout

    def seconds_of(self, *command: object, **environment: str) -> float:
        return timed(lambda: self.run(*command, **environment))

    def workloads(self, *flags: object) -> dict[str, Any]:
        """What clabi-bench measures, by the workloads' names."""
        report = json.loads(self.run(PROGRAMS / "clabi-bench", "--json", *flags))
        workloads: dict[str, Any] = report["workloads"]
        return workloads

    def our_lines(self, *flags: object) -> Lines:
        self.run(PROGRAMS / "clabi-streamlines", *flags, "-o", "lines.npz")
        with np.load(self.folder / "lines.npz") as result:
            return Lines(result["points"], result["offsets"].astype(np.intp))

    def in_turns(self, runs: dict[str, Callable[[], float]], turns: int = 3) -> dict[str, float]:
        """The median of what each returns. They alternate, so that a change of load meets all."""
        rounds = [[run() for run in runs.values()] for _ in range(1 if self.quick else turns)]
        return dict(zip(runs, map(statistics.median, zip(*rounds, strict=True)), strict=True))
