"""Usage: drifters.py NETCDF_FILE DURATION

Follows drifters through the currents of an xarray Dataset, and finds where they separate.
"""

import sys

import clabi
import xarray as xr

path, duration = sys.argv[1:]
dataset = xr.open_dataset(path)
tracer = clabi.Tracer(dataset, pathlines=True)

# With no seeds, 100 drifters start at sea. Your own could be {"lon": [-11], "lat": [44.5]}.
paths = tracer.trace(max_time=duration, record_every="1h")
paths.write_picture("drifters.png", color_by="time", title="Drifters")
tracks = paths.to_xarray()
print(tracks)

exponents = tracer.ftle((300, 150), max_time=duration)
exponents.write_picture("ftle.png", title="Where drifters separate")
