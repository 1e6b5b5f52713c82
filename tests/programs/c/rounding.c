// Arithmetic that feeds a rounding step is not fused, so it lands on the same side as the host's.
#include "../openmp/check.h"
#include <math.h>

int main(void) {
  // The exact product is 1 - 2^-60, and rounds to 1.
  volatile double a = 1 + 0x1p-30, b = 1 - 0x1p-30, c = -1;
  double got[5];
#pragma omp target map(from : got)
  {
    double declared = a * b + c, assigned, fused = a * b + c;
    assigned = a * b + c;
    got[0] = floor(a * b + c);
    got[1] = floor(declared);
    got[2] = (long)(assigned * 0x1p61);
    got[3] = (int)((a * b + c) * 0x1p61);
    got[4] = fused;
  }
  for (int i = 0; i < 4; i++)
    EXPECT(got[i], 0);
  EXPECT(got[4], -0x1p-60);
  return finish();
}
