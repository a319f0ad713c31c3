// Matrices of three by three.

// The members are the columns.
typedef struct {
  Vec x, y, z;
} Matrix;

INLINE Vec applied(Matrix m, Vec v) {
  return plusScaled(plusScaled(scaled(v.x, m.x), v.y, m.y), v.z, m.z);
}

INLINE Matrix scaledMatrix(Real scale, Matrix m) {
  const Matrix result = {scaled(scale, m.x), scaled(scale, m.y), scaled(scale, m.z)};
  return result;
}

INLINE Vec crossed(Vec a, Vec b) {
  return vec(fma(a.y, b.z, -a.z * b.y), fma(a.z, b.x, -a.x * b.z), fma(a.x, b.y, -a.y * b.x));
}
