// A cell's positions and values, as polynomials in its coordinates. A hexahedron has all the terms.
// A wedge lacks those with r s, and a tetrahedron all products. A pyramid has r s / (1 - t) as its
// one product, which keeps its Jacobian regular up to the apex.

typedef struct {
  Vec base, r, s, t, rs, rt, st, rst;
} Polynomial;

// A corner's code is r + 2 s + 4 t.
INLINE bool mayHaveCorner(int corner) {
  return SURFACE ? corner < 4 : !ONLY_TETRAHEDRA || corner < 3 || corner == 4;
}

#define FOR_CORNERS(corner) \
  _Pragma("unroll") for (int corner = 0; corner < 8; ++corner) if (mayHaveCorner(corner))

// Turns the values at the corners into the polynomial's coefficients, in the same order.
#define TAKE_DIFFERENCES(values)                                       \
  _Pragma("unroll") for (int bit = 1; bit < 8; bit *= 2) {             \
    FOR_CORNERS(corner) {                                              \
      if ((corner & bit) != 0) values[corner] -= values[corner ^ bit]; \
    }                                                                  \
  }

// Each array has one component's coefficients. Those that a cell's shape lacks are dropped.
INLINE Polynomial polynomialOf(Integer cell, const Real* x, const Real* y, const Real* z) {
  const Vec none = everyLane(0);
  Vec terms[8] = {none, none, none, none, none, none, none, none};
  FOR_CORNERS(i) terms[i] = vec(x[i], y[i], z[i]);
  const Mask triangular = isTriangular(cell), pointed = isPointed(cell);
  const Polynomial result = {terms[0],
                             terms[1],
                             terms[2],
                             terms[4],
                             choose(triangular, none, terms[3]),
                             choose(pointed, none, terms[5]),
                             choose(pointed, none, terms[6]),
                             choose(triangular | pointed, none, terms[7])};
  return result;
}

// Gives r or s as a part of the cell's width at this t. Outside a pyramid, that has no limit near
// the apex, and must be held to values for which the Jacobian is regular.
INLINE Real widened(Position p, Real coordinate) {
  if (!HAS_PYRAMIDS) return coordinate;
  const Real width = larger(1 - p.at.z, (Real)1e-6f), part = coordinate * (1 / width);
  return isPointed(p.cell) ? smaller(larger(part, -0.5f * width), 1 + 0.5f * width) : coordinate;
}

// The columns are the derivatives along r, s and t.
INLINE Matrix derivatives(const Polynomial* f, Position p) {
  Matrix m = {f->r, f->s, f->t};
  if (ONLY_TETRAHEDRA) return m;
  const Real r = p.at.x, s = p.at.y, t = p.at.z, wideR = widened(p, r), wideS = widened(p, s);
  m.x = plusScaled(m.x, wideS, f->rs);
  m.y = plusScaled(m.y, wideR, f->rs);
  if (SURFACE) return m;
  const Vec acrossST = plusScaled(f->st, r, f->rst);
  m.x = plusScaled(m.x, t, plusScaled(f->rt, s, f->rst));
  m.y = plusScaled(m.y, t, acrossST);
  m.z = plusScaled(plusScaled(m.z, r, f->rt), s, acrossST);
  if (HAS_PYRAMIDS) m.z = plusScaled(m.z, isPointed(p.cell) ? wideR * wideS : (Real)0, f->rs);
  return m;
}

INLINE Vec evaluate(const Polynomial* f, Position p) {
  const Vec base = SURFACE ? f->base : plusScaled(f->base, p.at.z, f->t);
  const Vec alongS = SURFACE || ONLY_TETRAHEDRA ? f->s : plusScaled(f->s, p.at.z, f->st);
  return plusScaled(plusScaled(base, p.at.y, alongS), p.at.x, derivatives(f, p).x);
}

// Gives the coordinates of `v` in the Jacobian's columns, by Cramer's rule. On a surface, the part
// of `v` along the normal is dropped.
INLINE Vec solved(Matrix jacobian, Vec v) {
  const Vec normal = crossed(jacobian.x, jacobian.y);
  const Vec third = SURFACE ? scaled(inverseRoot(squared(normal)), normal) : jacobian.z;
  const Vec turned = crossed(third, v);
  const Real scale = 1 / inner(normal, third);
  return vec(scale * inner(turned, jacobian.y), -scale * inner(turned, jacobian.x),
             SURFACE ? (Real)0 : scale * inner(normal, v));
}

INLINE Matrix inverted(Matrix jacobian) {
  const Vec x = crossed(jacobian.y, jacobian.z), y = crossed(jacobian.z, jacobian.x),
            z = crossed(jacobian.x, jacobian.y);
  const Matrix adjugate = {vec(x.x, y.x, z.x), vec(x.y, y.y, z.y), vec(x.z, y.z, z.z)};
  return scaledMatrix(1 / inner(z, jacobian.z), adjugate);
}
