// A grid that is cut into blocks of cells, some of which are on the device. A table has each
// block's slot in their pool, or ABSENT. A block holds every corner of its cells.

#define ABSENT -1

// Cells count from the grid's first. These serve single numbers and vectors of lanes alike.
#define blockOf(blocks, i, j, k)                                                                   \
  (((i) >> (blocks).shift.x) * (blocks).stride.x + ((j) >> (blocks).shift.y) * (blocks).stride.y + \
   ((k) >> (blocks).shift.z) * (blocks).stride.z)
#define withinBlock(cell, shift) ((cell) & ((1 << (shift)) - 1))
