#pragma once

typedef struct Shear {
  float rate;
  float drift;
} Shear;
