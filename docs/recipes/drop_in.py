"""Usage: drop_in.py VTK_FILE

Replaces PyVista's and matplotlib's streamlines with clabi's, and writes a page to send on.
"""

import sys

import clabi
import matplotlib.pyplot as plt
import numpy as np
import pyvista as pv

mesh = pv.read(sys.argv[1])

# This was mesh.streamlines(...).
lines = clabi.streamlines(mesh, n_points=50, source_radius=mesh.length / 6)
lines.tube(radius=mesh.length / 500).save("tubes.vtp")

# The flow in the level plane through the middle, on an even grid.
x0, x1, y0, y1, *_ = mesh.bounds
x, y = np.linspace(x0, x1, 80), np.linspace(y0, y1, 60)
places = np.stack(np.broadcast_arrays(x, y[:, None], mesh.center[2]), axis=-1)
field = clabi.VectorField(mesh)
u, v, _ = np.moveaxis(field.sample(places), -1, 0)

# This was plt.streamplot(x, y, u, v, ...).
plt.figure(figsize=(6, 3), layout="constrained")
drawn = clabi.streamplot(x, y, u, v, color=np.hypot(u, v), density=1.2)
plt.colorbar(drawn.lines, label="speed in the plane")
plt.gca().set_aspect("equal")
plt.savefig("streamplot.png", dpi=120)

# With no seeds, clabi chooses lines that show the flow.
clabi.trace(field, attributes="time").write_picture("flow.html")
