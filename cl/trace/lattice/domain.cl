// A lattice in the units that the kernel computes in. Positions are point indices, lengths count
// the grid's smallest spacing, and vectors are scaled so that their squares fit a float. The
// caller's units therefore never matter.

typedef struct {
  Values values;
  // With blocks, `values` is their pool, and this table has each block's slot in it.
  global const int* slots;
  Blocks blocks;
  // A rectilinear grid has each cell's start and width in this table, one axis after another.
  global const float2* axes;
  int3 axisStart;
  float3 origin, spacing;
  // The grid's first and last cell are given by their lowest corners.
  float3 firstCell, lastCell;
  // These count the stored values from one row or layer to the next.
  int rowSize, layerSize;
  // This counts those from a cell's corner to its neighbour: 0 on an axis with one point.
  int3 neighbour;
  // These factors lead from a stored vector to cells, and from cells to lengths.
  float3 toCells, toLength;
  // A line can be in the cells from the lowest to the highest. Their outer faces are at these
  // offsets, since cell data reaches past its outer samples.
  float3 lowestCell, highestCell, lowestFace, highestFace;
  // These are 0 on an axis that does not wrap.
  float3 periodCells, periodsPerCell, periodLength, wrapsAt;
  Curvature curved;
  // This map has the roughness around each of so many boxes. The scale leads to cells' velocities.
  global const float* roughness;
  int3 boxes;
  float roughnessScale;
  // Lines stay in this box.
  float3 low, high;
} Domain;

INLINE void setPeriods(Domain* d, LatticeInfo lattice) {
  // A float counts this many cells exactly.
  const float3 farthest = 0x1p23f;
  const int3 wraps = lattice.periodCells > 0;
  d->periodCells = lattice.periodCells;
  d->periodLength = lattice.periodLength;
  d->wrapsAt = lattice.wrapsAt;
  d->periodsPerCell = wraps ? 1 / lattice.periodCells : (float3)0;
  d->lastCell = wraps ? d->firstCell + lattice.periodCells - 1 : d->lastCell;
  d->lowestCell = wraps ? -farthest : d->lowestCell;
  d->highestCell = wraps ? farthest : d->highestCell;
}

// The result serves for sampling. Tracing needs setUnitsAndBox() too.
INLINE Domain makeDomain(UniformGridInfo grid, LatticeInfo lattice, Values values,
                         global const float2* axes, global const int* slots) {
  // The extents are those of the whole grid, or of each of its blocks.
  const int3 first = (int3)(grid.extentMinX, grid.extentMinY, grid.extentMinZ);
  const int3 lastStored = (int3)(grid.extentMaxX, grid.extentMaxY, grid.extentMaxZ);
  const int3 last = PAGED ? first + lattice.lastPoint : lastStored;
  Domain d;
  d.values = values;
  d.slots = slots;
  d.blocks = lattice.blocks;
  d.axes = axes;
  if (CURVED) d.curved = lattice.curved;
  d.axisStart = (int3)(0, last.x - first.x + 1, last.x - first.x + last.y - first.y + 2);
  d.origin = (float3)(grid.originX, grid.originY, grid.originZ);
  d.spacing = (float3)(grid.spacingX, grid.spacingY, grid.spacingZ);
  d.firstCell = d.lowestCell = convert_float3(first);
  d.lastCell = d.highestCell = convert_float3(max(first, last - 1));
  d.rowSize = lastStored.x - first.x + 1;
  d.layerSize = d.rowSize * (lastStored.y - first.y + 1);
  d.neighbour = first == lastStored ? (int3)0 : (int3)(1, d.rowSize, d.layerSize);
  // As a constant, this step becomes part of the load instructions.
  if (HAS_ROWS) d.neighbour.x = 1;
  d.lowestFace = -lattice.marginLow;
  d.highestFace = convert_float3(last) - d.lastCell + lattice.marginHigh;
  if (PERIODIC) setPeriods(&d, lattice);
  return d;
}

INLINE void setUnitsAndBox(Domain* d, GenerationParameters p, UniformGridInfo grid, Units units) {
  const float3 reciprocal =
      (float3)(grid.reciprocalSpacingX, grid.reciprocalSpacingY, grid.reciprocalSpacingZ);
  // A pole is no boundary.
  const float3 gridLow = d->lowestCell + d->lowestFace - (CURVED ? d->curved.lowPole : (float3)0);
  const float3 gridHigh =
      d->highestCell + d->highestFace + (CURVED ? d->curved.highPole : (float3)0);
  const int3 flat = gridLow == gridHigh;
  d->toLength = ISOTROPIC ? (float3)1 : flat ? (float3)0 : d->spacing / units.length;
  d->toCells = (ISOTROPIC ? (float3)1
                : flat    ? (float3)0
                          : reciprocal * units.length) *
               (COPIED_FIELD ? 1 : units.vectorScale);
  d->low = fmax(gridLow, ((float3)(p.minX, p.minY, p.minZ) - d->origin) * reciprocal);
  d->high = fmin(gridHigh, ((float3)(p.maxX, p.maxY, p.maxZ) - d->origin) * reciprocal);
}

// Clamps a cell's indices to the grid. NaN gives the first cell.
INLINE Vec clampedCell(const Domain* d, Vec cell) {
  return clamped(cell, everyLane(d->firstCell), everyLane(d->lastCell));
}

// Clamps a cell's indices to those that a line can be in, which go on along a periodic axis.
INLINE Vec reachableCell(const Domain* d, Vec cell) {
  return clamped(cell, everyLane(d->lowestCell), everyLane(d->highestCell));
}
