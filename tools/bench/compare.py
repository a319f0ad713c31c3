"""Runs clabi-bench and a peer on one workload, checks that they did the same work, and compares."""

import json
import statistics
import subprocess
import sys
import tempfile
from typing import Any

TARGET_RATIO = 6
# The two take turns, so that a change in the machine's load meets both.
TURNS = 3


def run(*command: str) -> dict[str, Any]:
    result: dict[str, Any] = json.loads(subprocess.check_output(command))
    return result


def main(bench: str, peer: str) -> int:
    our_seconds: list[float] = []
    their_seconds: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(TURNS):
            ours = run(bench, "--device", "cpu", "--json", "--save-workload", folder)
            theirs = run(peer, folder, "3")
            our_seconds.append(ours["seconds"]["lines in new host memory"])
            their_seconds.append(theirs["seconds"])

    our_rate = ours["steps"] / statistics.median(our_seconds) / 1e6
    their_rate = theirs["steps"] / statistics.median(their_seconds) / 1e6
    ratio = our_rate / their_rate
    print(f"ABC workload, finished lines in new host memory, on {ours['device']}")
    print(f"{'clabi':<24}{ours['steps']:>10} steps{our_rate:>8.1f} M steps/s")
    print(f"{theirs['name']:<24}{theirs['steps']:>10} steps{their_rate:>8.1f} M steps/s")
    print(f"median distance between their line ends: {theirs['median_gap']:.3f} cell")
    print(f"clabi is {ratio:.1f} times as fast; the target is {TARGET_RATIO}")
    if abs(theirs["steps"] / ours["steps"] - 1) > 0.01 or theirs["median_gap"] > 0.25:
        print("the two did not do the same work, so the ratio means nothing", file=sys.stderr)
        return 2
    return 0 if ratio >= TARGET_RATIO else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
