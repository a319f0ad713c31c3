// Walks the tree of boxes, to list the cells that may reach into a box. Node n has the children
// from 4 n + 1 to 4 n + 4. Siblings are tested together, so that the waits for their memory
// overlap.

#define CELLS_PER_LEAF 8

typedef struct {
  int3 low, high;
  // The lowest four bits flag the children of `node` that are yet to be visited. The next four are
  // for its parent's children, and so on up the tree.
  uint node;
  ulong children;
  // These bits flag the candidates that are left in the leaf whose first cell has this rank.
  uint rank, cells;
} Walk;

INLINE bool overlaps(const Walk* walk, int3 low, int3 high) {
  return all((walk->low <= high) & (walk->high >= low));
}

INLINE bool overlapsNode(const Domain* d, const Walk* walk, size_t node) {
  return overlaps(walk, vload3(2 * node, d->boxes), vload3(2 * node + 1, d->boxes));
}

// The root is the last child of node -1.
INLINE Walk startWalk(const Domain* d, int3 low, int3 high) {
  Walk walk = {low, high, UINT_MAX};
  walk.children = overlapsNode(d, &walk, 0) ? 8 : 0;
  return walk;
}

INLINE bool findNextLeaf(const Domain* d, Walk* walk) {
  while (walk->children != 0) {
    for (; walk->children % 16 == 0; walk->children /= 16) walk->node = (walk->node - 1) / 4;
    const uint bit = lowestBit(walk->children), child = 4 * walk->node + 1 + bit;
    walk->children ^= 1UL << bit;
    if (child >= d->mesh.firstLeaf) {
      walk->rank = (child - d->mesh.firstLeaf) * CELLS_PER_LEAF;
      return true;
    }
    walk->node = child;
    walk->children *= 16;
#pragma unroll
    for (uint i = 0; i < 4; ++i) walk->children |= overlapsNode(d, walk, 4 * child + 1 + i) << i;
  }
  return false;
}

// The margin lets a line cross a thin gap, and a seed lie off a curved surface.
INLINE bool mayReach(const Domain* d, const Walk* walk, int cell) {
  const CornerPoints points = {pointsOf(d, cell)};
  int4 low = INT_MAX, high = INT_MIN;
  FOR_CORNERS(i) {
    low = min(low, d->points[points.at[i]]);
    high = max(high, d->points[points.at[i]]);
  }
  const int3 size = high.xyz - low.xyz;
  const int longest = max(size.x, max(size.y, size.z));
  const int3 margin = 2 + (SURFACE ? (int3)(longest >> 2) : (size >> 5) + (longest >> 12));
  return overlaps(walk, low.xyz - margin, high.xyz + margin);
}

// A CPU overlaps a loop's loads by itself.
#if LANES == 1
#define OVERLAP_LOADS _Pragma("unroll 4")
#else
#define OVERLAP_LOADS _Pragma("unroll 1")
#endif

// Gives NO_CELL at the end.
INLINE int nextCandidate(const Domain* d, Walk* walk) {
  while (walk->cells == 0) {
    if (!findNextLeaf(d, walk)) return NO_CELL;
    OVERLAP_LOADS for (uint i = 0; i < CELLS_PER_LEAF; ++i) {
      const uint rank = min(walk->rank + i, d->mesh.cellCount - 1);
      walk->cells |= (mayReach(d, walk, cellOfRank(d, rank)) & (rank == walk->rank + i)) << i;
    }
  }
  const uint bit = lowestBit(walk->cells);
  walk->cells ^= 1U << bit;
  return cellOfRank(d, walk->rank + bit);
}
