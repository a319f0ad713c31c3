// The locator. It serves seeds, and lines that leave a cell through a face with no twin. The lanes
// here hold the candidate cells of one point.

// A line crosses a gap of this part of either cell, as between two faceted forms of one surface.
#define THIN_GAP 0.02f
// The search gives up after so many cells whose boxes hold the point, which no sound mesh has.
#define MOST_CANDIDATES 16384

typedef struct {
  // The point lies at `offset` from these whole coordinates.
  int3 whole;
  float3 offset;
  // A line has left the cell `from`, or that is NO_CELL for a seed. It may jump ahead by this many
  // times its heading.
  int from;
  float3 heading;
  float farthest;
} Query;

typedef struct {
  int cell;
  float3 at;
} Found;

// The best candidate has the least score. One of 0 ends the search, and INFINITY is refused.
typedef struct {
  Position position;
  Real score;
} Candidates;

// Gives the way from a position to the query's point.
INLINE Vec residual(const Sampler* s, const Domain* d, const Query* q, Position p) {
  const Vec whole = vec(toReal(q->whole.x - s->cornerX), toReal(q->whole.y - s->cornerY),
                        toReal(q->whole.z - s->cornerZ));
  return minus(plusScaled(everyLane(q->offset), d->mesh.unit, whole), evaluate(&s->map, p));
}

// Inverts the cells' maps by Newton's method.
INLINE Position coordinatesOf(const Sampler* s, const Domain* d, const Query* q, Mask goesOn) {
  Position p = {s->cell, everyLane((float3)(0.3f, 0.3f, SURFACE ? 0 : 0.3f)), 0};
#pragma unroll 1
  for (int i = 0; i < (ONLY_TETRAHEDRA ? 2 : 12) && anyLane(goesOn); ++i) {
    const Vec next =
        clamped(plus(p.at, inCell(s, p, residual(s, d, q, p))), everyLane(-0.5f), everyLane(1.5f));
    goesOn &= squared(minus(next, p.at)) > 1e-9f;
    p.at = next;
  }
  return p;
}

// Says by how much of the cell the faces across each coordinate bulge from two flat triangles.
INLINE Vec warpAt(const Sampler* s, Position p) {
  if (ONLY_TETRAHEDRA || SURFACE) return everyLane(0);
  const Polynomial* f = &s->map;
  return scaled(0.25f, vec(fabs(inCell(s, p, plusScaled(f->st, p.at.x, f->rst)).x),
                           fabs(inCell(s, p, plusScaled(f->rt, p.at.y, f->rst)).y),
                           fabs(inCell(s, p, plusScaled(f->rs, p.at.z, f->rst)).z)));
}

// A seed belongs to the nearest cell, if it misses that by just a rounding error, or lies over a
// surface's cell. A valid cell goes before one that is not.
INLINE Candidates judgeForSeed(const Sampler* s, const Domain* d, const Query* q, Position p) {
  const Position inside = intoCell(p, 0);
  const Real width = widthAt(s, inside), miss = sqrt(squared(residual(s, d, q, inside)));
  const Real height = SURFACE ? sqrt(squared(residual(s, d, q, p))) : (Real)0;
  const Mask isNear =
      miss <= 1e-4f * width + (SURFACE ? smaller(1.5f * height, 0.25f * width) : (Real)0);
  Real score = (pastCell(p) <= 1e-6f) & (miss <= 1e-5f * width) ? (Real)0 : miss;
  if (MASKED) score += squared(evaluate(s->values, inside)) < INFINITY ? (Real)0 : 1e-3f * width;
  const Candidates result = {inside, isNear ? score : (Real)INFINITY};
  return result;
}

// A line goes on in the cell that it is in, or that its heading enters soonest.
INLINE Candidates judgeForLine(const Sampler* s, const Domain* d, const Query* q, Position p) {
  const Vec heading = inCell(s, p, everyLane(q->heading)), warp = warpAt(s, p);
  const Real pace = sqrt(squared(heading));
  const Mask isFound =
      sqrt(squared(residual(s, d, q, p))) <= (SURFACE ? 0.05f : 1e-4f) * widthAt(s, p);
  Real jump = 0;
  Mask isClose = (Integer)0 == 0;
  FOR_FACES(face) {
    const Real past = pastFace(p, face), rate = outward(p.cell, heading, face);
    jump = (past > 1e-3f) & (rate < 0) ? larger(past / -rate, jump) : jump;
    isClose &= past <= THIN_GAP - outward(p.cell, warp, face % 3);
  }
  Mask enters = isFound & ((jump <= q->farthest) | (isClose & (jump * pace <= 0.25f)));
  p = movedBy(p, jump, heading);
  // A line that runs along a face may be a little beyond it, but not one that heads out through it.
  FOR_FACES(face) {
    const Mask headsOut = outward(p.cell, heading, face) > 0.01f * pace;
    enters &= pastFace(p, face) <= (headsOut ? (Real)1e-6f : (Real)1.01e-3f);
  }
  const Candidates result = {p, enters & (p.cell != q->from) ? jump : (Real)INFINITY};
  return result;
}

// This is rare beside a step, so it stays out of the tracing loop's code and registers.
static __attribute__((noinline)) Found locate(Domain domain, Query query) {
  const Domain* d = &domain;
  const Query* q = &query;
  const float3 first = q->offset / d->mesh.unit;
  const float3 last = first + q->heading * (q->farthest / d->mesh.unit);
  Walk walk = startWalk(d, q->whole + convert_int3(clamp(fmin(first, last), -0x1p29f, 0x1p29f)),
                        q->whole + convert_int3(clamp(fmax(first, last), -0x1p29f, 0x1p29f)));
  Sampler s = {0};
  Found best = {NO_CELL};
  float bestScore = INFINITY;
  for (int tried = 0; tried < MOST_CANDIDATES && bestScore > 0; tried += LANES) {
    Mask isLoaded = 0;
    for (int lane = 0; lane < LANES; ++lane) {
      const int cell = nextCandidate(d, &walk);
      if (cell == NO_CELL) break;
      INT_LANE(s.cell, lane) = cell;
      INT_LANE(isLoaded, lane) = -1;
      loadCell(&s, d, lane);
    }
    if (!anyLane(isLoaded)) break;
    measureCells(&s, d);
    const Position p = coordinatesOf(&s, d, q, isLoaded != 0);
    const Candidates judged =
        q->from == NO_CELL ? judgeForSeed(&s, d, q, p) : judgeForLine(&s, d, q, p);
    FOR_LANES(lane, isLoaded) {
      if (!(LANE(judged.score, lane) < bestScore)) continue;
      bestScore = LANE(judged.score, lane);
      best.cell = INT_LANE(s.cell, lane);
      best.at = laneOf(judged.position.at, lane);
    }
  }
  return best;
}
