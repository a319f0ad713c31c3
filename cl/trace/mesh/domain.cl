// A mesh as lib/field/mesh/cell_table.hpp lays it out. Lengths count about one average cell, and
// the vectors are scaled so that their squares fit a float.

typedef struct {
  MeshInfo mesh;
  // Each point has whole coordinates, and in the fourth number ten more bits of each.
  global const int4* points;
  global const float4* values[SETS];
  global const uint* cells;
  global const int* boxes;
  // If a snapshot has masks, these flag the cells whose own vector is invalid.
  global const uchar* masks[SNAPSHOTS];
  // Rounding carries a line that runs along the boundary to either side of it. It has left the
  // mesh only when it is this far beyond.
  float skin;
  // Lines stay in this box.
  bool isBounded;
  float3 low, high;
} Domain;

// The result serves for sampling. Tracing needs setSearchAndBox() too.
INLINE Domain makeDomain(MeshInfo mesh, global const int4* points, global const float4* values,
                         global const uint* cells) {
  const Domain d = {mesh, points, {values}, cells};
  return d;
}

INLINE void setSearchAndBox(Domain* d, global const int* boxes, global const uchar* masks,
                            GenerationParameters p, Units units) {
  d->boxes = boxes;
  d->masks[0] = masks;
  d->skin = 0.05f * fmin(units.leastSubstep, 0.005f);
  d->low = (float3)(p.minX, p.minY, p.minZ);
  d->high = (float3)(p.maxX, p.maxY, p.maxZ);
  d->isBounded = any(d->low > -INFINITY) || any(d->high < INFINITY);
}

INLINE void setNextSnapshot(Domain* d, global const float4* values, global const uchar* masks) {
  d->values[UNSTEADY] = values;
  d->masks[UNSTEADY] = masks;
}

INLINE void setWatched(Domain* d, global const float4* from, global const float4* to) {
  d->values[SETS - 1] = to;
  d->values[SETS - SNAPSHOTS] = from;
}

// The cell beyond a face, or NO_CELL. Three bits each give its corners at the face's first three.
typedef struct {
  int cell, corners;
} Twin;

#define CORNERS(first, second, third) ((first) | (second) << 3 | (third) << 6)
