// The launch's parameters in the units that the kernel computes in. Positions are point indices,
// lengths count the grid's smallest spacing, and vectors are scaled so that their squares fit a
// float. The caller's units therefore never matter.

typedef struct {
  float3 origin, spacing;
  // The grid's first and last cell, by their lowest corner.
  float3 firstCell, lastCell;
  // Stored vectors from one row or layer to the next.
  int rowSize, layerSize;
  // Stored vectors from a cell's corner to its neighbour: 0 on an axis with one point.
  int3 neighbour;
  // From a stored vector to cells, and from cells to lengths.
  float3 toCells, toLength;
  // The outer cells that a line can be in, and the offsets of their outer faces.
  float3 lowestCell, highestCell, lowestFace, highestFace;
  // These are 0 on an axis that does not wrap.
  float3 periodCells, periodsPerCell, periodLength;
  // Where each rectilinear axis begins in their table.
  int3 axisStart;
  // Lines stay in this box.
  float3 low, high;
  // The size of a fixed step, or of the first adaptive one.
  float firstStep;
  float maxLength;
  float stagnantSpeedSquared;
  int maxSteps;
  float minStep, maxStep, leastPiece;
  float errorUp, errorLow;
#if PAGED
  Blocks blocks;
  global const int* slots;
#endif
} Frame;

INLINE void frameGrid(Frame* f, UniformGridInfo grid, FieldInfo field) {
  // The extents are those of what is stored in one piece: the whole grid, or each of its blocks.
  const int3 firstStored = (int3)(grid.extentMinX, grid.extentMinY, grid.extentMinZ);
  const int3 lastStored = (int3)(grid.extentMaxX, grid.extentMaxY, grid.extentMaxZ);
  const int3 first = firstStored, last = PAGED ? first + field.lastPoint : lastStored;
  f->origin = (float3)(grid.originX, grid.originY, grid.originZ);
  f->spacing = (float3)(grid.spacingX, grid.spacingY, grid.spacingZ);
  f->firstCell = f->lowestCell = convert_float3(first);
  f->lastCell = f->highestCell = convert_float3(max(first, last - 1));
  f->rowSize = lastStored.x - first.x + 1;
  f->layerSize = f->rowSize * (lastStored.y - first.y + 1);
  f->neighbour = first == lastStored ? (int3)0 : (int3)(1, f->rowSize, f->layerSize);
  // As a constant it becomes part of the load instructions.
  f->neighbour.x = HAS_ROWS;
  f->lowestFace = -field.marginLow;
  f->highestFace = convert_float3(last) - f->lastCell + field.marginHigh;
  f->axisStart = (int3)(0, last.x - first.x + 1, last.x - first.x + last.y - first.y + 2);
  f->periodCells = field.periodCells;
  f->periodLength = field.periodLength;
  f->periodsPerCell = 0;
  if (PERIODIC) {
    // A float counts this many cells exactly.
    const float3 farthest = 0x1p23f;
    const int3 wraps = field.periodCells > 0;
    f->periodsPerCell = wraps ? 1 / field.periodCells : (float3)0;
    f->lastCell = wraps ? f->firstCell + field.periodCells - 1 : f->lastCell;
    f->lowestCell = wraps ? -farthest : f->lowestCell;
    f->highestCell = wraps ? farthest : f->highestCell;
  }
}

INLINE Frame makeFrame(GenerationParameters p, UniformGridInfo grid, FieldInfo field,
                       global const int* slots) {
  Frame f;
#if PAGED
  f.blocks = field.blocks;
  f.slots = slots;
#endif
  frameGrid(&f, grid, field);
  const float3 reciprocal =
      (float3)(grid.reciprocalSpacingX, grid.reciprocalSpacingY, grid.reciprocalSpacingZ);
  const float3 gridLow = f.lowestCell + f.lowestFace;
  const float3 gridHigh = f.highestCell + f.highestFace;
  const int3 flat = gridLow == gridHigh;
  const float unit = field.unitLength;
  f.toLength = ISOTROPIC ? (float3)1 : flat ? (float3)0 : f.spacing / unit;
  f.toCells = (ISOTROPIC ? (float3)1
               : flat    ? (float3)0
                         : reciprocal * unit) *
              (COPIED_FIELD ? 1 : field.vectorScale);
  f.low = fmax(gridLow, ((float3)(p.minX, p.minY, p.minZ) - f.origin) * reciprocal);
  f.high = fmin(gridHigh, ((float3)(p.maxX, p.maxY, p.maxZ) - f.origin) * reciprocal);
  f.firstStep =
      STEPPING == FIXED_TIME ? p.fixedTimeStep / unit / field.vectorScale : p.initStepSize;
  f.maxLength = p.maxLength / unit;
  const float stagnantSpeed = p.terminationSpeed * field.vectorScale;
  // Below the floor a direction would be rounding noise.
  f.stagnantSpeedSquared = fmax(stagnantSpeed * stagnantSpeed, 0x1p-104f);
  f.maxSteps = min(p.maxStepNum, (uint)INT_MAX - 1);
  f.minStep = p.minStepSize;
  f.maxStep = p.maxStepSize;
  f.leastPiece = field.leastPiece;
  f.errorUp = p.adaptiveUpBound;
  f.errorLow = p.adaptiveLowBound;
  return f;
}

INLINE Position intoBox(Position p, Vec low, Vec high) {
  p.offset = clamped(p.offset, minus(low, p.cell), minus(high, p.cell));
  return p;
}

INLINE Mask isBeyondBox(Position p, Vec low, Vec high) {
  return isOutside(p.offset, minus(low, p.cell), minus(high, p.cell));
}
