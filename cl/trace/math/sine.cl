// Sines of angles in turns. A driver's own are several times slower, since they take any angle.

INLINE Real sineOf(Real turns) {
  Real x = turns - roundDown(turns + 0.5f);
  x = x > 0.25f ? 0.5f - x : x < -0.25f ? -0.5f - x : x;
  const Real angle = 6.28318531f * x, square = angle * angle;
  Real sum = -1.0f / 39916800;
  sum = fma(sum, square, (Real)(1.0f / 362880));
  sum = fma(sum, square, (Real)(-1.0f / 5040));
  sum = fma(sum, square, (Real)(1.0f / 120));
  sum = fma(sum, square, (Real)(-1.0f / 6));
  return fma(sum * square, angle, angle);
}

INLINE Real cosineOf(Real turns) { return sineOf(0.25f - fabs(turns - roundDown(turns + 0.5f))); }
