// An array with any number of components, as the attribute kernels load it: three at a time.

typedef struct {
  global const float* first;
  int width;
  // The array has this many components from `first` on.
  int left;
  float scale;
  bool isOnFaces;
} Values;

INLINE int widthOf(Values values) { return values.width; }

INLINE global const float* startOf(Values values, int set) { return values.first; }

INLINE bool isOnFaces(Values values) { return values.isOnFaces; }

INLINE float4 loadValue(Values values, global const float* address) {
  return values.scale * (float4)(address[0], values.left > 1 ? address[1] : 0,
                                 values.left > 2 ? address[2] : 0, 0);
}
