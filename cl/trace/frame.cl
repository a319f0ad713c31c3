// The launch's parameters in the units that the kernel computes in. Positions are point indices,
// lengths count the grid's smallest spacing, and vectors are scaled so that their squares fit a
// float. The caller's units therefore never matter.

typedef struct {
  float3 origin, spacing;
  // The first and last cell held, by their lowest corner.
  float3 firstCell, lastCell;
  // Stored vectors from one row or layer to the next.
  int rowSize, layerSize;
  // Stored vectors from a cell's corner to its neighbour: 0 on an axis with one point.
  int3 neighbour;
  // From a stored vector to cells, and from cells to lengths. Both are 0 across a plane grid.
  float3 toCells, toLength;
  // Lines stay in this box.
  float3 low, high;
  float timeStep;
  float maxLength;
  float stagnantSpeedSquared;
  int maxSteps;
  float minStep, maxStep;
  float errorUp, errorLow;
} Frame;

INLINE Frame makeFrame(GenerationParameters p, UniformGridInfo grid, FieldInfo field) {
  const int3 first = (int3)(grid.extentMinX, grid.extentMinY, grid.extentMinZ);
  const int3 last = (int3)(grid.extentMaxX, grid.extentMaxY, grid.extentMaxZ);
  const float3 reciprocal =
      (float3)(grid.reciprocalSpacingX, grid.reciprocalSpacingY, grid.reciprocalSpacingZ);
  const float3 margin = (float3)(field.marginX, field.marginY, field.marginZ);
  const float3 gridLow = convert_float3(first) - margin;
  const float3 gridHigh = convert_float3(last) + margin;
  const int3 flat = gridLow == gridHigh;
  const float unit = field.unitLength;

  Frame f;
  f.origin = (float3)(grid.originX, grid.originY, grid.originZ);
  f.spacing = (float3)(grid.spacingX, grid.spacingY, grid.spacingZ);
  f.firstCell = convert_float3(first);
  f.lastCell = convert_float3(max(first, last - 1));
  f.rowSize = last.x - first.x + 1;
  f.layerSize = f.rowSize * (last.y - first.y + 1);
  f.neighbour = first == last ? (int3)0 : (int3)(1, f.rowSize, f.layerSize);
  f.toLength = flat ? (float3)0 : ISOTROPIC ? (float3)1 : f.spacing / unit;
  f.toCells = (flat ? (float3)0 : ISOTROPIC ? (float3)1 : reciprocal * unit) * field.vectorScale;
  f.low = fmax(gridLow, ((float3)(p.minX, p.minY, p.minZ) - f.origin) * reciprocal);
  f.high = fmin(gridHigh, ((float3)(p.maxX, p.maxY, p.maxZ) - f.origin) * reciprocal);
  f.timeStep = p.fixedTimeStep / unit / field.vectorScale;
  f.maxLength = p.maxLength / unit;
  const float stagnantSpeed = p.terminationSpeed * field.vectorScale;
  // Below the floor a direction would be rounding noise.
  f.stagnantSpeedSquared = fmax(stagnantSpeed * stagnantSpeed, 0x1p-104f);
  f.maxSteps = min(p.maxStepNum, (uint)INT_MAX - 1);
  f.minStep = p.minStepSize;
  f.maxStep = p.maxStepSize;
  f.errorUp = p.adaptiveUpBound;
  f.errorLow = p.adaptiveLowBound;
  return f;
}

INLINE Vec toOutput(const Frame* f, Vec index) {
  return plus(times(index, everyLane(f->spacing)), everyLane(f->origin));
}
