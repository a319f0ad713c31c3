// A compensated sum stays exact over millions of steps.

typedef struct {
  Real value, excess;
} Sum;

// Gives the value that a sum would have after an addition.
INLINE Real valueAfter(Sum sum, Real amount) { return sum.value + (amount - sum.excess); }

// Gives the amount that would take a sum to `limit`.
INLINE Real leftUntil(Sum sum, float limit) { return limit - sum.value + sum.excess; }

INLINE void addWhere(Sum* sum, Mask where, Real amount) {
  const Real addend = amount - sum->excess;
  const Real value = sum->value + addend;
  sum->excess = where ? (value - sum->value) - addend : sum->excess;
  sum->value = where ? value : sum->value;
}
