"""Usage: pyvista_script.py FIELD SEEDS.npy LENGTH LINES.vtp"""

import sys

import numpy as np
import pyvista

field, seeds, length, output = sys.argv[1:]
lines = pyvista.read(field).streamlines_from_source(
    pyvista.PolyData(np.load(seeds)), max_length=float(length), compute_vorticity=False
)
lines.save(output)
