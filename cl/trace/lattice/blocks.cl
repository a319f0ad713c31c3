// Where a cell's values are stored. A grid may be cut into blocks of cells, of which some are on
// the device, each in a slot of one pool. A block holds every corner of its cells.

typedef struct {
  // The number of the cell's lowest corner counts within its block, or else within the grid.
  Integer index, block;
} Address;

#define withinBlock(cell, shift) ((cell) & ((1 << (shift)) - 1))

INLINE Address addressOf(const Domain* d, Vec cell) {
  const Vec from = minus(cell, everyLane(d->firstCell));
  const Integer i = toInteger(from.x), j = toInteger(from.y), k = toInteger(from.z);
  Address address = {i + j * d->rowSize + k * d->layerSize, (Integer)0};
  if (!PAGED) return address;
  const int3 shift = d->blocks.shift, stride = d->blocks.stride;
  address.index = withinBlock(i, shift.x) + withinBlock(j, shift.y) * d->rowSize +
                  withinBlock(k, shift.z) * d->layerSize;
  address.block = (i >> shift.x) * stride.x + (j >> shift.y) * stride.y + (k >> shift.z) * stride.z;
  return address;
}

// Gives the number of a lane's lowest corner among all stored values. The first slot stands in for
// an absent block.
INLINE uint storedCorner(const Domain* d, const Address* address, uint lane) {
  const int index = INT_LANE(address->index, lane);
  if (!PAGED) return index;
  return max(d->slots[INT_LANE(address->block, lane)], 0) * d->blocks.size + index;
}
