// A reduction across the warps of one team, with an operator of our own: finds the tallest bar.
#include <stdio.h>

typedef struct {
  int height, index;
} Bar;

static Bar taller(Bar a, Bar b) { return b.height > a.height ? b : a; }
#pragma omp declare reduction(taller : Bar : omp_out = taller(omp_out, omp_in))

int main(void) {
  Bar best = {0, 0};
#pragma omp target parallel for num_threads(100) reduction(taller : best)
  for (int i = 0; i < 100; i++)
    best = taller(best, (Bar){(i + 1) * 37 % 101, i});

  printf("bar %d is the tallest, at %d\n", best.index, best.height);
}
