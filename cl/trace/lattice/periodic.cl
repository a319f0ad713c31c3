// Axes that wrap around. A line's cell counts on past the period, and is wrapped for loading.

typedef struct {
  // These count the stored values to a corner's neighbours, which may lie across the wrap.
  Integer right, up, back;
  // This leads from the stored cell to the copy of it that the line is in.
  Vec shift;
} Wrap;

// Says how many whole periods lie in this many cells.
INLINE Real periodsIn(Real cells, float periodCells, float periodsPerCell) {
  const Real guess = roundDown(cells * periodsPerCell);
  const Real rest = cells - guess * periodCells;
  return guess + (rest >= periodCells ? (Real)1 : rest < 0 ? (Real)-1 : (Real)0);
}

// The far side of a period's last cell is the first point. A block has its own copy of that.
INLINE Integer toNeighbour(Real cell, float wrapsAt, int neighbour) {
  if (PAGED) return (Integer)neighbour;
  return cell == wrapsAt - 1 ? (Integer)((1 - (int)wrapsAt) * neighbour) : (Integer)neighbour;
}

// Gives the stored cell that stands for this one.
INLINE Vec storedCell(Wrap* wrap, const Domain* d, Vec cell) {
  if (!PERIODIC) return clampedCell(d, cell);
  const Vec from = minus(cell, everyLane(d->firstCell));
  const Vec periods = vec(periodsIn(from.x, d->periodCells.x, d->periodsPerCell.x),
                          periodsIn(from.y, d->periodCells.y, d->periodsPerCell.y),
                          periodsIn(from.z, d->periodCells.z, d->periodsPerCell.z));
  const Vec stored = clampedCell(d, minus(cell, times(periods, everyLane(d->periodCells))));
  wrap->shift = times(periods, everyLane(d->periodLength));
  wrap->right = toNeighbour(stored.x - d->firstCell.x, d->wrapsAt.x, d->neighbour.x);
  wrap->up = toNeighbour(stored.y - d->firstCell.y, d->wrapsAt.y, d->neighbour.y);
  wrap->back = toNeighbour(stored.z - d->firstCell.z, d->wrapsAt.z, d->neighbour.z);
  return stored;
}
