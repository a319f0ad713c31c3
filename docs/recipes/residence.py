"""Usage: residence.py FIELD RADIUS X Y [Z]

Releases particles in a sphere at an inlet, draws some among the walls, and times them all.
"""

import sys

import clabi
import matplotlib.pyplot as plt
import numpy as np

path, (radius, *inlet) = sys.argv[1], map(float, sys.argv[2:])
field = clabi.read_field(path)
tracer = clabi.Tracer(field)
seeds = clabi.sphere_seeds(field, inlet, radius, 2000)

# A particle may go round a room many times before it leaves, so allow a long way.
ends = tracer.trace(seeds, direction="forward", attributes="time", ends_only=True, max_steps=50_000)
has_left = ends.reason_forward == clabi.Reason.left_domain
times = ends.attributes["time"][ends.offsets[1:][has_left] - 1]
print(f"{has_left.mean():.0%} of the particles leave, after a median of {np.median(times):.3g}")

lines = tracer.trace(seeds[:40], direction="forward", attributes="time")
usual = (0, np.percentile(times, 80))
for picture in ["flow.pdf", "flow.png"]:
    lines.write_picture(picture, field=field, color_by="time", color_range=usual)

plt.figure(figsize=(4, 3), layout="constrained")
plt.hist(times, bins=40, range=(0, np.percentile(times, 98)))
plt.xlabel("residence time")
plt.ylabel("particles")
plt.savefig("residence.png", dpi=150)
