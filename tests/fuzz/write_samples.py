"""write_samples.py TARGET FOLDER: writes the inputs from which a target starts.

Each module in samples/ has SAMPLES, from the names of targets to functions that yield inputs.
"""

import runpy
import sys
from pathlib import Path

target, folder = sys.argv[1], Path(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)
for module in (Path(__file__).parent / "samples").glob("*.py"):
    make = runpy.run_path(str(module))["SAMPLES"].get(target, list)
    for number, sample in enumerate(make()):
        (folder / f"{module.stem}-{number}").write_bytes(sample)
