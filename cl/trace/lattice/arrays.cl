// An array with any number of components, as the attribute kernels load it: three at a time.

typedef struct {
  global const float* first;
  int width;
  // The array has this many components from `first` on.
  int left;
  float scale;
} Values;

INLINE int widthOf(Values values) { return values.width; }

INLINE global const float* startOf(Values values, int snapshot) { return values.first; }

INLINE float4 loadValue(Values values, global const float* address) {
  return values.scale * (float4)(address[0], values.left > 1 ? address[1] : 0,
                                 values.left > 2 ? address[2] : 0, 0);
}
