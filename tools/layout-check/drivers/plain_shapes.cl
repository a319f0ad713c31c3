// The built-in shapes, as one would declare them by hand. shapes.cpp has the host's side.

typedef struct {
  int a, b;
} TwoInts;
typedef struct {
  float x, y, z;
} ThreeFloats;
typedef struct {
  char a, b, c;
} ThreeChars;
typedef struct {
  int a;
  char b;
} TailPadding;
typedef struct {
  char a;
  long b;
  short c, d;
  int e;
} InnerPadding;
typedef struct __attribute__((packed)) {
  char a;
  int b;
} Packed;
typedef struct {
  float a;
  float3 b;
  uint c;
} WithFloat3;
typedef struct {
  char a;
  float8 b;
} WithFloat8;
typedef struct __attribute__((aligned(64))) {
  int a;
} OverAligned;
typedef struct {
  short a;
  TailPadding b;
  ThreeFloats c;
} Nested;
typedef struct {
  int count;
  float weights[8];
} WithArray;
typedef struct __attribute__((aligned(32))) {
  int a[20];
} AlignedArray;
typedef struct {
  uint words[2048];
} Large;
typedef struct {
  uint words[16384];
} Huge;
typedef struct {
  bool a;
  int b;
} WithBool;
typedef struct {
  size_t a;
} WithSize;
typedef struct {
  int local;
  int b;
} WithKeyword;

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef struct {
  double a, b;
} TwoDoubles;
#endif

typedef struct {
  float minX, maxX, minY, maxY, minZ, maxZ;
  float initStepSize, maxStepSize, minStepSize;
  float maxLength, terminationSpeed, adaptiveUpBound, adaptiveLowBound;
  uint maxStepNum;
  float fixedTimeStep;
} GenerationParameters;

typedef struct {
  float originX, originY, originZ;
  uint extentMinX, extentMinY, extentMinZ, extentMaxX, extentMaxY, extentMaxZ;
  float spacingX, spacingY, spacingZ;
  float reciprocalSpacingX, reciprocalSpacingY, reciprocalSpacingZ;
  float reciprocalSpacingXY, reciprocalSpacingYZ, reciprocalSpacingZX, reciprocalSpacingXYZ;
} UniformGridInfo;
