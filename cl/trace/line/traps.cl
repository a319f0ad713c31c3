// Where the flow jumps at faces, it can point into a corner from all sides without being zero, and
// so it can into the fold of a tangled cell. A line there bounces for ever, and gets nowhere.

#define MOST_BOUNCES 1024

typedef struct {
  // This many steps in a row were very short. The first ended at the landmark.
  Integer bounces;
  Position landmark;
} Trap;

// Counts the steps that have moved lines to `end`, and says which lines are trapped. `isForced`
// says which steps are shorter than was asked for.
INLINE Mask isTrapped(const Sampler* s, const Domain* d, Trap* trap, const Step* step, Position end,
                      Mask moved, Mask isForced) {
  const Mask isBounce = isForced & (step->part * step->part * squared(step->move) < 4e-4f);
  trap->bounces =
      moved ? (isBounce ? trap->bounces % MOST_BOUNCES + 1 : (Integer)0) : trap->bounces;
  const Mask begins = moved & (trap->bounces == 1), isDue = moved & (trap->bounces == MOST_BOUNCES);
  if (!anyLane(begins | isDue)) return 0;
  trap->landmark = choosePosition(begins, landmarkAt(s, d, end), trap->landmark);
  return isDue & (squared(fromLandmark(s, d, trap->landmark, end)) < 1e-4f);
}
