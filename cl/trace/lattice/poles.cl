// A line that passes a pole, or a cylinder's axis, comes back through the same face half a turn on.

// Gives how many cells on from a stored one the opposite azimuth lies, and the offset in that cell.
static float2 oppositeOf(global const float2* cells, int count, float period, int own,
                         float offset) {
  float wanted = fma(offset, cells[own].s1, cells[own].s0) + period / 2;
  if (wanted >= cells[0].s0 + period) wanted -= period;
  int cell = 0;
  for (int left = count; left > 1; left -= left / 2)
    cell += cells[cell + left / 2].s0 <= wanted ? left / 2 : 0;
  return (float2)((cell - own + count) % count,
                  clamp((wanted - cells[cell].s0) / cells[cell].s1, 0.0f, 1.0f));
}

// Corrects the cell that a step has reached. The sampler still holds the one that it leaves.
INLINE void passPole(Sampler* s, const Domain* d, Position end, Mask moves) {
  const Real cell = along(end.cell, POLAR), offset = along(end.offset, POLAR);
  const float low = along(d->lowestFace, POLAR), high = along(d->highestFace, POLAR);
  const Mask isLow = (cell == along(d->lowestCell, POLAR)) & (offset < low);
  const Mask isHigh = (cell == along(d->highestCell, POLAR)) & (offset > high);
  // Any other line that is past these faces has left the domain.
  s->passesPole = PERIODIC ? moves & (isLow | isHigh) : (Mask)0;
  if (!anyLane(s->passesPole)) return;
  const int first = along(d->axisStart, AZIMUTH);
  Integer entry = AZIMUTH == 0   ? s->metric.entryX
                  : AZIMUTH == 1 ? s->metric.entryY
                                 : s->metric.entryZ;
  Real before = along(end.offset, AZIMUTH), cellsOn = 0, after = 0;
  FOR_LANES(lane, s->passesPole) {
    const float2 opposite = oppositeOf(d->axes + first, (int)along(d->periodCells, AZIMUTH),
                                       along(d->periodLength, AZIMUTH),
                                       INT_LANE(entry, lane) - first, LANE(before, lane));
    LANE(cellsOn, lane) = opposite.s0;
    LANE(after, lane) = opposite.s1;
  }
  const Vec across = replaced(s->nextCell, AZIMUTH, along(end.cell, AZIMUTH) + cellsOn);
  s->nextCell = choose(s->passesPole, across, s->nextCell);
  s->pastPole = vec(isLow ? 2 * low - offset : 2 * high - offset, after, 0);
}

INLINE Position afterPole(const Sampler* s, Position entered) {
  const Vec mirrored =
      replaced(replaced(entered.offset, POLAR, s->pastPole.x), AZIMUTH, s->pastPole.y);
  entered.offset = choose(s->passesPole, mirrored, entered.offset);
  return entered;
}
