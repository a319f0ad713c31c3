// Walks the tree of boxes, to list the cells that may reach into a box. It needs no stack, since
// node n has the children from 4 n + 1 to 4 n + 4.

#define CELLS_PER_LEAF 8

typedef struct {
  int3 low, high;
  // The walk goes on with the ranks from `rank` up to `end`, and then with this node.
  uint rank, end, node;
  bool isDone;
} Walk;

INLINE bool overlaps(const Walk* walk, int3 low, int3 high) {
  return all((walk->low <= high) & (walk->high >= low));
}

INLINE void skipNode(Walk* walk) {
  while (walk->node % 4 == 0 && walk->node > 0) walk->node = (walk->node - 1) / 4;
  walk->isDone = walk->node++ == 0;
}

INLINE bool findNextLeaf(const Domain* d, Walk* walk) {
  while (!walk->isDone) {
    const size_t node = walk->node;
    const bool isHit = overlaps(walk, vload3(2 * node, d->boxes), vload3(2 * node + 1, d->boxes));
    if (isHit && node < d->mesh.firstLeaf) {
      walk->node = 4 * walk->node + 1;
      continue;
    }
    skipNode(walk);
    if (!isHit) continue;
    walk->rank = (node - d->mesh.firstLeaf) * CELLS_PER_LEAF;
    walk->end = min(walk->rank + CELLS_PER_LEAF, d->mesh.cellCount);
    return true;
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

// Gives NO_CELL at the end.
INLINE int nextCandidate(const Domain* d, Walk* walk) {
  while (walk->rank < walk->end || findNextLeaf(d, walk)) {
    const int cell = cellOfRank(d, walk->rank++);
    if (mayReach(d, walk, cell)) return cell;
  }
  return NO_CELL;
}
