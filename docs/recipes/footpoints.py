"""Usage: footpoints.py FIELD [VECTORS]

Maps where each field line that rises from the bottom of a box comes down again.
"""

import sys

import clabi
import matplotlib.pyplot as plt
import numpy as np

field = clabi.read_field(sys.argv[1], vectors=sys.argv[2:] or None)
x0, x1, y0, y1, bottom, top = field.bounds
count = 200
seeds = clabi.lattice_seeds(field, (count, count, 1)).copy()
seeds[:, 2] = bottom

# One half of each line leaves the box at once, so one of its two ends is the seed.
ends = clabi.trace(field, seeds, ends_only=True, attributes="arc_length")
first, last = ends.offsets[:-1], ends.offsets[1:] - 1
arcs = ends.attributes["arc_length"]
far_ends = ends.points[np.where(arcs[last] > -arcs[first], last, first)]
is_closed = far_ends[:, 2] < bottom + 1e-4 * (top - bottom)

figure, panels = plt.subplots(1, 2, figsize=(8, 3.4), sharey=True, layout="constrained")
maps = {"x of the other footpoint": far_ends[:, 0], "length": arcs[last] - arcs[first]}
for panel, (name, values) in zip(panels, maps.items(), strict=True):
    closed = np.where(is_closed, values, np.nan).reshape(count, count)
    figure.colorbar(panel.imshow(closed, origin="lower", extent=(x0, x1, y0, y1)), label=name)
    panel.set(xlabel="x", facecolor="lightgray")
panels[0].set(ylabel="y")
figure.savefig("footpoints.png", dpi=120)
