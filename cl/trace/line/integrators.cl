// The Runge-Kutta methods, as tables. A step has SLOPES slopes. The last is at the step's end,
// where it serves the error estimate and is the next step's first.
//
//   stageWeights  of the slopes before each inner one, for its position
//   meanWeights   of the slopes, for the step itself, over WEIGHT_SUM
//   errorWeights  of the slopes, for the difference from a method of another order, over WEIGHT_SUM
//   errorRoot     undoes the power of the step's size with which that difference grows

#if INTEGRATOR == Integrator_euler

#define SLOPES 2
#define WEIGHT_SUM 1
constant float stageWeights[1][SLOPES] = {{0}};
constant float meanWeights[SLOPES] = {1};
constant float errorWeights[SLOPES] = {0.5f, -0.5f};
#define errorRoot(ratio) sqrt(ratio)

#elif INTEGRATOR == Integrator_rk2

// This is the midpoint method.
#define SLOPES 3
#define WEIGHT_SUM 1
constant float stageWeights[2][SLOPES] = {{0}, {0.5f}};
constant float meanWeights[SLOPES] = {0, 1};
constant float errorWeights[SLOPES] = {1.0f / 3, -2.0f / 3, 1.0f / 3};
#define errorRoot(ratio) sqrt(sqrt((ratio)*sqrt(sqrt(ratio))))  // 5/16, for a cube root

#elif INTEGRATOR == Integrator_rk4

#define SLOPES 5
#define WEIGHT_SUM 6
constant float stageWeights[4][SLOPES] = {{0}, {0.5f}, {0, 0.5f}, {0, 0, 1}};
constant float meanWeights[SLOPES] = {1, 2, 2, 1};
constant float errorWeights[SLOPES] = {0, 0, 0, 1, -1};
#define errorRoot(ratio) sqrt(sqrt(ratio))

#else

// This is Dormand and Prince's pair of orders 5 and 4.
#define SLOPES 7
#define WEIGHT_SUM 1
constant float stageWeights[6][SLOPES] = {
    {0},
    {1.0f / 5},
    {3.0f / 40, 9.0f / 40},
    {44.0f / 45, -56.0f / 15, 32.0f / 9},
    {19372.0f / 6561, -25360.0f / 2187, 64448.0f / 6561, -212.0f / 729},
    {9017.0f / 3168, -355.0f / 33, 46732.0f / 5247, 49.0f / 176, -5103.0f / 18656}};
constant float meanWeights[SLOPES] = {35.0f / 384,     0,         500.0f / 1113, 125.0f / 192,
                                      -2187.0f / 6784, 11.0f / 84};
constant float errorWeights[SLOPES] = {
    71.0f / 57600, 0, -71.0f / 16695, 71.0f / 1920, -17253.0f / 339200, 22.0f / 525, -1.0f / 40};
#define errorRoot(ratio) sqrt(sqrt(sqrt((ratio)*sqrt(ratio))))  // 3/16, for a fifth root
// These weights give the quartic term of the method's dense output.
constant float denseWeights[SLOPES] = {
    -1.12701757f, 0, 2.67542448f, -5.68552696f, 3.52193237f, -1.76728126f, 2.38246893f};

#endif

#define AT_END (SLOPES - 1)
