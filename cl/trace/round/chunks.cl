// Where a round keeps its points. Each line has a slot with room for round.capacity of them.

#if LANES == 1

// Points lie step by step within tiles of neighbouring slots, so that a warp's stores coalesce.
#define COORDINATE_STRIDE TILE
#define POINT_STRIDE (3 * TILE)
INLINE size_t slotStart(Round round, uint slot) {
  return round.pointBase + (size_t)(slot / TILE) * round.capacity * POINT_STRIDE + slot % TILE;
}

#else

// Points lie line by line, so that packing is a plain copy.
#define COORDINATE_STRIDE 1
#define POINT_STRIDE 3
INLINE size_t slotStart(Round round, uint slot) {
  return round.pointBase + (size_t)slot * round.capacity * POINT_STRIDE;
}

#endif

// These reasons are private, so their codes lie far above the public ones. With the first, the line
// has closed a loop through its seed, which makes its other half needless.
#define BACK_AT_SEED 255
// The flow turned back within a fixed step, though it has no sink there.
#define NOT_FOLLOWED 254

INLINE uint publicReason(uint reason) {
  return reason == BACK_AT_SEED   ? Reason_closed_loop
         : reason == NOT_FOLLOWED ? Reason_stagnant
                                  : reason;
}

// A half is one direction of a seed's line.
INLINE uint halfId(uint seed, bool backward) { return 2 * seed + backward; }
INLINE uint seedOf(uint id) { return id / 2; }
INLINE bool isBackward(uint id) { return id % 2; }
