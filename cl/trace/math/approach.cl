// A step's motion toward one face, along the face's normal.

typedef struct {
  // The face lies `room` ahead. The step moves by `change`, with these slopes at its two ends.
  Real room, change, first, last;
  // A parabola reaches the face after this part of the step. It is 1 if the step falls short.
  Real part;
} Approach;

// The face is the one that `change` heads for.
INLINE Approach approach(Real room, Real change, Real first, Real last) {
  const Mask rises = change > 0;
  Approach a = {room, fabs(change), rises ? first : -first, rises ? last : -last, 1};
  const Real root = sqrt(larger(fma(4 * room, a.change - a.first, a.first * a.first), (Real)0));
  a.part = a.change > room ? 2 * room / (a.first + root) : a.part;
  return a;
}

INLINE Approach earlier(Approach a, Approach b) {
  const Mask isA = a.part < b.part;
  const Approach result = {isA ? a.room : b.room, isA ? a.change : b.change,
                           isA ? a.first : b.first, isA ? a.last : b.last, isA ? a.part : b.part};
  return result;
}
