"""Runs clabi beside its peers on the CPU, and prints ratios and targets.

The status is 1 if a target is missed, and 2 if a row failed or its tracers did unlike work.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import abc_rows
import adaptive_row
import command_rows
import curved_rows
import evenly_row
import gyre_rows
import large_rows
import mesh_rows
import peers
import ranks_row
import smooth_row
from harness import ROOT, Bench, RowFailed, RowSkipped

ROWS: dict[str, Callable[[Bench], None]] = {
    "abc": abc_rows.against_peers,
    "smooth": smooth_row.against_peers,
    "adaptive": adaptive_row.against_vtk,
    "command": command_rows.against_pyvista,
    "large-command": large_rows.whole_command,
    "start": command_rows.start_up,
    "memory": abc_rows.memory,
    "growth": abc_rows.growth,
    "blocks": abc_rows.blocks,
    "others": abc_rows.other_workloads,
    "mesh": mesh_rows.against_peers,
    "mesh-command": mesh_rows.against_pyvista,
    "mesh-memory": mesh_rows.memory,
    "mesh-growth": mesh_rows.growth,
    "mesh-real": mesh_rows.real_meshes,
    "gyre": gyre_rows.against_peers,
    "gyre-ftle": gyre_rows.ftle,
    "gyre-memory": gyre_rows.memory,
    "curved": curved_rows.against_rectilinear,
    "footpoints": curved_rows.footpoints,
    "evenly": evenly_row.against_vtk,
    "evenly-volume": large_rows.evenly_in_a_volume,
    "hdf5-blocks": large_rows.compressed_blocks,
    "launch": command_rows.launch,
    "ranks": ranks_row.against_one_rank,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tools/bench/run",
        description=__doc__,
        epilog="rows:\n" + "\n".join(f"  {name:<14}{row.__doc__}" for name, row in ROWS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("rows", nargs="*", help="default: all")
    parser.add_argument("--device", default="cpu", help="as for clabi-streamlines; default: cpu")
    parser.add_argument(
        "--fields",
        type=Path,
        default=ROOT.parent / "shared" / "fields",
        help="the folder with carotid.vtk, kitchen.vtk, comb.vts and fire_ug.vtu",
    )
    parser.add_argument(
        "--quick", action="store_true", help="few seeds and one turn, to see that it works"
    )
    arguments = parser.parse_args()
    for name in set(arguments.rows) - set(ROWS):
        parser.error(f"there is no row '{name}'; choose from {', '.join(ROWS)}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    peers.use_all_threads()
    problems = []
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), arguments.fields.resolve(), arguments.device, arguments.quick)
        for name in arguments.rows or ROWS:
            print(f"== {name}: {ROWS[name].__doc__}", flush=True)
            start = time.perf_counter()
            try:
                ROWS[name](bench)
            except (RowSkipped, RowFailed) as error:
                failed |= isinstance(error, RowFailed)
                word = "FAILED" if isinstance(error, RowFailed) else "SKIPPED"
                problems.append(f"{word} {name}: {error}")
                print(problems[-1])
            print(f"({time.perf_counter() - start:.0f} s)\n", flush=True)

    print("== Targets" + (", which --quick is too small to judge" if bench.quick else ""))
    for text, is_met in bench.verdicts:
        print(f"{'met' if is_met else 'MISSED':<8}{text}")
    for problem in problems:
        print(problem)
    return 2 if failed else int(not all(is_met for _, is_met in bench.verdicts))


if __name__ == "__main__":
    sys.exit(main())
