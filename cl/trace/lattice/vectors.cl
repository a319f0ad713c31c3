// The field's vectors, as the tracing kernel loads them: each in one instruction.

typedef struct {
  global const float* sets[4];
} Values;

// The device's own copy has four floats a vector, and the host's has three.
INLINE int widthOf(Values values) { return COPIED_FIELD ? 4 : 3; }

INLINE global const float* startOf(Values values, int set) { return values.sets[set]; }

INLINE bool isOnFaces(Values values) { return STAGGERED; }

// The fourth float is never used.
INLINE float4 loadValue(Values values, global const float* address) {
  return COPIED_FIELD ? *(global const float4*)address : vload4(0, address);
}
