// Data regions: heat spreads along a rod for many steps, and the rod stays on the device throughout.
#include <stdio.h>

enum { CELLS = 64, STEPS = 50 };

static void spread(float *next, const float *now) {
#pragma omp target teams distribute parallel for map(next[0 : CELLS]) map(to : now[0 : CELLS])
  for (int i = 1; i < CELLS - 1; i++)
    next[i] = (now[i - 1] + 2 * now[i] + now[i + 1]) / 4;
}

int main(void) {
  float rod[CELLS] = {[CELLS / 2] = 100}, spare[CELLS] = {0};

#pragma omp target data map(rod) map(to : spare)
  for (int step = 0; step < STEPS; step += 2) {
    spread(spare, rod);
    spread(rod, spare);
    if (step == 0) {
#pragma omp target update from(rod)
      printf("after 2 steps the middle is at %.1f\n", rod[CELLS / 2]);
    }
  }
  printf("after %d steps it is at %.1f\n", STEPS, rod[CELLS / 2]);
}
