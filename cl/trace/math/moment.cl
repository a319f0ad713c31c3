// A field that changes is held as two snapshots, and is linear in time between them.

#define SNAPSHOTS (1 + UNSTEADY)
// A sampler holds a set of values for each snapshot: first the vectors, and then the three numbers
// that a line WATCHES, of which any above 0 ends it.
#define SETS (SNAPSHOTS * (1 + WATCHES))

INLINE Vec partOfWay(Vec from, Vec to, Real part) {
  return plusScaled(from, part, minus(to, from));
}

// These weigh the snapshot that lines come from, and the one that they head for. Each weight also
// leads from its snapshot's stored numbers to the kernel's unit of speed.
typedef struct {
  Real from, to;
} Moment;

INLINE Vec atMoment(Moment moment, Vec from, Vec to) {
  return plusScaled(scaled(moment.from, from), moment.to, to);
}
