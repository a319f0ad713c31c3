// The exact motion in a linear flow, by scaling and squaring.

// Gives scale * a + b * c.
INLINE Matrix plusProduct(float scale, Matrix a, Matrix b, Matrix c) {
  const Matrix result = {plusScaled(applied(b, c.x), scale, a.x),
                         plusScaled(applied(b, c.y), scale, a.y),
                         plusScaled(applied(b, c.z), scale, a.z)};
  return result;
}

// In the flow v + J x, a point that starts at 0 is at P v after a time t. The propagator P is the
// integral of exp(J t). The Jacobian J has norm 1 here.
#define FIRST_TIME 0.0625f
// Rounding errors double with the time too, and reach the size of the result after a few more.
#define MOST_DOUBLINGS 22

// Gives P at FIRST_TIME, from its Taylor series.
INLINE Matrix firstPropagator(Matrix jacobian) {
  const Matrix identity = {vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1)};
  Matrix sum = scaledMatrix(FIRST_TIME, identity);
#pragma unroll 1
  for (int order = 4; order > 1; --order)
    sum = plusProduct(FIRST_TIME, identity, jacobian, scaledMatrix(FIRST_TIME / order, sum));
  return sum;
}

// Gives P at twice the time, which is 2 P + P J P.
INLINE Matrix doubled(Matrix propagator, Matrix jacobian) {
  const Matrix change = {applied(jacobian, propagator.x), applied(jacobian, propagator.y),
                         applied(jacobian, propagator.z)};
  return plusProduct(2, propagator, propagator, change);
}
